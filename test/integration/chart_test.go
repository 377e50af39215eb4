//go:build integration

package integration

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.yaml.in/yaml/v3"

	"github.com/otelcol-vllm/otelcol-vllm/internal/testutil/fakelog"
	"github.com/otelcol-vllm/otelcol-vllm/tools/demo/fleet"
	"github.com/otelcol-vllm/otelcol-vllm/tools/demo/stack"
)

const (
	chart       = "deploy/helm/otelcol-vllm"
	anyEndpoint = "--set=endpoint=http://localhost:4318"
)

func helm(t *testing.T, args ...string) *exec.Cmd {
	t.Helper()
	cmd := exec.Command(program(t, "HELM"), args...)
	cmd.Dir = checkout(t, ".")
	return cmd
}

func render(t *testing.T, flags ...string) string {
	t.Helper()
	return output(t, helm(t, append([]string{"template", "test", chart, "--namespace=telemetry"}, flags...)...))
}

func collectorConfig(t *testing.T, manifest string) string {
	t.Helper()
	return dig(object(t, manifest, "ConfigMap"), "data", "config.yaml").(string)
}

func podOf(t *testing.T, manifest string) any {
	t.Helper()
	return dig(object(t, manifest, "DaemonSet"), "spec", "template", "spec")
}

// An upgrade with --reuse-values gives the templates no value that the installed chart lacked.
func TestKubernetesChartTakesAbsentValuesForTheirDefaults(t *testing.T) {
	absent := "--set=stateVolume=null,repairStorage=null,kubeRay=null,serviceAccount=null,podSecurityContext=null,securityContext=null,prometheus=null,ports.scrape=null"
	assert.Equal(t, render(t, anyEndpoint), render(t, anyEndpoint, absent))
}

func TestKubernetesChartCanLeaveOutTheRepair(t *testing.T) {
	assert.NotContains(t, render(t, anyEndpoint, "--set=repairStorage=false"), "storage_repair")
}

func TestKubernetesChartLints(t *testing.T) {
	output(t, helm(t, "lint", "--strict", chart, anyEndpoint))
	output(t, helm(t, "lint", "--strict", chart, withPrometheus))
}

func TestKubernetesChartSaysWhatIsWrongWithItsValues(t *testing.T) {
	for flag, complaint := range map[string]string{
		"--set=clusterName=a":                        "set endpoint to",
		"--set=endpoint=gateway:4318":                "does not match pattern",
		withPrometheus + ",prometheus.scrape=false":  "set endpoint to",
		anyEndpoint + ",signals={log}":               "/signals/0",
		anyEndpoint + ",cluster=a":                   "'cluster' not allowed",
		anyEndpoint + ",stateVolume=pvc":             "/stateVolume",
		anyEndpoint + ",serviceAccount.enabled=true": "'enabled' not allowed",
	} {
		out, err := helm(t, "template", chart, flag).CombinedOutput()
		require.Error(t, err, flag)
		assert.Contains(t, string(out), complaint)
	}
}

func TestKubernetesDaemonSetIsConfined(t *testing.T) {
	pod := podOf(t, render(t, anyEndpoint))
	container := dig(pod, "containers", 0)
	assert.Equal(t, "otelcol-vllm:"+version(t), dig(container, "image"))
	assert.Nil(t, dig(pod, "serviceAccountName"))
	assert.Equal(t, "/var/lib/otelcol-vllm/telemetry_test", dig(pod, "volumes", 2, "hostPath", "path"))
	assert.Equal(t, false, dig(pod, "automountServiceAccountToken"))
	assert.Equal(t, map[string]any{
		"allowPrivilegeEscalation": false, "readOnlyRootFilesystem": true, "capabilities": map[string]any{"drop": []any{"ALL"}},
	}, dig(container, "securityContext"))
	assert.Contains(t, dig(container, "volumeMounts"), map[string]any{"name": "pod-logs", "mountPath": "/var/log/pods", "readOnly": true})
	assert.Contains(t, dig(pod, "tolerations"), map[string]any{"key": "nvidia.com/gpu", "operator": "Exists"})
}

// node runs the chart's rendered config, unchanged, as a pod would.
type node struct {
	sink                  *sink
	pods, state, manifest string
	ports                 []string
}

