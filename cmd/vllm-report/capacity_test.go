package main

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/otelcol-vllm/otelcol-vllm/cmd/vllm-report/internal/report"
	"github.com/otelcol-vllm/otelcol-vllm/internal/testutil/fakelog"
)

func withLoad(log *fakelog.Log, intervals int, load fakelog.Load) *fakelog.Log {
	return traffic{load: load, interval: 10 * time.Second}.write(log, intervals)
}

func TestMemoryBudgetAndSpeed(t *testing.T) {
	log := newLog()
	log.Launch(model)
	for _, line := range []string{
		"Using FLASH_ATTN attention backend out of potential backends: ['FLASH_ATTN', 'TRITON_ATTN']",
		"Using AttentionBackendEnum.TORCH_SDPA for MMEncoderAttention.",
		"Model loading took 15.00 GiB memory and 9.0 seconds",
		"Available KV cache memory: 54.50 GiB",
		"GPU KV cache size: 400,000 tokens",
		"Free memory on device (79.0/80.0 GiB) on startup. Desired GPU memory utilization is (0.9, 72.0 GiB). Actual usage is 15.0 GiB for weight",
	} {
		log.Record(fakelog.Core, "INFO", "gpu_worker.py:1", line)
	}
	log.Raw(fakelog.API, "INFO:     Application startup complete.")
	withLoad(log, 3, fakelog.Load{Generation: 200, Running: 4, KV: 3})
	withLoad(log, 1, fakelog.Load{Generation: 130, Running: 1, KV: 1})
	withLoad(log, 2, fakelog.Load{Generation: 60, Running: 1, KV: 1})
	withLoad(log, 2, fakelog.Load{Prompt: 900, Generation: 20, Running: 1, KV: 1})
	prose := command(saved(t, log)).prose()
	assert.Contains(t, prose, "weights 15 GiB, KV cache 54.5 GiB, the rest 2.5 GiB on a device; the cache holds 400,000 tokens")
	assert.Contains(t, prose, "a request decodes 60 tokens/s with 1 running; prefix cache hit rate 25%; attention by FLASH_ATTN")
}

func TestSaturationIsOnlyWhatWasSeen(t *testing.T) {
	light := fakelog.Load{Prompt: 100, Generation: 50, Running: 1, KV: 4}
	assert.Nil(t, runsOf(t, withLoad(newServer(), 60, light))[0].Capacity.Saturated)

	log := steady.write(withLoad(newServer(), 60, light), 10)
	want := &report.Stretch{Seconds: 90, Rates: report.Rates{InputRate: 900, OutputRate: 200}}
	assert.Equal(t, want, runsOf(t, log)[0].Capacity.Saturated)
}

func TestRoomToSpareNeedsMuchWorkAndNoQueue(t *testing.T) {
	light := fakelog.Load{Prompt: 100, Generation: 50, Running: 1, KV: 4}
	hasRoom := func(log *fakelog.Log) bool { return runsOf(t, log)[0].Capacity.RoomToSpare }
	assert.True(t, hasRoom(withLoad(newServer(), 190, light)))
	assert.False(t, hasRoom(withLoad(withLoad(withLoad(newServer(), 60, light), 1, fakelog.Load{}).Wait(time.Hour), 60, light)), "mostly idle")
	assert.False(t, hasRoom(withLoad(withLoad(newServer(), 190, light), 1, fakelog.Load{Generation: 50, Running: 1, KV: 45})), "one peak")
	assert.False(t, hasRoom(withLoad(withLoad(newServer(), 190, light), 2, fakelog.Load{Generation: 50, Running: 1, Waiting: 3, KV: 4})), "a queue")
}

func TestOfflineRunGivesItsLongestBatch(t *testing.T) {
	log := newLog()
	log.Record("", "INFO", "core.py:1", "Initializing a V1 LLM engine (v0.10.2) with config: model='acme/tiny-8b'")
	log.Raw("", "Processed prompts: 100%|██████████| 900/900 [1:01:20<00:00,  4.09s/it, est. speed input: 410.50 toks/s, output: 820.25 toks/s]")
	log.Raw("", "Processed prompts: 100%|██████████| 1/1 [00:02<00:00,  2.00s/it, est. speed input: 9.00 toks/s, output: 70.00 toks/s]")
	want := &report.Stretch{Seconds: 3680, Prompts: 900, Rates: report.Rates{InputRate: 410.5, OutputRate: 820.25}}
	assert.Equal(t, want, runsOf(t, log)[0].Capacity.Batch)
}

func TestNotesAreCountedInOneLine(t *testing.T) {
	log := newLog()
	log.Launch(model)
	log.Record(fakelog.Core, "WARNING", "model.py:1", "Casting torch.bfloat16 to torch.float16.")
	log.Raw(fakelog.API, "INFO:     Application startup complete.")
	path := saved(t, log)
	const advice = "if the device has it"
	for _, format := range []string{"text", "markdown", "html"} {
		prose := command("--format", format, path).prose()
		assert.Contains(t, prose, "Left out: 1 finding", format)
		assert.NotContains(t, prose, advice, format)
		assert.Contains(t, command("--format", format, "--all", path).prose(), advice, format)
	}
}

func TestCountedFindingHasItsFinalCount(t *testing.T) {
	log := newServer()
	for range 40 {
		log.Access("POST", "/v1/completions", 200)
		log.Access("POST", "/v1/completions", 500)
	}
	assert.Contains(t, command(saved(t, log)).prose(), "40 of 80 POST requests got a 5xx status in this run.")
}

func TestLongGenerationIsOnlyANote(t *testing.T) {
	log := withLoad(newServer(), 40, fakelog.Load{Generation: 50, Running: 1, KV: 4})
	r := piped(withoutKey(log), "--format", "json").report(t)
	assert.Equal(t, report.OK, r.Level)
	assert.Equal(t, report.Info, r.Servers[0].Last().Conditions[0].Level)
}
