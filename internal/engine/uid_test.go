package engine

import (
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/otelcol-vllm/otelcol-vllm/internal/testutil/fakelog"
)

func TestEventsHaveTheSameUIDsLiveAndAsABacklog(t *testing.T) {
	uids := func(pause func(*rig, time.Duration)) (all []string) {
		r := newRig(t, collectorTime)
		for range 2 {
			r.Start(model, time.Second)
			r.Received("chatcmpl-a", "")
			r.Generated("chatcmpl-a", "")
			for range 3 {
				r.Access("POST", "/v1/completions", 200)
				pause(r, 4*time.Second)
			}
			r.Stats(healthy)
			pause(r, 6*time.Minute)
			r.Access("POST", "/v1/completions", 500)
			r.Record(fakelog.Core, "ERROR", "core.py:1", "Worker proc VllmWorker-0 died unexpectedly, shutting down executor.")
			pause(r, time.Minute)
			r.reopen()
		}
		for _, event := range r.finish().Events {
			all = append(all, event.Name+" "+event.Attrs["log.record.uid"])
		}
		slices.Sort(all)
		return all
	}
	live := uids(func(r *rig, d time.Duration) { r.silence(d) })
	backlog := uids(func(r *rig, d time.Duration) { r.Wait(d) })

	assert.Greater(t, len(live), 20)
	assert.Equal(t, live, backlog)
	assert.Equal(t, live, slices.Compact(slices.Clone(live)), "no two events share one")
}
