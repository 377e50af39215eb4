package tracker

import (
	"maps"
	"time"

	"github.com/otelcol-vllm/otelcol-vllm/internal/vllm/rules"
)

// The kubelet sends SIGTERM first, so a container that a probe ends shuts down in order. Only what follows shows it:
// the same pod starts the same server again at once. A node's reboot looks like that too, but only once.

const (
	// restartWithin is the kubelet's longest back-off, and a minute for the imports.
	restartWithin = 6 * time.Minute
	// repeatsWithin is the time in which a second such restart is no reboot.
	repeatsWithin = time.Hour
)

// Restarts tells a probe's restart of a container from a stop.
type Restarts struct {
	// Stop is the last container's orderly end, until the next has shown its version and arguments.
	Stop *containerStop `json:",omitzero"`
	// Last is when the run before ended in such a restart, and Failed is set if that was a failure.
	Last   time.Time `json:",omitzero"`
	Failed bool      `json:",omitzero"`
}

type containerStop struct {
	Version   string
	Arguments map[string]string
	// Failure is what the end is if a probe made it.
	Failure Failure
}

// noteRestart comes between two containers, once the first one's run has ended.
func (r *Restarts) noteRestart(s *Server) {
	hasProbes := s.Run.Role != Offline && s.Run.Role != Headless
	if s.Status != Stopped || !hasProbes {
		*r = Restarts{}
		return
	}
	f := Failure{At: s.End.At, OfLastRun: true, position: s.Position}
	name := rules.LivenessProbe
	facts := s.Facts()
	if s.Run.Ready.IsZero() && !s.Run.Began.IsZero() {
		name = rules.StartupProbe
		f.placeInStart(&s.Run)
		facts.Phase = string(f.StartupPhase)
		facts = facts.With(startFacts(s, f.StartLasted))
	}
	f.Explanation = explain(s.cfg.Rules.Named(name, facts), "")
	r.Stop = &containerStop{Version: s.Version, Arguments: s.Run.Arguments.Settings, Failure: f}
}

// startFacts says how long a start was allowed, and how long the last good one took.
func startFacts(s *Server, allowed time.Duration) map[string]string {
	facts := map[string]string{"allowed": Spoken(allowed)}
	if s.LastGood != nil && s.LastGood.Took > allowed {
		facts["last_good_start"] = Spoken(s.LastGood.Took)
	}
	return facts
}

// judge follows the line that gives the next container's arguments.
func (r *Restarts) judge(s *Server) {
	stop, before := r.Stop, r.Last
	if stop == nil {
		return
	}
	*r = Restarts{}
	f := &stop.Failure
	same := stop.Version == s.Version && maps.Equal(stop.Arguments, s.Run.Arguments.Settings)
	if !same || elapsed(f.At, s.Run.Began, restartWithin) {
		s.Conditions.CrashLoop.forget(s, s.Run.Began)
		return
	}
	r.Last = f.At
	r.Failed = f.AtStart || !elapsed(before, f.At, repeatsWithin)
	if !r.Failed {
		s.tellOf(Process{}, f.position, f.At, RestartedInPlace{})
		return
	}
	s.tellOfFailure(f)
	s.Conditions.CrashLoop.noteFailure(s, f)
	s.Conditions.CrashLoop.countRun(s, s.Run.Began)
}

// mayRepeat reports whether a stop at this time may be the next of a probe's restarts, and so ends no crash loop yet.
func (r *Restarts) mayRepeat(at time.Time) bool {
	return r.Failed && !elapsed(r.Last, at, repeatsWithin)
}
