package tracker

import (
	"fmt"

	"github.com/otelcol-vllm/otelcol-vllm/internal/config"
	"github.com/otelcol-vllm/otelcol-vllm/internal/logline/record"
)

// LongGeneration is output that goes on and on with no new prompt, while no request ends.
const LongGeneration Condition = "long_generation"

type longGeneration struct{}

func (longGeneration) name() Condition                           { return LongGeneration }
func (longGeneration) level() record.Level                       { return record.Info }
func (longGeneration) enabled(cfg *config.ConditionsConfig) bool { return cfg.LongGeneration.Enabled }

func (c longGeneration) onReport(s *Server, e *Engine) {
	r := &e.Report
	onlyGenerates := r.GenerationRate > 0 && r.PromptRate == 0 && r.Running > 0
	drains := r.Running < e.WasRunning
	s.Conditions.followReports(c, e, onlyGenerates && !drains, s.cfg.Conditions.LongGeneration.For)
}

func (longGeneration) facts(_ *Server, c *ConditionChange) map[string]string {
	return map[string]string{"generation_rate": fmt.Sprintf("%.1f", c.Engine.Report.GenerationRate)}
}
