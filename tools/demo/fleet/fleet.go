// Package fleet plays a node's pods: it writes their logs as the kubelet would, and keeps the true totals.
package fleet

import "time"

// The script, in seconds from the beginning of each round.
const (
	refusesAt   = 10
	saturatesAt = 20
	// CrashesAt is when the Troubled pod runs out of memory.
	CrashesAt = 35
	// RestartsAt is when its container starts again.
	RestartsAt = 45
	// Recovered is a moment at which it serves again.
	Recovered = 55
	round     = 180
)

// StatsInterval is the pods' VLLM_LOG_STATS_INTERVAL, and the time between two steps.
const StatsInterval = time.Second

// Fleet is four vLLM servers and a pod that is none.
type Fleet struct {
	// Verbose logs its requests and outputs. Its start, of 50 seconds, ends as the script begins.
	Verbose *Pod
	// Troubled has the newest vLLM, with default flags. It starts, takes load, saturates, crashes and starts again.
	Troubled *Pod
	// Steady has the default flags too, decodes speculatively, and always has a queue.
	Steady *Pod
	// Broken is a rollout of Steady's workload, and asks for a longer context than its KV cache holds. Its one start fails.
	Broken *Pod

	dns    *Pod
	begin  time.Time
	second int
}

// New makes a fleet that logs under dir, in the layout of /var/log/pods.
func New(dir string, begin time.Time) *Fleet {
	const chat, coder = "Qwen/Qwen3-8B", "Qwen/Qwen2.5-Coder-7B"
	f := &Fleet{
		Verbose:  newPod(dir, "prod", "chat-0", "vllm", chat),
		Troubled: newPod(dir, "prod", "chat-1", "vllm", chat),
		Steady:   newPod(dir, "staging", "coder-0", "server", coder),
		Broken:   newPod(dir, "staging", "coder-1", "server", "Qwen/Qwen3-32B"),
		dns:      newPod(dir, "kube-system", "coredns-0", "coredns", ""),
		begin:    begin,
	}
	f.Troubled.log.Newest = true
	f.Verbose.start(begin.Add(-50*time.Second), time.Second)
	f.Steady.start(begin.Add(-40*time.Second), 800*time.Millisecond)
	f.Troubled.start(begin, quickStart)
	return f
}

// Servers lists the vLLM pods.
func (f *Fleet) Servers() []*Pod { return []*Pod{f.Verbose, f.Troubled, f.Steady, f.Broken} }

// Next is the time up to which the next step writes.
func (f *Fleet) Next() time.Time { return f.begin.Add(time.Duration(f.second+1) * StatsInterval) }

// Step writes one more second of every log. It returns what happened, if that is news.
func (f *Fleet) Step() (string, error) {
	end := f.Next()
	f.second++
	f.Verbose.serveVerbosely(end)
	f.Steady.serveSteadily(end)
	news := f.Troubled.serveTroubled(end, f.second%round)
	if f.second == refusesAt {
		news = f.Broken.failToStart(end)
	}
	f.dns.at(end).Raw("", `[INFO] 192.0.2.7:53211 - 4711 "A IN chat.prod.svc.cluster.local. udp 45 false 512" NOERROR`)
	for _, p := range append(f.Servers(), f.dns) {
		if err := p.write(end); err != nil {
			return "", err
		}
	}
	return news, nil
}
