// Package record finds the log records in bare lines: who wrote them, when, and at which level.
// It knows the forms of headers and tracebacks. What a program's messages look like it asks a Dialect.
package record

import (
	"slices"

	"github.com/otelcol-vllm/otelcol-vllm/internal/logline/stamp"
	"github.com/otelcol-vllm/otelcol-vllm/internal/text/scan"
)

// Level is a Python log level.
type Level uint8

// The levels. A line without a header has none. The numbers are part of the stored format.
const (
	NoLevel Level = iota
	Trace
	Debug
	Info
	Warning
	Error
	Critical
)

// Format is the kind of header that a record has.
type Format uint8

// The formats. The numbers are part of the stored format.
const (
	Bare    Format = iota // no header
	VLLM                  // vLLM's own, which is repeated on each line of a record
	Uvicorn               // a level and a colon
	JSON
	Custom // a user's or a host program's Python format
)

// Header is what vLLM repeats on each line of a record.
type Header struct {
	Stamp  stamp.Stamp
	Level  Level
	Format Format
	Line   int
	PID    int
}

// Record is a view into a line, and is valid for as long as that is.
type Record struct {
	Header
	Process scan.Text
	File    scan.Text
	Logger  scan.Text
	Text    scan.Text
	// Traceback is the exc_info of a JSON record.
	Traceback scan.Text
	Context   Context
	// Continued is set if the line ended in a carriage return, which is how
	// vLLM ends every line of a record but the last.
	Continued bool
	TooDeep   bool
	Position  Position `json:"-"`
}

// Module is the writer's file, or else its logger.
func (r *Record) Module() scan.Text {
	if r.File != nil {
		return r.File
	}
	return r.Logger
}

// IsBlank reports whether the record is an empty line.
func (r *Record) IsBlank() bool { return r.Format == Bare && len(r.Text) == 0 }

// BeginsTraceback reports whether the record is the first line of a traceback.
func (r *Record) BeginsTraceback() bool { return r.Text.HasSuffix(tracebackStart) }

// LinksTracebacks reports whether the record is the line between two tracebacks of a chain.
func (r *Record) LinksTracebacks() bool { return r.Text.HasAnyPrefix(chainLinks...) }

// Clone returns a record that shares no memory with r.
func (r *Record) Clone() Record {
	clone := *r
	for _, text := range []*scan.Text{&clone.Process, &clone.File, &clone.Logger, &clone.Text, &clone.Traceback, &clone.Context.TraceID, &clone.Context.SpanID} {
		*text = slices.Clone(*text)
	}
	return clone
}
