package engine

import (
	"bytes"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/otelcol-vllm/otelcol-vllm/internal/identity"
	"github.com/otelcol-vllm/otelcol-vllm/internal/testutil/fakelog"
	"github.com/otelcol-vllm/otelcol-vllm/internal/testutil/harness"
)

// sampleLogs are the project's own, and those beside a maintainer's checkout.
func sampleLogs(t *testing.T) map[string][]byte {
	logs := map[string][]byte{}
	for _, pattern := range []string{"../../testdata/*.log", "../../receiver/vllmreceiver/testdata/golden/*.log", "../../../shared/logs/*/*.log"} {
		paths, err := filepath.Glob(pattern)
		require.NoError(t, err)
		for _, path := range paths {
			logs[path], err = os.ReadFile(path)
			require.NoError(t, err)
		}
	}
	r := newRig(t)
	leaky(r)
	r.Start(model, time.Second)
	r.say("Request x failed (bad request): no.\nRequest y failed (bad request): no.", "+a", "Generated response a: output: '', finish_reason: abort")
	logs["made up"] = fakelog.Plain.Bytes(r.Take())
	return logs
}

// saveAndRestore is reopen without the cost of a new engine.
func (r *rig) saveAndRestore() {
	r.source.Discard()
	r.source = r.source.engine.Attach(identity.Identity{InstanceID: id}, r.stored())
}

func allFacts(got *harness.Store) (facts []string) {
	servers := map[string]bool{}
	for _, p := range got.Points {
		servers[p.Server()] = true
	}
	for _, server := range slices.Sorted(maps.Keys(servers)) {
		facts = append(facts, got.Facts(server)...)
	}
	return facts
}

// A short log is restored after each line, and a long one after about a hundred that are picked at random.
func TestASaveAndRestoreAtAnyLineChangesNothing(t *testing.T) {
	t.Parallel()
	for name, log := range sampleLogs(t) {
		random := rand.New(rand.NewPCG(1, 1))
		lines := bytes.Count(log, []byte("\n"))
		r := newRig(t, forwardAll)
		r.Wait(24 * time.Hour)
		// Until a frame is in vLLM, a traceback may be another program's, and is not saved.
		isForeign := bytes.HasPrefix(log, []byte("Traceback"))
		for line := range bytes.Lines(log) {
			r.feed(line, false)
			isForeign = isForeign && !bytes.Contains(line, []byte("/vllm"))
			if !isForeign && (lines < 250 || random.IntN(lines) < 100) {
				r.saveAndRestore()
			}
		}
		assert.Equal(t, allFacts(convert(t, log, forwardAll)), allFacts(r.finish()), name)
	}
}

func TestMetricsAreTheSameWhicheverPipelinesAreWired(t *testing.T) {
	t.Parallel()
	metricsAlone := func(r *rig) { r.settings.Traces, r.settings.Logs = false, false }
	for name, log := range sampleLogs(t) {
		want := &harness.Store{Points: convert(t, log).Points}
		assert.Equal(t, allFacts(want), allFacts(convert(t, log, metricsAlone)), name)
	}
	r := readyRig(t, metricsAlone)
	for _, reason := range []string{"stop", "abort", "error"} {
		r.say("+"+reason, "Generated response "+reason+": output: 'finish_reason: stop', finish_reason: "+reason)
	}
	got := r.finish()
	for _, outcome := range []string{"finished", "aborted", "failed"} {
		assert.Equal(t, 1, count(got, "vllm.request.count", "vllm.request.outcome", outcome), outcome)
	}
}
