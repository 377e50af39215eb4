package engine

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/otelcol-vllm/otelcol-vllm/internal/testutil/fakelog"
	"github.com/otelcol-vllm/otelcol-vllm/internal/vllm/syntax"
)

// fromStderr converts lines of a file that holds only standard error, after a restart of the reader.
func (r *rig) fromStderr(text string) {
	r.tail()
	r.reopen()
	r.stderr = true
	r.feed([]byte(text), true)
	r.stderr = false
}

func TestALateReadyLineRevivesNoRun(t *testing.T) {
	r := readyRig(t)
	r.Crash(fakelog.OutOfMemory)
	r.fromStderr("INFO:     Application startup complete.\nINFO:     Shutting down\n")
	assert.Equal(t, []string{"starting", "ready", "out_of_memory in serving"}, story(r.finish()))
}

func TestAReadyLineBeginsARunWhereTheLogShowsNoStarts(t *testing.T) {
	r := newRig(t)
	r.Stats(fakelog.Load{Running: 1})
	r.fromStderr("INFO:     Shutting down\nINFO:     Finished server process [7]\nINFO:     Application startup complete.\n")
	assert.Equal(t, []string{"stopped", "ready"}, story(r.finish()))
}

func TestALateTracebackEndsOnlyItsOwnRun(t *testing.T) {
	const traceback = `(APIServer pid=PID) Traceback (most recent call last):
(APIServer pid=PID)   File "/usr/local/bin/vllm", line 8, in <module>
(APIServer pid=PID)   File "/usr/lib/python3/vllm/v1/engine/utils.py", line 211, in wait_for_engine_startup
(APIServer pid=PID) RuntimeError: Engine core initialization failed. See root cause above.
`
	for pid, failures := range map[string]int{"41": 0, "50": 1} {
		r := newRig(t)
		for _, process := range []string{"APIServer pid=41", "APIServer pid=50"} {
			header := "(" + process + ") INFO " + r.Wait(time.Minute).Now.Format("01-02 15:04:05") + " [api_server.py:1] "
			r.Raw("", header+"vLLM API server version 0.10.2")
			r.Raw("", header+"non-default args: {'model_tag': 'acme/tiny-8b'}")
		}
		r.fromStderr(strings.ReplaceAll(traceback, "PID", pid))
		assert.Equal(t, failures, count(r.finish(), "vllm.server.failures"), pid)
	}
}

func TestMayLaunchKnowsEachLaunchLine(t *testing.T) {
	e := newRig(t).source.engine
	for _, text := range []string{
		"vLLM API server version 0.10.2", "vLLM server version 0.26.0, serving model acme/tiny-8b",
		" ▄▄ ▄█ █     █     █ ▀▄▀ █  version 0.19.0", "non-default args: {'model': 'acme/tiny-8b'}", "args: Namespace(port=8000)",
		"Launching vLLM DP Servers", "vLLM batch processing API version 0.15.1",
		"Launching 2 data parallel engine(s) in headless mode, with head node address tcp://192.0.2.1:1",
	} {
		line := "INFO 03-14 09:00:00 [main.py:1] " + text
		assert.True(t, e.Glance([]byte(line), epoch).Launches, text)
		assert.True(t, syntax.MayHoldLaunch([]byte(line)), text)
	}
	assert.False(t, syntax.MayHoldLaunch([]byte("INFO 03-14 09:00:00 [loggers.py:1] Engine 000: Avg prompt throughput: 1.0 tokens/s")))
}
