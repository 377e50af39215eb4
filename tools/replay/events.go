package main

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"strings"

	"github.com/otelcol-vllm/otelcol-vllm/internal/testutil/harness"
)

// rareExamples is how many events of one name are listed when they are not about a request.
const rareExamples = 20

// eventList keeps the events that tell a server's story, and a few of those about requests.
type eventList struct {
	all          bool
	listed       []harness.Event
	names, sorts tally
}

func eventName(e harness.Event) string { return cmp.Or(e.Name, "forwarded") }

func (l *eventList) add(e harness.Event) {
	l.names.add(eventName(e))
	limit := rareExamples
	if strings.HasPrefix(e.Name, "vllm.request.") || e.Name == "vllm.http.request" {
		limit = 1
	}
	sort := e.Name + e.Attrs["http.response.status_code"] + e.Attrs["vllm.request.outcome"]
	if l.sorts.add(sort) <= limit || l.all {
		l.listed = append(l.listed, e)
	}
}

func (l *eventList) print(w io.Writer) {
	if len(l.listed) == 0 {
		fmt.Fprintln(w, "\nEVENTS: none")
		return
	}
	fmt.Fprintf(w, "\nEVENTS: %s\n", wrap(l.names.list("%s %s"), "  "))
	for _, e := range l.listed {
		head := fmt.Sprintf("  %s  %-5s  %-22s  ", stamp(e.Time), strings.ToUpper(e.Severity.String()), eventName(e))
		indent := strings.Repeat(" ", len(head))
		fmt.Fprintln(w, head+wrap(e.Body, indent))
		if l.all {
			printAttrs(w, e.Attrs)
		}
	}
	printRest(w, l.names.total()-len(l.listed))
}

func printAttrs(w io.Writer, attrs harness.Attrs) {
	const stackKey = "exception.stacktrace"
	rest := maps.Clone(attrs)
	delete(rest, stackKey)
	delete(rest, "event.name")
	if len(rest) > 0 {
		fmt.Fprintln(w, "      "+printable(rest.String()))
	}
	for line := range strings.Lines(attrs[stackKey]) {
		fmt.Fprintln(w, "      "+printable(strings.TrimSuffix(line, "\n")))
	}
}
