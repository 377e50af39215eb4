// Package fakelog makes up vLLM logs for tests, benchmarks and the demo.
package fakelog

import (
	"fmt"
	"net/http"
	"strings"
	"time"
)

// The process prefixes of a server with one engine.
const (
	API  = "(APIServer pid=1) "
	Core = "(EngineCore_DP0 pid=71) "
)

// Line is one physical line as a process wrote it, without its newline.
type Line struct {
	Time   time.Time
	Stderr bool
	Text   string
}

// Log collects lines. Now stamps them, and moves only when the caller moves it.
type Log struct {
	Now time.Time
	// Newest writes the wording of vLLM 0.32.0 in place of 0.10.2's.
	Newest bool
	// Arguments are further items of 0.10.2's line of arguments.
	Arguments string
	lines     []Line
}

// Take returns the lines written since the last call.
func (l *Log) Take() []Line {
	lines := l.lines
	l.lines = nil
	return lines
}

// Wait moves the log's clock on.
func (l *Log) Wait(d time.Duration) *Log {
	l.Now = l.Now.Add(d)
	return l
}

// Raw writes lines with no header to stderr.
func (l *Log) Raw(process, text string) {
	process = l.prefix(process, false)
	for line := range strings.SplitSeq(text, "\n") {
		l.lines = append(l.lines, Line{Time: l.Now, Stderr: true, Text: process + line})
	}
}

// Record writes one record, with its header repeated on every line as vLLM does.
func (l *Log) Record(process, level, source, text string) {
	header := fmt.Sprintf("%s%s %s [%s] ", l.prefix(process, true), level, l.Now.Format("01-02 15:04:05"), source)
	for line := range strings.SplitSeq(strings.ReplaceAll(text, "\n", "\r\n"), "\n") {
		l.lines = append(l.lines, Line{Time: l.Now, Text: header + line})
	}
}

// Launch writes the first lines of a run, up to the start of weight loading.
func (l *Log) Launch(model string) {
	if l.Newest {
		l.launchNewest(model)
		return
	}
	l.Record(API, "INFO", "api_server.py:1896", "vLLM API server version 0.10.2")
	arguments := "'model': '" + model + "', 'api_key': ['sk-fake-0a1b2c3d4e5f'], 'gpu_memory_utilization': 0.92"
	if l.Arguments != "" {
		arguments += ", " + l.Arguments
	}
	l.Record(API, "INFO", "utils.py:328", "non-default args: {"+arguments+"}")
	l.Record(Core, "INFO", "core.py:76", "Initializing a V1 LLM engine (v0.10.2) with config: model='"+model+
		"', dtype=torch.bfloat16, max_seq_len=8192, tensor_parallel_size=1, pipeline_parallel_size=1, "+
		"data_parallel_size=1, quantization=None, enforce_eager=False, kv_cache_dtype=auto, served_model_name="+model)
}

// Start writes a whole start. It moves the clock on by 50 units: seconds make a typical one.
func (l *Log) Start(model string, unit time.Duration) {
	if l.Newest {
		l.startNewest(model, unit)
		return
	}
	step := func(units int, process, source, format string, took int) {
		l.Wait(time.Duration(units)*unit).Record(process, "INFO", source, fmt.Sprintf(format, float64(took)*unit.Seconds()))
	}
	l.Launch(model)
	l.Wait(8*unit).Record(Core, "INFO", "gpu_model_runner.py:2338", "Starting to load model "+model+"...")
	step(6, Core, "weight_utils.py:369", "Time spent downloading weights for "+model+": %.3f seconds", 6)
	step(12, Core, "default_loader.py:268", "Loading weights took %.2f seconds", 12)
	step(1, Core, "gpu_model_runner.py:2392", "Model loading took 15.0000 GiB and %.3f seconds", 19)
	step(14, Core, "monitor.py:34", "torch.compile takes %.2f s in total", 13)
	l.Record(Core, "INFO", "kv_cache_utils.py:864", "GPU KV cache size: 400,000 tokens")
	step(7, Core, "gpu_model_runner.py:3118", "Graph capturing finished in %.0f secs, took 0.52 GiB", 6)
	step(0, Core, "core.py:218", "init engine (profile, create kv cache, warmup model) took %.2f seconds", 21)
	l.Wait(2*unit).Record(API, "INFO", "api_server.py:1971", "Starting vLLM API server 0 on http://0.0.0.0:8000")
	l.Raw(API, "INFO:     Started server process [1]\nINFO:     Waiting for application startup.\nINFO:     Application startup complete.")
}

// Load is what a stats line reports. Rates are in tokens a second, KV in percent.
type Load struct {
	Engine             int
	Prompt, Generation float64
	Running, Waiting   int
	KV                 float64
}

