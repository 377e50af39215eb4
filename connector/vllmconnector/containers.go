package vllmconnector

import (
	"bytes"
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/otelcol-vllm/otelcol-vllm/internal/engine"
)

// A shipper reads the files of a pod's successive containers side by side, so the end of one container's log can come
// after the start of the next. Taken in that order, a clean restart would look like a kill. This file restores the order.

const (
	// A container's lines wait until the one before has been silent for this long:
	// briefly if its log shows an end, and longer if it would be called killed.
	waitAfterEnd, waitBeforeKill = 2 * time.Second, 10 * time.Second
	// lateFor is how long the lines of a former container are expected to go on.
	lateFor = time.Minute
	// maxWaitingBytes bounds the waiting lines of all writers. Each counts entryBytes beside its text.
	maxWaitingBytes, entryBytes = 32 << 20, 128
	// maxOtherContainers bounds a writer's containers that wait, and those that are late.
	maxOtherContainers = 16
)

// containers is a writer's place among the containers of its pod. Their numbers are restart counts plus one.
type containers struct {
	// Number is the one whose lines are being converted, or 0.
	Number int
	// Since is when it became that, and Heard when its last record came.
	Since, Heard time.Time
	// Began is the timestamp of its first record that had one.
	Began time.Time
	// waiting are later containers, in order.
	waiting []*waitingContainer
	// late are earlier ones.
	late map[int]*lateContainer
}

type waitingContainer struct {
	number  int
	entries []entry
	bytes   int
}

// lateContainer converts lines that came after their successor's. They count, but say nothing of the server's state.
type lateContainer struct {
	source *engine.Source
	heard  time.Time
}

func (c *containers) moveTo(number int, now time.Time) {
	c.Number = number
	c.Since = now
	c.Began = time.Time{}
}

// take converts an entry of the numbered container, or keeps it for its turn.
func (ws *writers) take(w *writer, number int, e *entry) {
	c, now := &w.Containers, e.reading.Now
	// The first container has none before it, and a restart count can come late like any other attribute.
	nothingToWaitFor := number == 1 || !c.Heard.IsZero()
	switch {
	case number == 0 || number == c.Number:
		ws.convert(w, e)
	case c.Number == 0 && nothingToWaitFor:
		c.moveTo(number, now)
		ws.convert(w, e)
	case number > c.Number:
		ws.wait(w, number, e)
	case w.isRecreated(e):
		c.moveTo(number, now)
		ws.convert(w, e)
	default:
		ws.convertLate(w, number, e)
	}
}

// isRecreated reports whether an entry with a lower restart count is from a new pod of the same name.
func (w *writer) isRecreated(e *entry) bool {
	c := &w.Containers
	if w.description.attrs[podUID] != "" { // a new pod would be another writer
		return false
	}
	if !e.at.IsZero() && !c.Began.IsZero() {
		return e.at.After(c.Began)
	}
	if e.reading.Now.Sub(c.Since) > lateFor {
		return true
	}
	return len(c.late) == 0 && w.State.Ended()
}

func (ws *writers) convert(w *writer, e *entry) {
	c := &w.Containers
	c.Heard = e.reading.Now
	if c.Began.IsZero() {
		c.Began = e.at
	}
	w.State.Begin(e.reading)
	ws.feed(w, w.State, e)
}

func (ws *writers) wait(w *writer, number int, e *entry) {
	c := &w.Containers
	i, found := slices.BinarySearchFunc(c.waiting, number, func(other *waitingContainer, number int) int {
		return cmp.Compare(other.number, number)
	})
	if !found {
		c.waiting = slices.Insert(c.waiting, i, &waitingContainer{number: number})
	}
	kept := *e
	kept.text = bytes.Clone(e.text)
	queue := c.waiting[i]
	queue.entries = append(queue.entries, kept)
	queue.bytes += len(kept.text) + entryBytes
	ws.waitingBytes += len(kept.text) + entryBytes

	for len(c.waiting) > 0 {
		if ws.waitingBytes <= maxWaitingBytes && len(c.waiting) <= maxOtherContainers {
			break
		}
		// The container before may have more to say, so its end is not judged.
		w.State.End(e.reading.Now)
		ws.convertNextContainer(w, e.reading.Now)
	}
}

// isNextContainerDue reports whether the first of those that wait has waited long enough.
func (w *writer) isNextContainerDue(now time.Time) bool {
	c := &w.Containers
	if len(c.waiting) == 0 {
		return false
	}
	arrived := c.waiting[0].entries[0].reading.Now
	silence := min(now.Sub(arrived), now.Sub(c.Heard))
	if !w.State.Ended() {
		return silence >= waitBeforeKill
	}
	return silence >= waitAfterEnd
}

// restart ends the current container, as killed if its log shows no end, and goes on with the next.
func (ws *writers) restart(w *writer, now time.Time) {
	w.State.Restart(now)
	ws.convertNextContainer(w, now)
}

func (ws *writers) convertNextContainer(w *writer, now time.Time) {
	c := &w.Containers
	next := c.waiting[0]
	c.waiting = slices.Delete(c.waiting, 0, 1)
	ws.waitingBytes -= next.bytes
	c.moveTo(next.number, now)
	for i := range next.entries {
		ws.convert(w, &next.entries[i])
	}
	w.dirty = true
}

func (ws *writers) convertLate(w *writer, number int, e *entry) {
	c, now := &w.Containers, e.reading.Now
	late := c.late[number]
	if late == nil {
		if len(c.late) >= maxOtherContainers {
			w.closeLateContainers(now, 0)
		}
		if c.late == nil {
			c.late = map[int]*lateContainer{}
		}
		late = &lateContainer{source: ws.engine.NewPastSource(w.identity())}
		c.late[number] = late
	}
	late.heard = now
	late.source.Resume(now, now)
	ws.feed(w, late.source, e)
}

// closeLateContainers adds the totals of those that have been silent for long enough to the server's.
func (w *writer) closeLateContainers(now time.Time, silence time.Duration) {
	c := &w.Containers
	for _, number := range slices.Sorted(maps.Keys(c.late)) {
		if late := c.late[number]; now.Sub(late.heard) >= silence {
			w.State.Absorb(late.source, now)
			delete(c.late, number)
			w.dirty = true
		}
	}
}

// settleContainers converts all that waits, because no more records will come.
func (ws *writers) settleContainers(w *writer, now time.Time) {
	for len(w.Containers.waiting) > 0 {
		ws.restart(w, now)
	}
	w.closeLateContainers(now, 0)
}
