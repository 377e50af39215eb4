package follow

import (
	"runtime/debug"
	"time"

	"github.com/otelcol-vllm/otelcol-vllm/internal/engine"
	"github.com/otelcol-vllm/otelcol-vllm/internal/limit"
	"github.com/otelcol-vllm/otelcol-vllm/internal/logline/envelope"
)

const (
	// longLine is the length from which an unfinished line is costly to hold and to save.
	longLine = 1 << 20
	// A writer that stops in a long line for longLineWait is gone, or is drawing a progress bar.
	longLineWait = 10 * time.Second
	// mostForeignHeld is for a log with no server so far. Only in its first line could it be a prompt.
	mostForeignHeld = 4 << 20
)

// inLongLine reports whether the reader holds a line that a checkpoint would copy several times. That does not last.
func (r *reader) inLongLine() bool { return r.held > longLine }

// countHeld brings the sum of all unfinished lines up to date.
func (r *reader) countHeld() {
	held := r.log.Held() + r.source.Decoder.Held()
	if held <= longLine || held < r.held {
		r.longSince = time.Time{}
	}
	r.f.held += held - r.held
	r.held = held
}

// limitOwnHeld follows each run of lines.
func (r *reader) limitOwnHeld(now time.Time) {
	r.countHeld()
	if r.held > mostForeignHeld && r.holdsForeignLine() {
		r.dropHeld(now)
	}
}

// expireHeld follows a turn that came to the log's end.
func (r *reader) expireHeld(now time.Time) {
	if !r.inLongLine() {
		return
	}
	if r.longSince.IsZero() {
		r.longSince = now
	}
	if r.holdsForeignLine() || now.Sub(r.longSince) >= longLineWait {
		r.dropHeld(now)
	}
}

// limitHeld cuts unfinished lines until their sum is within the bound. Other programs' go first, and then the longest.
func (f *Follower) limitHeld(now time.Time) {
	for f.held > engine.MostHeld(f.cfg.MaxLineBytes) {
		worst := f.readers[0]
		for _, r := range f.readers {
			if r.holdsWorseThan(worst) {
				worst = r
			}
		}
		before := f.held
		worst.dropHeld(now)
		if f.held >= before {
			return
		}
		// Left to itself, the garbage collector would let the heap grow to twice what the lines took.
		if before-f.held > mostForeignHeld {
			debug.FreeOSMemory()
		}
	}
}

func (r *reader) holdsWorseThan(other *reader) bool {
	if r.holdsForeignLine() != other.holdsForeignLine() {
		return r.holdsForeignLine()
	}
	return r.held > other.held
}

func (r *reader) holdsForeignLine() bool { return r.inLongLine() && r.source.Servers() == 0 }

func (r *reader) dropHeld(now time.Time) {
	r.source.Resume(now, r.log.Written())
	r.log.DropHeld(cutter{r})
	r.source.Decoder.DropHeld()
	r.dirty = true
	r.countHeld()
	if r.source.Servers() > 0 {
		r.f.health.Skipped(limit.UnfinishedLines, r.entry.id.Path())
	}
}

// cutter is the sink of lines that are cut although they are within max_log_size.
type cutter struct{ *reader }

// Line implements tail.Sink.
func (c cutter) Line(text []byte, cut bool) {
	c.source.Line(&envelope.Line{Text: text, Cut: cut, StderrFile: c.stderr})
}
