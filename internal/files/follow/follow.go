// Package follow is the receiver's loop: find files, read them, deliver, checkpoint.
//
// One goroutine does all of it, so a checkpoint always falls between two
// lines, and after everything that came from the lines before it was delivered.
//
// Each log that is known has an entry. A log that is being followed also has a reader, which holds its files and its
// servers. A finished log is retired: it keeps only its entry and its checkpoint, and is woken when its files change.
package follow

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"runtime/debug"
	"sync"
	"sync/atomic"
	"time"

	"go.uber.org/zap"

	"github.com/otelcol-vllm/otelcol-vllm/internal/config"
	"github.com/otelcol-vllm/otelcol-vllm/internal/engine"
	"github.com/otelcol-vllm/otelcol-vllm/internal/files/checkpoint"
	"github.com/otelcol-vllm/otelcol-vllm/internal/files/tail"
	"github.com/otelcol-vllm/otelcol-vllm/internal/otlp/deliver"
	"github.com/otelcol-vllm/otelcol-vllm/internal/selftelemetry"
	"github.com/otelcol-vllm/otelcol-vllm/internal/vllm/syntax"
)

const (
	// roundTime is shared by the logs that are behind, before the others are looked at again.
	roundTime = 200 * time.Millisecond
	// signalsReady holds back `caught up`. Scripts answer that line with SIGTERM,
	// which kills a Collector that is still starting its other components.
	signalsReady = 300 * time.Millisecond
)

// Start says what to do with the lines that are there at the first start.
type Start uint8

// The choices.
const (
	// Send converts them like any others.
	Send Start = iota
	// Learn takes the servers' state from them, and sends the events about the servers. It counts nothing.
	Learn
	// Skip does not read them.
	Skip
)

// Config says what to follow.
type Config struct {
	Include, Exclude []string
	// ExcludeOlderThan leaves out the files that were last written longer ago, unless it is zero.
	ExcludeOlderThan time.Duration
	Start            Start
	PollInterval     time.Duration
	MaxLineBytes     int
	// Lag is how long the end of a job's .err waits for its .out.
	Lag        time.Duration
	Conversion *config.Config
	// Watcher is nil in a Collector.
	Watcher Watcher
}

// Follower runs the loop.
type Follower struct {
	cfg    Config
	host   string
	engine *engine.Engine
	sender *deliver.Sender
	health *selftelemetry.Reporter
	finder *tail.Finder
	saver  saver
	// stop is closed when the loop is to end.
	stop <-chan struct{}

	entries map[tail.ID]*entry
	// found holds the entries in the order in which they came, and the forgotten ones until the next sweep.
	found []*entry
	// waiting holds the entries that are to get a reader, the most urgent last.
	waiting []*entry
	sweep   sweep
	most    bounds
	// mu guards readers against the callbacks of our own telemetry.
	mu      sync.Mutex
	readers []*reader
	// held is the number of bytes in all unfinished lines.
	held int
	// current is when every log was last at its end, in Unix nanoseconds.
	current atomic.Int64

	scanFault                        error
	scanned, caughtUp                bool
	opened, nextScan, nextCollection time.Time
}

// New returns a follower that has not looked at any file yet.
func New(cfg Config, eng *engine.Engine, sender *deliver.Sender, reporter *selftelemetry.Reporter) *Follower {
	host, _ := os.Hostname() // without one, the path alone names a server
	f := &Follower{cfg: cfg, host: host, engine: eng, sender: sender, health: reporter, entries: map[tail.ID]*entry{}, most: defaultBounds}
	f.finder = tail.NewFinder(tail.Options{
		Include:      cfg.Include,
		Exclude:      cfg.Exclude,
		MaxAge:       cfg.ExcludeOlderThan,
		MaxLineBytes: cfg.MaxLineBytes,
		Lag:          cfg.Lag,
		Unreadable:   f.tellUnreadable,
		Glance:       eng.Glance,
		MayLaunch:    syntax.MayHoldLaunch,
	})
	f.saver.forgotten = map[tail.ID]bool{}
	f.current.Store(time.Now().UnixNano())
	return f
}

