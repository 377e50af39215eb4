package engine

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/cespare/xxhash/v2"
	"go.opentelemetry.io/collector/pdata/pcommon"

	"github.com/otelcol-vllm/otelcol-vllm/internal/logline/envelope"
	"github.com/otelcol-vllm/otelcol-vllm/internal/logline/record"
	"github.com/otelcol-vllm/otelcol-vllm/internal/logline/stamp"
	"github.com/otelcol-vllm/otelcol-vllm/internal/metadata/names"
	"github.com/otelcol-vllm/otelcol-vllm/internal/otlp/emit"
	"github.com/otelcol-vllm/otelcol-vllm/internal/vllm/syntax"
	"github.com/otelcol-vllm/otelcol-vllm/internal/vllm/tracker"
)

// Observer follows one server in the order of its log, for a front end that sums the log up.
//
// Text reaches it only as the events and spans that would be exported. What
// comes with every request or stats line reaches it as figures, which cost no pdata.
type Observer interface {
	// Sent takes events and spans, and the position of the record behind them.
	Sent(batches *emit.Batches, position envelope.Position)
	// Recurred counts a traceback, a warning or an error. It follows Sent for the first with its key, and comes alone for repeats.
	Recurred(key uint64, count int)
	// Knows reports whether the run has had a message with this key, whose repeats then need no redaction.
	Knows(key uint64) bool
	// Changed follows any change of the server's state.
	Changed()
	// Reported takes the figures of a stats line.
	Reported(engine *tracker.Engine, at time.Time)
	// Counted takes what would be added to a counter.
	Counted(metric string, labels names.Labels, n float64)
	// Responded takes the status of a response that is no successful probe.
	Responded(status int)
	// Ended takes the outcome of a request that the log names.
	Ended(outcome tracker.Outcome)
	// Unparsed is told of a record that began like a known message and did not fit.
	Unparsed(position envelope.Position)
}

// Observed is what an observer may read of its server, at any time.
type Observed struct {
	*tracker.View
	Resource func() pcommon.Map
	// Zone is that of the log, and Instant turns a time on its clock into the true one.
	Zone    func() *time.Location
	Instant func(time.Time) time.Time
}

// Observe gives each server an observer, which takes the place of the outbox.
// The engine must be new, and be wired for traces and logs but not for metrics.
func (e *Engine) Observe(observer func(Observed) Observer) {
	e.observer = observer
	e.parser.Details = false
}

// LineAt is Line for a front end that keeps positions. The time is zero unless a wrapper that was taken off earlier gave one.
func (s *Source) LineAt(text []byte, cut bool, at time.Time, position envelope.Position) {
	s.engine.line = envelope.Line{Text: text, Cut: cut, Position: position}
	if !at.IsZero() {
		s.engine.line.Stamp = stamp.Of(at)
	}
	s.decode(&s.engine.line)
}

// relay stands between a tracker and its emitter, and tells an observer what passes.
type relay struct {
	*emit.Emitter
	server   *tracker.Server
	observer Observer
	// moments are a start's latest, newest last. One that breaks off is known to have ended only some records later.
	moments []moment
}

// moment is a time in the log, and the last record that bore it.
type moment struct {
	at       time.Time
	position envelope.Position
}

// noteMoment is about the record that was applied last.
func (r *relay) noteMoment() {
	const mostMoments = 64
	if n := len(r.moments); n > 0 && r.moments[n-1].at.Equal(r.server.Now) {
		r.moments = r.moments[:n-1]
	} else if n == mostMoments {
		r.moments = slices.Delete(r.moments, 0, 1)
	}
	r.moments = append(r.moments, moment{r.server.Now, r.server.Position})
}

// positionAt is zero for the time of the record in hand, and for one that has been forgotten.
func (r *relay) positionAt(at time.Time) envelope.Position {
	for _, m := range slices.Backward(r.moments) {
		if m.at.Equal(at) && !at.Equal(r.server.Now) {
			return m.position
		}
	}
	return envelope.Position{}
}

