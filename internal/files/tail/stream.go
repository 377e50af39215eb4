package tail

import (
	"math"
	"slices"
	"sync"
	"time"

	"github.com/cespare/xxhash/v2"
)

const (
	// chunkBytes fits the processor's second-level cache.
	chunkBytes = 256 << 10
	// A line that has lacked its newline for this long is offered as it is.
	peekAfter = time.Second
	// retryAfter spaces the looks at files whose folder has not changed.
	retryAfter = 2 * time.Second
)

// stream reads one file and its rotations as one text.
type stream struct {
	id     ID
	finder *Finder

	// mu lets Backlog look at the files while the reader is held up.
	mu *sync.Mutex
	Position

	// listing is the number of the folder's listing that the files were last held against, at tried.
	listing int
	tried   time.Time
	recheck bool
	// broken is set if a file was emptied with no copy, so that its last line will never end.
	broken bool
	// fault says why a file or the folder could not be opened.
	fault error
	// matched counts the files that have names, and present is when there last was one.
	matched int
	present time.Time
	// unfinished is since when the last line has lacked its newline, until it is offered.
	unfinished time.Time
	// limited is set if each file is read only up to its own `until`.
	limited bool
}

func (f *Finder) newStream(id ID) *stream {
	return &stream{id: id, finder: f, mu: &sync.Mutex{}, recheck: true}
}

// turn is one call of Read.
type turn struct {
	now    time.Time
	sink   Sink
	buffer []byte
	// over is set once the sink wants no more.
	over bool
	// waited is for how long the lines that are being read were held back.
	waited time.Duration
}

// look finds the files. It reports false if they were in motion, and must be looked for again.
func (s *stream) look(now time.Time) bool {
	here := s.finder.listSparingly(s.id.Dir)
	if here.err != nil { // what is open can still be read
		s.present = now
		s.fault = here.err
		s.finder.options.Unreadable(s.id.Dir, here.err)
		return true
	}
	changed := here.number != s.listing || s.recheck
	retry := now.Sub(s.tried) >= retryAfter && s.isUnsettled(here)
	if !changed && !retry {
		return true
	}
	s.finder.separateIfLive(here, s.id.Base)
	s.listing = here.number
	s.tried = now
	if s.finder.regrouped[s.id] || !s.reconcile(here, now) {
		s.recheck = true
		return false
	}
	return true
}

// isUnsettled reports whether the files can need another look although their folder stays as it is.
func (s *stream) isUnsettled(here *folder) bool {
	return s.fault != nil || s.hasNameless() || mayBeSeveral(here.of(s.id.Base))
}

func (s *stream) hasNameless() bool {
	return slices.ContainsFunc(s.Files, func(f *file) bool { return f.handle != nil && f.handle.nameless })
}

// read gives the sink what is new, and reports whether that was all.
func (s *stream) read(t *turn) bool {
	if s.broken {
		s.broken = false
		s.flush(t.sink, func(f *file) bool { return f.handle == nil })
	}
	for i, f := range s.Files {
		if f.handle == nil {
			continue
		}
		if f.Container+1 > s.Container {
			if s.Container > 0 {
				s.flush(t.sink, func(older *file) bool { return older.Container < f.Container })
				t.sink.Restart()
			}
			s.Container = f.Container + 1
		}
		until := int64(math.MaxInt64)
		if s.limited {
			until = f.until
		}
		if !s.readFile(i, until, t) {
			return false
		}
	}
	s.offerUnfinished(t)
	return true
}

// refresh fails for a stale handle on a network file system, and for a closed file that has lost its name.
func (s *stream) refresh(f *file) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if f.handle.refresh() != nil {
		s.recheck = true
		return false
	}
	return true
}

// readFile reads file number i up to an offset or to its end, and reports whether it got there.
func (s *stream) readFile(i int, until int64, t *turn) bool {
	f := s.Files[i]
	if !s.refresh(f) {
		return false
	}
	if f.drained() || f.Offset > until {
		return true
	}
	// The part of the fingerprint that is read with each chunk does not cover the file's start.
	if !f.handle.gzipped && f.Offset > 0 && !f.startsLike(f.handle) {
		s.recheck = true
		return false
	}
	for !t.over {
		known := f.printLength()
		size := min(until-f.Offset, chunkBytes)
		if f.Offset < f.old {
			size = min(size, f.old-f.Offset)
		}
		chunk := t.buffer[:known+int(size)]
		failures := s.finder.pool.failures
		n, err := f.handle.readAt(chunk, f.Offset-int64(known))
		rewritten := err == nil && !f.handle.gzipped && !f.continuesWith(chunk[:n])
		if rewritten || s.finder.pool.failures != failures {
			s.recheck = true
			return false
		}
		if n > known {
			if f.Offset == 0 {
				f.takeOver(s.Files[:i])
			}
			s.deliver(f, chunk[:n], known, t)
		}
		if err != nil {
			s.finder.options.Unreadable(f.handle.path, err)
		}
		atSize := !f.handle.gzipped && f.Offset == f.handle.info.Size()
		finished := n < len(chunk) || atSize
		if finished {
			s.finish(f)
		}
		if n > known {
			t.over = !t.sink.Pause()
		}
		if finished || f.Offset == until {
			return true
		}
	}
	return false
}

// continuesWith reports whether a chunk begins with the bytes that were read last.
func (f *file) continuesWith(chunk []byte) bool {
	known := f.printLength()
	if known == 0 {
		return true
	}
	return len(chunk) >= known && xxhash.Sum64(chunk[:known]) == f.Tail
}

// takeOver continues the line that a rotation cut in two.
func (f *file) takeOver(older []*file) {
	for _, previous := range slices.Backward(older) {
		if !previous.Splitter.empty() {
			f.Splitter = previous.Splitter
			previous.Splitter = splitter{}
			return
		}
	}
}

func (s *stream) deliver(f *file, chunk []byte, known int, t *turn) {
	old := f.Offset < f.old
	offset := f.Offset
	s.mu.Lock()
	f.advance(chunk, known)
	s.mu.Unlock()
	written := f.handle.info.ModTime()
	if written.After(s.Written) {
		s.Written = written
	}
	t.sink.Begin(Run{Path: f.handle.path, Written: written, Offset: offset, Bytes: len(chunk) - known, Old: old, Waited: t.waited})
	f.Splitter.split(f.Decoder.decode(chunk[known:]), s.finder.options.MaxLineBytes, t.sink)
	switch {
	case len(f.Splitter.Pending) == 0:
		s.unfinished = time.Time{}
	case written.After(t.now):
		s.unfinished = t.now
	default:
		s.unfinished = written
	}
}

func (s *stream) finish(f *file) {
	s.mu.Lock()
	defer s.mu.Unlock()
	f.seen = versionOf(f.handle.info)
	if f.handle.gzipped {
		f.Compressed = f.seen.size
		f.handle.unzipper = nil
	}
}

func (s *stream) offerUnfinished(t *turn) {
	if s.unfinished.IsZero() || t.now.Sub(s.unfinished) < peekAfter {
		return
	}
	s.unfinished = time.Time{}
	for _, f := range slices.Backward(s.Files) {
		if len(f.Splitter.Pending) > 0 {
			t.sink.Peek(f.Splitter.Pending)
			return
		}
	}
}

func (s *stream) flush(sink Sink, which func(*file) bool) {
	for _, f := range s.Files {
		if which(f) {
			f.Splitter.flush(sink)
		}
	}
}

func elapsed(since, now time.Time, d time.Duration) bool { return now.Sub(since).Abs() >= d }
