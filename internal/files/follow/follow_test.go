package follow

import (
	"bytes"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/otelcol-vllm/otelcol-vllm/internal/engine"
	"github.com/otelcol-vllm/otelcol-vllm/internal/testutil/fakelog"
)

var cri = fakelog.CRI(fakelog.RuntimePiece)

func TestATurnEndsWhenItsTimeIsUpOrAtAStop(t *testing.T) {
	r := newRig(t)
	backlog := bytes.Repeat([]byte("Collecting packages\n"), 100_000)
	r.write("a.log", 0, backlog)
	reader := r.start().readers[0]
	reader.turn(t.Context(), time.Now(), 0)
	left := r.Backlog()
	assert.Less(t, left, int64(len(backlog)))
	require.True(t, reader.behind)

	stop := make(chan struct{})
	close(stop)
	r.stop = stop
	reader.turn(t.Context(), time.Now(), time.Hour)
	assert.Equal(t, int64(len(backlog))-left, left-r.Backlog(), "one chunk")
}

func TestANewLogPassesThoseThatWait(t *testing.T) {
	r := newRig(t)
	for job := range 4 * mostAdmitted {
		r.write(fmt.Sprint("job", job, ".out"), month, []byte("done\n"))
	}
	r.start().log("new.out", 0, starts)
	r.nextScan = time.Time{}
	r.poll(t.Context())
	assert.NotEmpty(t, r.waiting)
	assert.Len(t, r.take().EventsOf("vllm.server.ready"), 1)
}

func TestUnfinishedLinesShareOneBound(t *testing.T) {
	for name, wrap := range map[string]fakelog.Wrapper{"plain": fakelog.Plain, "CRI": cri} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			r.config.MaxLineBytes = 4 << 20
			rests := map[string][]byte{}
			for n := range 6 {
				l := &fakelog.Log{Now: time.Now().UTC().Add(-time.Minute)}
				starts(l)
				l.Received(fmt.Sprint("chatcmpl-", n), strings.Repeat("long ", 600_000))
				l.Generated(fmt.Sprint("chatcmpl-", n), "short")
				text := wrap.Bytes(l.Take())
				name := fmt.Sprint(n, ".log")
				r.write(name, 0, text[:len(text)-100_000])
				rests[name] = text[len(text)-100_000:]
			}
			r.start().catchUp()
			assert.LessOrEqual(t, r.held, engine.MostHeld(r.config.MaxLineBytes))
			assert.Greater(t, r.held, 2*r.config.MaxLineBytes, "no more is cut than must be")
			assert.Equal(t, 1, r.output.FilterMessageSnippet("too much memory").Len())

			for name, rest := range rests {
				r.write(name, 0, rest)
			}
			got := r.collection()
			assert.Zero(t, r.held)
			for n := range 6 {
				assert.Len(t, got.SpansOf(fmt.Sprint("chatcmpl-", n)), 1, "a request that was cut keeps its span")
			}
		})
	}
}

func TestAServerThatStopsInALongLineIsCollectedAgain(t *testing.T) {
	r := newRig(t)
	r.log("a.log", 0, starts, answers)
	r.write("a.log", 0, bytes.Repeat([]byte("#"), 3*longLine))
	reader := r.start().catchUp().readers[0]
	require.Equal(t, 3*longLine, r.held)
	reader.longSince = reader.longSince.Add(-longLineWait)
	assert.Equal(t, []float64{1}, values(r.collection(), "vllm.http.requests", ""))
	assert.Less(t, r.storage.Written.Load(), int64(longLine))
}

func TestAnotherProgramsEndlessLineIsNotKept(t *testing.T) {
	r := newRig(t)
	r.write("train.log", 0, append([]byte("training\n"), bytes.Repeat([]byte("#"), 3*longLine)...))
	r.start().collection()
	assert.Zero(t, r.held)
	assert.Less(t, r.storage.Written.Load(), int64(longLine))
	assert.Zero(t, r.output.Len())
}

func TestALargeCheckpointWaitsForLinesOrForTheLongestGap(t *testing.T) {
	r := newRig(t)
	next := 0
	receives := func(n int) func(*fakelog.Log) {
		return func(l *fakelog.Log) {
			for range n {
				next++
				l.Received(fmt.Sprintf("chatcmpl-%032x", next*7919), "hello")
			}
		}
	}
	saves := func() bool {
		before := r.storage.Written.Load()
		r.catchUp().save(t.Context(), false)
		return r.storage.Written.Load() > before
	}
	r.log("a.log", 0, starts, receives(5000))
	reader := r.start().readers[0]
	require.True(t, saves())

	reader.savedAt = time.Now().Add(time.Hour) // however slow the machine is
	r.log("a.log", 0, receives(1))
	assert.False(t, saves())
	reader.savedAt = time.Now().Add(-largeSaveGap)
	assert.True(t, saves())

	reader.savedAt = time.Now().Add(time.Hour)
	r.log("a.log", 0, receives(2000))
	assert.True(t, saves())

	reader.savedAt = time.Now().Add(time.Hour)
	r.log("a.log", 0, answers)
	r.collection()
	assert.False(t, reader.dirty, "a total is saved before it is sent")
}

func TestAPatternThatCannotMatchSaysWhatToWrite(t *testing.T) {
	r := newRig(t)
	r.config.Include = []string{r.dir, "~/vllm.log"}
	r.start()
	assert.Equal(t, 1, r.output.FilterMessageSnippet(r.dir+"/*.log").Len())
	assert.Equal(t, 1, r.output.FilterMessageSnippet("${env:HOME}/vllm.log").Len())
}