// Open loads what store holds, which may be nil, and finds the files that are there at the start.
func (f *Follower) Open(ctx context.Context, store *checkpoint.Saver) error {
	f.saver.store = store
	for _, pattern := range f.cfg.Include {
		if correction := tail.Correction(pattern); correction != "" {
			f.health.Logger().Warn("A pattern in `include` matches no file. " + correction + ".")
		}
	}
	if err := f.loadIndex(ctx); err != nil {
		return fmt.Errorf("loading saved state: %w", err)
	}
	err := f.scan(ctx, time.Now())
	if err == nil {
		err = f.admit(ctx, time.Now())
	}
	if err != nil {
		f.closeFiles()
		return err
	}
	f.opened = time.Now()
	f.nextCollection = f.opened.Add(f.cfg.Conversion.CollectionInterval)
	return nil
}

// Run follows the files until stop is closed. Ending ctx gives up on a consumer that does not take what is left.
func (f *Follower) Run(ctx context.Context, stop <-chan struct{}) {
	defer f.closeFiles()
	f.stop = stop
	timer := time.NewTimer(0)
	defer timer.Stop()
	for !f.stopping() {
		hurry := f.poll(ctx)
		if f.cfg.Watcher != nil {
			hurry = f.cfg.Watcher.Polled(f.caughtUp) || hurry
		}
		switch {
		case ctx.Err() != nil:
			<-stop
		case !hurry:
			timer.Reset(min(f.cfg.PollInterval, time.Until(f.nextCollection)))
			select {
			case <-stop:
			case <-timer.C:
			}
		}
	}
	f.finish(ctx)
}

func (f *Follower) stopping() bool {
	select {
	case <-f.stop:
		return true
	default:
		return false
	}
}

// progress is where the logs stand after a round of turns.
type progress struct {
	// behind is set if a log has unread lines, and hurry if they can be read at once.
	behind, hurry bool
	// initial is set until the logs that were there at the start have been read to their ends.
	initial bool
	fault   error
}

// poll gives each log a turn, and reports whether there is more to read at once.
func (f *Follower) poll(ctx context.Context) (hurry bool) {
	began := time.Now()
	if !f.deliver(ctx) {
		return false
	}
	f.discover(ctx, began)
	p, ok := f.takeTurns(ctx)
	if !ok || !f.forgetGone(ctx) {
		return false
	}
	f.health.Status.Set(selftelemetry.Files, p.fault)
	if !p.behind {
		f.current.Store(began.UnixNano())
	}
	justCaughtUp := !f.caughtUp && !p.initial && time.Since(f.opened) >= signalsReady
	if now := time.Now(); justCaughtUp || !now.Before(f.nextCollection) {
		f.nextCollection = now.Add(f.cfg.Conversion.CollectionInterval)
		ok = f.collectAndRetire(ctx, now)
	} else {
		ok = f.retireExcess(ctx, now) && f.deliver(ctx)
	}
	if !ok {
		return false
	}
	f.saveIfDue(ctx)
	if justCaughtUp {
		f.announce()
		f.releaseMemory()
	}
	return p.hurry
}

// takeTurns reports false if it was made to give up, or to stop.
func (f *Follower) takeTurns(ctx context.Context) (p progress, ok bool) {
	turnTime := roundTime / time.Duration(max(1, f.countBehind()))
	p.fault = f.scanFault
	for _, r := range f.readers {
		r.turn(ctx, time.Now(), turnTime)
		if !f.deliverIfFull(ctx) || f.stopping() {
			return p, false
		}
		progressing := r.behind && !r.quiet
		p.behind = p.behind || r.behind
		p.hurry = p.hurry || progressing
		p.initial = p.initial || r.initial
		p.fault = cmp.Or(p.fault, r.log.Fault())
	}
	for _, e := range f.waiting {
		p.behind = true
		p.initial = p.initial || e.initial
	}
	if len(f.waiting) > 0 && !f.saver.cannotLoad && f.hasRoomFor(f.waiting[len(f.waiting)-1], f.countBehind()) {
		p.hurry = true
	}
	return p, true
}

// countBehind leaves out the logs that cannot be read on for now.
func (f *Follower) countBehind() (n int) {
	for _, r := range f.readers {
		if r.behind && !r.quiet {
			n++
		}
	}
	return n
}

