package tracker

import (
	"slices"
	"time"

	"github.com/otelcol-vllm/otelcol-vllm/internal/logline/record"
	"github.com/otelcol-vllm/otelcol-vllm/internal/vllm/rules"
)

// Fragment is the end of a log, or a pasted piece of one. It has errors, but need not prove a death.
type Fragment struct {
	Errors []LooseError
	// Untyped are the other lines that may be errors, such as native code's, or an exception's text without its type.
	Untyped []record.Exception
	// Lines are all but the stats, access and request lines.
	Lines   []string
	Version string
	// IsPaste is set if the fragment is all that there is, and lacks the start of its run.
	IsPaste bool
	// IsShort is set if any error in it is likely to be vLLM's, whatever its frames.
	IsShort bool
	// HasServed is set if it shows the server at work.
	HasServed bool
	NamesVLLM bool
}

// LooseError is an exception, and the line before its traceback.
type LooseError struct {
	*record.Exception
	Lead string
}

// FragmentCause is the error that explains a fragment best.
type FragmentCause struct {
	Cause
	// OneRequest is set if it was raised while a request was handled, which a server outlives.
	OneRequest bool
	// IsPaste and NamesVLLM are the fragment's.
	IsPaste, NamesVLLM bool

	catalogue *rules.Catalogue
}

// IsKnown reports whether an entry names the error as a fault of its own.
func (c *FragmentCause) IsKnown() bool { return c.precedence < rules.UnknownPrecedence }

// IsBetterThan reports whether it explains more than the catalogue's entry of this name.
func (c *FragmentCause) IsBetterThan(name string) bool {
	if c.Name == rules.CauseNotShown {
		return name == rules.ProcessVanished
	}
	return name == rules.LogCut || c.precedence < c.catalogue.PrecedenceOf(name)
}

// Explain diagnoses and redacts the fragment's errors as those of a death. It returns nil if none can be vLLM's.
func (f *Fragment) Explain(cfg *Config) *FragmentCause {
	ofServer, ofRequests := f.sortErrors(cfg.Rules)
	x := &f.dyingServer(cfg, ofServer).Errors
	found := &FragmentCause{IsPaste: f.IsPaste, NamesVLLM: f.NamesVLLM, catalogue: cfg.Rules}
	cause := f.causeOfServer(x, ofServer)
	if cause == nil && !f.HasServed {
		cause = x.cause(ofRequests, time.Time{}, true)
		found.OneRequest = cause != nil && !endsEngine(cause.Family)
	}
	if cause == nil {
		return nil
	}
	found.Cause = *cause
	hasForeignFrames := slices.ContainsFunc(f.Errors, func(e LooseError) bool { return e.Frames != nil })
	if !f.NamesVLLM && hasForeignFrames && !found.IsKnown() {
		return nil
	}
	return found
}

// sortErrors leaves out those that a server survives, and those of other programs.
func (f *Fragment) sortErrors(catalogue *rules.Catalogue) (ofServer, ofRequests []record.Exception) {
	for _, loose := range f.Errors {
		e := asError(*loose.Exception)
		lead := rules.Error{Text: loose.Lead, Frames: e.Frames}
		needsFrame := f.HasServed || !f.IsShort
		switch {
		case catalogue.Is(rules.Harmless, lead), catalogue.Is(rules.OtherProgram, e):
		case needsFrame && !catalogue.Is(rules.InVLLM, e):
		case f.HasServed && catalogue.Is(rules.Importing, e):
		case catalogue.Is(rules.RequestError, lead), catalogue.Is(rules.InRequest, e):
			ofRequests = append(ofRequests, *loose.Exception)
		default:
			ofServer = append(ofServer, *loose.Exception)
		}
	}
	return ofServer, ofRequests
}

// dyingServer returns a server that knows what the fragment's lines say.
func (f *Fragment) dyingServer(cfg *Config, errors []record.Exception) *Server {
	s := &Server{Version: f.Version}
	s.Attach(cfg, nil)
	s.End.Death = &death{}
	switch {
	case f.HasServed:
		s.Status = Ready
		s.Run.Ready = time.Unix(0, 0)
	case f.isOfStart(cfg.Rules, errors):
		s.Status = Starting
	}
	for _, line := range f.Lines {
		s.learnFacts(line)
		s.Errors.keepClue(line, s.Now, s.Redaction.Secrets)
	}
	return s
}

// isOfStart needs evidence, because the errors of a start are redacted less.
func (f *Fragment) isOfStart(catalogue *rules.Catalogue, errors []record.Exception) bool {
	for _, e := range errors {
		if phase := catalogue.Diagnose(asError(e), rules.Facts{}).Phase(); phase != "" {
			return phase != rules.Serving
		}
	}
	return slices.ContainsFunc(f.Lines, func(line string) bool { return catalogue.Is(rules.OfStart, rules.Error{Text: line}) })
}

func (f *Fragment) causeOfServer(x *Errors, errors []record.Exception) *Cause {
	cause := x.cause(errors, time.Time{}, false)
	// These lines may be a person's own words, so they count only where there is no exception to go by.
	if !cause.isFinal() && !f.HasServed {
		for _, line := range f.Untyped {
			known := x.causeOf(line, time.Time{}, false)
			if known.Name != rules.Unknown && !x.says(rules.Harmless, line) {
				cause = best(cause, known)
			}
		}
	}
	if cause == nil && errors != nil {
		cause = x.causeOf(errors[0], time.Time{}, false)
		cause.Explanation = x.named(rules.CauseNotShown)
		cause.precedence = x.server.cfg.Rules.PrecedenceOf(rules.CauseNotShown)
	}
	return cause
}
