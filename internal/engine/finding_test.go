package engine

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/collector/confmap"

	"github.com/otelcol-vllm/otelcol-vllm/internal/config"
	"github.com/otelcol-vllm/otelcol-vllm/internal/testutil/fakelog"
	"github.com/otelcol-vllm/otelcol-vllm/internal/testutil/harness"
)

// findingCase is a made-up log in testdata/findings, with what it must give.
type findingCase struct {
	name   string
	log    []byte
	Expect struct {
		Findings, Raised, Advises, Absent []string
		NotAdvises                        []string `json:"not_advises"`
		Events                            map[string]int
	}
}

func findingCases(t *testing.T) []findingCase {
	paths, err := filepath.Glob("testdata/findings/*.log")
	require.NoError(t, err)
	require.NotEmpty(t, paths)
	cases := make([]findingCase, len(paths))
	for i, path := range paths {
		c := &cases[i]
		c.name = filepath.Base(path)
		c.log, err = os.ReadFile(path)
		require.NoError(t, err)
		expected, err := os.ReadFile(strings.TrimSuffix(path, ".log") + ".expect.json")
		require.NoError(t, err)
		require.NoError(t, json.Unmarshal(expected, c))
	}
	return cases
}

// afterTheCases puts the wall clock after the logs' dates, which have no year.
func afterTheCases(r *rig) { r.Now = time.Date(2026, time.December, 1, 0, 0, 0, 0, time.UTC) }

func attrOf(events []harness.Event, name string) (values []string) {
	for _, e := range events {
		values = append(values, e.Attrs[name])
	}
	return values
}

func findingsOf(got *harness.Store) []string {
	return attrOf(got.EventsOf("vllm.finding"), "vllm.finding.name")
}

func TestFindingsOfWholeLogs(t *testing.T) {
	for _, c := range findingCases(t) {
		t.Run(c.name, func(t *testing.T) {
			got := convert(t, c.log, afterTheCases)
			found := findingsOf(got)
			assert.Len(t, found, c.Expect.Events["vllm.finding"])
			assert.Equal(t, c.Expect.Findings, slices.Compact(slices.Sorted(slices.Values(found))))
			raised := got.EventsOf("vllm.condition.raised")
			assert.Equal(t, c.Expect.Raised, attrOf(raised, "vllm.condition.name"))

			events := slices.Concat(raised, got.EventsOf("vllm.finding"))
			for _, e := range events {
				name := e.Attrs["vllm.finding.name"] + e.Attrs["vllm.condition.name"]
				assert.True(t, strings.HasSuffix(e.Attrs["vllm.runbook.url"], "/runbook.md#"+name), name)
				assert.NotEmpty(t, e.Attrs["vllm.advice"], name)
				assert.Regexp(t, `^[^{}]+\. [^{}]+$`, e.Body)
			}
			advice := strings.Join(attrOf(events, "vllm.advice"), "\n")
			for _, words := range c.Expect.Advises {
				assert.Contains(t, advice, words)
			}
			for _, words := range c.Expect.NotAdvises {
				assert.NotContains(t, advice, words)
			}
			for _, secret := range c.Expect.Absent {
				assert.NotContains(t, fmt.Sprint(got.Facts(id)), secret)
			}
		})
	}
}

func TestFindingsSurviveARestoreAtEveryLine(t *testing.T) {
	for _, c := range findingCases(t) {
		t.Run(c.name, func(t *testing.T) {
			r := newRig(t, afterTheCases).later(24 * time.Hour)
			for line := range bytes.Lines(c.log) {
				r.feed(line, false)
				r.reopen()
			}
			assert.Equal(t, convert(t, c.log, afterTheCases).Facts(id), r.finish().Facts(id))
			saved, err := json.Marshal(r.source)
			require.NoError(t, err)
			for _, secret := range c.Expect.Absent {
				assert.NotContains(t, string(saved), secret)
			}
		})
	}
}

func (r *rig) later(d time.Duration) *rig {
	r.Wait(d)
	return r
}