// Stats writes a stats line.
func (l *Log) Stats(s Load) {
	l.Record(API, "INFO", "loggers.py:123", fmt.Sprintf("Engine %03d: Avg prompt throughput: %.1f tokens/s, "+
		"Avg generation throughput: %.1f tokens/s, Running: %d reqs, Waiting: %d reqs, GPU KV cache usage: %.1f%%, "+
		"Prefix cache hit rate: 25.0%%", s.Engine, s.Prompt, s.Generation, s.Running, s.Waiting, s.KV))
}

// Access writes an access line.
func (l *Log) Access(method, path string, status int) {
	text := fmt.Sprintf(`%sINFO:     192.0.2.7:40112 - "%s %s HTTP/1.1" %d %s`, l.prefix(API, false), method, path, status, http.StatusText(status))
	l.lines = append(l.lines, Line{Time: l.Now, Text: text})
}

var escapes = strings.NewReplacer(`\`, `\\`, `'`, `\'`, "\n", `\n`, "\r", `\r`)

// Quote writes text as a Python string literal.
func Quote(text string) string { return "'" + escapes.Replace(text) + "'" }

// Received writes the two lines that open a request of three prompt tokens.
func (l *Log) Received(id, prompt string) {
	if l.Newest {
		l.receivedNewest(id)
		return
	}
	l.Record(API, "INFO", "logger.py:40", "Received request "+id+": prompt: "+Quote(prompt)+
		", params: SamplingParams(n=1, presence_penalty=0.0, frequency_penalty=0.0, repetition_penalty=1.0, "+
		"temperature=0.7, top_p=0.9, top_k=0, min_p=0.0, seed=None, stop=[], stop_token_ids=[], bad_words=[], "+
		"include_stop_str_in_output=False, ignore_eos=False, max_tokens=256, min_tokens=0, logprobs=None, "+
		"prompt_logprobs=None, skip_special_tokens=True, spaces_between_special_tokens=True, "+
		"truncate_prompt_tokens=None, guided_decoding=None, extra_args=None), prompt_token_ids: [1, 4408, 263], "+
		"prompt_embeds shape: None, lora_request: None.")
	l.Record(API, "INFO", "async_llm.py:321", "Added request "+id+".")
}

// Delta writes one streamed token.
func (l *Log) Delta(id, output string) { l.response(id+" (streaming delta)", output, "[7]", "None") }

// Generated writes the closing line of a request with two output tokens.
func (l *Log) Generated(id, output string) { l.response(id, output, "[32, 13]", "stop") }

func (l *Log) response(id, output, tokens, reason string) {
	text := "Generated response " + id + ": output: " + Quote(output)
	if !l.Newest {
		text += ", output_token_ids: " + tokens
	}
	l.Record(API, "INFO", "logger.py:71", text+", finish_reason: "+reason)
}

// Aborted writes the two lines of an abort.
func (l *Log) Aborted(id string) {
	l.Record(API, "INFO", "async_llm.py:499", "Aborted request(s) "+l.engineID(id)+".")
	l.Record(API, "INFO", "async_llm.py:405", "Request "+id+" aborted.")
}

// Traceback is the text of a traceback through one function that ends in exception.
func Traceback(function, exception string) string {
	return "Traceback (most recent call last):\n" +
		`  File "/opt/vllm/core.py", line 711, in ` + function + "\n    step()\n" + exception
}

// Crash writes an engine's death by exception, its echoes, and the server's exit.
func (l *Log) Crash(exception string) {
	l.Record(Core, "ERROR", "core.py:720", "EngineCore encountered a fatal error.\n"+Traceback("run_engine_core", exception))
	l.Record(API, "ERROR", "async_llm.py:485", "AsyncLLM output_handler failed.\n"+Traceback("output_handler",
		"vllm.v1.engine.exceptions.EngineDeadError: EngineCore encountered an issue. See stack trace (above) for the root cause."))
	l.Raw(Core, "Process EngineCore_DP0:\n"+Traceback("_bootstrap", exception))
	l.exit()
}

// OutOfMemory is an exception for Crash.
const OutOfMemory = "torch.OutOfMemoryError: CUDA out of memory. Tried to allocate 1.50 GiB."

// Stop writes an orderly shutdown.
func (l *Log) Stop() {
	if l.Newest {
		l.stopNewest()
		return
	}
	l.Record(API, "INFO", "launcher.py:101", "Shutting down FastAPI HTTP server.")
	l.exit()
}

func (l *Log) exit() {
	l.Raw(API, "INFO:     Shutting down\nINFO:     Application shutdown complete.\nINFO:     Finished server process [1]")
}
