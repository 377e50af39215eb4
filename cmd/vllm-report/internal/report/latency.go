package report

import (
	"math"
	"net/http"

	"github.com/otelcol-vllm/otelcol-vllm/internal/vllm/syntax"
	"github.com/otelcol-vllm/otelcol-vllm/internal/vllm/tracker"
)

// Latency holds a run's means, in seconds. A figure is nil if the log gives too little for it.
type Latency struct {
	// RequestSeconds includes QueueSeconds.
	RequestSeconds *float64 `json:"request_seconds,omitempty"`
	// Measured counts the requests whose own lines gave RequestSeconds. If it is 0, that is an estimate, as the others always are.
	Measured     int      `json:"measured,omitempty"`
	QueueSeconds *float64 `json:"queue_seconds,omitempty"`
	// TokenSeconds is a request's time in the running batch for each of its output tokens.
	TokenSeconds *float64 `json:"token_seconds,omitempty"`
}

const (
	// enoughRunning is the gate: what the Running figures must add up to. Fewer samples give a poor mean.
	enoughRunning = 100
	// smallShare is how much of a run's requests a mean may get wrong or leave out.
	smallShare = 0.1
)

// waits gathers what a run's latency is worked out from. By Little's law, a
// mean time is the time that all requests spent in the engine, over their number.
type waits struct {
	runningSeconds, waitingSeconds float64
	// runningSum adds up the Running figures. The others count the requests in the engine.
	runningSum, atFirst, atLast, atMost int
	hasRound                            bool
	// generated and pooled count the requests that were answered with 200.
	generated, pooled int

	// named counts the requests that have lines of their own, and did not fail.
	named     int
	durations mean
}

type mean struct {
	sum   float64
	count int
}

func (m *mean) add(value float64) {
	m.sum += value
	m.count++
}

func (m mean) value() float64 { return m.sum / float64(m.count) }

func (w *waits) addSeconds(state string, seconds float64) {
	if state == "running" {
		w.runningSeconds += seconds
	} else {
		w.waitingSeconds += seconds
	}
}

func (w *waits) addRound(l load) {
	w.runningSum += l.running
	w.atLast = l.running + l.waiting
	w.atMost = max(w.atMost, w.atLast)
	if !w.hasRound {
		w.hasRound = true
		w.atFirst = w.atLast
	}
}

func (w *waits) addResponse(a syntax.AccessLine) {
	switch {
	case a.Status != http.StatusOK || !a.AsksForWork():
	case a.Use == syntax.Pooling:
		w.pooled++
	default:
		w.generated++
	}
}

func (w *waits) addDuration(d tracker.Duration) {
	if d.ErrorType == "" {
		w.durations.add(d.Took.Seconds())
	}
}

func (w *waits) addRequest(r *tracker.Request) {
	if r.ErrorType == "" {
		w.named++
	}
}

func (r *run) latency() *Latency {
	w := &r.waits
	var l Latency
	// A prefill server makes one token for each request, and a pooling request none.
	onlyGenerates := float64(w.pooled) <= smallShare*float64(w.generated)
	if w.runningSum >= enoughRunning && onlyGenerates {
		if r.Traffic.OutputTokens > 0 && r.Role != string(tracker.Prefill) {
			l.TokenSeconds = seconds(w.runningSeconds / r.Traffic.OutputTokens)
		}
		if w.responsesMatch(r.Startup != nil) {
			l.RequestSeconds = seconds((w.runningSeconds + w.waitingSeconds) / float64(w.generated))
			l.QueueSeconds = seconds(w.waitingSeconds / float64(w.generated))
		}
	}
	// Some versions log the end of a chat and not of a completion. An estimate of all beats a measure of some.
	measuresAll := float64(w.durations.count) >= (1-smallShare)*float64(w.named)
	if w.durations.isResolved() && (measuresAll || l.RequestSeconds == nil) {
		l.RequestSeconds = seconds(w.durations.value())
		l.Measured = w.durations.count
	}
	if l == (Latency{}) {
		return nil
	}
	return &l
}

// isResolved reports whether the sum is large beside its error, since most headers have only whole seconds.
func (m mean) isResolved() bool {
	// The difference of two such times is typically off by 0.4 s, and the errors of several partly cancel.
	const variance = 1.0 / 6
	allowed := smallShare * m.sum
	return m.count > 0 && variance*float64(m.count) <= allowed*allowed
}

// responsesMatch reports whether the responses stand for the requests that the stats lines counted.
// They do not if one call holds many prompts, or if the log begins or ends in the middle of much of the work.
func (w *waits) responsesMatch(hasStart bool) bool {
	cut := w.atLast
	if !hasStart {
		cut = max(cut, w.atFirst)
	}
	return w.generated >= w.atMost && float64(cut) <= smallShare*float64(w.generated)
}

// seconds keeps a tenth of a millisecond.
func seconds(v float64) *float64 { return new(math.Round(v*1e4) / 1e4) }
