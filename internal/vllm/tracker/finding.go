package tracker

import (
	"slices"
	"time"

	"github.com/otelcol-vllm/otelcol-vllm/internal/logline/record"
	"github.com/otelcol-vllm/otelcol-vllm/internal/vllm/rules"
)

// Finding is a fact about a run that costs speed, quality, safety or sight.
type Finding struct {
	Entry *rules.Finding
	// Evidence also gives the cost.
	Evidence, Advice string
}

// Findings looks for them, and sends each once in a run.
type Findings struct {
	runFindings
	// HasHeaders is set once a record has come from vLLM's own logger.
	HasHeaders bool `json:",omitzero"`
	// Early findings wait for their run to name itself.
	Early []earlyFinding `json:",omitzero"`

	server *Server
}

// runFindings is the part that begins anew with each run.
type runFindings struct {
	// Open is set once the run has named itself, and its findings can be sent.
	Open bool `json:",omitzero"`
	// Seen names the run's findings, and active holds the entries of those that are switched on.
	Seen   []string `json:",omitzero"`
	active []*rules.Finding
	Counts counts `json:",omitzero"`
	// InQuote is set while lines may be the rest of an exception that quotes a client.
	InQuote bool `json:",omitzero"`
}

// earlyFinding is a finding with its evidence, which is already redacted.
type earlyFinding struct {
	Name     string
	At       time.Time
	Words    string
	Figures  map[string]string
	position record.Position
}

// earlyLife is how long before a run's first known line its imports and its config can print a finding.
const earlyLife = 2 * time.Minute

func (f *Findings) has(name string) bool { return slices.Contains(f.Seen, name) }

// Active lists those of the run, while it lasts.
func (f *Findings) Active() []*rules.Finding {
	if !f.server.Alive() {
		return nil
	}
	return f.active
}

func (f *Findings) attach(s *Server) {
	f.server = s
	f.active = nil
	for _, name := range f.Seen {
		if entry := s.cfg.Rules.Finding(name); entry != nil && f.isEnabled(entry) {
			f.active = append(f.active, entry)
		}
	}
}

func (f *Findings) newRun() { f.runFindings = runFindings{} }

func (f *Findings) isEnabled(entry *rules.Finding) bool {
	cfg, isSet := f.server.cfg.Findings[entry.Name]
	return !isSet || cfg.Enabled
}

// found sends a finding, or keeps it until the run that it belongs to has named itself.
func (f *Findings) found(found rules.Found, at time.Time) {
	switch {
	case !f.Open:
		f.keepEarly(found, at)
	case found.Finding.AtStart && found.Words != "" && !f.mayPrintStart(at):
		f.keepEarly(found, at) // a launch prints some lines before the one that shows it to be a new run
	case f.server.Alive():
		f.sendFinding(found, at, f.server.Position)
	}
}

// mayPrintStart reports whether a line of the run's start can come now. One from
// another process or stream can be read just after the line that says that the server is ready.
func (f *Findings) mayPrintStart(at time.Time) bool {
	s := f.server
	const lag = 10 * time.Second
	if s.Status != Ready {
		return s.Status == Starting
	}
	return f.Counts.Posts == 0 && !at.After(s.Run.Ready.Add(lag))
}

func (f *Findings) keepEarly(found rules.Found, at time.Time) {
	name := found.Finding.Name
	early := earlyFinding{Name: name, At: at, Words: found.Words, Figures: found.Figures, position: f.server.Position}
	i := slices.IndexFunc(f.Early, func(e earlyFinding) bool { return e.Name == name })
	if i < 0 {
		f.Early = append(f.Early, early)
	} else {
		f.Early[i] = early
	}
}

// hasNamedItself reports whether the run has printed its version and its model, or plainly will not.
func (f *Findings) hasNamedItself() bool {
	s := f.server
	if s.Status != Starting {
		return s.Status != ""
	}
	phase, _ := s.Run.Current()
	return s.Run.Saw.Args || s.Run.Start.EngineProcess.Known || s.Run.Partial || phase != Setup
}

// flush sends the findings that waited for the run to name itself, and lets later ones go at once.
func (f *Findings) flush() {
	s := f.server
	if f.Open {
		return
	}
	f.Open = true
	waiting := f.Early
	f.Early = nil
	for _, early := range waiting {
		entry := s.cfg.Rules.Finding(early.Name)
		if entry == nil || !f.isOfThisRun(entry, early.At) {
			continue
		}
		at := early.At
		if at.Before(s.Run.Began) {
			at = s.Run.Began
		}
		f.sendFinding(rules.Found{Finding: entry, Words: early.Words, Figures: early.Figures}, at, early.position)
	}
}

func (f *Findings) isOfThisRun(entry *rules.Finding, at time.Time) bool {
	began := f.server.Run.Began
	if entry.AtStart || entry.Custom {
		return began.IsZero() || !elapsed(at, began, earlyLife) || at.After(began)
	}
	return !at.Before(began)
}

func (f *Findings) sendFinding(found rules.Found, at time.Time, position record.Position) {
	s := f.server
	entry := found.Finding
	if f.has(entry.Name) || slices.ContainsFunc(entry.Unless, f.has) {
		return
	}
	f.Seen = append(f.Seen, entry.Name)
	if !f.isEnabled(entry) {
		return
	}
	f.active = append(f.active, entry)
	description, advice := s.cfg.Rules.Explain(found, s.runFacts())
	s.announce()
	s.tellOf(s.writer, position, at, &Finding{Entry: entry, Evidence: description, Advice: advice})
	s.sink.Changed(s.Now)
}
