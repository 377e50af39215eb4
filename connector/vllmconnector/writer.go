package vllmconnector

import (
	"cmp"
	"time"

	"go.opentelemetry.io/collector/pdata/pcommon"

	"github.com/otelcol-vllm/otelcol-vllm/internal/engine"
	"github.com/otelcol-vllm/otelcol-vllm/internal/otlp/emit"
)

// shortestPause is longer than the gaps within a backlog.
const shortestPause = 100 * time.Millisecond

// writer is the state of one pod's container, file or unit: all whose lines make one log.
type writer struct {
	// number names it in storage.
	number uint64
	// keys are the hashes of the resources that it came with, the latest last.
	keys []uint64
	// resource holds every attribute that it came with.
	resource    pcommon.Map
	origin      origin
	description description
	instanceID  string

	source     *engine.Source
	containers containers
	// journal is known if fromJournal is set.
	journal     journal
	fromJournal bool

	// heard is when its last record came.
	heard time.Time
	// first and last are the times of its first and last records, or where they have none, of their arrival.
	first, last time.Time
	// live is set after its first pause. What comes before that may be a backlog.
	live bool
	// restored is when its state was loaded, until a record comes.
	restored time.Time
	// replaced is set while a newer writer has its instance id.
	replaced bool

	// held is the size of its unfinished lines, as last counted.
	held int
	// dirty is set while storage lacks a change, and stored once storage has the writer at all.
	dirty, stored bool
}

// identity is that of the resource, but for a server's instance id, which never changes.
func (w *writer) identity() emit.Identity {
	id := identityOf(w.resource, w.origin)
	id.OneWriter = w.fromJournal && !w.journal.wrapped
	if w.instanceID != id.InstanceID {
		id.InstanceID = w.instanceID
		delete(id.Inherited, instanceID)
	}
	return id
}

// inherit adds a resource's attributes. One that the resource lacks stays, so that no series comes and goes.
func (w *writer) inherit(resource pcommon.Map) {
	changed := false
	for key, value := range resource.All() {
		if known, ok := w.resource.Get(key); !ok || !known.Equal(value) {
			value.CopyTo(w.resource.PutEmpty(key))
			changed = true
		}
	}
	if !changed {
		return
	}
	if !w.isServer() { // nothing has been sent under the name that it has
		w.instanceID = identityOf(w.resource, w.origin).InstanceID
	}
	w.description = describe(w.resource, w.origin)
	w.source.SetIdentity(w.identity())
}

// hear notes that a record has come, and says in the entry how it was read.
func (w *writer) hear(e *entry, now time.Time) {
	if !w.heard.IsZero() && now.Sub(w.heard) >= time.Second && w.restored.IsZero() {
		w.live = true
	}
	// The first record, and one that ends a pause, was most likely written just now.
	endsPause := w.live && now.Sub(w.heard) >= shortestPause
	if e.at.IsZero() && (w.heard.IsZero() || endsPause) {
		w.source.Preview(e.text, now)
	}
	w.heard = now
	w.last = cmp.Or(e.at, now)
	if w.first.IsZero() {
		w.first = w.last
	}
	w.restored = time.Time{}
	w.replaced = false
	w.dirty = true
	e.reading = engine.Reading{Now: now, Written: now, Live: w.live}
}

func (w *writer) isServer() bool { return w.source.Servers() > 0 }

// mayHaveBacklog reports whether lines are waiting here, or may be upstream since before a restart.
func (w *writer) mayHaveBacklog(now time.Time) bool {
	return len(w.containers.waiting) > 0 || now.Sub(w.restored) < catchUp
}

// silence does not count the time for which the Collector was down.
func (w *writer) silence(now time.Time) time.Duration {
	return min(now.Sub(w.heard), now.Sub(w.restored))
}

// isStale reports whether the writer's gauges may describe the past.
func (w *writer) isStale(now time.Time) bool {
	return w.mayHaveBacklog(now) || now.Sub(w.heard) > stopGaugesAfter
}
