package follow

import (
	"context"
	"time"

	"github.com/otelcol-vllm/otelcol-vllm/internal/engine"
	"github.com/otelcol-vllm/otelcol-vllm/internal/files/origin"
	"github.com/otelcol-vllm/otelcol-vllm/internal/files/tail"
	"github.com/otelcol-vllm/otelcol-vllm/internal/identity"
	"github.com/otelcol-vllm/otelcol-vllm/internal/logline/envelope"
)

const (
	// Lines are live if their file was at its end this recently.
	liveWithin = 3 * time.Second
	// slowPoll is how often a quiet file is looked at if it is not vLLM's, or has been quiet for restAfter.
	slowPoll = time.Second
	// restAfter is longer than the time between a busy server's stats lines.
	restAfter = 15 * time.Second
	// longestTurn is for a reader that is on its way through a long line, which costs memory until its end.
	longestTurn = time.Second
)

// reader passes one log's lines to its engine.Source. It is the tailer's sink.
type reader struct {
	f      *Follower
	entry  *entry
	log    *tail.Log
	source *engine.Source
	// rebuild is set until the replay of a log that was part of another begins, and replay until it ends.
	rebuild bool
	replay  *tail.Log
	// stderr is set while the lines are those of NAME.err.
	stderr bool

	// ctx, began and turnTime are those of the turn in progress.
	ctx      context.Context
	began    time.Time
	turnTime time.Duration

	// atEnd is when everything had last been read, and behind is set while more is waiting.
	atEnd  time.Time
	behind bool
	// quiet is set if the last turn found nothing.
	quiet bool
	// initial is set until a log that was there at the start has been read to its end.
	initial bool
	// active is when a line was last read. For a log that was old when it was found, it is when that was written.
	active time.Time
	// unseen is set until a new log has been read to its end, and grew once it has had more lines than that.
	unseen, grew bool
	// retired is set while a retired log's files are looked at, until they yield a line.
	retired bool
	// retiring is set once the log is known to be at its end, and the next collection to be its last.
	retiring bool
	// held is the number of bytes in unfinished lines.
	held int
	// longSince is since when the log has ended in a long one.
	longSince time.Time

	saveState
}

// newReader carries on from saved, which may be nil. The log was last written at modified.
func (f *Follower) newReader(e *entry, saved *Checkpoint, modified, now time.Time) *reader {
	r := &reader{f: f, entry: e, log: f.finder.NewLog(e.id), initial: e.initial, behind: true}
	switch {
	case saved == nil:
		settle(r.log)
		// An old file that turns up was copied or mounted, and its failures must not page.
		turnedUp := !e.initial && !modified.IsZero() && now.Sub(modified) > endedGrace
		learns := e.history && f.cfg.Start == Learn
		if learns {
			r.log.MarkOld()
		}
		// Counts that begin at our start need their zero.
		isHistory := (e.history && !learns) || turnedUp
		r.source = f.engine.NewSource(f.identity(e.id), isHistory, modified, now)
		r.unseen = true
		r.dirty = true
		r.savedAt = now // another program's log is often retired before its first checkpoint is due
	case saved.State == nil:
		r.log.Restore(saved.Position)
		r.source = f.engine.NewSource(f.identity(e.id), false, modified, now)
		r.rebuild = true
		r.dirty = e.packed != nil
	default:
		r.log.Restore(saved.Position)
		r.source = f.engine.Attach(f.identity(e.id), saved.State)
		r.retired = saved.Retired
		r.dirty = e.packed != nil
	}
	r.urgent = r.dirty && !r.unseen
	r.active = r.log.Written()
	if r.active.IsZero() || r.active.After(now) {
		r.active = now
	}
	r.source.Resume(now, r.log.Written())
	r.countHeld()
	return r
}

func (f *Follower) identity(id tail.ID) identity.Identity { return origin.Identity(id, f.host) }

// turn reads what is new for about turnTime, and lets time pass if that was all.
func (r *reader) turn(ctx context.Context, now time.Time, turnTime time.Duration) {
	if r.resting(now) && now.Sub(r.atEnd) < slowPoll {
		return
	}
	r.ctx = ctx
	r.began = now
	r.turnTime = turnTime
	r.quiet = true
	r.behind = !r.read(now)
	r.countHeld()
	// A turn that was held up says nothing about the time since it began.
	heldUp := !r.quiet && time.Since(now) > liveWithin
	r.behind = r.behind || heldUp
	if r.behind {
		return
	}
	// A writer that is in the middle of a line whenever we look would never let us catch up.
	stillWriting := !r.quiet && !r.atEnd.IsZero()
	r.initial = r.initial && r.log.Unfinished() && !stillWriting
	r.atEnd = now
	r.unseen = false
	r.expireHeld(now)
	if r.log.Unfinished() || r.retired || r.inLongLine() {
		return
	}
	written := r.f.engine.Outbox.Written()
	r.source.Idle(now)
	if r.f.engine.Outbox.Written() != written {
		r.dirty = true
	}
}

