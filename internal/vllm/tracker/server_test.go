package tracker

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/otelcol-vllm/otelcol-vllm/internal/config"
	"github.com/otelcol-vllm/otelcol-vllm/internal/identity"
	"github.com/otelcol-vllm/otelcol-vllm/internal/limit"
	"github.com/otelcol-vllm/otelcol-vllm/internal/metadata/names"
	"github.com/otelcol-vllm/otelcol-vllm/internal/text/scan"
	"github.com/otelcol-vllm/otelcol-vllm/internal/vllm/rules"
	"github.com/otelcol-vllm/otelcol-vllm/internal/vllm/syntax"
)

// These tests give the tracker messages and read its calls. internal/engine tests the same rules through whole logs.

var epoch = time.Date(2026, time.March, 14, 9, 0, 0, 0, time.UTC)

// recorder is a Sink that writes down what happens to a server, and sums its counters.
type recorder struct {
	calls  []string
	counts map[string]float64
}

func (r *recorder) note(at time.Time, what string) {
	r.calls = append(r.calls, fmt.Sprint(at.Sub(epoch), " ", what))
}

func (r *recorder) Event(e *Event) {
	switch what := e.What.(type) {
	case Launched:
		r.note(e.At, "starting")
	case CameUp:
		r.note(e.At, "ready")
	case ShutDown:
		r.note(e.At, "stopped")
	case *Failure:
		r.note(e.At, "failed "+string(what.Family))
	case *ConditionChange:
		r.note(e.At, fmt.Sprint(what.Name, " ", what.Raised))
	}
}

func (r *recorder) Ended(q *Request)            { r.note(q.End, fmt.Sprint(q.ID, " ", q.Outcome, " ", q.Timing)) }
func (r *recorder) Skipped(reason limit.Reason) { r.counts[string(reason)]++ }

func (r *recorder) Count(metric string, _ *Engine, labels names.Labels, n float64) {
	r.counts[metric+" "+labels[0]] += n
}

func (*recorder) Reported(*Engine, time.Time)            {}
func (*recorder) Changed(time.Time)                      {}
func (*recorder) Rewound(time.Time)                      {}
func (*recorder) Responded(syntax.AccessLine, time.Time) {}
func (*recorder) Received(*Request)                      {}
func (*recorder) Timed(Duration)                         {}

func testConfig() *Config {
	return &Config{RequestTimeout: 15 * time.Minute, MaxOpen: 2, Texts: true, Conditions: config.Default().Conditions, Rules: rules.Builtin()}
}

// restored returns a server that carries on from saved state.
func restored(t testing.TB, state string, cfg *Config, sink Sink) *Server {
	s := &Server{}
	require.NoError(t, json.Unmarshal([]byte(state), s))
	s.Host = &identity.Identity{}
	s.Attach(cfg, sink)
	return s
}

// follow plays a script, each line of which is a time and a message. Without a message, time only passes.
// With restoring set, the server is saved and restored after each line.
func follow(t *testing.T, script string, restoring bool) *recorder {
	sink := &recorder{counts: map[string]float64{}}
	s := restored(t, "{}", testConfig(), sink)
	for line := range strings.Lines(strings.TrimSpace(script)) {
		when, text, _ := strings.Cut(strings.TrimSpace(line), " ")
		offset, err := time.ParseDuration(when)
		require.NoError(t, err)
		at := epoch.Add(offset)
		if text == "" {
			s.Settle(at)
			s.Advance(at)
		} else {
			var m syntax.Message
			syntax.Parser{Details: true}.Parse(scan.Text(text), false, &m)
			s.Handle(&m, &Origin{At: at, Stamp: at})
		}
		if restoring {
			s = restored(t, saved(t, s), testConfig(), sink)
		}
	}
	s.Close()
	return sink
}

const (
	versionLine = "vLLM API server version 0.10.2"
	up          = "0s " + versionLine + "\n30s Application startup complete.\n"
)

func stats(generation float64, running, waiting int, kv float64) string {
	return fmt.Sprintf("Engine 000: Avg prompt throughput: 1.0 tokens/s, Avg generation throughput: %.1f tokens/s, "+
		"Running: %d reqs, Waiting: %d reqs, GPU KV cache usage: %.1f%%\n", generation, running, waiting, kv)
}

