package engine

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/otelcol-vllm/otelcol-vllm/internal/config"
	"github.com/otelcol-vllm/otelcol-vllm/internal/logline/envelope"
	"github.com/otelcol-vllm/otelcol-vllm/internal/logline/stamp"
	"github.com/otelcol-vllm/otelcol-vllm/internal/otlp/emit"
	"github.com/otelcol-vllm/otelcol-vllm/internal/testutil/fakelog"
	"github.com/otelcol-vllm/otelcol-vllm/internal/testutil/harness"
)

func values(got *harness.Store, name string) (all []float64) {
	for _, p := range got.Points {
		if p.Name == name {
			all = append(all, p.Value)
		}
	}
	return all
}

func TestHistoryDoesNotLookLikeNewsNorNewsLikeHistory(t *testing.T) {
	r := readyRig(t, collectorTime)
	r.openNew(true, r.Now)
	r.Access("POST", "/v1/completions", 200)
	r.read()
	assert.Empty(t, r.collect(true).Points, "the first points wait for the backlog")
	assert.Equal(t, []float64{1}, values(r.collect(false), "vllm.http.requests"))

	r.Wait(10*time.Second).Access("POST", "/v1/completions", 500)
	r.tail()
	assert.Equal(t, []float64{1, 0, 1}, values(r.collect(false), "vllm.http.requests"), "the quiet series again, and the new one from zero")
}

func TestAnOldLogSendsNoGaugeOrConditionUntilItGrows(t *testing.T) {
	r := readyRig(t, collectorTime)
	for range 5 {
		r.Wait(10 * time.Second).Stats(saturated)
	}
	written := r.Now
	r.Wait(2 * time.Hour)
	r.openNew(true, written)
	r.source.Begin(Reading{Now: r.Now, Written: written})
	for _, line := range r.Take() {
		r.line([]byte(line.Text))
	}
	r.source.Idle(r.Now)
	old := r.collect(false)
	assert.Equal(t, 5, statsRecords(old))
	assert.Empty(t, values(old, "vllm.request.running"))
	assert.Empty(t, changes(&r.got))

	r.Stats(healthy)
	r.tail()
	assert.Equal(t, []float64{4}, values(r.collect(false), "vllm.request.running"))
}

func TestGaugesStopWhileBehindAndAfterADeath(t *testing.T) {
	r := readyRig(t, collectorTime)
	r.Stats(healthy)
	r.tail()
	assert.Empty(t, values(r.collect(true), "vllm.request.running"))
	assert.NotEmpty(t, values(r.collect(false), "vllm.request.running"))

	r.Crash(fakelog.OutOfMemory)
	r.silence(10 * time.Second)
	dead := r.collect(false)
	assert.Empty(t, values(dead, "vllm.request.running"))
	assert.Equal(t, 1, count(dead, "vllm.server.status", "vllm.server.state", "failed"))
}

func TestPointsOfASeriesMoveForwardAndDeltasTile(t *testing.T) {
	for _, temporality := range []string{config.TemporalityCumulative, config.TemporalityDelta} {
		got := convert(t, sample(t), func(r *rig) { r.cfg.Temporality = temporality })
		last := map[string]harness.Point{}
		for _, p := range got.Points {
			if before, seen := last[p.Series()]; seen {
				require.True(t, p.Time.After(before.Time), p.Series())
				if p.Delta {
					require.Equal(t, before.Time, p.Start, p.Series())
				} else {
					require.Equal(t, before.Start, p.Start, p.Series())
				}
			}
			last[p.Series()] = p
		}
		assert.Equal(t, 28, count(got, "vllm.http.requests"), temporality)
	}
}

func TestAMissingFieldGivesNoPoint(t *testing.T) {
	r := readyRig(t)
	r.Stats(healthy)
	got := r.finish()
	for _, name := range []string{"vllm.request.swapped", "vllm.request.deferred", "vllm.request.preemptions", "vllm.spec_decode.tokens"} {
		assert.Empty(t, values(got, name), name)
	}
}

func TestSwitchesAndResource(t *testing.T) {
	got := convert(t, sample(t), func(r *rig) {
		r.cfg.Metrics.VllmTokenUsage.Enabled, r.cfg.Events.VllmHTTPRequest.Enabled = false, false
		r.cfg.ResourceAttributes.ServiceVersion.Enabled = false
		r.cfg.Resource = map[string]string{"service.name": "llm", "team": "search"}
	})
	assert.Empty(t, values(got, "vllm.token.usage"))
	assert.Empty(t, got.EventsOf("vllm.http.request"))
	assert.Equal(t, harness.Attrs{"service.name": "llm", "team": "search", "service.instance.id": id}, got.Points[0].Resource)
}

func TestEachSignalIsTheSameAlone(t *testing.T) {
	all := convert(t, sample(t))
	only := func(metrics, traces, logs bool) *harness.Store {
		return convert(t, sample(t), func(r *rig) { r.settings.Metrics, r.settings.Traces, r.settings.Logs = metrics, traces, logs })
	}
	assert.Equal(t, &harness.Store{Points: all.Points}, only(true, false, false))
	assert.Equal(t, &harness.Store{Spans: all.Spans}, only(false, true, false))
	assert.Equal(t, &harness.Store{Events: all.Events}, only(false, false, true))
}

// steadyLines returns a function that converts a stats line and an access line, for metrics alone.
func steadyLines(t testing.TB) func() {
	r := readyRig(t, collectorTime, func(r *rig) { r.settings.Traces, r.settings.Logs = false, false })
	r.report(20, healthy)
	r.tail()
	r.Stats(healthy)
	r.Access("POST", "/v1/completions", 200)
	lines := r.Take()
	stats, access := []byte(lines[0].Text), []byte(lines[1].Text)
	return func() {
		r.source.Line(&envelope.Line{Text: stats, Stamp: stamp.Of(r.Wait(10 * time.Second).Now)})
		r.line(access)
	}
}

func TestStatsAndAccessLinesAllocateNothing(t *testing.T) {
	assert.Zero(t, testing.AllocsPerRun(1000, steadyLines(t)))
}

func BenchmarkStatsAndAccessLine(b *testing.B) {
	convertBoth := steadyLines(b)
	for b.Loop() {
		convertBoth()
	}
}

// BenchmarkConvert is every stage from lines to pdata.
func BenchmarkConvert(b *testing.B) {
	for name, all := range map[string]bool{"metrics": false, "all signals": true} {
		b.Run(name, func(b *testing.B) {
			var lines [][]byte
			size := 0
			for _, line := range fakelog.Busy(10_000) {
				lines, size = append(lines, []byte(line.Text)), size+len(line.Text)
			}
			b.SetBytes(int64(size))
			for b.Loop() {
				r := newRig(b, collectorTime, func(r *rig) { r.settings.Traces, r.settings.Logs = all, all })
				for _, line := range lines {
					r.line(line)
					if r.source.engine.Outbox.Full() {
						r.source.engine.Outbox.MoveTo(&emit.Batches{})
					}
				}
			}
		})
	}
}
