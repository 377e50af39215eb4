package tracker

import (
	"cmp"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/cespare/xxhash/v2"

	"github.com/otelcol-vllm/otelcol-vllm/internal/limit"
	"github.com/otelcol-vllm/otelcol-vllm/internal/logline/record"
	"github.com/otelcol-vllm/otelcol-vllm/internal/text/scan"
	"github.com/otelcol-vllm/otelcol-vllm/internal/vllm/rules"
)

// Cause is the real error in a traceback, or a line that tells of a death. It is already redacted.
type Cause struct {
	At                   time.Time
	Type, Message, Stack string
	// Position is that of the line that names the error.
	Position record.Position
	Explanation
	// precedence decides between the errors of one death.
	precedence rules.Precedence
	// Key is the same for tracebacks that differ only in figures and in what is redacted.
	Key uint64
	// inLoader is set on a cause of the model's loader that was saved by a release which had only families.
	inLoader bool
}

// Explanation is what the catalogue says about an error.
type Explanation struct {
	// Name is the entry's, or rules.Unknown.
	Name   string
	Family rules.Family
	Action rules.Action
	Advice string
	// Anchor is for rules.RunbookURL.
	Anchor      string
	Fingerprint string
}

func explain(d rules.Diagnosis, message string) Explanation {
	// What was taken out of the message stays out of the advice and the fingerprint.
	mayQuote := func(piece string) bool { return strings.Contains(message, piece) }
	return Explanation{
		Name:        d.Cause.Name,
		Family:      d.Cause.Family,
		Action:      d.Cause.Action,
		Anchor:      d.Cause.Anchor(),
		Advice:      d.Advice(mayQuote),
		Fingerprint: d.Fingerprint(message),
	}
}

// isFinal reports whether a cause is more than a symptom, so that no better one need be waited for.
func (c *Cause) isFinal() bool { return c != nil && !c.precedence.IsSymptom() }

// best returns the cause that explains the most, and of equals the first. Any may be nil.
func best(causes ...*Cause) *Cause {
	var found *Cause
	for _, c := range causes {
		if c == nil {
			continue
		}
		if found == nil || c.precedence < found.precedence {
			found = c
		}
	}
	return found
}

// endsEngine reports whether an error of the family is one that the engine does not outlive.
func endsEngine(family rules.Family) bool {
	return family == rules.OutOfMemory || family == rules.Device || family == rules.Distributed
}

func (s *Server) catalogue() *rules.Catalogue {
	if s.cfg.Rules == nil {
		return rules.Builtin()
	}
	return s.cfg.Rules
}

func asError(e record.Exception) rules.Error {
	return rules.Error{Type: e.Type, Text: e.Text, Frames: e.Frames, Source: e.Source}
}

// says reports whether an exception's own words are of a kind.
func (s *Server) says(marker rules.Marker, e record.Exception) bool {
	return s.catalogue().Is(marker, rules.Error{Type: e.Type, Text: e.Text})
}

func (s *Server) isRequestError(b *record.Block) bool {
	return s.catalogue().Is(rules.RequestError, rules.Error{Text: b.Lead})
}

// cause returns the real error of a chain, or nil if it holds only consequences. That is the first
// link, unless a later one explains more: what comes before such a link was usually handled.
func (s *Server) cause(chain []record.Exception, at time.Time, oneRequest bool) *Cause {
	var root record.Exception
	var diagnosis rules.Diagnosis
	for _, e := range chain {
		e.Text = s.catalogue().Unwrap(e.Text)
		d, isReal := s.diagnoseLink(e, oneRequest)
		if !isReal {
			continue
		}
		if diagnosis.Cause == nil || s.explainsMore(d, diagnosis, root) {
			root, diagnosis = e, d
		}
	}
	if diagnosis.Cause == nil {
		return nil
	}
	return s.describe(root, diagnosis, at, oneRequest)
}

// explainsMore reports whether a later link's diagnosis is to replace that of the root so far.
func (s *Server) explainsMore(later, current rules.Diagnosis, root record.Exception) bool {
	if later.Precedence() == rules.UnknownPrecedence && current.Precedence() == rules.UnknownPrecedence {
		return s.says(rules.Lookup, root)
	}
	return later.Precedence() < current.Precedence()
}

