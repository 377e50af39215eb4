package vllmconnector

import (
	"cmp"
	"time"

	"go.opentelemetry.io/collector/pdata/pcommon"

	"github.com/otelcol-vllm/otelcol-vllm/internal/engine"
	"github.com/otelcol-vllm/otelcol-vllm/internal/identity"
)

// shortestPause is longer than the gaps within a backlog.
const shortestPause = 100 * time.Millisecond

// writer is the state of one pod's container, file or unit: all whose lines make one log.
// Its exported fields are the saved state. That leaves out the lines that wait for an earlier container, which can hold prompts.
type writer struct {
	// number names it in storage.
	number uint64
	// Keys are the hashes of the resources that it came with, the latest last.
	Keys []uint64
	// Resource holds every attribute that it came with.
	Resource    attributes
	Origin      origin
	description description
	InstanceID  string

	State      *engine.Source
	Containers containers
	// Journal is known if FromJournal is set.
	Journal     journal
	FromJournal bool

	// Heard is when its last record came.
	Heard time.Time
	// First and Last are the times of its first and last records, or where they have none, of their arrival.
	First, Last time.Time
	// live is set after its first pause. What comes before that may be a backlog.
	live bool
	// restored is when its state was loaded, until a record comes.
	restored time.Time
	// Replaced is set while a newer writer has its instance id.
	Replaced bool

	// held is the size of its unfinished lines, as last counted.
	held int
	// dirty is set while storage lacks a change, and stored once storage has the writer at all.
	dirty, stored bool
}

// identity is that of the resource, but for a server's instance id, which never changes.
func (w *writer) identity() identity.Identity {
	id := identityOf(w.Resource.Map, w.Origin)
	id.OneWriter = w.FromJournal && !w.Journal.Wrapped
	if w.InstanceID != id.InstanceID {
		id.InstanceID = w.InstanceID
		delete(id.Inherited, instanceID)
	}
	return id
}

// inherit adds a resource's attributes. One that the resource lacks stays, so that no series comes and goes.
func (w *writer) inherit(resource pcommon.Map) {
	changed := false
	for key, value := range resource.All() {
		if known, ok := w.Resource.Get(key); !ok || !known.Equal(value) {
			value.CopyTo(w.Resource.PutEmpty(key))
			changed = true
		}
	}
	if !changed {
		return
	}
	if !w.isServer() { // nothing has been sent under the name that it has
		w.InstanceID = identityOf(w.Resource.Map, w.Origin).InstanceID
	}
	w.description = describe(w.Resource.Map, w.Origin)
	w.State.SetIdentity(w.identity())
}

// hear notes that a record has come, and says in the entry how it was read.
func (w *writer) hear(e *entry, now time.Time) {
	if !w.Heard.IsZero() && now.Sub(w.Heard) >= time.Second && w.restored.IsZero() {
		w.live = true
	}
	// The first record, and one that ends a pause, was most likely written just now.
	endsPause := w.live && now.Sub(w.Heard) >= shortestPause
	if e.at.IsZero() && (w.Heard.IsZero() || endsPause) {
		w.State.Preview(e.text, now)
	}
	w.Heard = now
	w.Last = cmp.Or(e.at, now)
	if w.First.IsZero() {
		w.First = w.Last
	}
	w.restored = time.Time{}
	w.Replaced = false
	w.dirty = true
	e.reading = engine.Reading{Now: now, Written: now, Live: w.live}
}

func (w *writer) isServer() bool { return w.State.Servers() > 0 }

// mayHaveBacklog reports whether lines are waiting here, or may be upstream since before a restart.
func (w *writer) mayHaveBacklog(now time.Time) bool {
	return len(w.Containers.waiting) > 0 || now.Sub(w.restored) < catchUp
}

// silence does not count the time for which the Collector was down.
func (w *writer) silence(now time.Time) time.Duration {
	return min(now.Sub(w.Heard), now.Sub(w.restored))
}

// isStale reports whether the writer's gauges may describe the past.
func (w *writer) isStale(now time.Time) bool {
	return w.mayHaveBacklog(now) || now.Sub(w.Heard) > stopGaugesAfter
}
