//go:build integration

package integration

import (
	"bytes"
	"fmt"
	"maps"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/otelcol-vllm/otelcol-vllm/internal/testutil/fakelog"
)

// cluster is three nodes with a Collector each. Its logs' clock runs a minute to a step.
type cluster struct {
	t    *testing.T
	dir  string
	now  time.Time
	pods []*clusterPod
}

type clusterPod struct {
	fakelog.Log
	node, name, version string
	container           int
}

const fleetModel = "Qwen/Qwen3-32B"

func (c *cluster) schedule(node, name, arguments string) *clusterPod {
	p := &clusterPod{node: node, name: name, version: "0.10.2", Log: fakelog.Log{Now: c.now, Arguments: arguments}}
	c.pods = append(c.pods, p)
	return p
}

func (c *cluster) serving(node, name, arguments string) *clusterPod {
	p := c.schedule(node, name, arguments)
	p.start()
	return p
}

func (p *clusterPod) start() { p.Start(fleetModel, 500*time.Millisecond) }

func (p *clusterPod) restart() *clusterPod {
	p.container++
	return p
}

// step writes what the pods have logged, and gives Prometheus the time to see it as a state of its own.
func (c *cluster) step(p prometheus) {
	c.now = c.now.Add(time.Minute)
	for _, pod := range c.pods {
		text := fakelog.CRI(fakelog.RuntimePiece).Bytes(pod.Take())
		path := filepath.Join(c.dir, pod.node, "llm_"+pod.name+"_1", "vllm", fmt.Sprint(pod.container, ".log"))
		appendTo(c.t, path, bytes.ReplaceAll(text, []byte("0.10.2"), []byte(pod.version)))
		pod.Now = c.now
	}
	p.awaitRules(c.t)
	p.awaitRules(c.t)
}

// startCluster starts the Collectors, and a Prometheus that scrapes them and sends to a.
func startCluster(t *testing.T, a *alertmanager) (*cluster, prometheus) {
	t.Helper()
	c := &cluster{t: t, dir: t.TempDir(), now: time.Now().Add(-10 * time.Minute)}
	ports := freePorts(t, 4)
	var targets []string
	for i, node := range []string{"gpu-1", "gpu-2", "gpu-3"} {
		cmd := exec.Command(checkout(t, "bin/otelcol-vllm"), "--config="+checkout(t, "examples/local.yaml"), quickly, noTelemetry,
			"--config=yaml:receivers: {vllm: {resource: {k8s.node.name: "+node+"}}}")
		collect(t, withEnv(cmd, "VLLM_LOG="+filepath.Join(c.dir, node, "*/*/*.log"), "STATE_DIR="+t.TempDir(), "METRICS_PORT="+ports[i]))
		targets = append(targets, "localhost:"+ports[i])
	}
	return c, startPrometheus(t, "deploy/prometheus/scrape.yml",
		"localhost:9464", strings.Join(targets, `", "`), "localhost:8888", "localhost:"+ports[3],
		"rule_files:", "alerting: {alertmanagers: [{static_configs: [{targets: ['"+a.address+"']}]}]}\nrule_files:")
}