func TestFindingsAreTheSameWithMetricsAlone(t *testing.T) {
	gauges := func(got *harness.Store) (points []string) {
		for _, p := range got.Points {
			if p.Name == "vllm.finding.active" || p.Name == "vllm.condition.active" {
				points = append(points, fmt.Sprint(p.Series(), p.Time, p.Value))
			}
		}
		return points
	}
	noTexts := func(r *rig) {
		r.settings.Traces = false
		r.settings.Logs = false
	}
	for _, c := range findingCases(t) {
		assert.Equal(t, gauges(convert(t, c.log, afterTheCases)), gauges(convert(t, c.log, afterTheCases, noTexts)), c.name)
	}
}

const (
	devWarning   = "SECURITY WARNING: Development endpoints are enabled! This should NOT be used in production!"
	nanWarning   = "NaN in prefill layer 0, replacing with zeros"
	unknownVar   = "Unknown vLLM environment variable detected: "
	plainArgs    = "'model': 'acme/tiny-8b'"
	plainEngine  = "model='acme/tiny-8b', dtype=torch.bfloat16, max_seq_len=8192, kv_cache_dtype=auto"
	workersStall = "No available shared memory broadcast block found in 60 seconds. This typically happens when some processes are hanging"
)

func (r *rig) warn(text string) { r.Record(fakelog.API, "WARNING", "main.py:3", text) }

// launchWith writes the lines that name a run. An empty config leaves the engine's line out.
func (r *rig) launchWith(version, args, engine string) {
	r.info("vLLM API server version " + version)
	r.info("non-default args: {" + args + "}")
	if engine != "" {
		r.Record(fakelog.Core, "INFO", "core.py:1", "Initializing a V1 LLM engine (v"+version+") with config: "+engine)
	}
}

func (r *rig) comeUp() {
	r.Wait(30*time.Second).Raw(fakelog.API, "INFO:     Application startup complete.")
	r.Wait(time.Minute)
}

func (r *rig) serveWith(args string) {
	r.launchWith("0.19.0", plainArgs+args, plainEngine)
	r.comeUp()
}

func (r *rig) respond(n, status int) {
	for range n {
		r.Access("POST", "/v1/completions", status)
	}
}

