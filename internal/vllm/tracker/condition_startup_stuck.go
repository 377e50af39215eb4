package tracker

import (
	"time"

	"github.com/otelcol-vllm/otelcol-vllm/internal/config"
	"github.com/otelcol-vllm/otelcol-vllm/internal/logline/record"
	"github.com/otelcol-vllm/otelcol-vllm/internal/vllm/rules"
	"github.com/otelcol-vllm/otelcol-vllm/internal/vllm/syntax"
)

// StartupStuck is a start that has gone silent, or prints only that it waits.
const StartupStuck Condition = "startup_stuck"

// startupStuck has the start's latest record that was no waiting line, and what the start has waited for since.
type startupStuck struct {
	At      time.Time
	Untimed bool   `json:",omitzero"`
	Wait    string `json:",omitzero"`
}

func (*startupStuck) name() Condition                           { return StartupStuck }
func (*startupStuck) level() record.Level                       { return record.Error }
func (*startupStuck) enabled(cfg *config.ConditionsConfig) bool { return cfg.StartupStuck.Enabled }

// progress falls back on the last record for a saved state that has none.
func (c *startupStuck) progress(s *Server) (at time.Time, untimed bool) {
	if c.At.IsZero() {
		return s.Last, s.LastUntimed
	}
	return c.At, c.Untimed
}

func (c *startupStuck) deadline(s *Server) deadline {
	if s.Status != Starting {
		return never
	}
	since, _ := c.progress(s)
	return s.after(since, s.cfg.Conditions.StartupStuck.For)
}

func (c *startupStuck) onTime(s *Server, now time.Time, next *syntax.Message) {
	_, untimed := c.progress(s)
	mayBeRecent := next != nil && untimed
	if s.Status == Starting && !mayBeRecent {
		c.check(s, now, silenceUntil(s, now, next))
	}
}

func (c *startupStuck) check(s *Server, now time.Time, silence time.Duration) {
	wait := s.cfg.Conditions.StartupStuck.For
	since, _ := c.progress(s)
	if now.Sub(since) >= wait && !s.Run.startsSilently() {
		s.Conditions.raise(c, ConditionChange{At: since.Add(wait), Held: wait, silence: silence})
	}
}

// onMessage leaves the lines of no known kind to observeWait.
func (c *startupStuck) onMessage(s *Server, m *syntax.Message, o *Origin) {
	if s.Status == Starting && m.Kind != syntax.Other {
		c.noteProgress(s, o)
	} else if s.Status != Starting && len(s.Conditions.Raised) > 0 {
		s.Conditions.clear(StartupStuck, o.At, nil)
	}
}

// noteProgress is told of a record that is no waiting line.
func (c *startupStuck) noteProgress(s *Server, o *Origin) {
	if s.Status == Starting {
		*c = startupStuck{At: o.At, Untimed: o.Untimed}
		s.Conditions.clear(StartupStuck, o.At, nil)
	}
}

// noteWait is told of a waiting line, which also shows that the process lives.
func (c *startupStuck) noteWait(s *Server, wait *rules.Wait, o *Origin) {
	if c.At.IsZero() || c.Untimed || o.At.Before(c.At) {
		c.At = o.At
		c.Untimed = o.Untimed
	}
	c.Wait = s.cfg.Rules.FirstWait(c.Wait, wait.Name).Name
	c.check(s, o.At, 0)
}

func (c *startupStuck) facts(s *Server, _ *ConditionChange) map[string]string {
	wait := s.cfg.Rules.FirstWait(c.Wait)
	if wait == nil {
		return nil
	}
	return waitFacts(s, wait)
}
