package report

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/otelcol-vllm/otelcol-vllm/cmd/vllm-report/internal/words"
	"github.com/otelcol-vllm/otelcol-vllm/internal/vllm/rules"
	"github.com/otelcol-vllm/otelcol-vllm/internal/vllm/tracker"
)

// When one node of a server fails, its other nodes die or hang too. This file makes one verdict of all that.

const (
	// incidentLength is longer than the time for which a rank waits for another.
	incidentLength = 15 * time.Minute
	// skew is how far the times of two nodes can be in the wrong order.
	skew = 5 * time.Second
)

// node is a run on one of the nodes of a group.
type node struct {
	server *Server
	run    *Run
}

// diedAt is the time of the run's death. A container that was killed shows only its last line,
// which on a headless node can be days old, so its restart stands in.
func (n node) diedAt() time.Time {
	next := slices.IndexFunc(n.server.Runs, func(r *Run) bool { return r.Number == n.run.Number+1 })
	if n.run.Failure.Cause == rules.ContainerRestarted && next >= 0 {
		return n.server.Runs[next].Begin
	}
	return n.run.Failure.Time
}

// incident is what one fault did to a group.
type incident struct {
	// deaths are in order, and others are the nodes that have none in their logs.
	deaths, others []node
}

func (in *incident) began() time.Time { return in.deaths[0].diedAt() }

// incidentsOf parts the deaths of one group's nodes.
func incidentsOf(nodes []node) (incidents []*incident) {
	deaths := slices.DeleteFunc(slices.Clone(nodes), func(n node) bool { return n.run.Failure == nil })
	slices.SortStableFunc(deaths, func(a, b node) int { return a.diedAt().Compare(b.diedAt()) })
	for _, death := range deaths {
		// A node that waited in vain can die after the others have failed again.
		i := slices.IndexFunc(incidents, func(in *incident) bool { return in.takes(death, nodes) })
		if i < 0 {
			incidents = append(incidents, &incident{deaths: []node{death}})
		} else {
			incidents[i].deaths = append(incidents[i].deaths, death)
		}
	}
	for _, in := range incidents {
		for _, n := range nodes {
			if n.run.Failure == nil && in.touches(n, nodes) {
				in.others = append(in.others, n)
			}
		}
	}
	return incidents
}

func (in *incident) takes(death node, nodes []node) bool {
	return death.diedAt().Sub(in.began()) <= incidentLength && in.wasUnderWay(death, nodes)
}

// touches reports whether a run with no death was of the same launch. A headless node can be silent from its start on.
func (in *incident) touches(n node, nodes []node) bool {
	sameLaunch := n.run.Begin.Sub(in.deaths[0].run.Begin).Abs() <= incidentLength
	stoppedLongBefore := n.run.Outcome == Stopped && in.began().Sub(n.run.End) > incidentLength
	return sameLaunch && !stoppedLongBefore && in.wasUnderWay(n, nodes)
}

// wasUnderWay reports whether a run is the one of its node that was launched with the run that died first.
func (in *incident) wasUnderWay(n node, nodes []node) bool {
	hasDied := slices.ContainsFunc(in.deaths, func(d node) bool { return d.server.Name == n.server.Name })
	if hasDied {
		return false
	}
	launch := in.deaths[0].run.Begin
	return !slices.ContainsFunc(nodes, func(other node) bool {
		isCloser := other.run.Begin.Sub(launch).Abs() < n.run.Begin.Sub(launch).Abs()
		return other.server.Name == n.server.Name && isCloser
	})
}

func isWitness(n node) bool { return n.run.Failure.Role == string(tracker.Witness) }

// origin is the first death that is no witness's. Of those in the same moment, it prefers one with an exception.
func (in *incident) origin() (node, bool) {
	origins := slices.DeleteFunc(slices.Clone(in.deaths), isWitness)
	for _, n := range origins {
		isAsEarly := n.diedAt().Sub(origins[0].diedAt()) <= skew
		if isAsEarly && n.run.Failure.Stacktrace != "" {
			return n, true
		}
	}
	if len(origins) == 0 {
		return in.deaths[0], false
	}
	return origins[0], true
}

