package tracker

import (
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/otelcol-vllm/otelcol-vllm/internal/metadata/names"
	"github.com/otelcol-vllm/otelcol-vllm/internal/vllm/syntax"
)

// A stats line gives rates, so tokens and request-seconds are rate times window. These rules find the window, in seconds.
const (
	defaultInterval = 10.0
	stepInterval    = 5.0
	// After an idle line on V0, a longer gap than this hides ticks that were not printed.
	longestIdleStep = 15.0
	// V0 dies if one step takes longer, so a longer gap is lost lines.
	longestStep = 60.0
	gapsKept    = 9
	// firstLineWait is how long a first line waits for a second to show a short interval.
	firstLineWait = 6 * time.Second
)

// window learns one engine's logging interval, which vLLM does not print.
type window struct {
	// Gaps are the latest that followed a line with traffic, after which no tick is hidden.
	Gaps []float64
	// Held is set while the first line's tokens wait for the interval to show.
	Held bool
	// Guessed sums the rates that were counted at the default interval, until that is confirmed or corrected.
	Guessed rates
	Learned bool
	// Precise is set if the last line's time was finer than a second.
	Precise bool
}

func (es *Engines) countTokens(e *Engine, line *syntax.StatsLine, o *Origin) {
	s := es.server
	gap := between(e.Reported, o.At).Seconds()
	first := e.Reported.IsZero()
	if first {
		e.Basis = basis(s.Version, line)
	}
	var seconds float64
	switch {
	case s.cfg.StatsInterval > 0 && line.Ticker == syntax.ByTimer:
		seconds = e.timerWindow(s.cfg.StatsInterval.Seconds(), gap, o)
		if first {
			seconds = es.firstWindow(seconds, o.At)
		}
	case line.Ticker == syntax.ByStep:
		seconds = e.stepWindow(gap)
	case first && moving(line):
		e.Window = window{Held: true, Precise: o.Precise}
		return
	default:
		interval := es.learn(e, gap)
		seconds = e.timerWindow(interval, gap, o)
		if !e.Window.Learned {
			e.Window.Guessed.add(ratesOf(line))
		}
	}
	e.Window.Precise = o.Precise
	es.countWindow(e, ratesOf(line), seconds)
}

// rates are what a stats line adds to the counters for each second of its window.
type rates [4]float64

const (
	inputRate = iota
	outputRate
	runningRate
	waitingRate
)

func ratesOf(line *syntax.StatsLine) rates {
	return rates{line.PromptRate, line.GenerationRate, float64(line.Running), float64(line.Waiting + line.Swapped.Value)}
}

func (r *rates) add(other rates) {
	for i := range r {
		r[i] += other[i]
	}
}

func (es *Engines) countWindow(e *Engine, r rates, seconds float64) {
	sink := es.server.sink
	sink.Count(names.MetricTokenUsage, e, names.Labels{"input", e.Basis}, r[inputRate]*seconds)
	sink.Count(names.MetricTokenUsage, e, names.Labels{"output"}, r[outputRate]*seconds)
	sink.Count(names.MetricRequestTime, e, names.Labels{"running"}, r[runningRate]*seconds)
	sink.Count(names.MetricRequestTime, e, names.Labels{"waiting"}, r[waitingRate]*seconds)
}

// stepWindow is the gap to the line before, unless ticks or lines in between are missing.
func (e *Engine) stepWindow(gap float64) float64 {
	longest := longestIdleStep
	if moving(&e.Report) {
		longest = longestStep
	}
	if e.Reported.IsZero() || gap <= 0 || gap > longest {
		return stepInterval
	}
	return gap
}

// learn takes the gap before a line into account, and returns the interval.
func (es *Engines) learn(e *Engine, gap float64) float64 {
	w := &e.Window
	if moving(&e.Report) && gap > 0 {
		if len(w.Gaps) == gapsKept {
			w.Gaps = append(w.Gaps[:0], w.Gaps[1:]...)
		}
		w.Gaps = append(w.Gaps, gap)
	}
	interval, confirmed := w.interval()
	if confirmed && !w.Learned {
		w.Learned = true
		if interval > defaultInterval {
			es.countWindow(e, w.Guessed, interval-defaultInterval)
		}
	}
	es.releaseFirst(e, interval)
	return interval
}

