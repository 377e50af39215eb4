package engine

import (
	"bytes"
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/otelcol-vllm/otelcol-vllm/internal/config"
	"github.com/otelcol-vllm/otelcol-vllm/internal/otlp/emit"
	"github.com/otelcol-vllm/otelcol-vllm/internal/testutil/fakelog"
	"github.com/otelcol-vllm/otelcol-vllm/internal/testutil/harness"
)

func pointsOf(got *harness.Store, name string, attrs ...string) (points []harness.Point) {
	for _, p := range got.Points {
		if p.Is(name, attrs...) {
			points = append(points, p)
		}
	}
	return points
}

func TestABackfilledCounterBeginsWithAZero(t *testing.T) {
	r := readyRig(t)
	r.Wait(time.Minute).Crash(fakelog.OutOfMemory)
	got := r.finish()
	for _, name := range []string{"vllm.server.starts", "vllm.server.failures"} {
		points := pointsOf(got, name)
		require.Greater(t, len(points), 1, name)
		assert.Equal(t, []float64{0, 1}, []float64{points[0].Value, points[1].Value}, name)
		assert.GreaterOrEqual(t, points[1].Time.Sub(points[0].Time), time.Millisecond, name)
		assert.False(t, points[0].Time.Before(points[0].Start), name)
	}
}

func TestAFailureIsDatedByTheLogUnlessItWasReadLive(t *testing.T) {
	r := readyRig(t, collectorTime)
	r.Crash(fakelog.OutOfMemory)
	died := r.Now
	r.Wait(30 * time.Minute)
	r.read()
	r.reopen()
	assert.InDelta(t, died.Unix(), r.collect(false).Total("vllm.server.last_failure.time"), 0)

	r = readyRig(t, collectorTime, func(r *rig) { r.cfg.Timezone = "Asia/Tokyo" })
	r.read()
	r.Crash(fakelog.OutOfMemory)
	r.tail()
	assert.InDelta(t, r.Now.Unix(), r.collect(false).Total("vllm.server.last_failure.time"), 0)
}

func TestThroughputGoesStaleWhenNoReportFollows(t *testing.T) {
	r := readyRig(t, collectorTime)
	r.Stats(fakelog.Load{Generation: 50, Running: 2})
	r.silence(20 * time.Second)
	assert.Len(t, pointsOf(r.collect(false), "vllm.token.throughput"), 2)

	r.silence(20 * time.Second)
	got := r.collect(false)
	assert.Empty(t, pointsOf(got, "vllm.token.throughput", "gen_ai.token.type", "output"))
	assert.Len(t, pointsOf(got, "vllm.token.throughput", "gen_ai.token.type", "input"), 1, "a zero is still sent")
	assert.InDelta(t, 2, got.Total("vllm.request.running"), 0)

	r.Stats(fakelog.Load{Generation: 40, Running: 2})
	r.tail()
	assert.InDelta(t, 40, r.collect(false).Total("vllm.token.throughput"), 0)
}

func restartsWithNewModels(n int) []byte {
	l := fakelog.Log{Now: epoch}
	for i := range n {
		l.Start(fmt.Sprint("model-", i), time.Second)
		l.Stats(healthy)
		l.Stop()
	}
	return fakelog.Plain.Bytes(l.Take())
}

func TestFormerModelsLeaveNoGaugesBehind(t *testing.T) {
	r := newRig(t)
	got := r.feed(restartsWithNewModels(200), false)
	assert.Equal(t, 200, count(got, "vllm.server.starts"))
	assert.Less(t, len(r.stored().Router.Writers[0].Instances[0].Totals.Gauges), 150)
}

// The time for each restart must not grow with their number.
func BenchmarkRestartsWithNewModels(b *testing.B) {
	for _, timestamps := range []string{config.TimestampsLog, config.TimestampsCollector} {
		for _, n := range []int{1000, 10_000} {
			b.Run(fmt.Sprint(timestamps, "/", n), func(b *testing.B) {
				log := restartsWithNewModels(n)
				for b.Loop() {
					r := newRig(b, func(r *rig) { r.cfg.MetricTimestamps = timestamps })
					r.source.Begin(Reading{Now: r.Now, Written: r.Now})
					for line := range bytes.Lines(bytes.Clone(log)) {
						r.line(bytes.TrimSuffix(line, []byte("\n")))
						r.source.engine.Outbox.MoveTo(&emit.Batches{})
					}
				}
				b.ReportMetric(float64(b.Elapsed().Microseconds())/float64(b.N*n), "µs/restart")
			})
		}
	}
}
