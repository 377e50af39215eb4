package emit

import (
	"slices"
	"strings"
	"time"

	"go.opentelemetry.io/collector/pdata/pcommon"
	"go.opentelemetry.io/collector/pdata/plog"

	"github.com/otelcol-vllm/otelcol-vllm/internal/metadata/names"
	"github.com/otelcol-vllm/otelcol-vllm/internal/vllm/rules"
	"github.com/otelcol-vllm/otelcol-vllm/internal/vllm/tracker"
)

// found sends a finding.
func (e eventWriter) found(at time.Time, f *tracker.Finding) {
	if !e.sends(names.EventFinding) {
		return
	}
	severity := plog.SeverityNumberInfo
	if f.Entry.Level == rules.Warn {
		severity = plog.SeverityNumberWarn
	}
	attrs := e.event(names.EventFinding, e.runUID(names.EventFinding), at, severity, f.Evidence+" "+f.Advice, 4, len(f.Advice)).Attributes()
	attrs.PutStr(names.AttrFindingName, f.Entry.Name)
	attrs.PutStr(names.AttrFindingLevel, string(f.Entry.Level))
	e.putAdvice(attrs, f.Advice, f.Entry.Anchor())
}

func (e eventWriter) putAdvice(attrs pcommon.Map, advice, anchor string) {
	putStr(attrs, names.AttrAdvice, advice)
	putStr(attrs, names.AttrRunbookURL, rules.RunbookURL(e.RunbookURL, anchor))
}

// findingGauges yields the findings of the run. With the log's timestamps, the series of one that is over ends with a zero.
func (e *Emitter) findingGauges(yield gaugeFunc) {
	active := e.server.Findings.Active()
	for _, s := range e.totals.Gauges {
		if s.Sent.Sum == 0 || s.Metric != names.MetricFindingActive {
			continue
		}
		goesOn := slices.ContainsFunc(active, func(f *rules.Finding) bool { return f.Name == s.Labels[0] })
		if !goesOn || e.isFormer(s) {
			yield(s.key, 0)
		}
	}
	for _, finding := range active {
		yield(e.key(names.MetricFindingActive, nil, names.Labels{finding.Name, string(finding.Level)}), 1)
	}
}

// putChanges adds to a ready or failed event how its start differs from the last good one.
func (e eventWriter) putChanges(record plog.LogRecord) {
	changes := e.server.Changes()
	if len(changes) == 0 {
		return
	}
	putStrings(record.Attributes(), names.AttrChanges, changes)
	body := strings.TrimSuffix(record.Body().Str(), ".")
	record.Body().SetStr(body + ". Changed since the last good start: " + strings.Join(changes, "; ") + ".")
}
