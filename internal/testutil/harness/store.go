package harness

import (
	"fmt"
	"maps"
	"slices"

	"go.opentelemetry.io/collector/pdata/plog"
	"go.opentelemetry.io/collector/pdata/pmetric"
	"go.opentelemetry.io/collector/pdata/ptrace"
)

// Store is a Consumer that keeps everything, in order of arrival.
type Store struct {
	Points []Point
	Spans  []Span
	Events []Event
}

// Add keeps batches that did not come through a Sink.
func (s *Store) Add(metrics []pmetric.Metrics, traces []ptrace.Traces, logs []plog.Logs) {
	for _, batch := range metrics {
		eachPoint(batch, s.Point)
	}
	for _, batch := range traces {
		eachSpan(batch, s.Span)
	}
	for _, batch := range logs {
		eachEvent(batch, s.Event)
	}
}

// Point keeps p.
func (s *Store) Point(p Point) { s.Points = append(s.Points, p) }

// Span keeps span.
func (s *Store) Span(span Span) { s.Spans = append(s.Spans, span) }

// Event keeps e.
func (s *Store) Event(e Event) { s.Events = append(s.Events, e) }

// Is reports whether the item has that name and those attributes, given as key, value, key, value.
func (i Item) Is(name string, attrs ...string) bool {
	for ; len(attrs) > 1; attrs = attrs[2:] {
		if i.Attrs[attrs[0]] != attrs[1] {
			return false
		}
	}
	return i.Name == name
}

// Values is each series' last value, or the sum of its deltas.
func (s *Store) Values() map[string]Point {
	values := map[string]Point{}
	for _, p := range s.Points {
		key := p.Series()
		if p.Delta {
			p.Value += values[key].Value
			p.Count += values[key].Count
		} else {
			key += p.Start.String() // a counter that starts again keeps what it had counted
		}
		values[key] = p
	}
	return values
}

// Total adds up the Values of a metric's series that have the given attributes.
func (s *Store) Total(name string, attrs ...string) float64 {
	total := 0.0
	for _, p := range s.Values() {
		if p.Is(name, attrs...) {
			total += p.Value
		}
	}
	return total
}

// EventsOf picks the events with that name and those attributes.
func (s *Store) EventsOf(name string, attrs ...string) []Event {
	var found []Event
	for _, e := range s.Events {
		if e.Is(name, attrs...) {
			found = append(found, e)
		}
	}
	return found
}

// SpansOf picks the spans of one request.
func (s *Store) SpansOf(requestID string) []Span {
	var found []Span
	for _, span := range s.Spans {
		if span.Attrs["gen_ai.response.id"] == requestID {
			found = append(found, span)
		}
	}
	return found
}

// Facts lists what one server's telemetry says. It leaves out the resource and
// the ids that are hashed from it, and of a series keeps the last value.
func (s *Store) Facts(server string) []string {
	var all []string
	add := func(i Item, rest ...any) {
		if i.Server() == server {
			i.Attrs = maps.Clone(i.Attrs)
			delete(i.Attrs, "log.record.uid")
			all = append(all, fmt.Sprint(i.Name, " ", i.Resource["service.version"], " ", i.Attrs, " ", rest))
		}
	}
	for _, p := range s.Values() {
		add(p.Item, p.Value, p.Count)
	}
	for _, span := range s.Spans {
		add(span.Item, span.Start, span.Time, span.Failed)
	}
	for _, e := range s.Events {
		add(e.Item, e.Time, e.Severity, e.Body)
	}
	slices.Sort(all)
	return all
}
