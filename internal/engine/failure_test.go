package engine

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/otelcol-vllm/otelcol-vllm/internal/testutil/fakelog"
	"github.com/otelcol-vllm/otelcol-vllm/internal/testutil/harness"
)

// stack writes a traceback. A frame is `path:function`, and may be followed by a blank and its line of code.
func stack(exception string, frames ...string) string {
	text := "Traceback (most recent call last):\n"
	for _, frame := range frames {
		place, code, _ := strings.Cut(frame, " ")
		path, function, _ := strings.Cut(place, ":")
		if !strings.HasPrefix(path, "/") {
			path = "/opt/vllm-env/lib/python3.12/site-packages/" + path
		}
		text += fmt.Sprintf("  File %q, line 7, in %s\n    %s\n", path, function, code+"  # code")
	}
	return text + exception
}

const (
	launcher   = "/opt/vllm-env/bin/vllm:<module>"
	ledTo      = "\n\nThe above exception was the direct cause of the following exception:\n\n"
	workerDied = "Worker proc VllmWorker-1 died unexpectedly, shutting down executor."
	slurmOOM   = "slurmstepd: error: Detected 1 oom_kill event in StepId=7.batch. Some of the step tasks have been OOM Killed."
)

func (r *rig) engineDies(traceback string) {
	r.Record(fakelog.Core, "ERROR", "core.py:720", "EngineCore encountered a fatal error.\n"+traceback)
}

func (r *rig) workerVanishes() { r.Record(fakelog.Core, "ERROR", "executor.py:1", workerDied) }

func (r *rig) generates() {
	r.Wait(10 * time.Second)
	r.Stats(fakelog.Load{Generation: 50, Running: 1})
}

func failuresOf(got *harness.Store) []harness.Event { return got.EventsOf("vllm.server.failed") }

// diagnosis is a log and what must be said of it. With no cause, it must show no failure.
type diagnosis struct {
	play                 func(*rig)
	cause, says, advises string
}

// checkDiagnoses plays each log whole, and again with a restart of the Collector after every line.
func checkDiagnoses(t *testing.T, begin func(*rig), cases map[string]diagnosis) {
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			begin(r)
			r.Wait(5 * time.Second)
			tc.play(r)
			log := r.wrap.Bytes(r.Take())
			r.feed(log, false)
			failures := failuresOf(r.finish())
			if tc.cause == "" {
				require.Empty(t, failures)
				return
			}
			require.Len(t, failures, 1)
			attrs := failures[0].Attrs
			assert.Equal(t, tc.cause, attrs["vllm.failure.cause"])
			assert.Contains(t, attrs["exception.message"], tc.says)
			assert.Contains(t, attrs["vllm.advice"], tc.advises)
			assert.True(t, strings.HasSuffix(attrs["vllm.runbook.url"], "runbook.md#"+tc.cause))
			assert.Equal(t, 1, count(&r.got, "vllm.server.failures", "vllm.failure.cause", tc.cause, "vllm.failure.action", attrs["vllm.failure.action"]))

			restarted := newRig(t)
			restarted.Now = r.Now
			for line := range strings.Lines(string(log)) {
				restarted.feed([]byte(line), false)
				restarted.reopen()
			}
			again := failuresOf(restarted.finish())
			require.Len(t, again, 1)
			assert.Equal(t, attrs, again[0].Attrs)
		})
	}
}

