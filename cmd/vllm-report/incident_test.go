package main

import (
	"fmt"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/otelcol-vllm/otelcol-vllm/cmd/vllm-report/internal/report"
	"github.com/otelcol-vllm/otelcol-vllm/internal/testutil/fakelog"
)

const (
	eccError = "torch.AcceleratorError: CUDA error: uncorrectable ECC error encountered"
	noGPU    = "RuntimeError: No CUDA GPUs are available"
	peerGone = "RuntimeError: [gloo/transport/tcp/pair.cc:544] Connection closed by peer [10.0.6.1]:41234"
	twoNodes = "'tensor_parallel_size': 8, 'pipeline_parallel_size': 2, 'nnodes': 2, 'master_addr': '10.0.4.1'"
)

// cluster is a folder of pod logs.
type cluster struct {
	t   *testing.T
	dir string
}

func newCluster(t *testing.T) cluster { return cluster{t, t.TempDir()} }

// pod writes what a log has gathered, as the file of one container.
func (c cluster) pod(name, uid string, container int, log *fakelog.Log) {
	path := filepath.Join(c.dir, "llm_"+name+"_"+uid, "vllm", fmt.Sprint(container, ".log"))
	write(c.t, path, fakelog.CRI(fakelog.RuntimePiece).Bytes(log.Take()))
}

// troubles are the verdicts but for findings.
func (c cluster) troubles() (verdicts []*report.Verdict) {
	for _, v := range reportOf(c.t, c.dir).Verdicts {
		if v.Kind != report.KindFinding {
			verdicts = append(verdicts, v)
		}
	}
	return verdicts
}

func (c cluster) names() (names []string) {
	for _, v := range c.troubles() {
		names = append(names, v.Name)
	}
	return names
}

func logAt(after time.Duration, arguments string) *fakelog.Log {
	log := newLog().Wait(after)
	log.Arguments = arguments
	return log
}

func TestEveryNodeWorksOutTheSameGroup(t *testing.T) {
	const (
		workers = "Launching vLLM (v0.30.0) headless multiproc executor, with head node address %s for torch.distributed process group."
		engines = "Launching 4 data parallel engine(s) in headless mode, with head node address tcp://%s."
		dp      = "'data_parallel_size': 8, 'data_parallel_address': 'big-0.big.llm', "
	)
	groupOf := func(pod, arguments, launch string) string {
		c, log := newCluster(t), logAt(0, arguments)
		if launch == "" {
			log.Launch("m")
		} else {
			log.Record("", "INFO", "serve.py:1", launch)
		}
		c.pod(pod, "1", 0, log)
		return reportOf(t, c.dir).Servers[0].Last().Group
	}
	var seen []string
	for _, tc := range []struct{ head, arguments, launch string }{
		{head: twoNodes, launch: fmt.Sprintf(workers, "10.0.4.1:29501")},
		{head: twoNodes + ", 'master_port': 7000", launch: fmt.Sprintf(workers, "10.0.4.1:7000")},
		{head: "'nnodes': 2, 'master_addr': 'fd00::1'", launch: fmt.Sprintf(workers, "[fd00::1]:29501")},
		{head: "'nnodes': 2, 'master_addr': '10.0.4.2', 'data_parallel_size': 2", launch: fmt.Sprintf(engines, "10.0.4.2:29550")},
		{head: dp + "'data_parallel_size_local': 4", launch: fmt.Sprintf(engines, "big-0:29550")},
		{head: dp + "'data_parallel_rpc_port': 5555, 'data_parallel_rank': 0", arguments: dp + "'data_parallel_rpc_port': 5555, 'data_parallel_rank': 1"},
	} {
		group := groupOf("big-0", tc.head, "")
		require.NotEmpty(t, group, tc.head)
		assert.Equal(t, group, groupOf("big-0-1", tc.arguments, tc.launch), tc.head)
		assert.NotContains(t, seen, group, tc.head)
		seen = append(seen, group)
	}
	for _, oneNode := range []string{"'tensor_parallel_size': 8", dp + "'data_parallel_size_local': 8", "'data_parallel_size': 2"} {
		assert.Empty(t, groupOf("chat-0", oneNode, ""), oneNode)
	}
	const onLoopback = "'data_parallel_size': 2, 'data_parallel_size_local': 1"
	assert.NotEqual(t, groupOf("chat-0", onLoopback, ""), groupOf("chat-1", onLoopback, ""))
}

func TestRayWorkersOnAnotherNodeMakeAGroup(t *testing.T) {
	log := newLog()
	log.Launch("m")
	const worker = "(RayWorkerProc pid=301, ip=10.0.6.1) "
	log.Record(worker, "INFO", "parallel_state.py:1", "world_size=16 rank=9 local_rank=1 distributed_init_method=tcp://10.0.4.1:40123 backend=nccl")
	log.Record(worker, "ERROR", "a.py:1", "WorkerProc failed to start.\n"+fakelog.Traceback("init_device", eccError))
	run := runsOf(t, log)[0]
	assert.NotEmpty(t, run.Group)
	assert.Equal(t, new(9), run.Failure.Rank)
}

