package emit

import (
	"strings"

	"github.com/otelcol-vllm/otelcol-vllm/internal/metadata/names"
	"github.com/otelcol-vllm/otelcol-vllm/internal/text/scan"
	"github.com/otelcol-vllm/otelcol-vllm/internal/vllm/syntax"
	"github.com/otelcol-vllm/otelcol-vllm/internal/vllm/tracker"
)

// condition sends a change of a condition.
func (e eventWriter) condition(c *tracker.ConditionChange) {
	e.diagnoseCondition(c)
	name := names.EventConditionCleared
	if c.Raised {
		name = names.EventConditionRaised
	}
	if !e.sends(name) {
		return
	}
	attrs := e.event(name, e.lineUID(name+string(c.Name)), c.At, severities[c.Level], strings.TrimSpace(c.Evidence+" "+c.Advice), 8, len(c.Advice)).Attributes()
	attrs.PutStr(names.AttrConditionName, string(c.Name))
	putStr(attrs, names.AttrGroupID, e.server.Group.ID)
	if c.Raised {
		e.putAdvice(attrs, c.Advice, string(c.Name))
	}
	putInt(attrs, names.AttrConditionRuns, scan.Maybe(c.Runs, c.Runs > 0))
	putDouble(attrs, names.AttrConditionDuration, scan.Maybe(c.Held.Seconds(), c.Runs == 0))
	if c.Engine != nil {
		r := &c.Engine.Report
		putInt(attrs, names.AttrEngineIndex, scan.Maybe(c.Engine.Index, c.Engine.Index != syntax.AllEngines))
		attrs.PutInt(names.AttrRequestRunning, int64(r.Running))
		attrs.PutInt(names.AttrRequestWaiting, int64(r.Waiting))
		putDouble(attrs, names.AttrKVCacheUtilization, r.KV)
	}
}
