package tracker

import (
	"cmp"
	"time"

	"github.com/otelcol-vllm/otelcol-vllm/internal/vllm/syntax"
)

// An engine that moves a token prints a report within seconds. So the access lines since the last report show a hang:
// a streamed request gets its 200 before its first token, and health checks tick like a clock in a log with no times.

const (
	// longSilence is six missed reports.
	longSilence = time.Minute
	// leastUnanswered keeps a few requests that their clients dropped from showing a hang.
	leastUnanswered = 3
)

// unreported is what has come since the last report.
type unreported struct {
	// Requests counts those for tokens that got a 200, and Since is the time of the first that had one.
	Requests int       `json:",omitzero"`
	Since    time.Time `json:",omitzero"`
	// Probes counts the health checks, and EarlyProbes those of them that came before the first request.
	Probes, EarlyProbes int `json:",omitzero"`
	// TimedProbes came between reports that followed each other, over TimedFor in all.
	TimedProbes int           `json:",omitzero"`
	TimedFor    time.Duration `json:",omitzero"`
	Reported    time.Time     `json:",omitzero"`
}

func (u *unreported) onReport(e *Engine) {
	if gap := between(u.Reported, e.Reported); gap >= 0 && gap < longSilence {
		u.TimedProbes += u.Probes
		u.TimedFor += gap
	}
	u.Reported = e.Reported
	u.restart()
}

func (u *unreported) restart() {
	u.Requests = 0
	u.Since = time.Time{}
	u.Probes = 0
	u.EarlyProbes = 0
}

// lasting is about how long it took for this many health checks to come, or zero if their pace is not known.
func (u *unreported) lasting(probes int) time.Duration {
	const leastTimed = 3
	if u.TimedProbes < leastTimed {
		return 0
	}
	return u.TimedFor / time.Duration(u.TimedProbes) * time.Duration(probes)
}

// onAccess raises the condition if requests keep coming, and no report does.
func (c *stalled) onAccess(s *Server, a *syntax.AccessLine, o *Origin) {
	u := &c.Unreported
	if a.Use == syntax.Probe {
		u.Probes++
		return
	}
	isAnswered := a.Use == syntax.Generation && a.AsksForWork() && a.Status == 200
	if !isAnswered || u.Reported.IsZero() || !mayStall(s) {
		return
	}
	if u.Requests == 0 {
		u.EarlyProbes = u.Probes
	}
	u.Requests++
	if o.Untimed && !s.Live {
		return
	}
	keepFirst(&u.Since, o.Stamp)
	if held := between(u.Since, o.Stamp); u.Requests >= leastUnanswered && held >= s.cfg.Conditions.Stalled.For {
		s.Conditions.raise(c, ConditionChange{At: o.Stamp, Held: held})
	}
}

// Silence is an engine that has work and has moved no token, for less time than `stalled` needs or in a log with no times.
type Silence struct {
	For time.Duration
	// Estimated is set if health checks are the only clock.
	Estimated bool
	// Running and Waiting are the last report's. If it had no work, Unanswered requests have come since.
	Running, Waiting, Unanswered int
}

// silence is nil unless the log shows that a server's time passed for long with no token.
func (c *stalled) silence(s *Server) *Silence {
	if !mayStall(s) || !s.Run.Saw.API || s.Conditions.isRaised(Stalled) {
		return nil
	}
	u := &c.Unreported
	var longest Silence
	keep := func(shown, estimated time.Duration, found Silence) {
		found.For = shown
		if shown < longSilence {
			found.For = max(shown, estimated)
			found.Estimated = true
		}
		if found.For > longest.For {
			longest = found
		}
	}
	for _, e := range s.Engines.List {
		if since, stuck := c.stuckSince(s, e); stuck {
			estimated := max(0, between(since, e.Reported)) + u.lasting(u.Probes)
			keep(between(since, s.Last), estimated, Silence{Running: e.Report.Running, Waiting: e.Report.Waiting})
		}
	}
	if longest.For < longSilence && u.Requests >= leastUnanswered {
		shown := between(cmp.Or(u.Since, s.Last), s.Last)
		keep(shown, u.lasting(u.Probes-u.EarlyProbes), Silence{Unanswered: u.Requests})
	}
	if longest.For < longSilence {
		return nil
	}
	return new(longest)
}
