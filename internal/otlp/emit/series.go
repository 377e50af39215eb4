package emit

import (
	"slices"
	"time"

	"github.com/otelcol-vllm/otelcol-vllm/internal/limit"
	"github.com/otelcol-vllm/otelcol-vllm/internal/metadata/names"
	"github.com/otelcol-vllm/otelcol-vllm/internal/state"
	"github.com/otelcol-vllm/otelcol-vllm/internal/vllm/syntax"
	"github.com/otelcol-vllm/otelcol-vllm/internal/vllm/tracker"
)

// RecordKind indexes the values of `vllm.record.kind`. The numbers are part of the stored format.
type RecordKind uint8

// The kinds.
const (
	StatsRecord RecordKind = iota
	RequestRecord
	AccessRecord
	LifecycleRecord
	ErrorRecord
	OtherRecord
	UnparsedRecord
	numRecordKinds
)

var recordKinds = [numRecordKinds]string{"stats", "request", "access", "lifecycle", "error", "other", "unparsed"}

// key identifies a series. An empty field is an absent attribute.
type key struct {
	metric, model string
	// engine is the engine's index plus one.
	engine, status int
	labels         names.Labels
}

// value is a counter's total, or a histogram's sum and buckets.
type value struct {
	sum     float64
	buckets []uint64
}

// series is a counter or a histogram, and what was last sent of it.
type series struct {
	key
	total, sent   value
	start, sentAt time.Time
	// failedAt is when a series of failures last grew.
	failedAt time.Time
	// listed is set while the series is in the emitter's list of those that have changed.
	listed bool
}

// totals is what an emitter has counted and sent.
type totals struct {
	series []*series
	// records holds counts that have not been added to their series yet, which spares each record a look-up.
	records [numRecordKinds]int
	// dirty is set if a total has changed since points were last written.
	dirty bool
	// epoch is where new series start, if not at the server's first record.
	epoch time.Time
	// gauges is what was last sent of each gauge, with the log's timestamps.
	gauges []*series
	// responses numbers those that can be sampled.
	responses uint64
	uids      state.UIDs
}

// key names a series of the current model. The engine is nil for one of the whole server.
func (e *Emitter) key(metric string, engine *tracker.Engine, labels names.Labels) key {
	return key{metric: metric, model: e.server.Model, engine: engineNumber(engine), labels: labels}
}

func engineNumber(engine *tracker.Engine) int {
	if engine == nil {
		return 0
	}
	return engine.Index - syntax.AllEngines
}

func (e *Emitter) reindex() {
	clear(e.hot[:])
	e.index = make(map[key]*series, len(e.totals.series)+len(e.totals.gauges))
	for _, s := range slices.Concat(e.totals.series, e.totals.gauges) {
		e.index[s.key] = s
	}
	e.forgetChanges()
	e.byModel = map[string][]*series{}
	for _, s := range e.totals.series {
		e.byModel[s.model] = append(e.byModel[s.model], s)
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
	if len(e.totals.series) >= limit.MaxSeries && !e.retire() {
		e.Skipped(limit.Series)
		return nil
	}
	s := &series{key: *k}
	if bounds := names.Metrics[k.metric].Bounds; bounds != nil {
		s.total.buckets = make([]uint64, len(bounds)+1)
		s.sent.buckets = make([]uint64, len(bounds)+1)
	}
	e.totals.series = append(e.totals.series, s)
	e.byModel[k.model] = append(e.byModel[k.model], s)
	e.index[*k] = s
	return s
}

// addOften is add for a series of the current model that has at most two labels, as those of the frequent lines do.
// Hashing a key costs more than parsing its line, and nearly all lines count towards a few series.
func (e *Emitter) addOften(metric string, engine, status int, first, second string, n float64) {
	if !e.Metrics {
		return
	}
	hot := &e.hot[uint(len(metric)+len(first)+3*len(second)+status+engine)%uint(len(e.hot))]
	s := *hot
	if s == nil || s.status != status || s.engine != engine || s.labels[0] != first || s.labels[1] != second || s.metric != metric || s.model != e.server.Model {
		*hot = e.add(key{metric, e.server.Model, engine, status, names.Labels{first, second}}, n)
		return
	}
	e.grow(s, n)
}

// retire drops the series of models that are no longer served, once their totals have been sent.
func (e *Emitter) retire() bool {
	served := len(e.byModel[""]) + len(e.byModel[e.server.Model])
	// Nothing could go if all are in use or unsent, and the search would be repeated for each new series.
	if served >= len(e.totals.series) || len(e.changed) >= len(e.totals.series) {
		return false
	}
	before := len(e.totals.series)
	e.totals.series = slices.DeleteFunc(e.totals.series, func(s *series) bool { return e.isFormer(s) && !s.changed() })
	e.totals.epoch = e.onSeriesClock(e.server.Now)
	e.reindex()
	for _, s := range e.totals.series { // what is left is not worth another search until it has been sent
		e.noteChange(s)
	}
	return len(e.totals.series) < before
}

func (e *Emitter) isFormer(s *series) bool {
	return s.model != e.server.Model && s.metric != names.MetricServerStarts && s.metric != names.MetricLogRecords
}

func (s *series) changed() bool {
	return s.sentAt.IsZero() || s.total.sum != s.sent.sum || !slices.Equal(s.total.buckets, s.sent.buckets)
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
	if !e.dating.Past {
		s.total.sum += n
	}
	e.noteChange(s)
	e.totals.dirty = true
}

// CountFrom makes new series start at a time, because nothing before it is counted.
func (e *Emitter) CountFrom(at time.Time) { e.totals.epoch = at }

// countFailure adds a death, and notes its time. One that was read as it happened
// is dated by the Collector, so that a zone that is not known loses no page.
func (e *Emitter) countFailure(labels names.Labels, at time.Time) {
	k := e.key(names.MetricServerFailures, nil, labels)
	s := e.add(k, 1)
	if s == nil {
		return
	}
	s.failedAt = e.dating.Instant(at)
	if e.LogTime {
		return
	}
	s.failedAt = s.failedAt.Add(-e.dating.Ahead)
	if now := e.Outbox.Observed; e.Live || s.failedAt.After(now) {
		s.failedAt = now
	}
}

func (e *Emitter) observe(k key, took time.Duration) {
	if !e.Metrics || e.dating.Past {
		return
	}
	if s := e.series(&k); s != nil {
		bucket, _ := slices.BinarySearch(names.Metrics[k.metric].Bounds, took.Seconds())
		s.total.buckets[bucket]++
		e.grow(s, took.Seconds())
	}
}

// tally moves the record counts into their series. `unparsed` is there from the start, for alerts.
func (e *Emitter) tally() {
	for kind, n := range e.totals.records {
		if n > 0 || RecordKind(kind) == UnparsedRecord {
			e.add(key{metric: names.MetricLogRecords, labels: names.Labels{recordKinds[kind]}}, float64(n))
		}
	}
	clear(e.totals.records[:])
	e.totals.dirty = false
}
