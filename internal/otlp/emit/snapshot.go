package emit

import (
	"github.com/otelcol-vllm/otelcol-vllm/internal/metadata/names"
	"github.com/otelcol-vllm/otelcol-vllm/internal/state"
	"github.com/otelcol-vllm/otelcol-vllm/internal/vllm/tracker"
)

// Snapshot returns the stored form of the totals. It is valid until the emitter is used again.
func (e *Emitter) Snapshot() state.Totals {
	t := &e.totals
	return state.Totals{
		Series: state.Each(t.series, (*series).snapshot), Gauges: state.Each(t.gauges, (*series).snapshot),
		Records: t.records, Dirty: t.dirty, Epoch: t.epoch, Responses: t.responses, UIDs: t.uids,
	}
}

// Restore returns the emitter of a server. It carries on from a snapshot, which may be empty.
func Restore(o *Options, identity Identity, server *tracker.View, dating *Dating, t *state.Totals) *Emitter {
	e := &Emitter{Options: o, server: server, dating: dating, identity: identity}
	e.totals = totals{
		series: state.Each(t.Series, restoreSeries), gauges: state.Each(t.Gauges, restoreSeries),
		records: t.Records, dirty: t.Dirty, epoch: t.Epoch, responses: t.Responses, uids: t.UIDs,
	}
	e.reindex()
	return e
}

func (s *series) snapshot() state.Series {
	return state.Series{
		Metric: s.metric, Model: s.model, Engine: s.engine, Status: s.status,
		A: s.labels[0], B: s.labels[1], C: s.labels[2], D: s.labels[3],
		Total: state.Value{Sum: s.total.sum, Buckets: s.total.buckets},
		Sent:  state.Value{Sum: s.sent.sum, Buckets: s.sent.buckets},
		Start: s.start, SentAt: s.sentAt, FailedAt: s.failedAt,
	}
}

func restoreSeries(s state.Series) *series {
	return &series{
		key:   key{metric: s.Metric, model: s.Model, engine: s.Engine, status: s.Status, labels: names.Labels{s.A, s.B, s.C, s.D}},
		total: value{sum: s.Total.Sum, buckets: s.Total.Buckets},
		sent:  value{sum: s.Sent.Sum, buckets: s.Sent.Buckets},
		start: s.Start, sentAt: s.SentAt, failedAt: s.FailedAt,
	}
}
