package tracker

import (
	"fmt"
	"strconv"

	"github.com/otelcol-vllm/otelcol-vllm/internal/config"
	"github.com/otelcol-vllm/otelcol-vllm/internal/logline/record"
)

// KVSaturated is a KV cache that is full while requests wait.
const KVSaturated Condition = "kv_saturated"

type kvSaturated struct{}

func (kvSaturated) name() Condition                           { return KVSaturated }
func (kvSaturated) level() record.Level                       { return record.Warning }
func (kvSaturated) enabled(cfg *config.ConditionsConfig) bool { return cfg.KVSaturated.Enabled }

func (c kvSaturated) onReport(s *Server, e *Engine) {
	cfg, r := &s.cfg.Conditions.KVSaturated, &e.Report
	full := r.KV.Known && r.KV.Value >= cfg.Threshold
	waits := r.Waiting+r.Swapped.Value > 0 && !s.Run.Sleep.Asleep
	s.Conditions.followReports(c, e, full && waits, cfg.For)
}

func (kvSaturated) facts(s *Server, c *ConditionChange) map[string]string {
	facts := map[string]string{"preempts": flag(s.Findings.Counts.Preemptions > 0)}
	e := c.Engine
	const fewRequests = 16
	if running := e.Report.Running; running > 0 && running <= fewRequests {
		facts["percent_each"] = fmt.Sprintf("%.0f", 100*e.Report.KV.Value/float64(running))
	}
	if !e.Capacity.Known {
		return facts
	}
	capacity := float64(e.Capacity.Value)
	facts["capacity"] = strconv.Itoa(e.Capacity.Value)
	context := s.Run.numberFact("max_model_len")
	if context == 0 || e.Report.Running == 0 {
		return facts
	}
	each := capacity * e.Report.KV.Value / float64(e.Report.Running)
	// Neither figure holds for a model whose layers keep only a window of the context.
	if capacity >= context && each <= context {
		facts["full_requests"] = fmt.Sprintf("%.1f", capacity/context)
		facts["tokens_each"] = fmt.Sprintf("%.0f", each)
	}
	facts["share_of_context"] = fmt.Sprintf("%.2f", each/context)
	return facts
}
