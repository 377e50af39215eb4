package engine

import (
	"bytes"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/otelcol-vllm/otelcol-vllm/internal/testutil/fakelog"
)

// onPort writes a server's lines as those of one with its own pids and port.
func onPort(pid, port int) fakelog.Wrapper {
	args := "non-default args: {"
	if port != 8000 {
		args += fmt.Sprintf("'port': %d, ", port)
	}
	own := strings.NewReplacer("pid=1)", fmt.Sprintf("pid=%d)", pid), "pid=71)", fmt.Sprintf("pid=%d)", pid+70),
		"non-default args: {", args, ":8000", fmt.Sprint(":", port))
	return func(l fakelog.Line) string { return own.Replace(l.Text) + "\n" }
}

// startTogether starts servers at once. In each second their lines are shuffled, but for each one's own order.
func (h *hostLog) startTogether(random *rand.Rand, servers ...fakelog.Wrapper) {
	h.Start(model, time.Second)
	lines := h.Take()
	next := make([]int, len(servers))
	for written := 0; written < len(lines)*len(servers); {
		i := random.IntN(len(servers))
		earliest := lines[slices.Min(next)].Time
		if next[i] < len(lines) && lines[next[i]].Time.Equal(earliest) {
			h.text = append(h.text, servers[i](lines[next[i]])...)
			next[i]++
			written++
		}
	}
}

func TestServersThatShareAFileAreToldApart(t *testing.T) {
	for seed := range uint64(12) {
		random := rand.New(rand.NewPCG(seed, 0))
		servers := []fakelog.Wrapper{onPort(100, 8000), onPort(101, 8001), onPort(102, 8002)}
		h := newHostLog()
		h.Newest = seed%2 == 1
		h.startTogether(random, servers...)
		for range 3 {
			h.Wait(10 * time.Second)
			for _, server := range servers {
				h.reports(server)
			}
		}
		dying := random.IntN(len(servers))
		h.Wait(time.Second).Crash(fakelog.OutOfMemory)
		h.by(servers[dying])

		got := h.convert(t)
		// Whichever is first has the file's id.
		told := stories(got)
		want := map[string]string{}
		for i := range servers {
			name := fmt.Sprint("#", 8000+i)
			if _, further := told[name]; !further {
				name = ""
			}
			want[name] = upStory
			if i == dying {
				want[name] += ", out_of_memory in serving"
			}
		}
		assert.Equal(t, want, told, "seed %d", seed)
		assert.Len(t, told, len(servers))
		assert.Equal(t, 9, statsRecords(got))
		assert.InDelta(t, 900, count(got, "vllm.token.usage", "gen_ai.token.type", "output"), 90)
	}
}

func TestAWorkersErrorCountsForTheServerThatReportsTheDeath(t *testing.T) {
	for seed := range uint64(6) {
		servers := []fakelog.Wrapper{onPort(100, 8000), onPort(101, 8001), onPort(102, 8002)}
		h := newHostLog()
		h.startTogether(rand.New(rand.NewPCG(seed, 1)), servers...)
		workerError := "WorkerProc hit an exception.\n" + fakelog.Traceback("execute_model", fakelog.OutOfMemory)
		h.Wait(time.Minute).Record("(Worker_TP0 pid=300) ", "ERROR", "multiproc_executor.py:654", workerError)
		h.Crash("RuntimeError: Worker failed")
		h.Record("(Worker_TP1 pid=301) ", "ERROR", "multiproc_executor.py:654", workerError)
		h.by(servers[seed%3])
		h.Wait(time.Minute)
		h.reports(servers[(seed+1)%3])

		got := h.convert(t)
		assert.ElementsMatch(t, []string{upStory, upStory, upStory + ", out_of_memory in serving"}, slices.Collect(maps.Values(stories(got))), "seed %d", seed)
	}
}

func TestServersThatFailToStartTogetherEachGetACause(t *testing.T) {
	servers := []fakelog.Wrapper{onPort(100, 8000), onPort(101, 8001), onPort(102, 8002)}
	h := newHostLog()
	h.Launch(model)
	launch := h.Take()
	for _, server := range servers {
		h.text = append(h.text, server.Bytes(launch[:2])...)
	}
	for _, server := range slices.Backward(servers) {
		h.text = append(h.text, server.Bytes(launch[2:])...)
	}
	for _, server := range servers[:2] {
		h.Wait(time.Second).Record(fakelog.Core, "ERROR", "core.py:718", "EngineCore failed to start.\n"+fakelog.Traceback("load", fakelog.OutOfMemory))
		h.by(server)
	}
	for _, server := range servers[:2] {
		h.Raw(fakelog.API, fakelog.Traceback("<module>", "RuntimeError: Engine core initialization failed. See root cause above."))
		h.by(server)
	}
	const failed = "starting, out_of_memory in startup"
	assert.Equal(t, map[string]string{"": failed, "#8001": failed, "#8002": "starting"}, stories(h.convert(t)))
}

func TestARestartIsNoFurtherServer(t *testing.T) {
	for name, tc := range map[string]struct {
		end  func(*hostLog)
		port int
		want string
	}{
		"the same port, with no end":  {func(*hostLog) {}, 8001, upStory},
		"another port, after a stop":  {func(h *hostLog) { h.Stop() }, 8002, stoppedStory},
		"another port, after a crash": {func(h *hostLog) { h.Crash(fakelog.OutOfMemory) }, 8002, upStory + ", out_of_memory in serving"},
	} {
		h := newHostLog()
		h.Start(model, time.Second)
		tc.end(h)
		h.by(onPort(100, 8001))
		h.Wait(time.Second)
		h.starts(onPort(200, tc.port))
		assert.Equal(t, map[string]string{"": tc.want + ", " + upStory}, stories(h.convert(t)), name)
	}
}

