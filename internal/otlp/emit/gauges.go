package emit

import (
	"github.com/otelcol-vllm/otelcol-vllm/internal/metadata/names"
	"github.com/otelcol-vllm/otelcol-vllm/internal/text/scan"
	"github.com/otelcol-vllm/otelcol-vllm/internal/vllm/syntax"
	"github.com/otelcol-vllm/otelcol-vllm/internal/vllm/tracker"
)

type gaugeFunc func(key, float64)

var cacheNames = [syntax.NumCaches]string{"prefix", "cpu_prefix", "external_prefix", "multimodal"}

// engineGauges yields what an engine last reported. A field that was absent yields nothing.
func (e *Emitter) engineGauges(engine *tracker.Engine, yield gaugeFunc) {
	if engine.Reported.IsZero() {
		return
	}
	r := &engine.Report
	put := func(metric, label string, figure scan.Opt[float64]) {
		if figure.Known {
			yield(e.key(metric, engine, names.Labels{label}), figure.Value)
		}
	}
	count := func(n scan.Opt[int]) scan.Opt[float64] { return scan.Maybe(float64(n.Value), n.Known) }
	put(names.MetricRequestRunning, "", count(scan.Some(r.Running)))
	put(names.MetricRequestWaiting, "", count(scan.Some(r.Waiting)))
	put(names.MetricRequestSwapped, "", count(r.Swapped))
	put(names.MetricRequestDeferred, "", count(r.Deferred))
	put(names.MetricKVCacheUtilization, "", r.KV)
	put(names.MetricKVCacheSwapUtilization, "", r.SwapKV)
	// A rate describes its own window, so it goes stale when the next report does not come.
	rate := func(figure float64) scan.Opt[float64] { return scan.Maybe(figure, figure == 0 || !engine.Overdue) }
	put(names.MetricTokenThroughput, "input", rate(r.PromptRate))
	put(names.MetricTokenThroughput, "output", rate(r.GenerationRate))
	for _, m := range engine.Gauges {
		put(m.Metric, m.Label, rate(m.Value))
	}
	for cache, ratio := range r.Hits {
		put(names.MetricCacheHitRatio, cacheNames[cache], ratio)
	}
}

var statuses = []tracker.Status{tracker.Starting, tracker.Ready, tracker.Stopped, tracker.Failed}

// serverGauges yields all other gauges.
func (e *Emitter) serverGauges(yield gaugeFunc) {
	server := e.server
	start := &server.Run.Start
	put := func(metric, label string, figure float64) { yield(e.key(metric, nil, names.Labels{label}), figure) }
	holdsMemory := server.Alive() || e.LogTime
	for _, engine := range server.Engines.List {
		if engine.Capacity.Known && holdsMemory {
			yield(e.key(names.MetricKVCacheCapacity, engine, names.Labels{}), float64(engine.Capacity.Value))
		}
	}
	if start.MemoryBytes.Known && holdsMemory {
		put(names.MetricModelMemory, "", float64(start.MemoryBytes.Value))
	}
	if server.Run.Devices > 0 {
		put(names.MetricDeviceCount, "", float64(server.Run.Devices))
	}
	for _, phase := range tracker.TimedPhases {
		if interval, ok := start.Phases[phase]; ok {
			put(names.MetricStartupDuration, string(phase), interval.Took.Seconds())
		}
	}
	if start.Took.Known {
		put(names.MetricStartupDuration, string(tracker.Total), start.Took.Value.Seconds())
	}
	for _, condition := range e.Conditions {
		_, raised := server.Conditions.Raised[condition]
		yield(e.key(names.MetricConditionActive, nil, names.Labels{string(condition), server.Group.ID}), oneIf(raised))
	}
	e.findingGauges(yield)
	if !server.Run.Sleep.Since.IsZero() {
		put(names.MetricServerAsleep, "", oneIf(server.Run.Sleep.Asleep && server.Alive()))
	}
	if server.Status != "" {
		for _, status := range statuses {
			put(names.MetricServerStatus, string(status), oneIf(status == server.Status))
		}
	}
}

func oneIf(holds bool) float64 {
	if holds {
		return 1
	}
	return 0
}
