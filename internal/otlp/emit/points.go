package emit

import (
	"math"
	"time"

	"go.opentelemetry.io/collector/pdata/pcommon"
	"go.opentelemetry.io/collector/pdata/pmetric"

	"github.com/otelcol-vllm/otelcol-vllm/internal/metadata/names"
)

func (e *Emitter) define(m pmetric.Metric, name string) {
	declared := names.Metrics[name]
	m.SetName(name)
	m.SetUnit(declared.Unit)
	m.SetDescription(declared.Description)
	temporality := pmetric.AggregationTemporalityCumulative
	if e.Delta {
		temporality = pmetric.AggregationTemporalityDelta
	}
	switch declared.Kind {
	case names.Counter:
		m.SetEmptySum().SetIsMonotonic(true)
		m.Sum().SetAggregationTemporality(temporality)
	case names.Histogram:
		m.SetEmptyHistogram().SetAggregationTemporality(temporality)
	default:
		m.SetEmptyGauge()
	}
}

func (k *key) label(attrs pcommon.Map) {
	declared := names.Metrics[k.Metric]
	attrs.EnsureCapacity(4)
	putStr(attrs, names.AttrGenAIRequestModel, k.Model)
	if k.Engine > 0 {
		attrs.PutInt(names.AttrEngineIndex, int64(k.Engine-1))
	}
	for i, name := range declared.Labels {
		putStr(attrs, name, k.Labels[i])
	}
	if k.Status != 0 {
		attrs.PutInt(names.AttrHTTPResponseStatusCode, int64(k.Status))
	}
	if declared.Kind == names.Histogram {
		attrs.PutStr(names.AttrGenAIProviderName, provider)
	}
}

func (k *key) bytes() int {
	size := len(k.Model)
	for _, label := range k.Labels {
		size += len(label)
	}
	return size
}

func (e *Emitter) wants(metric string) bool { return !e.Off[metric] && !e.currentResource().noMetrics }

func (e *Emitter) writeGauge(k key, figure float64, at time.Time) {
	if !e.wants(k.Metric) {
		return
	}
	point := e.metric(k.Metric, k.bytes()).Gauge().DataPoints().AppendEmpty()
	point.SetTimestamp(e.pointTime(at))
	k.label(point.Attributes())
	if names.Metrics[k.Metric].Kind == names.IntGauge {
		point.SetIntValue(int64(figure))
	} else {
		point.SetDoubleValue(figure)
	}
}

// write sends a series' total, or with deltas what it has gained.
func (e *Emitter) write(s *series, at time.Time) {
	e.writeValue(s, s.Total, at)
	if !s.FailedAt.IsZero() {
		k := s.key
		k.Metric = names.MetricServerLastFailureTime
		e.writeGauge(k, float64(s.FailedAt.Unix()), at)
	}
	s.Sent.Sum = s.Total.Sum
	copy(s.Sent.Buckets, s.Total.Buckets)
}

func (e *Emitter) writeValue(s *series, total value, at time.Time) {
	start := s.Start
	var base value
	if e.Delta {
		base = s.Sent
		if !s.SentAt.IsZero() {
			start = s.SentAt
		}
	}
	s.SentAt = at
	if !e.wants(s.Metric) {
		return
	}
	m := e.metric(s.Metric, s.bytes())
	if m.Type() == pmetric.MetricTypeSum {
		point := m.Sum().DataPoints().AppendEmpty()
		point.SetStartTimestamp(e.pointTime(start))
		point.SetTimestamp(e.pointTime(at))
		// The total keeps its fraction, so rounding never adds up.
		point.SetIntValue(whole(total.Sum) - whole(base.Sum))
		s.label(point.Attributes())
		return
	}
	point := m.Histogram().DataPoints().AppendEmpty()
	point.SetStartTimestamp(e.pointTime(start))
	point.SetTimestamp(e.pointTime(at))
	point.SetSum(total.Sum - base.Sum)
	point.ExplicitBounds().FromRaw(names.Metrics[s.Metric].Bounds)
	for i, n := range total.Buckets {
		if e.Delta {
			n -= base.Buckets[i]
		}
		point.BucketCounts().Append(n)
		point.SetCount(point.Count() + n)
	}
	s.label(point.Attributes())
}

func whole(total float64) int64 { return int64(math.Round(min(total, 1<<62))) }

// startOf is where a new series starts: at the server's first record, which a
// second reading of the same log finds again, so that it continues the same series.
func (e *Emitter) startOf(at time.Time) time.Time {
	start := e.totals.Epoch
	if start.IsZero() {
		start = e.onSeriesClock(e.server.First)
	}
	if start.IsZero() || start.After(at) {
		return at
	}
	return start
}