func TestWhatIsAFinding(t *testing.T) {
	const refusal = "Error in preprocessing prompt inputs\n"
	const tooLong = "ValueError: This model's maximum context length is 4096 tokens. However, you requested 5000 tokens."
	stats := func(r *rig, extra string) {
		r.Wait(10*time.Second).Record(fakelog.API, "INFO", "loggers.py:1", "Engine 000: Avg prompt throughput: 1.0 tokens/s, "+
			"Avg generation throughput: 1.0 tokens/s, Running: 1 reqs, Waiting: 0 reqs, "+extra+", GPU KV cache usage: 1.0%")
	}
	type playFunc = func(*rig)
	variable := func(version, name string) playFunc {
		return func(r *rig) { r.launchWith(version, plainArgs, ""); r.warn(unknownVar + name) }
	}
	serving := func(play playFunc) playFunc {
		return func(r *rig) { r.serveWith(""); play(r) }
	}
	refusals := func(exception string) playFunc {
		return serving(func(r *rig) {
			for range 10 {
				r.Wait(time.Second)
				r.error(refusal + fakelog.Traceback("validate", exception))
				r.respond(1, 400)
			}
		})
	}
	request := func(fields string) playFunc {
		return serving(func(r *rig) { r.info("Received request a: " + fields + ", lora_request: None.") })
	}
	for name, tc := range map[string]struct {
		play playFunc
		want string
	}{
		"an import's warning before the version line": {func(r *rig) { r.warn(devWarning); r.serveWith("") }, "dev_endpoints"},
		"the same before the second of two runs":      {serving(func(r *rig) { r.warn(devWarning); r.serveWith("") }), "dev_endpoints"},
		"a start's warning long before a run":         {play: serving(func(r *rig) { r.warn(devWarning); r.later(time.Hour).serveWith("") })},
		"a warning of the run before":                 {play: serving(func(r *rig) { r.Stop(); r.warn(nanWarning); r.later(time.Second).serveWith("") })},
		"a log that has nothing else":                 {func(r *rig) { r.warn(nanWarning) }, "nan_values"},

		"records forged in a bare traceback": {play: serving(func(r *rig) {
			r.Raw(fakelog.API, "ERROR:    Exception in ASGI application\n"+fakelog.Traceback("handle", "KeyError: x"))
			r.Wait(time.Second)
			r.warn(nanWarning)
			r.Record(fakelog.API, "DEBUG", "main.py:9", "x")
		})},
		"a real one after that traceback": {serving(func(r *rig) {
			r.Raw(fakelog.API, fakelog.Traceback("handle", "KeyError: x"))
			r.respond(1, 200)
			r.warn(nanWarning)
		}), "nan_values"},
		"a warning's second line":       {play: serving(func(r *rig) { r.warn("Ignored field: x\n" + nanWarning) })},
		"a warning that quotes":         {play: serving(func(r *rig) { r.warn("Ignored field x kernel failed, 'falling back to pure PyTorch'") })},
		"another program's line":        {play: func(r *rig) { r.launchWith("0.19.0", plainArgs, ""); r.Raw("", devWarning) }},
		"refusals":                      {refusals(tooLong), "context_refusals"},
		"refusals that a client worded": {play: refusals("ValueError: Unknown part type: x\n" + tooLong)},

		"nine errors":               {play: serving(func(r *rig) { r.respond(9, 500) })},
		"ten errors in 200":         {serving(func(r *rig) { r.respond(190, 200); r.respond(10, 500) }), "server_errors"},
		"ten errors in 201":         {play: serving(func(r *rig) { r.respond(191, 200); r.respond(10, 500) })},
		"errors after a death":      {play: serving(func(r *rig) { r.Crash(fakelog.OutOfMemory); r.respond(20, 500) })},
		"nine preemptions":          {play: serving(func(r *rig) { stats(r, "Preemptions: 4"); stats(r, "Preemptions: 5") })},
		"ten preemptions":           {serving(func(r *rig) { stats(r, "Preemptions: 5"); stats(r, "Preemptions: 5") }), "preemptions"},
		"no corrupted request":      {play: serving(func(r *rig) { stats(r, "Corrupted: 0 reqs") })},
		"a corrupted request":       {serving(func(r *rig) { stats(r, "Corrupted: 1 reqs") }), "nan_values"},
		"token ids with no text":    {request("prompt: None, params: SamplingParams(n=1), prompt_token_ids: [1, 2]"), "prompts_logged"},
		"a stop string like a list": {play: request("prompt: '', params: SamplingParams(stop=['token_ids: [1']), prompt_token_ids: []")},

		"a masked key":              {play: func(r *rig) { r.serveWith(", 'api_key': ['***'], 'hf_token': True") }},
		"a token":                   {func(r *rig) { r.serveWith(", 'hf_token': 'abcdef'") }, "secret_logged"},
		"stats off":                 {func(r *rig) { r.serveWith(", 'disable_log_stats': True") }, "no_stats"},
		"stats off, headless":       {play: func(r *rig) { r.serveWith(", 'disable_log_stats': True, 'headless': True") }},
		"stats off in a script":     {play: func(r *rig) { r.Record("", "INFO", "utils.py:1", "non-default args: {'disable_log_stats': True}") }},
		"eager mode on a CPU":       {play: func(r *rig) { r.launchWith("0.19.0", "'enforce_eager': True", "enforce_eager=True, device_config=cpu") }},
		"remote code from a folder": {play: func(r *rig) { r.launchWith("0.19.0", plainArgs, "model='/m/tiny', trust_remote_code=True") }},

		"a misspelt variable":          {variable("0.19.0", "VLLM_LOGING_LEVEL"), "unknown_env_var"},
		"an image's variable":          {play: variable("0.19.0", "VLLM_BUILD_COMMIT")},
		"a fork's variable":            {play: variable("0.19.1.dev4+fork", "VLLM_FAST_ALLREDUCE")},
		"a retired variable in a fork": {variable("0.19.1.dev4+fork", "VLLM_ATTENTION_BACKEND"), "unknown_env_var"},
		"a variable after Kubernetes'": {func(r *rig) { variable("0.19.0", "VLLM_SERVICE_HOST")(r); r.warn(unknownVar + "VLLM_USE_V1") }, "unknown_env_var"},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			tc.play(r)
			assert.Equal(t, tc.want, strings.Join(findingsOf(r.finish()), " "))
		})
	}
}

