package input

import (
	"errors"
	"time"

	"github.com/otelcol-vllm/otelcol-vllm/cmd/vllm-report/internal/paste"
	"github.com/otelcol-vllm/otelcol-vllm/internal/engine"
	"github.com/otelcol-vllm/otelcol-vllm/internal/files/tail"
	"github.com/otelcol-vllm/otelcol-vllm/internal/identity"
	"github.com/otelcol-vllm/otelcol-vllm/internal/logline/envelope"
	"github.com/otelcol-vllm/otelcol-vllm/internal/logline/stamp"
)

var errLongLine = errors.New("a line is longer than max_log_size, and was cut")

// feed passes one log's lines to its source. It is the tailer's sink.
type feed struct {
	reader *Reader
	source *engine.Source
	// place and at are those of the line in hand. Only an export gives a time.
	place *tail.Place
	at    time.Time
	// path is the file of the last line, and file its number.
	path string
	file int32
	// stderr is set while the lines are those of NAME.err.
	stderr bool
	// tail has the last lines.
	tail paste.Tail
	// bytes is the size of the run of lines in hand.
	bytes int
	// cutIn is the last file in which a line was cut.
	cutIn string
	// interruptible is set for files. A pipe ends by itself, after the lines that it has given.
	interruptible bool
	// live is set while lines are read as they are written.
	live bool
}

func (r *Reader) newFeed(host identity.Identity, written time.Time, place *tail.Place) *feed {
	return &feed{reader: r, source: r.Engine.NewSource(host, true, written, time.Now()), place: place}
}

func (f *feed) Begin(run tail.Run) {
	now := time.Now()
	if run.Written.After(now) {
		run.Written = now
	}
	f.bytes += run.Bytes
	f.source.Begin(engine.Reading{Now: now, Written: run.Written, Live: f.live})
}

func (f *feed) Line(text []byte, cut bool) {
	if f.place.Path != f.path {
		f.path = f.place.Path
		f.file = f.reader.number(f.reader.original(f.path))
	}
	if cut {
		f.cutIn = f.path
	}
	position := envelope.Position{File: f.file, Line: int32(f.place.Line)}
	f.tail.Add(text, position)
	f.source.Line(&envelope.Line{Text: text, Cut: cut, Stamp: stamp.Of(f.at), StderrFile: f.stderr, Position: position})
}

func (f *feed) Preview(end []byte, written time.Time) { f.source.Preview(end, written) }

func (f *feed) Stream(stderr bool)       { f.stderr = stderr }
func (f *feed) Ignores(text []byte) bool { return f.source.Ignores(text) }
func (f *feed) Restart()                 { f.source.Restart(time.Now()) }
func (*feed) Peek([]byte)                {}

func (f *feed) Pause() bool {
	f.reader.stopped = !f.reader.Listener.Progress(f.bytes)
	f.bytes = 0
	if f.interruptible {
		return !f.reader.isStopped()
	}
	return !f.reader.stopped
}

// end does what the receiver does when it has caught up with a log, and is then stopped.
func (f *feed) end() {
	f.close()
	f.reader.Listener.EndLog(&f.tail)
}

func (f *feed) close() {
	now := time.Now()
	f.source.Idle(now)
	f.source.End(now)
	if f.source.Servers() > 0 {
		f.reader.found++
	}
	if f.cutIn != "" && f.source.Servers() > 0 { // a job's folder can hold any kind of file
		f.reader.lost(f.cutIn, errLongLine)
	}
	f.source.Close(now, false)
}