// read reports whether it has come to the log's end.
func (r *reader) read(now time.Time) bool {
	if r.rebuild {
		if !r.log.Look(now) {
			return false
		}
		r.rebuild = false
		r.replay = r.log.Replay()
	}
	if r.replay != nil && !r.replayOn(now) {
		return false
	}
	return r.log.Read(now, r.sink())
}

// resting reports whether the log needs looking at only every slowPoll.
func (r *reader) resting(now time.Time) bool {
	if !r.quiet || r.behind || r.initial {
		return false
	}
	return now.Sub(r.log.Written()) > restAfter || r.source.Servers() == 0
}

// rebuilding reports whether the source has yet to reach the log's position.
func (r *reader) rebuilding() bool { return r.rebuild || r.replay != nil }

// silent reports whether nothing is to be sent of the log's servers.
func (r *reader) silent() bool { return r.retired || r.rebuilding() }

func (r *reader) checkpoint() *Checkpoint {
	if r.rebuilding() {
		return &Checkpoint{Position: r.log.Position()}
	}
	return &Checkpoint{Position: r.log.Position(), State: r.source, Retired: r.retired}
}

// revive sends a retired log's totals as they were. A back end sees an increase only between two points.
func (r *reader) revive(now time.Time) {
	if !r.retired {
		return
	}
	r.retired = false
	r.urgent = true
	r.f.saver.touch(r.entry)
	r.source.Collect(now, true)
}

// Stream implements tail.Sink.
func (r *reader) Stream(stderr bool) { r.stderr = stderr }

// Preview implements tail.Sink.
func (r *reader) Preview(end []byte, written time.Time) { r.source.Preview(end, written) }

// Begin implements tail.Sink.
func (r *reader) Begin(run tail.Run) {
	now := time.Now()
	r.revive(now)
	r.quiet = false
	if r.replay != nil {
		r.source.Begin(engine.Reading{Now: now, Written: earlier(run.Written, r.log.Written())})
		return
	}
	live := !r.behind && now.Sub(r.atEnd) < liveWithin+r.f.cfg.PollInterval
	written := earlier(run.Written, now)
	if live {
		written = now.Add(-run.Waited)
	}
	r.source.Begin(engine.Reading{Now: now, Written: written, Live: live, Waited: run.Waited, Past: run.Old})
	r.dirty = true
	r.bytesRead += run.Bytes
	r.grew = !r.unseen
	r.active = now
	if r.unseen {
		r.active = earlier(r.log.Written(), now)
	}
}

// Ignores implements tail.Sink.
func (r *reader) Ignores(text []byte) bool { return r.source.Ignores(text) }

// Line implements tail.Sink.
func (r *reader) Line(text []byte, cut bool) {
	if cut {
		r.tellCut()
	}
	r.source.Line(&envelope.Line{Text: text, Cut: cut, StderrFile: r.stderr, Position: r.position()})
}

// Peek implements tail.Sink.
func (r *reader) Peek(text []byte) {
	if r.source.Decoder.Held() > longLine { // a peek copies the line
		return
	}
	r.source.Resume(time.Now(), r.log.Written())
	r.source.Peek(text, r.stderr)
	r.dirty = true
}

// Restart implements tail.Sink.
func (r *reader) Restart() {
	now := time.Now()
	r.revive(now)
	if !r.unseen {
		r.active = now
		r.source.Log.Dating.Past = false
	}
	r.source.Restart(now)
	r.dirty = true
}

// Pause implements tail.Sink. While it waits for the next consumer, the file is the buffer.
func (r *reader) Pause() bool {
	if r.replay != nil {
		r.dropOutput()
	} else {
		r.limitOwnHeld(time.Now())
		r.f.limitHeld(time.Now())
	}
	if !r.f.deliverIfFull(r.ctx) || r.f.stopping() {
		return false
	}
	if r.inLongLine() {
		return time.Since(r.began) < longestTurn
	}
	return time.Since(r.began) < r.turnTime
}

// stale reports whether there may be lines that have not been read.
func (r *reader) stale(now time.Time) bool {
	if r.retiring {
		return false
	}
	return r.behind || now.Sub(r.atEnd) > liveWithin+r.f.cfg.PollInterval
}

// collect writes the metrics. Totals that have changed must be saved before they are sent.
func (r *reader) collect(now time.Time) {
	if r.silent() || r.inLongLine() { // it would not be saved
		return
	}
	if r.source.Collect(now, r.stale(now)) {
		r.dirty = true
		r.urgent = true
	}
}

// end gives out all that is open.
func (r *reader) end(now time.Time) {
	if r.silent() {
		return
	}
	r.source.Resume(now, r.log.Written())
	r.log.Flush(r.sink())
	r.source.End(now)
	r.dirty = true
	r.urgent = true
}
