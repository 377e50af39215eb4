package emit

import (
	"math"

	"github.com/otelcol-vllm/otelcol-vllm/internal/vllm/syntax"
	"github.com/otelcol-vllm/otelcol-vllm/internal/vllm/tracker"
)

// Volume says which requests get spans and events. Metrics count them all.
type Volume struct {
	// Sample is the share of the requests that went well, or whose outcome is unknown, to send.
	Sample float64
	// ExactSpans leaves out the spans of such requests unless both their ends are in the log.
	ExactSpans bool
}

// sampled picks by a hash, so that a replay picks the same.
func (v Volume) sampled(hash uint64) bool {
	const mixer = 0x9e3779b97f4a7c15 // spreads neighbouring numbers evenly
	return v.Sample >= 1 || float64(hash*mixer) < v.Sample*math.MaxUint64
}

// ofEnded says whether to send a request's span and its last event.
func (v Volume) ofEnded(r *tracker.Request) (span, event bool) {
	if r.Outcome == tracker.Aborted || r.Outcome == tracker.RequestFailed {
		return true, true
	}
	if !v.sampled(r.Hash()) {
		return false, false
	}
	return !v.ExactSpans || r.Timing == tracker.Exact, true
}

// samplesResponse picks by the response's number, since an access line has no id.
func (e *Emitter) samplesResponse(a syntax.AccessLine) bool {
	e.totals.Responses++
	return a.Status >= 400 || e.Volume.sampled(e.totals.Responses)
}
