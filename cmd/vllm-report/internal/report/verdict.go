package report

import (
	"cmp"
	"slices"

	"github.com/otelcol-vllm/otelcol-vllm/internal/vllm/tracker"
)

// groupKey is the same for the times at which one fault happened.
type groupKey struct {
	kind Kind
	name string
}

// group gathers the times at which one fault happened.
type group struct {
	count   int
	servers []*Server
	// latest is the verdict on the latest time, which was in this run of this server.
	latest *Verdict
	server *Server
	run    *Run
	// condition is the latest, if the group is of conditions.
	condition *Condition
}

type groups map[groupKey]*group

func (all groups) clone() groups {
	clone := groups{}
	for key, g := range all {
		copied := *g
		copied.servers = slices.Clone(g.servers)
		clone[key] = &copied
	}
	return clone
}

// noteCondition follows add, and so takes a nil group.
func (g *group) noteCondition(c *Condition) {
	if g != nil {
		g.condition = c
	}
}

// add returns the group if v is now its latest, and else nil. A paste has no server and no run.
func (all groups) add(name string, s *Server, r *Run, v *Verdict) *group {
	key := groupKey{v.Kind, name}
	g := all[key]
	if g == nil {
		g = &group{}
		all[key] = g
	}
	g.count++
	if s != nil && !slices.Contains(g.servers, s) {
		g.servers = append(g.servers, s)
	}
	if g.latest != nil && v.Time.Before(g.latest.Time) {
		return nil
	}
	g.latest = v
	g.server = s
	g.run = r
	return g
}

func (b *Builder) judgeFailure(s *Server, r *Run) {
	if r.Failure != nil && r.Group == "" {
		b.groups.add(faultOf(r.Failure), s, r, failureVerdict(r))
	}
}

// judge draws the verdicts on a run that is complete.
func (b *Builder) judge(s *Server, r *Run) {
	b.judgeFailure(s, r)
	if r.Group != "" {
		b.nodes = append(b.nodes, node{s, r})
	}
	if v := unfinished(r); v != nil {
		b.addHang(s, r, v, nil)
	}
	for _, f := range r.Findings {
		b.groups.add(f.Name, s, r, findingVerdict(f))
	}
}

func (b *Builder) judgeCondition(s *Server, r *Run, c *Condition) {
	v := conditionVerdict(c)
	if c.Level == Error && c.Name != string(tracker.CrashLoop) {
		b.addHang(s, r, v, c)
		return
	}
	b.groups.add(c.Name, s, r, v).noteCondition(c)
}

// addHang takes a verdict on a run that hangs or breaks off, which another node's fault may explain.
func (b *Builder) addHang(s *Server, r *Run, v *Verdict, c *Condition) {
	if r.Group != "" {
		b.waiting = append(b.waiting, waiting{node{s, r}, v, c})
		return
	}
	b.groups.add(v.Name, s, r, v).noteCondition(c)
}

func faultOf(f *Failure) string { return cmp.Or(f.Fingerprint, f.Type) }

func failureVerdict(r *Run) *Verdict {
	f := r.Failure
	return &Verdict{
		Kind: KindFailure, Level: Error, Name: f.Name(), Title: f.Title(), What: whatFailed(r),
		Remedy: f.Remedy, Failure: f, Changes: r.Changes, Time: f.Time, Place: f.Place,
	}
}

func findingVerdict(f *Finding) *Verdict {
	return &Verdict{
		Kind: KindFinding, Level: f.Level, Name: f.Name, Title: titleOf(f.Name), What: f.Evidence, Remedy: f.Remedy, Time: f.Time, Place: f.Place,
	}
}

func conditionVerdict(c *Condition) *Verdict {
	return &Verdict{Kind: KindCondition, Level: c.Level, Name: c.Name, Title: titleOf(c.Name), What: c.Evidence, Remedy: c.Remedy, Time: c.Time, Place: c.Place}
}

// verdicts puts the gravest first, then those on the most servers, then the latest.
func (b *Builder) verdicts() []*Verdict {
	verdicts := []*Verdict{}
	for _, g := range b.groupsWithIncidents() {
		v := g.latest
		v.Count = g.count
		v.Servers = []string{}
		for _, s := range g.servers {
			v.Servers = append(v.Servers, s.Name)
		}
		switch v.Kind {
		case KindCondition:
			v.Since = sinceRaised(g.condition, g.run)
		case KindFinding:
			v.Since = sinceFound(g.server, v.Name)
		default:
			v.Since = sinceRun(g.server, g.run)
		}
		verdicts = append(verdicts, v)
	}
	kinds := []Kind{KindFailure, KindUnfinished, KindCondition, KindFinding}
	slices.SortFunc(verdicts, func(x, y *Verdict) int {
		return cmp.Or(
			cmp.Compare(x.Level.rank(), y.Level.rank()),
			cmp.Compare(slices.Index(kinds, x.Kind), slices.Index(kinds, y.Kind)),
			cmp.Compare(len(y.Servers), len(x.Servers)),
			y.Time.Compare(x.Time), cmp.Compare(x.Name, y.Name), cmp.Compare(x.Place.String(), y.Place.String()),
		)
	})
	return verdicts
}
