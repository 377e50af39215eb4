package report

import (
	"cmp"
	"strconv"
	"time"

	"github.com/otelcol-vllm/otelcol-vllm/internal/vllm/syntax"
	"github.com/otelcol-vllm/otelcol-vllm/internal/vllm/tracker"
)

// Capacity is what a run was given and what it was seen to do. A field is zero if the log does not tell.
type Capacity struct {
	// The memory is that of one device. OtherGiB is the rest of what vLLM may use: activations, graphs and libraries.
	WeightsGiB    float64  `json:"weights_gib,omitempty"`
	KVCacheGiB    float64  `json:"kv_cache_gib,omitempty"`
	OtherGiB      float64  `json:"other_gib,omitempty"`
	KVCacheTokens int      `json:"kv_cache_tokens,omitempty"`
	Attention     string   `json:"attention,omitempty"`
	PrefixHitRate *float64 `json:"prefix_hit_rate,omitempty"`
	Decode        *Decode  `json:"decode,omitempty"`
	// Batch is an offline run's longest, and Saturated the time in which requests waited.
	Batch       *Stretch `json:"batch,omitempty"`
	Saturated   *Stretch `json:"saturated,omitempty"`
	BusySeconds float64  `json:"busy_seconds,omitempty"`
	// RoomToSpare is set after much work with no queue and a nearly empty KV cache.
	RoomToSpare bool `json:"room_to_spare,omitempty"`
}

// Decode is one request's tokens a second while no prompt came, in the smallest batch for which the log shows that.
type Decode struct {
	Rate    float64 `json:"rate"`
	Running int     `json:"running"`
}

// Stretch is some time of work.
type Stretch struct {
	Seconds float64 `json:"seconds"`
	Rates
	Prompts int `json:"prompts,omitempty"`
}

const (
	shortestSaturation = time.Minute
	// A run has room to spare after so much work, if its KV cache never passed this share.
	enoughWork   = 30 * time.Minute
	nearlyUnused = 0.2
)

// usage gathers a run's capacity.
type usage struct {
	Capacity
	previous   load
	previousAt time.Time
	// queued has the rounds that began and ended with a queue, which took queuedFor.
	queued    step
	queuedFor time.Duration
	// decoding has the rates of the rounds in which the same few requests only decoded.
	decoding mean
	fewest   int
}

func (u *usage) addSeconds(activity string, seconds float64) {
	if activity == "busy" {
		u.BusySeconds += seconds
	}
}

func (u *usage) addRound(at time.Time, l load) {
	const longestInterval = time.Minute
	previous, gap := u.previous, at.Sub(u.previousAt)
	u.previous, u.previousAt = l, at
	if gap <= 0 || gap > longestInterval {
		return
	}
	if l.waiting > 0 && previous.waiting > 0 && l.inputRate+l.outputRate > 0 {
		u.queued.addIfBusy(l)
		u.queuedFor += gap
	}
	onlyDecodes := l.running > 0 && l.running == previous.running && l.inputRate == 0 && l.outputRate > 0 && previous.outputRate > 0
	if !onlyDecodes {
		return
	}
	if u.fewest == 0 || l.running < u.fewest {
		u.fewest = l.running
		u.decoding = mean{}
	}
	if l.running == u.fewest {
		u.decoding.add(l.outputRate / float64(l.running))
	}
}

// sumUp takes what the tracker knows of a run at its end.
func (r *run) sumUp(server *tracker.Server) {
	for _, f := range r.Findings {
		f.Evidence = cmp.Or(server.Findings.Final(f.Name), f.Evidence)
	}
	r.usage.readStart(&server.Run)
	r.usage.readEngines(server.Engines.List)
	if server.Run.Start.Settings["enable_prefix_caching"] == "False" { // vLLM prints a rate of 0 all the same
		r.usage.PrefixHitRate = nil
	}
}

func (c *Capacity) readStart(run *tracker.Run) {
	const gibibyte = 1 << 30
	figure := func(name string) float64 {
		n, _ := strconv.ParseFloat(run.Figures[name], 64) // one that is not known is 0
		return max(0, n)
	}
	c.Attention = run.Figures["attention_in_use"]
	c.WeightsGiB = rounded(float64(run.Start.MemoryBytes.Value) / gibibyte)
	c.KVCacheGiB = cmp.Or(figure("kv_cache_gib"), figure("reserved_kv_gib"))
	if c.WeightsGiB > 0 && c.KVCacheGiB > 0 {
		c.OtherGiB = rounded(max(0, figure("budget_gib")-c.WeightsGiB-c.KVCacheGiB))
	}
	if b := run.LongestBatch; b.Seconds > 0 {
		c.Batch = &Stretch{Seconds: float64(b.Seconds), Prompts: b.Prompts, Rates: Rates{InputRate: b.InputRate, OutputRate: b.OutputRate}}
	}
}

func (c *Capacity) readEngines(engines []*tracker.Engine) {
	var hits mean
	c.KVCacheTokens = 0
	for _, e := range engines {
		c.KVCacheTokens += e.Capacity.Value
		if rate := e.Report.Hits[syntax.PrefixCache]; rate.Known {
			hits.add(rate.Value)
		}
	}
	if hits.count > 0 {
		c.PrefixHitRate = new(rounded(hits.value()))
	}
}

func (r *run) capacity() *Capacity {
	u := &r.usage
	c := u.Capacity
	c.BusySeconds = rounded(c.BusySeconds)
	if u.decoding.count > 0 {
		c.Decode = &Decode{Rate: rounded(u.decoding.value()), Running: u.fewest}
	}
	if u.queuedFor >= shortestSaturation {
		c.Saturated = &Stretch{Seconds: rounded(u.queuedFor.Seconds()), Rates: *u.queued.rates()}
	}
	cacheIsSpare := r.peak != nil && r.peak.kv.Known && r.peak.kv.Value > 0 && r.peak.kv.Value <= nearlyUnused
	c.RoomToSpare = cacheIsSpare && u.queuedFor == 0 && c.BusySeconds >= enoughWork.Seconds()
	if c == (Capacity{}) {
		return nil
	}
	return &c
}
