package main

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/otelcol-vllm/otelcol-vllm/internal/testutil/harness"
)

const (
	// examples is how many spans or events of one sort are listed.
	examples = 3
	// maxTraces is how many starts are drawn, for a log of a long crash loop.
	maxTraces = 10
	barWidth  = 50
)

// spanList keeps the startup traces and a few request spans of each sort.
type spanList struct {
	all      bool
	starts   []harness.Span
	phases   map[string][]harness.Span // by the parent's span id
	requests []harness.Span
	sorts    tally
}

func (l *spanList) add(s harness.Span) {
	timing, isRequest := s.Attrs["vllm.request.timing"]
	switch {
	case isRequest:
		if n := l.sorts.add(s.Attrs["vllm.request.outcome"] + " (" + timing + ")"); n <= examples || l.all {
			l.requests = append(l.requests, s)
		}
	case s.ParentID == "":
		l.starts = append(l.starts, s)
	default:
		if l.phases == nil {
			l.phases = map[string][]harness.Span{}
		}
		l.phases[s.ParentID] = append(l.phases[s.ParentID], s)
	}
}

func (l *spanList) print(w io.Writer) {
	for i, root := range l.starts {
		if i == maxTraces && !l.all {
			fmt.Fprintf(w, "\n  ... and %s; ALL=1 draws them\n", plural(len(l.starts)-i, "more start"))
			break
		}
		fmt.Fprintf(w, "\nSPANS of the start at %s\n", stamp(root.Start))
		table := newTable(w)
		l.draw(table, root, root, 1)
		table.Flush()
	}
	l.printRequests(w)
}

// draw writes s and the spans under it as bars on root's time axis.
func (l *spanList) draw(w io.Writer, root, s harness.Span, depth int) {
	column := func(t time.Time) int {
		return min(max(int(barWidth*float64(t.Sub(root.Start))/float64(max(root.Duration(), 1))), 0), barWidth)
	}
	from := min(column(s.Start), barWidth-1)
	to := max(column(s.Time), from+1)
	bar := strings.Repeat(".", from) + strings.Repeat("#", to-from) + strings.Repeat(".", barWidth-to)
	if s.Failed {
		bar = strings.TrimSpace(bar + "  error " + s.Attrs["error.type"])
	}
	fmt.Fprintf(w, "%s%s\t%s\t%s\n", strings.Repeat("  ", depth), s.Name, duration(s.Duration()), bar)

	children := l.phases[s.SpanID]
	slices.SortStableFunc(children, func(a, b harness.Span) int {
		return cmp.Or(a.Start.Compare(b.Start), b.Time.Compare(a.Time))
	})
	for _, child := range children {
		l.draw(w, root, child, depth+1)
	}
}

func (l *spanList) printRequests(w io.Writer) {
	total := l.sorts.total()
	if total == 0 {
		fmt.Fprintln(w, "\nSPANS of requests: none. vLLM names its requests only with --enable-log-requests.")
		return
	}
	fmt.Fprintf(w, "\nSPANS of %s: %s\n", plural(total, "request"), wrap(l.sorts.list("%s %s"), "  "))
	slices.SortStableFunc(l.requests, func(a, b harness.Span) int { return a.Start.Compare(b.Start) })
	table := newTable(w)
	fmt.Fprintln(table, "  start\tname\tduration\toutcome\ttokens in/out\tid")
	for _, s := range l.requests {
		last := s.Attrs["gen_ai.response.id"]
		if l.all {
			last += "  trace_id=" + s.TraceID + " " + s.Attrs.String()
		}
		fmt.Fprintf(table, "  %s\t%s\t%s\t%s\t%s/%s\t%s\n", stamp(s.Start), printable(s.Name), requestDuration(s),
			s.Attrs["vllm.request.outcome"], cmp.Or(s.Attrs["gen_ai.usage.input_tokens"], "?"),
			cmp.Or(s.Attrs["gen_ai.usage.output_tokens"], "?"), printable(last))
	}
	table.Flush()
	printRest(w, total-len(l.requests))
}

// requestDuration claims no more than the span's timing allows.
func requestDuration(s harness.Span) string {
	switch s.Attrs["vllm.request.timing"] {
	case "exact":
		return duration(s.Duration())
	case "upper_bound":
		return "at most " + duration(s.Duration())
	}
	return "unknown"
}

func printRest(w io.Writer, n int) {
	if n > 0 {
		fmt.Fprintf(w, "  ... and %s more like these; ALL=1 lists them\n", number(float64(n)))
	}
}
