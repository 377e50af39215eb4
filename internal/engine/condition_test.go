package engine

import (
	"fmt"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/otelcol-vllm/otelcol-vllm/internal/testutil/fakelog"
	"github.com/otelcol-vllm/otelcol-vllm/internal/testutil/harness"
)

var (
	idle       = fakelog.Load{}
	healthy    = fakelog.Load{Prompt: 50, Generation: 50, Running: 4, KV: 40}
	saturated  = fakelog.Load{Prompt: 50, Generation: 50, Running: 9, Waiting: 3, KV: 90}
	queued     = fakelog.Load{Prompt: 50, Generation: 50, Running: 9, Waiting: 3, KV: 10}
	hung       = fakelog.Load{Running: 6, Waiting: 2, KV: 44}
	generating = fakelog.Load{Generation: 50, Running: 1, KV: 5}
)

// report writes n stats lines as they happen, ten seconds apart.
func (r *rig) report(n int, loads ...fakelog.Load) {
	for range n {
		r.silence(10 * time.Second)
		r.round(loads)
	}
}

// round writes a stats line for each engine.
func (r *rig) round(loads []fakelog.Load) {
	for engine, load := range loads {
		load.Engine = engine
		r.Stats(load)
	}
}

// waitForWorkers writes the engine's line about a wait, once a minute.
func (r *rig) waitForWorkers(minutes int) {
	for range minutes {
		r.silence(time.Minute)
		r.Record(fakelog.Core, "INFO", "shm_broadcast.py:1", workersStall)
	}
}

// changes lists the conditions that were raised (+) and cleared (-), each with its time since the first start was ready.
func changes(got *harness.Store) (all []string) {
	for _, e := range got.Events {
		if sign, ok := map[string]string{"vllm.condition.raised": "+", "vllm.condition.cleared": "-"}[e.Name]; ok {
			all = append(all, fmt.Sprint(sign, e.Attrs["vllm.condition.name"], " ", e.Time.Sub(epoch.Add(50*time.Second))))
		}
	}
	return all
}

