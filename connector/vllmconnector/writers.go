package vllmconnector

import (
	"slices"
	"time"

	"github.com/cespare/xxhash/v2"
	"go.opentelemetry.io/collector/pdata/pcommon"
	"go.opentelemetry.io/collector/pdata/plog"

	"github.com/otelcol-vllm/otelcol-vllm/internal/engine"
	"github.com/otelcol-vllm/otelcol-vllm/internal/limit"
	"github.com/otelcol-vllm/otelcol-vllm/internal/selftelemetry"
	"github.com/otelcol-vllm/otelcol-vllm/internal/vllm/trust"
)

// No pipeline says when a pod is deleted, so silence has to.
const (
	stopGaugesAfter     = time.Hour
	forgetStrangerAfter = 5 * time.Minute
	replacedAfter       = 30 * time.Second
)

const (
	// maxWriters bounds the writers, vLLM's or not.
	maxWriters = 2 * limit.MaxServers
	// forgottenAtOnce of the others make room when there is none, so that the search for them is rare.
	forgottenAtOnce = maxWriters / 8
	// From crowded servers on, those that have ended make room for new ones.
	crowded = limit.MaxServers * 7 / 8
	// maxKeys bounds the resources that are remembered for one writer.
	maxKeys = 4
)

// writers gives each record to the state of its writer, and forgets those that are gone.
type writers struct {
	engine        *engine.Engine
	health        *selftelemetry.Reporter
	forgetAfter   time.Duration
	hasLinePrefix bool

	// list is in the order in which they appeared.
	list       []*writer
	byKey      map[uint64]*writer
	lookup     lookup
	lastNumber uint64
	// forgotten are the numbers of writers that are gone, and still in storage.
	forgotten []uint64
	// waitingBytes is the size of the lines that wait for an earlier container, and heldBytes of those that are unfinished.
	waitingBytes, heldBytes int
	// uncheckedBytes is what other programs have written since limitEarly.
	uncheckedBytes int
}

func newWriters(eng *engine.Engine, health *selftelemetry.Reporter, cfg *Config) *writers {
	return &writers{
		engine: eng, health: health, forgetAfter: cfg.forgetAfter(), hasLinePrefix: cfg.LinePrefix != "",
		byKey: map[uint64]*writer{}, lookup: lookup{},
	}
}

func (ws *writers) consume(logs plog.Logs, now time.Time) {
	for _, resourceLogs := range logs.ResourceLogs().All() {
		for _, scopeLogs := range resourceLogs.ScopeLogs().All() {
			ws.consumeRecords(resourceLogs.Resource().Attributes(), scopeLogs.LogRecords(), now)
		}
	}
}

func (ws *writers) consumeRecords(resource pcommon.Map, records plog.LogRecordSlice, now time.Time) {
	base := resourceKey(resource)
	var e entry
	// These hold for a run of records with one origin.
	var w *writer
	var current origin
	var container int
	for _, record := range records.All() {
		e.read(record)
		from := originOf(record)
		if unit := e.journal.subject(); unit != "" {
			ws.tellUnit(unit, resource, from, &e, now)
			continue
		}
		if w == nil || from != current {
			current = from
			container = containerOf(resource, from)
			w = ws.writerOf(xxhash.Sum64String(base+from.String()), resource, from, &e, now)
		}
		if w == nil {
			continue
		}
		if e.journal != nil {
			ws.noteJournal(w, &e)
		}
		w.hear(&e, now)
		ws.take(w, container, &e)
	}
}

// writerOf returns nil if there is no room for another writer.
func (ws *writers) writerOf(key uint64, resource pcommon.Map, from origin, e *entry, now time.Time) *writer {
	w := ws.byKey[key]
	if w == nil {
		w = ws.match(describe(resource, from))
	}
	if w == nil && ws.makeRoom(from, e, now) {
		return ws.create(key, resource, from, now)
	}
	if w == nil {
		return nil
	}
	if w.Keys[len(w.Keys)-1] != key {
		ws.remember(w, key)
		ws.lookup.remove(w)
		w.inherit(resource)
		ws.lookup.add(w)
	}
	return w
}

// match finds the writer of a resource that has not been seen in this form.
func (ws *writers) match(d description) *writer {
	var found *writer
	for _, w := range ws.lookup.candidates(d) {
		if !sameWriter(d, w.description) {
			continue
		}
		// Of several pods with one name it is the newest. Elsewhere there is no telling.
		if found != nil && !d.isPod() {
			return nil
		}
		if found == nil || w.number > found.number {
			found = w
		}
	}
	return found
}

func (ws *writers) remember(w *writer, key uint64) {
	w.Keys = slices.DeleteFunc(w.Keys, func(other uint64) bool { return other == key })
	if len(w.Keys) == maxKeys {
		delete(ws.byKey, w.Keys[0])
		w.Keys = slices.Delete(w.Keys, 0, 1)
	}
	w.Keys = append(w.Keys, key)
	ws.byKey[key] = w
}

// makeRoom reports whether a new writer can be kept. At the limit, only a line that may be vLLM's displaces other programs' writers.
// They would otherwise displace each other with every line.
func (ws *writers) makeRoom(from origin, e *entry, now time.Time) bool {
	if len(ws.list) < maxWriters {
		return true
	}
	if !trust.MayBeVLLMs(e.text) {
		return false
	}
	isStranger := func(w *writer) bool { return !w.isServer() }
	if !ws.forgetQuietest(forgottenAtOnce, now, isStranger) {
		ws.health.Skipped(limit.Servers, from.String())
		return false
	}
	return true
}

