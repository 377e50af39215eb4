package tracker

import (
	"fmt"
	"slices"
	"time"

	"github.com/otelcol-vllm/otelcol-vllm/internal/config"
	"github.com/otelcol-vllm/otelcol-vllm/internal/logline/record"
)

// Slowdown is tokens that take several times as long as they did at a like load.
const Slowdown Condition = "slowdown"

const (
	// A report samples the load at one instant, so reports are judged in groups.
	reportsInGroup = 6
	// A usual pace counts from its second group on. It takes in no more than five, so that a slow decline is seen too.
	fewestUsualGroups, mostUsualGroups = 2, 5
	mostUsualPaces                     = 12
)

type slowdown struct {
	// Engines holds each engine's, by its index.
	Engines map[int]*paces
}

// paces is how fast an engine is, and has been in this run.
type paces struct {
	Reported time.Time
	// Group is being filled.
	Group pace
	// Usual has one pace for each kind of load, the least recently matched first.
	Usual []pace
	// Slow is the last group, and Was the usual pace that it fell short of. Both are zero if it did not.
	Slow, Was pace `json:",omitzero"`
}

// pace holds the sums of some reports' figures.
type pace struct {
	Reports int
	// AllRunning is over all engines: those that share experts wait for each other.
	Running, AllRunning, KV, Prompt, Generation float64
}

func (p *pace) add(other pace) {
	p.Reports += other.Reports
	p.Running += other.Running
	p.AllRunning += other.AllRunning
	p.KV += other.KV
	p.Prompt += other.Prompt
	p.Generation += other.Generation
}

func (p pace) mean() pace {
	n := float64(p.Reports)
	return pace{1, p.Running / n, p.AllRunning / n, p.KV / n, p.Prompt / n, p.Generation / n}
}

func (p pace) tokenSeconds() float64 { return p.Running / p.Generation }

// isLike reports whether a mean load is near a usual one, and in no way much heavier.
func (p *pace) isLike(was *pace) bool {
	const (
		heavier      = 1.5
		morePrompts  = 1.25
		kvResolution = 0.001
	)
	batch := p.Running >= was.Running/2 && p.Running <= heavier*was.Running && p.AllRunning <= heavier*was.AllRunning
	if !batch || p.Prompt > morePrompts*was.Prompt {
		return false
	}
	return p.KV/p.Running <= heavier*(was.KV+kvResolution)/was.Running
}

// isSlowerThan reports whether tokens take longer by a factor, for a reason other than the mix of prompts and output.
func (p pace) isSlowerThan(usual pace, factor float64) bool {
	const largeBatch, prefillRatio, fewerTokens = 32, 10, 0.75
	now, was := p.mean(), usual.mean()
	// A device that is always computing makes less output as soon as answers get shorter, but handles as many tokens in all.
	computeBound := was.Running > largeBatch || was.Prompt > prefillRatio*was.Generation
	if computeBound && now.Prompt+now.Generation > fewerTokens*(was.Prompt+was.Generation) {
		return false
	}
	return now.tokenSeconds() >= factor*was.tokenSeconds()
}

func (*slowdown) name() Condition                           { return Slowdown }
func (*slowdown) level() record.Level                       { return record.Warning }
func (*slowdown) enabled(cfg *config.ConditionsConfig) bool { return cfg.Slowdown.Enabled }

func (c *slowdown) onReport(s *Server, e *Engine) {
	cfg, r := &s.cfg.Conditions.Slowdown, &e.Report
	p := c.Engines[e.Index]
	if p == nil {
		p = &paces{}
		put(&c.Engines, e.Index, p)
	}
	decodes := r.Running > 0 && r.GenerationRate > 0 && r.KV.Known
	// The window in which work begins is partly idle.
	if decodes && e.WasRunning > 0 && !e.missedReports(p.Reported) {
		p.Group.add(pace{1, float64(r.Running), float64(s.Engines.Load.Value.Running), r.KV.Value, r.PromptRate, r.GenerationRate})
	} else {
		p.Group = pace{}
		p.Slow, p.Was = pace{}, pace{}
	}
	p.Reported = e.Reported
	if p.Group.Reports == reportsInGroup {
		p.judge(p.Group, cfg.Factor)
		p.Group = pace{}
	}
	s.Conditions.followReports(c, e, p.Slow.Reports > 0, cfg.For)
}

// judge finds a group slow, or else learns from it.
func (p *paces) judge(group pace, factor float64) {
	p.Slow, p.Was = pace{}, pace{}
	now := group.mean()
	i := -1
	for n, usual := range p.Usual {
		was := usual.mean()
		if !now.isLike(&was) {
			continue
		}
		if usual.Reports >= fewestUsualGroups*reportsInGroup && group.isSlowerThan(usual, factor) {
			p.Slow, p.Was = group, usual
			return
		}
		// The likeness must be mutual, or a light load would make a heavy one look fast.
		if i < 0 && was.isLike(&now) {
			i = n
		}
	}
	var usual pace
	if i >= 0 {
		usual = p.Usual[i]
		p.Usual = slices.Delete(p.Usual, i, i+1)
	} else if len(p.Usual) == mostUsualPaces {
		p.Usual = slices.Delete(p.Usual, 0, 1)
	}
	if usual.Reports < mostUsualGroups*reportsInGroup {
		usual.add(group)
	}
	p.Usual = append(p.Usual, usual)
}

func (c *slowdown) facts(s *Server, change *ConditionChange) map[string]string {
	p := c.Engines[change.Engine.Index]
	return map[string]string{
		"token_ms":        fmt.Sprintf("%.0f", 1000*p.Slow.tokenSeconds()),
		"usual_token_ms":  fmt.Sprintf("%.0f", 1000*p.Was.tokenSeconds()),
		"drafts":          flag(s.Findings.Counts.Drafted > 0),
		"drafts_rejected": flag(s.Conditions.isRaised(DraftsRejected)),
	}
}
