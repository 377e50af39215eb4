package tracker

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/otelcol-vllm/otelcol-vllm/internal/config"
	"github.com/otelcol-vllm/otelcol-vllm/internal/logline/record"
	"github.com/otelcol-vllm/otelcol-vllm/internal/vllm/rules"
	"github.com/otelcol-vllm/otelcol-vllm/internal/vllm/syntax"
)

// Condition is the value of `vllm.condition.name`.
type Condition string

// A condition is a state of a server that is raised and cleared. Each is one file, and is listed in attach.
// Its wording is in the catalogue.
type condition interface {
	name() Condition
	level() record.Level
	enabled(cfg *config.ConditionsConfig) bool
	// facts returns the figures that its entry in the catalogue quotes, beside those that all conditions have.
	facts(s *Server, c *ConditionChange) map[string]string
}

// reportCondition is one that follows each stats line.
type reportCondition interface {
	onReport(s *Server, e *Engine)
}

// timedCondition is one that the passing of time can change.
type timedCondition interface {
	// deadline says when onTime can next change something.
	deadline(s *Server) deadline
	// onTime is told that time has passed up to now. The message that ends the silence may be nil.
	onTime(s *Server, now time.Time, next *syntax.Message)
}

// Conditions holds which conditions are raised, and what each remembers.
type Conditions struct {
	// Raised says since when.
	Raised    map[Condition]time.Time `json:",omitzero"`
	CrashLoop crashLoop               `json:",omitzero"`
	runConditions

	all       []condition
	onReports []reportCondition
	timed     []timedCondition
	server    *Server
}

// runConditions begin anew with each run, and are cleared at its end.
type runConditions struct {
	DraftsRejected draftsRejected `json:",omitzero"`
	Queueing       queueing       `json:",omitzero"`
	Refusing       refusing       `json:",omitzero"`
	Slowdown       slowdown       `json:",omitzero"`
	Stalled        stalled        `json:",omitzero"`
	StartupStuck   startupStuck   `json:",omitzero"`
}

func (cs *Conditions) attach(s *Server) {
	cs.server = s
	cs.all = []condition{
		&cs.CrashLoop,
		&cs.DraftsRejected,
		kvSaturated{},
		longGeneration{},
		&cs.Queueing,
		&cs.Refusing,
		&cs.Slowdown,
		&cs.Stalled,
		&cs.StartupStuck,
		unevenEngines{},
	}
	cs.onReports = those[reportCondition](cs.all)
	cs.timed = those[timedCondition](cs.all)
}

// those returns the conditions that have the methods of T.
func those[T any](all []condition) (some []T) {
	for _, c := range all {
		if t, ok := c.(T); ok {
			some = append(some, t)
		}
	}
	return some
}

func (cs *Conditions) newRun() { cs.runConditions = runConditions{} }

// EnabledConditions lists the conditions that are switched on.
func EnabledConditions(cfg *config.ConditionsConfig) (enabled []Condition) {
	var cs Conditions
	cs.attach(nil)
	for _, c := range cs.all {
		if c.enabled(cfg) {
			enabled = append(enabled, c.name())
		}
	}
	return enabled
}

// ConditionChange is a condition that was raised or cleared, with the figures that decided it.
type ConditionChange struct {
	Name   Condition
	Raised bool
	Level  record.Level
	// Only a raised condition has Advice.
	Evidence, Advice string
	At               time.Time
	// Held is for how long the cause had held, or on clearing how long the condition was raised.
	Held   time.Duration
	Engine *Engine
	Runs   int
	// silence is for how long nothing at all has been printed.
	silence time.Duration
}

func (cs *Conditions) deadline() deadline {
	next := never
	for _, c := range cs.timed {
		next = min(next, c.deadline(cs.server))
	}
	return next
}

func (cs *Conditions) onTime(now time.Time, next *syntax.Message) {
	for _, c := range cs.timed {
		c.onTime(cs.server, now, next)
	}
}

// onReport follows a stats line. The one before it was at previous.
func (cs *Conditions) onReport(e *Engine, previous time.Time) {
	if e.Reported.Before(previous) { // the log's clock stepped back
		clear(e.Since)
		cs.Stalled.Progress = time.Time{}
	}
	for _, c := range cs.onReports {
		c.onReport(cs.server, e)
	}
}

// onRunEnd comes before the status changes.
func (cs *Conditions) onRunEnd(at time.Time, clean bool) {
	cs.CrashLoop.onRunEnd(cs.server, at, clean)
	for _, c := range cs.all {
		if c.name() != CrashLoop {
			cs.clear(c.name(), at, nil)
		}
	}
}

// observeWait follows a line of no known kind, which either reports a wait or shows progress.
func (cs *Conditions) observeWait(line rules.Line, o *Origin) {
	s := cs.server
	wait, groups := s.cfg.Rules.WaitOf(line.Text)
	switch {
	case wait == nil:
		cs.StartupStuck.noteProgress(s, o)
	case s.Status == Starting:
		cs.StartupStuck.noteWait(s, wait, o)
	case wait.Stalls && (wait.Native || !line.Foreign):
		seconds, _ := strconv.Atoi(cmp.Or(groups["seconds"], "60")) // the pattern allows only a few digits
		cs.Stalled.noteHang(s, wait.Name, o.At, time.Duration(seconds)*time.Second)
	}
}

