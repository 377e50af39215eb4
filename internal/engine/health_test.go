package engine

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/otelcol-vllm/otelcol-vllm/internal/testutil/fakelog"
	"github.com/otelcol-vllm/otelcol-vllm/internal/testutil/harness"
)

const chat = "/v1/chat/completions"

// write adds n rounds of stats lines to a backlog.
func (r *rig) write(n int, loads ...fakelog.Load) {
	for range n {
		r.Wait(10 * time.Second)
		r.round(loads)
	}
}

func (r *rig) answer(n, status int) {
	for range n {
		r.Access("POST", chat, status)
	}
}

func raisedNames(r *rig) []string {
	return attrOf(r.finish().EventsOf("vllm.condition.raised"), "vllm.condition.name")
}

var (
	brisk = fakelog.Load{Prompt: 300, Generation: 400, Running: 8, KV: 10}
	slow  = fakelog.Load{Prompt: 60, Generation: 80, Running: 8, KV: 10}
)

func TestSlowdownIsRaisedAndCleared(t *testing.T) {
	r := readyRig(t)
	r.write(31, brisk)
	r.read()
	r.reopen()
	r.write(42, slow)
	r.write(6, brisk)
	got := r.finish()
	assert.Equal(t, []string{"+slowdown 11m10s", "-slowdown 13m10s"}, changes(got))
	assert.Contains(t, got.EventsOf("vllm.condition.raised")[0].Body, "about 100 ms, where this run took 20 ms")
}

func TestWhatIsNoSlowdown(t *testing.T) {
	for name, loads := range map[string][2]fakelog.Load{
		"twice as long":        {brisk, {Prompt: 150, Generation: 200, Running: 8, KV: 10}},
		"longer contexts":      {brisk, {Prompt: 60, Generation: 80, Running: 8, KV: 70}},
		"fewer, longer ones":   {brisk, {Prompt: 60, Generation: 40, Running: 4, KV: 10}},
		"a bigger batch":       {brisk, {Prompt: 300, Generation: 640, Running: 64, KV: 80}},
		"more prefill":         {brisk, {Prompt: 9000, Generation: 80, Running: 8, KV: 10}},
		"slow from the start":  {slow, slow},
		"a probe now and then": {brisk, {Prompt: 2, Generation: 1, Running: 1, KV: 1}},
		"shorter answers":      {{Prompt: 9000, Generation: 1000, Running: 200, KV: 50}, {Prompt: 9750, Generation: 250, Running: 200, KV: 50}},
	} {
		t.Run(name, func(t *testing.T) {
			r := readyRig(t)
			r.write(60, loads[0])
			r.write(60, loads[1])
			assert.Empty(t, raisedNames(r))
		})
	}
	t.Run("a new run", func(t *testing.T) {
		r := readyRig(t)
		r.write(60, brisk)
		r.Stop()
		r.Start(model, time.Second)
		r.write(60, slow)
		assert.Empty(t, raisedNames(r))
	})
}

// A healthy engine's step takes longer with its batch and its contexts, and the stats line catches the batch at a random instant.
func TestNoSlowdownUnderAChangingLoad(t *testing.T) {
	random := rand.New(rand.NewPCG(26, 1))
	r := readyRig(t)
	for range 60 {
		batch, context := math.Pow(2, 6*random.Float64()), math.Pow(2, 6*random.Float64())
		step := 0.01 + 0.0005*batch + 0.0001*batch*context
		for range 50 {
			running := max(1, int(batch+random.NormFloat64()*math.Sqrt(batch)))
			r.write(1, fakelog.Load{Prompt: batch / step, Generation: batch / step, Running: running, KV: float64(running) * context / 70})
		}
	}
	assert.NotContains(t, raisedNames(r), "slowdown")
}

func TestRefusingNamesTheReason(t *testing.T) {
	for want, tc := range map[string]struct {
		status int
		error  string
	}{
		"--chat-template":           {400, "ValueError: As of transformers v4.44, default chat template is no longer allowed, so you must provide one."},
		"--max-model-len from 8192": {400, "ValueError: This model's maximum context length is 8192 tokens. However, you requested 9000 tokens."},
		"does not give the reason":  {400, ""},
		"--api-key":                 {401, ""},
		"ask for " + model:          {404, ""},
		"first traceback":           {500, ""},
	} {
		t.Run(want, func(t *testing.T) {
			r := readyRig(t)
			for range 10 {
				if tc.error != "" {
					r.later(time.Second).error("Error in preprocessing prompt inputs\n" + fakelog.Traceback("create_chat_completion", tc.error))
				}
				r.answer(1, tc.status)
			}
			assert.Contains(t, raisedAdvice(t, r.finish(), "refusing"), want)
		})
	}
}

func TestRefusingNeedsAServerThatServesNobody(t *testing.T) {
	refuseLive := func(r *rig, minutes int) {
		for range 6 * minutes {
			r.silence(10 * time.Second)
			r.answer(2, 401)
		}
		r.tail()
	}
	for name, tc := range map[string]struct {
		play func(*rig)
		want []string
	}{
		"a few refusals": {func(r *rig) { r.answer(9, 400) }, nil},
		"a scanner":      {func(r *rig) { r.Access("POST", "/admin", 404); r.Access("GET", chat, 405); r.answer(9, 400) }, nil},
		"served at last": {func(r *rig) { r.answer(10, 404); r.write(1, idle); r.answer(1, 200) }, []string{"+refusing 0s", "-refusing 10s"}},
		"one bad client on a busy server": {func(r *rig) {
			r.answer(1, 200)
			for range 60 {
				r.write(1, healthy)
				r.answer(100, 400)
			}
		}, nil},
		"one bad client on a quiet server": {func(r *rig) {
			for range 4 {
				r.answer(1, 200)
				refuseLive(r, 4)
			}
		}, nil},
		"a changed key, in a saved log": {func(r *rig) { r.answer(1, 200); r.write(1, idle); r.answer(30, 401) }, []string{"+refusing 10s"}},
		"a changed key, until clients give up": {
			func(r *rig) { r.answer(1, 200); refuseLive(r, 6); r.silence(11 * time.Minute) },
			[]string{"+refusing 5m0s", "-refusing 16m0s"},
		},
		"a dead engine": {func(r *rig) { r.Crash(fakelog.OutOfMemory); r.answer(40, 500) }, nil},
	} {
		t.Run(name, func(t *testing.T) {
			r := readyRig(t, collectorTime)
			tc.play(r)
			r.read()
			assert.Equal(t, tc.want, changes(r.take()))
		})
	}
}

