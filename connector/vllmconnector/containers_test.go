package vllmconnector

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/otelcol-vllm/otelcol-vllm/internal/testutil/fakelog"
	"github.com/otelcol-vllm/otelcol-vllm/internal/testutil/harness"
)

const requestsInARun = 3

// runs returns the logs of a pod's containers. All but the last end as end makes them.
func runs(n int, end func(*fakelog.Log)) [][]fakelog.Line {
	var logs [][]fakelog.Line
	l := newLog()
	for i := range n {
		l.Wait(time.Minute).Start(model, time.Second)
		l.Serve(requestsInARun)
		if i < n-1 {
			end(l)
		}
		logs = append(logs, l.Take())
	}
	return logs
}

func noLastWord(*fakelog.Log) {}

func (r *rig) sendContainer(restarts int, lines []fakelog.Line) {
	r.send(pod(object{podUID: "5f0c", restartCount: restarts, containerID: strconv.Itoa(restarts)}), lines)
}

// sendMixed sends the logs a few lines at a time, each in its own order, as a shipper that reads them side by side.
func (r *rig) sendMixed(logs [][]fakelog.Line, seed uint64) {
	random := rand.New(rand.NewPCG(seed, 0))
	logs = slices.Clone(logs)
	for slices.ContainsFunc(logs, func(lines []fakelog.Line) bool { return len(lines) > 0 }) {
		i := random.IntN(len(logs))
		n := min(len(logs[i]), 1+random.IntN(20))
		r.sendContainer(i, logs[i][:n])
		logs[i] = logs[i][n:]
		time.Sleep(time.Duration(random.IntN(50)) * time.Millisecond)
	}
}

func eventNames(got *harness.Store) []string {
	var names []string
	for _, e := range got.Events {
		if strings.HasPrefix(e.Name, "vllm.server.") {
			names = append(names, strings.TrimPrefix(e.Name, "vllm.server."))
		}
	}
	return names
}

func raised(got *harness.Store) []harness.Event { return got.EventsOf("vllm.condition.raised") }

func TestOrderlyRestartsAreAProbesInAnyOrderOfArrival(t *testing.T) {
	for seed := range uint64(20) {
		scenario(t, func(t *testing.T, r *rig) {
			r.start().sendMixed(runs(5, (*fakelog.Log).Stop), seed)
			time.Sleep(time.Minute)

			got := r.received()
			assert.Len(t, got.EventsOf("vllm.server.stopped"), 4, "seed %d", seed)
			assert.Len(t, got.EventsOf("vllm.server.failed"), 3, "the first is taken for a reboot")
			assert.Len(t, got.EventsOf("vllm.server.failed", "vllm.failure.cause", "liveness_probe"), 3)
			assert.InDelta(t, 5*requestsInARun, got.Total("vllm.http.requests"), 0)
		})
	}
}

func TestKillsAreFoundInAnyOrderOfArrival(t *testing.T) {
	for seed := range uint64(10) {
		scenario(t, func(t *testing.T, r *rig) {
			r.start().sendMixed(runs(4, noLastWord), seed)
			time.Sleep(time.Minute)

			got := r.received()
			killed := got.EventsOf("vllm.server.failed", "error.type", "killed")
			require.Len(t, killed, 3, "seed %d", seed)
			assert.NotContains(t, killed[0].Resource, containerID)
			assert.Len(t, got.EventsOf("vllm.condition.raised", "vllm.condition.name", "crash_loop"), 1)
		})
	}
}

func TestAShutdownThatArrivesSecondsLateIsStillNoKill(t *testing.T) {
	scenario(t, func(t *testing.T, r *rig) {
		logs := runs(2, (*fakelog.Log).Stop)
		cut := len(logs[0]) - 4
		r.start().sendContainer(0, logs[0][:cut])
		time.Sleep(time.Minute)
		r.sendContainer(1, logs[1])
		time.Sleep(waitBeforeKill - time.Second)
		r.sendContainer(0, logs[0][cut:])
		assert.Equal(t, []string{"starting", "ready", "stopped", "starting", "ready"}, eventNames(r.stop()))
	})
}

func TestAWholeLogThatComesAfterItsSuccessorCountsAndChangesNoState(t *testing.T) {
	for _, timestamps := range []string{TimestampsCollector, TimestampsLog} {
		scenario(t, func(t *testing.T, r *rig) {
			r.cfg.MetricTimestamps = timestamps
			logs := runs(4, (*fakelog.Log).Stop)
			r.start()
			for restarts, lines := range slices.Backward(logs) {
				r.sendContainer(restarts, lines)
				time.Sleep(time.Minute)
			}
			r.inspect(func(ws *writers) {
				assert.False(t, ws.list[0].State.Ended())
				assert.Equal(t, 1, ws.engine.Servers())
			})

			got := r.stop()
			assert.Empty(t, got.EventsOf("vllm.server.failed"))
			assert.Empty(t, raised(got))
			assert.Equal(t, []string{"ml.llm-0.vllm"}, servers(got))
			assert.InDelta(t, 4, got.Total("vllm.server.starts"), 0)
			assert.InDelta(t, 4*requestsInARun, got.Total("vllm.http.requests"), 0)
		})
	}
}

func TestARestartCountThatFallsIsANewPod(t *testing.T) {
	scenario(t, func(t *testing.T, r *rig) {
		l := newLog()
		l.Start(model, time.Second)
		l.Stop()
		r.start().send(pod(object{restartCount: 5}), l.Take())
		time.Sleep(time.Minute)
		r.send(pod(object{restartCount: 0}), started(l))
		r.send(pod(object{restartCount: 1}), started(l))
		assert.Equal(t, []string{"starting", "ready", "stopped", "starting", "ready", "failed", "starting", "ready"}, eventNames(r.stop()))
	})
}

func TestWaitingLinesAreBoundedAndTheirReleaseIsNoKill(t *testing.T) {
	scenario(t, func(t *testing.T, r *rig) {
		logs := runs(2, noLastWord)
		r.start().sendContainer(0, logs[0])
		r.sendContainer(1, logs[1])
		filler := []fakelog.Line{{Text: strings.Repeat("x", 1<<20)}}
		for range maxWaitingBytes>>20 + 1 {
			r.sendContainer(1, filler)
			r.inspect(func(ws *writers) { assert.LessOrEqual(t, ws.waitingBytes, maxWaitingBytes) })
		}
		got := r.received()
		assert.Len(t, got.EventsOf("vllm.server.ready"), 2)
		assert.Empty(t, got.EventsOf("vllm.server.failed"))
	})
}
