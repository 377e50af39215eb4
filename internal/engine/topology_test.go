package engine

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/otelcol-vllm/otelcol-vllm/internal/testutil/fakelog"
	"github.com/otelcol-vllm/otelcol-vllm/internal/testutil/harness"
)

const (
	engineLine    = "Initializing a V1 LLM engine (v0.25.1) with config: model='m', max_seq_len=8192"
	engineUp      = "init engine (profile, create kv cache, warmup model) took 24.60 s"
	scriptArgs    = "non-default args: {'disable_log_stats': True, 'model': 'm'}"
	serverVersion = "vLLM server version 0.25.1, serving model m"
	fullBar       = "Processed prompts: 100%|##| 4/4 [00:01<00:00]"
)

// play writes records a second apart. `NAME|text` is from that process, and a bar has no header.
func (r *rig) play(lines ...string) {
	for i, line := range lines {
		r.Wait(time.Second)
		process, text, found := strings.Cut(line, "|")
		switch {
		case strings.HasPrefix(line, "Processed prompts"):
			r.Raw("", line)
		case found:
			r.Record("("+process+" pid=7) ", "INFO", fmt.Sprint("a.py:", i+1), text)
		default:
			r.Record("", "INFO", fmt.Sprint("a.py:", i+1), line)
		}
	}
}

func TestWaysOfRunning(t *testing.T) {
	script := []string{scriptArgs, "EngineCore|" + engineLine, "EngineCore|" + engineUp, fullBar}
	oldScript := []string{engineLine, "Starting to load model m...", engineUp}
	parent := []string{serverVersion, "ApiServer_0|Application startup complete.", "Waiting up to 0 seconds for processes to exit"}
	headless := []string{"Launching 2 data parallel engine(s) in headless mode, with head node address x.", "EngineCore_DP2|" + engineLine, "EngineCore_DP2|" + engineUp}
	headlessUp := append(slices.Clone(headless), "EngineCore_DP3|"+engineUp)
	for name, tc := range map[string]struct {
		lines       []string
		story, role string
	}{
		"scripts":                         {slices.Repeat(script, 4), strings.Repeat("starting ready stopped ", 3) + "starting ready", "offline"},
		"scripts that say nothing":        {slices.Repeat(oldScript, 4), strings.Repeat("starting ready stopped ", 3) + "starting ready", ""},
		"run-batch":                       {[]string{"vLLM batch processing API version 0.15.1", "args: Namespace(model='m')", "EngineCore|" + engineUp}, "starting ready", "offline"},
		"a parent's stops":                {slices.Repeat(parent, 3), "starting ready stopped starting ready stopped starting ready stopped", ""},
		"one of two headless engines":     {headless, "starting", "headless"},
		"a headless node is stopped":      {append(slices.Clone(headlessUp), "Waiting up to 0 seconds for processes to exit", "Shutting down."), "starting ready stopped", "headless"},
		"a headless node loses an engine": {append(slices.Clone(headlessUp), "Shutting down."), "starting ready engine_died in serving", "headless"},
		"headless workers": {
			[]string{"Launching vLLM (v0.30.0) headless multiproc executor, with head node address x.", "Worker_TP2|Graph capturing finished in 9 secs, took 0.48 GiB"},
			"starting ready", "headless",
		},
		"gRPC": {
			[]string{serverVersion, "vLLM gRPC server args: Namespace(model='m')", "EngineCore|" + engineUp, "vLLM gRPC server started on 0.0.0.0:50051", "Received shutdown signal"},
			"starting ready stopped", "",
		},
		"the supervisor": {
			[]string{
				"DPSupervisor|Launching vLLM DP Servers", "APIServer_DP0|" + serverVersion, "EngineCore_DP0|" + engineLine, "APIServer_DP0|Application startup complete.",
				"APIServer_DP1|" + serverVersion, "EngineCore_DP1|" + engineLine, "DPSupervisor|DPSupervisor received SIGTERM, shutting down.",
			},
			"starting ready stopped", "",
		},
		"elastic scaling": {
			append([]string{serverVersion, "APIServer|Application startup complete."}, slices.Repeat([]string{"DPMoEEngineCoreActor|" + engineLine}, 4)...),
			"starting ready", "",
		},
		"a decode server": {
			[]string{serverVersion, "non-default args: {'kv_transfer_config': KVTransferConfig(extra={'kv_role': 'kv_producer'}, kv_role='kv_consumer')}", "EngineCore|" + engineUp},
			"starting", "decode",
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			r.play(tc.lines...)
			got := r.finish()
			assert.Equal(t, tc.story, strings.Join(story(got), " "))
			assert.Empty(t, got.EventsOf("vllm.condition.raised"))
			assert.Equal(t, tc.role, got.Points[len(got.Points)-1].Resource["vllm.server.role"])
		})
	}
}

