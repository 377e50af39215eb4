package follow

import (
	"fmt"
	"math/rand/v2"
	"os"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/otelcol-vllm/otelcol-vllm/internal/testutil/fakelog"
	"github.com/otelcol-vllm/otelcol-vllm/internal/testutil/harness"
)

func TestAnEndedServerIsRetiredAndComesBackWithItsTotals(t *testing.T) {
	withAndWithoutStorage(t, func(t *testing.T, r *rig) {
		r.start().log("a.log", 0, starts, answers, crashes)
		assert.Equal(t, []float64{0, 1}, values(r.collection(), "vllm.server.failures", ""))
		r.keepQuietFor(failedGrace - time.Minute)
		r.collection()
		assert.Equal(t, []float64{1}, values(r.collection(), "vllm.server.failures", ""), "alerts go on seeing it")

		r.keepQuietFor(time.Minute)
		r.collection()
		assert.Empty(t, r.collection().Points)
		assert.Empty(t, r.readers)
		assert.Zero(t, r.engine.Servers())

		r.log("a.log", -time.Minute, starts, answers, crashes)
		got := r.collection()
		assert.Equal(t, []float64{1, 2}, values(got, "vllm.server.failures", ""), "the rise shows after the gap")
		assert.InDelta(t, 2, got.Total("vllm.http.requests"), 0)
		assert.Len(t, got.EventsOf("vllm.server.failed"), 1)
	})
}

func TestAStoppedServerMakesRoomBeforeAFailedOne(t *testing.T) {
	r := newRig(t)
	r.log("failed.log", 30*time.Minute, starts, crashes)
	r.log("stopped.log", 0, starts, stops)
	r.start().most.lingering = 1
	r.collection()
	assert.Equal(t, map[string]string{"failed.log": "failed"}, statuses(r.collection()))
}

func TestAnIdleServerIsNotRetired(t *testing.T) {
	r := newRig(t)
	r.log("a.log", month, starts, answers)
	r.start().collection()
	r.keepQuietFor(month)
	r.collection()
	assert.Equal(t, []float64{1}, values(r.collection(), "vllm.http.requests", ""))
}

func TestAFailureWhileTheCollectorWasDownGetsItsGrace(t *testing.T) {
	r := newRig(t)
	r.log("a.log", 3*time.Hour, starts)
	r.start().collection()
	r.restart(func() { r.log("a.log", 2*time.Hour, crashes) }).collection()
	assert.Equal(t, []float64{1}, values(r.collection(), "vllm.server.failures", ""))
}

func TestARetiredLogStaysSilentUntilItHasANewLine(t *testing.T) {
	r := newRig(t)
	r.log("a.log", month, starts, answers, crashes)
	r.write("web.log", month, []byte("GET /\n"))
	assert.Equal(t, []float64{1}, values(r.start().collection(), "vllm.server.failures", ""), "history has no zero point")
	require.Empty(t, r.readers)

	r.restart(func() {})
	assert.Empty(t, r.readers)
	require.NoError(t, os.Rename(r.path("a.log"), r.path("a.log.1")))
	r.write("a.log", 0, nil)
	assert.Zero(t, *r.collection())
	assert.Empty(t, r.readers)

	r.restart(func() { r.log("web.log", 0, starts) })
	assert.Len(t, r.collection().EventsOf("vllm.server.ready"), 1)

	require.NoError(t, os.Remove(r.path("a.log")))
	require.NoError(t, os.Remove(r.path("a.log.1")))
	r.catchUp().checkRetired(time.Now().Add(time.Hour))
	assert.Empty(t, values(r.collection(), "vllm.server.failures", "a.log"))
	assert.NotContains(t, r.storage.Values(), "source/"+r.path("a.log"))
}

func TestAnOldLogThatTurnsUpPagesNobody(t *testing.T) {
	r := newRig(t).start()
	r.log("a.log", month, starts, crashes)
	assert.Equal(t, []float64{1}, values(r.collection(), "vllm.server.failures", ""))
}

