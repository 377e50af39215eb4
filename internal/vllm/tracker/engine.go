package tracker

import (
	"cmp"
	"slices"
	"time"

	"github.com/otelcol-vllm/otelcol-vllm/internal/limit"
	"github.com/otelcol-vllm/otelcol-vllm/internal/metadata/names"
	"github.com/otelcol-vllm/otelcol-vllm/internal/text/scan"
	"github.com/otelcol-vllm/otelcol-vllm/internal/vllm/syntax"
)

// Engine is one data-parallel engine, or the sum of all where the log gives no more.
type Engine struct {
	Index int
	// Report is the latest stats line, from Reported, which is zero before the first.
	Report   syntax.StatsLine
	Reported time.Time
	Capacity scan.Opt[int]
	// Gauges are those of the lines that followed Report.
	Gauges []syntax.Measure
	// Overdue is set once the report that follows any with traffic has failed to come. The process may be gone.
	Overdue bool

	window window
	// basis says whether input tokens include cache hits: all, computed or unknown.
	basis string
	// moved is when a token last moved or work appeared.
	moved time.Time
	// since says since when every report has shown a condition's cause.
	since map[Condition]time.Time
	// V0 prints running totals; these are the last that it printed.
	preempted, drafted, accepted int
}

// Load is what all engines last reported.
type Load struct {
	Running, Waiting int
	KV               scan.Opt[float64]
}

func (e *Engine) hasWork() bool { return e.Report.Running+e.Report.Waiting+e.Report.Swapped.Value > 0 }

func moving(r *syntax.StatsLine) bool { return r.PromptRate > 0 || r.GenerationRate > 0 }

func (s *Server) engine(index int) *Engine {
	i, found := slices.BinarySearchFunc(s.Engines, index, func(e *Engine, index int) int { return e.Index - index })
	if found {
		return s.Engines[i]
	}
	if index >= limit.MaxEngines {
		s.sink.Skipped(limit.Engines)
		return nil
	}
	e := &Engine{Index: index, since: map[Condition]time.Time{}}
	s.Engines = slices.Insert(s.Engines, i, e)
	return e
}

func (s *Server) report(line *syntax.StatsLine, o *Origin) {
	if moving(line) {
		s.tokensMoved(o.At)
	}
	s.serving(o.At)
	e := s.engine(line.Engine)
	if e == nil {
		return
	}
	s.Run.lastEngine = e.Index
	s.Run.topology.scriptWentOn = false
	s.countTokens(e, line, o)
	if line.Preemptions.Known {
		s.sink.Count(names.MetricRequestPreemptions, e, names.Labels{}, float64(line.Preemptions.Value))
	}
	if moving(line) || !e.hasWork() || o.At.Before(e.Reported) {
		e.moved = o.At
	}
	previous, previousAt := e.Report, e.Reported
	e.Report, e.Reported = *line, o.At
	e.Gauges = e.Gauges[:0]
	e.Overdue = false
	// Deferred is printed only when it is above zero.
	e.Report.Deferred.Known = line.Deferred.Known || previous.Deferred.Known
	if previous.Swapped.Known {
		e.Report.Hits = previous.Hits // on V0 they have a line of their own, which follows
	}
	s.Run.Load = scan.Some(s.load())
	s.boundRequests(o.At)
	s.checkReport(e, previousAt)
	s.sink.Reported(e, o.At)
}

func (s *Server) load() Load {
	var load Load
	caches := 0
	for _, e := range s.Engines {
		load.Running += e.Report.Running
		load.Waiting += e.Report.Waiting + e.Report.Swapped.Value
		if e.Report.KV.Known {
			load.KV.Value += e.Report.KV.Value
			caches++
		}
	}
	load.KV = scan.Maybe(load.KV.Value/float64(max(1, caches)), caches > 0)
	return load
}

// companion applies a line that names no engine to the one that reported last.
func (s *Server) companion(kind syntax.Kind, c *syntax.Companion, at time.Time) {
	e := s.engine(s.Run.lastEngine)
	switch {
	case kind == syntax.CacheHits:
		e.Report.Hits[syntax.PrefixCache], e.Report.Hits[syntax.CPUPrefixCache] = c.GPUHits, c.CPUHits
	case kind == syntax.Preempted:
		s.sink.Count(names.MetricRequestPreemptions, e, names.Labels{}, float64(growth(&e.preempted, c.Preemptions)))
	case c.Cumulative:
		s.countDrafts(e, growth(&e.drafted, c.Drafted), growth(&e.accepted, c.Accepted))
	default:
		s.countDrafts(e, c.Drafted, c.Accepted)
	}
	if kind == syntax.CacheHits && !e.Reported.IsZero() {
		s.sink.Reported(e, e.Reported)
	} else {
		s.sink.Changed(at)
	}
}

// measure applies figures to the engine that reported last.
func (s *Server) measure(measures []syntax.Measure) {
	e := s.engine(s.Run.lastEngine)
	for _, m := range measures {
		if names.Metrics[m.Metric].Kind == names.Counter {
			s.sink.Count(m.Metric, e, names.Labels{m.Label}, m.Value)
			continue
		}
		e.Gauges = slices.DeleteFunc(e.Gauges, func(old syntax.Measure) bool { return old.Metric == m.Metric && old.Label == m.Label })
		e.Gauges = append(e.Gauges, m)
	}
	if !e.Reported.IsZero() {
		s.sink.Reported(e, e.Reported)
	}
}

func (s *Server) markOverdue(now time.Time) {
	const missedReports, shortest = 3, 30 * time.Second
	for _, e := range s.Engines {
		learned, _ := e.window.interval()
		interval := cmp.Or(s.cfg.StatsInterval, time.Duration(learned*float64(time.Second)))
		e.Overdue = moving(&e.Report) && now.Sub(e.Reported) > max(shortest, missedReports*interval)
	}
}

func (s *Server) countDrafts(e *Engine, drafted, accepted int) {
	s.sink.Count(names.MetricSpecDecodeTokens, e, names.Labels{"drafted"}, float64(drafted))
	s.sink.Count(names.MetricSpecDecodeTokens, e, names.Labels{"accepted"}, float64(accepted))
}

// growth returns what a running total has gained. One that fell began again.
func growth(last *int, total int) int {
	gained := total - *last
	*last = total
	if gained < 0 {
		return total
	}
	return gained
}