func (ws *writers) create(key uint64, resource pcommon.Map, from origin, now time.Time) *writer {
	ws.lastNumber++
	id := identityOf(resource, from)
	w := &writer{
		number: ws.lastNumber, Keys: []uint64{key}, Resource: attributes{pcommon.NewMap()}, Origin: from, InstanceID: id.InstanceID,
		State: ws.engine.NewSource(id, false, now, now),
	}
	resource.CopyTo(w.Resource.Map)
	ws.add(w)
	return w
}

func (ws *writers) add(w *writer) {
	w.description = describe(w.Resource.Map, w.Origin)
	ws.list = append(ws.list, w)
	ws.lookup.add(w)
	ws.countHeld(w)
	for _, key := range w.Keys {
		ws.byKey[key] = w
	}
}

// forgetQuietest forgets up to n of the writers that fit, the longest silent first, and reports whether there was one.
func (ws *writers) forgetQuietest(n int, now time.Time, fits func(*writer) bool) bool {
	fitting := slices.DeleteFunc(slices.Clone(ws.list), func(w *writer) bool { return !fits(w) })
	slices.SortStableFunc(fitting, func(a, b *writer) int { return a.Heard.Compare(b.Heard) })
	gone := map[*writer]bool{}
	for _, w := range fitting[:min(n, len(fitting))] {
		ws.forget(w, now)
		gone[w] = true
	}
	ws.list = slices.DeleteFunc(ws.list, func(w *writer) bool { return gone[w] })
	return len(gone) > 0
}

// forget gives out what the writer has open. The caller takes it off the list.
func (ws *writers) forget(w *writer, now time.Time) {
	ws.settleContainers(w, now)
	if w.Replaced {
		w.State.Discard()
	} else {
		w.State.Close(now, true)
	}
	ws.heldBytes -= w.held
	ws.lookup.remove(w)
	for _, key := range w.Keys {
		delete(ws.byKey, key)
	}
	if w.stored {
		ws.forgotten = append(ws.forgotten, w.number)
	}
}

// idle lets time pass.
func (ws *writers) idle(now time.Time) {
	for _, w := range ws.list {
		ws.idleWriter(w, now)
	}
	// A writer that is gone has no lines waiting, so nothing in forget looks at the list.
	ws.list = slices.DeleteFunc(ws.list, func(w *writer) bool {
		gone := ws.isGone(w, now)
		if gone {
			ws.forget(w, now)
		}
		return gone
	})
	hasEnded := func(w *writer) bool {
		over := w.State.Ended() || w.Replaced || w.silence(now) > stopGaugesAfter
		return over && w.isServer()
	}
	if excess := ws.engine.Servers() - crowded; excess > 0 {
		ws.forgetQuietest(excess, now, hasEnded)
	}
}

func (ws *writers) idleWriter(w *writer, now time.Time) {
	for w.isNextContainerDue(now) {
		ws.restart(w, now)
	}
	if len(w.Containers.late) > 0 {
		w.closeLateContainers(now, waitBeforeKill)
	}
	if w.Replaced || w.mayHaveBacklog(now) {
		return
	}
	written := ws.engine.Outbox.Written()
	w.State.Idle(now)
	if ws.engine.Outbox.Written() != written {
		w.dirty = true
	}
}

func (ws *writers) isGone(w *writer, now time.Time) bool {
	switch {
	case w.mayHaveBacklog(now):
		return false
	case w.isServer():
		return w.silence(now) >= ws.forgetAfter
	}
	return w.silence(now) >= forgetStrangerAfter
}

// collect writes the metrics that bear the Collector's time. Gauges are left out while they may describe the past.
func (ws *writers) collect(now time.Time, behind bool) {
	if !behind {
		ws.markReplaced(now)
	}
	for _, w := range ws.list {
		stale := behind || w.isStale(now)
		if !w.Replaced && w.State.Collect(now, stale) {
			w.dirty = true
		}
	}
}

// markReplaced silences each server whose name went to a newer one after its last line, as when a StatefulSet's pod
// is made again. It would otherwise send the series of its successor, and its silence could be taken for a stall.
func (ws *writers) markReplaced(now time.Time) {
	type name struct{ cluster, instanceID string }
	nameOf := func(w *writer) name { return name{w.description.attrs[clusterName], w.InstanceID} }
	newest := map[name]time.Time{}
	for _, w := range ws.list {
		if w.isServer() && w.First.After(newest[nameOf(w)]) {
			newest[nameOf(w)] = w.First
		}
	}
	for _, w := range ws.list {
		if w.Replaced || w.silence(now) < replacedAfter {
			continue
		}
		if successor := newest[nameOf(w)]; successor.After(w.Last) && successor.After(w.First) {
			w.State.End(now)
			w.State.Pause(now, true)
			w.Replaced = true
			w.dirty = true
		}
	}
}

// pause writes the last totals, and leaves what is open for after a restart.
func (ws *writers) pause(now time.Time) {
	for _, w := range ws.list {
		ws.settleContainers(w, now)
		if !w.Replaced {
			w.State.Pause(now, w.isStale(now))
			w.dirty = true
		}
	}
}

// close gives out all that is open.
func (ws *writers) close(now time.Time) {
	for _, w := range ws.list {
		ws.settleContainers(w, now)
		if !w.Replaced {
			w.State.Close(now, w.isStale(now))
		}
	}
}
