package tracker

import (
	"fmt"
	"net/http"
	"strconv"
	"time"

	"github.com/otelcol-vllm/otelcol-vllm/internal/logline/record"
	"github.com/otelcol-vllm/otelcol-vllm/internal/vllm/rules"
	"github.com/otelcol-vllm/otelcol-vllm/internal/vllm/syntax"
)

// The findings that code refers to. Most come from lines that are too frequent for patterns.
const (
	nanValues          = "nan_values"
	preemptions        = "preemptions"
	promptsLogged      = "prompts_logged"
	contextRefusals    = "context_refusals"
	serverErrors       = "server_errors"
	debugLogging       = "debug_logging"
	lowDraftAcceptance = "low_draft_acceptance"
	smallKVCache       = "small_kv_cache"
)

// counts are a run's totals.
type counts struct {
	Posts, ServerErrors, Refusals  int
	Preemptions, Drafted, Accepted int
}

// The thresholds. The entries' text in the runbook states them.
const (
	manyPreemptions = 10
	manyRequests    = 10
	manyRequestsPct = 5
	enoughDrafted   = 10_000
	lowAcceptedPct  = 20
)

// inMessage looks for findings in a message that has been applied.
func (f *Findings) inMessage(m *syntax.Message, o *Origin) {
	kind := m.Kind
	if !f.Open && f.hasNamedItself() {
		f.flush()
	}
	if kind.IsFrequent() {
		f.InQuote = false
	}
	switch {
	case kind == syntax.Stats:
		f.countReport(&m.Stats, o.At)
	case kind == syntax.Access:
		f.countResponse(&m.Access, o.At)
	case kind.IsRequest():
		if len(m.Request.Fields) > 0 && !f.has(promptsLogged) && m.Request.ShowsContent() {
			f.foundByCount(promptsLogged, o.At, figuresOf(1, 1))
		}
	case kind == syntax.Preempted:
		f.Counts.Preemptions = max(f.Counts.Preemptions, m.Companion.Preemptions)
		f.checkPreemptions(o.At)
	case kind == syntax.SpecDecode:
		f.countAcceptance(&m.Companion, o.At)
	case kind.IsLifecycle() && f.mayPrintStart(o.At):
		for _, found := range f.server.cfg.Rules.Deduce(f.server.runFacts()) {
			f.found(found, o.At)
		}
	}
}

func (f *Findings) countReport(line *syntax.StatsLine, at time.Time) {
	if line.Corrupted > 0 && !f.has(nanValues) {
		f.foundByCount(nanValues, at, figuresOf(line.Corrupted, line.Corrupted))
	}
	if line.Preemptions.Value > 0 {
		f.Counts.Preemptions += line.Preemptions.Value
		f.checkPreemptions(at)
	}
}

func (f *Findings) checkPreemptions(at time.Time) {
	if n := f.Counts.Preemptions; n >= manyPreemptions && !f.has(preemptions) {
		f.foundByCount(preemptions, at, figuresOf(n, n))
	}
}

func (f *Findings) countResponse(line *syntax.AccessLine, at time.Time) {
	if line.Method != http.MethodPost || line.Use == syntax.Probe || f.server.Status != Ready || f.server.End.dying() {
		return
	}
	f.Counts.Posts++
	if line.Status < http.StatusInternalServerError {
		return
	}
	f.Counts.ServerErrors++
	if areMany(f.Counts.ServerErrors, f.Counts.Posts) && !f.has(serverErrors) {
		f.foundByCount(serverErrors, at, figuresOf(f.Counts.ServerErrors, f.Counts.Posts))
	}
}

// inTraceback counts a traceback if it refuses a request as too long.
func (f *Findings) inTraceback(b *record.Block) {
	if f.server.Status != Ready || f.has(contextRefusals) {
		return
	}
	entry := f.server.cfg.Rules.Finding(contextRefusals)
	// What follows the first exception can be a client's text.
	groups, ok := entry.TryException(b.Lead, b.Chain[0].Type, b.Chain[0].Text)
	if !ok {
		return
	}
	f.Counts.Refusals++
	total := max(f.Counts.Posts+1, f.Counts.Refusals) // this request's access line is still to come
	if areMany(f.Counts.Refusals, total) {
		figures := figuresOf(f.Counts.Refusals, total)
		figures["max_model_len"] = groups["max_model_len"]
		f.foundByCount(contextRefusals, b.Time, figures)
	}
}

func areMany(n, total int) bool { return n >= manyRequests && n*100 >= total*manyRequestsPct }

func (f *Findings) countAcceptance(line *syntax.Companion, at time.Time) {
	sums := &f.Counts
	if line.Cumulative {
		sums.Drafted = 0
		sums.Accepted = 0
	}
	sums.Drafted += line.Drafted
	sums.Accepted += line.Accepted
	isLow := sums.Drafted >= enoughDrafted && sums.Accepted*100 < sums.Drafted*lowAcceptedPct
	if isLow && !f.has(lowDraftAcceptance) {
		f.foundByCount(lowDraftAcceptance, at, figuresOf(sums.Accepted, sums.Drafted))
	}
}

func figuresOf(n, total int) map[string]string {
	return map[string]string{
		"count":   strconv.Itoa(n),
		"total":   strconv.Itoa(total),
		"percent": fmt.Sprintf("%.1f", 100*float64(n)/float64(total)),
	}
}

func (f *Findings) foundByCount(name string, at time.Time, figures map[string]string) {
	if !f.has(name) {
		f.found(rules.Found{Finding: f.server.cfg.Rules.Finding(name), Figures: figures}, at)
	}
}