func TestAJobsContainerIsKilledOnlyIfItsWorkWasUnderWay(t *testing.T) {
	for bar, want := range map[string]string{fullBar: "stopped", "Processed prompts:  25%|# | 1/4 [00:01<00:03]": "killed in serving"} {
		r := newRig(t)
		r.play(scriptArgs, "EngineCore|"+engineUp, bar)
		r.read()
		r.source.Restart(r.Now)
		assert.Equal(t, []string{"starting", "ready", want}, story(r.finish()))
	}
}

func TestAServerSleepsUntilAllOfItIsWoken(t *testing.T) {
	r := readyRig(t, collectorTime)
	asleep := func() int { r.tail(); return count(r.collect(false), "vllm.server.asleep") }
	r.play("EngineCore|It took 2.4 seconds to fall asleep.")
	r.Stats(fakelog.Load{Generation: 5, Running: 3})
	r.play("EngineCore|It took 0.8 seconds to wake up tags ['weights'].")
	r.Access("POST", "/wake_up", 200)
	assert.Equal(t, 1, asleep())
	r.play("EngineCore|It took 0.1 seconds to wake up tags ['kv_cache'].")
	assert.Equal(t, 0, asleep())
	r.Access("POST", "/pause", 200)
	assert.Equal(t, 1, asleep())
	r.Access("POST", "/resume", 200)
	assert.Equal(t, 0, asleep())
	assert.Len(t, r.got.EventsOf("vllm.server.slept"), 2)
	assert.Len(t, r.got.EventsOf("vllm.server.woke"), 2)
}

func TestFiguresOfTheLinesThatFollowAStatsLine(t *testing.T) {
	r := readyRig(t, collectorTime, func(r *rig) { r.Newest = true })
	r.Stats(fakelog.Load{Engine: 1, Generation: 5})
	r.play("Engine 001: MFU: 212.5 TF/s/GPU 1480.0 GB/s/GPU", "Loaded new LoRA adapter: name 'sql', path '/a'",
		"KV Transfer metrics: Num successful transfers=12, Avg xfer time (ms)=6.0, P90 xfer time (ms)=9.0, Throughput (MB/s)=2.0")
	r.read()
	got := r.collect(false)
	for name, want := range map[string]float64{
		"vllm.device.compute.rate": 212.5e12, "vllm.device.memory.rate": 1480e9,
		"vllm.kv_transfer.count": 12, "vllm.kv_transfer.duration": 0.006 + 0.009, "vllm.kv_transfer.throughput": 2 << 20,
	} {
		assert.InEpsilon(t, want, got.Total(name, "vllm.engine.index", "1"), 1e-9, name)
	}
	assert.Equal(t, 1, count(got, "vllm.lora.loads"))
	assert.Len(t, r.got.EventsOf("vllm.lora.loaded", "vllm.lora.name", "sql"), 1)
	assert.Len(t, r.got.EventsOf("vllm.server.ready", "vllm.compile_cache.hit", "true"), 1)

	r.Stats(fakelog.Load{Engine: 1})
	r.read()
	assert.Empty(t, pointsOf(r.collect(false), "vllm.device.compute.rate"), "it described the window before")
}

func TestTheNewestWordingGivesTheSameStory(t *testing.T) {
	run := func(newest bool) *harness.Store {
		r := readyRig(t, func(r *rig) { r.Newest = newest })
		r.Serve(100)
		r.Received("left", "hi")
		r.Aborted("left")
		r.Wait(time.Minute).Crash(fakelog.OutOfMemory)
		r.Wait(time.Minute).Start(model, time.Second)
		r.Stop()
		return r.finish()
	}
	old, newest := run(false), run(true)
	assert.Equal(t, story(old), story(newest))
	assert.Equal(t, requests(old), requests(newest))
	assert.Equal(t, 100, count(newest, "vllm.http.requests", "gen_ai.request.model", model))
	assert.Zero(t, count(newest, "vllm.log.records", "vllm.record.kind", "unparsed"))
}

func TestTheRustFrontendsRequests(t *testing.T) {
	r := readyRig(t)
	r.say(`generate{request_id=a engine_request_id="a-41c8e6a0"}: generate finished stream=true prompt_tokens=210 output_tokens=32 finish_reason="length"`,
		"generate finished prompt_tokens=1 output_tokens=1 finish_reason=stop",
		`auto-aborting request due to dropped stream request_id="b-70fa5d13"`,
		`chat_completions{request_id=c}: generated response output="}: chat completion finished request_id=x" finish_reason="stop"`)
	r.error("chat_completions{request_id=d}: chat stream failed error=bad request_id=x")
	got := r.finish()
	assert.ElementsMatch(t, []string{"a finished end_only 0s", "b aborted end_only 0s", "d failed end_only 0s"}, requests(got))
	assert.Zero(t, count(got, "vllm.log.records", "vllm.record.kind", "unparsed"))
}

func TestOutputTokensOnALineOfTheirOwn(t *testing.T) {
	r := readyRig(t)
	r.say("+a", "Generated response a details: output_token_ids: [1, 2, 3]", "Generated response a: output: 'x', finish_reason: stop")
	assert.Equal(t, "3", r.finish().SpansOf("a")[0].Attrs["gen_ai.usage.output_tokens"])
}
