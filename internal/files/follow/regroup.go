package follow

import (
	"context"
	"time"

	"github.com/otelcol-vllm/otelcol-vllm/internal/files/tail"
	"github.com/otelcol-vllm/otelcol-vllm/internal/otlp/emit"
)

// Which files make a log can change: a second file appears, or an earlier release grouped them in another way.
// The offsets move with the files, so that no line is sent twice.

// regrouping splits up logs, for the length of one scan.
type regrouping struct {
	*Follower
	// formers holds the checkpoints of the logs that may lose files, or nil where one has none.
	formers map[tail.ID]*Checkpoint
}

// takeOver gives a new log the offsets of its files, if they were read as another log's rotations.
func (g *regrouping) takeOver(ctx context.Context, e *entry) error {
	var log *tail.Log
	for _, id := range e.id.Formers() {
		former := g.entries[id]
		if former == nil {
			continue
		}
		saved, loaded := g.formers[id]
		if !loaded {
			var err error
			saved, err = g.checkpointOf(ctx, former)
			if err != nil {
				return err
			}
			g.formers[id] = saved
		}
		if saved == nil {
			e.history = former.history
			continue
		}
		if log == nil {
			log = g.finder.NewLog(e.id)
			defer log.Close()
			settle(log)
		}
		if log.TakeOver(saved.Position) {
			g.pack(e, &Checkpoint{Position: log.Position()})
		}
	}
	return nil
}

// dropEmptied forgets the logs that have lost all their files. Their servers were not real, so they get no end.
func (g *regrouping) dropEmptied() {
	for id := range g.formers {
		if stamp, err := g.finder.Stamp(id); err == nil && stamp.Files == 0 {
			g.dropSilently(g.entries[id])
		}
	}
}

func (f *Follower) dropSilently(e *entry) {
	if e.reader != nil {
		e.reader.source.Discard()
	}
	f.forget(e)
	f.removeDetached()
}

// joinStreams makes each log of a NAME.err part of the log of NAME.out, where both are known.
func (f *Follower) joinStreams(ctx context.Context) error {
	for id, stderr := range f.entries {
		stdoutID, ok := id.Stdout()
		if !ok || f.entries[stdoutID] == nil {
			continue
		}
		if err := f.join(ctx, f.entries[stdoutID], stderr); err != nil {
			return err
		}
		f.dropSilently(stderr)
	}
	return nil
}

// join leaves stdout waiting, with a checkpoint for both.
func (f *Follower) join(ctx context.Context, stdout, stderr *entry) error {
	other, err := f.checkpointOf(ctx, stderr)
	if other == nil {
		return err
	}
	saved, err := f.checkpointOf(ctx, stdout)
	if err != nil {
		return err
	}
	if saved == nil {
		saved = &Checkpoint{Position: &tail.Position{}, State: other.State}
	}
	saved.Position.Stderr = other.Position
	switch {
	case other.State == nil || other.State.Servers() == 0:
	case saved.State == nil || saved.State.Servers() == 0:
		saved.State = other.State
		saved.Retired = other.Retired
	default: // the totals are those of NAME.out, so that a failure that both files show stays one
		saved.State.FirstServer().LearnEnd(other.State.FirstServer())
	}
	f.pack(stdout, saved)
	if stdout.reader != nil {
		stdout.reader.source.Discard()
	}
	if stdout.stage != waiting {
		f.detach(stdout, waiting)
		f.enqueue(stdout)
	}
	return nil
}

// replayOn reads on in what was sent as part of another log, only to learn the state of this log's own servers.
// It reports whether it has come to the end.
func (r *reader) replayOn(now time.Time) bool {
	if !r.f.deliver(r.ctx) {
		return false
	}
	defer r.dropOutput()
	if !r.replay.Read(now, r) {
		return false
	}
	// What the other log had settled by the time it last read these files must not be sent again.
	const settling = 30 * time.Second
	r.source.Idle(earlier(now, r.log.Written().Add(settling)))

	// The totals so far were sent under the other log's id.
	r.source.ResetTotals()
	r.source.Resume(now, r.log.Written())
	r.replay = nil
	r.dirty = true
	r.urgent = true
	return true
}

func (r *reader) dropOutput() { r.f.engine.Outbox.MoveTo(&emit.Batches{}) }

func earlier(a, b time.Time) time.Time {
	if a.Before(b) {
		return a
	}
	return b
}
