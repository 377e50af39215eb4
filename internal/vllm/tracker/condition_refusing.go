package tracker

import (
	"maps"
	"net/http"
	"strconv"
	"time"

	"github.com/otelcol-vllm/otelcol-vllm/internal/config"
	"github.com/otelcol-vllm/otelcol-vllm/internal/logline/record"
	"github.com/otelcol-vllm/otelcol-vllm/internal/vllm/rules"
	"github.com/otelcol-vllm/otelcol-vllm/internal/vllm/syntax"
)

// Refusing is a server that answers every request with an error, and serves nobody.
const Refusing Condition = "refusing"

// The thresholds. The entry's text in the runbook states them.
const (
	refusedInARow = 10
	// refusedUntimed takes the place of the wait where the log shows no time passing.
	refusedUntimed = 30
	// refusingLife is how long the condition outlasts its last refusal.
	refusingLife = 10 * time.Minute
)

type refusing struct {
	// Streak has the refusals since the server last served, of which the first came at Since and the last at Last.
	Streak      refused   `json:",omitzero"`
	Since, Last time.Time `json:",omitzero"`
	// Served is when a request was last answered well, or a token moved.
	Served time.Time `json:",omitzero"`
}

// refused counts requests that were answered with an error, and the reasons that the log gives.
type refused struct {
	All, Unauthorized, NotFound, Failed int `json:",omitzero"`
	NoTemplate, TooLong                 int `json:",omitzero"`
}

func (r *refused) addStatus(status int) {
	r.All++
	switch {
	case status == http.StatusUnauthorized:
		r.Unauthorized++
	case status == http.StatusNotFound:
		r.NotFound++
	case status >= http.StatusInternalServerError:
		r.Failed++
	}
}

// addReason counts a traceback that says why a request was refused.
func (r *refused) addReason(reason refusalReason) {
	switch reason {
	case noTemplate:
		r.NoTemplate++
	case tooLong:
		r.TooLong++
	}
}

type refusalReason uint8

const (
	noReason refusalReason = iota
	noTemplate
	tooLong
)

// facts names the reason of at least half of the refusals, if one has so many.
func (r *refused) facts(s *Server) map[string]string {
	most := func(n int) string { return flag(2*n >= r.All) }
	facts := map[string]string{
		"no_template": most(r.NoTemplate), "too_long": most(r.TooLong),
		"unauthorized": most(r.Unauthorized), "not_found": most(r.NotFound), "failed": most(r.Failed),
	}
	if s.Run.Arguments.Form != "" { // any other line may have the model's path in place of its name
		facts["served_model"] = s.Model
	}
	return facts
}

// advice is the condition's, for these refusals.
func (r *refused) advice(s *Server) string {
	catalogue := s.cfg.Rules
	return catalogue.Advise(catalogue.Condition(string(Refusing)).Advice, s.runFacts().With(r.facts(s)))
}

func (*refusing) name() Condition                           { return Refusing }
func (*refusing) level() record.Level                       { return record.Warning }
func (*refusing) enabled(cfg *config.ConditionsConfig) bool { return cfg.Refusing.Enabled }

// countsAsAnswer reports whether a response says something about how a living server takes work.
func (c *refusing) countsAsAnswer(s *Server, a *syntax.AccessLine) bool {
	return a.AsksForWork() && s.Status == Ready && !s.HasEnded() && !s.End.dying() && !s.Run.Sleep.Asleep
}

func (c *refusing) onResponse(s *Server, a *syntax.AccessLine, o *Origin) {
	if !c.countsAsAnswer(s, a) {
		return
	}
	at := o.At
	if s.Live && o.Untimed {
		at = o.Stamp
	}
	if a.Status < http.StatusBadRequest {
		c.noteService(s, at)
		return
	}
	c.Streak.addStatus(a.Status)
	c.Last = at
	keepFirst(&c.Since, at)
	if c.Streak.All >= refusedInARow && c.servesNobody(s) {
		s.Conditions.raise(c, ConditionChange{At: at, Held: c.Last.Sub(c.Since)})
	}
}

// servesNobody tells a broken server from one bad client, whose refusals can come thick between two answers to others.
func (c *refusing) servesNobody(s *Server) bool {
	if s.Engines.Load.Value.Running > 0 {
		return false
	}
	quietSince := c.Served
	if quietSince.IsZero() {
		quietSince = c.Since
	}
	// An access line has no time, and a server that only refuses may print nothing else.
	untimed := !s.Live && c.Last.Equal(c.Since) && s.LastUntimed && c.Streak.All >= refusedUntimed && s.Engines.areIdle()
	return c.neverServed(s) || untimed || c.Last.Sub(quietSince) >= s.cfg.Conditions.Refusing.For
}

// neverServed needs the run's start to be in the log.
func (c *refusing) neverServed(s *Server) bool { return c.Served.IsZero() && !s.Run.Began.IsZero() }

func (c *refusing) noteService(s *Server, at time.Time) {
	if c.Streak.All > 0 {
		s.Conditions.clear(Refusing, at, nil)
	}
	*c = refusing{Served: at}
}

func (c *refusing) onReport(s *Server, e *Engine) {
	if moving(&e.Report) {
		c.noteService(s, e.Reported)
	}
}

func (c *refusing) deadline(s *Server) deadline {
	if !s.Conditions.isRaised(Refusing) {
		return never
	}
	return s.after(c.Last, refusingLife)
}

func (c *refusing) onTime(s *Server, now time.Time, _ *syntax.Message) {
	if s.Conditions.isRaised(Refusing) && now.Sub(c.Last) >= refusingLife {
		s.Conditions.clear(Refusing, c.Last.Add(refusingLife), nil)
		*c = refusing{Served: c.Served}
	}
}

func (c *refusing) facts(s *Server, _ *ConditionChange) map[string]string {
	facts := map[string]string{"count": strconv.Itoa(c.Streak.All), "never_served": flag(c.neverServed(s))}
	maps.Copy(facts, c.Streak.facts(s))
	return facts
}

// noteRefusal looks in a traceback for the reason why a request was refused.
func (c *refusing) noteRefusal(s *Server, b *record.Block) {
	if s.Status != Ready {
		return
	}
	// What follows the first exception can be a client's text.
	first := b.Chain[0]
	groups, isTooLong := s.cfg.Rules.Finding(contextRefusals).TryException(b.Lead, first.Type, first.Text)
	reason := noReason
	if isTooLong {
		reason = tooLong
	} else if s.cfg.Rules.Is(rules.NoChatTemplate, rules.Error{Text: first.Text}) {
		reason = noTemplate
	}
	c.Streak.addReason(reason)
	s.Findings.countRefusal(reason, groups["max_model_len"], b.Time)
}
