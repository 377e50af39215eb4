package engine

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/otelcol-vllm/otelcol-vllm/internal/identity"
	"github.com/otelcol-vllm/otelcol-vllm/internal/testutil/fakelog"
	"github.com/otelcol-vllm/otelcol-vllm/internal/testutil/harness"
)

// testdata/cases/endings holds whole logs for these rules. The tests here are their near misses.

func causesOf(got *harness.Store) (causes []string) {
	for _, e := range got.EventsOf("vllm.server.failed") {
		causes = append(causes, strings.TrimSpace(e.Attrs["vllm.failure.cause"]+" "+e.Attrs["process.exit.code"]))
	}
	return causes
}

func TestARestartInPlaceIsAProbesOnlyIfItRepeatsUnchanged(t *testing.T) {
	for name, tc := range map[string]struct {
		serves, gap time.Duration
		changes     bool
		want        int
	}{
		"every three minutes":       {3 * time.Minute, 10 * time.Second, false, 3},
		"after the longest backoff": {3 * time.Minute, 5 * time.Minute, false, 3},
		"a reboot each day":         {24 * time.Hour, 10 * time.Second, false, 0},
		"the pod comes back later":  {3 * time.Minute, 10 * time.Minute, false, 0},
		"another model each time":   {3 * time.Minute, 10 * time.Second, true, 0},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, inCRI)
			served := model
			for range 4 {
				r.Start(served, time.Second)
				r.Wait(tc.serves).Stop()
				r.read()
				r.source.Restart(r.Now)
				r.reopen()
				r.Wait(tc.gap)
				if tc.changes {
					served += "x"
				}
			}
			r.Start(served, time.Second)
			got := r.finish()
			assert.Len(t, got.EventsOf("vllm.server.stopped"), 4)
			assert.Len(t, got.EventsOf("vllm.server.failed", "vllm.failure.cause", "liveness_probe"), tc.want)
			assert.Len(t, got.EventsOf("vllm.condition.raised", "vllm.condition.name", "crash_loop"), tc.want/3)
			assert.Empty(t, got.EventsOf("vllm.condition.cleared"))
		})
	}
}

func TestAPodThatBreaksOffIsNotStalled(t *testing.T) {
	for name, frozen := range map[string]bool{"evicted": false, "frozen": true} {
		r := newRig(t, inCRI, collectorTime)
		r.source.SetIdentity(identity.Identity{InstanceID: id, Pod: "llm-0"})
		r.Start(model, time.Second)
		r.Wait(10 * time.Second)
		r.info("Engine 000: Avg prompt throughput: 9.0 tokens/s, Avg generation throughput: 9.0 tokens/s, Running: 4 reqs, Waiting: 0 reqs, GPU KV cache usage: 9.0%")
		if frozen {
			r.Wait(10 * time.Second)
			r.info("Engine 000: Avg prompt throughput: 0.0 tokens/s, Avg generation throughput: 0.0 tokens/s, Running: 4 reqs, Waiting: 0 reqs, GPU KV cache usage: 9.0%")
		}
		raised := r.silence(6*time.Minute).EventsOf("vllm.condition.raised", "vllm.condition.name", "stalled")
		assert.Equal(t, frozen, len(raised) == 1, name)
	}
}

func TestASilentScriptIsStalledOnlyInTheMiddleOfItsBar(t *testing.T) {
	const script = "INFO 03-14 09:00:00 llm_engine.py:234] Initializing a V0 LLM engine (v0.7.3) with config: model='m'\n" +
		"INFO 03-14 09:00:00 llm_engine.py:431] init engine (profile, create kv cache, warmup model) took 1.10 seconds\n" +
		"INFO 03-14 09:00:00 metrics.py:455] Avg prompt throughput: 9.0 tokens/s, Avg generation throughput: 9.0 tokens/s, " +
		"Running: 4 reqs, Swapped: 0 reqs, Pending: 0 reqs, GPU KV cache usage: 9.0%, CPU KV cache usage: 0.0%.\n"
	for bar, want := range map[string]int{"": 0, "Processed prompts:  25%|██▌ | 16/64 [00:09<00:27,  1.75it/s]\n": 1} {
		r := newRig(t, collectorTime)
		r.feed([]byte(script+bar), true)
		assert.Len(t, r.silence(6*time.Minute).EventsOf("vllm.condition.raised"), want, bar)
	}
}

func TestRequestsAfterALongIdleTimeAreNoHang(t *testing.T) {
	r := readyRig(t)
	r.Serve(2)
	r.Wait(time.Hour)
	for range 5 {
		r.Access("POST", "/v1/completions", 200)
	}
	r.info("Something is logged before the next report")
	r.Access("POST", "/v1/completions", 200)
	assert.Empty(t, r.finish().EventsOf("vllm.condition.raised"))
}

