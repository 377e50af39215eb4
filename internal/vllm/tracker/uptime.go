package tracker

import (
	"slices"
	"time"

	"github.com/otelcol-vllm/otelcol-vllm/internal/metadata/names"
)

// Uptime counts a server's seconds by its state.
type Uptime struct {
	// Counted is the time up to which that has been done.
	Counted time.Time `json:",omitzero"`
}

// count gives the time up to at to the state that the server is in. It comes before each change of that state.
func (u *Uptime) count(s *Server, at time.Time) {
	if s.Dating.Past { // nor is the silence after such lines counted
		u.Counted = time.Time{}
		return
	}
	if u.Counted.IsZero() || s.Status == "" {
		u.Counted = at
		return
	}
	if seconds := between(u.Counted, at).Seconds(); seconds > 0 {
		u.Counted = at
		u.add(s, seconds)
	}
}

func (u *Uptime) add(s *Server, seconds float64) {
	s.sink.Count(names.MetricServerTime, nil, names.Labels{string(s.Status), u.activity(s)}, seconds)
}

// beforeMove counts the time up to a change of the status. Nothing shows when a run vanished, so its last silence is left out.
func (u *Uptime) beforeMove(s *Server, step step) {
	if step.move == begin && s.Alive() {
		u.count(s, s.Last)
		if step.at.After(u.Counted) {
			u.Counted = time.Time{}
		}
	}
	u.count(s, step.at)
}

// afterMove begins the new state's series, so that a scrape sees it grow. A start has yet to name its model.
func (u *Uptime) afterMove(s *Server, step step) {
	if step.move >= ready {
		u.add(s, 0)
	}
}

// advance counts silence. Except in a start it does so by the minute, since a server whose totals change must be saved.
func (u *Uptime) advance(s *Server, now time.Time) {
	isDue := s.Status == Starting || now.Sub(u.Counted) >= time.Minute
	if isDue && !s.Muted {
		u.count(s, now)
	}
}

// activity is the value of `vllm.server.activity`, or empty if the server is not ready or prints no stats.
func (u *Uptime) activity(s *Server) string {
	switch {
	case s.Status != Ready:
		return ""
	case !s.Engines.areIdle():
		return "busy"
	case s.Engines.Load.Known:
		return "idle"
	case s.Run.Role == Offline, s.Run.Role == Headless, s.Run.Began.IsZero(), s.Findings.has(noStats):
		return ""
	}
	return "idle"
}

// areIdle reports whether no engine's last report shows work.
func (es *Engines) areIdle() bool {
	return !slices.ContainsFunc(es.List, func(e *Engine) bool { return e.hasWork() || moving(&e.Report) })
}
