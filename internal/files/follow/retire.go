package follow

import (
	"context"
	"slices"
	"time"

	"github.com/otelcol-vllm/otelcol-vllm/internal/limit"
)

const (
	// An ended server's series go on for endedGrace, and a failed one's for failedGrace, so that its alert keeps firing.
	endedGrace, failedGrace = time.Hour, 24 * time.Hour
	// foreignGrace is for a log in which no server has started so far.
	foreignGrace = 10 * time.Minute
	// A plain file's server that has been quiet for longQuiet may be idle, or may have been killed.
	longQuiet = 24 * time.Hour
)

// bounds say when logs are retired before their time.
type bounds struct {
	// lingering bounds the readers of ended and long-quiet servers, and foreign those of quiet logs with no server.
	lingering, foreign int
	// Past servers, the quietest of any kind make room for new ones.
	servers int
}

var defaultBounds = bounds{lingering: 256, foreign: 64, servers: limit.MaxServers - 2*mostAdmitted}

// atRest reports whether the log has been read to its end, and nothing of it is due.
func (r *reader) atRest() bool {
	return !r.behind && !r.initial && !r.inLongLine() && !r.rebuilding() && !r.log.Unfinished() && r.log.Fault() == nil && r.log.Matched() > 0
}

// finished reports whether nothing more is expected of the log.
func (r *reader) finished(now time.Time) bool {
	quiet := now.Sub(r.active)
	switch {
	case r.retired:
		return true
	case r.held > 0: // without storage, a stop gives out the unfinished line
		return false
	case r.source.Servers() == 0:
		return quiet >= foreignGrace
	case r.source.Down():
		return quiet >= failedGrace && r.source.Ended()
	}
	return quiet >= endedGrace && r.source.Ended()
}

// lingers reports whether a log with servers may be finished. A pod's files go when it does.
func (r *reader) lingers(now time.Time) bool {
	if r.retired || r.source.Ended() {
		return true
	}
	return r.entry.id.Base != "" && now.Sub(r.active) >= longQuiet
}

// excess returns the readers that are over the bounds. It takes those that have been quiet longest, and the failed last.
func (f *Follower) excess(now time.Time) []*reader {
	if len(f.readers) <= min(f.most.lingering, f.most.foreign) && f.engine.Servers() <= f.most.servers {
		return nil
	}
	var foreign, lingering, failed, others []*reader
	for _, r := range f.readers {
		switch {
		case !r.atRest(), r.isWatched():
		case r.source.Servers() == 0:
			// One that is being written to would only be woken again.
			if !r.grew {
				foreign = append(foreign, r)
			}
		case r.lingers(now) && r.source.Down():
			failed = append(failed, r)
		case r.lingers(now):
			lingering = append(lingering, r)
		default:
			others = append(others, r)
		}
	}
	over := f.engine.Servers() - f.most.servers
	tooMany := max(over, len(lingering)+len(failed)-f.most.lingering)
	ended := quietest(lingering, tooMany)
	ended = slices.Concat(ended, quietest(failed, tooMany-len(ended)))
	return slices.Concat(quietest(foreign, len(foreign)-f.most.foreign), ended, quietest(others, over-len(ended)))
}

func quietest(readers []*reader, n int) []*reader {
	if n <= 0 {
		return nil
	}
	slices.SortFunc(readers, func(a, b *reader) int { return a.active.Compare(b.active) })
	return readers[:min(n, len(readers))]
}

// collectAndRetire sends the metrics of all servers, which for the finished ones is the last time.
// It reports false if it was made to give up.
func (f *Follower) collectAndRetire(ctx context.Context, now time.Time) bool {
	var finished []*reader
	for _, r := range f.readers {
		if r.atRest() && !r.isWatched() && r.finished(now) {
			finished = append(finished, r)
		}
	}
	finished = f.prepare(finished, now)
	return f.collect(ctx, f.readers) && f.retire(ctx, finished) && f.retireExcess(ctx, now)
}

// retireExcess reports false if it was made to give up.
func (f *Follower) retireExcess(ctx context.Context, now time.Time) bool {
	readers := f.prepare(f.excess(now), now)
	if len(readers) == 0 {
		return true
	}
	return f.collect(ctx, readers) && f.retire(ctx, readers)
}

// prepare stamps the logs, and returns those that had not grown by then. It gives out what ended servers have open.
func (f *Follower) prepare(readers []*reader, now time.Time) []*reader {
	return slices.DeleteFunc(readers, func(r *reader) bool {
		stamp, err := f.finder.Stamp(r.entry.id)
		if err != nil || !r.log.AtRest(now) {
			return true
		}
		r.entry.stamp = stamp.Hash
		r.retiring = true
		if r.held == 0 && r.source.Servers() > 0 && r.source.Ended() {
			r.end(now)
		}
		return false
	})
}

// retire follows prepare and collect. It reports false if it was made to give up.
func (f *Follower) retire(ctx context.Context, readers []*reader) bool {
	for _, r := range readers {
		e := r.entry
		e.files = r.log.Matched()
		e.servers = r.source.Servers()
		if r.retired {
			r.source.Discard()
		} else {
			r.source.Retire(time.Now())
		}
		r.retired = true
		f.pack(e, r.checkpoint())
		f.detach(e, retired)
	}
	f.removeDetached()
	return f.deliver(ctx)
}

// Each log without a reader is checked for a change once in a sweep, which takes sweepStep for each, within bounds.
const sweepStep, shortestSweep, longestSweep = 3 * time.Millisecond, time.Second, 10 * time.Second

// sweep is a round of those checks.
type sweep struct {
	began   time.Time
	entries []*entry
	done    int
}

// sweepOn checks the logs whose time has come.
func (f *Follower) sweepOn(now time.Time) {
	s := &f.sweep
	length := min(max(sweepStep*time.Duration(len(s.entries)), shortestSweep), longestSweep)
	share := min(now.Sub(s.began).Seconds()/length.Seconds(), 1)
	for ; s.done < int(share*float64(len(s.entries))); s.done++ {
		f.check(s.entries[s.done], now)
	}
	if share < 1 {
		return
	}
	*s = sweep{began: now, entries: s.entries[:0]}
	f.found = slices.DeleteFunc(f.found, func(e *entry) bool { return e.stage == forgotten })
	// In the same order each time, no log waits for two sweeps. In this order, the processor's caches help too.
	for _, e := range f.found {
		if e.stage == retired || e.stage == tooOld {
			s.entries = append(s.entries, e)
		}
	}
}

// checkRetired finds the logs that changed while the Collector was down.
func (f *Follower) checkRetired(now time.Time) {
	for _, e := range f.entries {
		f.check(e, now)
	}
}

// check queues a log that has no reader if its files have changed, and forgets it once they are gone.
func (f *Follower) check(e *entry, now time.Time) {
	if e.stage != retired && e.stage != tooOld {
		return
	}
	stamp, err := f.finder.Stamp(e.id)
	switch {
	case err != nil: // the scan says so
	case stamp.Files > 0:
		e.missing = time.Time{}
		if e.stage == retired {
			e.files = stamp.Files
		}
		if stamp.Hash != e.stamp {
			f.enqueue(e)
		}
	case e.missing.IsZero():
		e.missing = now
	case now.Sub(e.missing) >= e.id.GoneAfter():
		f.forget(e)
	}
}