func TestConditions(t *testing.T) {
	crash := func(r *rig) {
		r.Crash(fakelog.OutOfMemory)
		r.Wait(10*time.Second).Start(model, time.Second)
	}
	for name, tc := range map[string]struct {
		play func(*rig)
		want []string
	}{
		"kv_saturated": {
			func(r *rig) { r.report(5, saturated); r.report(1, healthy) },
			[]string{"+kv_saturated 40s", "-kv_saturated 1m0s"},
		},
		"kv_saturated on one engine of two": {
			func(r *rig) { r.report(5, healthy, saturated); r.report(1, healthy, healthy) },
			[]string{"+kv_saturated 40s", "-kv_saturated 1m0s"},
		},
		"a full cache with breaks":    {play: func(r *rig) { r.report(3, saturated); r.report(1, healthy); r.report(3, saturated) }},
		"a full cache with no queue":  {play: func(r *rig) { r.report(9, fakelog.Load{Prompt: 5, Running: 9, KV: 99}) }},
		"a queue under the threshold": {play: func(r *rig) { r.report(9, fakelog.Load{Prompt: 5, Waiting: 9, KV: 89.9}) }},
		"a condition that is disabled": {play: func(r *rig) {
			r.source.engine.shared.Tracker.Conditions.KVSaturated.Enabled = false
			r.report(9, saturated)
		}},

		"queueing": {
			func(r *rig) { r.report(13, queued); r.report(1, healthy) },
			[]string{"+queueing 2m10s", "-queueing 2m20s"},
		},
		"a queue on each engine in turn": {play: func(r *rig) { r.report(8, queued, healthy); r.report(8, healthy, queued) }},
		"a queue around a silence":       {play: func(r *rig) { r.report(8, queued); r.silence(time.Minute); r.report(8, queued) }},

		"stalled behind waiting lines": {
			func(r *rig) { r.waitForWorkers(6); r.report(1, idle); r.report(1, healthy) },
			[]string{"+stalled 5m0s", "-stalled 6m20s"},
		},
		"waiting lines that end": {
			func(r *rig) { r.waitForWorkers(5); r.silence(time.Hour) },
			[]string{"+stalled 5m0s", "-stalled 6m30s"},
		},
		"a wait that ends in time":       {play: func(r *rig) { r.waitForWorkers(4); r.silence(time.Hour) }},
		"two waits with a pause between": {play: func(r *rig) { r.waitForWorkers(4); r.silence(time.Minute); r.waitForWorkers(4) }},
		"two waits with tokens between":  {play: func(r *rig) { r.waitForWorkers(3); r.report(1, healthy); r.waitForWorkers(3) }},
		"idle workers of an old version": {play: func(r *rig) {
			for range 9 {
				r.later(time.Minute).info("No available shared memory broadcast block found in 60 second.")
			}
		}},
		"asleep with its requests": {play: func(r *rig) {
			r.report(1, hung)
			r.info("It took 2.4 seconds to fall asleep.")
			r.report(20, fakelog.Load{Waiting: 3})
			r.silence(time.Hour)
			r.info("It took 0.8 seconds to wake up tags {'weights', 'kv_cache'}.")
			r.report(1, healthy)
		}},
		"stalled in silence": {
			func(r *rig) {
				r.report(1, healthy)
				r.report(1, hung)
				r.silence(6 * time.Minute)
				r.report(1, healthy)
			},
			[]string{"+stalled 5m10s", "-stalled 6m30s"},
		},
		"stalled until the run ends": {
			func(r *rig) { r.report(1, hung); r.silence(6 * time.Minute); r.Stop() },
			[]string{"+stalled 5m10s", "-stalled 6m10s"},
		},
		"stalled on one engine of two": {
			func(r *rig) { r.report(1, healthy, hung); r.report(32, healthy) },
			[]string{"+stalled 5m10s"},
		},
		"a long prefill":    {play: func(r *rig) { r.report(1, hung); r.silence(280 * time.Second); r.report(1, healthy) }},
		"an idle server":    {play: func(r *rig) { r.report(1, healthy); r.report(1, idle); r.silence(time.Hour) }},
		"no traffic at all": {play: func(r *rig) { r.silence(time.Hour) }},
		"an embedding server": {play: func(r *rig) {
			r.report(40, fakelog.Load{Prompt: 900, Running: 2})
			r.report(1, idle)
			r.silence(time.Hour)
		}},
		"a last report that outlives its aborted request": {play: func(r *rig) {
			r.Received("a", "hello")
			r.report(1, generating)
			r.Aborted("a")
			r.report(1, fakelog.Load{Running: 1})
			r.silence(time.Hour)
		}},

		"long_generation": {
			func(r *rig) { r.report(32, generating); r.report(1, idle) },
			[]string{"+long_generation 5m10s", "-long_generation 5m30s"},
		},
		"generation with a new prompt in between": {play: func(r *rig) { r.report(30, generating); r.report(1, healthy); r.report(30, generating) }},

		"startup_stuck": {
			func(r *rig) {
				r.Stop()
				r.Launch(model)
				r.silence(21 * time.Minute)
				r.Record(fakelog.Core, "INFO", "loader.py:1", "Loading weights took 1260.00 seconds")
			},
			[]string{"+startup_stuck 20m0s", "-startup_stuck 21m0s"},
		},
		"a slow start that shows progress": {play: func(r *rig) {
			r.Stop()
			r.Launch(model)
			for range 3 {
				r.silence(19 * time.Minute)
				r.Raw(fakelog.Core, "Loading safetensors checkpoint shards:  50% Completed | 2/4")
			}
		}},

		"crash_loop": {
			func(r *rig) { crash(r); crash(r); crash(r); r.silence(16 * time.Minute) },
			[]string{"+crash_loop 2m0s", "-crash_loop 18m0s"},
		},
		"crashes with a clean stop between": {play: func(r *rig) { crash(r); crash(r); r.Stop(); r.Start(model, time.Second); crash(r) }},
		"crashes with a long run between":   {play: func(r *rig) { crash(r); crash(r); r.silence(16 * time.Minute); crash(r) }},
	} {
		t.Run(name, func(t *testing.T) {
			r := readyRig(t, collectorTime, inCRI)
			tc.play(r)
			got := r.tail()
			require.Equal(t, tc.want, changes(got))

			active := 0
			if n := len(tc.want); n > 0 && strings.HasPrefix(tc.want[n-1], "+") {
				active = 1
			}
			assert.Equal(t, active, count(r.collect(false), "vllm.condition.active"))
			for _, e := range got.EventsOf("vllm.condition.raised") {
				assert.Regexp(t, `\d.*\. `+regexp.QuoteMeta(e.Attrs["vllm.advice"])+`$`, e.Body, "figures, and then the advice")
				assert.Contains(t, e.Attrs["vllm.runbook.url"], "#"+e.Attrs["vllm.condition.name"])
			}
		})
	}
}