func TestALogThatIsRetiredAfterAHoldUpSendsItsTotals(t *testing.T) {
	r := newRig(t)
	r.log("a.log", month, starts, answers, stops)
	r.start().catchUp().readers[0].atEnd = time.Now().Add(-time.Minute)
	require.True(t, r.collectAndRetire(t.Context(), time.Now()))
	require.Empty(t, r.readers)
	assert.Equal(t, []float64{1}, values(r.take(), "vllm.http.requests", ""))
}

func TestTheSweepWakesALogThatWasRenamedAndHasGrown(t *testing.T) {
	r := newRig(t)
	r.log("a.log", month, starts, stops)
	r.start().collection()
	require.NoError(t, os.Rename(r.path("a.log"), r.path("a.log.1")))
	r.log("a.log.1", 0, starts)
	now := time.Now()
	r.sweepOn(now.Add(longestSweep))
	r.sweepOn(now.Add(2 * longestSweep))
	assert.Equal(t, waiting, r.entry("a.log").stage)
}

func TestTheSweepWakesARetiredContainerThatRestarts(t *testing.T) {
	r := newRig(t)
	r.write("ml_llm_1/vllm/0.log", month, []byte("waiting for the model\n"))
	r.start().collection()
	require.Empty(t, r.readers)
	r.log("ml_llm_1/vllm/1.log", 0, starts)
	now := time.Now()
	r.sweepOn(now.Add(longestSweep))
	r.sweepOn(now.Add(2 * longestSweep))
	require.Len(t, r.waiting, 1)
	assert.Len(t, r.collection().EventsOf("vllm.server.ready"), 1)
}

func TestTheSweepLetsGoOfForgottenLogs(t *testing.T) {
	r := newRig(t)
	r.log("a.log", month, starts, stops)
	r.start().collection()
	require.NoError(t, os.Remove(r.path("a.log")))
	for hours := range time.Duration(5) {
		r.sweepOn(time.Now().Add(hours * time.Hour))
	}
	assert.Empty(t, r.entries)
	assert.Empty(t, r.found)
}

func TestOnlyAServersNewLogIsSavedAtOnce(t *testing.T) {
	r := newRig(t).start()
	r.log("a.log", 0, starts)
	r.write("web.log", 0, []byte("GET /\n"))
	r.collection()
	assert.Contains(t, r.storage.Values(), "source/"+r.path("a.log"))
	assert.NotContains(t, r.storage.Values(), "source/"+r.path("web.log"))
	r.restart(func() {})
	assert.Contains(t, r.storage.Values(), "source/"+r.path("web.log"))
}

func TestARetiredLogSurvivesAFullDisk(t *testing.T) {
	r := newRig(t)
	r.log("a.log", month, starts, answers, stops)
	r.storage.Full.Store(true)
	r.start().collection()
	require.Empty(t, r.readers)
	r.storage.Full.Store(false)
	r.restart(func() { r.log("a.log", 0, starts, answers) })
	got := r.collection()
	assert.Len(t, got.EventsOf("vllm.http.request"), 1)
	assert.InDelta(t, 2, got.Total("vllm.http.requests"), 0)
}

func TestANewJobIsSeenAfterManyOldOnes(t *testing.T) {
	const jobs = 3 * mostAdmitted
	most := bounds{lingering: 10, servers: 50}
	launches := func(l *fakelog.Log) { l.Launch(model) }
	// A killed job's log shows no end.
	for name, c := range map[string]struct {
		age     time.Duration
		end     func(*fakelog.Log)
		readers int
	}{
		"ended just now":  {0, stops, most.lingering},
		"killed long ago": {month, answers, most.lingering},
		"killed just now": {0, answers, most.servers},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			for job := range jobs {
				r.log(fmt.Sprint("job", job, ".out"), c.age, launches, c.end)
			}
			r.start().most = most
			assert.InDelta(t, jobs, r.collection().Total("vllm.server.starts"), 0)
			assert.Len(t, r.readers, c.readers)

			r.log("new.out", 0, starts, crashes)
			assert.Equal(t, []float64{0, 1}, values(r.collection(), "vllm.server.failures", "new.out"))
			assert.Zero(t, r.output.Len())
		})
	}
}

