package tracker

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/cespare/xxhash/v2"

	"github.com/otelcol-vllm/otelcol-vllm/internal/limit"
	"github.com/otelcol-vllm/otelcol-vllm/internal/logline/record"
	"github.com/otelcol-vllm/otelcol-vllm/internal/text/scan"
	"github.com/otelcol-vllm/otelcol-vllm/internal/vllm/rules"
	"github.com/otelcol-vllm/otelcol-vllm/internal/vllm/syntax"
)

// Cause is the real error in a traceback, or a line that tells of a death. It is already redacted.
type Cause struct {
	At                   time.Time
	Type, Message, Stack string
	// Position is that of the line that names the error.
	Position record.Position `json:"-"`
	Process  Process         `json:",omitzero"`
	Explanation
	// Phase is that in which the error was raised, as far as its frames or the log show it.
	Phase string `json:",omitzero"`
	// precedence decides between the errors of one death.
	precedence rules.Precedence
	// Key is the same for tracebacks that differ only in figures and in what is redacted.
	Key uint64
	// InLoader is set on a cause of the model's loader that was saved by a release which had only families.
	InLoader bool `json:",omitzero"`
}

// Explanation is what the catalogue says about an error.
type Explanation struct {
	// Name is the entry's, or rules.Unknown.
	Name   string
	Family rules.Family
	Action rules.Action
	Advice string
	Fix    []string `json:",omitzero"`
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
		Fix:         d.Fix(mayQuote),
		Fingerprint: d.Fingerprint(message),
	}
}

func (x *Errors) named(name string) Explanation {
	return explain(x.server.cfg.Rules.Named(name, x.server.Facts()), "")
}

func (x *Errors) explanationOf(cause *Cause) Explanation {
	switch {
	case cause == nil:
		return x.named(rules.ProcessVanished)
	case cause.Name == "": // saved by a release that had only families
		told := record.Exception{Type: cause.Type, Text: cause.Message}
		if cause.InLoader {
			told.Frames = []string{":load_model"}
		}
		return explain(x.diagnose(told, false), cause.Message)
	}
	return cause.Explanation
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

func asError(e record.Exception) rules.Error {
	return rules.Error{Type: e.Type, Text: e.Text, Frames: e.Frames, Source: e.Source}
}

// says reports whether an exception's own words are of a kind.
func (x *Errors) says(marker rules.Marker, e record.Exception) bool {
	return x.server.cfg.Rules.Is(marker, rules.Error{Type: e.Type, Text: e.Text})
}

func (x *Errors) isRequestError(b *record.Block) bool {
	return x.server.cfg.Rules.Is(rules.RequestError, rules.Error{Text: b.Lead})
}

// cause returns the real error of a chain, or nil if it holds only consequences. That is the first
// link, unless a later one explains more: what comes before such a link was usually handled.
func (x *Errors) cause(chain []record.Exception, at time.Time, oneRequest bool) *Cause {
	var root record.Exception
	var diagnosis rules.Diagnosis
	for _, e := range chain {
		e.Text = x.server.cfg.Rules.Unwrap(e.Text)
		d, isReal := x.diagnoseLink(e, oneRequest)
		if !isReal {
			continue
		}
		if diagnosis.Cause == nil || x.explainsMore(d, diagnosis, root) {
			root, diagnosis = e, d
		}
	}
	if diagnosis.Cause == nil {
		return nil
	}
	return x.describe(root, diagnosis, at, oneRequest)
}

// explainsMore reports whether a later link's diagnosis is to replace that of the root so far.
func (x *Errors) explainsMore(later, current rules.Diagnosis, root record.Exception) bool {
	if later.Precedence() == rules.UnknownPrecedence && current.Precedence() == rules.UnknownPrecedence {
		return x.says(rules.Lookup, root)
	}
	if later.Precedence() == rules.UnknownPrecedence && current.Cause.Witness { // code that handles a lost peer often breaks
		return false
	}
	return later.Precedence() < current.Precedence()
}

// diagnoseLink reports false for a consequence, unless its words give a cause, such as an exit code.
func (x *Errors) diagnoseLink(e record.Exception, oneRequest bool) (rules.Diagnosis, bool) {
	if !x.says(rules.EngineGone, e) && !x.says(rules.Echo, e) {
		return x.diagnose(e, oneRequest), true
	}
	d := x.diagnose(record.Exception{Type: e.Type, Text: e.Text}, oneRequest)
	return d, !oneRequest && d.Precedence() != rules.UnknownPrecedence
}

func (x *Errors) diagnose(e record.Exception, oneRequest bool) rules.Diagnosis {
	s := x.server
	facts := s.Facts()
	evidence := asError(e)
	if oneRequest {
		facts.Phase = rules.Serving
	} else {
		evidence.Earlier = x.clueLines(s.Now)
		facts = facts.With(s.deploymentFacts())
	}
	return s.cfg.Rules.Diagnose(evidence, facts)
}

// causeOf describes an error that stands alone.
func (x *Errors) causeOf(e record.Exception, at time.Time, oneRequest bool) *Cause {
	return x.describe(e, x.diagnose(e, oneRequest), at, oneRequest)
}

func (x *Errors) describe(e record.Exception, d rules.Diagnosis, at time.Time, oneRequest bool) *Cause {
	s := x.server
	c := &Cause{At: at, Type: e.Type, Position: cmp.Or(e.Position, s.Position), Process: s.writer, Phase: d.Phase(), precedence: d.Precedence()}
	// The fingerprint of a death is made from its message, whichever signals are wired.
	mayBeDeath := !oneRequest || endsEngine(d.Cause.Family) || s.End.dying()
	original := e
	if mayBeDeath || s.cfg.Texts {
		e.Text = s.Redaction.redactError(e, d, oneRequest)
		c.Message = withDecidingLine(e.Text, s.Redaction.redactClue(d))
		c.Stack = render([]record.Exception{e})
	}
	if mayBeDeath {
		c.Explanation = explain(d, c.Message)
	}
	wording := string(slices.DeleteFunc([]byte(c.Message), scan.IsDigit))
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

// takePhaseFromFrames corrects the phase where the log shows no step of the start, as when its INFO lines are off.
func (f *Failure) takePhaseFromFrames() {
	showsStep := f.StartupPhase != "" && f.StartupPhase != Setup
	if showsStep || f.Cause == nil || f.Cause.Phase == "" {
		return
	}
	f.AtStart = f.Cause.Phase != rules.Serving
	if !f.AtStart {
		f.StartupPhase = ""
	} else if f.StartupPhase != "" {
		f.StartupPhase = syntax.Phase(f.Cause.Phase)
	}
}
