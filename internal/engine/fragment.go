package engine

import (
	"github.com/otelcol-vllm/otelcol-vllm/internal/logline/envelope"
	"github.com/otelcol-vllm/otelcol-vllm/internal/vllm/tracker"
)

// Envelope says how the engine reads what is around a line.
func (e *Engine) Envelope() envelope.Options { return e.shared.Envelope }

// Explain gives the cause of a fragment's errors by the engine's rules, or nil. It sends no telemetry.
func (e *Engine) Explain(f *tracker.Fragment) *tracker.FragmentCause {
	if f == nil {
		return nil
	}
	return f.Explain(&e.shared.Tracker)
}
