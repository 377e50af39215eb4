package vllmconnector

import (
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/otelcol-vllm/otelcol-vllm/internal/limit"
	"github.com/otelcol-vllm/otelcol-vllm/internal/testutil/fakelog"
	"github.com/otelcol-vllm/otelcol-vllm/internal/testutil/harness"
)

// busy returns a start that ends, just now, with requests running.
func busy() []fakelog.Line {
	l := &fakelog.Log{Now: time.Now().UTC().Add(-50 * time.Second)}
	l.Start(model, time.Second)
	l.Stats(fakelog.Load{Prompt: 30, Generation: 20, Running: 4, KV: 10})
	return l.Take()
}

func pointsSince(got *harness.Store, since time.Time) []harness.Point {
	return slices.DeleteFunc(slices.Clone(got.Points), func(p harness.Point) bool { return p.Time.Before(since) })
}

func TestSilenceWithRequestsRunningIsAStall(t *testing.T) {
	scenario(t, func(t *testing.T, r *rig) {
		r.start().send(pod(nil), busy())
		time.Sleep(10 * time.Minute)
		assert.Len(t, r.received().EventsOf("vllm.condition.raised", "vllm.condition.name", "stalled"), 1)
	})
}

func TestAPodThatWasMadeAgainSilencesTheOldOne(t *testing.T) {
	scenario(t, func(t *testing.T, r *rig) {
		r.start().send(pod(object{podUID: "old"}), busy())
		time.Sleep(2 * time.Minute)
		l := &fakelog.Log{Now: time.Now().UTC().Add(-50 * time.Second)}
		l.Start(model, time.Second)
		r.send(pod(object{podUID: "new"}), l.Take())
		settled := time.Now().Add(time.Minute)
		time.Sleep(10 * time.Minute)

		got := r.stop()
		assert.Empty(t, raised(got))
		require.NotEmpty(t, pointsSince(got, settled))
		for _, p := range pointsSince(got, settled) {
			require.Equal(t, "new", p.Resource[podUID])
		}
	})
}

func TestASilentServerIsForgottenInStorageToo(t *testing.T) {
	scenario(t, func(t *testing.T, r *rig) {
		r.cfg.ForgetAfter = 2 * time.Minute
		r.withStorage().start().send(pod(nil), busy())
		time.Sleep(time.Minute)
		assert.Contains(t, r.storage.contents(), writerKey(1))
		forgotten := time.Now().Add(time.Minute + time.Second)
		time.Sleep(10 * time.Minute)

		assert.NotContains(t, r.storage.contents(), writerKey(1))
		got := r.stop()
		assert.Empty(t, raised(got))
		assert.Empty(t, pointsSince(got, forgotten))
	})
}

func TestOtherProgramsCrowdOutNoServer(t *testing.T) {
	scenario(t, func(t *testing.T, r *rig) {
		l := newLog()
		r.start().send(pod(nil), started(l))
		other := []fakelog.Line{{Text: "GET /"}}
		for i := range maxWriters + 100 {
			r.sendAs(nil, other, withAttrs(object{"log.file.name": strconv.Itoa(i) + ".txt"}))
		}
		r.inspect(func(ws *writers) {
			assert.Len(t, ws.list, maxWriters)
			assert.Len(t, ws.byKey, len(ws.list))
		})
		l.Crash(fakelog.OutOfMemory)
		r.send(pod(nil), l.Take())
		r.send(pod(object{podName: "llm-1"}), started(l))

		got := r.stop()
		assert.Len(t, got.EventsOf("vllm.server.failed", "gen_ai.request.model", model), 1)
		assert.Len(t, got.EventsOf("vllm.server.ready"), 2)
	})
}

func TestAServerInACrowdKeepsTheLinesBeforeItsFirstSign(t *testing.T) {
	scenario(t, func(t *testing.T, r *rig) {
		r.start()
		for i := range maxWriters {
			r.sendAs(nil, []fakelog.Line{{Text: "GET /"}}, withAttrs(object{"log.file.name": strconv.Itoa(i) + ".txt"}))
		}
		l := newLog()
		l.Access("POST", "/v1/completions", 200)
		l.Stats(fakelog.Load{Prompt: 10, Generation: 5})
		r.send(pod(nil), l.Take())
		r.inspect(func(ws *writers) { assert.Len(t, ws.list, maxWriters-forgottenAtOnce+1) })

		assert.InDelta(t, 1, r.stop().Total("vllm.http.requests"), 0)
	})
}

func TestFinishedJobsMakeRoomForNewOnes(t *testing.T) {
	scenario(t, func(t *testing.T, r *rig) {
		r.cfg.Metrics = MetricsConfig{}
		l := newLog()
		l.Launch(model)
		l.Stop()
		job := l.Take()
		r.start()
		for i := range limit.MaxServers {
			r.sendAs(nil, job, withAttrs(object{"log.file.name": strconv.Itoa(i) + ".out"}))
		}
		time.Sleep(time.Second)
		l.Launch(model)
		l.Crash(fakelog.OutOfMemory)
		r.send(pod(nil), l.Take())
		assert.Len(t, r.stop().EventsOf("vllm.server.failed"), 1)
	})
}
