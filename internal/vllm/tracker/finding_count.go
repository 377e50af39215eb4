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

// The thresholds. The entries' text in the runbook states them.
const (
	manyPreemptions = 10
	manyRequests    = 10
	manyRequestsPct = 5
	enoughDrafted   = 10_000
	lowAcceptedPct  = 20
)

// findInMessage looks for findings in a message that has been applied.
func (s *Server) findInMessage(m *syntax.Message, o *Origin) {
	f := &s.Run.findings
	kind := m.Kind
	if kind == syntax.Args || kind == syntax.EngineConfig {
		f.readSettings(kind, &m.Startup)
	}
	if !f.Open && s.hasNamedItself() {
		s.flushFindings()
	}
	if s.Status == Starting && kind != syntax.Other { // observeWait decides about the others
		s.noteStartProgress(o)
	} else if s.Status != Starting && len(s.Raised) > 0 {
		s.clear(StartupStuck, o.At, nil)
	}
	if kind.IsFrequent() {
		f.InQuote = false
	}
	switch {
	case kind == syntax.Stats:
		s.countReport(&m.Stats, o.At)
	case kind == syntax.Access:
		s.countResponse(&m.Access, o.At)
	case kind.IsRequest():
		if len(m.Request.Fields) > 0 && !f.has(promptsLogged) && m.Request.ShowsContent() {
			s.foundByCount(promptsLogged, o.At, figuresOf(1, 1))
		}
	case kind == syntax.Preempted:
		f.Counts.Preemptions = max(f.Counts.Preemptions, m.Companion.Preemptions)
		s.checkPreemptions(o.At)
	case kind == syntax.SpecDecode:
		s.countAcceptance(&m.Companion, o.At)
	case kind.IsLifecycle() && s.mayPrintStart(o.At):
		for _, found := range s.catalogue().Deduce(s.runFacts()) {
			s.found(found, o.At)
		}
	}
}

func (s *Server) countReport(line *syntax.StatsLine, at time.Time) {
	f := &s.Run.findings
	if line.Corrupted > 0 && !f.has(nanValues) {
		s.foundByCount(nanValues, at, figuresOf(line.Corrupted, line.Corrupted))
	}
	if line.Preemptions.Value > 0 {
		f.Counts.Preemptions += line.Preemptions.Value
		s.checkPreemptions(at)
	}
}

func (s *Server) checkPreemptions(at time.Time) {
	f := &s.Run.findings
	if n := f.Counts.Preemptions; n >= manyPreemptions && !f.has(preemptions) {
		s.foundByCount(preemptions, at, figuresOf(n, n))
	}
}

func (s *Server) countResponse(line *syntax.AccessLine, at time.Time) {
	if line.Method != http.MethodPost || line.Use == syntax.Probe || s.Status != Ready || s.Run.faults.dying() {
		return
	}
	f := &s.Run.findings
	f.Counts.Posts++
	if line.Status < http.StatusInternalServerError {
		return
	}
	f.Counts.ServerErrors++
	if areMany(f.Counts.ServerErrors, f.Counts.Posts) && !f.has(serverErrors) {
		s.foundByCount(serverErrors, at, figuresOf(f.Counts.ServerErrors, f.Counts.Posts))
	}
}

// ObserveBlock counts a traceback if it refuses a request as too long.
func (s *Server) ObserveBlock(b *record.Block) {
	f := &s.Run.findings
	if s.Status != Ready || f.has(contextRefusals) {
		return
	}
	entry := s.catalogue().Finding(contextRefusals)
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
		s.foundByCount(contextRefusals, b.Time, figures)
	}
}

func areMany(n, total int) bool { return n >= manyRequests && n*100 >= total*manyRequestsPct }

func (s *Server) countAcceptance(line *syntax.Companion, at time.Time) {
	f := &s.Run.findings
	counts := &f.Counts
	if line.Cumulative {
		counts.Drafted = 0
		counts.Accepted = 0
	}
	counts.Drafted += line.Drafted
	counts.Accepted += line.Accepted
	isLow := counts.Drafted >= enoughDrafted && counts.Accepted*100 < counts.Drafted*lowAcceptedPct
	if isLow && !f.has(lowDraftAcceptance) {
		s.foundByCount(lowDraftAcceptance, at, figuresOf(counts.Accepted, counts.Drafted))
	}
}

func figuresOf(n, total int) map[string]string {
	return map[string]string{
		"count":   strconv.Itoa(n),
		"total":   strconv.Itoa(total),
		"percent": fmt.Sprintf("%.1f", 100*float64(n)/float64(total)),
	}
}

func (s *Server) foundByCount(name string, at time.Time, figures map[string]string) {
	if !s.Run.findings.has(name) {
		s.found(rules.Found{Finding: s.catalogue().Finding(name), Figures: figures}, at)
	}
}
