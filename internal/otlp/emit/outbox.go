package emit

import (
	"time"

	"go.opentelemetry.io/collector/pdata/pcommon"
	"go.opentelemetry.io/collector/pdata/plog"
	"go.opentelemetry.io/collector/pdata/pmetric"
	"go.opentelemetry.io/collector/pdata/ptrace"

	"github.com/otelcol-vllm/otelcol-vllm/internal/metadata/names"
)

// Sizes in OTLP's protobuf encoding, estimated from above.
const (
	// batchBytes stays under the smallest request limit of a back end, New Relic's 1 MB.
	batchBytes     = 900_000
	attributeBytes = 12
	scopeBytes     = 150
	metricBytes    = 300
	pointBytes     = 420
	itemBytes      = 1100
)

// Batches is telemetry that is ready to be sent, oldest first.
type Batches struct {
	Metrics []pmetric.Metrics
	Traces  []ptrace.Traces
	Logs    []plog.Logs
}

// Empty reports whether there is nothing to send.
func (b *Batches) Empty() bool { return len(b.Metrics)+len(b.Traces)+len(b.Logs) == 0 }

// Outbox gathers what all of a component's emitters write.
type Outbox struct {
	// Observed is when the lines in hand were read.
	Observed time.Time

	batches               Batches
	metrics, traces, logs fill
	// writers hold places in the batches.
	writers  []*Emitter
	headroom headroom
}

// fill tracks the batch that is being written. Its number changes whenever that batch does.
type fill struct {
	number, bytes, items int
	open                 bool
}

// reserve makes room, and reports whether that takes a new batch.
func (f *fill) reserve(bytes, overhead int) bool {
	f.items++
	f.bytes += bytes
	if f.open && f.bytes+overhead <= batchBytes {
		return false
	}
	*f = fill{number: f.number + 1, bytes: bytes, items: f.items, open: true}
	return true
}

// MoveTo hands over all that has been written.
func (o *Outbox) MoveTo(b *Batches) {
	busy := len(o.batches.Traces) > 1 || len(o.batches.Logs) > 1
	o.headroom.update(busy, o.Observed, liveHeap)
	b.Metrics = append(b.Metrics, o.batches.Metrics...)
	b.Traces = append(b.Traces, o.batches.Traces...)
	b.Logs = append(b.Logs, o.batches.Logs...)
	o.batches = Batches{}
	o.metrics.open, o.traces.open, o.logs.open = false, false, false
	// Or each server would keep its last batch from being collected.
	for _, e := range o.writers {
		e.metrics, e.spans, e.logs = metricsSlot{}, spansSlot{}, logsSlot{}
	}
	o.writers = nil
}

// Written changes whenever something is written.
func (o *Outbox) Written() int { return o.metrics.items + o.traces.items + o.logs.items }

// Full reports whether there is at least a whole batch to send.
func (o *Outbox) Full() bool {
	return len(o.batches.Metrics) > 1 || len(o.batches.Traces) > 1 || len(o.batches.Logs) > 1
}

// slot remembers where in a batch an emitter's resource is.
type slot struct {
	batch    int
	resource pcommon.Map
	model    string
}

// claim reports whether the emitter needs a new resource in the batch.
// A new model gets one too, so that points stay in the order of the log's runs.
func (e *Emitter) claim(s *slot, f *fill) bool {
	current := slot{f.number, e.resource.attrs, e.server.Model}
	if *s == current {
		return false
	}
	*s = current
	e.Outbox.writers = append(e.Outbox.writers, e)
	f.bytes += e.resource.bytes + scopeBytes
	return true
}

type metricsSlot struct {
	slot
	list   pmetric.MetricSlice
	byName map[string]pmetric.Metric
}

type spansSlot struct {
	slot
	list ptrace.SpanSlice
}

type logsSlot struct {
	slot
	list plog.LogRecordSlice
}

// metric returns where to append a point of the named metric.
func (e *Emitter) metric(name string, bytes int) pmetric.Metric {
	box, s := e.Outbox, &e.metrics
	if box.metrics.reserve(pointBytes+bytes, e.currentResource().bytes) {
		box.batches.Metrics = append(box.batches.Metrics, pmetric.NewMetrics())
	}
	if e.claim(&s.slot, &box.metrics) {
		resource := box.batches.Metrics[len(box.batches.Metrics)-1].ResourceMetrics().AppendEmpty()
		scope := resource.ScopeMetrics().AppendEmpty()
		e.describe(resource.Resource(), scope.Scope())
		s.list, s.byName = scope.Metrics(), make(map[string]pmetric.Metric, len(names.Metrics))
	}
	m, ok := s.byName[name]
	if !ok {
		m = s.list.AppendEmpty()
		e.define(m, name)
		s.byName[name] = m
		box.metrics.bytes += metricBytes
	}
	return m
}

// span appends a span that will hold this many bytes of text of unusual length.
func (e *Emitter) span(bytes int) ptrace.Span {
	box, s := e.Outbox, &e.spans
	if box.traces.reserve(itemBytes+bytes+2*len(e.server.Model), e.currentResource().bytes) {
		box.batches.Traces = append(box.batches.Traces, ptrace.NewTraces())
	}
	if e.claim(&s.slot, &box.traces) {
		resource := box.batches.Traces[len(box.batches.Traces)-1].ResourceSpans().AppendEmpty()
		scope := resource.ScopeSpans().AppendEmpty()
		e.describe(resource.Resource(), scope.Scope())
		s.list = scope.Spans()
	}
	return s.list.AppendEmpty()
}

// logRecord appends a log record, with room for this many attributes beside the model.
// Its caller has asked currentResource whether events are wanted.
func (e *Emitter) logRecord(at time.Time, severity plog.SeverityNumber, body string, attributes, bytes int) plog.LogRecord {
	box, s := e.Outbox, &e.logs
	if box.logs.reserve(itemBytes+bytes+len(body)+len(e.server.Model), e.resource.bytes) {
		box.batches.Logs = append(box.batches.Logs, plog.NewLogs())
	}
	if e.claim(&s.slot, &box.logs) {
		resource := box.batches.Logs[len(box.batches.Logs)-1].ResourceLogs().AppendEmpty()
		scope := resource.ScopeLogs().AppendEmpty()
		e.describe(resource.Resource(), scope.Scope())
		s.list = scope.LogRecords()
	}
	record := s.list.AppendEmpty()
	record.SetTimestamp(e.timestamp(at))
	record.SetObservedTimestamp(pcommon.NewTimestampFromTime(box.Observed))
	record.SetSeverityNumber(severity)
	record.SetSeverityText(severityText(severity))
	record.Body().SetStr(body)
	record.Attributes().EnsureCapacity(attributes + 1)
	putStr(record.Attributes(), names.AttrGenAIRequestModel, e.server.Model)
	return record
}

func severityText(severity plog.SeverityNumber) string {
	return [...]string{"TRACE", "DEBUG", "INFO", "WARN", "ERROR", "FATAL"}[(severity-1)/4]
}
