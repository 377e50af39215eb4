package tail

import (
	"cmp"
	"os"
	"slices"
	"time"
)

// Files that a log has lost may be on their way back for this long. A pod's never are.
const (
	goneAfter    = time.Minute
	podGoneAfter = time.Second
)

// GoneAfter is how long the log must have had no file to count as deleted.
func (id ID) GoneAfter() time.Duration {
	if id.Base == "" {
		return podGoneAfter
	}
	return goneAfter
}

// Gone reports whether the files were deleted, and have been read to their ends.
func (l *Log) Gone(now time.Time) bool {
	for _, s := range l.streams {
		unread := slices.ContainsFunc(s.Files, func(f *file) bool { return f.handle != nil && !f.drained() })
		if s.matched > 0 || s.fault != nil || unread || now.Sub(s.present) < l.ID.GoneAfter() {
			return false
		}
	}
	return true
}

// AtRest reports whether every file has its name, and has been read to the end that it has now.
func (l *Log) AtRest(now time.Time) bool {
	if !l.Look(now) {
		return false
	}
	for _, s := range l.streams {
		unread := slices.ContainsFunc(s.Files, func(f *file) bool { return f.handle != nil && !s.isAtEnd(f) })
		if unread || s.recheck || s.fault != nil || s.hasNameless() {
			return false
		}
	}
	return true
}

func (s *stream) isAtEnd(f *file) bool { return s.refresh(f) && f.drained() }

// Written is the latest time of a file that was read.
func (l *Log) Written() time.Time {
	var latest time.Time
	for _, s := range l.streams {
		if s.Written.After(latest) {
			latest = s.Written
		}
	}
	return latest
}

// Unfinished reports whether a last line without a newline has yet to be offered, or lines of stderr wait for stdout.
func (l *Log) Unfinished() bool {
	return !l.lag.since.IsZero() || slices.ContainsFunc(l.streams, func(s *stream) bool { return !s.unfinished.IsZero() })
}

// Held is the number of bytes in lines that lack their newline.
func (l *Log) Held() (bytes int) {
	for f := range l.files {
		bytes += len(f.Splitter.Pending)
	}
	return bytes
}

// Fault says why a file or its folder cannot be opened, or is nil.
func (l *Log) Fault() (fault error) {
	for _, s := range l.streams {
		fault = cmp.Or(fault, s.fault)
	}
	return fault
}

// Matched is the number of files that are being read.
func (l *Log) Matched() (files int) {
	for _, s := range l.streams {
		files += s.matched
	}
	return files
}

// Backlog is the number of unread bytes, a compressed file counting as it is on disk. It may be called at any time.
func (l *Log) Backlog() (unread int64) {
	for _, s := range l.streams {
		s.mu.Lock()
		for _, f := range s.Files {
			unread += f.backlog()
		}
		s.mu.Unlock()
	}
	return unread
}

// backlog goes by the file's name, because the reader may close the file at any moment.
func (f *file) backlog() int64 {
	if f.handle == nil {
		return 0
	}
	size := f.handle.info.Size()
	if info, err := os.Stat(f.handle.path); err == nil && os.SameFile(info, f.handle.info) {
		size = info.Size()
	}
	if f.handle.gzipped {
		return max(0, size-f.Compressed)
	}
	return max(0, size-f.Offset)
}