func TestTheRootOfAFailedStart(t *testing.T) {
	const buildFailed = "subprocess.CalledProcessError: Command '['/usr/bin/gcc', 'a.c']' returned non-zero exit status 1."
	checkDiagnoses(t, func(r *rig) { r.Launch(model) }, map[string]diagnosis{
		"the first link of a chain": {func(r *rig) {
			r.Raw(fakelog.API, stack("socket.gaierror: [Errno -3] Temporary failure in name resolution", "huggingface_hub/hf_api.py:list")+ledTo+
				stack("ValueError: Invalid repository ID or local directory specified: 'a/b'.", launcher, "vllm/config.py:load"))
		}, "hub_unreachable", "name resolution", "DNS"},
		"a later link, if the first was handled": {func(r *rig) {
			r.Raw(fakelog.API, stack("KeyError: 'fir'", "transformers/auto.py:get")+ledTo+
				stack("ValueError: It has model type `fir` but Transformers does not recognize this architecture.", launcher, "vllm/config.py:load"))
		}, "model_type_unknown", "does not recognize", "model type fir"},
		"what was raised in place of a failed look-up": {func(r *rig) {
			r.engineDies(stack("KeyError: 7", "vllm/v1/a.py:get") + ledTo + stack("RuntimeError: No plan for this layer", "vllm/v1/a.py:plan"))
		}, "unknown", "No plan", ""},
		"a subprocess's traceback in an earlier record": {func(r *rig) {
			r.error("Error in inspecting model architecture 'A'\n" + stack("RuntimeError: Error raised in subprocess:\n", "vllm/registry.py:run") +
				stack("ModuleNotFoundError: No module named 'timm'", "vllm/model_executor/models/a.py:<module>"))
			r.Raw(fakelog.API, stack("ValueError: Model architectures ['A'] failed to be inspected.", launcher, "vllm/config.py:load"))
		}, "package_missing", "timm", "timm"},
		"a Ray worker's frames in the text of an exception": {func(r *rig) {
			r.engineDies(stack("ray.exceptions.RayTaskError(OutOfMemoryError): ray::RayWorkerWrapper.execute_method() (pid=9)\n", "vllm/executor/ray.py:run") +
				strings.TrimPrefix(stack("torch.OutOfMemoryError: CUDA out of memory.", "vllm/worker/worker.py:load_model"), "Traceback (most recent call last):\n"))
		}, "weights_do_not_fit", "CUDA out of memory", "--tensor-parallel-size"},
		"an error quoted by the engine": {func(r *rig) {
			r.engineDies(stack("RuntimeError: Worker failed with error 'No module named 'timm'', please check the stack trace above for the root cause", "vllm/v1/a.py:rpc"))
		}, "package_missing", "No module named 'timm'", "timm"},
		"a compiler's line before the traceback": {func(r *rig) {
			r.Raw("", "a.c:5:10: fatal error: Python.h: No such file or directory")
			r.engineDies(stack(buildFailed, "triton/runtime/build.py:_build"))
		}, "python_headers_missing", "Python.h", "python3-dev"},
		"that line explains no other error": {func(r *rig) {
			r.Raw("", "a.c:5:10: fatal error: Python.h: No such file or directory")
			r.engineDies(stack("ZeroDivisionError: division by zero", "vllm/v1/a.py:plan"))
		}, "unknown", "division by zero", "not known. ZeroDivisionError was raised in vllm/v1/a.py:plan"},
		"a bare assertion, by its line of code": {func(r *rig) {
			r.engineDies(stack("AssertionError", "vllm/model_executor/models/a.py:__init__ assert self.heads % tp_size == 0"))
		}, "heads_not_divisible", "", "--tensor-parallel-size"},
		"a figure from an earlier line": {func(r *rig) {
			r.Record(fakelog.Core, "INFO", "runner.py:1", "Model loading took 21.4312 GiB and 3.0 seconds")
			r.engineDies(stack("ValueError: No available memory for the cache blocks.", "vllm/v1/a.py:check"))
		}, "no_room_for_cache", "", "(21.4 GiB)"},
		"a warning's traceback is no cause": {func(r *rig) {
			r.Record(fakelog.Core, "WARNING", "a.py:1", "No fast kernels\n"+stack("ModuleNotFoundError: No module named 'fast'", "vllm/v1/a.py:probe"))
			r.Raw(fakelog.API, stack("RuntimeError: Engine core initialization failed. See root cause above.", launcher, "vllm/v1/a.py:wait"))
		}, "process_vanished", "", "dmesg"},
		"the other rank's error, after a lost connection": {func(r *rig) {
			r.engineDies(stack("RuntimeError: [gloo/transport/tcp/pair.cc:534] Connection closed by peer", "torch/distributed/a.py:barrier"))
			r.Record("(Worker_TP1 pid=81) ", "ERROR", "a.py:5", "WorkerProc failed to start.\n"+stack("OSError: [Errno 28] No space left on device", "vllm/v1/a.py:save"))
		}, "disk_full", "No space", "Free space"},
		"a client that dies in a folder named after vLLM": {play: func(r *rig) {
			r.Raw("", stack("openai.APIConnectionError: Connection error.", "/home/me/vllm/warm.py:<module>", "openai/_base_client.py:request"))
		}},
		"vllm bench": {play: func(r *rig) {
			r.Raw("", stack("ValueError: Initial test run failed", launcher, "vllm/entrypoints/cli/main.py:main", "vllm/benchmarks/serve.py:main"))
		}},
	})
}

