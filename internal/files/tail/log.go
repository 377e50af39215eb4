package tail

import (
	"bytes"
	"math"
	"time"

	"github.com/otelcol-vllm/otelcol-vllm/internal/files/pair"
)

// Sink takes a log's lines.
type Sink interface {
	// Stream says whether what follows is from the .err file. It is called only for a log that has one.
	Stream(stderr bool)
	// Preview shows the last lines that a file has gained, before any of them is read. It must not change them.
	Preview(end []byte, written time.Time)
	// Begin comes before each run of lines.
	Begin(run Run)
	// Ignores reports whether none of the whole lines in text is wanted.
	Ignores(text []byte) bool
	// Line may change text, but not keep it. The line is cut if it was over a limit.
	Line(text []byte, cut bool)
	// Peek offers a line that still lacks its newline, and will come again.
	Peek(text []byte)
	// Restart comes between the files of one container and those of the next.
	Restart()
	// Pause comes after each run of lines, when the position is fit to be saved. False ends the turn.
	Pause() bool
}

// Run says where a run of lines is from.
type Run struct {
	Path string
	// Written is when the file was last written.
	Written time.Time
	// Offset is where in the file the run begins.
	Offset int64
	Bytes  int
	// Old is set if the lines were there at MarkOld.
	Old bool
	// Waited is for how long they were held back.
	Waited time.Duration
}

// Log reads the files of one ID: a file and its rotations, and for NAME.out also those of NAME.err.
type Log struct {
	ID ID

	finder *Finder
	// streams holds stdout, and then stderr if the name allows for one.
	streams []*stream
	order   pair.Order
	lag     lag
	// frozen is set for a replay, whose files are given.
	frozen bool
}

// NewLog returns a log of which nothing has been read.
func (f *Finder) NewLog(id ID) *Log {
	l := &Log{ID: id, finder: f, streams: []*stream{f.newStream(id)}}
	l.order = pair.Order{Glance: f.options.Glance, MayLaunch: f.options.MayLaunch}
	if stderr, ok := id.Stderr(); ok {
		l.streams = append(l.streams, f.newStream(stderr))
	}
	return l
}

// stderr is nil unless the log has had such a file.
func (l *Log) stderr() *stream {
	if len(l.streams) < 2 || len(l.streams[1].Files) == 0 {
		return nil
	}
	return l.streams[1]
}

// files yields those of both streams.
func (l *Log) files(yield func(*file) bool) {
	for _, s := range l.streams {
		for _, f := range s.Files {
			if !yield(f) {
				return
			}
		}
	}
}

// Look finds the log's files. It reports false if they were in motion, and must be looked for again.
func (l *Log) Look(now time.Time) bool {
	for _, s := range l.streams {
		if !l.frozen && !s.look(now) {
			return false
		}
	}
	return true
}

// Read gives sink what is new, until its Pause ends the turn. It reports whether that was all.
func (l *Log) Read(now time.Time, sink Sink) (all bool) {
	if !l.Look(now) {
		return false
	}
	t := &turn{now: now, sink: sink, buffer: l.finder.buffers[0]}
	if !l.frozen && l.ID.Base != "" { // the kubelet's times have their zone
		l.preview(sink)
	}
	if l.stderr() == nil {
		all = l.streams[0].read(t)
	} else {
		all = l.readBoth(t)
	}
	l.lag.isLive = l.lag.isLive || all
	// A replay cannot look for a file that has changed under it.
	lost := l.frozen && !all && !t.over
	return all || lost
}

// preview shows the sink the end of what is unread in each file.
func (l *Log) preview(sink Sink) {
	const endBytes = 32 << 10
	for _, s := range l.streams {
		for _, f := range s.Files {
			if f.handle == nil || !s.refresh(f) || f.drained() || f.previewed == versionOf(f.handle.info) {
				continue
			}
			f.previewed = versionOf(f.handle.info)
			from := max(f.Offset, f.previewed.size-endBytes)
			sink.Preview(linesFrom(f, from, l.finder.buffers[1][:endBytes]), f.handle.info.ModTime())
		}
	}
}

// linesFrom reads a file into buffer, no further than its known size. A line that may have begun earlier is left out.
func linesFrom(f *file, from int64, buffer []byte) []byte {
	if f.handle.gzipped {
		return nil
	}
	buffer = buffer[:min(int64(len(buffer)), max(0, f.handle.info.Size()-from))]
	n, _ := f.handle.readAt(buffer, from) // reading it will say why it failed
	text := buffer[:n]
	if from > f.Offset || !f.Splitter.empty() {
		_, text, _ = bytes.Cut(text, []byte("\n"))
	}
	return text
}

// MarkOld notes how much the files hold now. It follows a Look.
func (l *Log) MarkOld() {
	for f := range l.files {
		if f.handle == nil {
			continue
		}
		f.old = f.handle.info.Size()
		if f.handle.gzipped {
			f.old = math.MaxInt64
		}
	}
}

// Flush ends the lines that lack their newline, because nothing more will be read.
func (l *Log) Flush(sink Sink) {
	l.eachSplitter(sink, func(s *splitter) { s.flush(sink) })
}

// DropHeld cuts the lines that lack their newline, as if they were over the limit.
func (l *Log) DropHeld(sink Sink) {
	l.eachSplitter(sink, func(s *splitter) { s.cut(sink) })
}

func (l *Log) eachSplitter(sink Sink, do func(*splitter)) {
	for i, s := range l.streams {
		if l.stderr() != nil {
			sink.Stream(i > 0)
		}
		for _, f := range s.Files {
			do(&f.Splitter)
		}
	}
}

// SkipToEnd leaves out what the files hold now. It follows a Look.
func (l *Log) SkipToEnd() {
	for _, s := range l.streams {
		s.mu.Lock()
		for i, f := range s.Files {
			if f.handle != nil {
				s.Container = f.Container + 1
				f.skipToEnd(i == len(s.Files)-1)
			}
		}
		s.mu.Unlock()
	}
}

// Close closes the files.
func (l *Log) Close() {
	for _, s := range l.streams {
		s.mu.Lock()
		for _, f := range s.Files {
			f.release()
		}
		s.mu.Unlock()
	}
}