func playIncidents(c *cluster, p prometheus) {
	const (
		ecc      = "torch.AcceleratorError: CUDA error: uncorrectable ECC error encountered"
		launch   = "RuntimeError: CUDA error: unspecified launch failure"
		noGPU    = "RuntimeError: No CUDA GPUs are available"
		peerGone = "RuntimeError: [gloo/transport/tcp/pair.cc:544] Connection closed by peer [10.0.6.1]:41234"
		tooLong  = "ValueError: To serve at least one request with the models's max seq len (131072), (32.00 GiB KV cache is needed, which is larger than " +
			"the available KV cache memory (8.62 GiB). Based on the available memory, the estimated maximum model length is 35296."
	)
	onBadGPU := c.serving("gpu-1", "search-5d8b7c9f4-q7rzt", "")
	onBadNode := c.serving("gpu-1", "embed-6c7d8f9b5-b4zzx", "")
	oldChat := c.serving("gpu-3", "chat-5d8b7c9f4-x4kzt", "'max_model_len': 8192")
	probed := c.serving("gpu-2", "code-0", "")
	head := c.serving("gpu-2", "big-0", "'tensor_parallel_size': 8, 'pipeline_parallel_size': 2, 'nnodes': 2, 'master_addr': '10.0.4.1'")
	follower := c.schedule("gpu-3", "big-0-1", "")
	follower.StartFollower("10.0.4.1")
	evicted := c.serving("gpu-3", "rerank-7b6c5d4f8-w2lmq", "")
	oldGuard := c.serving("gpu-2", "guard-8c7d6f5b4-k8vvd", "")
	c.step(p)
	require.EventuallyWithT(c.t, func(ct *assert.CollectT) {
		assert.Len(ct, p.by(ct, "instance", `vllm_server_status{vllm_server_state="ready"} == 1`), len(c.pods))
	}, patience, tick)

	onBadGPU.Crash(ecc)
	onBadNode.Crash(launch)
	newChat := c.schedule("gpu-2", "chat-7f9c6d5b8-n2xkq", "'max_model_len': 131072")
	newChat.version = "0.11.0"
	newChat.FailToStart(fleetModel, tooLong)
	oldChat.Stop()
	probed.Stop()
	follower.CrashFollower(fakelog.OutOfMemory)
	head.Crash(peerGone)
	evicted.Stats(fakelog.Load{Running: 3, Generation: 90})
	evicted.Stop()
	c.serving("gpu-2", "guard-9d8f7b6c5-t5ppn", "'max_num_seqs': 64").version = "0.11.0"
	c.step(p)

	c.serving("gpu-2", "rerank-7b6c5d4f8-h9ssc", "")
	oldGuard.Stop()
	head.restart().start()
	follower.restart().StartFollower("10.0.4.1")
	for range 4 {
		onBadGPU.restart().FailToStart(fleetModel, noGPU)
		onBadNode.restart().FailToStart(fleetModel, noGPU)
		newChat.restart().FailToStart(fleetModel, tooLong)
		probed.restart().start()
		probed.Stop()
		c.step(p)
	}
}

// The fleet has a bad node, a bad rollout, a probe loop, a death on two nodes, an eviction and a good rollout.
func TestFleetGivesOneNotificationForEachIncident(t *testing.T) {
	a := startAlertmanager(t)
	c, p := startCluster(t, a)
	playIncidents(c, p)

	require.Eventually(t, func() bool { return len(a.notifications()) >= 4 }, 2*patience, tick)
	assert.Never(t, func() bool { return len(a.notifications()) > 4 }, 3*groupInterval, tick)
	assert.Len(t, p.alerts(t), 4, "no other alert may be waiting for its turn")
	shown := map[string]string{}
	for _, n := range a.notifications() {
		require.Len(t, n.Alerts, 1)
		one := n.Alerts[0]
		text := fmt.Sprintf("receiver: %s\nalertname: %s\n", n.Receiver, one.Labels["alertname"])
		for _, name := range []string{"summary", "cause", "culprit", "advice", "description", "runbook_url"} {
			text += name + ": " + one.Annotations[name] + "\n"
		}
		shown[one.Labels["k8s_node_name"]+one.Labels["vllm_workload_name"]] = text
		t.Log("\n" + text)
	}
	require.Len(t, shown, 4)
	assertShows(t, shown["gpu-1"], `receiver: vllm-page
		summary: Node gpu-1 has a fault that hit 2 vLLM server(s)
		culprit: llm.search-5d8b7c9f4-q7rzt.vllm on gpu-1
		advice: The GPU reported a hardware error. Drain the node
		runbook.md#ecc_error`)
	assertShows(t, shown["chat"], block(t, "docs/alerts.md", "What a notification says", "text"))
	assertShows(t, shown["code"], `receiver: vllm-page
		alertname: VLLMCrashLoop
		culprit: llm.code-0.vllm on gpu-2
		Most likely its liveness probe fails
		runbook.md#liveness_probe`)
	assertShows(t, shown["big"], `receiver: vllm-ticket
		summary: big died on 1 server(s)
		culprit: llm.big-0-1.vllm on gpu-3, in Worker_PP1_TP3 (rank 11).
		--gpu-memory-utilization
		runbook.md#oom_while_serving`)

	t.Log("the dashboard opens with the same")
	board := readDashboard(t)
	incidents := board.query(t, "Incidents by workload")
	assert.ElementsMatch(t, []string{"big", "chat", "code", "embed", "search"}, slices.Collect(maps.Keys(p.by(t, "workload", incidents))))
	assert.NotContains(t, p.by(t, "cause", incidents), "peer_gone")
	assert.Equal(t, map[string]float64{"8192": 1, "0.10.2": 1}, p.by(t, "was", board.query(t, "What changed")))
}