func TestTheRootOfADeathWhileServing(t *testing.T) {
	const segfault = "Fatal Python error: Segmentation fault\n\nThread 0x1 (most recent call first):\n  File \"/a/threading.py\", line 3 in wait\n\n" +
		"Current thread 0x2 (most recent call first):\n  File \"/a/site-packages/flashinfer/decode.py\", line 9 in plan\n  File \"<string>\", line 1 in <module>"
	engineTakesSignal := func(r *rig) {
		r.Record("(EngineCore_DP0 pid=70) ", "INFO", "core.py:1", "[shutdown] EngineCore: trigger received signal=SIGTERM")
	}
	checkDiagnoses(t, func(r *rig) { r.Start(model, time.Second) }, map[string]diagnosis{
		"a native crash, a core dump's time before its echo": {func(r *rig) {
			r.Raw("", segfault)
			r.generates()
			r.Wait(50 * time.Second)
			r.workerVanishes()
		}, "segmentation_fault", "Segmentation fault", "flashinfer/decode.py:plan"},
		"a native crash, and then nothing": {func(r *rig) { r.Raw("", segfault) }, "segmentation_fault", "", ""},
		"what C++ says": {func(r *rig) {
			r.Raw("", "terminate called after throwing an instance of 'c10::Error'\n  what():  CUDA error: an illegal memory access was encountered")
			r.workerVanishes()
		}, "illegal_memory_access", "illegal memory access", ""},
		"another program's crash": {play: func(r *rig) {
			r.Raw("", "Segmentation fault (core dumped)")
			r.Access("GET", "/health", 200)
		}},
		"another program's kill": {play: func(r *rig) { r.Raw("", "run.sh: line 3:   77 Killed                  python load.py") }},
		"the shell's kill of the server's pid": {func(r *rig) {
			r.Raw("", "run.sh: line 3:     1 Killed                  python app.py --key PLUM")
		}, "killed_by_signal", "Killed", "dmesg"},
		"a logged line that says Killed": {play: func(r *rig) { r.info("Killed") }},
		"Slurm's line after the exit": {func(r *rig) {
			r.workerVanishes()
			r.Wait(8*time.Second).Raw(fakelog.API, "INFO:     Shutting down\nINFO:     Finished server process [1]")
			r.Raw("", slurmOOM)
		}, "slurm_oom_kill", "oom_kill", "--mem"},
		"Slurm's line right after a traceback": {func(r *rig) {
			r.Raw("", stack("RuntimeError: Process ApiServer_0 (PID: 4) died with exit code -9", launcher, "vllm/v1/utils.py:wait"))
			r.Raw("", slurmOOM)
		}, "slurm_oom_kill", "", ""},
		"a kill line after a cause": {func(r *rig) {
			r.Crash(fakelog.OutOfMemory)
			r.Raw("", slurmOOM)
		}, "oom_while_serving", "", ""},
		"a kill line in a request's error": {play: func(r *rig) {
			r.Raw("", "ERROR:    Exception in ASGI application\n"+stack("ValueError: bad role\n"+slurmOOM, "vllm/entrypoints/a.py:chat"))
		}},
		"a worker's exit code": {func(r *rig) {
			r.Record(fakelog.Core, "ERROR", "a.py:1", "Worker proc VllmWorker-1 died unexpectedly (exit code: -7), shutting down executor.")
		}, "bus_error", "exit code: -7", "/dev/shm"},
		"a parent signals the other engine before it says why": {func(r *rig) {
			engineTakesSignal(r)
			r.Wait(4*time.Second).Record("", "ERROR", "utils.py:5", "Exception occurred while running API servers: Engine core process EngineCore_DP1 died unexpectedly.")
			r.Stop()
		}, "process_vanished", "EngineCore_DP1", ""},
		"an engine's signal alone": {play: engineTakesSignal},
		"the supervisor": {func(r *rig) {
			r.Record("(DPSupervisor pid=1) ", "INFO", "dp.py:1", "DPSupervisor found 1 exited DP Servers.")
			r.Stop()
		}, "process_vanished", "DPSupervisor", ""},
		"a connector": {func(r *rig) {
			r.engineDies(stack("AssertionError", "vllm/distributed/kv_transfer/kv_connector/v1/lmcache_connector.py:save", "lmcache/engine.py:store"))
		}, "kv_connector_fault", "", "connector lmcache"},
		"a known cause in a plugin": {func(r *rig) {
			r.engineDies(stack("OSError: [Errno 24] Too many open files", "vllm/v1/a.py:step", "acme_audit/hook.py:write"))
		}, "too_many_open_files", "", "acme_audit"},
		"Python's own words stay": {func(r *rig) {
			r.Crash("TypeError: unsupported operand type(s) for +: 'int' and 'NoneType'")
		}, "unknown", "for +: 'int' and 'NoneType'", ""},
		"a quoted prompt names no cause": {func(r *rig) { r.Crash("ValueError: Failed to parse 'CUDA out of memory'") }, "unknown", "Failed to parse", ""},
	})
}

