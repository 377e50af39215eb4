package tail

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"
)

const (
	// lingerTime is how long a file that has lost its name is still read: its writer may not know yet.
	lingerTime = 5 * time.Second
	// copyTime is how long a rotated file may be a copy that is still being made.
	copyTime = time.Minute
	// mostLost bounds the files that are gone, and might come back compressed or under another name.
	mostLost = 8
)

// candidate is a file in the folder, and the position that it turns out to continue.
type candidate struct {
	name
	path string
	file *file
	// handle is set if the file was opened just now.
	handle *handle
}

// reconcile brings the positions in line with the folder. It reports false,
// and changes no position, if the folder changed while it looked.
func (s *stream) reconcile(here *folder, now time.Time) bool {
	names := here.of(s.id.Base)
	s.letGo(now)
	failures := s.finder.pool.failures
	candidates, stable := s.openAll(here, names)
	s.recheck = false
	s.inherit(candidates)
	s.adopt(candidates, now)

	// A rename between the listing and the opening, or a truncation during the comparison, would make a file look new.
	stable = stable && slices.Equal(names, s.finder.list(s.id.Dir).of(s.id.Base)) &&
		!slices.ContainsFunc(s.Files, s.changedUnderUs) &&
		!slices.ContainsFunc(candidates, (*candidate).moved) &&
		s.finder.pool.failures == failures
	for _, c := range candidates {
		kept := stable && c.file != nil
		if c.handle != nil && !kept {
			c.handle.close()
		}
	}
	if stable {
		s.commit(candidates, now)
	}
	return stable
}

func (s *stream) changedUnderUs(f *file) bool {
	if f.handle == nil || f.handle.gzipped {
		return false
	}
	return !s.refresh(f) || f.wasRewritten()
}

// moved reports whether a file that was opened just now has since been renamed or truncated.
func (c *candidate) moved() bool {
	if c.handle == nil {
		return false
	}
	info, err := os.Stat(c.path)
	if err != nil || !os.SameFile(info, c.handle.info) || info.Size() < c.handle.info.Size() {
		return true
	}
	return c.file != nil && !c.rotated() && !c.file.isIn(c.handle)
}

// letGo closes the files that no longer hold what was read, and the nameless ones that are finished.
func (s *stream) letGo(now time.Time) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, f := range s.Files {
		switch {
		case f.handle == nil:
		case f.handle.refresh() != nil:
			f.release()
		case f.handle.nameless && f.drained() && elapsed(f.handle.info.ModTime(), now, lingerTime):
			f.release()
		case f.wasRewritten():
			f.release()
			f.truncated = true
		}
	}
}

// openAll pairs each name with the position that already holds its file open, and opens the others.
func (s *stream) openAll(here *folder, names []name) (candidates []*candidate, stable bool) {
	s.fault = nil
	for _, n := range names {
		c := &candidate{name: n, path: filepath.Join(s.id.Dir, n.file)}
		// A compressor removes its input only once the output is whole.
		compressing := slices.ContainsFunc(names, func(other name) bool { return other.file+".gz" == n.file })
		if compressing || s.finder.isForOthers(here, n) {
			continue
		}
		info, err := os.Stat(c.path)
		if err == nil {
			if i := slices.IndexFunc(s.Files, func(f *file) bool { return f.handle != nil && os.SameFile(f.handle.info, info) }); i >= 0 {
				c.file = s.Files[i]
			} else {
				c.handle, err = s.finder.pool.open(c.path)
			}
		}
		switch _, lerr := os.Lstat(c.path); {
		case err == nil:
			if c.file == nil || !claimed(candidates, c.file) { // two links to one file
				candidates = append(candidates, c)
			}
		case errors.Is(lerr, fs.ErrNotExist):
			return candidates, false
		case !c.wasIncluded && !errors.Is(err, fs.ErrNotExist):
			s.fault = err
			s.finder.options.Unreadable(c.path, err)
		}
	}
	return candidates, true
}

func claimed(candidates []*candidate, f *file) bool {
	return slices.ContainsFunc(candidates, func(c *candidate) bool { return c.file == f })
}

