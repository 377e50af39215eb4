package stream

import (
	"bytes"
	"cmp"
	"time"

	"github.com/otelcol-vllm/otelcol-vllm/internal/logline/envelope"
	"github.com/otelcol-vllm/otelcol-vllm/internal/logline/glance"
	"github.com/otelcol-vllm/otelcol-vllm/internal/logline/record"
	"github.com/otelcol-vllm/otelcol-vllm/internal/logline/stamp"
	"github.com/otelcol-vllm/otelcol-vllm/internal/text/scan"
	"github.com/otelcol-vllm/otelcol-vllm/internal/vllm/syntax"
)

// preview is the first record of a line that has no stream yet.
type preview struct {
	text    scan.Text
	reader  record.Reader
	record  record.Record
	message syntax.Message
}

// Look parses a copy of a line's start, but for its settings. The results are valid until the next look.
func (e *Shared) Look(line *envelope.Line) (*record.Record, *syntax.Message) {
	const longest = 16 << 10
	p := &e.preview
	p.text = append(p.text[:0], line.Text.Head(longest)...)
	p.reader.Dialect = syntax.Dialect{}
	p.reader.Reset(&envelope.Line{Text: p.text, Framed: line.Framed})
	p.reader.Next(&p.record)
	syntax.Parser{SkipsSettings: true}.Parse(p.record.Text, p.record.Level >= record.Warning, &p.message)
	return &p.record, &p.message
}

// readAlone reads a copy of a line's start, and changes no source.
func (e *Shared) readAlone(text []byte) (*envelope.Line, *record.Record, *syntax.Message) {
	const enough = 2048
	line := &envelope.Line{Text: bytes.TrimRight(text[:min(len(text), enough)], "\r\n")}
	var decoder envelope.Decoder
	decoder.Peek(&e.Envelope, line) // the first piece of a line will do

	rec := &record.Record{}
	reader := record.Reader{Dialect: syntax.Dialect{}}
	reader.Reset(line)
	reader.Next(rec)
	m := &syntax.Message{}
	e.Parser.Parse(rec.Text, rec.Level >= record.Warning, m)
	return line, rec, m
}

// ownStamp returns the time that vLLM gave a record. Another program's may be in another zone, and is left out.
func ownStamp(rec *record.Record) stamp.Stamp {
	if rec.Format == record.VLLM || rec.Format == record.JSON || rec.Logger.HasPrefix("vllm") {
		return rec.Stamp
	}
	return stamp.Stamp{}
}

func isSlurms(rec *record.Record) bool {
	return rec.Format == record.Bare && len(syntax.SlurmJob(rec.Text)) > 0
}

// Glance reads a line on its own, and changes no source. The line was written no later than written.
func (e *Shared) Glance(text []byte, written time.Time) glance.Line {
	line, rec, m := e.readAlone(text)
	seen := glance.Line{
		PID:       cmp.Or(rec.PID, syntax.ServerPID(rec.Text), syntax.ShellPID(rec.Text)),
		Imports:   m.Kind == syntax.Preamble,
		Launches:  m.Kind.Launches(),
		Serves:    m.Kind == syntax.Stats || m.Kind == syntax.Access,
		Exits:     m.Kind == syntax.Exited,
		BeginsRun: m.Kind.NamesRun(),
		Listens:   m.Kind == syntax.Listening,
		Ready:     m.Kind == syntax.Ready,
	}
	seen.Fails = m.Kind == syntax.Fatal || rec.Level >= record.Error
	seen.BeginsTraceback = rec.BeginsTraceback()
	seen.InMain = syntax.IsMainFrame(rec.Text)
	seen.MayEnd = seen.Fails || seen.BeginsTraceback || m.Kind.IsStop() || syntax.EndsProcess(rec)
	printed := cmp.Or(line.Stamp, ownStamp(rec), syntax.SlurmStamp(rec.Text))
	seen.NodeTime = isSlurms(rec) && !printed.Zoned
	seen.EndsJob = seen.NodeTime && syntax.EndsSlurmJob(rec.Text)
	if printed.Valid() {
		var calendar stamp.Calendar
		seen.At = calendar.Resolve(printed, e.Zone, written)
	}
	return seen
}
