package follow

import (
	"github.com/otelcol-vllm/otelcol-vllm/internal/files/tail"
	"github.com/otelcol-vllm/otelcol-vllm/internal/limit"
	"github.com/otelcol-vllm/otelcol-vllm/internal/logline/envelope"
)

// Watcher is a front end that sums logs up, and sends no telemetry. With one, each line has its position, and no server is retired.
// It is called on the loop's goroutine.
type Watcher interface {
	// Number returns what stands for a file in a position.
	Number(path string) int32
	Unreadable(path string, err error)
	// Cut is told of a server's line that was over the limit.
	Cut(path string)
	// Polled follows each round of turns. It is told whether the logs that were there at the start have been read.
	// It reports whether the next round is due at once.
	Polled(caughtUp bool) (hurry bool)
}

// watched is what a log's entry holds for a watcher.
type watched struct {
	counter *tail.Counter
	place   tail.Place
	// file is the number of path.
	path string
	file int32
}

// sink is the reader, behind what counts its lines for a watcher.
func (r *reader) sink() tail.Sink {
	if r.f.cfg.Watcher == nil {
		return r
	}
	if r.entry.watched == nil {
		r.entry.watched = &watched{}
		r.entry.watched.counter = tail.NewCounter(r, &r.entry.watched.place)
	}
	r.entry.watched.counter.Sink = r // a log that wakes has a new reader
	return r.entry.watched.counter
}

// position is that of the line in hand, or zero without a watcher.
func (r *reader) position() envelope.Position {
	w := r.entry.watched
	if w == nil {
		return envelope.Position{}
	}
	if w.path != w.place.Path {
		w.path = w.place.Path
		w.file = r.f.cfg.Watcher.Number(w.path)
	}
	return envelope.Position{File: w.file, Line: int32(w.place.Line)}
}

// isWatched reports whether a watcher holds on to the log's servers.
func (r *reader) isWatched() bool { return r.f.cfg.Watcher != nil && r.source.Servers() > 0 }

func (r *reader) tellCut() {
	r.f.health.Skipped(limit.LineLength, r.entry.id.Path())
	if r.isWatched() {
		r.f.cfg.Watcher.Cut(r.entry.id.Path())
	}
}

func (f *Follower) tellUnreadable(path string, err error) {
	f.health.Lost(limit.UnreadableFile, 1, path, err)
	if f.cfg.Watcher != nil {
		f.cfg.Watcher.Unreadable(path, err)
	}
}
