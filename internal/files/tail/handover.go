package tail

import (
	"math"

	"github.com/cespare/xxhash/v2"
)

// Formers lists the logs that this one's files may have been read as part of, when they were taken for rotations.
func (id ID) Formers() []ID {
	var formers []ID
	if former, ok := id.former(); ok {
		formers = append(formers, former)
		if stderr, ok := former.Stderr(); ok {
			formers = append(formers, stderr)
		}
	}
	return formers
}

// TakeOver makes each unread file carry on from where a former log had got to in it.
// It follows a Look, and reports whether there was such a file.
func (l *Log) TakeOver(former *Position) (found bool) {
	if former.Stderr != nil {
		found = l.TakeOver(former.Stderr)
	}
	for _, s := range l.streams {
		for i, f := range s.Files {
			if f.handle == nil || f.Offset > 0 {
				continue
			}
			if heir := furthestIn(f.handle, former.Files); heir != nil {
				heir.handle = f.handle
				s.Files[i] = heir
				s.Found = former.Found
				s.Written = former.Written
				found = true
			}
		}
	}
	return found
}

// furthestIn returns the furthest of the saved positions that is in h, or nil.
func furthestIn(h *handle, saved []*file) (furthest *file) {
	var head [printBytes]byte
	n, _ := h.readAt(head[:], 0) // a failed read is a short one
	for i := range saved {
		length := int(min(saved[i].Offset, printBytes))
		if length == 0 || length > n || xxhash.Sum64(head[:length]) != saved[i].Head {
			continue
		}
		f := *saved[i]
		further := furthest == nil || f.Offset > furthest.Offset
		if further && f.isIn(h) {
			furthest = &f
		}
	}
	return furthest
}

// Replay returns a log that yields again what this one has read, and no more. It follows a Look.
// The two share their files, so only this one is to be closed, and it must not be used in between.
func (l *Log) Replay() *Log {
	replay := l.finder.NewLog(l.ID)
	replay.frozen = true
	for i, s := range l.streams {
		again := replay.streams[i]
		again.mu = s.mu
		again.limited = true
		for _, f := range s.Files {
			if f.handle == nil || f.Offset == 0 {
				continue
			}
			until := f.Offset
			if f.handle.gzipped && f.drained() {
				until = math.MaxInt64
			}
			again.Files = append(again.Files, &file{handle: f.handle, Container: f.Container, until: until})
		}
	}
	return replay
}
