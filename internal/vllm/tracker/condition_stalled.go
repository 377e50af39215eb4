package tracker

import (
	"strconv"
	"time"

	"github.com/otelcol-vllm/otelcol-vllm/internal/config"
	"github.com/otelcol-vllm/otelcol-vllm/internal/logline/record"
	"github.com/otelcol-vllm/otelcol-vllm/internal/vllm/syntax"
)

// Stalled is an engine that has work and moves no token.
const Stalled Condition = "stalled"

type stalled struct {
	Hang hang `json:",omitzero"`
	// Progress is when a request's line last showed tokens moving, and Drained when the last open one closed.
	Progress, Drained time.Time `json:",omitzero"`
	// ScriptWentOn is set if an offline run's script has printed since the last stats line.
	ScriptWentOn bool       `json:",omitzero"`
	Unreported   unreported `json:",omitzero"`
}

// hang is a serving engine's wait for its workers. It is over if no line renews it by Until.
type hang struct {
	Since, Until time.Time
	// Wait names it in the catalogue.
	Wait string `json:",omitzero"`
}

func (*stalled) name() Condition                           { return Stalled }
func (*stalled) level() record.Level                       { return record.Error }
func (*stalled) enabled(cfg *config.ConditionsConfig) bool { return cfg.Stalled.Enabled }

func (c *stalled) deadline(s *Server) deadline {
	next := never
	if !c.Hang.Until.IsZero() {
		next = s.after(c.Hang.Until, 0)
	}
	for _, e := range s.Engines.List {
		if e.hasWork() {
			next = min(next, s.after(e.Moved, s.cfg.Conditions.Stalled.For))
		}
	}
	return next
}

func (c *stalled) onTime(s *Server, now time.Time, next *syntax.Message) {
	if !mayStall(s) {
		return
	}
	if until := c.Hang.Until; !until.IsZero() && now.After(until) {
		c.Hang = hang{}
		if !c.anyStuck(s, now) {
			s.Conditions.clear(Stalled, until, nil)
		}
	}
	wait := s.cfg.Conditions.Stalled.For
	for _, e := range s.Engines.List {
		since, stuck := c.stuckSince(s, e)
		silence := between(since, now)
		if stuck && silence >= wait && !e.explainsSilence(next, silence) && (next != nil || !mayHaveEnded(s, e)) {
			s.Conditions.raise(c, ConditionChange{At: since.Add(wait), Held: wait, Engine: e, silence: silenceUntil(s, now, next)})
		}
	}
}

func (c *stalled) onReport(s *Server, e *Engine) {
	c.ScriptWentOn = false
	c.Unreported.onReport(e)
	if moving(&e.Report) {
		c.Hang = hang{}
	}
	if s.Status != Ready || !s.Conditions.isRaised(Stalled) {
		return
	}
	if _, stuck := c.stuckSince(s, e); stuck && !moving(&e.Report) {
		return
	}
	if !c.anyStuck(s, e.Reported) && !c.isHung(s, e.Reported) {
		s.Conditions.clear(Stalled, e.Reported, e)
	}
}

func (c *stalled) facts(s *Server, change *ConditionChange) map[string]string {
	if change.Engine != nil {
		return nil
	}
	if c.Hang.Since.IsZero() {
		return map[string]string{"unanswered": strconv.Itoa(c.Unreported.Requests)}
	}
	if wait := s.cfg.Rules.FirstWait(c.Hang.Wait); wait != nil && wait.Native {
		return waitFacts(s, wait)
	}
	return nil
}

// mayHaveEnded reports whether silence alone is likelier an end than a hang. A script with no bar short of its end
// exits without a word. An evicted pod's log breaks off in the middle of its work, where a server whose engine hangs
// prints one more report, with no tokens. A pod that is killed gets a new container.
func mayHaveEnded(s *Server, e *Engine) bool {
	brokeOff := moving(&e.Report) && !elapsed(e.Reported, s.Last, exitGrace)
	return s.isIdleScript() || (s.Host.Pod != "" && brokeOff)
}

// noteHang is told of a line in which a serving engine says that it has waited another interval for its workers.
// Only such a line raises the condition, since the wait may have ended just after the last one.
func (c *stalled) noteHang(s *Server, name string, at time.Time, interval time.Duration) {
	if !mayStall(s) {
		return
	}
	if at.After(c.Hang.Until) || at.Before(c.Hang.Since) {
		c.Hang.Since = at.Add(-min(interval, max(0, at.Sub(s.Run.Ready))))
	}
	c.Hang.Wait = name
	c.Hang.Until = at.Add(interval * 3 / 2)
	wait := s.cfg.Conditions.Stalled.For
	if at.Sub(c.Hang.Since) >= wait {
		s.Conditions.raise(c, ConditionChange{At: c.Hang.Since.Add(wait), Held: wait})
	}
}

func mayStall(s *Server) bool {
	return s.Status == Ready && !s.Run.Sleep.Asleep && !s.End.dying()
}

// isHung reports whether the engine has waited for its workers for long enough, and still does.
func (c *stalled) isHung(s *Server, now time.Time) bool {
	return !now.After(c.Hang.Until) && now.Sub(c.Hang.Since) >= s.cfg.Conditions.Stalled.For
}

// anyStuck reports whether some engine's report has had work, and no token, for long enough.
func (c *stalled) anyStuck(s *Server, now time.Time) bool {
	for _, e := range s.Engines.List {
		if since, stuck := c.stuckSince(s, e); stuck && now.Sub(since) >= s.cfg.Conditions.Stalled.For {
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
	interval, _ := e.Window.interval()
	prefill := next.Stats.PromptRate*interval >= slowestPrefill*silence.Seconds() && next.Stats.GenerationRate <= outputShare*next.Stats.PromptRate
	return lost || prefill
}

// stuckSince returns since when an engine with work has moved no token.
func (c *stalled) stuckSince(s *Server, e *Engine) (time.Time, bool) {
	if !e.hasWork() || c.ScriptWentOn {
		return time.Time{}, false
	}
	// An engine reports its last step, so work that ended with its last tokens stays in the report.
	const lastWindow = 15 * time.Second
	if !c.Drained.IsZero() && !elapsed(e.Moved, c.Drained, lastWindow) {
		return time.Time{}, false
	}
	if len(s.Engines.List) == 1 && c.Progress.After(e.Moved) {
		return c.Progress, true
	}
	return e.Moved, true
}

// noteProgress is told that a request got tokens. With several engines that says nothing about any one.
func (c *stalled) noteProgress(s *Server, at time.Time) {
	c.Progress = at
	c.Unreported.restart()
	c.Hang = hang{}
	if len(s.Engines.List) <= 1 {
		s.Conditions.clear(Stalled, at, nil)
	}
}

// observeScript looks for a script's own output. It shows that the call into vLLM has returned, whatever work the last report had.
func (c *stalled) observeScript(s *Server, t *Text, at time.Time) {
	if s.Status != Ready || !s.offline() || s.Run.Topology.BatchOpen {
		return
	}
	if t.Alone && t.Kind == syntax.Other && syntax.IsScriptOutput(t.Record) {
		c.ScriptWentOn = true
		s.Conditions.clear(Stalled, at, nil)
	}
}
