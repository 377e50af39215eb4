package rules

import (
	"maps"
	"slices"

	"github.com/otelcol-vllm/otelcol-vllm/internal/memo"
)

// lineMatches is what the catalogue's patterns find in a line, whichever server printed it.
type lineMatches struct {
	facts []factMatch
	// findings may match. That also depends on the server's facts.
	findings []*Finding
	clue     *Pattern
	wait     *Wait
	// waitGroups are the named groups of the wait's match.
	waitGroups map[string]string
}

type factMatch struct {
	rule   *FactRule
	values map[string]string
}

// lineRule is a fact, a finding, a clue or a wait. They share one shortlist, so that a line is searched once.
type lineRule struct {
	needles []string
	try     func(line string, found *lineMatches)
}

func newLineMatcher(c *Catalogue) func(line string) lineMatches {
	const linesOfAFewStarts = 4096
	listed := newShortlist(c.lineRules(), func(rule lineRule) []string { return rule.needles })
	return memo.Of(linesOfAFewStarts, func(line string) (found lineMatches) {
		for _, rule := range listed(line) {
			rule.try(line, &found)
		}
		return found
	})
}

func (c *Catalogue) lineRules() []lineRule {
	var all []lineRule
	for _, fact := range c.Facts {
		all = append(all, lineRule{fact.Text.needles, fact.tryLine})
	}
	for _, finding := range c.Findings {
		onText := slices.DeleteFunc(slices.Clone(finding.Match), func(m *Match) bool { return m.Text == nil })
		if len(onText) > 0 {
			all = append(all, lineRule{needlesOfAny(onText), finding.list})
		}
	}
	for _, cause := range c.Causes {
		for _, match := range cause.Match {
			if match.After != nil {
				all = append(all, lineRule{match.After.needles, match.After.tryAsClue})
			}
		}
	}
	for _, wait := range c.Waits {
		all = append(all, lineRule{needlesOfAny(wait.Match), wait.tryLine})
	}
	return all
}

func (r *FactRule) tryLine(line string, found *lineMatches) {
	if positions := r.Text.locate(line); positions != nil {
		found.facts = append(found.facts, factMatch{r, r.Text.capture(line, positions, maps.Clone(r.Set))})
	}
}

func (f *Finding) list(_ string, found *lineMatches) { found.findings = append(found.findings, f) }

func (p *Pattern) tryAsClue(line string, found *lineMatches) {
	if found.clue == nil && p.Matches(line) {
		found.clue = p
	}
}

func (w *Wait) tryLine(line string, found *lineMatches) {
	rule := Rule{Match: w.Match}
	if result, ok := rule.try(&subject{text: line}, Facts{}); ok && found.wait == nil {
		found.wait = w
		found.waitGroups = result.values
	}
}