func TestStallsInABacklog(t *testing.T) {
	for name, tc := range map[string]struct {
		before, after fakelog.Load
		want          []string
	}{
		"a hang that ends":                       {hung, healthy, []string{"+stalled 5m10s", "-stalled 10m10s"}},
		"lines that were lost":                   {healthy, healthy, nil},
		"a prefill whose tokens explain the gap": {fakelog.Load{Running: 1}, fakelog.Load{Prompt: 19816.9, Generation: 0.8}, nil},
	} {
		t.Run(name, func(t *testing.T) {
			r := readyRig(t)
			r.Wait(10 * time.Second).Stats(tc.before)
			r.Wait(10 * time.Minute).Stats(tc.after)
			assert.Equal(t, tc.want, changes(r.finish()))
		})
	}
}

func TestTheWallClockRaisesNothingWithLogTimestamps(t *testing.T) {
	r := readyRig(t)
	r.report(1, hung)
	assert.Empty(t, changes(r.silence(time.Hour)))
}

func TestAWrongTimeZoneIsNoSilenceAndIsReportedOnce(t *testing.T) {
	r := readyRig(t, collectorTime, func(r *rig) { r.cfg.Timezone = "Asia/Tokyo" })
	r.read()
	r.report(9, healthy)
	assert.Empty(t, changes(r.silence(time.Minute)))
	require.Equal(t, 1, r.warnings.Len())
	assert.Contains(t, r.warnings.All()[0].Message, "`timezone`")
}

func raisedAdvice(t *testing.T, got *harness.Store, name string) string {
	events := got.EventsOf("vllm.condition.raised", "vllm.condition.name", name)
	require.Len(t, events, 1)
	return events[0].Attrs["vllm.advice"]
}

func TestQueueingNamesTheLimitThatBinds(t *testing.T) {
	flags := []string{"--max-num-seqs", "--max-loras", "KV connector", "--max-model-len", "--max-num-batched-tokens", "does not show"}
	for name, tc := range map[string]struct {
		args, startLine, deferred string
		prompt, running           int
		want                      string
	}{
		"the limit in the arguments": {args: ", 'max_num_seqs': 24", running: 24, prompt: 5000, want: "--max-num-seqs from 24"},
		"nearly a large limit":       {args: ", 'max_num_seqs': 512", running: 509, want: "--max-num-seqs from 512"},
		"a default limit":            {running: 256, want: "stop at 256, which is a default of --max-num-seqs"},
		"a default that is not used": {args: ", 'max_num_seqs': 512", running: 256, want: "does not show"},
		"adapters":                   {args: ", 'enable_lora': True, 'max_loras': 2", deferred: "Deferred: 9 reqs, ", running: 5, want: "--max-loras from 2"},
		"remote KV":                  {args: ", 'enable_lora': True, 'kv_transfer_config': KVTransferConfig(kv_role='kv_both')", deferred: "Deferred: 9 reqs, ", want: "KV connector"},
		"a KV fetch":                 {deferred: "KV fetch: 1 waiting to start, 3 in progress, 2 completed waiting, ", running: 5, want: "KV connector"},
		"a small cache":              {startLine: "Maximum concurrency for 8,192 tokens per request: 1.20x", running: 1, want: "--max-model-len"},
		"prefill":                    {running: 3, prompt: 5000, want: "--max-num-batched-tokens"},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			r.launchWith("0.20.0", plainArgs+tc.args, plainEngine)
			r.info(tc.startLine)
			r.comeUp()
			for range 13 {
				r.later(10 * time.Second).info(fmt.Sprintf("Engine 000: Avg prompt throughput: %d.0 tokens/s, Avg generation throughput: 50.0 tokens/s, "+
					"Running: %d reqs, Waiting: 9 reqs, %sGPU KV cache usage: 55.0%%", tc.prompt, tc.running, tc.deferred))
			}
			advice := raisedAdvice(t, r.finish(), "queueing")
			assert.Contains(t, advice, tc.want)
			for _, flag := range flags {
				assert.Equal(t, strings.Contains(tc.want, flag), strings.Contains(advice, flag), flag)
			}
		})
	}
}

