package rules

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/otelcol-vllm/otelcol-vllm/internal/redact"
)

// Family is the `error.type` of a failure.
type Family string

// The families.
const (
	OutOfMemory     Family = "out_of_memory"
	KVCacheTooSmall Family = "kv_cache_too_small"
	InvalidConfig   Family = "invalid_config"
	Environment     Family = "environment"
	ModelLoad       Family = "model_load"
	Distributed     Family = "distributed"
	Device          Family = "device"
	PortInUse       Family = "port_in_use"
	EngineDied      Family = "engine_died"
	Killed          Family = "killed"
	Other           Family = "_OTHER"
)

// FamilyEntry describes a family in the runbook.
type FamilyEntry struct {
	Family  Family
	Summary string
	Runbook string
}

// Action is the `vllm.failure.action` of a failure.
type Action string

// The actions.
const (
	// Restart may cure the failure.
	Restart Action = "restart"
	// Change means that it will recur until a flag, the model or the image changes.
	Change Action = "change"
	// Host means that the node needs repair or clearing.
	Host          Action = "host"
	UnknownAction Action = "unknown"
)

// Rank says how much a cause explains.
type Rank string

// The ranks.
const (
	// Specific names the fault. It is the default.
	Specific Rank = "specific"
	// General names only the kind of fault.
	General Rank = "general"
	// Symptom follows from another error, which is preferred if the log has it.
	Symptom Rank = "symptom"
)

// The places of the ranks when errors compete. An error that matches nothing says more than a symptom.
const (
	specificOrder = iota
	generalOrder
	unknownOrder
	symptomOrder
)

// turn is when the built-in entries of a rank are tried. The general ones would match the others' errors too.
func (r Rank) turn() int {
	return slices.Index([]Rank{Specific, Symptom, General}, cmp.Or(r, Specific))
}

// The causes that the tracker knows by name. Most are given without a match.
const (
	Unknown            = "unknown"
	ProcessVanished    = "process_vanished"
	ProcessExited      = "process_exited"
	ContainerRestarted = "container_restarted"
	CauseNotShown      = "cause_not_shown"
	StartupProbe       = "startup_probe"
	LivenessProbe      = "liveness_probe"
	LogCut             = "log_cut"
)

// Cause is an entry that explains a death.
type Cause struct {
	Rule   `yaml:",inline"`
	Family Family
	Action Action
	Rank   Rank
	// Witness is set if the process only saw a peer go or time out.
	Witness bool
	// Identity lists the facts that tell two faults of this cause apart, such as the name of a missing package.
	Identity []string
	// Values are figures that the advice and the fix can quote, by their names.
	Values map[string]*Value
	Fix    Fix
}

// Anchor is the entry's place in the runbook, as RunbookURL takes it.
func (c *Cause) Anchor() string {
	if c.Custom {
		return cmp.Or(c.URL, string(c.Family))
	}
	return c.Name
}

// Diagnosis is the cause of one error.
type Diagnosis struct {
	Cause *Cause
	// Earlier is the line before the error that decided it, if one did.
	Earlier string

	catalogue *Catalogue
	facts     Facts
	// captured holds the named groups, which are pieces of the error's text.
	captured map[string]string
	// text is the error's.
	text string
}

// Diagnose returns the first cause that matches, or else the cause named Unknown.
func (c *Catalogue) Diagnose(e Error, facts Facts) Diagnosis {
	s := e.subject()
	facts.Phase = c.phaseOf(s.frames, facts.Phase)
	s.mayQuote = facts.Phase == Serving
	if !s.mayQuote || facts.Accelerator == "" {
		facts.Accelerator = c.Learn(s.text+"\n"+s.frames, facts, strings.Clone).Accelerator
	}
	facts = facts.With(map[string]string{
		"exception": e.Type[strings.LastIndexByte(e.Type, '.')+1:],
		"frame":     e.innermost(),
		"plugin":    c.plugin(s.frames),
		"raised_by": e.raisedBy(),
		factSource:  e.Source,
	})
	for _, cause := range c.causesFor(s.all()) {
		if found, ok := cause.try(s, facts); ok {
			return Diagnosis{Cause: cause, Earlier: found.earlier, catalogue: c, facts: facts.With(found.names), captured: found.values, text: e.Text}
		}
	}
	unknown := c.Named(Unknown, facts)
	unknown.text = e.Text
	return unknown
}

// Named returns the diagnosis for one of the causes that are given without a match.
func (c *Catalogue) Named(name string, facts Facts) Diagnosis {
	i := slices.IndexFunc(c.Causes, func(cause *Cause) bool { return cause.Name == name && !cause.Custom })
	return Diagnosis{Cause: c.Causes[i], catalogue: c, facts: facts}
}

