package follow

import (
	"context"
	"fmt"
	"time"

	"go.uber.org/zap"

	"github.com/otelcol-vllm/otelcol-vllm/internal/files/checkpoint"
	"github.com/otelcol-vllm/otelcol-vllm/internal/files/tail"
	"github.com/otelcol-vllm/otelcol-vllm/internal/selftelemetry"
	"github.com/otelcol-vllm/otelcol-vllm/internal/state"
)

// The keys here and in index.go are part of the stored format.
const unsentKey = "unsent"

func logKey(id tail.ID) string { return "source/" + id.Path() }

const (
	// Saving is spaced so that it takes at most one part in saveShare of a core, within these bounds.
	saveShare                       = 100
	shortestSaveGap, longestSaveGap = time.Second, 10 * time.Second
	// foreignSaveGap is for logs that are not vLLM's. Reading some of one again does no harm.
	foreignSaveGap = 30 * time.Second
	// A checkpoint above smallCheckpoint waits for the longest gap, unless the log has grown by a quarter of its size.
	smallCheckpoint = 16 << 10
)

type saver struct {
	// store is nil without `storage`.
	store *checkpoint.Store
	// resumed is set if an earlier run of the Collector saved its state.
	resumed bool
	// hasUnsent is set while the storage holds batches from the last stop.
	hasUnsent bool
	// cannotLoad is set while the storage fails to give a checkpoint.
	cannotLoad bool
	next       time.Time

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
	return now.Sub(r.savedAt) >= longestSaveGap
}

// encode compresses a checkpoint that is about to be replaced by a retired one: file_storage keeps the room that a value once took.
func (r *reader) encode() ([]byte, error) {
	if r.retiring {
		return checkpoint.EncodeCompressed(r.snapshot())
	}
	return checkpoint.Encode(r.snapshot())
}

func (s *saver) forget(id tail.ID) {
	if s.store != nil {
		s.forgotten[id] = true
	}
}

// pack keeps the checkpoint of a log that has no reader in memory, until the storage has it.
func (f *Follower) pack(e *entry, saved *state.Checkpoint) {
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

// checkpointOf returns a log's latest state, wherever it is, or nil if nothing has been read of it.
func (f *Follower) checkpointOf(ctx context.Context, e *entry) (*state.Checkpoint, error) {
	if e.reader != nil {
		return e.reader.snapshot(), nil
	}
	if e.packed != nil {
		saved := &state.Checkpoint{}
		return saved, checkpoint.Decode(e.packed, saved)
	}
	if f.saver.store == nil || f.saver.forgotten[e.id] {
		return nil, nil
	}
	saved, err := checkpoint.Load[state.Checkpoint](ctx, f.saver.store, logKey(e.id))
	if err != nil {
		return nil, fmt.Errorf("loading the state of %s: %w", e.id.Path(), err)
	}
	return saved, nil
}

func (f *Follower) restore(ctx context.Context) error {
	s := &f.saver
	if s.store == nil {
		return nil
	}
	unsent, err := checkpoint.Load[state.Unsent](ctx, s.store, unsentKey)
	if err == nil && unsent != nil {
		s.hasUnsent = true
		err = f.sender.Restore(unsent)
	}
	if err != nil {
		return fmt.Errorf("loading unsent telemetry: %w", err)
	}
	if err := f.loadIndex(ctx); err != nil {
		return fmt.Errorf("loading saved state: %w", err)
	}
	return nil
}

func (f *Follower) saveIfDue(ctx context.Context) {
	if f.saver.hasUnsent || !time.Now().Before(f.saver.next) {
		f.save(ctx, false)
	}
}

// save writes the checkpoints that are due. The last save writes all, and takes along what the next consumer has not.
func (f *Follower) save(ctx context.Context, last bool) {
	s := &f.saver
	if s.store == nil {
		return
	}
	began := time.Now()
	var due []*reader
	for _, r := range f.readers {
		lastChance := last && r.dirty
		if lastChance || r.saveIsDue(began) {
			due = append(due, r)
		}
	}
	err := f.write(ctx, due, last)
	s.next = time.Now().Add(min(max(shortestSaveGap, saveShare*time.Since(began)), longestSaveGap))
	f.health.Status.Set(selftelemetry.Storage, err)
	if err != nil {
		s.store.Rollback()
		f.health.Warn("State cannot be saved. After a restart, what came since the last checkpoint is read again.", zap.Error(err))
		return
	}
	for _, r := range due {
		r.saveState = saveState{savedAt: began, savedBytes: r.savedBytes}
	}
	for _, e := range s.packed {
		e.packed = nil
	}
	s.packed = nil
	s.hasUnsent = false
	s.index = index{marked: true}
	clear(s.forgotten)
}

// write may take several commits, so its order matters. What is unsent goes first: no offset may pass it. The index
// goes last: a log that it lists and that has no checkpoint is read from its beginning, whatever start_at says.
func (f *Follower) write(ctx context.Context, readers []*reader, last bool) error {
	s := &f.saver
	if err := f.putUnsent(last); err != nil {
		return err
	}
	written := map[tail.ID]bool{}
	put := func(id tail.ID, stored []byte) error {
		written[id] = true
		s.store.PutEncoded(logKey(id), stored)
		if s.store.Full() {
			return s.store.Commit(ctx)
		}
		return nil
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
	if err := f.putIndex(); err != nil {
		return err
	}
	return s.store.Commit(ctx)
}

func (f *Follower) putUnsent(last bool) error {
	if !last || f.sender.Pending.Empty() {
		if f.saver.hasUnsent {
			f.saver.store.Delete(unsentKey)
		}
		return nil
	}
	unsent, err := f.sender.Snapshot()
	if err != nil {
		return err
	}
	return f.saver.store.Put(unsentKey, unsent)
}
