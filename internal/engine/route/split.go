package route

import (
	"github.com/otelcol-vllm/otelcol-vllm/internal/logline/envelope"
	"github.com/otelcol-vllm/otelcol-vllm/internal/otlp/emit"
)

// State that was stored with no routes has one stream for all containers, units of a user, or CloudWatch streams.
// Left alone, it would fall silent and look stalled. So it goes on as the first of them that is vLLM.

// split is given that member's line, and returns the writer that takes it.
func (r *Router) split(old, member *writer, line *envelope.Line) *writer {
	isContainer := line.Labels != nil && len(line.Labels.Container) > 0
	if !isContainer || r.host.OneWriter {
		r.handOver(old, member)
		return old
	}
	// A container has an id of its own. The totals stay under the old one, and so does trouble that may be another'r.
	troubled := false
	for _, in := range old.Instances {
		troubled = troubled || in.hasEnded() || len(in.Server.Conditions.Raised) > 0
		in.Emitter.Collect(emit.Collection{Now: r.log.Reading.Now})
		in.Emitter.Sync()
	}
	if troubled {
		r.forget(old)
		return member
	}
	r.handOver(old, member)
	for _, in := range old.Instances {
		in.Server.Host = old.identityOf(in)
		in.Emitter.Reset()
	}
	return old
}

// handOver gives an unsplit writer the name of a member, which it replaces.
func (r *Router) handOver(old, member *writer) {
	r.forget(member)
	delete(r.byWriter, old.fullName())
	old.Member = member.Member
	old.KeepsID = true
	old.Unsplit = false
	r.byWriter[old.fullName()] = old
	r.current = old
}
