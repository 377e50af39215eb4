package report

import (
	"cmp"
	"slices"
	"time"

	"github.com/otelcol-vllm/otelcol-vllm/cmd/vllm-report/internal/words"
	"github.com/otelcol-vllm/otelcol-vllm/internal/engine/stream"
	"github.com/otelcol-vllm/otelcol-vllm/internal/vllm/syntax"
	"github.com/otelcol-vllm/otelcol-vllm/internal/vllm/tracker"
)

// News is something that has just happened to a server.
type News struct {
	Time   time.Time
	Server string
	Level  Level
	// Label is a word or a phase, and Text the rest of the line.
	Label, Text string
	// Verdict is set the first time that a fault is seen.
	Verdict *Verdict
}

// Live tells what a builder is told, while the logs are still being written.
type Live struct {
	builder *Builder
	tellers []*teller
	// told holds the faults whose verdicts have been given.
	told map[groupKey]bool
}

// NewLive returns what stands in for the builder's Observe.
func NewLive(b *Builder) *Live { return &Live{builder: b, told: map[groupKey]bool{}} }

// Observe returns a server's sink.
func (l *Live) Observe(server *tracker.Server, rest stream.Sink) stream.Sink {
	t := &teller{observer: l.builder.Observe(server, rest).(*observer), live: l}
	l.tellers = append(l.tellers, t)
	return t
}

// teller is an observer that also notes the news.
type teller struct {
	*observer
	live *Live
	// seen is the run whose news was noted last, and phases are those of it that have been.
	seen   *Run
	phases []syntax.Phase
	news   []item
}

// item is news whose words wait until it is taken. The lines that follow an event often complete it.
type item struct {
	News
	run     *Run
	verdict func() *Verdict
}

// Event implements tracker.Sink.
func (t *teller) Event(e *tracker.Event) {
	t.observer.Event(e)
	t.notePhases()
	r, at := t.current.Run, t.local(e.At)
	switch what := e.What.(type) {
	case tracker.Launched:
		t.add(at, Info, "starting", "")
	case tracker.CameUp:
		t.add(at, OK, "ready", t.startLength())
	case tracker.ShutDown:
		t.add(at, OK, "stopped", "")
	case *tracker.Failure:
		t.addVerdict("failed", cmp.Or(r.Failure.Fingerprint, r.Failure.Type), func() *Verdict { return failureVerdict(r) })
	case *tracker.Finding:
		found := r.Findings[len(r.Findings)-1]
		if found.Level == Info {
			t.add(at, Info, "finding", found.Name)
		} else {
			t.addVerdict("finding", found.Name, func() *Verdict { return findingVerdict(found) })
		}
	case *tracker.ConditionChange:
		t.noteCondition(what, at)
	}
}

func (t *teller) startLength() string {
	if run := &t.tracked.Run; run.Start.Took.Known && !run.Partial {
		return "after " + words.Duration(run.Start.Took.Value)
	}
	return ""
}

func (t *teller) noteCondition(change *tracker.ConditionChange, at time.Time) {
	name := string(change.Name)
	if !change.Raised {
		t.add(at, OK, "cleared", name)
		return
	}
	c := t.raised[name]
	t.addVerdict("raised", name, func() *Verdict { return conditionVerdict(c) })
}

// notePhases notes a run that has given way to the next, and each phase of a start that has ended. No event tells of these.
func (t *teller) notePhases() {
	if t.current == nil {
		return
	}
	if before := t.seen; before != t.current.Run {
		if before != nil && before.Outcome == Vanished {
			t.addVerdict("vanished", vanished, func() *Verdict { return unfinished(before) })
		}
		t.seen = t.current.Run
		t.phases = nil
	}
	if t.current.summarised { // the tracker's run is already the next
		return
	}
	run := &t.tracked.Run
	if !run.Start.Loading.IsZero() && !run.Partial {
		t.notePhase(tracker.Setup, tracker.Interval{End: run.Start.Loading, Took: run.Start.Loading.Sub(run.Began)})
	}
	for _, phase := range tracker.TimedPhases {
		if interval, done := run.Start.Phases[phase]; done {
			t.notePhase(phase, interval)
		}
	}
}

func (t *teller) notePhase(phase syntax.Phase, interval tracker.Interval) {
	if !slices.Contains(t.phases, phase) {
		t.phases = append(t.phases, phase)
		t.add(t.local(interval.End), "", string(phase), "took "+words.Duration(interval.Took))
	}
}

// add drops the oldest plain news of a long backlog.
func (t *teller) add(at time.Time, level Level, label, text string) {
	const mostNews = 200
	if i := slices.IndexFunc(t.news, item.isPlain); i >= 0 && len(t.news) >= mostNews {
		t.news = slices.Delete(t.news, i, i+1)
	}
	t.news = append(t.news, item{News: News{Time: at, Level: level, Label: label, Text: text}, run: t.seen})
}

func (i item) isPlain() bool { return i.verdict == nil }

func (t *teller) addVerdict(label, name string, verdict func() *Verdict) {
	v := verdict()
	key := groupKey{v.Kind, name}
	t.add(v.Time, v.Level, label, v.Name)
	if !t.live.told[key] {
		t.live.told[key] = true
		t.news[len(t.news)-1].verdict = verdict
	}
}

// Take returns the news since the last call, the oldest first.
// Of a backlog it keeps each fault's first verdict, and the last run of an only server or the last news of each of several.
func (l *Live) Take(backlog bool) (all []News) {
	servers := l.servers()
	for _, t := range servers {
		t.notePhases()
		for i, item := range t.news {
			isRecent := i == len(t.news)-1 || len(servers) == 1 && item.run == t.seen
			if !backlog || isRecent || !item.isPlain() {
				all = append(all, t.worded(item))
			}
		}
		t.news = nil
	}
	slices.SortStableFunc(all, func(a, b News) int { return a.Time.Compare(b.Time) })
	return all
}

func (t *teller) worded(i item) News {
	i.Server = t.name()
	if i.Label == "starting" {
		i.Text = i.run.Subject()
	}
	if !i.isPlain() {
		i.Verdict = i.verdict()
	}
	return i.News
}

func (t *teller) name() string { return t.builder.input.Name(t.resource()) }

// servers leaves out those that were never shown to be vLLM.
func (l *Live) servers() []*teller {
	return slices.DeleteFunc(slices.Clone(l.tellers), func(t *teller) bool { return t.tracked.First.IsZero() })
}

// Standing is how a server stands now.
type Standing struct {
	Outcome Outcome
	// Phase is that of a start.
	Phase string
	Load  Load
	// Conditions are those that hold.
	Conditions []string
}

// Standings returns one for each server.
func (l *Live) Standings() (all []Standing) {
	for _, t := range l.servers() {
		s := Standing{Outcome: cmp.Or(Outcome(t.tracked.Status), Unknown)}
		switch s.Outcome {
		case Starting:
			phase, _ := t.tracked.Run.Current()
			s.Phase = string(phase)
		case Ready:
			s.Load = loadOf(t.tracked.Engines.List).export()
		}
		for name, c := range t.raised {
			if c.Cleared.IsZero() {
				s.Conditions = append(s.Conditions, name)
			}
		}
		all = append(all, s)
	}
	return all
}
