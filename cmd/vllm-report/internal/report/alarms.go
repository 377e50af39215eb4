package report

import (
	"github.com/otelcol-vllm/otelcol-vllm/internal/engine/stream"
	"github.com/otelcol-vllm/otelcol-vllm/internal/logline/record"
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

// conditionLevels go by the level of a condition's event. An error means that the server does not serve.
var conditionLevels = map[record.Level]Level{record.Error: Error, record.Warning: Warn, record.Info: Info}

func (a *Alarms) note(e *tracker.Event) {
	switch what := e.What.(type) {
	case *tracker.Failure:
		a.Failure = true
	case *tracker.ConditionChange:
		if what.Raised {
			a.Condition = true
			a.Failure = a.Failure || conditionLevels[what.Level] == Error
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
