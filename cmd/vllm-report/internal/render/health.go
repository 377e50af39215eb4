package render

import (
	"fmt"
	"slices"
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

func tokensText(t *report.Traffic) string {
	text := fmt.Sprintf("about %s tokens in and %s out", words.Estimate(t.InputTokens), words.Estimate(t.OutputTokens))
	if t.InputLacksHits {
		text += ", not counting cache hits"
	}
	return text
}

func capacityFacts(r *report.Run) (list facts) {
	c := r.Capacity
	if c == nil {
		return nil
	}
	list.add("Memory", memoryText(c))
	list.add("Speed", speedText(c))
	if s := c.Saturated; s != nil {
		list.add("Saturated", fmt.Sprintf("with a queue for %s, it delivered %s", words.Seconds(s.Seconds), ratesText(s.Rates)))
	}
	if c.RoomToSpare {
		list.add("Room", fmt.Sprintf("in %s of work no queue formed, and the KV cache never passed %s",
			words.Seconds(c.BusySeconds), words.Percent(*r.Peak.KVCache)))
	}
	return list
}

func memoryText(c *report.Capacity) string {
	var parts []string
	add := func(what string, gib float64) {
		if gib > 0 {
			parts = append(parts, what+" "+words.Number(gib)+" GiB")
		}
	}
	add("weights", c.WeightsGiB)
	add("KV cache", c.KVCacheGiB)
	add("the rest", c.OtherGiB)
	text := strings.Join(parts, ", ")
	if text != "" {
		text += " on a device"
	}
	if c.KVCacheTokens > 0 {
		text += "; the cache holds " + words.Count(c.KVCacheTokens, "token")
	}
	return strings.TrimPrefix(text, "; ")
}

func speedText(c *report.Capacity) string {
	var parts []string
	if d := c.Decode; d != nil {
		parts = append(parts, fmt.Sprintf("a request decodes %s tokens/s with %d running", words.Number(d.Rate), d.Running))
	}
	if b := c.Batch; b != nil {
		parts = append(parts, fmt.Sprintf("the longest batch, %s in %s, made %s", words.Count(b.Prompts, "prompt"), words.Seconds(b.Seconds), ratesText(b.Rates)))
	}
	if c.PrefixHitRate != nil {
		parts = append(parts, "prefix cache hit rate "+words.Percent(*c.PrefixHitRate))
	}
	if c.Attention != "" {
		parts = append(parts, "attention by "+c.Attention)
	}
	return strings.Join(parts, "; ")
}

func ratesText(r report.Rates) string {
	return fmt.Sprintf("%s tokens/s in and %s out", words.Estimate(r.InputRate), words.Estimate(r.OutputRate))
}

// withoutNotes leaves out the findings that are often intended, unless all is asked for. It also returns a line that counts them.
func (o Options) withoutNotes(verdicts []*report.Verdict) (shown []*report.Verdict, notes string) {
	shown = slices.DeleteFunc(slices.Clone(verdicts), func(v *report.Verdict) bool {
		return !o.All && v.Kind == report.KindFinding && v.Level == report.Info
	})
	if n := len(verdicts) - len(shown); n > 0 {
		notes = "Left out: " + words.Count(n, "finding") + " that seldom call for a change. --all lists them."
		if n == 1 {
			notes = "Left out: 1 finding that seldom calls for a change. --all lists it."
		}
	}
	return shown, notes
}
