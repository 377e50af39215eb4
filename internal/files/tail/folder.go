package tail

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"
)

// folder is what a folder held when it was last read.
type folder struct {
	// real is the path with its symbolic links resolved.
	path, real string
	// modified is in Unix nanoseconds. linked is kept for a folder that a link leads to, which may come to lead elsewhere.
	modified int64
	linked   os.FileInfo
	err      error
	// listed is when it was read, and took how long that took.
	listed time.Time
	took   time.Duration
	// number changes whenever the folder may have.
	number int

	// names are in the order of compareNames.
	names      []name
	subfolders []subfolder
	hasLinks   bool
	// sorted is set once a scan has worked out partners, and which numbered files are live.
	sorted bool
	// partners holds the bases of the .err logs that are read as part of their .out logs.
	partners map[string]bool
	spans    map[string]span

	// These are the numbers of the latest scans that had a use for it.
	used, visited, collected int
}

type subfolder struct {
	path string
	link bool
}

// list reads a folder again only if it has changed.
func (f *Finder) list(dir string) *folder {
	known := f.folders[dir]
	if known == nil {
		known = &folder{path: dir}
		f.folders[dir] = known
	}
	known.used = f.scans
	if known.isCurrent() {
		return known
	}
	info, err := os.Stat(dir)
	known.listed = time.Now()
	var entries []os.DirEntry
	if err == nil {
		known.modified = info.ModTime().UnixNano()
		entries, err = os.ReadDir(dir)
	} else {
		known.modified = 0
	}
	known.err = err
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		known.err = nil
	}
	f.fill(known, entries)
	known.linked = nil
	if known.real != dir {
		known.linked = info
	}
	known.took = time.Since(known.listed)
	return known
}

// listSparingly is list, except that a large folder that keeps changing takes a bounded share of the time.
func (f *Finder) listSparingly(dir string) *folder {
	const large, share = 500, 50
	known := f.folders[dir]
	if known == nil || len(known.names) < large || time.Since(known.listed) > share*known.took {
		return f.list(dir)
	}
	known.used = f.scans
	return known
}

// isCurrent reports whether the listing still holds.
func (d *folder) isCurrent() bool {
	if d.listed.IsZero() || d.err != nil || d.hasMoved() {
		return false
	}
	info, err := os.Stat(d.path)
	if err != nil {
		return false
	}
	modified := info.ModTime()
	// A folder's time moves in steps, so it can hide a change that came right after a listing.
	step := 20 * time.Millisecond
	if modified.Nanosecond() == 0 {
		step = 2 * time.Second
	}
	return modified.UnixNano() == d.modified && d.listed.Sub(modified).Abs() > step
}

// hasMoved reports whether a link in the folder's path now leads elsewhere.
func (d *folder) hasMoved() bool {
	if d.linked == nil {
		return false
	}
	info, err := os.Stat(d.path)
	return err != nil || !os.SameFile(d.linked, info)
}

// isContainers reports whether the folder holds the log of a pod's container, and nothing else that a scan could find.
func (d *folder) isContainers() bool {
	if d.err != nil || d.real != d.path || len(d.subfolders) > 0 || len(d.names) == 0 {
		return false
	}
	newest := d.names[len(d.names)-1] // the names of any other log come after a container's
	return newest.base == "" && newest.included
}

func (f *Finder) fill(d *folder, entries []os.DirEntry) {
	d.real = d.path
	if resolved, err := filepath.EvalSymlinks(d.path); err == nil && resolved != d.path {
		d.real = resolved
	}
	d.names = nil
	d.subfolders = nil
	d.hasLinks = false
	for _, entry := range entries {
		path := filepath.Join(d.path, entry.Name())
		link := entry.Type()&fs.ModeSymlink != 0
		if link || entry.IsDir() {
			d.subfolders = append(d.subfolders, subfolder{path: path, link: link})
		}
		n, ok := parseName(d.path, entry.Name())
		if !ok || entry.IsDir() || matches(f.options.Exclude, path) {
			continue
		}
		n.link = link
		n.included = f.include.match(path)
		n.wasIncluded = !n.included && n.rotated() && f.includes(filepath.Join(d.path, n.live))
		if n.included || n.wasIncluded {
			d.names = append(d.names, n)
			d.hasLinks = d.hasLinks || link
		}
	}
	d.sorted = false
	f.regroup(d)
}

func (f *Finder) includes(path string) bool {
	return f.include.match(path) && !matches(f.options.Exclude, path)
}

// of returns a log's files, oldest first.
func (d *folder) of(base string) []name {
	first, _ := slices.BinarySearchFunc(d.names, base, func(n name, base string) int { return strings.Compare(n.base, base) })
	end := first
	for end < len(d.names) && d.names[end].base == base {
		end++
	}
	return d.names[first:end]
}

// sortOut works out which files are one log where their names alone do not say.
func (f *Finder) sortOut(d *folder) {
	names := d.names
	for i, n := range names {
		if n.suffixed() && i > 0 && names[i-1].base == n.base && isLastOfLog(names, i) {
			f.separateIfLive(d, n.base)
		}
	}
	d.partners = nil
	for _, n := range d.names {
		stdout, ok := ID{Dir: d.path, Base: n.base}.Stdout()
		if !ok || !slices.ContainsFunc(d.of(stdout.Base), func(other name) bool { return other.included }) {
			continue
		}
		if d.partners == nil {
			d.partners = map[string]bool{}
		}
		d.partners[n.base] = true
	}
	d.sorted = true
}

func isLastOfLog(names []name, i int) bool {
	return i+1 == len(names) || names[i+1].base != names[i].base
}
