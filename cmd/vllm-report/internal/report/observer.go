package report

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"time"

	"github.com/otelcol-vllm/otelcol-vllm/internal/engine/stream"
	"github.com/otelcol-vllm/otelcol-vllm/internal/logline/record"
	"github.com/otelcol-vllm/otelcol-vllm/internal/metadata/names"
	"github.com/otelcol-vllm/otelcol-vllm/internal/vllm/syntax"
	"github.com/otelcol-vllm/otelcol-vllm/internal/vllm/tracker"
)

// Of a server with more runs than these, the first and the last are kept. Verdicts count all.
const firstRuns, lastRuns = 10, 190

// observer is the sink of one server, and sorts what it is told into runs.
type observer struct {
	// Sink takes what no report needs.
	stream.Sink
	builder *Builder
	tracked *tracker.Server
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
	// began and status are the tracker's, and summarised is set once that has nothing more to say of the run.
	began      time.Time
	status     tracker.Status
	summarised bool
	peak       *load
	// busy gathers the rounds in which tokens moved.
	busy      step
	arguments map[string]string
	waits     waits
	usage     usage
	// last is the time and position of the latest record that is surely this run's.
	last     time.Time
	position record.Position
	// late are the messages that follow the end, and may be the next run's.
	messages, late messages
}

func (r *run) isOver() bool { return r.status == tracker.Stopped || r.status == tracker.Failed }

// run returns the run that the server is in, up to date.
func (o *observer) run() *run {
	if o.current == nil || o.current.summarised {
		o.openRun()
	}
	r := o.current
	r.began = o.tracked.Run.Began
	r.arguments = o.tracked.Run.Arguments.Settings
	r.status = o.tracked.Status
	r.Version = o.tracked.Version
	r.Model = o.tracked.Model
	r.Role = string(o.tracked.Run.Role)
	r.Group = o.tracked.Group.ID
	return r
}

func (o *observer) openRun() {
	view := o.tracked
	o.server.RunCount++
	next := &run{
		Run:  &Run{Number: o.server.RunCount, Place: o.builder.locate(view.Position)},
		last: view.Now, position: view.Position,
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
	now := o.tracked.Now
	// The pieces of a paste need not be in order.
	if !now.Before(r.last) {
		r.last = now
		r.position = o.tracked.Position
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
	r.Throughput = r.busy.rates()
	r.Arguments = argumentsOf(r.arguments)
	r.Latency = r.latency()
	r.Capacity = r.capacity()
	r.Traffic.InputTokens = math.Round(r.Traffic.InputTokens)
	r.Traffic.OutputTokens = math.Round(r.Traffic.OutputTokens)
	r.sortMessages()
	o.builder.judge(o.server, r.Run)
}

// close completes the server, at the end of its log.
func (o *observer) close() {
	o.current.summarised = false
	if o.current.status != tracker.Starting { // a start's trace has given its end
		o.active()
	}
	o.closeRun(cmp.Or(Outcome(o.current.status), Unknown))
	o.server.Timeline = o.timeline.export(o.local)
	o.server.Resource = o.resource()
}

func (o *observer) resource() map[string]string {
	resource := map[string]string{}
	for _, attribute := range o.tracked.Resource() {
		if attribute.Value != "" {
			resource[attribute.Key] = attribute.Value
		}
	}
	maps.Copy(resource, o.builder.config.Resource)
	return resource
}

// local returns the true time of one on the log's clock, in the log's zone.
func (o *observer) local(t time.Time) time.Time { return o.tracked.Dating.Local(t) }

// Changed implements tracker.Sink.
func (o *observer) Changed(time.Time) { o.run() }

// Reported implements tracker.Sink.
func (o *observer) Reported(e *tracker.Engine, at time.Time) {
	const longestRound = 2 * time.Second
	o.active()
	if e.Index <= o.round.engine || at.Sub(o.round.at).Abs() > longestRound {
		o.countRound()
	}
	o.round = round{at: at, engine: e.Index, load: loadOf(o.tracked.Engines.List)}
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
	r.busy.addIfBusy(o.round.load)
	r.waits.addRound(o.round.load)
	r.usage.addRound(o.round.at, o.round.load)
	o.timeline.add(o.round.at, o.round.load)
	o.round = round{}
}

// Count implements tracker.Sink.
func (o *observer) Count(metric string, _ *tracker.Engine, labels names.Labels, n float64) {
	r := o.run()
	traffic := &r.Traffic
	switch {
	case metric == names.MetricServerTime:
		r.usage.addSeconds(labels[1], n)
	case metric == names.MetricRequestTime:
		r.waits.addSeconds(labels[0], n)
	case metric == names.MetricRequestPreemptions:
		traffic.Preemptions += int(n)
	case metric == names.MetricTokenUsage && labels[0] == "input":
		traffic.InputTokens += n
		traffic.InputLacksHits = labels[1] == "computed"
	case metric == names.MetricTokenUsage:
		traffic.OutputTokens += n
	}
}

// Responded implements tracker.Sink.
func (o *observer) Responded(a syntax.AccessLine, _ time.Time) {
	if a.IsQuiet() {
		return
	}
	r := o.active()
	increment(&r.Traffic.Responses, a.Status)
	r.waits.addResponse(a)
}

// Timed implements tracker.Sink.
func (o *observer) Timed(d tracker.Duration) { o.run().waits.addDuration(d) }

// Ended implements tracker.Sink.
func (o *observer) Ended(request *tracker.Request) {
	r := o.run()
	increment(&r.Traffic.Requests, string(request.Outcome))
	r.waits.addRequest(request)
}

// Record implements stream.Sink.
func (o *observer) Record(kind tracker.RecordKind) {
	if kind == tracker.UnparsedRecord {
		o.builder.noteUnparsed(o.tracked.Position)
	}
}

// put makes the map if there is none.
func put[K comparable, V any](m *map[K]V, key K, value V) {
	if *m == nil {
		*m = map[K]V{}
	}
	(*m)[key] = value
}

func increment[K comparable](counts *map[K]int, key K) { put(counts, key, (*counts)[key]+1) }

// rounded drops the noise of floating-point arithmetic.
func rounded(v float64) float64 { return math.Round(v*1000) / 1000 }
