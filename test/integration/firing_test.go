//go:build integration

package integration

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/otelcol-vllm/otelcol-vllm/internal/testutil/fakelog"
	"github.com/otelcol-vllm/otelcol-vllm/tools/demo/stack"
)

const quickly = "--set=receivers.vllm.collection_interval=1s"

// scraped runs Prometheus with a config that scrapes examples/local.yaml. It returns that example's variables.
func scraped(t *testing.T, config string, replacements ...string) (prometheus, []string) {
	t.Helper()
	ports := freePorts(t, 2)
	replacements = append(replacements, "localhost:9464", "localhost:"+ports[0], "localhost:8888", "localhost:"+ports[1])
	return startPrometheus(t, config, replacements...), []string{"METRICS_PORT=" + ports[0], "TELEMETRY_PORT=" + ports[1]}
}

func TestScrapedFailuresFire(t *testing.T) {
	p, env := scraped(t, "deploy/prometheus/scrape.yml")
	onlyNewFailuresFire(t, p, "examples/local.yaml", env)
	assert.Equal(t, map[string]float64{"vllm-logs": 1, "otelcol-vllm": 1}, p.by(t, "job", "up"))
	assert.GreaterOrEqual(t, p.by(t, "job", "otelcol_vllm_servers")["otelcol-vllm"], 51.0)
}

func TestBackendsPushedFailuresFire(t *testing.T) {
	p := startPrometheus(t, "deploy/prometheus/prometheus.yml")
	onlyNewFailuresFire(t, p, "examples/prometheus.yaml", []string{"PROMETHEUS_URL=" + p.PrometheusURL, "TELEMETRY_PORT=" + freePorts(t, 1)[0]})
}

func onlyNewFailuresFire(t *testing.T, p prometheus, config string, env []string) {
	t.Helper()
	const model = "Qwen/Qwen3-8B"
	pods, state := t.TempDir(), t.TempDir()
	pod := func(name string) string { return filepath.Join(pods, "prod_"+name+"_1", "vllm") }
	start := func() *stack.Process {
		cmd := exec.Command(checkout(t, "bin/otelcol-vllm"), "--config="+checkout(t, config), quickly, `--config=yaml:
service: {telemetry: {metrics: {readers: [{pull: {exporter: {prometheus: {host: localhost, port: "${env:TELEMETRY_PORT}"}}}}]}}}`)
		collector := collect(t, withEnv(cmd, append(env, "VLLM_LOG="+pods+"/*/*/*.log", "STATE_DIR="+state)...))
		fresh := fmt.Sprintf("vllm_server_failures_total and timestamp(vllm_server_failures_total) > %d", time.Now().Unix()+2)
		require.EventuallyWithT(t, func(c *assert.CollectT) {
			assert.Contains(c, p.by(c, "instance", fresh), "prod.chat-50.vllm")
			assert.Contains(c, p.by(c, "instance", "last_over_time(vllm_server_failures_total[1h])"), "prod.last-night.vllm")
		}, patience, tick)
		return collector
	}

	lastNight := fakelog.Log{Now: time.Now().Add(-9 * time.Hour)}
	lastNight.Start(model, time.Second)
	lastNight.Crash(fakelog.OutOfMemory)
	writePodLog(t, pod("last-night"), &lastNight)
	recovered := fakelog.Log{Now: time.Now().Add(-30 * time.Minute)}
	recovered.Start(model, time.Second)
	recovered.Crash("RuntimeError: CUDA error: uncorrectable ECC error encountered")
	recovered.Wait(time.Minute).Start(model, time.Second)
	writePodLog(t, pod("chat-50"), &recovered)

	t.Log("an old log's failures fire nothing, at a first start, at a restart, or when the state was lost")
	for _, loseState := range []bool{false, true} {
		collector := start()
		p.assertNoAlertSoFar(t)
		require.NoError(t, collector.Stop())
		if loseState {
			require.NoError(t, os.RemoveAll(state))
		}
	}
	start()
	p.assertNoAlertSoFar(t)

	t.Log("a known server and 50 new ones, which are dead when they are found, fire one alert")
	recovered.Now = time.Now()
	recovered.Crash(fakelog.OutOfMemory)
	writePodLog(t, pod("chat-50"), &recovered)
	for i := range 50 {
		log := fakelog.Log{Now: time.Now().Add(-time.Second)}
		log.Start(model, time.Millisecond)
		log.Crash(fakelog.OutOfMemory)
		writePodLog(t, pod(fmt.Sprintf("chat-%02d", i)), &log)
	}
	require.EventuallyWithT(t, func(c *assert.CollectT) {
		alerts := p.alerts(c)
		require.Len(c, alerts, 1)
		assert.Subset(c, alerts[0].Labels, map[string]string{
			"alertname": "VLLMServerFailed", "k8s_namespace_name": "prod", "error_type": "out_of_memory", "vllm_failure_cause": "oom_while_serving",
		})
		assert.Equal(c, "chat died on 51 server(s)", alerts[0].Annotations["summary"])
		assert.Regexp(c, `^prod.chat-00.vllm, .* and more$`, alerts[0].Annotations["description"])
		assert.Regexp(c, `/runbook.md#oom_while_serving$`, alerts[0].Annotations["runbook_url"])
	}, patience, tick)

	t.Log("the dashboard counts the new deaths and no old one")
	deaths := readDashboard(t).query(t, "Deaths in the time range", "$__range_s", "600", "$__range", "10m")
	assert.Equal(t, map[string]float64{"oom_while_serving": 51}, p.by(t, "cause", deaths))
	down := p.by(t, "server", readDashboard(t).query(t, "Down now"))
	assert.Len(t, down, 51)
}

// The steps of docs/install.md, with the recipe that also scrapes vLLM.
func TestScrapedBesideVLLMsOwnMetrics(t *testing.T) {
	vllm := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/plain; version=0.0.4")
		fmt.Fprintln(w, `vllm:num_requests_waiting{engine="0",model_name="Qwen/Qwen3-32B"} 7`)
	}))
	defer vllm.Close()
	p, env := scraped(t, "examples/beside-scrape/prometheus.yml", "localhost:8000", strings.TrimPrefix(vllm.URL, "http://"))
	cmd := exec.Command(checkout(t, "bin/otelcol-vllm"), "--config="+checkout(t, "examples/local.yaml"), quickly, noTelemetry)
	cmd.Dir = t.TempDir()
	collector := collect(t, withEnv(cmd, env...))
	require.NoError(t, os.Symlink(checkout(t, "examples"), filepath.Join(cmd.Dir, "examples")))
	fail := exec.Command("sh", "-c", block(t, "docs/install.md", "See a failure explained", "sh"))
	fail.Dir = cmd.Dir
	output(t, fail)

	require.EventuallyWithT(t, func(c *assert.CollectT) {
		assertShows(c, collector.Log(), block(t, "docs/install.md", "See a failure explained", "text"))
		alerts := p.alerts(c)
		require.Len(c, alerts, 1)
		shown := "alertname: " + alerts[0].Labels["alertname"] + "\n"
		for name, text := range alerts[0].Annotations {
			shown += name + ": " + text + "\n"
		}
		assertShows(c, shown, block(t, "docs/install.md", "Get an alert", "text"))
		joined := block(t, "docs/recipes.md", "Beside vLLM's own metrics", "promql")
		assert.Equal(c, map[string]float64{"Qwen/Qwen3-32B": 7}, p.by(c, "gen_ai_request_model", joined))
	}, patience, tick)
}
