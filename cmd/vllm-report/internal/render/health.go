package render

import (
	"strings"

	"github.com/otelcol-vllm/otelcol-vllm/cmd/vllm-report/internal/report"
	"github.com/otelcol-vllm/otelcol-vllm/cmd/vllm-report/internal/words"
)

func latencyText(l *report.Latency) string {
	if l == nil {
		return ""
	}
	var parts, estimates []string
	estimate := func(seconds *float64, what string) {
		if seconds != nil {
			estimates = append(estimates, words.Latency(*seconds)+" "+what)
		}
	}
	if l.Measured > 0 {
		parts = append(parts, "mean "+words.Latency(*l.RequestSeconds)+" a request, measured on "+words.Count(l.Measured, "request"))
	} else {
		estimate(l.RequestSeconds, "a request")
	}
	estimate(l.QueueSeconds, "in the queue")
	estimate(l.TokenSeconds, "a token")
	if len(estimates) > 0 {
		parts = append(parts, "estimated mean "+strings.Join(estimates, ", "))
	}
	return strings.Join(parts, "; ")
}
