package origin

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/otelcol-vllm/otelcol-vllm/internal/config"
	"github.com/otelcol-vllm/otelcol-vllm/internal/engine"
	"github.com/otelcol-vllm/otelcol-vllm/internal/files/tail"
	"github.com/otelcol-vllm/otelcol-vllm/internal/identity"
	"github.com/otelcol-vllm/otelcol-vllm/internal/logline/glance"
)

func TestDockersFilesGiveANameAndAnImage(t *testing.T) {
	container := strings.Repeat("5f0c", 16)
	settings := func(id, image string) string {
		return `{"ID":"` + id + `","Image":"sha256:1","Name":"/chat","Config":{"Env":["HF_TOKEN=secret"],"Image":"` + image + `"}}`
	}
	for text, want := range map[string][2]string{
		settings(container, "vllm/vllm-openai:v0.10.2"):                {"chat", "vllm/vllm-openai"},
		settings(container, "registry.example:5000/vllm"):              {"chat", "registry.example:5000/vllm"},
		settings(container, "registry.example:5000/vllm:1@sha256:abc"): {"chat", "registry.example:5000/vllm"},
		settings(container, "sha256:"+container):                       {"chat", ""},
		settings("another", "vllm"):                                    {},
		settings(container, "vllm")[:90]:                               {},
	} {
		id := tail.ID{Dir: filepath.Join(t.TempDir(), container), Base: container + "-json.log"}
		require.NoError(t, os.Mkdir(id.Dir, 0o750))
		require.NoError(t, os.WriteFile(filepath.Join(id.Dir, "config.v2.json"), []byte(text), 0o600))
		assert.Equal(t, identity.Identity{
			InstanceID: "node:" + id.Path(), Host: "node", ContainerID: container, ContainerName: want[0], ContainerImage: want[1],
		}, Identity(id, "node"), text)
	}
}

func TestSlurmsDefaultNameGivesTheJob(t *testing.T) {
	for file, want := range map[string]string{
		"slurm-48213.out": "48213", "slurm-48600_2.err": "48600_2", "serve-48213.out": "", "slurm-gpu12.out": "",
	} {
		assert.Equal(t, want, Identity(tail.ID{Dir: "/jobs", Base: file}, "node").SlurmJobID, file)
	}
}

func TestGlance(t *testing.T) {
	cfg := config.Default()
	cfg.Timezone = "UTC"
	eng, err := engine.New(&cfg, engine.Settings{MaxLineBytes: 4096})
	require.NoError(t, err)
	at := time.Date(2026, 3, 14, 9, 26, 53, 0, time.UTC)
	for line, want := range map[string]glance.Line{
		"(APIServer pid=1) INFO 03-14 09:26:53 [api_server.py:1] vLLM API server version 0.10.2":    {At: at, PID: 1, Launches: true, BeginsRun: true},
		"INFO 03-14 09:26:53 [api_server.py:1] Starting vLLM API server 0 on http://0.0.0.0:8000":   {At: at, Listens: true},
		"(APIServer pid=1) INFO:     Application startup complete.":                                 {PID: 1, Ready: true},
		"INFO:     Finished server process [41]":                                                    {PID: 41, Exits: true, MayEnd: true},
		"run.sh: line 4: 41 Killed      vllm serve":                                                 {PID: 41, MayEnd: true},
		"slurmstepd: error: *** JOB 5910 ON gpu-08 CANCELLED AT 2026-03-14T09:26:53 ***":            {At: at, MayEnd: true, NodeTime: true, EndsJob: true},
		"[2026-03-14T09:26:53.000] error: *** JOB 5 ON gpu-08 CANCELLED AT 2026-03-14T09:26:53 ***": {At: at, MayEnd: true, NodeTime: true, EndsJob: true},
		"2026-03-14T09:26:53Z stdout P the first piece":                                             {At: at},
		"ValueError: no such day as 2026-03-14T09:26:53":                                            {},
	} {
		assert.Equal(t, want, eng.Glance([]byte(line), at.Add(time.Hour)), line)
	}
}