func TestSystemdTellsHowARunEnded(t *testing.T) {
	const (
		server   = "2026-03-14T09:00:00+0000 node vllm[7]: INFO 03-14 09:00:00 [a.py:1] "
		manager  = "2026-03-14T09:00:00+0000 node systemd[1]: vllm.service: "
		oomKill  = manager + "A process of this unit has been killed by the OOM killer.\n"
		mainExit = manager + "Main process exited, "
	)
	for ending, want := range map[string]string{
		oomKill + server + "Shutting down FastAPI HTTP server.": "systemd_oom_kill",
		oomKill + mainExit + "code=killed, status=9/KILL":       "systemd_oom_kill",
		oomKill + server + "Starting to load model a...":        "",
		mainExit + "code=killed, status=9/KILL":                 "killed_by_signal",
		mainExit + "code=dumped, status=11/SEGV":                "segmentation_fault",
		mainExit + "code=exited, status=1/FAILURE":              "process_exited",
		mainExit + "code=killed, status=15/TERM":                "",
		manager + "start operation timed out. Terminating.":     "systemd_timeout",
	} {
		var causes []string
		for _, failure := range failuresOf(convert(t, []byte(server+"vLLM API server version 0.10.2\n"+ending+"\n"))) {
			causes = append(causes, failure.Attrs["vllm.failure.cause"])
		}
		assert.Equal(t, want, strings.Join(causes, " "), ending)
	}
}

func TestEachLaunchThatDiesInItsImportsIsAFailedStart(t *testing.T) {
	r := newRig(t)
	for range 3 {
		r.Record("", "INFO", "a.py:1", "Automatically detected platform cuda.")
		r.Raw("", stack("ValueError: 'aimv2' is already used by a Transformers config", launcher, "vllm/entrypoints/cli/__init__.py:<module>", "vllm/config.py:<module>"))
		r.Wait(20 * time.Second)
	}
	got := r.finish()
	assert.Equal(t, 3, count(got, "vllm.server.starts"))
	assert.Equal(t, 3, count(got, "vllm.server.failures", "error.type", "environment", "vllm.server.phase", "startup"))
	assert.Contains(t, failuresOf(got)[0].Attrs["exception.message"], "'aimv2'")
}

func TestACrashThatSilenceFollowsIsReportedWhileTheFileIsFollowed(t *testing.T) {
	r := readyRig(t, collectorTime)
	r.Raw("", "Killed")
	assert.Empty(t, failuresOf(r.silence(20*time.Second)))
	assert.Len(t, failuresOf(r.silence(30*time.Second)), 1)
}

func TestAdviceSuitsThePlatformThatTheLaunchPrinted(t *testing.T) {
	for platform, tool := range map[string]string{"cuda": "nvidia-smi", "rocm": "amd-smi"} {
		r := newRig(t)
		r.Record("", "INFO", "a.py:1", "Automatically detected platform "+platform+".")
		r.info("vLLM API server version 0.10.2")
		r.engineDies(stack("ValueError: Free memory on device (1.0/80.0 GiB) on startup is less than desired", "vllm/v1/a.py:init_device"))
		assert.Contains(t, failuresOf(r.finish())[0].Attrs["vllm.advice"], tool)
	}
}

func TestADeathExportsAndSavesNoPromptOrKey(t *testing.T) {
	for name, play := range map[string]func(*rig){
		"quoted":                func(r *rig) { r.Crash("ValueError: could not convert string to float: 'my PLUM'") },
		"after Python's words":  func(r *rig) { r.Crash("AttributeError: 'str' object has no attribute 'x' in 'my PLUM'") },
		"in a piece for advice": func(r *rig) { r.Crash("OSError: [Errno 13] Permission denied: '/media/PLUM.png'") },
		"unquoted, in a grammar": func(r *rig) {
			r.engineDies(stack("RuntimeError: cannot parse my PLUM", "xgrammar/compiler.py:compile"))
		},
		"in a command line": func(r *rig) { r.Raw("", "a.sh: line 1: 5 Killed     vllm serve a PLUM") },
		"in a clue":         func(r *rig) { r.Raw("", "No space left on device for 'my PLUM'") },
	} {
		r := readyRig(t)
		play(r)
		r.silence(5 * time.Second)
		saved, err := json.Marshal(r.source)
		require.NoError(t, err)
		assert.NotContains(t, string(saved), "PLUM", name)
		assert.NotContains(t, fmt.Sprint(r.finish()), "PLUM", name)
	}
}

