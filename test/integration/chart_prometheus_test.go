//go:build integration

package integration

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.yaml.in/yaml/v3"

	"github.com/otelcol-vllm/otelcol-vllm/internal/testutil/fakelog"
	"github.com/otelcol-vllm/otelcol-vllm/tools/demo/fleet"
)

const withPrometheus = "--set=prometheus.enabled=true"

func marshal(t *testing.T, value any) string {
	t.Helper()
	text, err := yaml.Marshal(value)
	require.NoError(t, err)
	return string(text)
}

// operate runs Prometheus on a manifest's rules and PodMonitor, with the labels that the Operator gives a pod's targets.
func operate(t *testing.T, manifest string) prometheus {
	t.Helper()
	ports := map[any]any{}
	for _, port := range dig(podOf(t, manifest), "containers", 0, "ports").([]any) {
		ports[dig(port, "name")] = dig(port, "containerPort")
	}
	var jobs []any
	for _, endpoint := range dig(object(t, manifest, "PodMonitor"), "spec", "podMetricsEndpoints").([]any) {
		port := dig(endpoint, "port")
		relabelings := strings.NewReplacer("sourceLabels", "source_labels", "targetLabel", "target_label").Replace(marshal(t, dig(endpoint, "relabelings")))
		jobs = append(jobs, map[string]any{
			"job_name":        port,
			"honor_labels":    dig(endpoint, "honorLabels") == true,
			"relabel_configs": documents(t, relabelings)[0],
			"static_configs": []any{map[string]any{
				"targets": []string{fmt.Sprint("127.0.0.1:", ports[port])},
				"labels": map[string]any{
					"job": "telemetry/test-otelcol-vllm", "endpoint": port, "__meta_kubernetes_pod_node_name": "gpu-7",
					"namespace": "telemetry", "pod": "test-otelcol-vllm-x2k4f", "container": "otelcol-vllm",
				},
			}},
		})
	}
	dir := t.TempDir()
	rules := marshal(t, dig(object(t, manifest, "PrometheusRule"), "spec"))
	require.NoError(t, os.WriteFile(filepath.Join(dir, "rules.yml"), []byte(rules), 0o600))
	config := "global: {scrape_interval: 1s, evaluation_interval: 1s}\nrule_files: [rules.yml]\nscrape_configs:\n" + marshal(t, jobs)
	return runPrometheus(t, filepath.Join(dir, "prometheus.yml"), config)
}

func TestKubernetesChartAloneFiresAnAlert(t *testing.T) {
	n := newNode(t, "endpoint=", "prometheus.enabled=true", "ports.scrape="+freePorts(t, 1)[0], "clusterName=west",
		"prometheus.runbookURL=https://wiki.example.com/runbook")
	log := fakelog.Log{Now: time.Now().Add(-time.Second)}
	log.Start("Qwen/Qwen3-8B", time.Millisecond)
	log.Crash(fakelog.OutOfMemory)
	writePodLog(t, filepath.Join(n.pods, "prod_chat-0_1", "vllm"), &log)
	pod := n.startPod(t)
	p := operate(t, n.manifest)

	require.EventuallyWithT(t, func(c *assert.CollectT) {
		alerts := p.alerts(c)
		require.Len(c, alerts, 1)
		assert.Subset(c, alerts[0].Labels, map[string]string{"alertname": "VLLMServerFailed", "k8s_cluster_name": "west", "k8s_namespace_name": "prod"})
		assert.Equal(c, "https://wiki.example.com/runbook#oom_while_serving", alerts[0].Annotations["runbook_url"])
		assert.Equal(c, map[string]float64{"prod.chat-0.vllm": 1}, p.by(c, "instance", `vllm_server_failures_total{pod=""} > 0`))
		assert.Equal(c, map[string]float64{"gpu-7": 1}, p.by(c, "instance", `otelcol_vllm_servers{k8s_cluster_name="west"}`))
		assert.Contains(c, pod.Log(), "vllm.advice=")
	}, patience, tick)
	assert.NotContains(t, pod.Log(), "vllm.server.starting")
	assert.NotContains(t, n.manifest, "github.com/otelcol-vllm")
}

func TestKubernetesChartServesAndSends(t *testing.T) {
	port := freePorts(t, 1)[0]
	n := newNode(t, "prometheus.enabled=true", "ports.scrape="+port)
	f, _ := history(t, n.pods, fleet.Recovered)
	n.startPod(t)
	n.sink.awaitAll(t, f)
	require.EventuallyWithT(t, func(c *assert.CollectT) {
		assert.Contains(c, get(c, "http://127.0.0.1:"+port+"/metrics"), "vllm_server_failures_total")
	}, patience, tick)
}

func TestKubernetesChartServesAsTheArchiveDoes(t *testing.T) {
	exporter := func(config string) any {
		options := dig(documents(t, config)[0], "exporters", "prometheus").(map[string]any)
		delete(options, "endpoint")
		return options
	}
	assert.Equal(t, exporter(read(t, checkout(t, "examples/local.yaml"))), exporter(collectorConfig(t, render(t, withPrometheus))))
}

func TestKubernetesChartCanLeaveOutEachPartForPrometheus(t *testing.T) {
	for part, text := range map[string]string{"scrape": "9464", "rules": "kind: PrometheusRule", "dashboard": "grafana_dashboard"} {
		assert.Contains(t, render(t, anyEndpoint, withPrometheus), text)
		assert.NotContains(t, render(t, anyEndpoint, withPrometheus, "--set=prometheus."+part+"=false"), text)
	}
}
