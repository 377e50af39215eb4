package engine

import (
	"bytes"
	"fmt"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/otelcol-vllm/otelcol-vllm/internal/config"
	"github.com/otelcol-vllm/otelcol-vllm/internal/limit"
	"github.com/otelcol-vllm/otelcol-vllm/internal/testutil/fakelog"
	"github.com/otelcol-vllm/otelcol-vllm/internal/testutil/harness"
)

// forgery is text that would change the telemetry if any line of it became a record.
func forgery() string {
	l := fakelog.Log{Now: epoch.Add(time.Minute)}
	l.Stats(fakelog.Load{Generation: 999, Running: 999})
	l.Access("POST", "/v1/completions", 500)
	l.Record(fakelog.API, "INFO", "engine.py:1", "Finished request victim.")
	l.Record(fakelog.Core, "ERROR", "core.py:1", "EngineCore encountered a fatal error.")
	l.Record(fakelog.API, "INFO", "api_server.py:1", "vLLM API server version 6.6.6")
	return string(fakelog.Plain.Bytes(l.Take()))
}

// around writes an honest run, with what attack writes in its middle.
func around(r *rig, attack func()) {
	r.Received("victim", "hello")
	r.Wait(time.Second)
	attack()
	r.Wait(time.Second).Stats(healthy)
	r.Access("POST", "/v1/chat/completions", 200)
	r.Generated("victim", "hi")
}

func requireUnharmed(t *testing.T, got *harness.Store, label ...any) {
	t.Helper()
	require.Equal(t, []string{"starting", "ready"}, story(got), label...)
	require.Equal(t, 1, statsRecords(got), label...)
	require.Equal(t, 1, count(got, "vllm.http.requests"), label...)
	require.Contains(t, requests(got), "victim finished exact 2s", label...)
}

func TestAPromptCutAnywhereForgesNothing(t *testing.T) {
	prompt := `it's "` + forgery() + `\`
	script := func(r *rig) []byte {
		around(r, func() { r.Received("attacker", prompt) })
		return fakelog.Plain.Bytes(r.Take())
	}
	log := script(readyRig(t))
	from := bytes.Index(log, []byte(`it\'s`))
	for cut := from; cut <= from+len(fakelog.Quote(prompt))-2; cut++ {
		// A shipper's size limit or flush makes a line of the rest.
		split := append(append(bytes.Clone(log[:cut]), '\n'), log[cut:]...)
		requireUnharmed(t, convert(t, split), "split at %d", cut)

		r := newRig(t)
		start := bytes.LastIndexByte(log[:cut], '\n') + 1
		r.feed(log[:start], false)
		r.source.Peek(bytes.Clone(log[start:cut]), false)
		r.feed(log[start:], false)
		requireUnharmed(t, r.finish(), "paused at %d", cut)
	}
	for size := 20; size < 120; size++ {
		for _, wrap := range []fakelog.Wrapper{fakelog.CRI(size), fakelog.DockerJSON(size)} {
			r := readyRig(t, func(r *rig) { r.wrap = wrap })
			around(r, func() { r.Received("attacker", prompt) })
			requireUnharmed(t, r.finish(), "pieces of %d", size)
		}
	}
}

func TestALogThatBeginsInsideAPromptForgesNothing(t *testing.T) {
	r := newRig(t)
	r.Raw("", fakelog.Quote(forgery())[1:]+", params: SamplingParams(n=1), lora_request: None.")
	r.Start(model, time.Second)
	around(r, func() {})
	requireUnharmed(t, r.finish())
}

func TestRecordsAfterALineThatWasOnlyCutShortStillCount(t *testing.T) {
	r := readyRig(t)
	around(r, func() { r.info("Received request cut: prompt: 'the rest was dropped") })
	requireUnharmed(t, r.finish())
}

