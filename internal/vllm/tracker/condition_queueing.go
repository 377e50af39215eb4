package tracker

import (
	"math"
	"slices"
	"strconv"
	"time"

	"github.com/otelcol-vllm/otelcol-vllm/internal/config"
	"github.com/otelcol-vllm/otelcol-vllm/internal/logline/record"
	"github.com/otelcol-vllm/otelcol-vllm/internal/vllm/syntax"
)

// Queueing is requests that wait while the KV cache has room.
const Queueing Condition = "queueing"

// defaultSequenceLimits are the values that --max-num-seqs has by default, which vLLM does not log.
var defaultSequenceLimits = []int{128, 256, 1024}

type queueing struct {
	// Queues holds each engine's, by its index.
	Queues map[int]*queue
}

// queue is what an engine's reports have shown since requests began to wait.
type queue struct {
	Reported    time.Time
	MostRunning int
	MostKV      float64 `json:",omitzero"`
	// Prompt and Generation are sums of rates.
	Prompt, Generation float64
}

func (*queueing) name() Condition                           { return Queueing }
func (*queueing) level() record.Level                       { return record.Warning }
func (*queueing) enabled(cfg *config.ConditionsConfig) bool { return cfg.Queueing.Enabled }

func (c *queueing) onReport(s *Server, e *Engine) {
	r := &e.Report
	hasRoom := r.KV.Known && r.KV.Value < s.cfg.Conditions.KVSaturated.Threshold
	queues := hasRoom && r.Waiting > 0 && !s.Run.Sleep.Asleep
	if queues {
		c.extend(e)
	}
	s.Conditions.followReports(c, e, queues, s.cfg.Conditions.Queueing.For)
}

func (c *queueing) extend(e *Engine) {
	q := c.Queues[e.Index]
	_, goesOn := e.Since[Queueing]
	if q == nil || !goesOn || e.missedReports(q.Reported) {
		delete(e.Since, Queueing)
		q = &queue{}
		put(&c.Queues, e.Index, q)
	}
	q.Reported = e.Reported
	q.MostRunning = max(q.MostRunning, e.Report.Running)
	q.MostKV = max(q.MostKV, e.Report.KV.Value)
	q.Prompt += e.Report.PromptRate
	q.Generation += e.Report.GenerationRate
}

// missedReports reports whether the engine was silent for several intervals before its latest report.
func (e *Engine) missedReports(previous time.Time) bool {
	const intervals = 3
	gap := between(previous, e.Reported).Seconds()
	if gap <= intervals*defaultInterval {
		return false
	}
	interval, _ := e.Window.interval()
	return gap > intervals*interval
}

func (c *queueing) facts(s *Server, change *ConditionChange) map[string]string {
	const prefillRatio = 10
	queue := c.Queues[change.Engine.Index]
	facts := map[string]string{"most_running": strconv.Itoa(queue.MostRunning)}
	facts["kv_percent"] = strconv.Itoa(int(math.Round(100 * queue.MostKV)))
	facts["fetches_kv"] = flag(change.Engine.Report.FetchesKV)
	if s.Run.Arguments.Form == "" { // any limit may be the one that binds
		return facts
	}
	engines := 1
	if change.Engine.Index == syntax.AllEngines {
		engines = max(1, int(s.Run.numberFact("data_parallel_size")))
	}
	running := queue.MostRunning / engines
	limit := int(s.Run.numberFact("max_num_seqs"))
	// A report counts after the finished requests have left, so a large batch is seldom seen quite full.
	if limit > 0 && running <= limit && running >= limit-limit/50 {
		facts["sequence_limit"] = strconv.Itoa(limit)
	}
	if limit == 0 && slices.Contains(defaultSequenceLimits, running) {
		facts["default_limit"] = strconv.Itoa(running)
	}
	if deferred := change.Engine.Report.Deferred.Value; deferred > 0 {
		facts["deferred"] = strconv.Itoa(deferred)
	}
	facts["small_cache"] = flag(s.Findings.has(smallKVCache))
	facts["mostly_prefill"] = flag(queue.Prompt > prefillRatio*queue.Generation)
	return facts
}
