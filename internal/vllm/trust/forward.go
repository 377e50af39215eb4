package trust

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/otelcol-vllm/otelcol-vllm/internal/limit"
	"github.com/otelcol-vllm/otelcol-vllm/internal/logline/record"
	"github.com/otelcol-vllm/otelcol-vllm/internal/redact"
	"github.com/otelcol-vllm/otelcol-vllm/internal/vllm/syntax"
)

// Redactor makes a server's free text safe to export.
type Redactor interface {
	// Secrets is for text that holds nothing of a client's.
	Secrets(text string) string
	// Redact is for any other. Strict is for text that may repeat a request with no mark.
	Redact(text string, strict bool) string
	// MayHaveClients reports whether a client can have spoken.
	MayHaveClients() bool
}

// MayForward reports whether a record may be passed on. What another program
// printed stays behind: nothing is known of what it holds.
func MayForward(rec *record.Record, m *syntax.Message) bool {
	switch m.Kind {
	case syntax.Other, syntax.Unknown:
		return IsOwn(rec)
	case syntax.BatchRunning, syntax.BatchDone, syntax.Called:
		return false
	}
	return true
}

var requestVerbs = map[syntax.Kind]string{
	syntax.Received: "Received request", syntax.Details: "Details of request", syntax.Added: "Added request",
	syntax.OutputDetails: "Details of response", syntax.Delta: "Generated a delta of response", syntax.Generated: "Generated response",
	syntax.Finished: "Finished request", syntax.Aborted: "Aborted request", syntax.Failed: "Failed request",
}

// RecordBody is what may be passed on of a record. A message that holds content is written anew from its parsed fields.
func RecordBody(rec *record.Record, m *syntax.Message, r Redactor) string {
	if m.Kind.IsRequest() {
		return requestVerbs[m.Kind] + " " + syntax.ExportID(m.Request.ID, syntax.IDKey(m.Request.ID)) + "."
	}
	text := rec.Text.Copy(2 * limit.TextBytes)
	switch m.Kind {
	case syntax.Access:
		return fmt.Sprintf("%s %s %d", m.Access.Method, m.Access.Route, m.Access.Status)
	case syntax.Args:
		return r.Secrets(openingWords(text))
	case syntax.Private:
		return r.Redact(openingWords(text), false)
	case syntax.Stats, syntax.SpecDecode, syntax.CacheHits:
		return r.Secrets(upToLastFigure(beforeObject(text)))
	case syntax.Unknown:
		return firstWord(text)
	case syntax.Unparsed:
		if m.Request.OpenEnded {
			return firstWord(text)
		}
		return r.Redact(text, true)
	case syntax.Other:
		text = beforeObject(text)
	}
	mayQuote := rec.Level == record.Debug || handlesRequests(string(rec.Module()))
	return r.Redact(text, mayQuote && r.MayHaveClients())
}

// BlockBody is what may be passed on of the text before a block's traceback.
func BlockBody(b *record.Block, r Redactor) string {
	if b.Private {
		return privateBody(b.Lead, r)
	}
	mayQuote := !b.Own || handlesRequests(b.Module)
	return r.Redact(b.Lead, mayQuote && r.MayHaveClients())
}

// privateBody keeps nothing of a private message's further lines, such as another process's command line.
func privateBody(lead string, r Redactor) string {
	var m syntax.Message
	syntax.Parser{}.Parse([]byte(lead), true, &m)
	if m.Kind != syntax.Private {
		return redact.Mask
	}
	return r.Redact(openingWords(lead), false)
}

var requestHandlers = []string{"serving", "parser", "chat", "harmony", "protocol", "tool", "reasoning", "render", "process", "grammar", "guid", "outlines"}

// handlesRequests reports whether a file or a logger is among those of vLLM
// that hold a request's text, and have been seen to print it without quotes.
func handlesRequests(module string) bool {
	return slices.ContainsFunc(requestHandlers, func(part string) bool { return strings.Contains(module, part) })
}

// openingWords keeps the words that say which message it is.
func openingWords(text string) string {
	if end := strings.IndexAny(text, `:=({['"`+"`\n"); end >= 0 {
		text = text[:end]
	}
	const mostWords = 6
	words := strings.Fields(text)
	words = words[:min(len(words), mostWords)]
	return strings.Join(append(words, redact.Mask), " ")
}

func firstWord(text string) string {
	end := strings.IndexFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && r != '_' })
	return text[:max(0, end)] + " " + redact.Mask
}

// beforeObject cuts text where a dump of arguments or of a request begins, whichever line it is in.
func beforeObject(text string) string {
	for _, opening := range []string{"Namespace(", "{'", `{"`} {
		if before, _, found := strings.Cut(text, opening); found {
			text = before + redact.Mask
		}
	}
	return text
}

// upToLastFigure cuts a line of figures after its last, since a paste can have glued anything to it.
func upToLastFigure(text string) string {
	for _, unit := range []string{"%", " reqs"} {
		if end := strings.LastIndex(text, unit); end >= 0 {
			return text[:end+len(unit)]
		}
	}
	return text
}
