package engine

import (
	"slices"
	"time"

	"github.com/otelcol-vllm/otelcol-vllm/internal/limit"
	"github.com/otelcol-vllm/otelcol-vllm/internal/logline/record"
	"github.com/otelcol-vllm/otelcol-vllm/internal/logline/stamp"
	"github.com/otelcol-vllm/otelcol-vllm/internal/otlp/emit"
	"github.com/otelcol-vllm/otelcol-vllm/internal/state"
	"github.com/otelcol-vllm/otelcol-vllm/internal/vllm/syntax"
	"github.com/otelcol-vllm/otelcol-vllm/internal/vllm/trust"
)

// Nothing is exported until a record proves the writer to be vLLM: any uvicorn
// application prints the same access lines. Those wait here, with the lines
// that come before the log's first time.

// stage is how far a stream has come.
type stage uint8

const (
	// unknown has printed nothing that only vLLM prints.
	unknown stage = iota
	// proven is vLLM, and waits for a record with a time.
	proven
	// started gives its records to the tracker.
	started
)

const (
	mostEarly      = 256
	mostEarlyBytes = 2048
)

// earlyRecord is a record from before the stream started.
type earlyRecord struct {
	record  record.Record
	wrapper stamp.Stamp
}

// snapshot keeps nothing of an access line but what would be exported. It may be another application's, tokens and all.
func (r earlyRecord) snapshot() state.EarlyRecord {
	var m syntax.Message
	syntax.Parser{}.Parse(r.record.Text, false, &m)
	if text, ok := m.Bare(); ok {
		r.record.Text = text
		r.record.Traceback = nil
	}
	return state.EarlyRecord{Record: r.record.Snapshot(), Wrapper: state.Stamp(r.wrapper)}
}

// admit reports whether the stream has now started, and the record is to be handled.
func (st *stream) admit(rec *record.Record, wrapper stamp.Stamp) bool {
	m := &st.engine.message
	probe := m.Kind == syntax.Access && m.Access.IsQuiet()
	if trust.ProvesVLLM(rec, m) {
		st.stage = proven
	}
	if st.stage == proven {
		st.source.foreignRecords = -1
		if st.startAt(rec, wrapper) {
			return st.stage == started
		}
	} else if st.source.foreignRecords >= 0 && !probe {
		st.source.foreignRecords++
	}
	switch {
	case probe:
		st.countEarly(m.Access)
	case len(rec.Text) > mostEarlyBytes:
	case st.stage == proven, m.Kind == syntax.Access, m.Kind == syntax.Ready:
		if len(st.early) >= mostEarly {
			st.dropOlderEarly()
		}
		st.early = append(st.early, earlyRecord{rec.Clone(), wrapper})
	}
	return false
}

// startAt starts the stream before a record, unless it is worth waiting for one with a time.
func (st *stream) startAt(rec *record.Record, wrapper stamp.Stamp) bool {
	first := st.resolve(st.stampOf(rec, wrapper))
	if first.IsZero() {
		canWait := !st.source.reading.Live && len(st.early) < mostEarly && len(rec.Text) <= mostEarlyBytes
		if canWait && !st.engine.message.HoldsContent() { // what waits can be saved
			return false
		}
		first = st.source.reading.Written
	}
	held := rec.Clone()
	st.start(first)
	*rec = held
	st.parse(rec)
	return true
}

func (st *stream) countEarly(a syntax.AccessLine) {
	if st.engine.observer != nil {
		st.relayed().Responded(a, time.Time{})
	}
	st.emitter.CountResponse(a)
	st.emitter.Record(emit.AccessRecord)
}

// dropOlderEarly makes room. The older access lines keep their place in the counters, and lose only their events.
func (st *stream) dropOlderEarly() {
	var m syntax.Message
	for _, early := range st.early[:mostEarly/2] {
		st.engine.parser.Parse(early.record.Text, false, &m)
		if m.Kind == syntax.Access {
			st.countEarly(m.Access)
		}
	}
	st.early = slices.Delete(st.early, 0, mostEarly/2)
}

// start hands over the early records. Those with no time get the first that the log shows.
func (st *stream) start(first time.Time) {
	early := st.early
	st.early = nil
	if st.engine.Servers() >= limit.MaxServers {
		st.engine.skipped(limit.Servers)
		st.stage = unknown
		return
	}
	st.engine.servers.Add(1)
	st.stage = started
	reading := &st.source.reading
	if first.IsZero() {
		first = reading.Now
	}
	st.clock.set(first, reading.Written)
	if st.source.dating.Past {
		st.emitter.CountFrom(reading.Now)
	}
	live := reading.Live
	reading.Live = false
	for i := range early {
		st.parse(&early[i].record)
		st.record(&early[i].record, early[i].wrapper)
	}
	reading.Live = live
	if st.server.First.IsZero() {
		st.server.First, st.server.Now = first, first
	}
}