func TestMostlyRefusedIsAFinding(t *testing.T) {
	for refusals, want := range map[int]bool{9: true, 2: false} {
		r := readyRig(t)
		for range 20 {
			r.answer(1, 200)
			r.answer(refusals, 404)
			r.write(1, healthy)
		}
		got := r.finish()
		assert.Empty(t, changes(got))
		assert.Equal(t, want, len(got.EventsOf("vllm.finding", "vllm.finding.name", "mostly_refused")) == 1)
	}
}

func TestDraftsRejected(t *testing.T) {
	r := readyRig(t)
	draft := func(n, accepted int) {
		for range n {
			r.write(1, healthy)
			r.info(fmt.Sprintf("SpecDecoding metrics: Mean acceptance length: 2.00, Accepted: %d tokens, Drafted: 1000 tokens, Avg Draft acceptance rate: 1.0%%", accepted))
		}
	}
	draft(10, 700)
	draft(20, 0)
	draft(40, 50)
	draft(31, 2)
	draft(1, 700)
	assert.Equal(t, []string{"+drafts_rejected 16m50s", "-drafts_rejected 17m0s"}, changes(r.finish()))
}

func TestUnevenEngines(t *testing.T) {
	light := fakelog.Load{Prompt: 5, Generation: 5, Running: 1, KV: 2}
	r := readyRig(t)
	r.write(1, light, light, light)
	r.write(13, queued, light, idle)
	r.write(1, healthy, light, light)
	got := r.finish()
	assert.Equal(t, []string{"+queueing 2m20s", "+uneven_engines 2m20s", "-queueing 2m30s", "-uneven_engines 2m30s"}, changes(got))
	assert.Contains(t, raisedAdvice(t, got, "queueing"), "requests wait for engine 0 while other engines have room")

	r = readyRig(t)
	r.write(20, queued, queued, queued, light)
	assert.Equal(t, []string{"queueing"}, raisedNames(r), "most engines have a queue")
}

func TestFaultsBehindA200AreCounted(t *testing.T) {
	const broken = "Failed to advance FSM for request chatcmpl-1 for tokens 7. Please file an issue."
	for lines, want := range map[int][]string{2: nil, 3: {"broken_grammar"}} {
		r := newRig(t)
		r.serveWith("")
		for range lines {
			r.write(1, healthy)
			r.Record(fakelog.Core, "ERROR", "backend_xgrammar.py:1", broken)
		}
		assert.Equal(t, want, findingsOf(r.finish()))
	}
}

func TestServerTime(t *testing.T) {
	seconds := func(r *rig, attrs ...string) int { return count(r.take(), "vllm.server.time", attrs...) }
	const state, activity = "vllm.server.state", "vllm.server.activity"

	r := readyRig(t)
	r.Wait(time.Minute)
	r.write(30, healthy)
	r.write(1, idle)
	r.Wait(time.Minute).Crash(fakelog.OutOfMemory)
	r.read()
	r.reopen()
	r.Wait(2*time.Minute).Start(model, time.Second)
	r.Wait(time.Hour).Start(model, time.Second) // the run before vanished at some time in this hour
	r.finish()
	assert.Equal(t, 150, seconds(r, state, "starting"))
	assert.Equal(t, 300, seconds(r, activity, "busy"))
	assert.Equal(t, 130, seconds(r, activity, "idle"))
	assert.Equal(t, 120, seconds(r, state, "failed"))

	r = readyRig(t, collectorTime)
	r.silence(10 * time.Minute)
	r.collect(false)
	assert.InDelta(t, 600, seconds(r, activity, "idle"), 60, "a silent server")

	r.Crash(fakelog.OutOfMemory)
	r.silence(5 * time.Second)
	hasFailedSeries := slices.ContainsFunc(r.collect(false).Points, func(p harness.Point) bool {
		return p.Name == "vllm.server.time" && p.Attrs[state] == "failed"
	})
	assert.True(t, hasFailedSeries, "a scrape must see the series before it grows")
}

func TestDeviceCount(t *testing.T) {
	for args, want := range map[string]float64{
		"": 1,
		", 'tensor_parallel_size': 4, 'pipeline_parallel_size': 2":                            8,
		", 'tensor_parallel_size': 2, 'data_parallel_size': 4":                                8,
		", 'tensor_parallel_size': 2, 'data_parallel_size': 4, 'data_parallel_rank': 0":       2,
		", 'tensor_parallel_size': 2, 'data_parallel_size': 8, 'data_parallel_size_local': 2": 4,
		", 'tensor_parallel_size': 8, 'pipeline_parallel_size': 2, 'nnodes': 2":               8,
	} {
		r := newRig(t, collectorTime)
		r.serveWith(args)
		r.read()
		assert.InDelta(t, want, r.collect(false).Total("vllm.device.count"), 0, args)
	}
}