func TestAFindingsGaugeLastsAsLongAsItsRun(t *testing.T) {
	active := func(got *harness.Store) int {
		return count(got, "vllm.finding.active", "vllm.finding.name", "nan_values", "vllm.finding.level", "warn")
	}
	live, replayed := newRig(t, collectorTime), newRig(t)
	step := func(want int, play func(*rig)) {
		t.Helper()
		play(live)
		live.tail()
		assert.Equal(t, want, active(live.collect(false)))
		play(replayed)
		assert.Equal(t, want, active(replayed.read()))
	}
	withNaN := func(r *rig) { r.serveWith(""); r.warn(nanWarning) }
	step(1, withNaN)
	step(0, func(r *rig) { r.Stop() })
	step(1, withNaN)
	step(0, func(r *rig) { r.later(time.Minute).serveWith("") })
	assert.Len(t, replayed.got.EventsOf("vllm.finding"), 2)
}

func TestAFindingCanBeSwitchedOff(t *testing.T) {
	configure := func(findings map[string]any) option {
		return func(r *rig) {
			require.NoError(t, confmap.NewFromStringMap(map[string]any{"findings": findings}).Unmarshal(&r.cfg))
		}
	}
	r := newRig(t, configure(map[string]any{"secret_logged": map[string]any{"enabled": false}, "no_stats": map[string]any{}}))
	r.serveWith(", 'api_key': 'abcdef', 'disable_log_stats': True")
	got := r.finish()
	assert.Equal(t, []string{"no_stats"}, findingsOf(got))
	assert.Equal(t, 1, count(got, "vllm.finding.active"))

	cfg := config.Default()
	cfg.Findings["eager"] = config.FindingConfig{}
	assert.ErrorContains(t, cfg.Check(), "findings.eager names no finding")
}

func TestAUsersFinding(t *testing.T) {
	path := filepath.Join(t.TempDir(), "rules.yaml")
	require.NoError(t, os.WriteFile(path, []byte(`
findings:
  - name: slow_store
    level: warn
    match: ['^Store is slow.*', {when: {max_num_seqs: '> 500'}}]
    advice: Ask the storage team.
    url: https://wiki.example/store
`), 0o600))
	withRules := func(r *rig) {
		r.cfg.Rules = []string{path}
		r.cfg.Findings["slow_store"] = config.FindingConfig{Enabled: true}
	}
	r := newRig(t, withRules)
	r.serveWith("")
	r.warn("Store is slow at 192.0.2.9:6379 for 'my prompt'")
	r.serveWith(", 'max_num_seqs': 512")
	events := r.finish().EventsOf("vllm.finding")
	require.Len(t, events, 2)
	assert.Contains(t, events[0].Body, "Store is slow")
	assert.NotContains(t, events[0].Body, "192.0.2.9")
	assert.NotContains(t, events[0].Body, "my prompt")
	assert.Equal(t, "https://wiki.example/store", events[0].Attrs["vllm.runbook.url"])
}

func TestAdviceNamesOnlyWhatTheVersionHas(t *testing.T) {
	for version, want := range map[string]string{"0.10.2": "VLLM_ATTENTION_BACKEND", "0.19.0": "--attention-backend"} {
		r := newRig(t)
		r.launchWith(version, plainArgs, plainEngine)
		r.info("Using FLEX_ATTENTION backend.")
		advice := strings.Join(attrOf(r.finish().EventsOf("vllm.finding"), "vllm.advice"), "")
		assert.Contains(t, advice, want)
		assert.Equal(t, 1, strings.Count(advice, "choose one"))
	}
}

