package stream

import (
	"encoding/json"
	"time"

	"github.com/otelcol-vllm/otelcol-vllm/internal/limit"
	"github.com/otelcol-vllm/otelcol-vllm/internal/logline/record"
	"github.com/otelcol-vllm/otelcol-vllm/internal/logline/stamp"
	"github.com/otelcol-vllm/otelcol-vllm/internal/vllm/syntax"
	"github.com/otelcol-vllm/otelcol-vllm/internal/vllm/tracker"
	"github.com/otelcol-vllm/otelcol-vllm/internal/vllm/trust"
)

// Nothing is exported until a record proves the writer to be vLLM: any uvicorn
// application prints the same access lines. Those wait here, with the lines
// that come before the log's first time.

// Stage is how far a stream has come. The numbers are part of the stored format.
type Stage uint8

const (
	// unknown has printed nothing that only vLLM prints.
	unknown Stage = iota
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
	Record  record.Record
	Wrapper stamp.Stamp
}

// MarshalJSON keeps nothing of an access line but what would be exported. It may be another application's, tokens and all.
func (r earlyRecord) MarshalJSON() ([]byte, error) {
	var m syntax.Message
	syntax.Parser{}.Parse(r.Record.Text, false, &m)
	if text, ok := m.Bare(); ok {
		r.Record.Text = text
		r.Record.Traceback = nil
	}
	type fields earlyRecord
	return json.Marshal(fields(r))
}

// admit reports whether the stream has now started, and the record is to be handled.
func (st *Stream) admit(rec *record.Record, wrapper stamp.Stamp) bool {
	m := &st.shared.message
	probe := m.Kind == syntax.Access && m.Access.IsQuiet()
	if trust.ProvesVLLM(rec, m) {
		st.Stage = proven
		st.Early = append(st.Early, st.Chain.take(rec)...)
	} else if st.Stage == unknown {
		st.Chain.add(rec, wrapper)
	}
	if st.Stage == proven {
		st.log.ForeignRecords = -1
		if st.startAt(rec, wrapper) {
			return st.Stage == started
		}
	} else if st.log.ForeignRecords >= 0 && !probe {
		st.log.ForeignRecords++
	}
	switch {
	case probe:
		st.countEarly(m.Access)
	case len(rec.Text) > mostEarlyBytes:
	case st.Stage == proven, m.Kind == syntax.Access, m.Kind == syntax.Ready:
		if len(st.Early) >= mostEarly {
			st.ShedEarly(mostEarly / 2)
			st.Early = st.Early[len(st.Early)-mostEarly/2:]
		}
		st.Early = append(st.Early, earlyRecord{rec.Clone(), wrapper})
	}
	return false
}

// startAt starts the stream before a record, unless it is worth waiting for one with a time.
func (st *Stream) startAt(rec *record.Record, wrapper stamp.Stamp) bool {
	first := st.resolve(st.stampOf(rec, &wrapper))
	if first.IsZero() {
		canWait := !st.log.Reading.Live && len(st.Early) < mostEarly && len(rec.Text) <= mostEarlyBytes
		if canWait && !st.shared.message.HoldsContent() { // what waits can be saved
			return false
		}
		first = st.log.Reading.Written
	}
	held := rec.Clone()
	st.start(first)
	*rec = held
	st.parse(rec)
	return true
}

func (st *Stream) countEarly(a syntax.AccessLine) {
	st.sink.CountResponse(a)
	st.sink.Record(tracker.AccessRecord)
}

// ShedEarly frees the access lines among the first n early records. They keep their place in the counters, and lose only their events.
func (st *Stream) ShedEarly(n int) {
	var m syntax.Message
	var kept []earlyRecord
	for _, early := range st.Early[:n] {
		st.shared.Parser.Parse(early.Record.Text, false, &m)
		if m.Kind == syntax.Access {
			st.countEarly(m.Access)
		} else {
			kept = append(kept, early)
		}
	}
	st.Early = append(kept, st.Early[n:]...)
}

// EarlyBytes is about the size of the early records.
func (st *Stream) EarlyBytes() (size int) {
	const recordBytes = 256
	for i := range st.Early {
		size += recordBytes + len(st.Early[i].Record.Text)
	}
	return size
}

// start hands over the early records. Those with no time get the first that the log shows.
func (st *Stream) start(first time.Time) {
	early := st.Early
	st.Early = nil
	if st.shared.Servers.Load() >= limit.MaxServers {
		st.Skipped(limit.Servers)
		st.Stage = unknown
		return
	}
	st.shared.Servers.Add(1)
	st.Stage = started
	reading := &st.log.Reading
	if first.IsZero() {
		first = reading.Now
	}
	st.Clock.set(first, reading.Written)
	if st.log.Dating.Past {
		st.Emitter.CountFrom(reading.Now)
	}
	live := reading.Live
	reading.Live = false
	for i := range early {
		st.parse(&early[i].Record)
		st.record(&early[i].Record, &early[i].Wrapper)
	}
	reading.Live = live
	if st.Server.First.IsZero() {
		st.Server.First, st.Server.Now = first, first
	}
}
