package engine

import (
	"time"

	"github.com/otelcol-vllm/otelcol-vllm/internal/engine/stream"
	"github.com/otelcol-vllm/otelcol-vllm/internal/identity"
	"github.com/otelcol-vllm/otelcol-vllm/internal/otlp/emit"
)

// Collect writes the metrics that bear the Collector's time, and reports whether a total had changed.
// A source is behind while some of it is unread.
func (s *Source) Collect(now time.Time, behind bool) (changed bool) {
	if behind && s.History {
		return false
	}
	changed = s.collect(now, behind) || s.History
	s.History = false
	return changed
}

func (s *Source) collect(now time.Time, behind bool) (changed bool) {
	s.enter(now)
	for st := range s.servers {
		if st.Emitter.Collect(emit.Collection{Now: now, Gauges: !behind && !s.Log.Stale, History: s.History}) {
			changed = true
		}
	}
	return changed
}

// sample writes the metrics that bear the log's time.
func (s *Source) sample() {
	for st := range s.servers {
		st.Emitter.Changed(st.Server.Now)
	}
}

// Pause writes the last totals, and leaves what is open for after a restart.
func (s *Source) Pause(now time.Time, behind bool) {
	s.collect(now, behind)
	s.sample()
	s.History = s.History && behind
}

// Close ends the source, and writes its last totals. It must not be used again.
func (s *Source) Close(now time.Time, behind bool) {
	s.End(now)
	s.Pause(now, behind)
	s.Discard()
}

// Retire is Discard after a last Collect.
func (s *Source) Retire(now time.Time) {
	s.enter(now)
	s.sample()
	s.Discard()
}

// NewPastSource returns a source for lines that belong before those which another source has already converted.
// Give them after Resume, so that they raise no condition, and end it with that source's Absorb.
func (e *Engine) NewPastSource(host identity.Identity) *Source {
	return e.Attach(host, &Source{Log: stream.Log{Stale: true}})
}

// Absorb closes a past source, and adds its totals to those of the same servers here.
func (s *Source) Absorb(past *Source, now time.Time) {
	past.End(now)
	past.sample() // with the log's time, its points have their own, earlier times
	byID := map[string]*stream.Stream{}
	for st := range s.Router.Streams {
		byID[st.Server.Host.InstanceID] = st
	}
	for old := range past.servers {
		if st := byID[old.Server.Host.InstanceID]; st != nil && !s.engine.shared.Emit.LogTime {
			st.Emitter.Absorb(old.Emitter)
		} else {
			old.Emitter.Collect(emit.Collection{Now: now})
		}
	}
	past.Discard()
}

// ResetTotals forgets what has been counted so far.
func (s *Source) ResetTotals() {
	for st := range s.Router.Streams {
		st.Emitter.Reset()
	}
}
