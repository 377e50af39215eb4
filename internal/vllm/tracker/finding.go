package tracker

import (
	"slices"
	"time"

	"github.com/otelcol-vllm/otelcol-vllm/internal/logline/record"
	"github.com/otelcol-vllm/otelcol-vllm/internal/state"
	"github.com/otelcol-vllm/otelcol-vllm/internal/vllm/rules"
)

// Finding is a fact about a run that costs speed, quality, safety or sight.
type Finding struct {
	Entry *rules.Finding
	At    time.Time
	// Body gives the cost and the evidence, and ends with Advice.
	Body, Advice string
	// Position is that of the evidence, if the front end keeps positions.
	Position record.Position
}

// FindingSink is the part of a Sink that is told of findings.
type FindingSink interface {
	// Found comes once for each finding of a run.
	Found(f *Finding)
}

// findings is what a run has shown about its set-up and its progress.
type findings struct {
	state.Findings
	// active holds the entries of those that were seen and are switched on.
	active []*rules.Finding
}

// history is what is kept of earlier runs.
type history struct {
	state.History
	// earlyPositions are those of Early, by name. Positions are not saved.
	earlyPositions map[string]record.Position
}

// earlyLife is how long before a run's first known line its imports and its config can print a finding.
const earlyLife = 2 * time.Minute

func (f *findings) has(name string) bool { return slices.Contains(f.Seen, name) }

// Findings lists those of the run, while it lasts.
func (v *View) Findings() []*rules.Finding {
	if !v.Alive() {
		return nil
	}
	return v.Run.findings.active
}

func (s *Server) restoreFindings(saved state.Findings) {
	s.Run.findings = findings{Findings: saved}
	for _, name := range saved.Seen {
		if entry := s.catalogue().Finding(name); entry != nil && s.isEnabled(entry) {
			s.Run.findings.active = append(s.Run.findings.active, entry)
		}
	}
}

func (s *Server) isEnabled(entry *rules.Finding) bool {
	cfg, isSet := s.cfg.Findings[entry.Name]
	return !isSet || cfg.Enabled
}

// found sends a finding, or keeps it until the run that it belongs to has named itself.
func (s *Server) found(found rules.Found, at time.Time) {
	switch {
	case !s.Run.findings.Open:
		s.keepEarly(found, at)
	case found.Finding.AtStart && found.Words != "" && !s.mayPrintStart(at):
		s.keepEarly(found, at) // a launch prints some lines before the one that shows it to be a new run
	case s.Alive():
		s.sendFinding(found, at, s.Position)
	}
}

// mayPrintStart reports whether a line of the run's start can come now. One from
// another process or stream can be read just after the line that says that the server is ready.
func (s *Server) mayPrintStart(at time.Time) bool {
	const lag = 10 * time.Second
	if s.Status != Ready {
		return s.Status == Starting
	}
	return s.Run.findings.Counts.Posts == 0 && !at.After(s.Run.Ready.Add(lag))
}

func (s *Server) keepEarly(found rules.Found, at time.Time) {
	name := found.Finding.Name
	early := state.EarlyFinding{Name: name, At: at, Words: found.Words, Figures: found.Figures}
	if s.history.earlyPositions == nil {
		s.history.earlyPositions = map[string]record.Position{}
	}
	s.history.earlyPositions[name] = s.Position
	i := slices.IndexFunc(s.history.Early, func(e state.EarlyFinding) bool { return e.Name == name })
	if i < 0 {
		s.history.Early = append(s.history.Early, early)
	} else {
		s.history.Early[i] = early
	}
}

// hasNamedItself reports whether the run has printed its version and its model, or plainly will not.
func (s *Server) hasNamedItself() bool {
	if s.Status != Starting {
		return s.Status != ""
	}
	phase, _ := s.Run.Current()
	return s.Run.saw.args || s.Run.Start.engineProcess.Known || s.Run.Partial || phase != Setup
}

// flushFindings sends the findings that waited for the run to name itself, and lets later ones go at once.
func (s *Server) flushFindings() {
	if s.Run.findings.Open {
		return
	}
	s.Run.findings.Open = true
	waiting := s.history.Early
	positions := s.history.earlyPositions
	s.history.Early = nil
	s.history.earlyPositions = nil
	for _, early := range waiting {
		entry := s.catalogue().Finding(early.Name)
		if entry == nil || !s.isOfThisRun(entry, early.At) {
			continue
		}
		at := early.At
		if at.Before(s.Run.Began) {
			at = s.Run.Began
		}
		s.sendFinding(rules.Found{Finding: entry, Words: early.Words, Figures: early.Figures}, at, positions[early.Name])
	}
}

func (s *Server) isOfThisRun(entry *rules.Finding, at time.Time) bool {
	began := s.Run.Began
	if entry.AtStart || entry.Custom {
		return began.IsZero() || !elapsed(at, began, earlyLife) || at.After(began)
	}
	return !at.Before(began)
}

func (s *Server) sendFinding(found rules.Found, at time.Time, position record.Position) {
	f := &s.Run.findings
	entry := found.Finding
	if f.has(entry.Name) || slices.ContainsFunc(entry.Unless, f.has) {
		return
	}
	f.Seen = append(f.Seen, entry.Name)
	if !s.isEnabled(entry) {
		return
	}
	f.active = append(f.active, entry)
	description, advice := s.catalogue().Explain(found, s.runFacts())
	s.announce()
	s.sink.Found(&Finding{Entry: entry, At: at, Body: description + " " + advice, Advice: advice, Position: position})
	s.sink.Changed(s.Now)
}
