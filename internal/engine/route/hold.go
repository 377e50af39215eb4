package route

import (
	"slices"
	"time"

	"github.com/otelcol-vllm/otelcol-vllm/internal/logline/envelope"
	"github.com/otelcol-vllm/otelcol-vllm/internal/logline/record"
	"github.com/otelcol-vllm/otelcol-vllm/internal/vllm/syntax"
)

// Two kinds of line come before the one that shows whose they are. A launch prints its version before its port.
// A dying engine prints its exception before its API server reports it gone.

const (
	// holdPatience is how long lines wait, on the log's clock.
	holdPatience  = 30 * time.Second
	mostHolds     = 64
	mostHoldLines = 512
	mostHoldBytes = 8 << 10
)

// hold is the lines of one process that wait.
type hold struct {
	PID int
	// Launch is set for an API server's first lines, and unset for an engine's or a worker's last.
	Launch bool
	// WroteLast is set if the latest line with a prefix was this process'r.
	WroteLast bool
	Since     time.Time
	Lines     []envelope.Line
}

func (w *writer) holdOf(pid int, launch bool) *hold {
	for _, h := range w.Holds {
		if h.PID == pid && h.Launch == launch {
			return h
		}
	}
	return nil
}

// holdLine adds a line to its process's hold, and reports whether the hold can take more.
func (w *writer) holdLine(line *envelope.Line, rec *record.Record, pid int, launch bool) (h *hold, hasRoom bool) {
	h = w.holdOf(pid, launch)
	if h == nil {
		h = &hold{PID: pid, Launch: launch, WroteLast: true, Since: w.latest().TimeOf(line, rec)}
		w.Holds = append(w.Holds, h)
	}
	h.Lines = append(h.Lines, line.Clone())
	return h, len(h.Lines) < mostHoldLines && len(line.Text) < mostHoldBytes && len(w.Holds) <= mostHolds
}

// deliverLaunchLine holds a new API server's lines until its port is known, or plainly will not be.
func (w *writer) deliverLaunchLine(line *envelope.Line, pid int, rec *record.Record, m *syntax.Message) {
	h, hasRoom := w.holdLine(line, rec, pid, true)
	isAlone := len(w.Instances) == 1 && w.Instances[0].hasEnded()
	mayPrecedePort := m.Kind == syntax.Preamble || m.Kind == syntax.Other || (m.Kind.Launches() && m.Kind != syntax.Args)
	if hasRoom && mayPrecedePort && !isAlone && !rec.BeginsTraceback() {
		return
	}
	in := w.launch(h, syntax.Port(rec.Text, m))
	in.noteLaunch(rec, m)
}

// launch gives a launch's lines to the instance on its port.
func (w *writer) launch(h *hold, port int) *instance {
	w.settle(h.Since, func(in *instance) bool { return in.Port != port && port != 0 })
	in := w.instanceOn(port)
	for _, other := range slices.Clone(w.Holds) {
		if !other.Launch && w.guessFor(other) == in { // the end of the run before
			w.release(other, in)
		}
	}
	w.noteReplaced(in)
	w.assign(in, h.PID)
	in.Port = port
	w.release(h, in)
	return in
}

// releaseLaunchesWithoutPort comes before a new engine's first line. If no instance can be its parent, a held launch is.
func (w *writer) releaseLaunchesWithoutPort() {
	if slices.ContainsFunc(w.Instances, func(in *instance) bool { return in.isStarting() && in.Engines == 0 }) {
		return
	}
	if i := slices.IndexFunc(w.Holds, func(h *hold) bool { return h.Launch }); i >= 0 && len(w.Instances) == 1 {
		w.launch(w.Holds[i], 0)
	}
}

// withholds reports whether it has taken a line that would end the wrong run if its process's instance is a wrong guess.
func (w *writer) withholds(line *envelope.Line, pid int) bool {
	rec, m := w.router.look(line)
	if m.Kind == syntax.EngineSignalled { // its API server says the same
		return true
	}
	if w.holdOf(pid, false) == nil && m.Kind != syntax.Fatal && !rec.BeginsTraceback() {
		return false
	}
	if h, hasRoom := w.holdLine(line, rec, pid, false); !hasRoom {
		w.release(h, w.guessFor(h))
	}
	return true
}

// noteWriting is told the pid of each line, or 0, while there are holds.
func (w *writer) noteWriting(pid int) {
	if pid == 0 {
		return
	}
	for _, h := range w.Holds {
		h.WroteLast = h.PID == pid
	}
}

