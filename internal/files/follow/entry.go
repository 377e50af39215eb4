package follow

import (
	"context"
	"slices"
	"time"

	"go.uber.org/zap"

	"github.com/otelcol-vllm/otelcol-vllm/internal/files/tail"
)

const (
	// Searching is spaced so that it takes at most one part in scanShare of a core, up to the longest gap.
	scanShare, longestScanGap = 400, 5 * time.Second
	// mostAdmitted logs get a reader in one poll.
	mostAdmitted = 128
	// A log waits while this many others are behind, so that a backlog's servers come and go a few at a time.
	// One that was written recently may be a live server's, and waits only for far more.
	mostBehind, mostBehindForRecent = 16, 512
	recently                        = 10 * time.Minute
)

// stage is where an entry is between being found and being forgotten.
type stage uint8

const (
	// waiting is for a reader.
	waiting stage = iota
	following
	// retired and tooOld logs are only checked for a change. Nothing has been read of one that is too old.
	retired
	tooOld
	forgotten
)

// entry is all that a log costs while it has no reader.
type entry struct {
	id     tail.ID
	stage  stage
	reader *reader
	// history is set for a log that was there at the first start, and initial for one that was there at this start.
	history, initial bool
	// page is that of the index.
	page uint8
	// stamp and modified are from the latest look at the files, and missing is since when there has been none.
	stamp             uint64
	modified, missing time.Time
	// files and servers are counts of a retired log.
	files, servers int
	// packed is the checkpoint, compressed, unless the storage holds it.
	packed  []byte
	watched *watched
}

// discover finds the logs that are new or have changed, and gives readers to some.
func (f *Follower) discover(ctx context.Context, now time.Time) {
	var err error
	if !now.Before(f.nextScan) || f.finder.Regrouped() {
		err = f.scan(ctx, now)
	}
	f.sweepOn(now)
	if err == nil {
		err = f.admit(ctx, now)
	}
	f.saver.cannotLoad = err != nil
	if err != nil {
		f.health.Warn("Saved state cannot be read, so a new file waits.", zap.Error(err))
	}
}

func (f *Follower) scan(ctx context.Context, now time.Time) error {
	ids, fault := f.finder.Scan()
	f.scanFault = fault
	ids = slices.DeleteFunc(ids, f.knows)
	f.nextScan = now.Add(min(scanShare*time.Since(now), longestScanGap))

	firstStart := !f.scanned && !f.saver.resumed
	moves := regrouping{Follower: f, formers: map[tail.ID]*Checkpoint{}}
	for _, id := range ids {
		if f.knows(id) {
			continue
		}
		e := &entry{id: id, history: firstStart && f.cfg.Start != Skip}
		if err := moves.takeOver(ctx, e); err != nil {
			return err
		}
		f.register(e)
		if firstStart && f.cfg.Start == Skip {
			f.skipToEnd(e)
		}
	}
	moves.dropEmptied()
	if len(ids) > 0 || !f.scanned {
		if err := f.joinStreams(ctx); err != nil {
			return err
		}
	}
	if !f.scanned {
		f.checkRetired(now)
	}
	f.scanned = true
	return nil
}

// knows also holds for a NAME.err that is left of a log of NAME.out.
func (f *Follower) knows(id tail.ID) bool {
	if f.entries[id] != nil {
		return true
	}
	stdout, ok := id.Stdout()
	return ok && f.entries[stdout] != nil
}

func (f *Follower) register(e *entry) {
	e.page = pageOf(e.id)
	f.entries[e.id] = e
	f.found = append(f.found, e)
	f.saver.touch(e)
	if e.stage == waiting {
		f.enqueue(e)
	}
}

func (f *Follower) enqueue(e *entry) {
	e.stage = waiting
	e.initial = !f.scanned
	e.modified = time.Time{}
	f.waiting = append(f.waiting, e)
}

// skipToEnd gives a log a checkpoint at its present end.
func (f *Follower) skipToEnd(e *entry) {
	stamp, _ := f.finder.Stamp(e.id) // the reader will say why it fails
	log := f.finder.NewLog(e.id)
	defer log.Close()
	settle(log)
	log.SkipToEnd()
	source := f.engine.NewSource(f.identity(e.id), false, stamp.Modified, time.Now())
	f.pack(e, &Checkpoint{Position: log.Position(), State: source})
}

// settle finds a log's files, and waits a moment for those that are moving.
func settle(log *tail.Log) {
	const tries = 10
	for range tries {
		if log.Look(time.Now()) {
			return
		}
		time.Sleep(time.Millisecond) // a rotation is over in no time
	}
}