func TestExcludeOlderThan(t *testing.T) {
	r := newRig(t)
	r.config.ExcludeOlderThan = 24 * time.Hour
	r.log("old.log", month, starts, answers)
	r.log("new.log", time.Hour, starts, answers)
	got := r.start().collection()
	require.Len(t, got.EventsOf("vllm.http.request"), 1)
	assert.Equal(t, "new.log", fileOf(got.EventsOf("vllm.http.request")[0].Item))
	assert.NotContains(t, r.storage.Values(), "source/"+r.path("old.log"))

	r.restart(func() { r.write("new.log", month, nil) })
	assert.Equal(t, []float64{1}, values(r.collection(), "vllm.http.requests", "new.log"), "a log that is being followed stays")
	r.log("old.log", 0, answers)
	assert.Equal(t, []float64{2}, values(r.collection(), "vllm.http.requests", "old.log"))
}

func TestStartAtEndHoldsForLogsThatStillWaitAtAStop(t *testing.T) {
	r := newRig(t)
	r.config.Start = Skip
	for job := range 2 * mostAdmitted {
		r.log(fmt.Sprint("job", job, ".log"), 0, starts, answers)
	}
	require.NotEmpty(t, r.start().waiting)
	r.restart(func() { r.log("job0.log", 0, func(l *fakelog.Log) { l.Stats(fakelog.Load{}) }, answers) })
	assert.Len(t, r.collection().EventsOf("vllm.http.request"), 1)
}

// With bounds of zero, each log is retired whenever it has been read to its end.
func TestRetiringChangesNoTotal(t *testing.T) {
	withAndWithoutStorage(t, func(t *testing.T, r *rig) {
		// The files are too old for an unfinished line or an empty rotation to be waited for.
		const age = 2 * time.Minute
		random := rand.New(rand.NewPCG(1, 2))
		files := []string{"a.log", "b.log", "job.out", "job.err"}
		r.log("a.log", 0, starts)
		r.log("b.log", 0, starts)
		r.log("job.out", 0, starts)
		r.write("job.err", age, nil)
		r.start().most = bounds{}
		var got harness.Store
		gather := func(more *harness.Store) {
			got.Points = append(got.Points, more.Points...)
			got.Events = append(got.Events, more.Events...)
		}
		gather(r.collection())
		rests := map[string]string{}
		requests := 0
		for step := range 300 {
			file := files[random.IntN(len(files))]
			switch random.IntN(6) {
			case 0:
				rotated := fmt.Sprint(r.path(file), "-", 1773480000+step)
				require.NoError(t, os.Rename(r.path(file), rotated))
				r.write(file, age, nil)
			case 1:
				if r.storage != nil {
					r.finish(t.Context())
					r.closeFiles()
					r.start().most = bounds{}
				}
			case 2:
				gather(r.collection())
			default:
				requests++
				line := fmt.Sprintf(`INFO:     192.0.2.7:%d - "POST /v1/completions HTTP/1.1" 200 OK`+"\n", step)
				cut := random.IntN(len(line) + 1)
				r.write(file, age, []byte(rests[file]+line[:cut]))
				rests[file] = line[cut:]
			}
		}
		for file, rest := range rests {
			r.write(file, age, []byte(rest))
		}
		gather(r.collection())
		assert.Empty(t, r.readers)
		assert.Len(t, got.EventsOf("vllm.http.request"), requests)
		assert.InDelta(t, requests, got.Total("vllm.http.requests"), 0)
	})
}
