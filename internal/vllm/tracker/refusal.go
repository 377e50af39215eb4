package tracker

import (
	"slices"

	"github.com/cespare/xxhash/v2"

	"github.com/otelcol-vllm/otelcol-vllm/internal/logline/record"
	"github.com/otelcol-vllm/otelcol-vllm/internal/text/scan"
)

// mostRefusals bounds the kinds of request errors whose causes are remembered.
const mostRefusals = 16

// refusals holds the causes of requests' tracebacks, by their wording. A client that repeats
// a bad request would otherwise have each one tried against the whole catalogue.
type refusals map[uint64]*Cause

// requestCause is cause for a request's traceback.
func (x *Errors) requestCause(b *record.Block) *Cause {
	key := wordingOf(b.Chain)
	if known := x.refusals[key]; known != nil && x.isOnlyCounted(known) {
		again := *known
		again.At = b.Time
		return &again
	}
	cause := x.cause(b.Chain, b.Time, true)
	if x.refusals == nil || len(x.refusals) >= mostRefusals {
		x.refusals = refusals{}
	}
	x.refusals[key] = cause
	return cause
}

// isOnlyCounted reports whether a cause's event has been sent and it can explain no death, so that its text is not needed again.
func (x *Errors) isOnlyCounted(c *Cause) bool {
	return !x.server.End.dying() && !endsEngine(c.Family) && slices.Contains(x.Sent, c.Key)
}

// wordingOf is the same for chains that differ only in figures.
func wordingOf(chain []record.Exception) uint64 {
	var text []byte
	for _, e := range chain {
		text = append(text, e.Type...)
		text = append(text, slices.DeleteFunc([]byte(e.Text), scan.IsDigit)...)
		for _, frame := range e.Frames {
			text = append(text, frame...)
		}
	}
	return xxhash.Sum64(text)
}