// admit gives readers to the waiting logs that were written last.
func (f *Follower) admit(ctx context.Context, now time.Time) error {
	f.sortWaiting()
	defer f.orderReaders(len(f.readers))
	behind := f.countBehind()
	for admitted := 0; admitted < mostAdmitted && len(f.waiting) > 0; admitted++ {
		e := f.waiting[len(f.waiting)-1]
		if !f.hasRoomFor(e, behind) {
			break
		}
		if err := f.wake(ctx, e, now); err != nil {
			return err
		}
		f.waiting = f.waiting[:len(f.waiting)-1]
	}
	return nil
}

// orderReaders orders those that are new, from an index on.
func (f *Follower) orderReaders(from int) {
	admitted := slices.Clone(f.readers[from:])
	tail.OldestPodsFirst(f.finder, admitted, func(r *reader) tail.ID { return r.entry.id })
	f.mu.Lock()
	defer f.mu.Unlock()
	copy(f.readers[from:], admitted)
}

func (f *Follower) hasRoomFor(e *entry, behind int) bool {
	if time.Since(e.modified) < recently {
		return behind < mostBehindForRecent
	}
	return behind < mostBehind
}

// sortWaiting puts the entries that have come since the last call in their places.
func (f *Follower) sortWaiting() {
	f.waiting = slices.DeleteFunc(f.waiting, func(e *entry) bool { return e.stage != waiting })
	sorted := true
	for _, e := range f.waiting {
		if !e.modified.IsZero() {
			continue
		}
		sorted = false
		stamp, _ := f.finder.Stamp(e.id) // the reader will say why it fails
		e.modified = stamp.Modified
		if e.modified.IsZero() { // it is empty or gone, and soon dealt with
			e.modified = time.Now()
		}
	}
	if !sorted {
		slices.SortStableFunc(f.waiting, func(a, b *entry) int { return a.modified.Compare(b.modified) })
	}
}

// wake gives an entry its reader, unless it is too old to be read.
func (f *Follower) wake(ctx context.Context, e *entry, now time.Time) error {
	saved, err := f.checkpointOf(ctx, e)
	if err != nil {
		return err
	}
	stamp, fault := f.finder.Stamp(e.id)
	if saved == nil && fault == nil && f.isTooOld(stamp, now) {
		e.stage = tooOld
		e.stamp = stamp.Hash
		return nil
	}
	e.stage = following
	e.reader = f.newReader(e, saved, stamp.Modified, now)
	e.packed = nil
	f.mu.Lock()
	defer f.mu.Unlock()
	f.readers = append(f.readers, e.reader)
	return nil
}

func (f *Follower) isTooOld(stamp tail.Stamp, now time.Time) bool {
	maxAge := f.cfg.ExcludeOlderThan
	return maxAge > 0 && !stamp.Modified.IsZero() && now.Sub(stamp.Modified) > maxAge
}

// detach closes an entry's reader, whose source has been closed or retired. removeDetached follows.
func (f *Follower) detach(e *entry, next stage) {
	if r := e.reader; r != nil {
		r.log.Close()
		f.held -= r.held
	}
	e.reader = nil
	e.stage = next
	f.saver.touch(e)
}

func (f *Follower) removeDetached() {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.readers = slices.DeleteFunc(f.readers, func(r *reader) bool { return r.entry.reader != r })
}

// forget drops a log with all that is saved of it. removeDetached follows.
func (f *Follower) forget(e *entry) {
	f.detach(e, forgotten)
	e.packed = nil
	delete(f.entries, e.id)
	f.finder.Forget(e.id)
	f.saver.forget(e.id)
}

// forgetGone flushes the servers whose files were deleted. It reports false if it was made to give up.
func (f *Follower) forgetGone(ctx context.Context) bool {
	var gone []*reader
	now := time.Now()
	for _, r := range f.readers {
		if !r.behind && r.log.Gone(now) {
			r.end(now)
			gone = append(gone, r)
		}
	}
	if len(gone) == 0 {
		return true
	}
	// Their last totals go the way of any others, so that a crash cannot repeat a zero point.
	if !f.collect(ctx, gone) {
		return false
	}
	for _, r := range gone {
		if r.silent() {
			r.source.Discard()
		} else {
			r.source.Close(time.Now(), true)
		}
		f.forget(r.entry)
	}
	f.removeDetached()
	return true
}