func (cs *Conditions) isRaised(name Condition) bool {
	_, raised := cs.Raised[name]
	return raised
}

func (cs *Conditions) raise(c condition, cause ConditionChange) {
	s := cs.server
	if cs.isRaised(c.name()) || s.Muted || !c.enabled(&s.cfg.Conditions) {
		return
	}
	change := cause // only this copy escapes, so a condition that is raised already allocates nothing
	put(&cs.Raised, c.name(), change.At)
	change.Name = c.name()
	change.Raised = true
	change.Level = c.level()
	cs.describeCondition(c, &change)
	s.tell(change.At, &change)
	s.sink.Changed(change.At)
}

func (cs *Conditions) describeCondition(c condition, change *ConditionChange) {
	common := map[string]string{"held": Spoken(change.Held)}
	if e := change.Engine; e != nil {
		common["report"] = figures(e)
		common["running"] = strconv.Itoa(e.Report.Running)
		common["waiting"] = strconv.Itoa(e.Report.Waiting)
	}
	// Probes come more often than this, so a server that is alive is seldom silent for so long.
	if change.silence >= min(time.Minute, change.Held/2) && change.silence > 0 {
		common["silent"] = Spoken(change.silence)
	}
	facts := cs.server.runFacts().With(common).With(c.facts(cs.server, change))
	catalogue := cs.server.cfg.Rules
	entry := catalogue.Condition(string(c.name()))
	change.Advice = catalogue.Advise(entry.Advice, facts)
	change.Evidence = catalogue.Advise(entry.Evidence, facts)
	isQueue := c.name() == KVSaturated || c.name() == Queueing
	if isQueue && holdsQueueAlone(cs.server, change.Engine) { // more capacity is not what it lacks
		facts = facts.With(unevenEngines{}.facts(cs.server, change))
		change.Advice = catalogue.Advise(catalogue.Condition(string(UnevenEngines)).Advice, facts)
	}
}

// silenceUntil is the time since the last record, or zero if the next record shows that the process lives.
func silenceUntil(s *Server, now time.Time, next *syntax.Message) time.Duration {
	if next != nil {
		return 0
	}
	return now.Sub(s.Last)
}

// flag is a fact that is known only if it holds.
func flag(holds bool) string {
	if holds {
		return "True"
	}
	return ""
}

// clear ends a condition if it is raised. The engine is the one whose report did that, or nil.
func (cs *Conditions) clear(name Condition, at time.Time, e *Engine) {
	s := cs.server
	since, raised := cs.Raised[name]
	if !raised {
		return
	}
	delete(cs.Raised, name)
	// A condition that the wall clock raised can be newer than the line that clears it.
	if at.Before(since) && !elapsed(since, at, time.Minute) {
		at = since
	}
	held := max(0, at.Sub(since))
	body := fmt.Sprintf("%s cleared after %s.", name, Spoken(held))
	if e != nil {
		body = fmt.Sprintf("%s cleared after %s: %s.", name, Spoken(held), figures(e))
	}
	s.tell(at, &ConditionChange{Name: name, Level: record.Info, Evidence: body, At: at, Held: held, Engine: e})
	s.sink.Changed(at)
}

// followReports raises a condition whose cause every report of e has shown for wait,
// and clears it once that is so of no engine.
func (cs *Conditions) followReports(c condition, e *Engine, shown bool, wait time.Duration) {
	if !shown && len(e.Since) == 0 && len(cs.Raised) == 0 {
		return
	}
	name := c.name()
	if !shown {
		delete(e.Since, name)
	} else if e.Since[name].IsZero() {
		put(&e.Since, name, e.Reported)
	}
	if cs.server.Status != Ready {
		return
	}
	holds := func(e *Engine) bool {
		since, ok := e.Since[name]
		return ok && e.Reported.Sub(since) >= wait
	}
	if holds(e) {
		cs.raise(c, ConditionChange{At: e.Reported, Held: e.Reported.Sub(e.Since[name]), Engine: e})
	} else if cs.isRaised(name) && !slices.ContainsFunc(cs.server.Engines.List, holds) {
		cs.clear(name, e.Reported, e)
	}
}

// figures words an engine's last report.
func figures(e *Engine) string {
	r := &e.Report
	text := fmt.Sprintf("%d running, %d waiting", r.Running, r.Waiting)
	if r.KV.Known {
		text += fmt.Sprintf(", KV cache at %.1f%%", r.KV.Value*100)
	}
	if e.Index > 0 {
		text += fmt.Sprintf(" on engine %d", e.Index)
	}
	return text
}

// put makes the map if there is none.
func put[K comparable, V any](m *map[K]V, key K, value V) {
	if *m == nil {
		*m = map[K]V{}
	}
	(*m)[key] = value
}

// waitFacts says what a server waits for, and what to do about it.
func waitFacts(s *Server, wait *rules.Wait) map[string]string {
	return map[string]string{"waits_for": wait.For, "wait_advice": s.cfg.Rules.Advise(wait.Advice, s.runFacts())}
}
