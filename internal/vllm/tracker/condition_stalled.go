package tracker

import (
	"time"

	"github.com/otelcol-vllm/otelcol-vllm/internal/config"
	"github.com/otelcol-vllm/otelcol-vllm/internal/logline/record"
	"github.com/otelcol-vllm/otelcol-vllm/internal/state"
	"github.com/otelcol-vllm/otelcol-vllm/internal/vllm/syntax"
)

// Stalled is an engine that has work and moves no token.
const Stalled Condition = "stalled"

type stalled struct{ ofLiveRun }

var theStalled = &stalled{ofLiveRun(Stalled)}

func init() { register(theStalled) }

func (*stalled) level() record.Level                       { return record.Error }
func (*stalled) enabled(cfg *config.ConditionsConfig) bool { return cfg.Stalled.Enabled }

func (c *stalled) onTime(s *Server, now time.Time, next *syntax.Message) {
	if !s.mayStall() {
		return
	}
	if until := s.Run.findings.Hang.Until; !until.IsZero() && now.After(until) {
		s.Run.findings.Hang = state.Hang{}
		if !s.anyStuck(now) {
			s.clear(Stalled, until, nil)
		}
	}
	wait := s.cfg.Conditions.Stalled.For
	for _, e := range s.Engines {
		since, stuck := s.stuckSince(e)
		silence := between(since, now)
		if stuck && silence >= wait && !e.explainsSilence(next, silence) {
			s.raise(c, ConditionChange{At: since.Add(wait), Held: wait, Engine: e, silence: s.silenceUntil(now, next)})
		}
	}
}

func (*stalled) onReport(s *Server, e *Engine) {
	if moving(&e.Report) {
		s.Run.findings.Hang = state.Hang{}
	}
	if s.Status != Ready || !s.isRaised(Stalled) {
		return
	}
	if _, stuck := s.stuckSince(e); stuck && !moving(&e.Report) {
		return
	}
	if !s.anyStuck(e.Reported) && !s.isHung(e.Reported) {
		s.clear(Stalled, e.Reported, e)
	}
}

func (*stalled) facts(*Server, *ConditionChange) map[string]string { return nil }

// noteHang is told of a line in which a serving engine says that it has waited another interval for its workers.
// Only such a line raises the condition, since the wait may have ended just after the last one.
func (s *Server) noteHang(at time.Time, interval time.Duration) {
	if !s.mayStall() {
		return
	}
	hang := &s.Run.findings.Hang
	if at.After(hang.Until) || at.Before(hang.Since) {
		hang.Since = at.Add(-min(interval, max(0, at.Sub(s.Run.Ready))))
	}
	hang.Until = at.Add(interval * 3 / 2)
	wait := s.cfg.Conditions.Stalled.For
	if at.Sub(hang.Since) >= wait {
		s.raise(theStalled, ConditionChange{At: hang.Since.Add(wait), Held: wait})
	}
}

func (s *Server) mayStall() bool {
	return s.Status == Ready && !s.Run.Asleep && !s.Run.faults.dying()
}

// isHung reports whether the engine has waited for its workers for long enough, and still does.
func (s *Server) isHung(now time.Time) bool {
	hang := &s.Run.findings.Hang
	return !now.After(hang.Until) && now.Sub(hang.Since) >= s.cfg.Conditions.Stalled.For
}

// anyStuck reports whether some engine's report has had work, and no token, for long enough.
func (s *Server) anyStuck(now time.Time) bool {
	for _, e := range s.Engines {
		if since, stuck := s.stuckSince(e); stuck && now.Sub(since) >= s.cfg.Conditions.Stalled.For {
			return true
		}
	}
	return false
}

// explainsSilence reports whether the message that ends a silence shows that the engine did not hang.
func (e *Engine) explainsSilence(next *syntax.Message, silence time.Duration) bool {
	if next == nil || next.Kind != syntax.Stats || next.Stats.Engine != e.Index {
		return false
	}
	// Had it hung, a line of zeros would lie between two with traffic: lines were lost.
	lost := moving(&next.Stats) && moving(&e.Report)
	// V1 credits a whole prompt when its prefill ends, with hardly an output token beside it.
	const slowestPrefill, outputShare = 100.0, 0.01
	interval, _ := e.window.interval()
	prefill := next.Stats.PromptRate*interval >= slowestPrefill*silence.Seconds() && next.Stats.GenerationRate <= outputShare*next.Stats.PromptRate
	return lost || prefill
}

// stuckSince returns since when an engine with work has moved no token.
func (s *Server) stuckSince(e *Engine) (time.Time, bool) {
	if !e.hasWork() || s.Run.topology.scriptWentOn {
		return time.Time{}, false
	}
	// An engine reports its last step, so work that ended with its last tokens stays in the report.
	const lastWindow = 15 * time.Second
	if !s.Run.drained.IsZero() && !elapsed(e.moved, s.Run.drained, lastWindow) {
		return time.Time{}, false
	}
	if len(s.Engines) == 1 && s.Run.progress.After(e.moved) {
		return s.Run.progress, true
	}
	return e.moved, true
}

// noteProgress is told that a request got tokens. With several engines that says nothing about any one.
func (s *Server) noteProgress(at time.Time) {
	s.Run.progress = at
	s.Run.findings.Hang = state.Hang{}
	if len(s.Engines) <= 1 {
		s.clear(Stalled, at, nil)
	}
}
