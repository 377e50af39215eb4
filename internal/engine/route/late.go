package route

import (
	"maps"
	"slices"

	"github.com/otelcol-vllm/otelcol-vllm/internal/logline/envelope"
	"github.com/otelcol-vllm/otelcol-vllm/internal/vllm/syntax"
)

// A file that holds only standard error can be read later than the lines of standard output that followed it:
// a network file system shows each file's growth in its own time. Most of its lines have no time to show that.

// mostReplaced bounds the processes of earlier runs that are remembered for a writer.
const mostReplaced = 256

// noteReplaced comes before a launch takes the place of an instance's run.
func (w *writer) noteReplaced(in *instance) {
	for _, pid := range slices.Sorted(maps.Keys(w.Processes)) {
		if w.Processes[pid].Instance == in.index {
			w.Replaced = append(w.Replaced, pid)
		}
	}
	w.Replaced = w.Replaced[max(0, len(w.Replaced)-mostReplaced):]
}

// isLate reports whether a line of such a file would end a later run than its own, or revive a run that has ended.
func (w *writer) isLate(line *envelope.Line, pid int) bool {
	in := w.latest()
	p := w.Processes[pid]
	if p != nil {
		in = w.instanceOf(p)
	}
	isReplaced := p == nil && slices.Contains(w.Replaced, pid)
	if !isReplaced && !in.isOverForGood() {
		return false
	}
	rec, m := w.router.look(line)
	if line.Stamp.Valid() || rec.Stamp.Valid() {
		return false
	}
	if isReplaced {
		return !m.Kind.IsFrequent()
	}
	return m.Kind == syntax.Ready
}

// isOverForGood reports whether a run was up and has ended. Since the log showed its start, it would show another's too.
func (in *instance) isOverForGood() bool {
	run := &in.Server.Run
	return !in.Server.Alive() && !run.Began.IsZero() && !run.Ready.IsZero()
}

// isOrphan reports whether a new child is left over from a run that has been replaced:
// it was started after that run's API server and before the present one, which has an engine of its own.
func (w *writer) isOrphan(pid int) bool {
	in := w.nearestParent(pid)
	hasEngine := in.Engines > 0 || in.Server.Run.Start.EngineProcess.Known || !in.isStarting()
	if !hasEngine || pid > in.PID {
		return false
	}
	return slices.ContainsFunc(w.Replaced, func(replaced int) bool { return replaced <= pid })
}
