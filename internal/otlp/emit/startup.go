package emit

import (
	"time"

	"go.opentelemetry.io/collector/pdata/plog"
	"go.opentelemetry.io/collector/pdata/ptrace"

	"github.com/otelcol-vllm/otelcol-vllm/internal/metadata/names"
	"github.com/otelcol-vllm/otelcol-vllm/internal/vllm/syntax"
	"github.com/otelcol-vllm/otelcol-vllm/internal/vllm/tracker"
)

const startupName = "vllm startup"

// linkToStart gives an event the ids of its run's startup trace.
func (e *Emitter) linkToStart(record plog.LogRecord) {
	if run := &e.server.Run; !run.Began.IsZero() {
		e.ids(startupName, run.Began, run.Ordinal).link(record)
	}
}

// StartEnded sends the trace of a start: a root, and a child for each phase.
func (e *Emitter) StartEnded(at time.Time, f *tracker.Failure) {
	run := &e.server.Run
	if !e.Traces || run.Began.IsZero() {
		return
	}
	end := at
	if end.Before(run.Began) {
		end = run.Began
	}
	// vLLM's stopwatch is finer than its headers, so a phase can seem to stick out of the start.
	within := func(t time.Time) time.Time { return run.Began.Add(min(max(0, t.Sub(run.Began)), end.Sub(run.Began))) }
	root := e.ids(startupName, run.Began, run.Ordinal)
	add := func(phase syntax.Phase, from, to time.Time, failure *tracker.Failure) ptrace.Span {
		span := e.span(0)
		if failure != nil {
			failSpan(span, failure)
		}
		span.SetTraceID(root.trace)
		span.SetKind(ptrace.SpanKindInternal)
		span.SetStartTimestamp(e.timestamp(within(from)))
		span.SetEndTimestamp(max(span.StartTimestamp(), e.timestamp(within(to))))
		putStr(span.Attributes(), names.AttrGenAIRequestModel, e.server.Model)
		span.Attributes().PutStr(names.AttrStartupPhase, string(phase))
		if phase == tracker.Total {
			span.SetName(startupName)
			span.SetSpanID(root.span)
			return span
		}
		span.SetName(string(phase))
		span.SetSpanID(e.ids(string(phase), run.Began, run.Ordinal).span)
		span.SetParentSpanID(root.span)
		return span
	}

	add(tracker.Total, run.Began, end, f).Attributes().PutStr(names.AttrServerState, string(e.server.Status))
	current, since := run.Current()
	if current != tracker.Setup && !run.Partial && !run.Start.Loading.IsZero() {
		add(tracker.Setup, run.Began, run.Start.Loading, nil)
	}
	for _, phase := range timedPhases {
		if interval, ok := run.Start.Phases[phase]; ok {
			add(phase, interval.End.Add(-interval.Took), interval.End, nil)
		}
	}
	// Before 0.6.5 no line times the profiling and warm-up, but they are all that lies between these two.
	_, timed := run.Start.Phases[syntax.EngineInit]
	if loaded, ok := run.Start.Phases[syntax.ModelLoad]; ok && !timed && current == tracker.APIServer {
		add(syntax.EngineInit, loaded.End, since, nil)
	}
	// In a start that went well, a phase is still open only because this version does not log its end.
	if e.server.Status != tracker.Ready || current == tracker.APIServer {
		add(current, since, end, f)
	}
}

func failSpan(span ptrace.Span, f *tracker.Failure) {
	span.Status().SetCode(ptrace.StatusCodeError)
	span.Attributes().PutStr(names.AttrErrorType, string(f.Type))
	if f.Cause != nil {
		span.Status().SetMessage(summary(f.Cause))
	}
}
