package follow

import (
	"context"
	"fmt"
	"time"

	"go.uber.org/zap"

	"github.com/otelcol-vllm/otelcol-vllm/internal/engine"
	"github.com/otelcol-vllm/otelcol-vllm/internal/files/checkpoint"
	"github.com/otelcol-vllm/otelcol-vllm/internal/files/tail"
)

// logKey is part of the stored format.
func logKey(id tail.ID) string { return "source/" + id.Path() }

const (
	// foreignSaveGap is for logs that are not vLLM's. Reading some of one again does no harm.
	foreignSaveGap = 30 * time.Second
	// A checkpoint above smallCheckpoint waits for largeSaveGap, unless the log has grown by a quarter of its size.
	smallCheckpoint = 16 << 10
	largeSaveGap    = 10 * time.Second
)

// Checkpoint holds a log's offsets and what was learned up to them in one value, so that they cannot part.
type Checkpoint struct {
	Position *tail.Position
	// State is nil for a log that has taken its offsets over from another, until it has been rebuilt from the files.
	State *engine.Source
	// Retired is set if the last totals have been sent, and no line has come since.
	Retired bool `json:",omitzero"`
}

type saver struct {
	// store is nil without `storage`.
	store *checkpoint.Saver
	// resumed is set if an earlier run of the Collector saved its state.
	resumed bool
	// cannotLoad is set while the storage fails to give a checkpoint.
	cannotLoad bool

	index
	// packed and forgotten hold the logs whose checkpoints are to be written, and to be deleted.
	packed    []*entry
	forgotten map[tail.ID]bool
}

// saveState says when a reader's checkpoint is due.
type saveState struct {
	// dirty is set while the checkpoint is older than the state, and urgent if it must not wait.
	dirty, urgent bool
	savedAt       time.Time
	// savedBytes is the size of the checkpoint, and bytesRead how much of the log has been read since.
	savedBytes, bytesRead int
}

func (r *reader) saveIsDue(now time.Time) bool {
	switch {
	case !r.dirty || r.inLongLine():
		return false
	case r.urgent:
		return true
	case r.source.Servers() == 0:
		return now.Sub(r.savedAt) >= foreignSaveGap
	case r.savedBytes <= smallCheckpoint || r.bytesRead >= r.savedBytes/4:
		return true
	}
	return now.Sub(r.savedAt) >= largeSaveGap
}

// encode compresses a checkpoint that is about to be replaced by a retired one: file_storage keeps the room that a value once took.
func (r *reader) encode() ([]byte, error) {
	if r.retiring {
		return checkpoint.EncodeCompressed(r.checkpoint())
	}
	return checkpoint.Encode(r.checkpoint())
}

func (s *saver) forget(id tail.ID) {
	if s.store != nil {
		s.forgotten[id] = true
	}
}

// pack keeps the checkpoint of a log that has no reader in memory, until the storage has it.
func (f *Follower) pack(e *entry, saved *Checkpoint) {
	stored, err := checkpoint.EncodeCompressed(saved)
	if err != nil {
		f.health.Warn("A log's state cannot be kept. If the log grows, some of it is read again.", zap.String("source", e.id.Path()), zap.Error(err))
		return
	}
	e.packed = stored
	if f.saver.store != nil {
		f.saver.packed = append(f.saver.packed, e)
	}
}

// checkpointOf returns a copy of a log's latest state, wherever it is, or nil if nothing has been read of it.
func (f *Follower) checkpointOf(ctx context.Context, e *entry) (*Checkpoint, error) {
	if e.reader != nil {
		return checkpoint.Copy(e.reader.checkpoint())
	}
	if e.packed != nil {
		saved := &Checkpoint{}
		return saved, checkpoint.Decode(e.packed, saved)
	}
	if f.saver.store == nil || f.saver.forgotten[e.id] {
		return nil, nil
	}
	saved, err := checkpoint.Load[Checkpoint](ctx, f.saver.store, logKey(e.id))
	if err != nil {
		return nil, fmt.Errorf("loading the state of %s: %w", e.id.Path(), err)
	}
	return saved, nil
}

func (f *Follower) saveIfDue(ctx context.Context) {
	if f.saver.store.Due(time.Now()) {
		f.save(ctx, false)
	}
}

// save writes the checkpoints that are due. The last save writes all, and takes along what the next consumer has not.
func (f *Follower) save(ctx context.Context, last bool) {
	s := &f.saver
	began := time.Now()
	var due []*reader
	for _, r := range f.readers {
		lastChance := last && r.dirty
		if lastChance || r.saveIsDue(began) {
			due = append(due, r)
		}
	}
	if !s.store.Save(ctx, last, func() error { return f.write(ctx, due) }) {
		return
	}
	for _, r := range due {
		r.saveState = saveState{savedAt: began, savedBytes: r.savedBytes}
	}
	for _, e := range s.packed {
		e.packed = nil
	}
	s.packed = nil
	s.index = index{marked: true}
	clear(s.forgotten)
}

// write puts the index last: a log that it lists and that has no checkpoint is read from its beginning, whatever start_at says.
func (f *Follower) write(ctx context.Context, readers []*reader) error {
	s := &f.saver
	written := map[tail.ID]bool{}
	put := func(id tail.ID, stored []byte) error {
		written[id] = true
		return s.store.PutEncoded(ctx, logKey(id), stored)
	}
	for _, e := range s.packed {
		if e.packed == nil { // it has been woken or forgotten since
			continue
		}
		if err := put(e.id, e.packed); err != nil {
			return err
		}
	}
	for _, r := range readers {
		stored, err := r.encode()
		if err != nil {
			return fmt.Errorf("encoding the state of %s: %w", r.entry.id.Path(), err)
		}
		r.savedBytes = len(stored)
		if err := put(r.entry.id, stored); err != nil {
			return err
		}
	}
	for id := range s.forgotten {
		if !written[id] {
			s.store.Delete(logKey(id))
		}
	}
	return f.putIndex(ctx)
}