func TestFrequentLinesAllocateNothingBesideFindingsAndAQueue(t *testing.T) {
	r := newRig(t, collectorTime, func(r *rig) { r.settings.Traces = false; r.settings.Logs = false })
	r.serveWith(", 'api_key': 'abcdef'")
	r.read()
	const runs = 200
	var steps [][][]byte
	for range runs + 30 {
		r.Wait(10 * time.Second).Stats(fakelog.Load{Prompt: 5, Generation: 5, Running: 4, Waiting: 9, KV: 5})
		r.respond(1, 500)
		steps = append(steps, bytes.Split(bytes.TrimSpace(r.wrap.Bytes(r.Take())), []byte("\n")))
	}
	r.source.Begin(Reading{Now: r.Now, Written: r.Now})
	step := func() {
		for _, line := range steps[0] {
			r.line(line)
		}
		steps = steps[1:]
	}
	for len(steps) > runs+1 { // until queueing and server_errors have been sent
		step()
	}
	assert.Zero(t, testing.AllocsPerRun(runs, step))
}

func TestWhatChanged(t *testing.T) {
	weights := func(r *rig, seconds int) {
		r.Record(fakelog.Core, "INFO", "loader.py:1", fmt.Sprintf("Loading weights took %d.00 seconds", seconds))
		r.Record(fakelog.Core, "INFO", "loader.py:2", fmt.Sprintf("Model loading took 900.0 GiB and %d.00 seconds", seconds+1))
	}
	start := func(version, args, engine string, seconds int) func(*rig) {
		return func(r *rig) {
			r.launchWith(version, args, engine)
			weights(r, seconds)
			r.comeUp()
		}
	}
	fail := func(args string) func(*rig) {
		return func(r *rig) {
			r.launchWith("0.19.0", args, "")
			r.Crash(fakelog.OutOfMemory)
			r.Wait(time.Minute)
		}
	}
	const args = plainArgs + ", 'max_num_seqs': 32, 'api_key': 'first-key'"
	for name, tc := range map[string]struct {
		play func(*rig)
		want string
	}{
		"nothing":               {play: start("0.19.0", args, plainEngine, 20)},
		"a key":                 {play: start("0.19.0", strings.Replace(args, "first", "other", 1), plainEngine, 20)},
		"a little slower":       {play: start("0.19.0", args, plainEngine, 45)},
		"much slower":           {start("0.19.0", args, plainEngine, 200), "weights phase: 20s -> 3m20s"},
		"an upgrade":            {start("0.20.0", args, plainEngine+", data_parallel_size=1", 20), "version: 0.19.0 -> 0.20.0"},
		"a flag for another":    {start("0.19.0", plainArgs+", 'cpu_offload_gb': 4", plainEngine, 20), "cpu_offload_gb: unset -> 4; max_num_seqs: 32 -> unset"},
		"what the engine chose": {start("0.19.0", args, strings.Replace(plainEngine, "bfloat16", "float16", 1), 20), "dtype: bfloat16 -> float16"},
		"an early failure":      {fail(args + ", 'max_model_len': 99999"), "max_model_len: unset -> 99999"},
		"a failure is no yardstick": {func(r *rig) {
			fail("'model': 'acme/huge'")(r)
			fail("'model': 'acme/huge', 'max_num_seqs': 32")(r)
		}, "model: acme/tiny-8b -> acme/huge"},
		"a death while serving": {func(r *rig) {
			start("0.20.0", args, plainEngine, 20)(r)
			r.Crash(fakelog.OutOfMemory)
		}, "version: 0.19.0 -> 0.20.0"},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			start("0.19.0", args, plainEngine, 20)(r)
			r.Stop()
			r.read()
			r.reopen()
			tc.play(r.later(time.Minute))
			ends := slices.DeleteFunc(r.finish().Events, func(e harness.Event) bool {
				return e.Name != "vllm.server.ready" && e.Name != "vllm.server.failed"
			})
			assert.NotContains(t, ends[0].Attrs, "vllm.changes")
			last := ends[len(ends)-1]
			_, said, _ := strings.Cut(last.Body, "Changed since the last good start: ")
			assert.Equal(t, tc.want, strings.TrimSuffix(said, "."))
			assert.Equal(t, tc.want != "", last.Attrs["vllm.changes"] != "")
		})
	}
}