func TestFingerprints(t *testing.T) {
	of := func(exception, frame string, options ...option) string {
		r := readyRig(t, options...)
		r.engineDies(stack(exception, frame))
		return failuresOf(r.finish())[0].Attrs["vllm.failure.fingerprint"]
	}
	logsOnly := func(r *rig) { r.settings.Metrics, r.settings.Traces = false, false }
	first := of("ValueError: Failed to read /a/b: expected 3.5 GiB", "vllm/v1/a.py:plan")
	assert.Equal(t, first, of("ValueError: Failed to read /c: expected 80 MiB", "/src/vllm/vllm/v1/a.py:plan", logsOnly))
	assert.NotEqual(t, first, of("ValueError: Failed to read /a/b: expected 3.5 GiB", "vllm/v1/a.py:free"))
	assert.NotEqual(t, first, of("ValueError: Failed to parse 7", "vllm/v1/a.py:plan"))
	assert.NotEqual(t, of("AssertionError", "vllm/v1/a.py:plan assert a"), of("AssertionError", "vllm/v1/a.py:plan assert b"))
	assert.NotEqual(t, of("ImportError: No module named 'a'", "vllm/v1/a.py:f"), of("ImportError: No module named 'b'", "vllm/v1/a.py:f"))
}

func TestMetricsAloneNameTheSameCause(t *testing.T) {
	r := readyRig(t, func(r *rig) { r.settings.Logs, r.settings.Traces = false, false })
	r.Crash(fakelog.OutOfMemory)
	assert.Equal(t, 1, count(r.finish(), "vllm.server.failures", "vllm.failure.cause", "oom_while_serving", "vllm.failure.action", "restart"))
}

func TestAUsersRuleComesFirst(t *testing.T) {
	path := filepath.Join(t.TempDir(), "rules.yaml")
	require.NoError(t, os.WriteFile(path, []byte(`
causes:
  - name: shared_pool_full
    family: out_of_memory
    action: host
    match: [CUDA out of memory]
    advice: Page the pool's owners about {version}.
    url: https://wiki.example/pool
`), 0o600))
	r := readyRig(t, func(r *rig) { r.cfg.Rules = []string{path} })
	r.Crash(fakelog.OutOfMemory)
	assert.Subset(t, failuresOf(r.finish())[0].Attrs, harness.Attrs{
		"vllm.failure.cause": "shared_pool_full", "vllm.failure.action": "host",
		"vllm.advice": "Page the pool's owners about 0.10.2.", "vllm.runbook.url": "https://wiki.example/pool",
	})
}

func TestASeriesFromBeforeCausesKeepsItsLabels(t *testing.T) {
	r := readyRig(t)
	r.Crash(fakelog.OutOfMemory)
	r.read()
	saved := r.stored()
	series := saved.Router.Writers[0].Instances[0].Totals.Series
	for i := range series {
		series[i].Labels[2], series[i].Labels[3] = "", ""
	}
	r.open(saved)
	r.Wait(time.Minute).Start(model, time.Second)
	r.Crash(fakelog.OutOfMemory)

	totals := map[string]float64{}
	for _, point := range r.finish().Points {
		if point.Name == "vllm.server.failures" {
			totals[point.Attrs["vllm.failure.cause"]] = point.Value
		}
	}
	assert.Equal(t, map[string]float64{"": 1, "oom_while_serving": 1}, totals)
}

func TestAFailureHasTheExitCodeThatTheLogGives(t *testing.T) {
	for line, want := range map[string]string{
		"Worker proc VllmWorker-1 died unexpectedly (exit code: -9), shutting down executor.":                "-9",
		"Worker VllmWorkerProcess pid 412 died, exit code: -11":                                              "-11",
		"Exception occurred while running API servers: Process ApiServer_1 (PID: 413) died with exit code 1": "1",
		"Worker proc VllmWorker-1 died unexpectedly, shutting down executor.":                                "",
	} {
		r := readyRig(t)
		r.error(line)
		assert.Equal(t, want, r.finish().EventsOf("vllm.server.failed")[0].Attrs["process.exit.code"], line)
	}
}