// deliver reports false if it was made to give up.
func (f *Follower) deliver(ctx context.Context) bool {
	f.engine.Outbox.MoveTo(&f.sender.Pending)
	return f.sender.Flush(ctx) == nil
}

func (f *Follower) deliverIfFull(ctx context.Context) bool {
	if ctx.Err() != nil {
		return false
	}
	return !f.engine.Outbox.Full() || f.deliver(ctx)
}

// collect sends the metrics that bear the Collector's time. It reports false if it was made to give up.
func (f *Follower) collect(ctx context.Context, readers []*reader) bool {
	if !f.deliver(ctx) {
		return false
	}
	now := time.Now()
	for _, r := range readers {
		r.collect(now)
	}
	// Saved first, a cumulative counter can never be sent lower after a crash, nor its zero point twice.
	if f.cfg.Conversion.Temporality == config.TemporalityCumulative {
		f.save(ctx, false)
	} else {
		f.saver.store.Hurry()
	}
	return f.deliver(ctx)
}

func (f *Follower) announce() {
	f.caughtUp = true
	var files, servers int
	for _, e := range f.entries {
		if e.reader == nil {
			files += e.files
			servers += e.servers
		} else {
			files += e.reader.log.Matched()
			servers += e.reader.source.Servers()
		}
	}
	logger := f.health.Logger()
	if len(f.entries) == 0 {
		logger.Warn("No file matches `include`. Check the patterns, and that the folder is mounted and readable. Files that appear later will be read.",
			zap.Strings("include", f.cfg.Include), zap.Strings("exclude", f.cfg.Exclude))
	} else if files > 0 && servers == 0 && f.cfg.Start != Skip {
		logger.Warn("No file looks like vLLM's so far. Check `include`, and set `line_prefix` if something unusual wraps each line.",
			zap.Strings("include", f.cfg.Include))
	}
	fields := []zap.Field{zap.Int("files", files), zap.Int("servers", servers)}
	if n := f.engine.PassedOver(); n > 0 {
		fields = append(fields, zap.Int("requests_passed_over", n), zap.String("to_send_them", "set `storage`, or `start_at: beginning`"))
	}
	logger.Info("caught up", fields...)
}

// releaseMemory gives back what the first reading of many logs took. An idle process collects garbage so rarely
// that Go would hold it for minutes.
func (f *Follower) releaseMemory() {
	const many = 1000
	if len(f.entries) >= many {
		debug.FreeOSMemory()
	}
}

// finish reads what was written up to now, and flushes. With storage, what is open is saved instead.
func (f *Follower) finish(ctx context.Context) {
	const lastReads, lastTurn = 2 * time.Second, 500 * time.Millisecond
	f.stop = nil
	f.deliver(ctx)
	began := time.Now()
	for _, r := range f.readers {
		if ctx.Err() != nil || time.Since(began) >= lastReads {
			break
		}
		if f.saver.store == nil {
			r.log.StopWaiting()
		}
		r.quiet = false
		r.turn(ctx, time.Now(), lastTurn)
	}
	for _, r := range f.readers {
		if r.silent() {
			continue
		}
		if now := time.Now(); f.saver.store == nil {
			r.end(now)
			r.source.Close(now, r.stale(now))
		} else {
			r.source.Pause(now, r.stale(now))
		}
		r.dirty = true
		f.deliverIfFull(ctx)
	}
	if !f.deliver(ctx) && f.saver.store == nil {
		f.health.Logger().Warn("The next consumer did not take the last data before shutdown, so it was dropped. With `storage` it would be kept.")
	}
	f.save(context.WithoutCancel(ctx), true)
}

func (f *Follower) closeFiles() {
	for _, r := range f.readers {
		r.log.Close()
	}
}

// Backlog is the number of unread bytes in the logs that are being followed. It may be called at any time.
func (f *Follower) Backlog() (bytes int64) {
	f.mu.Lock()
	defer f.mu.Unlock()
	for _, r := range f.readers {
		bytes += r.log.Backlog()
	}
	return bytes
}

// Lag is the time since every file was last read to its end. It may be called at any time.
func (f *Follower) Lag() time.Duration { return time.Since(time.Unix(0, f.current.Load())) }
