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

// Engines are those of one run.
type Engines struct {
	// List is in the order of their indices, and Latest is the index of the one that reported last.
	List   []*Engine `json:",omitzero"`
	Latest int       `json:",omitzero"`
	// Load is not known before the first report.
	Load scan.Opt[Load] `json:",omitzero"`

	server *Server
}

func (es *Engines) newRun() {
	es.Latest = 0
	es.Load = scan.Opt[Load]{}
}

// restartStallClocks leaves the time before it out of any stall.
func (es *Engines) restartStallClocks(at time.Time) {
	for _, e := range es.List {
		e.Moved = at
	}
}

// Engine is one data-parallel engine, or the sum of all where the log gives no more.
type Engine struct {
	Index int
	// Report is the latest stats line, from Reported, which is zero before the first.
	Report   syntax.StatsLine
	Reported time.Time
	// WasRunning is from the report before.
	WasRunning int `json:",omitzero"`
	Capacity   scan.Opt[int]
	// Gauges are those of the lines that followed Report.
	Gauges []syntax.Measure
	// Overdue is set once the report that follows any with traffic has failed to come. The process may be gone.
	Overdue bool

	Window window
	// Basis says whether input tokens include cache hits: all, computed or unknown.
	Basis string
	// Moved is when a token last moved or work appeared.
	Moved time.Time
	// Since says since when every report has shown a condition's cause.
	Since map[Condition]time.Time `json:",omitzero"`
	// V0 prints running totals; these are the last that it printed.
	Preempted, Drafted, Accepted int
}

// Load is what all engines last reported.
type Load struct {
	Running, Waiting int
	KV               scan.Opt[float64]
}

func (e *Engine) hasWork() bool { return e.Report.Running+e.Report.Waiting+e.Report.Swapped.Value > 0 }

func moving(r *syntax.StatsLine) bool { return r.PromptRate > 0 || r.GenerationRate > 0 }

func (es *Engines) engine(index int) *Engine {
	i, found := slices.BinarySearchFunc(es.List, index, func(e *Engine, index int) int { return e.Index - index })
	if found {
		return es.List[i]
	}
	if index >= limit.MaxEngines {
		es.server.sink.Skipped(limit.Engines)
		return nil
	}
	e := &Engine{Index: index}
	es.List = slices.Insert(es.List, i, e)
	return e
}

// report applies a stats line. It returns the engine, or nil if there is no room for it, and when that last reported.
func (es *Engines) report(line *syntax.StatsLine, o *Origin) (*Engine, time.Time) {
	e := es.engine(line.Engine)
	if e == nil {
		return nil, time.Time{}
	}
	es.Latest = e.Index
	es.countTokens(e, line, o)
	if line.Preemptions.Known {
		es.server.sink.Count(names.MetricRequestPreemptions, e, names.Labels{}, float64(line.Preemptions.Value))
	}
	if moving(line) || !e.hasWork() || o.At.Before(e.Reported) {
		e.Moved = o.At
	}
	previous, previousAt := e.Report, e.Reported
	e.Report, e.Reported = *line, o.At
	e.WasRunning = previous.Running
	e.Gauges = e.Gauges[:0]
	e.Overdue = false
	// Deferred is printed only when it is above zero.
	e.Report.Deferred.Known = line.Deferred.Known || previous.Deferred.Known
	if previous.Swapped.Known {
		e.Report.Hits = previous.Hits // on V0 they have a line of their own, which follows
	}
	es.Load = scan.Some(es.sum())
	return e, previousAt
}

func (es *Engines) sum() Load {
	var load Load
	caches := 0
	for _, e := range es.List {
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
func (es *Engines) companion(kind syntax.Kind, c *syntax.Companion, at time.Time) {
	s := es.server
	e := es.engine(es.Latest)
	switch {
	case kind == syntax.CacheHits:
		e.Report.Hits[syntax.PrefixCache], e.Report.Hits[syntax.CPUPrefixCache] = c.GPUHits, c.CPUHits
	case kind == syntax.Preempted:
		s.sink.Count(names.MetricRequestPreemptions, e, names.Labels{}, float64(growth(&e.Preempted, c.Preemptions)))
	case c.Cumulative:
		es.countDrafts(e, growth(&e.Drafted, c.Drafted), growth(&e.Accepted, c.Accepted))
	default:
		es.countDrafts(e, c.Drafted, c.Accepted)
	}
	if kind == syntax.CacheHits && !e.Reported.IsZero() {
		s.sink.Reported(e, e.Reported)
	} else {
		s.sink.Changed(at)
	}
}

// measure applies figures to the engine that reported last.
func (es *Engines) measure(measures []syntax.Measure) {
	e := es.engine(es.Latest)
	for _, m := range measures {
		if names.Metrics[m.Metric].Kind == names.Counter {
			es.server.sink.Count(m.Metric, e, names.Labels{m.Label}, m.Value)
			continue
		}
		e.Gauges = slices.DeleteFunc(e.Gauges, func(old syntax.Measure) bool { return old.Metric == m.Metric && old.Label == m.Label })
		e.Gauges = append(e.Gauges, m)
	}
	if !e.Reported.IsZero() {
		es.server.sink.Reported(e, e.Reported)
	}
}

func (es *Engines) markOverdue(now time.Time) {
	const missedReports, shortest = 3, 30 * time.Second
	for _, e := range es.List {
		learned, _ := e.Window.interval()
		interval := cmp.Or(es.server.cfg.StatsInterval, time.Duration(learned*float64(time.Second)))
		e.Overdue = moving(&e.Report) && now.Sub(e.Reported) > max(shortest, missedReports*interval)
	}
}

func (es *Engines) countDrafts(e *Engine, drafted, accepted int) {
	es.server.sink.Count(names.MetricSpecDecodeTokens, e, names.Labels{"drafted"}, float64(drafted))
	es.server.sink.Count(names.MetricSpecDecodeTokens, e, names.Labels{"accepted"}, float64(accepted))
	es.server.Conditions.DraftsRejected.onDrafts(es.server, e, drafted, accepted)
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

func (es *Engines) capacity(line *syntax.Startup, o *Origin) {
	const defaultBlockSize, largestBlockSize = 16, 1 << 20
	size := int64(defaultBlockSize)
	if b := es.server.Run.BlockSize.Value; b > 0 && b < largestBlockSize {
		size = b
	}
	if e := es.engine(o.Process.EngineIndex()); e != nil {
		e.Capacity = scan.Some(line.Tokens + line.Blocks*int(size))
	}
}
