package tracker

import (
	"time"

	"github.com/otelcol-vllm/otelcol-vllm/internal/vllm/syntax"
)

// TimedPhases are those that vLLM times itself.
var TimedPhases = []syntax.Phase{syntax.Download, syntax.Weights, syntax.ModelLoad, syntax.Compile, syntax.GraphCapture, syntax.EngineInit}

// StartTrace comes once for each start, however it ended.
type StartTrace struct {
	Began, Ended time.Time
	// Status is the one in which it ended. Failure is nil unless that is Failed.
	Status  Status
	Failure *Failure
	Phases  []PhaseSpan
}

// PhaseSpan is a part of a start.
type PhaseSpan struct {
	Phase    syntax.Phase
	From, To time.Time
	// Last is set for the phase that was under way at the end.
	Last bool
}

func (s *Server) startTrace(at time.Time, f *Failure) *StartTrace {
	run := &s.Run
	t := &StartTrace{Began: run.Began, Ended: at, Status: s.Status, Failure: f}
	if at.Before(run.Began) {
		t.Ended = run.Began
	}
	current, since := run.Current()
	if current != Setup && !run.Partial && !run.Start.Loading.IsZero() {
		t.add(Setup, run.Began, run.Start.Loading)
	}
	for _, phase := range TimedPhases {
		if interval, ok := run.Start.Phases[phase]; ok {
			t.add(phase, interval.End.Add(-interval.Took), interval.End)
		}
	}
	// Before 0.6.5 no line times the profiling and warm-up, but they are all that lies between these two.
	_, timed := run.Start.Phases[syntax.EngineInit]
	if loaded, ok := run.Start.Phases[syntax.ModelLoad]; ok && !timed && current == APIServer {
		t.add(syntax.EngineInit, loaded.End, since)
	}
	// In a start that went well, a phase is still open only because this version does not log its end.
	if s.Status != Ready || current == APIServer {
		t.add(current, since, t.Ended)
		t.Phases[len(t.Phases)-1].Last = true
	}
	return t
}

// add keeps a phase within the start. vLLM's stopwatch is finer than its headers, so one can seem to stick out.
func (t *StartTrace) add(phase syntax.Phase, from, to time.Time) {
	length := t.Ended.Sub(t.Began)
	begin := min(max(from.Sub(t.Began), 0), length)
	end := min(max(to.Sub(t.Began), begin), length)
	t.Phases = append(t.Phases, PhaseSpan{Phase: phase, From: t.Began.Add(begin), To: t.Began.Add(end)})
}
