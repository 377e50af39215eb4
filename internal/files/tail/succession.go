package tail

import (
	"bytes"
	"path/filepath"
	"slices"
	"time"
)

// OldestPodsFirst orders logs so that a pod's comes after those of the pods that it may have replaced, with which it is compared.
// Other logs keep their order, and come before all pods.
func OldestPodsFirst[T any](f *Finder, logs []T, idOf func(T) ID) {
	if len(logs) < 2 {
		return
	}
	began := map[ID]time.Time{}
	for _, log := range logs {
		id := idOf(log)
		if _, isPod := id.Pod(); isPod {
			began[id] = f.firstTime(id)
		}
	}
	slices.SortStableFunc(logs, func(a, b T) int { return began[idOf(a)].Compare(began[idOf(b)]) })
}

// firstTime is that of the first line of the log's oldest file that is not compressed, or zero.
func (f *Finder) firstTime(id ID) time.Time {
	here := f.listSparingly(id.Dir)
	for _, n := range here.of(id.Base) {
		if !n.included {
			continue
		}
		if first := f.firstTimeIn(filepath.Join(here.path, n.file)); !first.IsZero() {
			return first
		}
	}
	return time.Time{}
}

func (f *Finder) firstTimeIn(path string) time.Time {
	h, err := f.pool.open(path)
	if err != nil {
		return time.Time{}
	}
	defer h.close()
	if h.gzipped {
		return time.Time{}
	}
	buffer := f.buffers[1][:sampleBytes]
	n, _ := h.readAt(buffer, 0) // a failed read shows no time
	for line := range bytes.Lines(buffer[:n]) {
		if at := f.options.Glance(line, h.info.ModTime()).At; !at.IsZero() {
			return at
		}
	}
	return time.Time{}
}