// suspects are the nodes whose logs end with no error by the time of the first death. Those that have surely ended come first.
func (in *incident) suspects() (ended, silent []node) {
	for _, n := range in.others {
		switch {
		case n.run.End.After(in.began().Add(skew)):
		case n.run.Outcome == Stopped, n.run.Outcome == Vanished:
			ended = append(ended, n)
		default:
			silent = append(silent, n)
		}
	}
	slices.SortStableFunc(ended, func(a, b node) int { return a.run.End.Compare(b.run.End) })
	return ended, silent
}

// verdict returns the incident's, and the node whose death it tells of.
func (in *incident) verdict() (*Verdict, node) {
	first, isOrigin := in.origin()
	v := failureVerdict(first.run)
	if isOrigin {
		v.What += in.spread(first)
		return v, first
	}
	suspects, silent := in.suspects()
	if len(suspects) == 0 {
		suspects = silent
	}
	v.What += fmt.Sprintf(" It has several nodes, and %s only saw a peer go.", namesOf(in.deaths))
	if len(suspects) == 0 {
		v.What += " No log that was given shows which."
		return v, first
	}
	suspect := suspects[0]
	if len(suspects) == 1 {
		v.What += fmt.Sprintf(" The log of %s ends with no error, which makes it the suspect, and is no proof.", suspect.server.Name)
	} else {
		v.What += fmt.Sprintf(" The logs of %s end with no error, which makes them suspects, and is no proof.", namesOf(suspects))
	}
	v.Advice = fmt.Sprintf("Find out what ended or froze %s: ask what ran it (kubectl describe pod, sacct), and read dmesg there for an OOM kill or an Xid. Then restart all nodes together.",
		namesOf(suspects))
	v.Place = suspect.run.EndPlace
	return v, first
}

// spread says where the fault began, and what it did to the other nodes.
func (in *incident) spread(origin node) string {
	followed := slices.DeleteFunc(slices.Clone(in.deaths), func(n node) bool { return n == origin })
	if len(followed)+len(in.others) == 0 {
		return ""
	}
	text := " It has several nodes, and the fault began on " + origin.server.Name
	f := origin.run.Failure
	if f.Process != "" {
		text += ", in " + f.Process
	}
	if f.Rank != nil {
		text += fmt.Sprintf(" (rank %d)", *f.Rank)
	}
	text += "."
	if len(followed) > 0 {
		text += " " + namesOf(followed) + " died with it."
	}
	if len(in.others) > 0 {
		text += " " + namesOf(in.others) + " cannot serve without it."
	}
	return text
}

func namesOf(nodes []node) string {
	const most = 3
	var names []string
	for _, n := range nodes[:min(len(nodes), most)] {
		names = append(names, n.server.Name)
	}
	if len(nodes) > most {
		return strings.Join(names, ", ") + " and " + words.Count(len(nodes)-most, "other")
	}
	return strings.Join(names, ", ")
}

// explains reports whether a verdict on a node's run only tells of what the incident did to it.
func (in *incident) explains(w waiting) bool {
	isPart := func(n node) bool { return n.run == w.run }
	if !slices.ContainsFunc(in.deaths, isPart) && !slices.ContainsFunc(in.others, isPart) {
		return false
	}
	wasOver := w.condition != nil && !w.condition.Cleared.IsZero() && w.condition.Cleared.Before(in.began())
	return !wasOver
}

// waiting is a verdict on a node that hangs or breaks off, which stands only if no incident explains it.
type waiting struct {
	node
	verdict   *Verdict
	condition *Condition
}

// groupsWithIncidents returns the builder's groups of verdicts, and those on the servers that have several nodes.
func (b *Builder) groupsWithIncidents() groups {
	all := b.groups.clone()
	byGroup := map[string][]node{}
	for _, n := range b.nodes {
		byGroup[n.run.Group] = append(byGroup[n.run.Group], n)
	}
	var incidents []*incident
	for _, n := range b.nodes { // in the order of reading
		incidents = append(incidents, incidentsOf(byGroup[n.run.Group])...)
		delete(byGroup, n.run.Group)
	}
	for _, in := range incidents {
		v, at := in.verdict()
		all.add(faultOf(v.Failure), at.server, at.run, v)
	}
	for _, w := range b.waiting {
		if !slices.ContainsFunc(incidents, func(in *incident) bool { return in.explains(w) }) {
			verdict := *w.verdict
			all.add(verdict.Name, w.server, w.run, &verdict).noteCondition(w.condition)
		}
	}
	return all
}
