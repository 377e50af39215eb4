package report

import (
	"cmp"
	"math"
	"slices"
	"time"

	"github.com/otelcol-vllm/otelcol-vllm/internal/engine"
	"github.com/otelcol-vllm/otelcol-vllm/internal/logline/envelope"
	"github.com/otelcol-vllm/otelcol-vllm/internal/metadata/names"
	"github.com/otelcol-vllm/otelcol-vllm/internal/vllm/tracker"
)

// Of a server with more runs than these, the first and the last are kept. Verdicts count all.
const firstRuns, lastRuns = 10, 190

// observer follows one server, and sorts what it is told into runs.
type observer struct {
	builder *Builder
	view    engine.Observed
	server  *Server
	current *run

	timeline timeline
	// round holds the reports of the engines' latest turn, which count as one once all are in.
	round round
	// raised are the conditions that have not cleared. A crash loop outlasts its run.
	raised map[string]*Condition
}

type round struct {
	at     time.Time
	engine int
	load   load
}

// run is a Run that is being filled.
type run struct {
	*Run
	// began and ordinal are the tracker's name for it.
	began   time.Time
	ordinal int
	status  tracker.Status
	peak    *load
	// last is the time and position of the latest record that is surely this run's.
	last     time.Time
	position envelope.Position
	// late are the messages that follow the end, and may be the next run's.
	messages, late messages
}

func (r *run) isOver() bool { return r.status == tracker.Stopped || r.status == tracker.Failed }

// run returns the run that the server is in, up to date.
func (o *observer) run() *run {
	view := o.view.View
	if o.current == nil || o.isNextRun() {
		o.openRun()
	}
	r := o.current
	r.began = view.Run.Began
	r.status = view.Status
	r.Version = view.Version
	r.Model = view.Model
	r.Role = string(view.Run.Role)
	return r
}

func (o *observer) isNextRun() bool {
	r, view := o.current, o.view.View
	if r.status == "" { // what comes before a log's first start is part of it
		return false
	}
	revived := r.isOver() && view.Alive()
	return revived || !r.began.Equal(view.Run.Began) || r.ordinal != view.Run.Ordinal
}

func (o *observer) openRun() {
	view := o.view.View
	o.server.RunCount++
	next := &run{
		Run:     &Run{Number: o.server.RunCount, Place: o.builder.locate(view.Position)},
		ordinal: view.Run.Ordinal, messages: newMessages(), late: newMessages(), last: view.Now, position: view.Position,
	}
	next.Begin = o.local(cmp.Or(view.First, view.Now))
	if previous := o.current; previous != nil {
		next.Begin = o.local(view.Now)
		if !view.Run.Began.Equal(previous.began) && !view.Run.Began.IsZero() {
			next.Begin = o.local(view.Run.Began)
		}
		previous.handOver(next, o.local(previous.last))
		o.closeRun(Vanished)
	}
	o.current = next
	if len(o.server.Runs) == firstRuns+lastRuns {
		o.server.Runs = slices.Delete(o.server.Runs, firstRuns, firstRuns+1)
	}
	o.server.Runs = append(o.server.Runs, next.Run)
}

// active returns the run, and notes that the record in hand is its own.
func (o *observer) active() *run {
	r := o.run()
	now := o.view.Now
	// The pieces of a paste need not be in order.
	if !now.Before(r.last) {
		r.last = now
		r.position = o.view.Position
	} else if r.Startup == nil && o.local(now).Before(r.Begin) {
		r.Begin = o.local(now)
	}
	return r
}

// closeRun completes the current run. It gets the given outcome if it had no end of its own.
func (o *observer) closeRun(outcome Outcome) {
	o.countRound()
	r := o.current
	if r.End.IsZero() {
		r.End = o.local(r.last)
		r.EndPlace = o.builder.locate(r.position)
	}
	if r.Begin.IsZero() || r.Begin.After(r.End) {
		r.Begin = r.End
	}
	if r.Outcome == "" {
		r.Outcome = outcome
	}
	if r.peak != nil {
		r.Peak = new(r.peak.export())
	}
	r.Traffic.InputTokens = math.Round(r.Traffic.InputTokens)
	r.Traffic.OutputTokens = math.Round(r.Traffic.OutputTokens)
	r.sortMessages()
	o.builder.judge(o.server, r.Run)
}

// close completes the server, at the end of its log.
func (o *observer) close() {
	if o.run().status != tracker.Starting { // a start's trace has given its end
		o.active()
	}
	o.closeRun(cmp.Or(Outcome(o.view.Status), Unknown))
	o.server.Timeline = o.timeline.export(o.local)
	o.server.Resource = map[string]string{}
	for key, value := range o.view.Resource().All() {
		o.server.Resource[key] = value.AsString()
	}
}

// local returns the true time of one on the log's clock, in the log's zone.
func (o *observer) local(t time.Time) time.Time { return o.view.Instant(t).In(o.view.Zone()) }

// Changed implements engine.Observer.
func (o *observer) Changed() { o.run() }

// Reported implements engine.Observer.
func (o *observer) Reported(e *tracker.Engine, at time.Time) {
	const longestRound = 2 * time.Second
	o.active()
	if e.Index <= o.round.engine || at.Sub(o.round.at).Abs() > longestRound {
		o.countRound()
	}
	o.round = round{at: at, engine: e.Index, load: loadOf(o.view.Engines)}
}

func (o *observer) countRound() {
	if o.round.at.IsZero() {
		return
	}
	r := o.current
	if r.peak == nil {
		r.peak = &load{}
	}
	*r.peak = r.peak.raisedTo(o.round.load)
	o.timeline.add(o.round.at, o.round.load)
	o.round = round{}
}

// Counted implements engine.Observer.
func (o *observer) Counted(metric string, labels names.Labels, n float64) {
	traffic := &o.run().Traffic
	switch {
	case metric == names.MetricRequestPreemptions:
		traffic.Preemptions += int(n)
	case metric == names.MetricTokenUsage && labels[0] == "input":
		traffic.InputTokens += n
	case metric == names.MetricTokenUsage:
		traffic.OutputTokens += n
	}
}

// Responded implements engine.Observer.
func (o *observer) Responded(status int) { increment(&o.active().Traffic.Responses, status) }

// Ended implements engine.Observer.
func (o *observer) Ended(outcome tracker.Outcome) {
	increment(&o.run().Traffic.Requests, string(outcome))
}

// Unparsed implements engine.Observer.
func (o *observer) Unparsed(position envelope.Position) { o.builder.noteUnparsed(position) }

func increment[K comparable](counts *map[K]int, key K) {
	if *counts == nil {
		*counts = map[K]int{}
	}
	(*counts)[key]++
}

// rounded drops the noise of floating-point arithmetic.
func rounded(v float64) float64 { return math.Round(v*1000) / 1000 }
