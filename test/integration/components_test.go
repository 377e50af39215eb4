//go:build integration

package integration

import (
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	_ "google.golang.org/grpc/encoding/gzip" // the exporter compresses

	"github.com/otelcol-vllm/otelcol-vllm/internal/testutil/fakelog"
	"github.com/otelcol-vllm/otelcol-vllm/internal/testutil/harness"
)

// runExample runs an example on two pods that have just died: one of its own fault, and one of its GPU's.
func runExample(t *testing.T, name string, env ...string) {
	t.Helper()
	pods := t.TempDir()
	for pod, exception := range map[string]string{
		"chat-0": fakelog.OutOfMemory,
		"chat-1": "RuntimeError: CUDA error: uncorrectable ECC error encountered",
	} {
		log := fakelog.Log{Now: time.Now().Add(-time.Second)}
		log.Start("Qwen/Qwen3-8B", time.Millisecond)
		log.Received("chatcmpl-a", "hello")
		log.Generated("chatcmpl-a", "hi")
		log.Crash(exception)
		writePodLog(t, filepath.Join(pods, "prod_"+pod+"_1", "vllm"), &log)
	}
	cmd := exec.Command(checkout(t, "bin/otelcol-vllm"), "--config="+checkout(t, "examples/"+name), quickly, noTelemetry)
	collect(t, withEnv(cmd, append(env, "VLLM_LOG="+pods+"/*/*/*.log", "STATE_DIR="+t.TempDir())...))
}

func TestExampleProcessorsEachDoTheirPart(t *testing.T) {
	var got harness.Store
	backend, err := harness.NewSink(&got)
	require.NoError(t, err)
	t.Cleanup(backend.Close)
	runExample(t, "processors.yaml", "OTLP_ENDPOINT="+backend.Address())

	require.EventuallyWithT(t, func(c *assert.CollectT) {
		backend.Do(func() {
			assert.Len(c, got.EventsOf("vllm.server.failed", "team", "models"), 1)
			assert.Len(c, got.EventsOf("vllm.server.failed", "team", "platform"), 1)
			assert.Empty(c, got.EventsOf("vllm.request.received"))
			assert.InDelta(c, 2, got.Total("vllm.request.count"), 0)
			requests := 0
			for _, span := range got.Spans {
				assert.Equal(c, "production", span.Resource["deployment.environment.name"])
				assert.NotContains(c, span.Attrs, "gen_ai.response.id")
				if span.Name == "chat Qwen/Qwen3-8B" {
					requests++
				}
			}
			assert.Equal(c, 2, requests)
		})
	}, patience, tick)
}

func TestExampleRemoteWriteFiresTheAlerts(t *testing.T) {
	config := scrapeItself + "rule_files: [" + checkout(t, "deploy/prometheus/alerts.yml") + "]\n" +
		"storage: {tsdb: {out_of_order_time_window: 7d}}\n"
	p := runPrometheus(t, filepath.Join(t.TempDir(), "prometheus.yml"), config, "--web.enable-remote-write-receiver")
	runExample(t, "remote-write.yaml", "REMOTE_WRITE_URL="+p.PrometheusURL+"/api/v1/write")

	require.EventuallyWithT(t, func(c *assert.CollectT) {
		firing := p.by(c, "vllm_failure_action", `ALERTS{alertname="VLLMServerFailed", k8s_namespace_name="prod"}`)
		assert.Len(c, firing, 2)
		assert.Contains(c, firing, "host")
	}, patience, tick)
}
