package tracker

import (
	"fmt"
	"net/http"
	"strconv"
	"time"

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
	noStats            = "no_stats"
	mostlyRefused      = "mostly_refused"
	smallKVCache       = "small_kv_cache"
)

// counts are a run's totals.
type counts struct {
	Posts, ServerErrors, Refusals  int
	Preemptions, Drafted, Accepted int
	Corrupted                      int `json:",omitzero"`
	// Served and Refused count the requests for the engine, and Recoveries those that were served after a refusal.
	Served, Recoveries int     `json:",omitzero"`
	Refused            refused `json:",omitzero"`
	LastRefused        bool    `json:",omitzero"`
	// ContextLength is the one that refusals name.
	ContextLength string `json:",omitzero"`
	// Lines counts those of the findings that need several.
	Lines map[string]int `json:",omitzero"`
}

// The thresholds. The entries' text in the runbook states them.
const (
	manyPreemptions = 10
	manyRequests    = 10
	manyRequestsPct = 5
	enoughDrafted   = 10_000
	lowAcceptedPct  = 20
	mostRequestsPct = 80
	manyRecoveries  = 3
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
		f.countAnswer(&m.Access, o.At)
	case kind.IsRequest():
		if len(m.Request.Fields) > 0 && !f.has(promptsLogged) && m.Request.ShowsContent() {
			f.found(rules.Found{Finding: f.server.cfg.Rules.Finding(promptsLogged), Figures: map[string]string{"count": "1"}}, o.At)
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
	if line.Corrupted > 0 {
		f.Counts.Corrupted += line.Corrupted
		f.foundByCount(nanValues, at)
	}
	if line.Preemptions.Value > 0 {
		f.Counts.Preemptions += line.Preemptions.Value
		f.checkPreemptions(at)
	}
}

func (f *Findings) checkPreemptions(at time.Time) {
	if f.Counts.Preemptions >= manyPreemptions {
		f.foundByCount(preemptions, at)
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
	if areMany(f.Counts.ServerErrors, f.Counts.Posts) {
		f.foundByCount(serverErrors, at)
	}
}

// countAnswer finds a server that refuses most requests and serves some in between. One that serves none has the condition Refusing.
func (f *Findings) countAnswer(line *syntax.AccessLine, at time.Time) {
	if !f.server.Conditions.Refusing.countsAsAnswer(f.server, line) {
		return
	}
	c := &f.Counts
	wasRefused := c.LastRefused
	c.LastRefused = line.Status >= http.StatusBadRequest
	if c.LastRefused {
		c.Refused.addStatus(line.Status)
	} else {
		c.Served++
	}
	if wasRefused && !c.LastRefused {
		c.Recoveries++
	}
	areMost := c.Refused.All >= 2*manyRequests && c.Refused.All*100 >= (c.Refused.All+c.Served)*mostRequestsPct
	if areMost && c.Recoveries >= manyRecoveries {
		f.foundByCount(mostlyRefused, at)
	}
}

// countRefusal counts a traceback by its reason. Only that of a request which is too long names the context length.
func (f *Findings) countRefusal(reason refusalReason, contextLength string, at time.Time) {
	c := &f.Counts
	c.Refused.addReason(reason)
	if reason != tooLong {
		return
	}
	c.Refusals++
	c.ContextLength = contextLength
	if areMany(c.Refusals, c.Posts+1) { // this request's access line is still to come
		f.foundByCount(contextRefusals, at)
	}
}

// countLine counts a line of a finding that needs several.
func (f *Findings) countLine(entry *rules.Finding, at time.Time) {
	put(&f.Counts.Lines, entry.Name, f.Counts.Lines[entry.Name]+1)
	if f.Counts.Lines[entry.Name] >= entry.AtLeast {
		f.foundByCount(entry.Name, at)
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
	if isLow {
		f.foundByCount(lowDraftAcceptance, at)
	}
}

// tally returns a counted finding's figures as they stand, or nil for any other finding.
func (f *Findings) tally(name, period string) map[string]string {
	c := &f.Counts
	figures := map[string]string{"period": period}
	count, total := c.Lines[name], 0
	switch name {
	case nanValues:
		count = c.Corrupted
	case preemptions:
		count = c.Preemptions
	case serverErrors:
		count, total = c.ServerErrors, c.Posts
	case lowDraftAcceptance:
		count, total = c.Accepted, c.Drafted
	case contextRefusals:
		count, total = c.Refusals, max(c.Posts, c.Refusals)
		figures["max_model_len"] = c.ContextLength
	case mostlyRefused:
		count, total = c.Refused.All, c.Refused.All+c.Served
		figures["refusal_advice"] = c.Refused.advice(f.server)
	}
	if count+total == 0 {
		return nil
	}
	figures["count"] = strconv.Itoa(count)
	if total > 0 {
		figures["total"] = strconv.Itoa(total)
		figures["percent"] = fmt.Sprintf("%.1f", 100*float64(count)/float64(total))
	}
	return figures
}

func (f *Findings) foundByCount(name string, at time.Time) {
	if !f.has(name) {
		f.found(rules.Found{Finding: f.server.cfg.Rules.Finding(name), Figures: f.tally(name, "so far")}, at)
	}
}

// Final words a counted finding with the figures of the whole run. It returns "" for any other finding.
func (f *Findings) Final(name string) (evidence string) {
	figures := f.tally(name, "in this run")
	if figures == nil {
		return ""
	}
	catalogue := f.server.cfg.Rules
	evidence, _ = catalogue.Explain(rules.Found{Finding: catalogue.Finding(name), Figures: figures}, f.server.runFacts())
	return evidence
}