func TestOneOfSeveralServersIsKilledAndRestarts(t *testing.T) {
	h := newHostLog()
	h.starts(onPort(100, 8001))
	h.starts(onPort(200, 8002))
	h.reports(onPort(100, 8001))
	h.says(fakelog.Plain, "run.sh: line 4:   200 Killed                  vllm serve --port $port")
	h.Wait(time.Minute)
	h.starts(onPort(300, 8002))
	h.says(fakelog.Plain, "slurmstepd: error: *** JOB 7 ON gpu-12 CANCELLED AT 2026-03-14T09:04:00 ***")
	assert.Equal(t, map[string]string{"": stoppedStory, "#8002": killedStory + ", " + stoppedStory}, stories(h.convert(t)))
}

func TestServersWhoseStartsAreMissingAreToldApartOnceTheyReportInTurns(t *testing.T) {
	h := newHostLog()
	for range 3 {
		h.Wait(10 * time.Second)
		h.reports(onPort(100, 0))
	}
	for range 3 {
		h.Wait(10 * time.Second)
		h.reports(onPort(200, 0))
	}
	assert.Len(t, stories(h.convert(t)), 1, "one after the other is a restart")
	h.reports(onPort(100, 0))
	h.Wait(10 * time.Second)
	h.reports(onPort(200, 0))
	assert.Equal(t, map[string]string{"": "", "#pid-200": ""}, stories(h.convert(t)))
}

func TestHeldLinesDoNotWaitForEver(t *testing.T) {
	r := readyRig(t, collectorTime)
	r.tail()
	r.Record("(APIServer pid=200) ", "INFO", "api_server.py:1896", "vLLM API server version 0.10.2")
	assert.Equal(t, []string{"starting", "ready"}, story(r.silence(30*time.Second/2)))
	assert.Equal(t, []string{"starting", "ready", "starting"}, story(r.silence(30*time.Second)))
}

func TestAPromptCannotStartAServer(t *testing.T) {
	h := newHostLog()
	h.starts(fakelog.Plain)
	h.Record(fakelog.API, "INFO", "logger.py:40", "Received request cmpl-1: prompt: 'cut here")
	h.by(fakelog.Plain)
	h.says(fakelog.Plain, `(APIServer pid=9) INFO 03-14 09:00:50 [utils.py:328] non-default args: {"port": 9}`)
	h.says(fakelog.Plain, "the end', params: SamplingParams(n=1), lora_request: None.")
	assert.Equal(t, map[string]string{"": upStory}, stories(h.convert(t)))
}

func TestLinesInAnyOrderLeaveTheRoutesWhole(t *testing.T) {
	h := newHostLog()
	servers := []fakelog.Wrapper{onPort(100, 8000), onPort(101, 8001), onPort(170, 8002), fakelog.Syslog("vllm[1]"), fakelog.CloudWatch("a/b")}
	for _, server := range servers {
		h.starts(server)
		h.reports(server)
		h.Crash(fakelog.OutOfMemory)
		h.by(server)
	}
	h.says(fakelog.Syslog("systemd[1]"), "vllm.service: "+sigkill)
	h.says(fakelog.Plain, "slurmstepd: error: *** JOB 7 ON gpu-12 CANCELLED AT 2026-03-14T09:04:00 ***")
	lines := slices.Collect(bytes.Lines(h.text))
	for seed := range uint64(30) {
		random := rand.New(rand.NewPCG(seed, 2))
		r := newRig(t)
		r.Wait(time.Hour)
		for range 300 {
			line := lines[random.IntN(len(lines))]
			r.source.Peek(line[:random.IntN(len(line))], false)
			r.feed(line, false)
			if random.IntN(50) == 0 {
				r.source.Restart(r.Now)
			}
		}
		assert.Equal(t, r.source.Servers(), r.source.engine.Servers())
		before := r.stored()
		r.reopen()
		assert.Equal(t, before.Router, r.stored().Router, "seed %d", seed)
		r.finish()
		assert.Zero(t, r.source.engine.Servers())
	}
}

func TestAFailedStartBesideAGoodOneWhereTracebacksHaveNoPrefix(t *testing.T) {
	// The engines start in the order of their servers, or in the other.
	for _, dyingEngine := range []string{"EngineCore pid=170", "EngineCore pid=370"} {
		h := newHostLog()
		logs := func(process, level, text string) {
			header := "(" + process + ") " + level + h.Wait(time.Second).Now.Format(" 01-02 15:04:05") + " [main.py:1] "
			h.says(fakelog.Plain, header+text)
		}
		for i, process := range []string{"MainProcess pid=100", "MainProcess pid=300"} {
			logs(process, "INFO", "vLLM server version 0.32.0, serving model "+model)
			logs(process, "INFO", fmt.Sprintf("non-default args: {'model_tag': '%s', 'port': %d}", model, 8000+i))
		}
		for _, process := range []string{"EngineCore pid=170", "EngineCore pid=370"} {
			logs(process, "INFO", "Initializing a V1 LLM engine (v0.32.0) with config: model='"+model+"'")
		}
		logs(dyingEngine, "ERROR", "EngineCore failed to start.")
		h.says(fakelog.Plain, stack("ValueError: No available memory for the cache blocks.", "vllm/v1/engine/core.py:run_engine_core"))
		logs("APIServer pid=300", "INFO", "Starting vLLM server on http://0.0.0.0:8001")
		h.Wait(time.Minute)
		logs("APIServer pid=300", "INFO", "Available routes are:")
		h.says(fakelog.Plain, "INFO:     Application startup complete.")

		want := map[string]string{"": "starting, kv_cache_too_small in startup", "#8001": upStory}
		assert.Equal(t, want, stories(h.convert(t)), dyingEngine)
	}
}
