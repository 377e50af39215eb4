package follow

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/otelcol-vllm/otelcol-vllm/internal/files/checkpoint"
	"github.com/otelcol-vllm/otelcol-vllm/internal/files/tail"
	"github.com/otelcol-vllm/otelcol-vllm/internal/testutil/fakelog"
	"github.com/otelcol-vllm/otelcol-vllm/internal/testutil/harness"
)

// loadReleased sets up a folder of testdata/upgrade: made-up logs, and what release 0.1.0 stored after it had read them.
func (r *rig) loadReleased(layout string) {
	require.NoError(r.t, os.CopyFS(r.dir, os.DirFS(filepath.Join("testdata/upgrade", layout, "logs"))))
	paths, err := filepath.Glob(filepath.Join("testdata/upgrade", layout, "state/*.state"))
	require.NoError(r.t, err)
	var index storedIndex
	for _, path := range paths {
		stored, err := os.ReadFile(path)
		require.NoError(r.t, err)
		base := strings.TrimSuffix(filepath.Base(path), ".state")
		index.Sources = append(index.Sources, tail.ID{Dir: r.dir, Base: base})
		require.NoError(r.t, r.storage.Set(r.t.Context(), "source/"+r.path(base), stored))
	}
	stored, err := checkpoint.Encode(index)
	require.NoError(r.t, err)
	require.NoError(r.t, r.storage.Set(r.t.Context(), indexKey, stored))
}

func statuses(got *harness.Store) map[string]string {
	found := map[string]string{}
	for _, p := range got.Points {
		if p.Name == "vllm.server.status" && p.Value == 1 {
			found[fileOf(p.Item)] = p.Attrs["vllm.server.state"]
		}
	}
	return found
}

func TestAnUpgradeReadsNothingTwiceAndPagesNoOldDeath(t *testing.T) {
	for layout, c := range map[string]struct {
		servers map[string]string
		// grows is a file of a live server, whose count of responses then comes to total.
		grows string
		total float64
	}{
		"out-and-err":       {map[string]string{"slurm-48213.out": "failed", "slurm-48600_0.out": "ready"}, "slurm-48600_0.out", 3},
		"death-only-in-err": {servers: map[string]string{"slurm-48600_1.out": "failed"}},
		"all-in-err":        {map[string]string{"job.out": "ready"}, "job.err", 3},
		"numbered":          {map[string]string{"vllm.log.0": "ready", "vllm.log.1": "ready", "vllm.log.2": "failed", "vllm.log.3": "ready"}, "vllm.log.1", 1},
		"job-ids": {
			map[string]string{"vllm.out.31475920": "ready", "vllm.out.31475923": "ready", "vllm.out.31475926": "failed", "vllm.out.31475929": "ready"},
			"vllm.out.31475923", 1,
		},
		"rotations": {map[string]string{"vllm.log": "ready"}, "vllm.log", 9},
		"dates":     {map[string]string{"vllm.log": "ready"}, "vllm.log", 7},
	} {
		t.Run(layout, func(t *testing.T) {
			r := newRig(t)
			// The logs end with requests running, and the state was stored long ago.
			r.config.Conversion.Conditions.Stalled.Enabled = false
			r.loadReleased(layout)
			got := r.start().collection()
			assert.Empty(t, got.Events)
			assert.Empty(t, got.Spans)
			assert.NotContains(t, values(got, "vllm.server.failures", ""), 0.0, "a counter that rises from zero pages")
			assert.NotContains(t, values(got, "vllm.condition.active", ""), 1.0)
			assert.Equal(t, c.servers, statuses(got))
			if c.grows == "" {
				return
			}

			r.restart(func() { r.log(c.grows, 0, answers) })
			got = r.collection()
			require.Len(t, got.Events, 1)
			assert.NotEmpty(t, got.Events[0].Resource["service.version"], "the server's start is remembered")
			var total float64
			for _, p := range got.Values() {
				if p.Is("vllm.http.requests", "http.response.status_code", "200") && p.Server() == got.Events[0].Server() {
					total += p.Value
				}
			}
			assert.InDelta(t, c.total, total, 0)
			for key := range r.storage.Values() {
				if file, ok := strings.CutPrefix(key, "source/"+r.dir+"/"); ok {
					assert.Contains(t, c.servers, file, "the former logs' state is deleted")
				}
			}
		})
	}
}

func TestASecondNumberedFileMakesTwoServers(t *testing.T) {
	withAndWithoutStorage(t, func(t *testing.T, r *rig) {
		r.start().log("vllm.log.0", time.Minute, starts, answers, func(l *fakelog.Log) { l.Received("chatcmpl-a", "hello") })
		r.write("vllm.log.1", 0, nil)
		assert.Equal(t, map[string]string{"vllm.log": "ready"}, statuses(r.collection()))

		r.log("vllm.log.1", 0, starts, answers)
		r.log("vllm.log.0", 0, func(l *fakelog.Log) { l.Generated("chatcmpl-a", "hi") })
		got := r.collection()
		assert.Equal(t, map[string]string{"vllm.log.0": "ready", "vllm.log.1": "ready"}, statuses(got))
		assert.Len(t, got.EventsOf("vllm.server.ready"), 1)
		assert.Len(t, got.EventsOf("vllm.http.request"), 1)
		require.Len(t, got.SpansOf("chatcmpl-a"), 1)
		assert.Equal(t, "exact", got.SpansOf("chatcmpl-a")[0].Attrs["vllm.request.timing"])
		assert.Equal(t, 2, r.engine.Servers())
	})
}

func TestNumberedServersStayApartWhenOnlyOneIsLeft(t *testing.T) {
	r := newRig(t)
	r.log("vllm.log.0", 0, starts, answers)
	r.log("vllm.log.1", 0, starts, answers)
	r.start().collection()
	r.restart(func() { require.NoError(t, os.Remove(r.path("vllm.log.1"))) })
	assert.Empty(t, r.collection().Events)
	assert.Nil(t, r.entry("vllm.log"))
}

func TestAPairIsOneServerWhicheverFileComesAndGoesFirst(t *testing.T) {
	withAndWithoutStorage(t, func(t *testing.T, r *rig) {
		r.start().log("job.err", 0, starts, answers)
		assert.Equal(t, map[string]string{"job.err": "ready"}, statuses(r.collection()))

		r.log("job.out", 0, answers)
		got := r.collection()
		assert.Equal(t, map[string]string{"job.out": "ready"}, statuses(got))
		assert.Len(t, got.Events, 1)
		assert.Equal(t, 1, r.engine.Servers())

		require.NoError(t, os.Remove(r.path("job.out")))
		assert.Empty(t, r.collection().Events)
		assert.Len(t, r.entries, 1)
	})
}
