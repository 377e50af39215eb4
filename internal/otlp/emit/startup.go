package emit

import (
	"go.opentelemetry.io/collector/pdata/plog"
	"go.opentelemetry.io/collector/pdata/ptrace"

	"github.com/otelcol-vllm/otelcol-vllm/internal/metadata/names"
	"github.com/otelcol-vllm/otelcol-vllm/internal/vllm/tracker"
)

const startupName = "vllm startup"

// linkToStart gives an event the ids of its run's startup trace.
func (e eventWriter) linkToStart(record plog.LogRecord) {
	if run := &e.server.Run; !run.Began.IsZero() {
		e.ids(startupName, run.Began, run.Ordinal).link(record)
	}
}

// startEnded sends the trace of a start: a root, and a child for each phase.
func (e eventWriter) startEnded(t *tracker.StartTrace) {
	if !e.Traces || t.Began.IsZero() {
		return
	}
	ordinal := e.server.Run.Ordinal
	root := e.ids(startupName, t.Began, ordinal)
	span := e.phaseSpan(tracker.PhaseSpan{Phase: tracker.Total, From: t.Began, To: t.Ended, Last: true}, t.Failure)
	span.SetName(startupName)
	span.SetTraceID(root.trace)
	span.SetSpanID(root.span)
	span.Attributes().PutStr(names.AttrServerState, string(t.Status))
	for _, phase := range t.Phases {
		span := e.phaseSpan(phase, t.Failure)
		span.SetName(string(phase.Phase))
		span.SetTraceID(root.trace)
		span.SetSpanID(e.ids(string(phase.Phase), t.Began, ordinal).span)
		span.SetParentSpanID(root.span)
	}
}

func (e eventWriter) phaseSpan(phase tracker.PhaseSpan, failure *tracker.Failure) ptrace.Span {
	span := e.span(0)
	if failure != nil && phase.Last {
		failSpan(span, failure)
	}
	span.SetKind(ptrace.SpanKindInternal)
	span.SetStartTimestamp(e.timestamp(phase.From))
	span.SetEndTimestamp(e.timestamp(phase.To))
	putStr(span.Attributes(), names.AttrGenAIRequestModel, e.server.Model)
	span.Attributes().PutStr(names.AttrStartupPhase, string(phase.Phase))
	return span
}

func failSpan(span ptrace.Span, f *tracker.Failure) {
	span.Status().SetCode(ptrace.StatusCodeError)
	span.Attributes().PutStr(names.AttrErrorType, string(f.Family))
	if f.Cause != nil {
		span.Status().SetMessage(summary(f.Cause))
	}
}
