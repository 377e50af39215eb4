package tracker

import (
	"slices"

	"github.com/otelcol-vllm/otelcol-vllm/internal/state"
	"github.com/otelcol-vllm/otelcol-vllm/internal/vllm/syntax"
)

// mostListed open requests are saved as a plain list. More are packed.
const mostListed = 64

func (q *requests) snapshot() state.Requests {
	saved := state.Requests{
		Closing: state.Each(slices.Collect(q.closing.all), (*Request).snapshot),
		Ended:   state.Recent{Keys: q.ended.keys, Next: q.ended.next},
		Bounded: q.bounded, LastStart: q.lastStart, Ordinal: q.ordinal,
	}
	if q.open.size > mostListed {
		saved.Packed = state.PackRequests(q.open.packable)
	} else {
		saved.Open = state.Each(slices.Collect(q.open.all), (*Request).snapshot)
	}
	if q.details != nil {
		saved.Details = new(q.details.snapshot())
	}
	return saved
}

// packable leaves out the keys that follow from the ids, since a hash does not compress.
func (t *table) packable(yield func(*state.Request) bool) {
	var saved state.Request
	for r := range t.all {
		saved = r.snapshot()
		if saved.Key == syntax.IDKey([]byte(r.ID)) {
			saved.Key = 0
		}
		if !yield(&saved) {
			return
		}
	}
}

func restoreRequests(s *state.Requests) requests {
	q := requests{ended: recent{keys: s.Ended.Keys, next: s.Ended.Next}, bounded: s.Bounded, lastStart: s.LastStart, ordinal: s.Ordinal}
	for _, r := range s.Open {
		q.open.add(restoreRequest(r))
	}
	for r := range s.Packed.All {
		if r.Key == 0 {
			r.Key = syntax.IDKey([]byte(r.ID))
		}
		q.open.add(restoreRequest(r))
	}
	for _, r := range s.Closing {
		q.closing.add(restoreRequest(r))
	}
	if s.Details != nil {
		q.details = restoreRequest(*s.Details)
	}
	return q
}

func (r *Request) snapshot() state.Request {
	return state.Request{
		Key: r.key, ID: r.ID, Operation: r.Operation, Start: r.Start, Ordinal: r.Ordinal, Precise: r.precise, Past: r.Past, Parent: r.Parent,
		End: r.End, Timing: string(r.Timing), Outcome: string(r.Outcome), ErrorType: r.ErrorType,
		Sampling: state.Sampling(r.Sampling), LoRA: r.LoRA, Arrival: snapshotLoad(r.Arrival),
		InputTokens: r.InputTokens, OutputTokens: r.OutputTokens, FirstToken: r.FirstToken,
		Streamed: r.streamed, OutputCut: r.outputCut, FinishReasons: r.FinishReasons, Prompt: r.Prompt, Output: r.Output,
	}
}

func restoreRequest(r state.Request) *Request {
	return &Request{
		key: r.Key, ID: r.ID, Operation: r.Operation, Start: r.Start, Ordinal: r.Ordinal, precise: r.Precise, Past: r.Past, Parent: r.Parent,
		End: r.End, Timing: Timing(r.Timing), Outcome: Outcome(r.Outcome), ErrorType: r.ErrorType,
		Sampling: syntax.Sampling(r.Sampling), LoRA: r.LoRA, Arrival: restoreLoad(r.Arrival),
		InputTokens: r.InputTokens, OutputTokens: r.OutputTokens, FirstToken: r.FirstToken,
		streamed: r.Streamed, outputCut: r.OutputCut, FinishReasons: r.FinishReasons, Prompt: r.Prompt, Output: r.Output,
	}
}