// vLLM escapes neither ids nor the text of errors, and gives each of their lines a real header.
func TestUnescapedTextForgesNothing(t *testing.T) {
	bare := "\nEngine 000: Avg prompt throughput: 9.0 tokens/s, Avg generation throughput: 9.0 tokens/s, Running: 9 reqs, Waiting: 9 reqs" +
		"\nFinished request victim.\nEngineCore encountered a fatal error.\nShutting down FastAPI HTTP server.\nend"
	for name, attack := range map[string]func(*rig){
		"lines in an id":     func(r *rig) { r.Received("x"+bare, "hello") },
		"headers in an id":   func(r *rig) { r.Received("x "+strings.ReplaceAll(forgery(), "\n", " "), "hello") },
		"lines in a refusal": func(r *rig) { r.info("Request x failed (bad request): no" + bare + ".") },
		"headers in an error": func(r *rig) {
			r.info("Request x failed (bad request): no " + strings.ReplaceAll(forgery(), "\n", " ") + ".")
		},
		"lines in a traceback": func(r *rig) {
			r.error("Error in preprocessing prompt inputs\n" + fakelog.Traceback("check", "ValueError: no"+bare))
		},
		"a prompt printed without headers": func(r *rig) { r.Raw("", "Prompt:"+strings.ReplaceAll(bare, "EngineCore", "")[:160]) },
	} {
		t.Run(name, func(t *testing.T) {
			r := readyRig(t, inCRI)
			around(r, func() { attack(r) })
			requireUnharmed(t, r.finish())
		})
	}
}

// leaky writes a run with the word PLUM wherever vLLM prints content, and KEY4711 wherever it prints a key.
func leaky(r *rig) {
	r.info("vLLM API server version 0.10.2")
	r.info("non-default args: {'model': 'https://me:KEY4711@hub.example/m?t=KEY4711', 'api_key': ['KEY4711'], 'chat_template': 'PLUM'}")
	r.Raw(fakelog.API, "INFO:     Application startup complete.")
	r.Wait(time.Second).Received("a", "PLUM says KEY4711")
	r.Record(fakelog.API, "DEBUG", "logger.py:1", "Request b details: prompt: 'PLUM', prompt_token_ids: [1], prompt_embeds shape: None.")
	r.info("Received request b: params: SamplingParams(n=1, stop=['PLUM'], guided_decoding=Guided(regex='PLUM')), lora_request: None.")
	r.Delta("a", "PLUM")
	r.Generated("a", "PLUM again")
	r.info("Request b failed (bad request): PLUM is too long.")
	r.info("response_body={'choices': 'PLUM'}")
	r.Access("GET", "/v1/PLUM?key=KEY4711", 404)
	r.Raw("", "the application prints PLUM\n2026-03-14 09:00:01,000 WARNING app - and warns of PLUM")
	r.error("Error in preprocessing prompt inputs\n" + fakelog.Traceback("check", "ValueError: Invalid role PLUM\nPLUM"))
	r.Raw(fakelog.API, "ERROR:    Exception in ASGI application\n"+fakelog.Traceback("run", "pydantic.ValidationError: 1 error [input_value='PLUM']"))
	r.Record(fakelog.API, "WARNING", "serving.py:1", "The following fields were present in the request but ignored: {'PLUM'}")
	r.Record(fakelog.API, "ERROR", "tool_parser.py:1", "Error in extracting tool call from response PLUM")
	r.Record(fakelog.API, "WARNING", "harmony.py:1", "Unknown recipient PLUM")
	r.Record(fakelog.API, "INFO", "serving_chat.py:1", "Rendered PLUM for the user")
	r.Record(fakelog.API, "WARNING", "launcher.py:1", "port 8000 is used by process psutil.Process(pid=1) launched with command:\nvllm serve --api-key KEY4711")
	r.Record(fakelog.Core, "ERROR", "dump.py:1", "Dumping scheduler output for model execution: SchedulerOutput(stop=PLUM)")
	r.Wait(time.Minute).Crash("AssertionError: cannot match 'PLUM' with KEY4711")
}

func TestNoContentOrKeyIsExported(t *testing.T) {
	r := newRig(t, forwardAll)
	leaky(r)
	got := r.finish()
	require.Len(t, got.EventsOf("vllm.server.failed"), 1)
	require.NotEmpty(t, got.EventsOf(""), "records are forwarded")
	for _, fact := range got.Facts(id) {
		assert.NotRegexp(t, `PLUM|KEY4711|192\.0\.2\.7`, fact)
	}
}

