package tail

import (
	"cmp"
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"time"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/otelcol-vllm/otelcol-vllm/internal/logline/glance"
)

// Options say which files to read, and how.
type Options struct {
	// Include and Exclude are globs as file_log takes them. Relative ones are taken from the working folder.
	Include, Exclude []string
	// MaxAge leaves out the rotated files that were last written longer ago, unless it is zero.
	MaxAge       time.Duration
	MaxLineBytes int
	// Lag is how much later than NAME.err the same moment can show in NAME.out.
	Lag time.Duration
	// Unreadable is told of each failure to read a file or a folder.
	Unreadable func(path string, err error)
	Glance     glance.Func
	// MayLaunch is false if no line in text Launches. It is much faster than a Glance at each.
	MayLaunch func(text []byte) bool
}

// Finder knows which files there are.
type Finder struct {
	options Options
	include globs
	routes  []route
	folders map[string]*folder
	// scans and listings count the searches, and the readings of a folder.
	scans, listings int
	// logs is how many the latest scan found.
	logs int
	// owners says by which link a file is read, for those that the globs reach only through links.
	owners map[string]owner
	// apart holds the logs whose files look like another's rotations.
	apart map[ID]bool
	// regrouped holds the logs that have been split up since the last scan.
	regrouped map[ID]bool

	pool pool
	// A log is read through the first buffer. Its stderr is read through the second, in between those lines.
	buffers [2][]byte
}

// NewFinder returns a finder that has not looked at any folder yet.
func NewFinder(options Options) *Finder {
	options.Include = absolute(options.Include)
	options.Exclude = absolute(options.Exclude)
	f := &Finder{
		options:   options,
		include:   globs{},
		folders:   map[string]*folder{},
		owners:    map[string]owner{},
		apart:     map[ID]bool{},
		regrouped: map[ID]bool{},
		pool:      pool{most: mostOpenFiles()},
	}
	for _, pattern := range options.Include {
		f.include.add(pattern)
		for _, r := range routesOf(pattern) {
			f.addRoute(r)
		}
	}
	for i := range f.buffers {
		f.buffers[i] = make([]byte, printBytes+chunkBytes)
	}
	f.resolveRoots()
	return f
}

// addRoute leaves out one that repeats the last, as those of a folder's files do.
func (f *Finder) addRoute(r route) {
	if n := len(f.routes); n > 0 && f.routes[n-1].root == r.root && slices.Equal(f.routes[n-1].steps, r.steps) {
		return
	}
	f.routes = append(f.routes, r)
}

// search is one scan. A folder that has not changed costs it one system call.
type search struct {
	*Finder
	ids   []ID
	fault error
	// followed holds the real paths of the linked folders that ** has led into on this route.
	followed map[string]bool
}

// Scan returns the logs that have a matching file. The error is that of a folder that could not be searched.
func (f *Finder) Scan() ([]ID, error) {
	f.scans++
	f.resolveRoots()
	s := search{Finder: f, ids: make([]ID, 0, f.logs), followed: map[string]bool{}}
	for _, r := range f.routes {
		clear(s.followed)
		s.walk(r.root, r.steps)
	}
	f.logs = len(s.ids)
	clear(f.regrouped)
	f.forgetUnused()
	return s.ids, s.fault
}

func (s *search) walk(dir string, steps []step) {
	if len(steps) > 0 && steps[0].literal { // the folder may allow no more than to pass through
		s.walk(filepath.Join(dir, steps[0].glob), steps[1:])
		return
	}
	here := s.visit(dir)
	if len(steps) == 0 {
		s.collect(here)
		return
	}
	if steps[0].glob != anyDepth {
		for _, sub := range here.subfolders {
			if steps[0].glob == "*" || doublestar.MatchUnvalidated(steps[0].glob, filepath.Base(sub.path)) {
				s.walk(sub.path, steps[1:])
			}
		}
		return
	}
	s.walk(dir, steps[1:])
	for _, sub := range here.subfolders {
		if !sub.link || s.follows(here, sub.path) {
			s.walk(sub.path, steps)
		}
	}
}

// visit lists a folder once in a scan. It leaves a container's folder to that container's log, whose Look or Stamp lists it.
func (s *search) visit(dir string) *folder {
	here := s.folders[dir]
	if here != nil && here.visited == s.scans {
		return here
	}
	if here == nil || !here.isContainers() {
		here = s.list(dir)
	}
	here.used = s.scans
	here.visited = s.scans
	if errors.Is(here.err, fs.ErrPermission) {
		s.fault = cmp.Or(s.fault, here.err)
		s.options.Unreadable(dir, here.err)
	}
	if here.hasLinks { // a link's target can change while the folder does not
		s.listings++
		here.number = s.listings
	}
	return here
}

func (s *search) collect(here *folder) {
	if here.collected == s.scans {
		return
	}
	here.collected = s.scans
	if !here.sorted {
		s.sortOut(here)
	}
	for _, n := range here.names {
		id := ID{Dir: here.path, Base: n.base}
		known := len(s.ids) > 0 && s.ids[len(s.ids)-1] == id
		if !n.included || !s.leadsToOwnFile(here, n) || known || here.partners[n.base] {
			continue
		}
		s.ids = append(s.ids, id)
	}
}

// forgetUnused drops what neither this scan nor a log has needed since the scan before.
func (f *Finder) forgetUnused() {
	for dir, known := range f.folders {
		if known.used < f.scans-1 {
			delete(f.folders, dir)
		}
	}
	for target, o := range f.owners {
		if o.scan < f.scans-1 {
			delete(f.owners, target)
		}
	}
}

// Regrouped reports whether a log has turned out to be several. It waits for a Scan, which returns those.
func (f *Finder) Regrouped() bool { return len(f.regrouped) > 0 }
