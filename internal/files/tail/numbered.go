package tail

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// vllm.log.0 and vllm.log.1 can be rotations of one log, or the logs of two servers. While there is a vllm.log they
// are rotations. Otherwise their records decide.

const (
	// sampleBytes is read at each end of a file.
	sampleBytes = 64 << 10
	// disorder is how far one server's records can be out of order, because several processes write them.
	disorder = 2 * time.Second
)

// span is what the two ends of a file show.
type span struct {
	version     version
	first, last time.Time
	beginsRun   bool
}

// SetApart says that a log is no rotation, as IsApart did in an earlier run. It comes before the first Scan.
func (f *Finder) SetApart(id ID) {
	f.apart[id] = true
	delete(f.folders, id.Dir)
}

// IsApart reports whether a log's file looks like another's rotation, and was found to be none.
func (f *Finder) IsApart(id ID) bool { return f.apart[id] }

// Forget drops what is known of a log whose files are gone.
func (f *Finder) Forget(id ID) { delete(f.apart, id) }

// regroup gives the files that were set apart logs of their own, and sorts the names.
func (f *Finder) regroup(d *folder) {
	// Logs that are being read hold on to the old slice.
	d.names = slices.Clone(d.names)
	separate := map[string]bool{}
	for _, n := range d.names {
		if n.suffixed() && f.isApart(ownID(d, n)) {
			separate[n.base] = true
		}
	}
	for _, n := range d.names {
		if !n.suffixed() {
			delete(separate, n.base)
		}
	}
	for i, n := range d.names {
		if !n.suffixed() || !n.included {
			continue
		}
		if id := ownID(d, n); separate[n.base] || f.isApart(id) {
			f.apart[id] = true
			d.names[i] = name{file: n.file, base: id.Base, live: id.Base, included: true, link: n.link}
		}
	}
	slices.SortFunc(d.names, compareNames)
	f.listings++
	d.number = f.listings
}

func ownID(d *folder, n name) ID { return ID{Dir: d.path, Base: strings.TrimSuffix(n.file, ".gz")} }

// isApart also holds for the stderr of a log that is.
func (f *Finder) isApart(id ID) bool {
	stdout, ok := id.Stdout()
	if ok && f.apart[stdout] {
		return true
	}
	return f.apart[id]
}

// mayBeSeveral reports whether a log has only files with a suffix, and more than one.
func mayBeSeveral(names []name) bool {
	return len(names) > 1 && names[0].base != "" && !slices.ContainsFunc(names, func(n name) bool { return !n.suffixed() })
}

// separateIfLive splits a log whose files turn out to be several servers'.
func (f *Finder) separateIfLive(d *folder, base string) {
	names := d.of(base)
	if !mayBeSeveral(names) {
		return
	}
	var spans []span
	for _, n := range names {
		if s := f.spanOf(d, n); !s.first.IsZero() {
			spans = append(spans, s)
		}
	}
	if !areSeveral(spans, names[0].number > 0) {
		return
	}
	// During a rotation, one file can be seen under two names.
	if info, err := os.Stat(d.path); err != nil || info.ModTime().UnixNano() != d.modified {
		return
	}
	for _, n := range names {
		if n.included {
			f.apart[ownID(d, n)] = true
		}
		delete(d.spans, n.file)
	}
	f.regrouped[ID{Dir: d.path, Base: base}] = true
	d.sorted = false
	f.regroup(d)
}

// areSeveral takes the spans in the order of rotations, the oldest first.
func areSeveral(spans []span, numbered bool) bool {
	if numbered {
		return overlap(spans) || eachBeginsOutOfTurn(spans)
	}
	// Hourly files also overlap when the clock is set back.
	return overlap(slices.DeleteFunc(spans, func(s span) bool { return !s.beginsRun }))
}

// overlap reports whether a file began while another was still being written.
func overlap(spans []span) bool {
	spans = slices.SortedFunc(slices.Values(spans), func(a, b span) int { return a.first.Compare(b.first) })
	for i := 1; i < len(spans); i++ {
		if spans[i-1].last.Sub(spans[i].first) > disorder {
			return true
		}
	}
	return false
}

// eachBeginsOutOfTurn reports whether each file has a start of its own, in an order that rotation does not give.
// Servers that were started one after another need not have overlapped yet.
func eachBeginsOutOfTurn(spans []span) bool {
	outOfTurn := false
	for i, s := range spans {
		if !s.beginsRun {
			return false
		}
		if i > 0 && !s.first.After(spans[i-1].first) {
			outOfTurn = true
		}
	}
	return outOfTurn
}

// spanOf is zero for a file that is compressed or cannot be read.
func (f *Finder) spanOf(d *folder, n name) span {
	path := filepath.Join(d.path, n.file)
	info, err := os.Stat(path)
	if err != nil || !n.included {
		return span{}
	}
	if known := d.spans[n.file]; known.version == versionOf(info) {
		return known
	}
	s := span{version: versionOf(info)}
	if h, err := f.pool.open(path); err == nil {
		if !h.gzipped {
			f.sample(h, &s)
		}
		h.close()
	}
	// Files that have gone leave their entries behind, so start afresh now and then.
	if d.spans == nil || len(d.spans) > 2*len(d.names) {
		d.spans = map[string]span{}
	}
	d.spans[n.file] = s
	return s
}

func (f *Finder) sample(h *handle, s *span) {
	buffer := f.buffers[1][:sampleBytes]
	written := h.info.ModTime()
	n, _ := h.readAt(buffer, 0) // a failed read shows no time
	for line := range bytes.Lines(buffer[:n]) {
		glance := f.options.Glance(line, written)
		if s.first.IsZero() {
			s.first = glance.At
		}
		if glance.BeginsRun {
			s.beginsRun = true
			break
		}
	}
	n, _ = h.readAt(buffer, max(0, h.info.Size()-sampleBytes))
	s.last = f.options.Glance.LastTime(buffer[:n], written)
}