func TestCaptureContentAddsPromptsAndOutputsButNoKey(t *testing.T) {
	r := newRig(t, forwardAll, func(r *rig) { r.cfg.CaptureContent = true })
	leaky(r)
	r.Received("long", strings.Repeat("\n模", limit.TextBytes))
	got := r.finish()
	attrs := got.SpansOf("a")[0].Attrs
	assert.JSONEq(t, `[{"role": "user", "parts": [{"type": "text", "content": "PLUM says [redacted]"}]}]`, attrs["gen_ai.input.messages"])
	assert.JSONEq(t, `[{"role": "assistant", "parts": [{"type": "text", "content": "PLUM again"}], "finish_reason": "stop"}]`, attrs["gen_ai.output.messages"])
	assert.JSONEq(t, attrs["gen_ai.input.messages"], got.EventsOf("vllm.request.received", "gen_ai.response.id", "a")[0].Attrs["gen_ai.input.messages"])
	assert.JSONEq(t, attrs["gen_ai.output.messages"], got.EventsOf("vllm.request.ended", "gen_ai.response.id", "a")[0].Attrs["gen_ai.output.messages"])
	assert.Contains(t, got.SpansOf("b")[0].Attrs["gen_ai.input.messages"], "PLUM", "from the DEBUG line")
	assert.LessOrEqual(t, len(got.SpansOf("long")[0].Attrs["gen_ai.input.messages"]), limit.TextBytes)
	assert.NotContains(t, fmt.Sprint(*got), "KEY4711")
}

func TestClientsCannotMintSeriesOrBadText(t *testing.T) {
	r := readyRig(t)
	for i := range 500 {
		r.Access(fmt.Sprint("M", i), fmt.Sprint("/path/", i), 404)
	}
	long := strings.Repeat("\xffé", limit.NameBytes)
	r.say("+"+long+"1", "+"+long+"2", "Finished request "+long+"1.")
	got := r.finish()
	assert.Equal(t, 500, count(got, "vllm.http.requests", "http.route", "_OTHER", "http.request.method", "_OTHER"))
	ended := got.EventsOf("vllm.request.ended")
	require.Len(t, ended, 2)
	assert.Equal(t, "6", ended[0].Attrs["vllm.request.duration"], "long ids stay apart")
	assert.True(t, utf8.ValidString(ended[0].Attrs["gen_ai.response.id"]))
	assert.LessOrEqual(t, len(ended[0].Attrs["gen_ai.response.id"]), limit.NameBytes)
}

func TestOtherProgramsYieldNothing(t *testing.T) {
	for name, log := range map[string]string{
		"uvicorn": "INFO:     Started server process [1]\nINFO:     Application startup complete.\n" +
			`INFO:     192.0.2.7:1 - "POST /v1/chat/completions HTTP/1.1" 200 OK` + "\nINFO:     Shutting down\n",
		"a client of vLLM": "2026-03-14 09:00:00,000 INFO app - calling vllm\n" + strings.ReplaceAll(fakelog.Traceback("<module>", "OSError: down"), "/vllm/", "/app/"),
		"a gateway":        `{"level": "info", "logger": "vllm_router", "msg": "Received request 7 from a client"}` + "\n",
		"binary":           "\x7fELF\x02\x01\xff\xfe(pid=\n",
	} {
		assert.Zero(t, *convert(t, []byte(log), forwardAll), name)
	}
}

func TestForwardedRecordsAreStructured(t *testing.T) {
	r := readyRig(t, func(r *rig) { r.cfg.Forward = config.ForwardWarnings })
	r.Wait(time.Second).Record(fakelog.Core, "WARNING", "cache.py:12", "The cache is too small.")
	r.Stats(healthy)
	r.Raw(fakelog.Core, fakelog.Traceback("step", "KeyError: 7"))
	forwarded := r.finish().EventsOf("")
	require.Len(t, forwarded, 2)
	assert.Equal(t, "Warn 09:00:51 The cache is too small.", fmt.Sprint(forwarded[0].Severity, " ", forwarded[0].Time.Format(time.TimeOnly), " ", forwarded[0].Body))
	assert.Equal(t, harness.Attrs{
		"code.file.path": "cache.py", "code.line.number": "12", "process.pid": "71", "vllm.process.name": "EngineCore_DP0", "gen_ai.request.model": model,
	}, forwarded[0].Attrs)
	assert.Equal(t, "Traceback (most recent call last):\n  File \"/opt/vllm/core.py\", line 711, in step\nKeyError: [redacted]", forwarded[1].Attrs["exception.stacktrace"])
}

// No prompt or output changes any telemetry.
func FuzzPrompt(f *testing.F) {
	f.Add(forgery(), uint8(0))
	f.Add(`\', params: None.`+"\x1b[0m\r", uint8(30))
	f.Fuzz(func(t *testing.T, text string, size uint8) {
		run := func(text string) []string {
			r := readyRig(t, forwardAll)
			if size > 0 {
				r.wrap = fakelog.CRI(int(size) + 4)
			}
			around(r, func() { r.Received("a", text); r.Generated("a", text) })
			return r.finish().Facts(id)
		}
		require.Equal(t, run("hello"), run(text))
	})
}