func TestTheHostsWord(t *testing.T) {
	const (
		gone   = "ERROR 03-14 09:00:51 [core_client.py:564] Engine core proc EngineCore died unexpectedly, shutting down client."
		client = "Traceback (most recent call last):\n  File \"/srv/ask.py\", line 4, in <module>\n    ask()\nKeyError: 'choices'"
		lives  = `INFO:     192.0.2.1:4000 - "GET /health HTTP/1.1" 200 OK`
	)
	for text, want := range map[string]string{
		"srun: error: gpu-[1-2]: tasks 0,2-3: Killed":                               "killed_by_signal",
		"srun: error: gpu-1: task 0: Segmentation fault (core dumped)":              "segmentation_fault",
		"srun: error: gpu-1: task 0: Exited with exit code 137":                     "killed_by_signal 137",
		"srun: error: gpu-1: task 0: Exited with exit code 2":                       "process_exited 2",
		"srun: error: gpu-1: task 0: Exited with exit code 143":                     "",
		"zsh: killed     vllm serve acme/tiny-8b":                                   "killed_by_signal",
		"[1]    41 killed     vllm bench serve":                                     "",
		"ERROR 03-14 09:00:51 [core.py:1] EngineCore encountered a fatal error.":    "log_cut",
		"srun: error: gpu-1: task 0: Terminated":                                    "",
		"srun: error: gpu-1: task 0: Killed\n" + lives:                              "",
		client + "\nsrun: error: gpu-1: task 0: Exited with exit code 1":            "",
		"[812.5] Memory cgroup out of memory: Killed process 9 (VLLM::Worker) x":    "kernel_oom_kill",
		"[812.5] Out of memory: Killed process 9 (python3) total-vm:1kB":            "",
		"[812.5] Out of memory: Killed process 9 (python3) total-vm:1kB\n" + gone:   "kernel_oom_kill",
		"[812.5] Out of memory: Killed process 9 (postgres) total-vm:1kB\n" + gone:  "process_vanished",
		"NVRM: Xid (PCI:0000:01:00): 79, GPU has fallen off the bus.":               "",
		"NVRM: Xid (PCI:0000:01:00): 79, GPU has fallen off the bus.\n" + gone:      "gpu_xid",
		"NVRM: Xid (PCI:0000:38:00): 43, pid=9, name=python3, Ch 00000008\n" + gone: "process_vanished",
		" 50%|█  | 1/2 [00:09<00:09,  1.75it/s]srun: error: gpu-1: task 0: Killed":  "killed_by_signal",
	} {
		r := readyRig(t)
		r.read()
		r.feed([]byte(text+"\n"), false)
		assert.Equal(t, want, strings.Join(causesOf(r.finish()), ", "), text)
	}
}

func TestTorchrunEndsAScript(t *testing.T) {
	const script = "INFO 03-14 09:00:00 llm_engine.py:234] Initializing a V0 LLM engine (v0.7.3) with config: model='m'\n"
	for _, header := range []string{
		"E0314 09:00:09.120000 41 torch/distributed/elastic/multiprocessing/api.py:869] ",
		"[2026-03-14 09:00:09,120] torch.distributed.elastic.multiprocessing.api: [ERROR] ",
		"ERROR:torch.distributed.elastic.multiprocessing.api:",
	} {
		got := convert(t, []byte(script+header+"failed (exitcode: -9) local_rank: 0 (pid: 52) of binary: /usr/bin/python\n"))
		require.Equal(t, []string{"killed_by_signal -9"}, causesOf(got), header)
	}
}

func TestTorchrunsSummaryEndsAScript(t *testing.T) {
	got := convert(t, []byte("INFO 03-14 09:00:00 llm_engine.py:234] Initializing a V0 LLM engine (v0.7.3) with config: model='m'\n"+
		"Failures:\n[1]:\n  exitcode  : -15 (pid: 53)\nRoot Cause (first observed failure):\n[0]:\n  exitcode  : -11 (pid: 52)\n"))
	assert.Equal(t, []string{"segmentation_fault -11"}, causesOf(got))
}

func TestComposeSaysWhichContainerExited(t *testing.T) {
	for line, want := range map[string][]string{
		"vllm-1 exited with code 137": {"killed_by_signal 137"},
		"vllm-1 exited with code 0":   nil,
		"ui-1 exited with code 137":   nil,
	} {
		r := readyRig(t)
		r.wrap = func(l fakelog.Line) string { return "vllm-1  | " + fakelog.Plain(l) }
		r.read()
		r.feed([]byte(line+"\n"), false)
		assert.Equal(t, want, causesOf(r.finish()), line)
	}
}

func TestPyTorchsWordOnATensorIsNoConflictOfFeatures(t *testing.T) {
	r := readyRig(t)
	r.Crash("RuntimeError: view size is not compatible with input tensor's size and stride")
	assert.Equal(t, []string{"unknown"}, causesOf(r.finish()))
}

func TestAnOldEagerScriptIsUpOnceItHasItsCache(t *testing.T) {
	const start = "INFO 03-14 09:00:00 llm_engine.py:237] Initializing an LLM engine (v0.6.3) with config: model='m', enforce_eager=True\n" +
		"INFO 03-14 09:00:22 gpu_executor.py:122] # GPU blocks: 27, # CPU blocks: 2048\n"
	assert.Equal(t, []string{"starting", "ready"}, story(convert(t, []byte(start))))
	tooSmall := fakelog.Traceback("main", "ValueError: The model's max seq len (8192) is larger than the maximum number of tokens that can be stored in KV cache (432).")
	assert.Equal(t, []string{"starting", "kv_cache_too_small in startup"}, story(convert(t, []byte(start+tooSmall+"\n"))))
}
