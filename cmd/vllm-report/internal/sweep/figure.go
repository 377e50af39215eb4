package sweep

import (
	"math"
	"slices"

	"github.com/otelcol-vllm/otelcol-vllm/cmd/vllm-report/internal/report"
	"github.com/otelcol-vllm/otelcol-vllm/cmd/vllm-report/internal/words"
)

// Noise is the share by which two runs with the same settings can differ.
const Noise = 0.2

// Figure is a measure of a run.
type Figure struct {
	// Key heads its column in CSV, and Heading in a table for people. One with no heading is only in CSV.
	Key, Heading string
	// Of reports false if the log does not give the figure.
	Of     func(*Row) (float64, bool)
	Format func(float64) string
	// Better is 1 if more is better, -1 if less is, and 0 if a difference is not marked.
	Better float64
}

// The figures that a plot has.
var (
	Output  = Figure{"output_tokens_per_second", "out tok/s", func(r *Row) (float64, bool) { return r.OutputRate, r.OutputRate > 0 }, words.Number, 1}
	Request = Figure{"request_seconds", "per request", ofLatency(func(l *report.Latency) *float64 { return l.RequestSeconds }), words.Latency, -1}
	Token   = Figure{"token_seconds", "per token", ofLatency(func(l *report.Latency) *float64 { return l.TokenSeconds }), words.Latency, -1}
)

// Figures are in the order of their columns.
var Figures = []Figure{
	{"start_seconds", "start", startSeconds, words.Seconds, -1},
	{"input_tokens_per_second", "in tok/s", func(r *Row) (float64, bool) { return r.InputRate, r.InputRate > 0 }, words.Number, 1},
	Output,
	Request,
	Token,
	{Key: "queue_seconds", Of: ofLatency(func(l *report.Latency) *float64 { return l.QueueSeconds })},
	{"peak_running", "running", ofPeak(func(l *report.Load) float64 { return float64(l.Running) }), words.Number, 0},
	{"peak_waiting", "waiting", ofPeak(func(l *report.Load) float64 { return float64(l.Waiting) }), words.Number, 0},
	{"peak_kv_cache", "KV cache", peakKVCache, words.Percent, 0},
	{Key: "input_tokens", Of: func(r *Row) (float64, bool) { return r.Traffic.InputTokens, r.Peak != nil }},
	{Key: "output_tokens", Of: func(r *Row) (float64, bool) { return r.Traffic.OutputTokens, r.Peak != nil }},
	{Key: "responses", Of: responses},
}

func startSeconds(r *Row) (float64, bool) {
	if r.Startup == nil {
		return 0, false
	}
	return r.Startup.Seconds, r.Startup.Ready && !r.Startup.Partial
}

func ofPeak(part func(*report.Load) float64) func(*Row) (float64, bool) {
	return func(r *Row) (float64, bool) {
		if r.Peak == nil {
			return 0, false
		}
		return part(r.Peak), true
	}
}

func ofLatency(part func(*report.Latency) *float64) func(*Row) (float64, bool) {
	return func(r *Row) (float64, bool) {
		if r.Latency == nil || part(r.Latency) == nil {
			return 0, false
		}
		return *part(r.Latency), true
	}
}

func peakKVCache(r *Row) (float64, bool) {
	if r.Peak == nil || r.Peak.KVCache == nil {
		return 0, false
	}
	return *r.Peak.KVCache, true
}

func responses(r *Row) (total float64, known bool) {
	for _, count := range r.Traffic.Responses {
		total += float64(count)
	}
	return total, total > 0
}

// Shown returns the figures that have a heading, and that some run gives.
func (s *Sweep) Shown() []Figure {
	return slices.DeleteFunc(slices.Clone(Figures), func(f Figure) bool {
		return f.Heading == "" || !slices.ContainsFunc(s.Rows, f.isKnown)
	})
}

func (f Figure) isKnown(r *Row) bool {
	_, known := f.Of(r)
	return known
}

// Change returns the share by which a row's figure differs from the base's, or 0 if that is within the noise.
func (s *Sweep) Change(f Figure, r *Row) float64 {
	if s.Base == nil || f.Better == 0 {
		return 0
	}
	base, baseKnown := f.Of(s.Base)
	value, known := f.Of(r)
	if !baseKnown || !known || base == 0 {
		return 0
	}
	change := math.Round(100*(value-base)/base) / 100
	if math.Abs(change) <= Noise {
		return 0
	}
	return change
}
