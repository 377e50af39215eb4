package tail

import (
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
		if first := f.spanOf(here, n).first; !first.IsZero() {
			return first
		}
	}
	return time.Time{}
}
