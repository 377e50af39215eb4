package tracker

import (
	"strings"
	"time"

	"github.com/otelcol-vllm/otelcol-vllm/internal/limit"
	"github.com/otelcol-vllm/otelcol-vllm/internal/logline/record"
	"github.com/otelcol-vllm/otelcol-vllm/internal/vllm/rules"
	"github.com/otelcol-vllm/otelcol-vllm/internal/vllm/syntax"
)

var levelNames = map[record.Level]string{
	record.Trace: "debug", record.Debug: "debug", record.Info: "info", record.Warning: "warning", record.Error: "error", record.Critical: "error",
}

// observe looks for findings and waits in a record's own words.
func (f *Findings) observe(t *Text, o *Origin) {
	s := f.server
	own := t.Format == record.VLLM || t.Logger.HasPrefix("vllm")
	f.HasHeaders = f.HasHeaders || own
	if !f.mayBeEvidence(t, o) {
		s.Conditions.StartupStuck.noteProgress(f.server, o)
		return
	}
	if own && t.Level == record.Debug {
		f.foundByCount(debugLogging, o.At)
	}
	line := rules.Line{Level: levelNames[t.Level], Foreign: f.HasHeaders && !own}
	inStart := f.mayBeInStart(o.At)
	mayWait := t.Kind == syntax.Other && (t.Level == record.Info || syntax.IsNative(t.Text))
	if !inStart && t.Level < record.Warning && !mayWait {
		return
	}
	line.Text, _, _ = strings.Cut(string(t.Text.Head(limit.TextBytes)), "\n")
	if t.Kind == syntax.Other {
		s.Conditions.observeWait(line, o)
	}
	if inStart || t.Level >= record.Warning {
		for _, found := range s.cfg.Rules.Find(line, s.runFacts) {
			if found.Finding.AtLeast > 0 {
				f.countLine(found.Finding, o.At)
			} else {
				f.found(s.Redaction.redactFound(found), o.At)
			}
		}
	}
}

// mayBeEvidence reports whether no client can have chosen how a record begins.
//
// Python prints a traceback with no header and does not escape its text, so a client's words in it can imitate
// a whole record. From such a line on, none is believed until the next stats, access or request line.
func (f *Findings) mayBeEvidence(t *Text, o *Origin) bool {
	readsRequests := len(o.Process) == 0 || o.Process.IsAPIServer() || o.Process.IsOneOfSeveralAPIServers()
	if !t.Alone && t.Format == record.Bare && readsRequests && f.server.Status == Ready {
		f.InQuote = true
	}
	// One line of vLLM's code can warn several times in a second, and during a start no client has spoken.
	startWarning := f.server.Status == Starting && t.Format == record.VLLM && t.Level == record.Warning
	standsAlone := t.Alone || startWarning
	if !standsAlone || f.InQuote {
		return false
	}
	return t.Kind != syntax.Private && t.Kind != syntax.Unparsed && t.Kind != syntax.Preempted && !t.Kind.IsChange()
}

// mayBeInStart reports whether a line can be from a start: this run's, or that of one which has not named itself yet.
func (f *Findings) mayBeInStart(at time.Time) bool {
	s := f.server
	importing := !s.Preamble.IsZero() && !elapsed(s.Preamble, at, earlyLife)
	return s.Status != Ready || importing || f.mayPrintStart(at)
}
