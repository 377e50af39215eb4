package emit

import (
	"slices"
	"time"

	"github.com/otelcol-vllm/otelcol-vllm/internal/limit"
	"github.com/otelcol-vllm/otelcol-vllm/internal/metadata/names"
	"github.com/otelcol-vllm/otelcol-vllm/internal/text/scan"
	"github.com/otelcol-vllm/otelcol-vllm/internal/vllm/tracker"
)

// With the log's timestamps, points are written as the log goes. Headers have
// whole seconds, so a series that changes twice in one moves on a millisecond.

// Reported writes the points of a stats line.
func (e *Emitter) Reported(engine *tracker.Engine, at time.Time) {
	if !e.Metrics || !e.LogTime {
		return
	}
	e.sampleSeries(at)
	e.engineGauges(engine, func(k key, figure float64) { e.sampleGauge(k, figure, at) })
	e.sampleServer(at)
}

// Changed writes all points but those of a stats line.
func (e *Emitter) Changed(at time.Time) {
	if !e.Metrics || !e.LogTime {
		return
	}
	if at.After(e.server.Now) { // the end of a run from before the clock stepped back
		at = e.server.Now
	}
	e.sampleSeries(at)
	e.sampleServer(at)
}

func (e *Emitter) sampleServer(at time.Time) {
	if model := scan.Some(e.server.Model); e.gaugesOf != model {
		e.gaugesOf = model
		e.endFormerGauges(at)
	}
	e.serverGauges(func(k key, figure float64) { e.sampleGauge(k, figure, at) })
}

// flags are the gauges that say what holds now. A start is under way before it names its model, and must not stay so under the old name.
var flags = []string{names.MetricServerStatus, names.MetricConditionActive, names.MetricServerAsleep}

// endFormerGauges clears the flags of other models. It forgets their gauges once no point could collide with their last.
func (e *Emitter) endFormerGauges(at time.Time) {
	for _, s := range e.totals.Gauges {
		if s.Sent.Sum != 0 && e.isFormer(s) && slices.Contains(flags, s.Metric) {
			e.sampleGauge(s.key, 0, at)
		}
	}
	crowded := len(e.totals.Gauges) > limit.MaxSeries/8
	e.totals.Gauges = slices.DeleteFunc(e.totals.Gauges, func(s *series) bool {
		old := crowded || at.Sub(s.SentAt) > time.Minute
		if !old || !e.isFormer(s) {
			return false
		}
		delete(e.index, s.key)
		return true
	})
}

// Sync writes the totals that have changed since the last stats line.
func (e *Emitter) Sync() {
	if e.totals.Dirty {
		e.Changed(e.server.Now)
	}
}

// Rewound lets points follow the log's clock back. A series cannot have a
// point from before its start, so one that started later starts again.
func (e *Emitter) Rewound(to time.Time) {
	if !e.Metrics || !e.LogTime {
		return
	}
	e.Sync()
	e.totals.Gauges = nil
	if e.startOf(e.server.Now).After(to) {
		e.totals.Series = nil
		e.totals.Epoch = to
	}
	for _, s := range e.totals.Series {
		s.SentAt = to.Add(-time.Millisecond)
	}
	e.reindex()
}

// sampleSeries writes the series that have changed, and again those of the model that is served.
func (e *Emitter) sampleSeries(at time.Time) {
	e.tally()
	for _, list := range [][]*series{e.byModel[""], e.byModel[e.server.Model], e.changed} {
		for _, s := range list {
			e.sampleOne(s, at)
		}
	}
	e.forgetChanges()
}

func (e *Emitter) sampleOne(s *series, at time.Time) {
	if s.SentAt.IsZero() {
		e.beginSeries(s, at)
	}
	due := at.After(s.SentAt) && !e.isFormer(s)
	if due || s.changed() {
		e.write(s, after(s.SentAt, at))
	}
}

// beginSeries writes a zero before a series' first value, since a back end sees an increase only between two points.
func (e *Emitter) beginSeries(s *series, at time.Time) {
	s.Start = e.startOf(at)
	if e.Delta || s.Total.Sum == 0 {
		return
	}
	lead := min(max(at.Sub(s.Start), time.Millisecond), time.Second)
	zeroAt := at.Add(-lead)
	if zeroAt.Before(s.Start) {
		s.Start = zeroAt
	}
	e.writeValue(s, s.Sent, zeroAt)
}

func (e *Emitter) sampleGauge(k key, figure float64, at time.Time) {
	s := e.index[k]
	if s == nil {
		s = &series{key: k}
		e.totals.Gauges = append(e.totals.Gauges, s)
		e.index[k] = s
	}
	if at.After(s.SentAt) || figure != s.Sent.Sum {
		s.SentAt = after(s.SentAt, at)
		s.Sent.Sum = figure
		e.writeGauge(k, figure, s.SentAt)
	}
}
