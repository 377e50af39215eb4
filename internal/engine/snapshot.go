package engine

import (
	"slices"

	"github.com/otelcol-vllm/otelcol-vllm/internal/logline/envelope"
	"github.com/otelcol-vllm/otelcol-vllm/internal/logline/record"
	"github.com/otelcol-vllm/otelcol-vllm/internal/logline/stamp"
	"github.com/otelcol-vllm/otelcol-vllm/internal/otlp/emit"
	"github.com/otelcol-vllm/otelcol-vllm/internal/state"
	"github.com/otelcol-vllm/otelcol-vllm/internal/vllm/syntax"
	"github.com/otelcol-vllm/otelcol-vllm/internal/vllm/tracker"
	"github.com/otelcol-vllm/otelcol-vllm/internal/vllm/trust"
)

// Snapshot returns the stored form of the source. It is valid until the source is used again.
func (s *Source) Snapshot() *state.Source {
	return &state.Source{
		Decoder: s.decoder.Snapshot(), Streams: state.Each(s.streams, (*stream).snapshot),
		Routes: state.Each(s.writers, (*writer).snapshot), StartedUnits: s.startedUnits,
		Named: s.lastNamed, Strange: s.foreignRecords, History: s.history, Stale: s.stale, Ended: s.ended, Zone: s.zone.Zone,
	}
}

// RestoreSource returns a source that carries on from a snapshot.
func (e *Engine) RestoreSource(identity emit.Identity, saved *state.Source) *Source {
	s := &Source{
		engine: e, identity: identity, byName: map[string]*stream{}, decoder: envelope.RestoreDecoder(saved.Decoder),
		router:         router{byWriter: map[string]*writer{}, idTaken: map[string]bool{}, lastNamed: saved.Named, startedUnits: slices.Clone(saved.StartedUnits)},
		foreignRecords: saved.Strange, history: saved.History, stale: saved.Stale, ended: saved.Ended,
	}
	s.setZone(state.Zone{})
	if e.findsZones {
		s.setZone(saved.Zone)
	}
	s.restoreWriters(saved)
	return s
}

func (st *stream) snapshot() state.Stream {
	c := &st.clock
	return state.Stream{
		Name: st.name, Proven: st.stage >= proven, Started: st.stage == started, Peeked: st.peeked,
		Early:  state.Each(st.early, earlyRecord.snapshot),
		Reader: st.reader.Snapshot(), Repeats: st.repeats.Snapshot(), Blocks: st.blocks.Snapshot(), Guard: st.guard.Snapshot(),
		Clock:  state.Clock{Calendar: c.calendar.Snapshot(), Log: c.log, Wall: c.wall, Last: c.last},
		Server: st.server.Snapshot(), Totals: st.emitter.Snapshot(),
	}
}

// addStream adds a stream that carries on from a snapshot, which may hold only its name.
func (s *Source) addStream(saved *state.Stream, identity emit.Identity) *stream {
	e, c := s.engine, &saved.Clock
	st := &stream{
		source: s, engine: e, name: saved.Name, peeked: saved.Peeked,
		early: state.Each(saved.Early, func(r state.EarlyRecord) earlyRecord {
			return earlyRecord{record.RestoreRecord(r.Record), stamp.Stamp(r.Wrapper)}
		}),
		reader: record.RestoreReader(syntax.Dialect{}, saved.Reader), repeats: record.RestoreRepeats(saved.Repeats),
		blocks: record.RestoreAssembler(saved.Blocks), guard: trust.Restore(saved.Guard),
		clock:  clock{calendar: stamp.RestoreCalendar(c.Calendar), log: c.Log, wall: c.Wall, last: c.Last},
		server: tracker.Restore(&e.tracker, &saved.Server),
	}
	st.emitter = emit.Restore(&e.emit, identity, &st.server.View, &s.dating, &saved.Totals)
	st.server.SetSink(st.emitter)
	st.server.Muted = s.stale && !e.emit.LogTime
	if saved.Started {
		st.stage = started
		e.servers.Add(1)
	} else if saved.Proven {
		st.stage = proven
	}
	s.streams = append(s.streams, st)
	s.byName[st.name] = st
	return st
}
