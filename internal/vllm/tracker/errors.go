package tracker

import (
	"slices"
	"time"

	"github.com/otelcol-vllm/otelcol-vllm/internal/limit"
	"github.com/otelcol-vllm/otelcol-vllm/internal/logline/record"
	"github.com/otelcol-vllm/otelcol-vllm/internal/text/scan"
	"github.com/otelcol-vllm/otelcol-vllm/internal/vllm/syntax"
)

// Errors diagnoses a run's tracebacks, and holds those that ended nothing.
type Errors struct {
	// Held have not been sent yet, and Sent has the keys of those that have.
	Held  []*Exception `json:",omitzero"`
	Sent  []uint64     `json:",omitzero"`
	Clues []clue       `json:",omitzero"`

	refusals refusals
	server   *Server
}

// clue is a line that a cause looks for before an error. It is already redacted.
type clue struct {
	At        time.Time
	Key, Line string
}

const (
	// A build can go on for minutes after its first error.
	clueLife  = 10 * time.Minute
	mostClues = 16
	clueBytes = 600
	// observedBytes holds the longest line of arguments.
	observedBytes = 4 * limit.TextBytes
)

func (x *Errors) attach(s *Server) {
	x.server = s
	for _, e := range x.Held {
		x.rank(&e.Cause)
	}
}

// rank gives saved causes their places among the entries of today's catalogue.
func (x *Errors) rank(causes ...*Cause) {
	for _, c := range causes {
		if c != nil {
			c.precedence = x.server.cfg.Rules.PrecedenceOf(c.Name)
		}
	}
}

// newRun keeps the clues of the launch, which prints its failed imports before the line that shows it to be a new run.
func (x *Errors) newRun() {
	const importTime = time.Minute
	began := x.server.Run.Began
	x.Clues = slices.DeleteFunc(x.Clues, func(c clue) bool { return began.IsZero() || c.At.Before(began.Add(-importTime)) })
	x.Held = nil
	x.Sent = nil
}

// observe looks in a record's own words for what may explain a death.
func (x *Errors) observe(t *Text, o *Origin) {
	s := x.server
	switch {
	case t.Kind == syntax.Private:
	case s.Status == Starting, t.Kind == syntax.Preamble:
		line := string(t.Text.Head(observedBytes))
		s.learnFacts(line)
		x.keepClue(line, o.At, s.Redaction.Secrets)
	case !t.Alone:
	case syntax.IsFailedImport(t.Text):
		x.keepClue(string(t.Text.Head(limit.TextBytes)), o.At, s.Redaction.Secrets)
	case t.Level == record.NoLevel, t.Level >= record.Warning:
		x.keepClue(string(t.Text.Head(limit.TextBytes)), o.At, s.Redaction.Content)
	}
}

func (x *Errors) keepClue(line string, at time.Time, redact func(string) string) {
	key := x.server.cfg.Rules.Clue(line)
	if key == "" {
		return
	}
	x.Clues = slices.DeleteFunc(x.Clues, func(c clue) bool { return c.Key == key || elapsed(c.At, at, clueLife) })
	if len(x.Clues) < mostClues {
		x.Clues = append(x.Clues, clue{At: at, Key: key, Line: scan.Cap(redact(line), clueBytes)})
	}
}

// clueLines returns the clues that are recent enough to bear on an error.
func (x *Errors) clueLines(now time.Time) []string {
	var lines []string
	for _, c := range x.Clues {
		if !elapsed(c.At, now, clueLife) {
			lines = append(lines, c.Line)
		}
	}
	return lines
}
