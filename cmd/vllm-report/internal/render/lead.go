package render

import (
	"slices"

	"github.com/otelcol-vllm/otelcol-vllm/cmd/vllm-report/internal/report"
)

// splitVerdicts parts the few verdicts that are shown at once from those that are folded.
func splitVerdicts(r *report.Report) (open, folded []*report.Verdict) {
	const mostOpen = 3
	n := 0
	for n < min(len(r.Verdicts), mostOpen) && r.Verdicts[n].Level == r.Level {
		n++
	}
	return r.Verdicts[:n], r.Verdicts[n:]
}

// lead is the page's first screen.
type lead struct {
	// Verdict is nil if there is none but findings.
	Verdict *report.Verdict
	Server  *report.Server
	// IsOneOfMany is set if the report has other servers.
	IsOneOfMany bool
	// Run is the one that the verdict is about, and Timeline has it. A start that never served has no timeline.
	Run      *report.Run
	Timeline *timeline
}

// leadOf returns nil for several servers that are all well, and for a paste.
func leadOf(r *report.Report) *lead {
	if len(r.Servers) == 0 {
		return nil
	}
	l := &lead{Server: r.Servers[0], Run: r.Servers[0].Last(), IsOneOfMany: len(r.Servers) > 1}
	if len(r.Verdicts) > 0 && r.Verdicts[0].Kind != report.KindFinding {
		l.Verdict = r.Verdicts[0]
		l.findRun(r.Servers)
	} else if l.IsOneOfMany {
		return nil
	}
	for _, t := range timelinesOf(l.Server) {
		if slices.Contains(t.runs, l.Run) {
			l.Timeline = t
		}
	}
	return l
}

func (l *lead) findRun(servers []*report.Server) {
	v := l.Verdict
	for _, s := range servers {
		for _, run := range s.Runs {
			died := v.Failure != nil && run.Failure == v.Failure
			raised := slices.ContainsFunc(run.Conditions, func(c *report.Condition) bool { return c.Name == v.Name && c.Place == v.Place })
			brokeOff := v.Kind == report.KindUnfinished && run.EndPlace == v.Place
			if died || raised || brokeOff {
				l.Server = s
				l.Run = run
			}
		}
	}
}

// only keeps the facts with some labels, and except those without.
func (f facts) only(labels ...string) facts {
	return slices.DeleteFunc(slices.Clone(f), func(one fact) bool { return !slices.Contains(labels, one.Label) })
}

func (f facts) except(labels ...string) facts {
	return slices.DeleteFunc(slices.Clone(f), func(one fact) bool { return slices.Contains(labels, one.Label) })
}