// diagnoseLink reports false for a consequence, unless its words give a cause, such as an exit code.
func (s *Server) diagnoseLink(e record.Exception, oneRequest bool) (rules.Diagnosis, bool) {
	if !s.says(rules.EngineGone, e) && !s.says(rules.Echo, e) {
		return s.diagnose(e, oneRequest), true
	}
	d := s.diagnose(record.Exception{Type: e.Type, Text: e.Text}, oneRequest)
	return d, !oneRequest && d.Precedence() != rules.UnknownPrecedence
}

func (s *Server) diagnose(e record.Exception, oneRequest bool) rules.Diagnosis {
	facts := s.Facts()
	evidence := asError(e)
	if oneRequest {
		facts.Phase = rules.Serving
	} else {
		evidence.Earlier = s.Run.faults.clueLines(s.Now)
	}
	return s.catalogue().Diagnose(evidence, facts)
}

// causeOf describes an error that stands alone.
func (s *Server) causeOf(e record.Exception, at time.Time, oneRequest bool) *Cause {
	return s.describe(e, s.diagnose(e, oneRequest), at, oneRequest)
}

func (s *Server) describe(e record.Exception, d rules.Diagnosis, at time.Time, oneRequest bool) *Cause {
	c := &Cause{At: at, Type: e.Type, Position: cmp.Or(e.Position, s.Position), precedence: d.Precedence()}
	// The fingerprint of a death is made from its message, whichever signals are wired.
	mayBeDeath := !oneRequest || endsEngine(d.Cause.Family) || s.Run.faults.dying()
	original := e
	if mayBeDeath || s.cfg.Texts {
		e.Text = s.redactError(e, d, oneRequest)
		c.Message = withDecidingLine(e.Text, s.redactClue(d))
		c.Stack = render([]record.Exception{e})
	}
	if mayBeDeath {
		c.Explanation = explain(d, c.Message)
	}
	wording := strings.Join(strings.FieldsFunc(c.Message, unicode.IsDigit), "")
	c.Key = xxhash.Sum64String(e.Type + "\n" + strings.Join(e.Frames, "\n") + "\n" + wording)
	if s.cfg.Raw {
		c.Message = withDecidingLine(asLogged(original.Text), d.Earlier)
		c.Stack = render([]record.Exception{original})
	}
	return c
}

// withDecidingLine puts the line that gave the cause first, if the message lacks it: a compiler's, say.
func withDecidingLine(message, line string) string {
	if strings.Contains(message, line) {
		return message
	}
	return scan.Cap(strings.TrimSpace(line+"\n"+message), limit.TextBytes)
}

// Stack renders a block's whole traceback for forwarding.
func (s *Server) Stack(b *record.Block) (exceptionType, text, stack string) {
	last := b.Chain[len(b.Chain)-1]
	oneRequest := s.isRequestError(b)
	const mostShown = 4
	shown := append(slices.Clone(b.Chain[:min(len(b.Chain), mostShown)-1]), last)
	for i, e := range shown {
		shown[i].Text = asLogged(e.Text)
		if !s.cfg.Raw {
			shown[i].Text = s.redactError(e, s.diagnose(e, false), oneRequest)
		}
	}
	return last.Type, shown[len(shown)-1].Text, render(shown)
}

// render writes redacted exceptions as Python does. What is over the cap is cut from
// the outer frames, which say the least.
func render(chain []record.Exception) string {
	const separator = "\n\nThat led to:\n\n"
	budget := limit.TextBytes/len(chain) - len(separator)
	parts := make([]string, len(chain))
	for i, e := range chain {
		parts[i] = renderLink(e, budget)
	}
	return strings.Join(parts, separator)
}

func renderLink(e record.Exception, budget int) string {
	tail := e.Type + e.Text
	if e.Type != "" && e.Text != "" {
		tail = e.Type + ": " + e.Text
	}
	tail = scan.Cap(tail, budget/2)
	if len(e.Frames) == 0 {
		return tail
	}
	const head, gap = "Traceback (most recent call last):\n", "  ...\n"
	room := budget - len(tail) - len(head+gap)
	first := len(e.Frames)
	for first > 0 && room >= len(e.Frames[first-1])+len("  \n") {
		first--
		room -= len(e.Frames[first]) + len("  \n")
	}
	var out strings.Builder
	out.WriteString(head)
	if first > 0 {
		out.WriteString(gap)
	}
	for _, frame := range e.Frames[first:] {
		out.WriteString("  " + frame + "\n")
	}
	return out.String() + tail
}
