package engine

import (
	"bytes"
	"cmp"
	"time"

	"github.com/otelcol-vllm/otelcol-vllm/internal/logline/envelope"
	"github.com/otelcol-vllm/otelcol-vllm/internal/logline/record"
	"github.com/otelcol-vllm/otelcol-vllm/internal/logline/stamp"
	"github.com/otelcol-vllm/otelcol-vllm/internal/state"
	"github.com/otelcol-vllm/otelcol-vllm/internal/vllm/syntax"
)

// Glance is what a line shows by itself.
type Glance struct {
	// At is zero for a line that has no time.
	At time.Time
	// PID is the process that wrote the line, or whose start or end it tells of. It is 0 if the line names none.
	PID int
	// Imports is set for what any of a server's processes prints first, and Launches for what only a new launch does.
	Imports, Launches bool
	// BeginsRun, Listens and Ready mark the start of a server, the opening of its port, and its readiness.
	BeginsRun, Listens, Ready bool
	// Serves is set for a sign of traffic, and Exits for the HTTP server's last line.
	Serves, Exits bool
	// Fails is set for an error, BeginsTraceback for a traceback's first line, and InMain for a frame of a program's top level.
	Fails, BeginsTraceback, InMain bool
	// MayEnd is set for any line that bears on how a run ended.
	MayEnd bool
	// NodeTime is set if At is Slurm's, whose zone need not be vLLM's, and EndsJob if no run can follow the line.
	NodeTime, EndsJob bool
}

// readAlone reads a copy of a line's start, and changes no source.
func (e *Engine) readAlone(text []byte) (*envelope.Line, *record.Record, *syntax.Message) {
	const enough = 2048
	line := &envelope.Line{Text: bytes.TrimRight(text[:min(len(text), enough)], "\r\n")}
	var decoder envelope.Decoder
	decoder.Peek(&e.envelope, line) // the first piece of a line will do

	rec := &record.Record{}
	reader := record.RestoreReader(syntax.Dialect{}, state.Reader{})
	reader.Reset(line)
	reader.Next(rec)
	m := &syntax.Message{}
	e.parser.Parse(rec.Text, rec.Level >= record.Warning, m)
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
func (e *Engine) Glance(text []byte, written time.Time) Glance {
	line, rec, m := e.readAlone(text)
	glance := Glance{
		PID:       cmp.Or(rec.PID, syntax.ServerPID(rec.Text), syntax.ShellPID(rec.Text)),
		Imports:   m.Kind == syntax.Preamble,
		Launches:  beginsLaunch(m),
		Serves:    m.Kind == syntax.Stats || m.Kind == syntax.Access,
		Exits:     m.Kind == syntax.Exited,
		BeginsRun: m.Kind == syntax.Version || m.Kind == syntax.Args || m.Kind == syntax.EngineConfig,
		Listens:   m.Kind == syntax.Listening,
		Ready:     m.Kind == syntax.Ready,
	}
	glance.Fails = m.Kind == syntax.Fatal || rec.Level >= record.Error
	glance.BeginsTraceback = rec.BeginsTraceback()
	glance.InMain = syntax.IsMainFrame(rec.Text)
	glance.MayEnd = glance.Fails || glance.BeginsTraceback || m.Kind.IsStop() || syntax.EndsProcess(rec)
	printed := cmp.Or(line.Stamp, ownStamp(rec), syntax.SlurmStamp(rec.Text))
	glance.NodeTime = isSlurms(rec) && !printed.Zoned
	glance.EndsJob = glance.NodeTime && syntax.EndsSlurmJob(rec.Text)
	if printed.Valid() {
		var calendar stamp.Calendar
		glance.At = calendar.Resolve(printed, e.zone, written)
	}
	return glance
}

// MayLaunch is false if no line in text is among a launch's first.
func MayLaunch(text []byte) bool { return syntax.MayHoldLaunch(text) }