func idle(running int) string {
	return strings.Replace(stats(0, running, 0, 0), "1.0 tokens", "0.0 tokens", 1)
}

func arrives(id string) string {
	return "Received request " + id + ": params: None, lora_request: None.\n"
}

func TestWhatHappensToAServer(t *testing.T) {
	for name, tc := range map[string]struct {
		script string
		// want follows the start's two calls.
		want []string
	}{
		"a signal is a stop": {"1m Shutting down FastAPI HTTP server.", []string{"1m0s stopped"}},
		"an engine that is found dead after a signal is no failure": {
			"1m Shutting down FastAPI HTTP server.\n1m1s AsyncLLM output_handler failed.", []string{"1m0s stopped"},
		},
		"a signal does not excuse a death": {
			"1m EngineCore encountered a fatal error.\n1m1s Shutting down FastAPI HTTP server.", []string{"1m0s failed engine_died"},
		},
		"a worker's exception that the engine outlives": {"1m WorkerProc hit an exception.\n2m " + stats(5, 0, 0, 0), nil},
		"three runs that vanish are a loop": {
			"1m " + versionLine + "\n2m " + versionLine + "\n3m " + versionLine,
			[]string{"1m0s starting", "2m0s starting", "3m0s crash_loop true", "3m0s starting"},
		},
		"a full cache, for long enough": {
			"40s " + stats(5, 4, 2, 95) + "1m10s " + stats(5, 4, 2, 95) + "1m20s " + stats(5, 4, 0, 95),
			[]string{"1m10s kv_saturated true", "1m20s kv_saturated false"},
		},
		"a full cache with no queue": {"40s " + stats(5, 4, 0, 99) + "1m40s " + stats(5, 4, 0, 99), nil},
		"work that does not move": {
			"40s " + stats(5, 4, 0, 9) + "50s " + idle(4) + "6m\n7m " + stats(5, 0, 0, 0),
			[]string{"5m40s stalled true", "7m0s stalled false"},
		},
		"an idle server is not stalled": {"40s " + stats(5, 4, 0, 9) + "50s " + idle(0) + "1h", nil},
		"a request with both ends":      {"40s " + arrives("a") + "43s Finished request a.", []string{"43s a finished exact"}},
		"a failure behind an abort": {
			"40s " + arrives("a") + "43s Aborted request a.\n43s Request a failed.", []string{"43s a failed exact"},
		},
		"an idle report bounds a request": {"40s " + arrives("a") + "50s " + idle(0), []string{"50s a unknown upper_bound"}},
		"the oldest request makes room": {
			"40s " + arrives("a") + "41s " + arrives("b") + "42s " + arrives("c") + "43s Finished request c.\n44s Finished request b.",
			[]string{"40s a unknown start_only", "43s c finished exact", "44s b finished exact"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			want := append([]string{"0s starting", "30s ready"}, tc.want...)
			assert.Equal(t, want, follow(t, up+tc.script, false).calls)
			assert.Equal(t, want, follow(t, up+tc.script, true).calls, "restored after each line")
		})
	}
}

func TestTokensAreRatesTimesTheIntervalAndNeverAnIdleGap(t *testing.T) {
	script := up + "1m " + stats(5, 1, 0, 1) + "1m10s " + stats(7, 1, 0, 1) + "1m20s " + idle(0) + "2h " + stats(3, 1, 0, 1)
	for _, restoring := range []bool{false, true} {
		assert.InDelta(t, 150, follow(t, script, restoring).counts["vllm.token.usage output"], 0)
	}
}

func BenchmarkRequest(b *testing.B) {
	ids := make([]scan.Text, 256)
	for i := range ids {
		ids[i] = fmt.Appendf(nil, "chatcmpl-%032x", i)
	}
	s := restored(b, "{}", &Config{RequestTimeout: time.Hour, MaxOpen: len(ids), Rules: rules.Builtin()}, &silent{})
	origin := &Origin{At: epoch}
	var m syntax.Message
	for n := 0; b.Loop(); n++ {
		origin.At = origin.At.Add(time.Millisecond)
		m.Request.ID = ids[n%len(ids)]
		for _, m.Kind = range []syntax.Kind{syntax.Received, syntax.Added, syntax.Finished} {
			s.Handle(&m, origin)
		}
	}
}

type silent struct{ recorder }

func (*silent) Ended(*Request) {}
