package emit

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/collector/pdata/plog"
	"go.opentelemetry.io/collector/pdata/pmetric"
	"go.opentelemetry.io/collector/pdata/ptrace"

	"github.com/otelcol-vllm/otelcol-vllm/internal/identity"
	"github.com/otelcol-vllm/otelcol-vllm/internal/limit"
	"github.com/otelcol-vllm/otelcol-vllm/internal/logline/stamp"
	"github.com/otelcol-vllm/otelcol-vllm/internal/metadata"
	"github.com/otelcol-vllm/otelcol-vllm/internal/text/scan"
	"github.com/otelcol-vllm/otelcol-vllm/internal/vllm/rules"
	"github.com/otelcol-vllm/otelcol-vllm/internal/vllm/syntax"
	"github.com/otelcol-vllm/otelcol-vllm/internal/vllm/tracker"
)

var now = time.Date(2026, time.March, 14, 9, 0, 0, 0, time.UTC)

func newEmitter(model string, skipped limit.Func) *Emitter {
	o := &Options{
		Metrics: true, Traces: true, Logs: true, Outbox: &Outbox{}, Skipped: skipped, Volume: Volume{Sample: 1},
		Resource: ResourceOptions{Switches: SwitchesByName(metadata.DefaultResourceAttributesConfig())},
	}
	server := &tracker.Server{Model: model}
	server.Host = &identity.Identity{InstanceID: "node:vllm.log"}
	server.Dating = &stamp.Dating{}
	e := New(o, server, &Totals{})
	server.Attach(&tracker.Config{Rules: rules.Builtin()}, e)
	return e
}

func request(id string) *tracker.Request {
	f, n := scan.Some(0.5), scan.Some[int64](2)
	return &tracker.Request{
		ID: id, Operation: "chat", Start: now, End: now.Add(time.Second), Timing: tracker.Exact, Outcome: tracker.Finished,
		Sampling:    &syntax.Sampling{Temperature: f, TopP: f, TopK: f, FrequencyPenalty: f, PresencePenalty: f, Choices: n, MaxTokens: n, Seed: n},
		Arrival:     scan.Some(tracker.Load{KV: f}),
		InputTokens: scan.Some(3), OutputTokens: scan.Some(2), FirstToken: scan.Some(time.Second), FinishReasons: []string{"stop"},
	}
}

// New Relic takes 1 MB in a request.
func TestNoBatchIsOverAMegabyte(t *testing.T) {
	for _, name := range []string{"a", strings.Repeat("n", limit.NameBytes)} {
		e := newEmitter(name, nil)
		for i := range 3000 {
			r := request(name)
			if len(name) > 1 {
				r.LoRA, r.Prompt, r.Output = name, strings.Repeat("<", i), strings.Repeat("模", i/3)
				r.FinishReasons = slices.Repeat([]string{"content_filter"}, 128)
			}
			e.Received(r)
			e.Ended(r)
			e.Timed(tracker.Duration{Operation: fmt.Sprint(i)})
		}
		e.Collect(Collection{Now: now, Gauges: true})

		var b Batches
		e.Outbox.MoveTo(&b)
		require.Greater(t, min(len(b.Metrics), len(b.Traces), len(b.Logs)), 1)
		var sizes []int
		for _, batch := range b.Metrics {
			sizes = append(sizes, new(pmetric.ProtoMarshaler).MetricsSize(batch))
		}
		for _, batch := range b.Traces {
			sizes = append(sizes, new(ptrace.ProtoMarshaler).TracesSize(batch))
		}
		for _, batch := range b.Logs {
			sizes = append(sizes, new(plog.ProtoMarshaler).LogsSize(batch))
		}
		assert.LessOrEqual(t, slices.Max(sizes), 1_000_000)
	}
}

func TestAnEmitterLetsGoOfWhatWasSent(t *testing.T) {
	e := newEmitter("a", nil)
	e.Ended(request("a"))
	e.Collect(Collection{Now: now})
	e.Outbox.MoveTo(&Batches{})
	assert.Equal(t, []any{metricsSlot{}, spansSlot{}, logsSlot{}}, []any{e.metrics, e.spans, e.logs})
}

func TestSeriesAreBoundedAndAFormerModelsMakeRoom(t *testing.T) {
	skips := 0
	e := newEmitter("old", func(limit.Reason) { skips++ })
	e.Collect(Collection{Now: now}) // the series of record counts
	for status := range limit.MaxSeries + 4 {
		e.CountResponse(syntax.AccessLine{Status: status})
	}
	assert.Len(t, e.totals.Series, limit.MaxSeries)
	assert.Equal(t, 5, skips)

	e.Collect(Collection{Now: now})
	e.server.Model = "new"
	e.CountResponse(syntax.AccessLine{Status: 200})
	assert.Len(t, e.totals.Series, 2)
	assert.Equal(t, 5, skips)
}

func BenchmarkRequest(b *testing.B) {
	e, r := newEmitter("acme/tiny-8b", nil), request("chatcmpl-8c41f07be2d95a36")
	for b.Loop() {
		e.Received(r)
		e.Ended(r)
		if e.Outbox.Full() {
			e.Outbox.MoveTo(&Batches{})
		}
	}
}
