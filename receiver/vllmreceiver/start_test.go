package vllmreceiver

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/otelcol-vllm/otelcol-vllm/internal/testutil/fakelog"
	"github.com/otelcol-vllm/otelcol-vllm/internal/testutil/harness"
)

func TestWithoutStorageWhatWasThereGivesStateAndNoCount(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.cfg.StartAt = ""
	l := &fakelog.Log{Now: time.Now().UTC().Add(-20 * time.Minute)}
	serve := func(id string) {
		l.Received(id, "")
		l.Generated(id, "")
		l.Access("POST", "/v1/chat/completions", 200)
	}
	l.Start(model, time.Second)
	l.Crash(fakelog.OutOfMemory)
	died := l.Now
	l.Wait(time.Minute).Start(model, time.Second)
	serve("chatcmpl-old-1")
	serve("chatcmpl-old-2")
	l.Received("chatcmpl-never-closed", "")
	r.write("vllm.log", fakelog.Plain.Bytes(l.Take()))

	began := time.Now()
	assert.EqualValues(t, 3, r.start().said(harness.CaughtUp)["requests_passed_over"])
	serve("chatcmpl-new")
	r.write("vllm.log", fakelog.Plain.Bytes(l.Take()))
	got := r.stop()

	for metric, want := range map[string]float64{
		"vllm.http.requests": 1, "vllm.request.count": 1, "vllm.server.starts": 0, "vllm.server.failures": 0,
		"vllm.server.last_failure.time": float64(died.Unix()),
	} {
		assert.InDelta(t, want, got.Total(metric), 0, metric)
	}
	for event, want := range map[string]int{
		"vllm.server.ready": 2, "vllm.server.failed": 1, "vllm.http.request": 1, "vllm.request.received": 1, "vllm.request.ended": 1,
	} {
		assert.Len(t, got.EventsOf(event), want, event)
	}
	require.Len(t, got.SpansOf("chatcmpl-new"), 1)
	assert.Empty(t, got.SpansOf("chatcmpl-old-1"))
	for _, p := range got.Points {
		if p.Name == "vllm.http.requests" {
			assert.Equal(t, model, p.Attrs["gen_ai.request.model"])
			assert.True(t, p.Start.After(began.Add(-time.Second)), "the counter begins with the receiver")
		}
	}
}
