package tracker

import (
	"maps"
	"slices"
	"strings"

	"github.com/otelcol-vllm/otelcol-vllm/internal/limit"
	"github.com/otelcol-vllm/otelcol-vllm/internal/logline/record"
	"github.com/otelcol-vllm/otelcol-vllm/internal/redact"
	"github.com/otelcol-vllm/otelcol-vllm/internal/text/scan"
	"github.com/otelcol-vllm/otelcol-vllm/internal/vllm/rules"
)

// MayHaveClients reports whether a client or a dataset can have spoken.
func (s *Server) MayHaveClients() bool {
	return s.Status != Starting || s.Run.inheritsClients || s.Run.startsSilently()
}

// hasHadClients reports whether the process of the run that is ending may live on with what it was given.
func (s *Server) hasHadClients() bool {
	gotToWork := !s.Run.Ready.IsZero() || s.Run.startsSilently()
	return !s.restarted && (gotToWork || s.Run.inheritsClients)
}

// RedactSecrets takes the keys out of text that holds nothing of a client's.
func (s *Server) RedactSecrets(text string) string { return s.redactor.Secrets(text) }

// Redact makes free text safe to export. Strict is for text that may repeat a request with no mark.
func (s *Server) Redact(text string, strict bool) string {
	if s.cfg.Raw {
		return asLogged(text)
	}
	return s.redactText(text, "", strict)
}

func asLogged(text string) string { return scan.Cap(strings.TrimLeft(text, "\n"), limit.TextBytes) }

// redactText removes only keys until a client can have spoken. The vouched words are those of a rule that the text matched.
func (s *Server) redactText(text, vouched string, strict bool) string {
	switch {
	case strict:
		return redact.OwnWording(s.redactor.Strict(text), vouched)
	case !s.MayHaveClients():
		return s.redactor.Secrets(text)
	case s.Status == Starting: // a start's errors often give their reason on a later line
		return s.redactLines(text, vouched)
	}
	return redact.OwnWording(s.redactor.Content(text), vouched)
}

func (s *Server) redactLines(text, vouched string) string {
	var lines []string
	for line := range strings.Lines(s.redactor.Secrets(text)) {
		line = redact.OwnWording(s.redactor.Content(line), vouched)
		lines = append(lines, line)
	}
	return scan.Cap(strings.Join(slices.Compact(lines), "\n"), limit.TextBytes)
}

// redactError returns an exception's text, whose opening stays if the catalogue vouches for it.
func (s *Server) redactError(e record.Exception, d rules.Diagnosis, oneRequest bool) string {
	text := strings.TrimLeft(e.Text, "\n")
	strict := oneRequest || s.mayQuoteClient(e, d.Cause.Family)
	if !strict && !s.MayHaveClients() {
		return s.redactor.Secrets(text)
	}
	n := s.catalogue().Vouched(text)
	return s.redactor.Secrets(text[:n] + s.redactText(text[n:], d.Cause.Words(), strict))
}

// mayQuoteClient reports whether an exception is likely to repeat a request with no quotes around it.
func (s *Server) mayQuoteClient(e record.Exception, family rules.Family) bool {
	if s.Status == Starting || endsEngine(family) {
		return false
	}
	isBareLine := e.Type == ""
	if isBareLine || s.Run.faults.dying() {
		return s.catalogue().Is(rules.HandlesText, asError(e))
	}
	return family != rules.Environment && family != rules.PortInUse
}

// redactClue returns the line before an error that decided its cause, if one did.
func (s *Server) redactClue(d rules.Diagnosis) string {
	if d.Earlier == "" || !s.MayHaveClients() {
		return d.Earlier
	}
	return redact.OwnWording(d.Earlier, d.Cause.Words())
}

// redactFound makes the pieces of a line safe to keep and to export.
// The groups of a built-in finding take only figures and names from code.
func (s *Server) redactFound(found rules.Found) rules.Found {
	const longest = 300
	entry := found.Finding
	safe := func(text string, mayBeAnything bool) string {
		if entry.Custom {
			text = s.redactor.Content(text)
		}
		text = s.redactor.Secrets(text)
		if mayBeAnything && s.MayHaveClients() {
			text = redact.OwnWording(text, entry.Words())
		}
		return scan.Cap(text, longest)
	}
	found.Words = safe(found.Words, true)
	found.Figures = maps.Clone(found.Figures)
	for name, value := range found.Figures {
		found.Figures[name] = safe(value, entry.Custom && !rules.IsFigure(value))
	}
	return found
}
