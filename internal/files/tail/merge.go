package tail

import (
	"bytes"
	"iter"
	"math"
	"slices"
	"time"

	"github.com/otelcol-vllm/otelcol-vllm/internal/files/pair"
)

// readBoth reads stdout with stderr's marked lines in their places, and then the rest of stderr.
func (l *Log) readBoth(t *turn) bool {
	stderr := l.streams[1]
	if !l.frozen && !stderr.stopAtPresentEnds() {
		return false
	}
	sink := t.sink
	sink.Stream(false)
	t.sink = &merger{Sink: sink, log: l, stderr: stderr, now: t.now}
	if !l.streams[0].read(t) {
		return false
	}
	sink.Stream(true)
	t.sink = sink
	if !l.frozen {
		t.waited = l.holdBackEnd(t.now)
	}
	return stderr.read(t)
}

// stopAtPresentEnds keeps what is written to stderr from here on from passing what is written to stdout before it.
func (s *stream) stopAtPresentEnds() bool {
	s.limited = true
	for _, f := range s.Files {
		if f.handle == nil {
			continue
		}
		if !s.refresh(f) {
			return false
		}
		f.until = max(f.Offset, f.handle.info.Size())
		if f.handle.gzipped {
			f.until = math.MaxInt64
		}
	}
	return true
}

// merger is the sink of stdout. It passes each line on, and reads for the pair.Order what belongs before and after it.
type merger struct {
	Sink
	log    *Log
	stderr *stream
	now    time.Time
	run    Run
}

func (m *merger) Begin(run Run) {
	m.run = run
	m.log.order.Begin(m, run.Written)
	m.Sink.Begin(run)
}

func (m *merger) Ignores(text []byte) bool { return m.log.order.Spares(text) && m.Sink.Ignores(text) }

func (m *merger) Line(text []byte, cut bool) {
	if m.run.Path == "" { // the last line of a file that has gone
		m.Sink.Line(text, cut)
		return
	}
	line := m.log.order.Before(text)
	m.Sink.Line(text, cut)
	m.log.order.After(line)
}

func (m *merger) Stderr() pair.File {
	i := slices.IndexFunc(m.stderr.Files, func(f *file) bool { return f.handle != nil && !f.drained() && f.Offset < f.until })
	if i < 0 || m.stderr.Files[i].handle.gzipped {
		return nil
	}
	return m.stderr.Files[i]
}

func (m *merger) ReadStderr(f pair.File, until int64) bool {
	m.Stream(true)
	t := &turn{now: m.now, sink: interjection{m.Sink}, buffer: m.log.finder.buffers[1]}
	reached := m.stderr.readFile(slices.Index(m.stderr.Files, f.(*file)), until, t)
	m.Stream(false)
	rest := m.run
	rest.Bytes = 0
	m.Sink.Begin(rest)
	return reached
}

// interjection is the sink of lines of stderr within a run of stdout, where no turn can end.
type interjection struct{ Sink }

func (i interjection) Pause() bool {
	i.Sink.Pause()
	return true
}

func (m *merger) Stdout() iter.Seq[pair.File] {
	return func(yield func(pair.File) bool) {
		for _, f := range m.log.streams[0].Files {
			if f.handle != nil && !yield(f) {
				return
			}
		}
	}
}

func (m *merger) Around(line []byte) (before, rest []byte) {
	const lookBack = 64 << 10
	files := m.log.streams[0].Files
	i := slices.IndexFunc(files, func(f *file) bool { return f.handle != nil && f.handle.path == m.run.Path })
	if i < 0 {
		return nil, nil
	}
	f := files[i]
	from := max(0, f.Offset-int64(m.run.Bytes+len(line)))
	text := pair.WholeLines(f.Bytes(from, f.Offset+chunkBytes))
	start := bytes.Index(text, line)
	if start < 0 {
		return nil, nil
	}
	at := from + int64(start)
	return pair.WholeLines(f.Bytes(at-lookBack, at)), text[start:]
}

func (f *file) Unread() (from, to int64) { return f.Offset, f.until }
func (f *file) Size() int64              { return f.handle.info.Size() }
func (f *file) Written() time.Time       { return f.handle.info.ModTime() }

// Bytes returns nothing of a file that is compressed or cannot be read.
func (f *file) Bytes(from, to int64) []byte {
	if f.handle == nil || f.handle.gzipped {
		return nil
	}
	from = max(0, from)
	text := make([]byte, max(0, min(to, f.Size())-from))
	n, _ := f.handle.readAt(text, from) // reading it will say why it failed
	return text[:n]
}