func (st *stream) relayed() *relay {
	if st.relay == nil {
		observed := Observed{View: &st.server.View, Resource: st.emitter.ResourceAttributes, Zone: st.source.Zone, Instant: st.source.dating.Instant}
		st.relay = &relay{Emitter: st.emitter, server: st.server, observer: st.engine.observer(observed)}
		st.server.SetSink(st.relay)
	}
	return st.relay
}

// observeRecord comes before a record is applied.
func (st *stream) observeRecord(rec *record.Record) {
	r := st.relayed()
	st.blocks.Mark(st.server.Position)
	if st.server.Status == tracker.Starting {
		r.noteMoment()
	}
	st.server.Position = rec.Position
	if st.engine.message.Kind == syntax.Unparsed {
		r.observer.Unparsed(rec.Position)
	}
}

// observeBlock passes on a warning or an error. One with a traceback is left to the tracker, which tells a death from its echoes.
func (st *stream) observeBlock(b *record.Block) {
	if len(b.Chain) > 0 || !b.Own {
		return
	}
	r := st.relayed()
	key := WordingKey(b.Lead) + uint64(b.Line)<<8 + uint64(b.Level)
	if !r.observer.Knows(key) {
		st.forwardBlock(b)
		r.send(b.Position)
	}
	r.observer.Recurred(key, 1)
}

// WordingKey is the same for texts that differ only in the words that hold a digit, such as figures, ranks and ids.
func WordingKey(text string) uint64 {
	var wording xxhash.Digest
	wording.Reset()
	for word := range strings.FieldsSeq(text) {
		if !strings.ContainsAny(word, "0123456789") {
			_, _ = wording.WriteString(word) // a hash takes anything
		}
	}
	return wording.Sum64()
}

// send hands over what the emitter has written. Without a position, that is about the record in hand.
func (r *relay) send(position envelope.Position) {
	var batches emit.Batches
	r.Outbox.MoveTo(&batches)
	if !batches.Empty() {
		r.observer.Sent(&batches, cmp.Or(position, r.server.Position))
	}
}

func (r *relay) Reported(e *tracker.Engine, at time.Time) { r.observer.Reported(e, at) }
func (r *relay) Changed(time.Time)                        { r.observer.Changed() }
func (r *relay) Ended(request *tracker.Request)           { r.observer.Ended(request.Outcome) }
func (*relay) Received(*tracker.Request)                  {}
func (*relay) Timed(tracker.Duration)                     {}

func (r *relay) Count(metric string, _ *tracker.Engine, labels names.Labels, n float64) {
	r.observer.Counted(metric, labels, n)
}

func (r *relay) Responded(a syntax.AccessLine, _ time.Time) {
	if !a.IsQuiet() {
		r.observer.Responded(a.Status)
	}
}

func (r *relay) Starting(at time.Time) {
	r.Emitter.Starting(at)
	r.send(r.server.Position)
}

func (r *relay) Ready(at time.Time) {
	r.Emitter.Ready(at)
	r.send(r.server.Position)
}

func (r *relay) Stopped(at time.Time) {
	r.Emitter.Stopped(at)
	r.send(r.server.Position)
}

func (r *relay) Failed(f *tracker.Failure) {
	r.Emitter.Failed(f)
	if f.Cause != nil {
		r.send(cmp.Or(f.Cause.Position, f.Position))
		return
	}
	r.send(f.Position)
}

func (r *relay) StartEnded(at time.Time, f *tracker.Failure) {
	r.Emitter.StartEnded(at, f)
	r.send(r.positionAt(at))
}

func (r *relay) Exception(x *tracker.Exception, first bool) {
	r.Emitter.Exception(x, first)
	r.send(x.Position)
	r.observer.Recurred(x.Key, x.Count)
}

func (r *relay) Found(f *tracker.Finding) {
	r.Emitter.Found(f)
	r.send(f.Position)
}

func (r *relay) Condition(c *tracker.ConditionChange) {
	r.Emitter.Condition(c)
	r.send(r.server.Position)
}
