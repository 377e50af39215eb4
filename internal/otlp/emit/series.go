package emit

import (
	"slices"
	"time"

	"github.com/otelcol-vllm/otelcol-vllm/internal/limit"
	"github.com/otelcol-vllm/otelcol-vllm/internal/metadata/names"
	"github.com/otelcol-vllm/otelcol-vllm/internal/vllm/syntax"
	"github.com/otelcol-vllm/otelcol-vllm/internal/vllm/tracker"
)

var recordKinds = [tracker.NumRecordKinds]string{"stats", "request", "access", "lifecycle", "error", "other", "unparsed"}

// key identifies a series. An empty field is an absent attribute.
type key struct {
	Metric, Model string `json:",omitzero"`
	// Engine is the engine's index plus one.
	Engine, Status int          `json:",omitzero"`
	Labels         names.Labels `json:",omitzero"`
}

// value is a counter's total, or a histogram's sum and buckets.
type value struct {
	Sum     float64
	Buckets []uint64 `json:",omitzero"`
}

// series is a counter or a histogram, and what was last sent of it.
type series struct {
	key
	Total, Sent   value
	Start, SentAt time.Time `json:",omitzero"`
	// FailedAt is when a series of failures last grew.
	FailedAt time.Time `json:",omitzero"`
	// listed is set while the series is in the emitter's list of those that have changed.
	listed bool
}

// Totals is what an emitter has counted and sent.
type Totals struct {
	Series []*series
	// Records holds counts that have not been added to their series yet, which spares each record a look-up.
	Records [tracker.NumRecordKinds]int
	// Dirty is set if a total has changed since points were last written.
	Dirty bool
	// Epoch is where new series start, if not at the server's first record.
	Epoch time.Time `json:",omitzero"`
	// Gauges is what was last sent of each gauge, with the log's timestamps.
	Gauges []*series
	// Responses numbers those that can be sampled.
	Responses uint64
	UIDs      uids                 `json:",omitzero"`
	Diagnoses map[string]diagnosis `json:",omitzero"`
}

// key names a series of the current model. The engine is nil for one of the whole server.
func (e *Emitter) key(metric string, engine *tracker.Engine, labels names.Labels) key {
	return key{Metric: metric, Model: e.server.Model, Engine: engineNumber(engine), Labels: labels}
}

func engineNumber(engine *tracker.Engine) int {
	if engine == nil {
		return 0
	}
	return engine.Index - syntax.AllEngines
}

func (e *Emitter) reindex() {
	clear(e.hot[:])
	e.index = make(map[key]*series, len(e.totals.Series)+len(e.totals.Gauges))
	for _, s := range slices.Concat(e.totals.Series, e.totals.Gauges) {
		e.index[s.key] = s
	}
	e.forgetChanges()
	e.byModel = map[string][]*series{}
	for _, s := range e.totals.Series {
		e.byModel[s.Model] = append(e.byModel[s.Model], s)
		if s.changed() {
			e.noteChange(s)
		}
	}
}

func (e *Emitter) noteChange(s *series) {
	if !s.listed {
		s.listed = true
		e.changed = append(e.changed, s)
	}
}

func (e *Emitter) forgetChanges() {
	for _, s := range e.changed {
		s.listed = false
	}
	e.changed = e.changed[:0]
}

// series returns nil if there is no room for a new one.
func (e *Emitter) series(k *key) *series {
	if s := e.index[*k]; s != nil {
		return s
	}
	if len(e.totals.Series) >= limit.MaxSeries && !e.retire() {
		e.Skipped(limit.Series)
		return nil
	}
	s := &series{key: *k}
	if bounds := names.Metrics[k.Metric].Bounds; bounds != nil {
		s.Total.Buckets = make([]uint64, len(bounds)+1)
		s.Sent.Buckets = make([]uint64, len(bounds)+1)
	}
	e.totals.Series = append(e.totals.Series, s)
	e.byModel[k.Model] = append(e.byModel[k.Model], s)
	e.index[*k] = s
	return s
}

