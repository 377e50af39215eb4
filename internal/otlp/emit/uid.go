package emit

import (
	"encoding/hex"
	"time"

	"github.com/otelcol-vllm/otelcol-vllm/internal/vllm/tracker"
)

// An event's uid must be the same whenever its lines are read again. Its own time will not do: a line that has none
// is dated by its arrival. So the uid is made of a time that the log printed, and the event's number since then.

// uids is what the ids of a server's events are made of.
type uids struct {
	// Anchor is the latest time that the log has printed.
	Anchor time.Time
	Counts map[string]*eventCount `json:",omitzero"`
}

// eventCount is the number of events of a kind since a time.
type eventCount struct {
	Since  time.Time
	Events int
}

// Passed follows each record. The time is zero unless the record has its own.
func (e *Emitter) Passed(at time.Time) {
	// Processes that share a log write a little out of order, and a time that came again would give its numbers again.
	const disorder = time.Minute
	anchor := &e.totals.UIDs.Anchor
	if e.Logs && !at.IsZero() && (at.After(*anchor) || anchor.Sub(at) > disorder) {
		*anchor = at
	}
}

// uid is what an event's `log.record.uid` is made of. It is hashed only if the event is sent.
type uid struct {
	name    string
	at      time.Time
	ordinal int
}

// lineUID is for an event that follows from the latest lines.
func (e *Emitter) lineUID(kind string) uid { return e.nextUID(kind, e.totals.UIDs.Anchor, 0) }

// runUID is for an event that a run has once, however long after its lines that is decided.
func (e *Emitter) runUID(kind string) uid {
	run := &e.server.Run
	if run.Began.IsZero() {
		return e.lineUID(kind)
	}
	return e.nextUID(kind, run.Began, run.Ordinal)
}

// requestUID is for a request's first event, number 0, or its last. Negative ordinals keep them apart from the ids of spans.
func requestUID(r *tracker.Request, event int) uid {
	return uid{r.ID, r.Start, -1 - 2*r.Ordinal - event}
}

func (e *Emitter) nextUID(kind string, anchor time.Time, ordinal int) uid {
	all := &e.totals.UIDs
	count := all.Counts[kind]
	if count == nil {
		count = &eventCount{}
		if all.Counts == nil {
			all.Counts = map[string]*eventCount{}
		}
		all.Counts[kind] = count
	}
	if !count.Since.Equal(anchor) {
		*count = eventCount{Since: anchor}
	}
	count.Events++
	return uid{kind, anchor, ordinal<<32 + count.Events}
}

func (e *Emitter) spell(id uid) string {
	hash := e.ids(id.name, id.at, id.ordinal).trace
	var digits [2 * len(hash)]byte
	hex.Encode(digits[:], hash[:])
	return string(digits[:])
}
