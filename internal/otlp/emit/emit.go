// Package emit turns a server's state and what happens to it into pdata.
package emit

import (
	"time"

	"go.opentelemetry.io/collector/pdata/pcommon"

	"github.com/otelcol-vllm/otelcol-vllm/internal/limit"
	"github.com/otelcol-vllm/otelcol-vllm/internal/logline/record"
	"github.com/otelcol-vllm/otelcol-vllm/internal/metadata/names"
	"github.com/otelcol-vllm/otelcol-vllm/internal/text/scan"
	"github.com/otelcol-vllm/otelcol-vllm/internal/vllm/syntax"
	"github.com/otelcol-vllm/otelcol-vllm/internal/vllm/tracker"
)

const provider = "vllm"

// Options are shared by all of a component's emitters.
type Options struct {
	// Metrics, Traces and Logs say which signals are wired. No work is done for the others.
	Metrics, Traces, Logs bool
	// LogTime stamps points with the log's time, and Delta sends differences.
	LogTime, Delta     bool
	CollectionInterval time.Duration
	// Off holds the names of the metrics and events that are switched off.
	Off map[string]bool
	// Conditions are those that are switched on.
	Conditions []tracker.Condition
	Resource   ResourceOptions
	Volume     Volume
	// Forward is the lowest level of the records that are passed on.
	Forward    scan.Opt[record.Level]
	RunbookURL string
	Version    string
	Outbox     *Outbox
	Skipped    limit.Func
	PassedOver PassedOver
}

// Emitter writes one server's telemetry. It is that server's sink.
type Emitter struct {
	*Options

	server *tracker.Server
	totals *Totals
	index  map[key]*series
	hot    [61]*series
	// byModel and changed list the counters and histograms, so that work follows what is served, not all that ever was.
	byModel map[string][]*series
	changed []*series
	// gaugesOf is the model whose gauges were last written with the log's time.
	gaugesOf scan.Opt[string]

	resource resource
	metrics  metricsSlot
	spans    spansSlot
	logs     logsSlot
	scratch  []byte
}

var _ tracker.Sink = (*Emitter)(nil)

// New returns the emitter of a server. It carries on from totals, which may be empty.
func New(o *Options, server *tracker.Server, totals *Totals) *Emitter {
	e := &Emitter{Options: o, server: server, totals: totals}
	e.reindex()
	return e
}

// Event sends what happened to the server.
func (e *Emitter) Event(event *tracker.Event) { eventWriter{e}.send(event) }

// eventWriter words a server's own events, as log records and as the spans of a start.
type eventWriter struct{ *Emitter }

func (e eventWriter) send(event *tracker.Event) {
	switch what := event.What.(type) {
	case tracker.Launched:
		e.starting(event.At)
	case tracker.CameUp:
		e.ready(event.At)
	case tracker.ShutDown:
		e.stopped(event.At, what)
	case tracker.SleepChanged:
		e.sleepChanged(event.At, what)
	case tracker.AdapterChanged:
		e.adapterChanged(event.At, what)
	case *tracker.StartTrace:
		e.startEnded(what)
		e.sampleStart(event.At)
	case *tracker.Failure:
		e.failed(what)
	case *tracker.Exception:
		e.exception(what)
	case *tracker.ConditionChange:
		e.condition(what)
	case *tracker.Finding:
		e.found(event.At, what)
	case *tracker.Logged:
		e.forward(event, what)
	}
}

// Skipped passes on a limit that the server ran into.
func (e *Emitter) Skipped(reason limit.Reason) { e.Options.Skipped(reason) }

// Count adds to a counter.
func (e *Emitter) Count(metric string, engine *tracker.Engine, labels names.Labels, n float64) {
	e.addOften(metric, engineNumber(engine), 0, labels[0], labels[1], n)
}

// CountResponse counts an access line without sending its event.
func (e *Emitter) CountResponse(a syntax.AccessLine) {
	if e.server.Dating.Past && !a.IsQuiet() {
		e.PassedOver.Responses++
	}
	e.addOften(names.MetricHTTPRequests, 0, a.Status, a.Method, a.Route, 1)
}

// Timed adds to the histogram of durations.
func (e *Emitter) Timed(d tracker.Duration) {
	e.observe(e.key(names.MetricGenAIServerRequestDuration, nil, names.Labels{d.Operation, d.ErrorType}), d.Took)
}

// Record counts a record of the log.
func (e *Emitter) Record(kind tracker.RecordKind) {
	if e.server.Dating.Past {
		return
	}
	e.totals.Records[kind]++
	e.totals.Dirty = true
}

// words leaves out a second word that the log did not say.
func words(first, second string) string {
	if second == "" {
		return first
	}
	return first + " " + second
}

// putStr leaves out what the log did not say.
func putStr(attrs pcommon.Map, name, text string) {
	if text != "" {
		attrs.PutStr(name, text)
	}
}

// putStrings leaves out an empty list.
func putStrings(attrs pcommon.Map, key string, values []string) {
	if len(values) == 0 {
		return
	}
	items := attrs.PutEmptySlice(key)
	for _, value := range values {
		items.AppendEmpty().SetStr(value)
	}
}