func TestKVSaturatedAdvisesByTheServersFigures(t *testing.T) {
	advise := func(args string, running int) string {
		r := newRig(t)
		r.launchWith("0.19.0", plainArgs+args, plainEngine)
		r.info("GPU KV cache size: 20,480 tokens")
		r.comeUp()
		r.report(5, fakelog.Load{Prompt: 5, Running: running, Waiting: 3, KV: 100})
		return raisedAdvice(t, r.finish(), "kv_saturated")
	}
	fewLong := advise(", 'gpu_memory_utilization': 0.6", 4)
	assert.Contains(t, fewLong, "holds 20480 tokens, enough for 2.5 requests of the full 8192, and each running request takes about 5120")
	assert.Contains(t, fewLong, "--max-model-len")
	assert.Contains(t, fewLong, "--gpu-memory-utilization from 0.6")

	manyShort := advise(", 'gpu_memory_utilization': 0.95", 100)
	assert.Contains(t, manyShort, "--kv-cache-dtype fp8")
	assert.NotContains(t, manyShort, "--max-model-len")
	assert.NotContains(t, manyShort, "--gpu-memory-utilization")
}

func TestStalledSaysWhenTheProcessMayBeGone(t *testing.T) {
	for _, probed := range []bool{false, true} {
		r := readyRig(t, collectorTime)
		r.report(1, healthy)
		for range 12 {
			r.silence(30 * time.Second)
			if probed {
				r.Access("GET", "/health", 200)
			}
		}
		assert.Equal(t, !probed, strings.Contains(raisedAdvice(t, r.tail(), "stalled"), "may be gone"))
	}
}

func TestStartupStuckSaysWhatItWaitsFor(t *testing.T) {
	const engines = "Waiting for 1 local, 0 remote core engine proc(s) to start."
	for line, want := range map[string]string{
		workersStall: "its workers. Take a py-spy dump",
		"Waiting for creating a placement group of specs for 70 seconds. specs=[{'node:192.0.2.1': 1}]": "Ray to find its GPUs. `ray status`",
		"Waiting for 0 local, 2 remote core engine proc(s) to connect.":                                 "engines on other nodes",
		engines: "its engine",
	} {
		r := newRig(t)
		r.Launch(model)
		for range 21 {
			r.later(30 * time.Second).info(line)
			r.later(30 * time.Second).info(engines)
		}
		r.comeUp()
		got := r.finish()
		require.Equal(t, []string{"+startup_stuck 19m10s", "-startup_stuck 20m10s"}, changes(got), line)
		body := got.EventsOf("vllm.condition.raised")[0].Body
		assert.Contains(t, body, "It waits for "+want)
		assert.NotContains(t, body, "may be gone")
	}
}

func TestCrashLoopNamesItsFirstCause(t *testing.T) {
	const portInUse = "OSError: [Errno 98] Address already in use"
	r := readyRig(t)
	crash := func(exception string) {
		r.Crash(exception)
		r.Wait(time.Minute).Start(model, time.Second)
		r.read()
		r.reopen()
	}
	crash(portInUse)
	r.Wait(time.Hour) // a stable run ends that loop
	crash(fakelog.OutOfMemory)
	crash(portInUse)
	crash(portInUse)
	got := r.finish()
	first := got.EventsOf("vllm.server.failed")[1].Attrs
	assert.Contains(t, raisedAdvice(t, got, "crash_loop"), "first failure was "+first["vllm.failure.cause"]+" (out_of_memory)")
}

func TestAScriptThatPrintsOnHasNotStalled(t *testing.T) {
	for line, want := range map[string]int{
		"wrote results.jsonl": 0,
		"2026-03-14 09:01:00,120 - eval - INFO - accuracy 0.71":                                                          0,
		"[rank0]:[W314 09:01:00.1 ProcessGroupNCCL.cpp:1538] destroy_process_group() was not called before program exit": 0,
		"Processed prompts:  40%|████      | 4/10 [00:09<00:14,  2.4s/it]":                                               1,
	} {
		r := newRig(t, collectorTime)
		r.Record("", "INFO", "utils.py:233", "non-default args: {'model': '"+model+"'}")
		r.Record(fakelog.Core, "INFO", "core.py:218", "init engine (profile, create kv cache, warmup model) took 1.00 seconds")
		r.Wait(10 * time.Second).Stats(healthy)
		r.silence(time.Minute)
		r.Raw("", line)
		assert.Len(t, r.silence(10*time.Minute).EventsOf("vllm.condition.raised"), want, line)
	}
}