// Advice says what to do. It quotes a piece of the error only if that is a number or mayQuote
// allows it, since the piece may be a client's or a key. A nil mayQuote allows all.
func (d Diagnosis) Advice(mayQuote func(piece string) bool) string {
	advice := d.Cause.Advice
	quoted := map[string]string{}
	maps.Copy(quoted, d.captured)
	if d.leavesFixOpen() {
		quoted["remedy"] = d.catalogue.remedyIn(d.text)
		advice = slices.Concat(remedyAdvice, advice)
	}
	if d.facts.Get("plugin") != "" && !advice.uses("plugin") {
		advice = slices.Concat(advice, pluginAdvice)
	}
	return d.catalogue.Advise(advice, d.quotableFacts(quoted, mayQuote))
}

// quotableFacts returns the facts with the error's pieces that may be quoted, and the entry's values.
func (d Diagnosis) quotableFacts(pieces map[string]string, mayQuote func(piece string) bool) Facts {
	quotable := map[string]string{}
	for name, piece := range pieces {
		if mayQuote == nil || IsFigure(piece) || mayQuote(piece) {
			quotable[name] = piece
		}
	}
	facts := d.facts.With(quotable)
	values := map[string]string{}
	for name, value := range d.Cause.Values {
		values[name] = value.compute(facts)
	}
	return facts.With(values)
}

var (
	remedyAdvice = Advice{{{Say: `The error itself says: "{remedy}."`}}}
	pluginAdvice = Advice{{{Say: "The error came through {plugin}."}}}
)

// leavesFixOpen reports whether the error's own advice is worth repeating. While a server serves, it may be a client's.
func (d Diagnosis) leavesFixOpen() bool {
	isVague := d.Precedence() == generalOrder || d.Precedence() == unknownOrder
	return isVague && !d.Cause.Custom && d.facts.Phase != Serving && d.facts.Phase != ""
}

// IsFigure reports whether a piece of a line is a number that is safe to quote.
func IsFigure(piece string) bool {
	const longest = 9 // a longer number may be a card's or a phone's
	figure, _, _ := strings.Cut(piece, " ")
	_, isNumber := quantity(piece)
	return isNumber && len(figure) <= longest
}

// Fingerprint is equal for the same fault on any host, and different for another. It takes the error's
// redacted message, which tells two faults apart where the entry alone does not.
func (d Diagnosis) Fingerprint(message string) string {
	shown := maps.Clone(d.captured)
	maps.DeleteFunc(shown, func(_, piece string) bool { return !IsFigure(piece) && !strings.Contains(message, piece) })
	facts := d.facts.With(shown)
	parts := []string{d.Cause.Name}
	for _, name := range d.Cause.Identity {
		parts = append(parts, facts.Get(name))
	}
	if d.Cause.Identity == nil && d.Precedence() != specificOrder {
		parts = append(parts, facts.Get("exception"), facts.Get("frame"), facts.Get(factSource))
		parts = append(parts, lastingWords(message)...)
	}
	return fmt.Sprintf("%016x", xxhash.Sum64String(strings.Join(parts, "\n")))
}

// lastingWords returns a message's first words, less the figures, units, ids, paths and what was cut.
func lastingWords(message string) []string {
	const most = 24
	words := slices.DeleteFunc(strings.Fields(message), func(word string) bool {
		isValue := strings.ContainsAny(word, `0123456789/\`) || strings.Contains(word, redact.Mask)
		return isValue || strings.Contains(word, "iB") || strings.HasPrefix(word, "bytes")
	})
	return words[:min(len(words), most)]
}

// Precedence orders the errors of one death. The lowest is its cause.
type Precedence int

// UnknownPrecedence is that of an error that matches no entry.
const UnknownPrecedence Precedence = unknownOrder

// IsSymptom reports whether the log may yet give a better cause.
func (p Precedence) IsSymptom() bool { return p >= symptomOrder }

// Precedence follows the rank. Among symptoms, the one that comes first in the catalogue wins.
func (d Diagnosis) Precedence() Precedence {
	switch {
	case d.Cause.Name == Unknown && !d.Cause.Custom:
		return UnknownPrecedence
	case d.Cause.Rank == Symptom:
		return Precedence(symptomOrder + slices.Index(d.catalogue.Causes, d.Cause))
	case d.Cause.Rank == General:
		return generalOrder
	}
	return specificOrder
}

// Clue returns a key if a cause looks for this line before an error, and else "".
// Lines with the same key say the same, so one of them is enough to keep.
func (c *Catalogue) Clue(line string) string {
	if clue := c.matchLine(line).clue; clue != nil {
		return clue.String()
	}
	return ""
}

// PrecedenceOf returns that of the entry with a name. One that is no longer there counts as specific.
func (c *Catalogue) PrecedenceOf(name string) Precedence {
	if name == Unknown {
		return UnknownPrecedence
	}
	i := slices.IndexFunc(c.Causes, func(cause *Cause) bool { return cause.Name == name })
	if i < 0 {
		return specificOrder
	}
	return Diagnosis{Cause: c.Causes[i], catalogue: c}.Precedence()
}

// IsWitness reports whether the entry with a name is that of a process which only saw a peer go or time out.
func (c *Catalogue) IsWitness(name string) bool {
	return slices.ContainsFunc(c.Causes, func(cause *Cause) bool { return cause.Name == name && cause.Witness })
}
