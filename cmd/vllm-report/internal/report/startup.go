package report

import (
	"cmp"
	"slices"

	"go.opentelemetry.io/collector/pdata/ptrace"

	"github.com/otelcol-vllm/otelcol-vllm/internal/logline/envelope"
	"github.com/otelcol-vllm/otelcol-vllm/internal/metadata/names"
	"github.com/otelcol-vllm/otelcol-vllm/internal/vllm/syntax"
	"github.com/otelcol-vllm/otelcol-vllm/internal/vllm/tracker"
)

// within names the phases that are part of another.
var within = map[syntax.Phase]syntax.Phase{
	syntax.Download: syntax.ModelLoad, syntax.Weights: syntax.ModelLoad,
	syntax.Compile: syntax.EngineInit, syntax.GraphCapture: syntax.EngineInit,
}

func spansOf(traces []ptrace.Traces) (spans []ptrace.Span) {
	for _, batch := range traces {
		for _, resource := range batch.ResourceSpans().All() {
			for _, scope := range resource.ScopeSpans().All() {
				for _, span := range scope.Spans().All() {
					spans = append(spans, span)
				}
			}
		}
	}
	return spans
}

// addStart takes the trace of a start, whose root comes first. The root's end is that of a run which was never ready.
func (o *observer) addStart(r *run, traces []ptrace.Traces, end envelope.Position) {
	spans := spansOf(traces)
	root := spans[0]
	began, ended := root.StartTimestamp().AsTime(), root.EndTimestamp().AsTime()
	start := &Startup{
		Ready:   textOf(root.Attributes(), names.AttrServerState) == string(tracker.Ready),
		Partial: o.view.Run.Partial,
		Seconds: rounded(ended.Sub(began).Seconds()),
	}
	current, _ := o.view.Run.Current()
	for _, span := range spans[1:] {
		phase := syntax.Phase(textOf(span.Attributes(), names.AttrStartupPhase))
		from, to := span.StartTimestamp().AsTime(), span.EndTimestamp().AsTime()
		start.Phases = append(start.Phases, Phase{
			Name: string(phase), Within: string(within[phase]), Unfinished: !start.Ready && phase == current,
			Offset: rounded(from.Sub(began).Seconds()), Seconds: rounded(to.Sub(from).Seconds()),
		})
	}
	start.Phases = nested(start.Phases)
	r.Startup = start
	r.Begin = began.In(o.view.Zone())
	r.last = o.view.Run.Began.Add(ended.Sub(began))
	r.position = end
}

// nested puts the phases in the order of time, each followed by its parts.
func nested(phases []Phase) (ordered []Phase) {
	slices.SortStableFunc(phases, func(a, b Phase) int { return cmp.Compare(a.Offset, b.Offset) })
	for i, phase := range phases {
		if !slices.ContainsFunc(phases, func(whole Phase) bool { return whole.Name == phase.Within }) {
			phases[i].Within = ""
		}
	}
	for _, whole := range phases {
		if whole.Within != "" {
			continue
		}
		ordered = append(ordered, whole)
		for _, part := range phases {
			if part.Within == whole.Name {
				ordered = append(ordered, part)
			}
		}
	}
	return ordered
}

// EndedIn names the phase in which a start ended that was never ready.
func (s *Startup) EndedIn() string {
	for _, phase := range s.Phases {
		if phase.Unfinished {
			return phase.Name
		}
	}
	return ""
}