// interval is the mean of the gaps around their median. One long gap alone is
// more likely lost lines, so an interval above the default needs two that agree.
func (w *window) interval() (seconds float64, confirmed bool) {
	if !slices.ContainsFunc(w.Gaps, func(gap float64) bool { return math.Abs(gap-defaultInterval) > 0.5 }) {
		return defaultInterval, len(w.Gaps) >= 2 // as below, with no need to sort
	}
	var buffer [gapsKept]float64
	sorted := append(buffer[:0], w.Gaps...)
	slices.Sort(sorted)
	median, sum, n := sorted[(len(sorted)-1)/2], 0.0, 0
	for _, gap := range sorted {
		if math.Abs(gap-median) <= 1 { // headers have whole seconds
			sum, n = sum+gap, n+1
		}
	}
	mean := sum / float64(n)
	oneLongGap := mean > defaultInterval && n < 2
	if math.Abs(mean-defaultInterval) <= 1 || oneLongGap {
		return defaultInterval, n >= 2
	}
	return mean, n >= 2
}

// timerWindow is the interval, corrected where the log's times tell better. It is never an idle gap.
func (e *Engine) timerWindow(interval, gap float64, o *Origin) float64 {
	if o.Precise && e.Window.Precise && moving(&e.Report) && math.Abs(gap-interval) < interval/2 {
		return gap
	}
	return interval
}

// firstWindow is longer than the interval for a run's very first tick: that
// window opens with the engine, but its timer starts only with the HTTP server.
func (es *Engines) firstWindow(interval float64, at time.Time) float64 {
	const slack = 3.0 // the ready line has no time of its own, and is dated too early
	late, opened := at.Sub(es.server.Run.Ready).Seconds()-interval, at.Sub(es.server.Run.StatsClock).Seconds()
	if late > -1 && late <= min(slack, interval/2) && opened > interval && opened < interval+longestStep {
		return opened
	}
	return interval
}

func (es *Engines) releaseFirst(e *Engine, interval float64) {
	if !e.Window.Held {
		return
	}
	e.Window.Held = false
	if !e.Window.Learned {
		e.Window.Guessed = ratesOf(&e.Report)
	}
	es.countWindow(e, ratesOf(&e.Report), es.firstWindow(interval, e.Reported))
	es.server.sink.Changed(e.Reported)
}

func (es *Engines) deadline() deadline {
	next := never
	for _, e := range es.List {
		if e.Window.Held {
			next = min(next, es.server.after(e.Reported, firstLineWait))
		}
	}
	return next
}

// conclude counts the tokens that waited for a line which will not come.
func (es *Engines) conclude() {
	for _, e := range es.List {
		es.releaseFirst(e, defaultInterval)
	}
}

func (es *Engines) settle(now time.Time) {
	for _, e := range es.List {
		if e.Window.Held && elapsed(e.Reported, now, firstLineWait) {
			es.releaseFirst(e, defaultInterval)
		}
	}
}

// basis is "computed" from 0.16 on.
func basis(version string, line *syntax.StatsLine) string {
	minor, known := minorVersion(version)
	switch {
	case line.Rust:
		return "computed"
	case line.Ticker == syntax.ByStep:
		return "all"
	case !known:
		return "unknown"
	case minor < 16:
		return "all"
	}
	return "computed"
}

// minorVersion is 16 for 0.16.1, and above any such for 1.0. A build without tags calls itself 0.1.dev, whatever it is.
func minorVersion(version string) (minor int, known bool) {
	var major int
	if _, err := fmt.Sscanf(version, "%d.%d", &major, &minor); err != nil {
		return 0, false
	}
	minor += 1000 * major
	return minor, minor >= 2
}
