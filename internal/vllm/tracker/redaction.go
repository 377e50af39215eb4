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

// Redaction makes a server's free text safe to export.
type Redaction struct {
	redact.Redactor
	server *Server
}

// MayHaveClients reports whether a client or a dataset can have spoken.
func (r *Redaction) MayHaveClients() bool {
	s := r.server
	return s.Status != Starting || s.Run.InheritsClients || s.Run.startsSilently()
}

// hasHadClients reports whether the process of the run that is ending may live on with what it was given.
func (r *Redaction) hasHadClients() bool {
	s := r.server
	gotToWork := !s.Run.Ready.IsZero() || s.Run.startsSilently()
	return !s.Restarted && (gotToWork || s.Run.InheritsClients)
}

// Redact makes free text safe to export. Strict is for text that may repeat a request with no mark.
func (r *Redaction) Redact(text string, strict bool) string {
	if r.server.cfg.Raw {
		return asLogged(text)
	}
	return r.redactText(text, "", strict)
}

func asLogged(text string) string { return scan.Cap(strings.TrimLeft(text, "\n"), limit.TextBytes) }

// redactText removes only keys until a client can have spoken. The vouched words are those of a rule that the text matched.
func (r *Redaction) redactText(text, vouched string, strict bool) string {
	switch {
	case strict:
		return redact.OwnWording(r.Strict(text), vouched)
	case !r.MayHaveClients():
		return r.Secrets(text)
	case r.server.Status == Starting: // a start's errors often give their reason on a later line
		return r.redactLines(text, vouched)
	}
	return redact.OwnWording(r.Content(text), vouched)
}

func (r *Redaction) redactLines(text, vouched string) string {
	var lines []string
	for line := range strings.Lines(r.Secrets(text)) {
		line = redact.OwnWording(r.Content(line), vouched)
		lines = append(lines, line)
	}
	return scan.Cap(strings.Join(slices.Compact(lines), "\n"), limit.TextBytes)
}

// redactError returns an exception's text, whose opening stays if the catalogue vouches for it.
func (r *Redaction) redactError(e record.Exception, d rules.Diagnosis, oneRequest bool) string {
	text := strings.TrimLeft(e.Text, "\n")
	strict := oneRequest || r.mayQuoteClient(e, d.Cause.Family)
	if !strict && !r.MayHaveClients() {
		return r.Secrets(text)
	}
	n := r.server.cfg.Rules.Vouched(text)
	return r.Secrets(text[:n] + r.redactText(text[n:], d.Cause.Words(), strict))
}

// mayQuoteClient reports whether an exception is likely to repeat a request with no quotes around it.
func (r *Redaction) mayQuoteClient(e record.Exception, family rules.Family) bool {
	s := r.server
	if s.Status == Starting || endsEngine(family) {
		return false
	}
	isBareLine := e.Type == ""
	if isBareLine || s.End.dying() {
		return s.cfg.Rules.Is(rules.HandlesText, asError(e))
	}
	return family != rules.Environment && family != rules.PortInUse
}

// redactClue returns the line before an error that decided its cause, if one did.
func (r *Redaction) redactClue(d rules.Diagnosis) string {
	if d.Earlier == "" || !r.MayHaveClients() {
		return d.Earlier
	}
	return redact.OwnWording(d.Earlier, d.Cause.Words())
}

// redactFound makes the pieces of a line safe to keep and to export.
// The groups of a built-in finding take only figures and names from code.
func (r *Redaction) redactFound(found rules.Found) rules.Found {
	const longest = 300
	entry := found.Finding
	safe := func(text string, mayBeAnything bool) string {
		if entry.Custom {
			text = r.Content(text)
		}
		text = r.Secrets(text)
		if mayBeAnything && r.MayHaveClients() {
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
