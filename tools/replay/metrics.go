package main

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"go.opentelemetry.io/collector/pdata/pmetric"

	"github.com/otelcol-vllm/otelcol-vllm/internal/testutil/harness"
)

// metricTable sums up each series in one row.
type metricTable struct {
	series map[string]*series
	models tally
}

type series struct {
	last    harness.Point
	value   float64 // a gauge's last, or the total
	count   uint64
	highest float64
}

func (s *series) add(p harness.Point) {
	switch {
	case p.Type == pmetric.MetricTypeGauge:
		s.value = p.Value
	case p.Delta || !p.Start.Equal(s.last.Start): // a counter starts again where the log's clock steps back
		s.value, s.count = s.value+p.Value, s.count+p.Count
	default:
		s.value, s.count = s.value+(p.Value-s.last.Value), s.count+p.Count-s.last.Count
	}
	s.last, s.highest = p, max(s.highest, s.value)
}

func (t *metricTable) add(p harness.Point) {
	key := p.Series()
	s := t.series[key]
	if s == nil {
		if t.series == nil {
			t.series = map[string]*series{}
		}
		s = &series{}
		t.series[key] = s
		if model := p.Attrs[modelKey]; model != "" {
			t.models.add(model)
		}
	}
	s.add(p)
}

func (t *metricTable) print(w io.Writer) {
	fmt.Fprintln(w, "\nMETRICS at the end of the log (series that were always 0 are left out)")
	table := newTable(w)
	previous := ""
	for _, key := range slices.Sorted(maps.Keys(t.series)) {
		s := t.series[key]
		if s.highest == 0 && s.count == 0 {
			continue
		}
		name := s.last.Name
		if name == previous {
			name = ""
		}
		previous = s.last.Name
		fmt.Fprintf(table, "  %s\t%s\t%s\n", name, s.text(), t.labels(s.last.Attrs))
	}
	table.Flush()
}

// labels leaves out what would be the same on every row.
func (t *metricTable) labels(attrs harness.Attrs) string {
	attrs = maps.Clone(attrs)
	delete(attrs, "gen_ai.provider.name")
	if len(t.models) == 1 {
		delete(attrs, modelKey)
	}
	return printable(attrs.String())
}

func (s *series) text() string {
	p := s.last
	unit := ""
	if p.Unit != "1" && !strings.HasSuffix(p.Unit, "}") {
		unit = " " + strings.TrimPrefix(p.Unit, "{token}")
	}
	switch {
	case p.Type == pmetric.MetricTypeHistogram:
		return fmt.Sprintf("mean %s%s of %s", number(s.value/float64(s.count)), unit, number(float64(s.count)))
	case p.Type == pmetric.MetricTypeGauge && s.highest != s.value:
		return fmt.Sprintf("%s%s (max %s)", number(s.value), unit, number(s.highest))
	}
	return number(s.value) + unit
}
