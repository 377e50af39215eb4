package report

import (
	"cmp"
	"slices"

	"github.com/otelcol-vllm/otelcol-vllm/internal/logline/record"
	"github.com/otelcol-vllm/otelcol-vllm/internal/vllm/syntax"
	"github.com/otelcol-vllm/otelcol-vllm/internal/vllm/tracker"
)

// within names the phases that are part of another.
var within = map[syntax.Phase]syntax.Phase{
	syntax.Download: syntax.ModelLoad, syntax.Weights: syntax.ModelLoad,
	syntax.Compile: syntax.EngineInit, syntax.GraphCapture: syntax.EngineInit,
}

// addStart takes the trace of a start. Its end is that of a run which was never ready.
func (o *observer) addStart(r *run, trace *tracker.StartTrace, end record.Position) {
	if trace.Began.IsZero() {
		return
	}
	start := &Startup{
		Ready:   trace.Status == tracker.Ready,
		Partial: o.tracked.Run.Partial,
		Seconds: rounded(trace.Ended.Sub(trace.Began).Seconds()),
	}
	for _, span := range trace.Phases {
		start.Phases = append(start.Phases, Phase{
			Name: string(span.Phase), Within: string(within[span.Phase]), Unfinished: !start.Ready && span.Last,
			Offset: rounded(span.From.Sub(trace.Began).Seconds()), Seconds: rounded(span.To.Sub(span.From).Seconds()),
		})
	}
	start.Phases = nested(start.Phases)
	r.Startup = start
	r.Begin = o.local(trace.Began)
	r.last = trace.Ended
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
