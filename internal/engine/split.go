package engine

import (
	"github.com/otelcol-vllm/otelcol-vllm/internal/logline/envelope"
	"github.com/otelcol-vllm/otelcol-vllm/internal/otlp/emit"
	"github.com/otelcol-vllm/otelcol-vllm/internal/state"
)

// State that was stored with no routes has one stream for all containers, units of a user, or CloudWatch streams.
// Left alone, it would fall silent and look stalled. So it goes on as the first of them that is vLLM.

// split is given that member's line, and returns the writer that takes it.
func (s *Source) split(old, member *writer, line *envelope.Line) *writer {
	isContainer := line.Labels != nil && len(line.Labels.Container) > 0
	if !isContainer || s.identity.OneWriter {
		s.handOver(old, member)
		return old
	}
	// A container has an id of its own. The totals stay under the old one, and so does trouble that may be another's.
	troubled := false
	for _, in := range old.all {
		troubled = troubled || in.hasEnded() || len(in.server.Raised) > 0
		s.sendLastTotals(in.stream)
	}
	if troubled {
		s.forget(old)
		return member
	}
	s.handOver(old, member)
	for _, in := range old.all {
		in.emitter = emit.Restore(&s.engine.emit, old.identityOf(in), &in.server.View, &s.dating, &state.Totals{})
		in.server.SetSink(in.emitter)
	}
	return old
}

func (s *Source) sendLastTotals(st *stream) {
	st.emitter.Collect(emit.Collection{Now: s.reading.Now, History: s.history})
	st.emitter.Sync()
}

// handOver gives an unsplit writer the name of a member, which it replaces.
func (s *Source) handOver(old, member *writer) {
	s.forget(member)
	delete(s.byWriter, old.name())
	old.member = member.member
	old.keepsID = true
	old.unsplit = false
	s.byWriter[old.name()] = old
	s.current = old
	for _, in := range old.all {
		delete(s.byName, in.name)
		in.name = old.streamName(in.suffix)
		s.byName[in.name] = in.stream
	}
}
