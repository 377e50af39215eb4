package report

import (
	"slices"

	"github.com/otelcol-vllm/otelcol-vllm/internal/engine/stream"
	"github.com/otelcol-vllm/otelcol-vllm/internal/vllm/rules"
	"github.com/otelcol-vllm/otelcol-vllm/internal/vllm/tracker"
)

// Alarms says what kinds of trouble the logs have shown.
type Alarms struct {
	// Failure is a death, or a condition in which the server does not serve.
	Failure   bool
	Condition bool
	// Finding is one of level warn, and InfoFinding one of level info.
	Finding, InfoFinding bool
}

// isGrave reports whether a condition means that the server does not serve.
func isGrave(condition tracker.Condition) bool {
	return slices.Contains([]tracker.Condition{"stalled", "crash_loop", "startup_stuck"}, condition)
}

func (a *Alarms) note(e *tracker.Event) {
	switch what := e.What.(type) {
	case *tracker.Failure:
		a.Failure = true
	case *tracker.ConditionChange:
		if what.Raised {
			a.Condition = true
			a.Failure = a.Failure || isGrave(what.Name)
		}
	case *tracker.Finding:
		if what.Entry.Level == rules.Warn {
			a.Finding = true
		} else {
			a.InfoFinding = true
		}
	}
}

// Watch returns a sink that notes alarms, and passes everything on.
func (a *Alarms) Watch(next stream.Sink) stream.Sink { return watcher{next, a} }

type watcher struct {
	stream.Sink
	alarms *Alarms
}

func (w watcher) Event(e *tracker.Event) {
	w.alarms.note(e)
	w.Sink.Event(e)
}
