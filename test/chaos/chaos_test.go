//go:build soak

// Package chaos kills and restarts the built Collector, rotates its files and
// takes its back end away, and checks that the totals come out as if none of
// that had happened. docs/testing.md describes the method.
package chaos

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/otelcol-vllm/otelcol-vllm/internal/testutil/harness"
)

var (
	seed      = flag.Uint64("seed", 1, "decides what is written, and when files rotate and the Collector dies")
	kills     = flag.Int("kills", 100, "least number of SIGKILLs")
	rotations = flag.Int("rotations", 100, "least number of rotations of each kind")
	outage    = flag.Duration("outage", time.Minute, "how long the back end is away")
)

const (
	tick = 100 * time.Millisecond
	// patience only ends a wait that would never end.
	patience = time.Minute
	// stalledFor is shorter than the full outage, which must not look like a stall.
	stalledFor    = 45 * time.Second
	killsPerRound = 10
	stopsPerRound = 4
)

func TestChaos(t *testing.T) {
	t.Logf("seed %d, rotating with %s", *seed, rotatorName())
	began := time.Now()
	w := newWorld(t)

	w.round("outage", w.longOutage)
	for w.collector.kills < *kills {
		w.round("SIGKILL", w.killRepeatedly)
		w.round("shutdown", w.stopRepeatedly)
	}
	for !w.rotatedEnough() {
		w.round("shutdown", w.stopRepeatedly)
	}
	w.requireDeletedPodsForgotten()

	t.Logf("%s: %d SIGKILLs, %d shutdowns, one outage of %s, %d container restarts, %d pods deleted",
		time.Since(began).Round(time.Second), w.collector.kills, w.collector.stops, *outage, w.rotating[2].restarts, len(w.deleted))
	for _, s := range w.rotating {
		t.Logf("%d rotations by %s, %d of them while the Collector was down", s.rotations, s.files.kind(), s.rotationsWhileDown)
	}
	t.Logf("%d counters exact; %d spans and events, none missing; %d sent again, all in rounds with a SIGKILL",
		len(w.ledger.wantTotals), w.ledger.items, w.ledger.duplicates)
}

// world is the servers, the Collector and the back end. One goroutine moves them all, a tick at a time.
type world struct {
	t         *testing.T
	rand      *rand.Rand
	dir       string
	now       time.Time
	ledger    *ledger
	sink      *harness.Sink
	collector *collector

	rotating []*server // one for each kind of rotation
	twin     *server   // writes the same bytes as the kubelet's server
	visitor  *server   // a pod that is written to for one round
	doomed   *server   // the last round's visitor, until it is deleted
	deleted  []string
	rounds   int
}

func newWorld(t *testing.T) *world {
	w := &world{t: t, rand: rand.New(rand.NewPCG(*seed, 0)), dir: t.TempDir(), now: time.Now().Truncate(time.Second), ledger: newLedger()}
	var err error
	w.sink, err = harness.NewSink(w.ledger)
	require.NoError(t, err)
	t.Cleanup(func() { w.sink.Close() })

	w.rotating = []*server{
		w.newServer(1, newRotatedFile(t, filepath.Join(w.dir, "plain", "renamed.log"), byRename)),
		w.newServer(2, newRotatedFile(t, filepath.Join(w.dir, "plain", "truncated.log"), byCopyTruncate)),
		w.newServer(3, newPod(t, w.dir, "llm-0")),
	}
	w.twin = w.newServer(3, newPod(t, w.dir, "llm-1"))
	w.collector = newCollector(t, w.dir, w.sink.Address())
	return w
}

func (w *world) servers() []*server { return append([]*server{w.twin, w.visitor}, w.rotating...) }

// run lets the servers write for that many ticks of the wall clock.
func (w *world) run(ticks int) {
	for range ticks {
		// After a pause the logs skip whole seconds, which keeps stats lines on their beat.
		w.now = w.now.Add(tick + time.Since(w.now).Truncate(time.Second))
		time.Sleep(time.Until(w.now))
		for _, s := range w.servers() {
			s.tick(w.now, w.collector.down())
		}
		if w.doomed != nil && w.rand.IntN(15) == 0 {
			w.deletePod()
		}
	}
}

// round does its mischief, lets everything arrive, and audits it.
func (w *world) round(name string, mischief func()) {
	w.rounds++
	killsBefore := w.collector.kills
	w.visitor = w.newServer(uint64(100+w.rounds), newPod(w.t, w.dir, fmt.Sprint("job-", w.rounds)))
	w.collector.start()
	mischief()
	if w.doomed != nil {
		w.deletePod()
	}

	// The queue keeps its order, so whatever was sent twice has arrived before these last lines.
	w.run(1)
	for _, s := range w.servers() {
		s.pause()
	}
	label := fmt.Sprintf("round %d (%s), seed %d", w.rounds, name, *seed)
	require.EventuallyWithTf(w.t, func(c *assert.CollectT) { assert.Empty(c, w.ledger.outstanding()) }, patience, tick, "%s", label)
	w.collector.stop()
	w.collector.wait()
	require.Empty(w.t, w.ledger.closeRound(w.collector.kills > killsBefore), label)

	// Everything is read and saved, so retention can delete files without destroying unread bytes.
	for _, s := range w.servers() {
		s.files.prune()
	}
	w.doomed = w.visitor
}

// killRepeatedly strikes at any moment, also before the Collector is up and while the back end is away.
func (w *world) killRepeatedly() {
	for i := range killsPerRound {
		away := i%5 == 2
		if away {
			w.sink.Close()
		}
		w.run(w.rand.IntN(25))
		time.Sleep(time.Duration(w.rand.Int64N(int64(tick))))
		w.collector.kill()
		w.run(w.rand.IntN(10))
		if away {
			require.NoError(w.t, w.sink.Open())
		}
		w.collector.start()
	}
}

func (w *world) stopRepeatedly() {
	for range stopsPerRound {
		w.run(w.rand.IntN(25))
		w.restartGracefully()
	}
}

func (w *world) restartGracefully() {
	w.collector.stop()
	w.run(w.rand.IntN(20))
	w.collector.wait()
	w.collector.start()
}

// longOutage fills the queue, so that the receiver is held up, and restarts the Collector in that state.
func (w *world) longOutage() {
	w.run(20)
	w.sink.Close()
	back := time.Now().Add(*outage)
	w.run(40)
	w.restartGracefully()
	for time.Now().Before(back) {
		w.run(1)
	}
	require.NoError(w.t, w.sink.Open())
	// gRPC takes its time to dial again, and servers that fell silent meanwhile would be stalled indeed.
	for before := w.ledger.received(); w.ledger.received() == before; w.run(1) {
		require.Less(w.t, time.Since(back), 2*patience, "nothing arrives after the outage")
	}
}

func (w *world) rotatedEnough() bool {
	for _, s := range w.rotating {
		if s.rotations < *rotations || s.rotationsWhileDown == 0 {
			return false
		}
	}
	return w.twin.restarts >= len(endings)
}

func (w *world) deletePod() {
	w.doomed.delete()
	w.deleted = append(w.deleted, w.doomed.id)
	w.doomed = nil
}

func (w *world) requireDeletedPodsForgotten() {
	w.collector.start()
	require.EventuallyWithT(w.t, func(c *assert.CollectT) {
		for _, id := range w.deleted {
			assert.Greater(c, w.ledger.lastPoint(w.twin.id).Sub(w.ledger.lastPoint(id)), 4*collectionInterval, "%s is still reported", id)
		}
	}, patience, tick)
	w.collector.stop()
	w.collector.wait()
}
