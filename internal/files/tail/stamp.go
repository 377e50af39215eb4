package tail

import (
	"encoding/binary"
	"os"
	"path/filepath"
	"time"

	"github.com/cespare/xxhash/v2"
)

// Stamp shows whether a log has changed, and takes no open file.
type Stamp struct {
	// Hash covers the files' names, sizes and times. It is the same in every run of the Collector.
	Hash  uint64
	Files int
	// Modified is when a file that has content was last written, or zero.
	Modified time.Time
}

// Stamp goes by the latest scan's listing of the folder, unless the files have left it or scans pass it by.
// The error says that the folder cannot be read.
func (f *Finder) Stamp(id ID) (Stamp, error) {
	if here := f.folders[id.Dir]; here != nil && here.visited == f.scans && !here.isContainers() {
		if stamp := f.stampIn(here, id); stamp.Files > 0 {
			return stamp, here.err
		}
	}
	here := f.listSparingly(id.Dir)
	return f.stampIn(here, id), here.err
}

func (f *Finder) stampIn(here *folder, id ID) Stamp {
	var stamp Stamp
	facts := make([]byte, 0, 128) // it stays on the stack
	add := func(names []name) {
		for _, n := range names {
			info, err := os.Stat(filepath.Join(id.Dir, n.file))
			if err != nil || f.isForOthers(here, n) {
				continue
			}
			size, modified := info.Size(), info.ModTime()
			stamp.Files++
			if size > 0 && modified.After(stamp.Modified) {
				stamp.Modified = modified
			}
			facts = append(facts, n.file...)
			facts = binary.AppendVarint(facts, size)
			facts = binary.AppendVarint(facts, modified.UnixNano())
		}
	}
	add(here.of(id.Base))
	if stderr, ok := id.Stderr(); ok {
		add(here.of(stderr.Base))
	}
	stamp.Hash = xxhash.Sum64(facts)
	return stamp
}
