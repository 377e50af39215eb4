package engine

import (
	"bytes"
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"go.opentelemetry.io/collector/pdata/plog"
	"go.opentelemetry.io/collector/pdata/ptrace"

	"github.com/otelcol-vllm/otelcol-vllm/internal/config"
	"github.com/otelcol-vllm/otelcol-vllm/internal/otlp/emit"
	"github.com/otelcol-vllm/otelcol-vllm/internal/testutil/fakelog"
	"github.com/otelcol-vllm/otelcol-vllm/internal/testutil/harness"
)

func TestSamplingKeepsEveryFailureAndEveryTotal(t *testing.T) {
	run := func(share float64) *harness.Store {
		r := readyRig(t, func(r *rig) { r.cfg.Requests.Sample = share })
		r.Serve(1000)
		r.say("+left", "Aborted request left.", "+bad", "Request bad failed (bad request).")
		r.Access("POST", "/v1/completions", 400)
		return r.finish()
	}
	all, tenth, none := run(1), run(0.1), run(0)
	assert.Len(t, requests(all), 1002)
	assert.InDelta(t, 102, len(requests(tenth)), 30)
	assert.InDelta(t, 101, len(tenth.EventsOf("vllm.http.request")), 5)
	assert.Len(t, tenth.EventsOf("vllm.request.ended"), len(requests(tenth)))
	assert.InDelta(t, len(requests(tenth)), len(tenth.EventsOf("vllm.request.received")), 2)
	assert.Equal(t, requests(tenth), requests(run(0.1)), "a replay picks the same")

	assert.Equal(t, []string{"left aborted exact 3s", "bad failed exact 3s"}, requests(none))
	assert.Len(t, none.EventsOf("vllm.request.ended"), 2)
	assert.Len(t, none.EventsOf("vllm.http.request"), 1)
	assert.Equal(t, all.Points, none.Points)
}

func TestByDefaultNoSpanEndsAtAGuess(t *testing.T) {
	r := readyRig(t, func(r *rig) { r.cfg.Requests = config.Default().Requests })
	r.say("+done", "Finished request done.", "+open", "Finished request unseen.", "Aborted request left.")
	got := r.finish()
	assert.Equal(t, []string{"done finished exact 3s", "left aborted end_only 0s"}, requests(got))
	assert.Len(t, got.EventsOf("vllm.request.ended"), 4)
}

// BenchmarkVolume gives the figures of docs/volume.md.
func BenchmarkVolume(b *testing.B) {
	for _, logged := range []string{"nothing", "requests", "outputs"} {
		for _, volume := range []emit.Volume{{Sample: 1}, {Sample: 1, ExactSpans: true}, {Sample: 0.1}, {Sample: 0.1, ExactSpans: true}, {}} {
			b.Run(fmt.Sprintf("logs=%s/sample=%v/exact=%v", logged, volume.Sample, volume.ExactSpans), func(b *testing.B) {
				var spans, events, size int
				for b.Loop() {
					spans, events, size = volumeOfThousand(b, logged, volume)
				}
				b.ReportMetric(float64(spans), "spans")
				b.ReportMetric(float64(events), "events")
				b.ReportMetric(float64(size)/1000, "kB")
			})
		}
	}
}

func volumeOfThousand(b *testing.B, logged string, volume emit.Volume) (spans, events, size int) {
	r := readyRig(b, func(r *rig) { r.Newest = true })
	r.Stats(healthy)
	r.read()
	r.source.engine.shared.Emit.Volume = volume
	for i := range 1000 {
		request := fmt.Sprintf("chatcmpl-%016x", i)
		if logged != "nothing" {
			r.Received(request, "")
		}
		if logged == "outputs" {
			r.Generated(request, "a few words")
		}
		r.Wait(100*time.Millisecond).Access("POST", "/v1/chat/completions", 200)
	}
	r.Wait(time.Minute).Stats(fakelog.Load{})
	for line := range bytes.Lines(fakelog.Plain.Bytes(r.Take())) {
		r.line(bytes.TrimSuffix(line, []byte("\n")))
	}
	r.source.Close(r.Now, false)
	var batches emit.Batches
	r.source.engine.Outbox.MoveTo(&batches)
	for _, batch := range batches.Traces {
		spans += batch.SpanCount()
		size += new(ptrace.ProtoMarshaler).TracesSize(batch)
	}
	for _, batch := range batches.Logs {
		events += batch.LogRecordCount()
		size += new(plog.ProtoMarshaler).LogsSize(batch)
	}
	return spans, events, size
}