// addOften is add for a series of the current model that has at most two labels, as those of the frequent lines do.
// Hashing a key costs more than parsing its line, and nearly all lines count towards a few series.
func (e *Emitter) addOften(metric string, engine, status int, first, second string, n float64) {
	if !e.Metrics {
		return
	}
	slot := len(metric) + len(first) + 3*len(second) + status + engine
	if first != "" {
		slot += int(first[0])
	}
	hot := &e.hot[uint(slot)%uint(len(e.hot))]
	s := *hot
	if s == nil || s.Status != status || s.Engine != engine || s.Labels[0] != first || s.Labels[1] != second || s.Metric != metric || s.Model != e.server.Model {
		*hot = e.add(key{metric, e.server.Model, engine, status, names.Labels{first, second}}, n)
		return
	}
	e.grow(s, n)
}

// retire drops the series of models that are no longer served, once their totals have been sent.
func (e *Emitter) retire() bool {
	served := len(e.byModel[""]) + len(e.byModel[e.server.Model])
	// Nothing could go if all are in use or unsent, and the search would be repeated for each new series.
	if served >= len(e.totals.Series) || len(e.changed) >= len(e.totals.Series) {
		return false
	}
	before := len(e.totals.Series)
	e.totals.Series = slices.DeleteFunc(e.totals.Series, func(s *series) bool { return e.isFormer(s) && !s.changed() })
	e.totals.Epoch = e.onSeriesClock(e.server.Now)
	e.reindex()
	for _, s := range e.totals.Series { // what is left is not worth another search until it has been sent
		e.noteChange(s)
	}
	return len(e.totals.Series) < before
}

func (e *Emitter) isFormer(s *series) bool {
	return s.Model != e.server.Model && s.Metric != names.MetricServerStarts && s.Metric != names.MetricLogRecords
}

func (s *series) changed() bool {
	return s.SentAt.IsZero() || s.Total.Sum != s.Sent.Sum || !slices.Equal(s.Total.Buckets, s.Sent.Buckets)
}

// add returns the series that it added to, or nil.
func (e *Emitter) add(k key, n float64) *series {
	if !e.Metrics {
		return nil
	}
	s := e.series(&k)
	if s != nil {
		e.grow(s, n)
	}
	return s
}

func (e *Emitter) grow(s *series, n float64) {
	if !e.server.Dating.Past {
		s.Total.Sum += n
	}
	e.noteChange(s)
	e.totals.Dirty = true
}

// CountFrom makes new series start at a time, because nothing before it is counted.
func (e *Emitter) CountFrom(at time.Time) { e.totals.Epoch = at }

// countFailure adds a death, and notes its time.
func (e *Emitter) countFailure(labels names.Labels, at time.Time) {
	if s := e.add(e.key(names.MetricServerFailures, nil, labels), 1); s != nil {
		s.FailedAt = e.alertTime(at)
	}
}

// alertTime dates what was read as it happened by the Collector's clock, so that a zone that is not known loses no page.
func (e *Emitter) alertTime(at time.Time) time.Time {
	at = e.server.Dating.Instant(at)
	if e.LogTime {
		return at
	}
	at = at.Add(-e.server.Dating.Ahead)
	if now := e.Outbox.Observed; e.server.Live || at.After(now) {
		return now
	}
	return at
}

func (e *Emitter) observe(k key, took time.Duration) {
	if !e.Metrics || e.server.Dating.Past {
		return
	}
	if s := e.series(&k); s != nil {
		bucket, _ := slices.BinarySearch(names.Metrics[k.Metric].Bounds, took.Seconds())
		s.Total.Buckets[bucket]++
		e.grow(s, took.Seconds())
	}
}

// tally moves the record counts into their series. `unparsed` is there from the start, for alerts.
func (e *Emitter) tally() {
	for kind, n := range e.totals.Records {
		if n > 0 || tracker.RecordKind(kind) == tracker.UnparsedRecord {
			e.add(key{Metric: names.MetricLogRecords, Labels: names.Labels{recordKinds[kind]}}, float64(n))
		}
	}
	clear(e.totals.Records[:])
	e.totals.Dirty = false
}
