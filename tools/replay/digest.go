package main

import (
	"bufio"
	"fmt"
	"io"
	"maps"
	"slices"

	"github.com/otelcol-vllm/otelcol-vllm/internal/testutil/harness"
)

// digest keeps what will be printed of the telemetry. It does not grow with
// the number of requests, unless all of them are to be listed.
type digest struct {
	all     bool
	servers map[string]*server
}

type server struct {
	resource harness.Attrs
	metrics  metricTable
	spans    spanList
	events   eventList
}

func newDigest(all bool) *digest { return &digest{all: all, servers: map[string]*server{}} }

func (d *digest) serverOf(item harness.Item) *server {
	s := d.servers[item.Server()]
	if s == nil {
		s = &server{resource: harness.Attrs{}, spans: spanList{all: d.all}, events: eventList{all: d.all}}
		d.servers[item.Server()] = s
	}
	maps.Copy(s.resource, item.Resource)
	return s
}

func (d *digest) Point(p harness.Point) { d.serverOf(p.Item).metrics.add(p) }

func (d *digest) Span(span harness.Span) { d.serverOf(span.Item).spans.add(span) }

func (d *digest) Event(e harness.Event) { d.serverOf(e.Item).events.add(e) }

func (d *digest) print(out io.Writer) error {
	w := bufio.NewWriter(out)
	for _, id := range slices.Sorted(maps.Keys(d.servers)) {
		s := d.servers[id]
		fmt.Fprintf(w, "SERVER\n  %s\n", printable(s.resource.String()))
		s.metrics.print(w)
		s.spans.print(w)
		s.events.print(w)
		fmt.Fprintln(w)
	}
	return w.Flush()
}
