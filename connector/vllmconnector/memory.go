package vllmconnector

import (
	"cmp"
	"slices"

	"github.com/otelcol-vllm/otelcol-vllm/internal/engine"
	"github.com/otelcol-vllm/otelcol-vllm/internal/limit"
)

// A writer keeps the pieces of a line that a runtime split until the last one comes, and its
// access lines until it shows itself to be vLLM. All writers share one limit on each.

const (
	maxEarlyBytes = 16 << 20
	// earlyCheckEvery is how much comes from other programs between two checks of that limit.
	earlyCheckEvery = 8 << 20
)

// feed gives an entry to one of the writer's sources.
func (ws *writers) feed(w *writer, to *engine.Source, e *entry) {
	if !w.isServer() {
		ws.uncheckedBytes += len(e.text) + entryBytes
	}
	if ws.uncheckedBytes > earlyCheckEvery {
		ws.limitEarly()
	}
	for range e.feed(to) {
		ws.health.Skipped(limit.LineLength, w.InstanceID)
	}
	ws.countHeld(w)
	if ws.heldBytes > engine.MostHeld(limit.DefaultLineBytes) {
		ws.cutUnfinished()
	}
}

func (ws *writers) countHeld(w *writer) {
	held := w.State.Decoder.Held()
	for _, late := range w.Containers.late {
		held += late.source.Decoder.Held()
	}
	ws.heldBytes += held - w.held
	w.held = held
}

// cutUnfinished cuts the lines of the writers that hold most, until there is room for a while.
func (ws *writers) cutUnfinished() {
	for _, w := range ws.list {
		ws.countHeld(w)
	}
	largestFirst := slices.SortedFunc(slices.Values(ws.list), func(a, b *writer) int { return cmp.Compare(b.held, a.held) })
	for _, w := range largestFirst {
		if ws.heldBytes <= limit.DefaultLineBytes {
			return
		}
		before := w.held
		w.State.Decoder.DropHeld()
		for _, late := range w.Containers.late {
			late.source.Decoder.DropHeld()
		}
		ws.countHeld(w)
		if w.held == before { // its lines are many, and each is short already
			w.State.End(w.Heard)
			w.closeLateContainers(w.Heard, 0)
			ws.countHeld(w)
		}
		w.dirty = true
		ws.health.Skipped(limit.UnfinishedLines, w.InstanceID)
	}
}

func (ws *writers) limitEarly() {
	ws.uncheckedBytes = 0
	size := 0
	for _, w := range ws.list {
		size += w.State.EarlyBytes()
	}
	if size <= maxEarlyBytes {
		return
	}
	for _, w := range ws.list {
		w.State.ShedEarly()
	}
}
