package report

import (
	"maps"
	"slices"
	"time"

	"github.com/otelcol-vllm/otelcol-vllm/internal/text/scan"
	"github.com/otelcol-vllm/otelcol-vllm/internal/vllm/tracker"
)

// mostPoints bounds a timeline. Its step doubles whenever there would be more.
const mostPoints = 720

// load is Load without a pointer, so that a stats line allocates nothing.
type load struct {
	running, waiting      int
	kv                    scan.Opt[float64]
	inputRate, outputRate float64
}

// loadOf adds up what the engines last reported.
func loadOf(engines []*tracker.Engine) (sum load) {
	for _, e := range engines {
		r := &e.Report
		sum.running += r.Running
		sum.waiting += r.Waiting
		sum.kv = higher(sum.kv, r.KV)
		sum.inputRate += r.PromptRate
		sum.outputRate += r.GenerationRate
	}
	return sum
}

func higher(a, b scan.Opt[float64]) scan.Opt[float64] {
	return scan.Maybe(max(a.Value, b.Value), a.Known || b.Known)
}

func (l load) raisedTo(other load) load {
	return load{
		running: max(l.running, other.running), waiting: max(l.waiting, other.waiting), kv: higher(l.kv, other.kv),
		inputRate: max(l.inputRate, other.inputRate), outputRate: max(l.outputRate, other.outputRate),
	}
}

func (l load) export() Load {
	exported := Load{Running: l.running, Waiting: l.waiting, InputRate: rounded(l.inputRate), OutputRate: rounded(l.outputRate)}
	if l.kv.Known {
		exported.KVCache = new(rounded(l.kv.Value))
	}
	return exported
}

// step gathers the reports of one stretch of time.
type step struct {
	highest             load
	inputSum, outputSum float64
	reports             int
}

func (s *step) add(other *step) {
	s.highest = s.highest.raisedTo(other.highest)
	s.inputSum += other.inputSum
	s.outputSum += other.outputSum
	s.reports += other.reports
}

func (s *step) addIfBusy(l load) {
	if l.inputRate+l.outputRate > 0 {
		s.add(&step{inputSum: l.inputRate, outputSum: l.outputRate, reports: 1})
	}
}

// rates returns the means, or nil if there is no report.
func (s *step) rates() *Rates {
	if s.reports == 0 {
		return nil
	}
	return &Rates{InputRate: rounded(s.inputSum / float64(s.reports)), OutputRate: rounded(s.outputSum / float64(s.reports))}
}

// timeline holds its steps by their number since 1970, so reports may come in any order.
type timeline struct {
	seconds int64
	steps   map[int64]*step
}

func newTimeline() timeline { return timeline{seconds: 1, steps: map[int64]*step{}} }

func (t *timeline) add(at time.Time, l load) {
	t.merge(at.Unix()/t.seconds, &step{highest: l, inputSum: l.inputRate, outputSum: l.outputRate, reports: 1})
	for len(t.steps) > mostPoints {
		fine := t.steps
		t.seconds *= 2
		t.steps = map[int64]*step{}
		for number, s := range fine {
			t.merge(number/2, s)
		}
	}
}

func (t *timeline) merge(number int64, s *step) {
	into := t.steps[number]
	if into == nil {
		into = &step{}
		t.steps[number] = into
	}
	into.add(s)
}

func (t *timeline) export(local func(time.Time) time.Time) *Timeline {
	if len(t.steps) == 0 {
		return nil
	}
	exported := &Timeline{StepSeconds: t.seconds}
	for _, number := range slices.Sorted(maps.Keys(t.steps)) {
		s := t.steps[number]
		l := s.highest
		l.inputRate = s.inputSum / float64(s.reports)
		l.outputRate = s.outputSum / float64(s.reports)
		exported.Points = append(exported.Points, Point{Time: local(time.Unix(number*t.seconds, 0)), Load: l.export()})
	}
	return exported
}