// inherit gives each position that has no file to the oldest one that holds what was read.
func (s *stream) inherit(candidates []*candidate) {
	pair := func(fits func(*file, *candidate) bool) {
		for _, f := range s.Files {
			if f.handle != nil || f.Offset == 0 || claimed(candidates, f) {
				continue
			}
			for _, c := range candidates {
				if c.file == nil && c.container == f.Container && fits(f, c) {
					c.file = f
					break
				}
			}
		}
	}
	// Between copytruncate's two steps both files hold it, and the live one must not look new.
	pair(func(f *file, c *candidate) bool {
		return !c.rotated() && f.isIn(c.handle) && slices.ContainsFunc(candidates, func(other *candidate) bool {
			return other.rotated() && other.handle != nil && f.isIn(other.handle) && other.handle.isStartOf(c.handle)
		})
	})
	pair(func(f *file, c *candidate) bool { return f.isIn(c.handle) })
	// We may have read lines that were written after copytruncate made its copy.
	pair(func(f *file, c *candidate) bool {
		_, longer := c.handle.hashAt(f.Offset, 1)
		return f.truncated && c.rotated() && f.startsLike(c.handle) && !longer
	})
}

// adopt gives a new position to each remaining file, unless it only repeats another.
func (s *stream) adopt(candidates []*candidate, now time.Time) {
	for _, c := range slices.Backward(candidates) {
		if c.file != nil {
			continue
		}
		modified := c.handle.info.ModTime()
		beforeOurTime := s.Found.IsZero() || modified.Before(s.Found) || modified.Before(s.Written)
		switch {
		case c.wasIncluded && beforeOurTime: // nobody asked for it
		case s.isTooOld(c, candidates, now):
		case c.rotated() && s.addsNothing(c, candidates):
			s.recheck = s.recheck || now.Sub(modified) < copyTime
		default:
			c.file = &file{Container: c.container}
		}
	}
}

// isTooOld holds only for a file that a newer one has taken over from: the newest may grow again.
func (s *stream) isTooOld(c *candidate, candidates []*candidate, now time.Time) bool {
	maxAge := s.finder.options.MaxAge
	return maxAge > 0 && c != candidates[len(candidates)-1] && now.Sub(c.handle.info.ModTime()) > maxAge
}

// addsNothing reports whether a rotated file is empty, or a copy of one that is being read.
func (s *stream) addsNothing(c *candidate, candidates []*candidate) bool {
	if c.handle.info.Size() == 0 {
		return true
	}
	for _, f := range s.Files {
		if f.handle == nil {
			continue
		}
		if c.handle.isStartOf(f.handle) {
			return true
		}
		if c.handle.gzipped && !claimed(candidates, f) && c.handle.compresses(f.handle) {
			return true
		}
	}
	return slices.ContainsFunc(candidates, func(other *candidate) bool {
		return other.handle != nil && other.file != nil && !other.rotated() && c.handle.isStartOf(other.handle)
	})
}

func (s *stream) commit(candidates []*candidate, now time.Time) {
	s.mu.Lock()
	defer s.mu.Unlock()
	var lost, nameless []*file
	for _, f := range s.Files {
		switch {
		case claimed(candidates, f):
		case f.handle != nil:
			f.handle.nameless = true
			nameless = append(nameless, f)
		case f.Offset > 0:
			lost = append(lost, f)
			// With no copy, the end of its last line is gone too.
			s.broken = s.broken || f.truncated
		}
		f.truncated = false
	}
	s.Files = slices.Concat(lost[max(0, len(lost)-mostLost):], nameless)
	if s.matched > 0 || s.fault != nil || s.present.IsZero() {
		s.present = now
	}
	s.matched = 0
	for _, c := range candidates {
		if c.file == nil {
			continue
		}
		if c.handle != nil {
			c.file.handle = c.handle
			if size := c.handle.info.Size(); !c.handle.gzipped && size < c.file.Offset {
				c.file.skipTo(c.handle, size)
			}
		}
		c.file.handle.path = c.path
		c.file.handle.nameless = false
		s.Files = append(s.Files, c.file)
		s.matched++
	}
	if s.Found.IsZero() {
		s.Found = now
	}
}