func TestGroupsDeathsAreOneVerdictUntilItStartsAgain(t *testing.T) {
	c, head, follower := newCluster(t), logAt(0, twoNodes), newLog()
	for container, exception := range []string{eccError, fakelog.OutOfMemory} {
		head.Start("m", time.Second)
		follower.StartFollower("10.0.4.1")
		follower.Now = head.Wait(time.Minute).Now
		follower.Wait(2 * time.Second).CrashFollower(exception) // its clock is ahead
		head.Crash(peerGone)
		c.pod("big-0", "1", container, head.Wait(time.Minute))
		c.pod("big-0-1", "2", container, follower.Wait(time.Minute))
	}
	require.Equal(t, []string{"oom_while_serving", "ecc_error"}, c.names())
	for _, v := range c.troubles() {
		assert.Contains(t, v.What, "the fault began on llm/big-0-1/vllm, in Worker_PP1_TP3 (rank 11). llm/big-0/vllm died with it.")
		assert.Contains(t, v.Place.File, "big-0-1")
	}
}

func TestWitnessPointsToTheNodeThatWentSilent(t *testing.T) {
	c, head, follower, old := newCluster(t), logAt(48*time.Hour, twoNodes), logAt(48*time.Hour, ""), newLog()
	head.Start("m", time.Second)
	head.Wait(5 * time.Hour).Crash(peerGone)
	c.pod("big-0", "1", 0, head)
	old.StartFollower("10.0.4.1")
	c.pod("older-0-1", "3", 0, old)
	alone := c.troubles()[0]
	assert.Equal(t, "witness", alone.Failure.Role)
	assert.Contains(t, alone.Advice, "Read the logs of this server's other nodes")

	follower.StartFollower("10.0.4.1")
	c.pod("big-0-1", "2", 0, follower)
	verdicts := c.troubles()
	require.Len(t, verdicts, 1)
	assert.Contains(t, verdicts[0].What, "The log of llm/big-0-1/vllm ends with no error, which makes it the suspect")
	assert.Contains(t, verdicts[0].Place.File, "big-0-1")
}

func TestFollowerThatWasKilledAfterDaysOfSilence(t *testing.T) {
	for exception, want := range map[string]string{peerGone: "container_restarted", fakelog.OutOfMemory: "oom_while_serving"} {
		c, head, follower := newCluster(t), logAt(0, twoNodes), newLog()
		head.Start("m", time.Second)
		head.Wait(48 * time.Hour).Crash(exception)
		c.pod("big-0", "1", 0, head)
		follower.StartFollower("10.0.4.1")
		c.pod("big-0-1", "2", 0, follower)
		follower.Now = head.Now.Add(20 * time.Second)
		follower.StartFollower("10.0.4.1")
		c.pod("big-0-1", "2", 1, follower)
		assert.Equal(t, []string{want}, c.names())
	}
}

func TestLostPeerOnASingleNodeIsNoWitness(t *testing.T) {
	log := newServer()
	log.Crash(peerGone)
	assert.Equal(t, "origin", runsOf(t, log)[0].Failure.Role)
}

func TestNewPodIsComparedWithItsWorkloadsLastGoodStart(t *testing.T) {
	c := newCluster(t)
	for i, pod := range []struct{ name, length string }{
		{"chat-ff9c6d5b8-x4kzt", "4096"}, {"chat-df9c6d5b8-x4kzt", "8192"}, {"other-df9c6d5b8-x4kzt", "16384"},
	} {
		log := logAt(time.Duration(i)*time.Hour, "'max_num_batched_tokens': "+pod.length)
		log.Start("m", time.Second)
		c.pod(pod.name, "1", 0, log)
	}
	log := logAt(5*time.Hour, "'max_num_batched_tokens': 65536")
	log.FailToStart("m", fakelog.OutOfMemory)
	c.pod("chat-4f9c6d5b8-n2xkq", "2", 0, log)
	assert.Equal(t, []string{"max_num_batched_tokens: 8192 -> 65536"}, c.troubles()[0].Changes)
}

func TestRecreatedPodsAreACrashLoopAndReplicasAreNot(t *testing.T) {
	for name, tc := range map[string]struct {
		pods  []string
		apart time.Duration
		loops bool
	}{
		"one name":        {[]string{"big-0", "big-0", "big-0"}, time.Minute, true},
		"a Job's pods":    {[]string{"eval-x4kzt", "eval-n2xkq", "eval-b7rzt"}, time.Minute, true},
		"replicas":        {[]string{"chat-0", "chat-1", "chat-2"}, time.Second, false},
		"hours apart":     {[]string{"big-0", "big-0", "big-0"}, time.Hour, false},
		"three workloads": {[]string{"a-0", "b-0", "c-0"}, time.Minute, false},
	} {
		c := newCluster(t)
		for i, pod := range tc.pods {
			log := logAt(time.Duration(i)*tc.apart, "")
			log.FailToStart("m", fakelog.OutOfMemory)
			c.pod(pod, fmt.Sprint(9-i), 0, log)
		}
		assert.Equal(t, tc.loops, len(c.names()) == 2, "%s: %v", name, c.names())
	}
}

func TestMissingGPUIsTheNodesFaultOnlyIfThePodHadOne(t *testing.T) {
	c, log := newCluster(t), newServer()
	log.Crash(eccError)
	c.pod("chat-0", "1", 0, log)
	log.Wait(time.Minute).FailToStart("m", noGPU)
	c.pod("chat-0", "1", 1, log)
	lost := c.troubles()[0]
	assert.Equal(t, "host", lost.Failure.Action)
	assert.Contains(t, lost.Advice, "since its death of ecc_error")

	// A rollout can drop the request for a GPU.
	c, log = newCluster(t), newServer()
	c.pod("chat-0", "1", 0, log)
	log.Wait(time.Minute).FailToStart("m", noGPU)
	c.pod("chat-0", "2", 0, log)
	assert.Equal(t, "change", c.troubles()[0].Failure.Action)
}
