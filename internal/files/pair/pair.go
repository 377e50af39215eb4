// Package pair decides in which order the lines of a job's NAME.out and NAME.err are read.
//
// The two were written at the same time, and most lines of .err have no time. So they come after all that .out holds,
// unless a later line of .err shows that they were earlier. Such a line is a mark: one with a time of its own, or the
// server's word that it is ready, which follows the opening of its port in .out.
// Where .out shows a new launch, what the runs before it left in .err comes first.
package pair

import (
	"bytes"
	"iter"
	"slices"
	"time"

	"github.com/otelcol-vllm/otelcol-vllm/internal/logline/glance"
)

// chunkBytes is how much of a file is looked at in one go.
const chunkBytes = 256 << 10

// Files are a job's, while a run of lines of .out is being read.
type Files interface {
	// Stderr returns the next file of .err that has something unread, or nil if there is none that can be looked into.
	Stderr() File
	// ReadStderr reads it up to an offset, and reports whether it got there.
	ReadStderr(f File, until int64) bool
	// Stdout yields the files of .out, oldest first.
	Stdout() iter.Seq[File]
	// Around returns the text before a line that is being read, and at least a chunk from that line on.
	Around(line []byte) (before, rest []byte)
}

// File is one that can be looked into without being read.
type File interface {
	// Unread is the part that has yet to be read.
	Unread() (from, to int64)
	// Bytes returns a part, or as much of it as there is.
	Bytes(from, to int64) []byte
	Size() int64
	Written() time.Time
}

// Order is told of the lines of .out, and has those of .err read in their places.
// It is not saved: without it, a ready line only comes later.
type Order struct {
	Glance glance.Func
	// MayLaunch is false if no line in text Launches. It is much faster than a Glance at each.
	MayLaunch func(text []byte) bool

	files Files
	// written is when .out was last written.
	written time.Time
	ahead   lookahead
	// noneDue is set if no mark belongs in the rest of the lines in hand.
	noneDue bool

	// launched is the time of the latest launch that was given its place in .err.
	launched time.Time
	// began is set if the run's start has been read.
	began bool
	// ready holds the processes whose ready line has been looked for. Those with no pid are 0.
	ready map[int]bool
}

// Begin comes before each run of lines of .out.
func (o *Order) Begin(files Files, written time.Time) {
	o.files = files
	o.written = written
	o.noneDue = false
	o.searchAhead()
}

// Spares reports whether nothing of .err belongs among the rest of the run's lines, which then need no glance each.
func (o *Order) Spares(text []byte) bool {
	if o.ahead.file == nil {
		return true
	}
	if slices.ContainsFunc(o.ahead.marks, isReady) || o.MayLaunch(text) {
		return false
	}
	o.noneDue = len(o.ahead.marks) == 0 || o.ahead.dueBy(o.Glance.LastTime(text, o.written)) == 0
	return o.noneDue
}

// Before has what belongs before a line read. It returns what After needs.
func (o *Order) Before(text []byte) (line glance.Line) {
	if o.ahead.file == nil || o.noneDue {
		return line
	}
	line = o.Glance(text, o.written)
	for end := o.ahead.dueBy(line.At); end > 0; end = o.ahead.dueBy(line.At) {
		o.readStderr(end)
	}
	if line.Imports || line.Launches {
		o.finishEarlierRuns(text, line.At)
	}
	if line.BeginsRun {
		o.began = true
		clear(o.ready)
	}
	// A run that never says that it listens was ready before its first traffic.
	if line.Serves && o.mayAwaitReady() {
		o.readReady(line)
	}
	return line
}

// After has what follows from a line read.
func (o *Order) After(line glance.Line) {
	if line.Listens || line.Ready {
		o.readReady(line)
	}
}

// mayAwaitReady is false in the middle of a run whose ready line may have been read before a restart of the reader.
func (o *Order) mayAwaitReady() bool {
	return o.ahead.file != nil && (o.began || o.ahead.offset() == 0)
}

// readReady reads stderr through the ready line of a line's process, once in each run.
func (o *Order) readReady(line glance.Line) {
	if o.ready[line.PID] || len(o.ready) >= mostMarks {
		return
	}
	isFirst := len(o.ready) == 0
	if isFirst {
		o.ready = map[int]bool{}
	}
	o.ready[line.PID] = true
	// A run that says in .out that it is ready needs no such line, and the next may be another run's.
	takesAny := isFirst && !line.Ready
	if end := o.ahead.endOfReady(line.PID, takesAny); end > 0 {
		o.readStderr(end)
	}
}

func (o *Order) readStderr(until int64) {
	if !o.files.ReadStderr(o.ahead.file, until) {
		o.ahead = lookahead{}
		return
	}
	o.ahead.dropUpTo(until)
	o.searchAhead()
}

// WholeLines leaves out the end of a text that has no newline.
func WholeLines(text []byte) []byte { return text[:bytes.LastIndexByte(text, '\n')+1] }

// UnreadText returns the next lines of a file.
func UnreadText(f File) []byte {
	from, to := f.Unread()
	return WholeLines(f.Bytes(from, min(to, from+chunkBytes)))
}