// withholdsUnprefixed reports whether it has added a line to those of a dying process that wrote just before it.
// Newer versions give no prefix to what Python prints by itself, such as a traceback.
func (w *writer) withholdsUnprefixed(line *envelope.Line, rec *record.Record, m *syntax.Message) bool {
	i := slices.IndexFunc(w.Holds, func(h *hold) bool { return h.WroteLast && !h.Launch })
	if i < 0 || m.Kind.IsFrequent() || m.Kind.IsLifecycle() {
		return false
	}
	if h, hasRoom := w.holdLine(line, rec, w.Holds[i].PID, false); !hasRoom {
		w.release(h, w.guessFor(h))
	}
	return true
}

// noteListening corrects the guess that a dying engine is that of an instance which has gone on to open its port.
func (w *writer) noteListening(in *instance) {
	guessedWrong := slices.ContainsFunc(w.Holds, func(h *hold) bool { return w.isEngine(h.PID) && w.guessFor(h) == in })
	others := w.instancesWhere(func(other *instance) bool { return other != in && other.isStarting() })
	if guessedWrong && len(others) == 1 {
		w.swapGuesses(in, others[0])
	}
}

// offerHolds comes before a line that is surely an instance'r. If that reports an end, the processes that were dying were its own.
func (w *writer) offerHolds(in *instance, rec *record.Record, m *syntax.Message) {
	failsToStart := in.isStarting() && rec.BeginsTraceback()
	reportsEnd := failsToStart || m.Kind == syntax.Fatal || m.Kind == syntax.Signalled || m.Kind == syntax.ShuttingDown
	if in.Claimed || !reportsEnd {
		return
	}
	in.Claimed = true
	dying := slices.DeleteFunc(slices.Clone(w.Holds), func(h *hold) bool { return h.Launch })
	engines := slices.DeleteFunc(slices.Clone(dying), func(h *hold) bool { return !w.isEngine(h.PID) })
	guessedRight := slices.ContainsFunc(engines, func(h *hold) bool { return w.guessFor(h) == in })
	if len(engines) > 0 && !guessedRight && !w.hasSureEngine(in) {
		w.swapGuesses(in, w.guessFor(engines[0]))
	}
	// Another engine that is dying too is left for its own API server.
	for _, h := range dying {
		if w.guessFor(h) == in || !w.isEngine(h.PID) {
			w.release(h, in)
		}
	}
}

func (w *writer) isEngine(pid int) bool {
	p := w.Processes[pid]
	return p != nil && p.Configured
}

func (w *writer) hasSureEngine(in *instance) bool {
	for _, p := range w.Processes {
		if p.Instance == in.index && p.Configured && p.Sure {
			return true
		}
	}
	return false
}

func (w *writer) guessFor(h *hold) *instance {
	if p := w.Processes[h.PID]; p != nil {
		return w.instanceOf(p)
	}
	return w.Instances[0]
}

// swapGuesses corrects the guess that gave each of two instances the other's engines and workers.
func (w *writer) swapGuesses(a, b *instance) {
	for _, p := range w.Processes {
		switch {
		case p.API, p.Sure:
		case p.Instance == a.index:
			p.Instance = b.index
		case p.Instance == b.index:
			p.Instance = a.index
		}
	}
}

func (w *writer) release(h *hold, to *instance) {
	w.Holds = remove(w.Holds, h)
	for i := range h.Lines {
		w.give(to, &h.Lines[i])
	}
}

// expireHolds gives lines that have waited long enough to the likeliest instance.
func (w *writer) expireHolds(now time.Time) {
	for len(w.Holds) > 0 && now.Sub(w.Holds[0].Since) >= holdPatience {
		latest := w.latest()
		oldest := w.Holds[0]
		w.releaseOldest()
		if !oldest.WroteLast { // a line with no prefix is still for the server that wrote last
			w.Latest = latest.index
		}
	}
}

func (w *writer) releaseHolds() {
	for len(w.Holds) > 0 {
		w.releaseOldest()
	}
}

func (w *writer) releaseOldest() {
	h := w.Holds[0]
	if h.Launch {
		w.launch(h, 0)
		return
	}
	// No API server has missed this process, so it is most likely left over from a run that has ended.
	in := w.guessFor(h)
	if ended := slices.IndexFunc(w.Instances, (*instance).hasEnded); ended >= 0 && !in.hasEnded() {
		in = w.Instances[ended]
	}
	w.release(h, in)
}