func newNode(t *testing.T, values ...string) node {
	t.Helper()
	n := node{sink: newSink(t), pods: filepath.Join(t.TempDir(), "pods"), ports: freePorts(t, 2)}
	n.manifest = render(t, "--set=endpoint="+n.sink.URL, "--set="+strings.Join(append(values,
		"podLogDir="+n.pods, "stateDir="+t.TempDir(), "ports.health="+n.ports[0], "ports.metrics="+n.ports[1],
		"receiver.collection_interval=1s", "receiver.exclude={"+n.pods+"/secret_*/*/*}"), ","))
	// The kubelet would make this directory.
	n.state = dig(podOf(t, n.manifest), "containers", 0, "volumeMounts", 2, "mountPath").(string)
	require.NoError(t, os.Mkdir(n.state, 0o755))
	return n
}

func (n node) startPod(t *testing.T) *stack.Process {
	t.Helper()
	cmd := exec.Command(checkout(t, "bin/otelcol-vllm"), "--config=yaml:"+collectorConfig(t, n.manifest))
	return collect(t, withEnv(cmd, "NODE_NAME=gpu-7", "POD_IP=127.0.0.1", "API_KEY=key"))
}

func TestKubernetesChartConfigReadsKubeRaysFolder(t *testing.T) {
	kubelet := t.TempDir()
	writeRaySession(t, kubelet+"/0b7e1c52-7a3d-4f0e-9d55-2c1f6a8e4b90/volumes/kubernetes.io~empty-dir/ray-logs")
	n := newNode(t, "kubeRay.enabled=true", "kubeRay.kubeletPodDir="+kubelet)
	assert.Subset(t, dig(podOf(t, n.manifest), "containers", 0, "volumeMounts", 3), map[string]any{"mountPath": kubelet, "readOnly": true})
	n.startPod(t)
	n.sink.awaitOneFailure(t, 1, map[string]any{"k8s.node.name": "gpu-7"})
}

func TestKubernetesChartConfigOutlastsAnOutageAndItsPod(t *testing.T) {
	n := newNode(t, "clusterName=west", "exporter.headers.api-key=$\\{env:API_KEY\\}")
	s, ports := n.sink, n.ports
	assertLosesNothing(t, documents(t, collectorConfig(t, n.manifest))[0])
	f, _ := history(t, n.pods, fleet.Recovered)
	// These would pass for vLLM servers if they were read.
	for _, dir := range []string{"telemetry_test-otelcol-vllm-x2k4f_1/otelcol-vllm", "secret_chat-0_2/vllm"} {
		log := fakelog.Log{Now: time.Now()}
		log.Launch(dir)
		writePodLog(t, filepath.Join(n.pods, dir), &log)
	}

	s.locked(func() { s.down = true })
	first := n.startPod(t)
	s.await(t, func(c *assert.CollectT) { assert.Positive(c, s.refused) })
	assert.Eventually(t, stack.Answers("http://127.0.0.1:"+ports[0]), patience, tick, "the probes must pass during an outage")
	assert.Regexp(t, `(?m)^otelcol_vllm_servers(\{.*\})? 4$`, get(t, "http://127.0.0.1:"+ports[1]+"/metrics"))
	require.NoError(t, first.Stop())

	s.locked(func() { s.down = false })
	_, err := f.Step()
	require.NoError(t, err)
	second := n.startPod(t)
	s.awaitAll(t, f)
	require.NoError(t, second.Stop())
	s.awaitAll(t, f) // nothing came twice

	s.locked(func() {
		assert.Equal(t, "key", s.header.Get("api-key"))
		assert.Subset(t, s.resources[f.Steady.Instance()], map[string]any{
			"k8s.cluster.name": "west", "k8s.node.name": "gpu-7", "k8s.namespace.name": "staging", "k8s.pod.name": "coder-0",
		})
	})
}

func TestKubernetesExampleConfigsAreValid(t *testing.T) {
	operator, err := yaml.Marshal(dig(documents(t, read(t, checkout(t, "examples/kubernetes/operator.yaml")))[0], "spec", "config"))
	require.NoError(t, err)
	for _, config := range []string{string(operator), collectorConfig(t, read(t, checkout(t, "examples/kubernetes/sidecar.yaml")))} {
		assertLosesNothing(t, documents(t, config)[0])
		validate(t, "yaml:"+strings.ReplaceAll(config, "/var/lib/otelcol-vllm", t.TempDir()),
			"OTLP_ENDPOINT=http://localhost:4318", "NODE_NAME=gpu-7", "POD_IP=127.0.0.1", "POD_NAME=chat-0", "POD_NAMESPACE=prod")
	}
}
