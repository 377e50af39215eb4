package trust

import (
	"cmp"

	"github.com/otelcol-vllm/otelcol-vllm/internal/logline/envelope"

	"github.com/otelcol-vllm/otelcol-vllm/internal/logline/record"
	"github.com/otelcol-vllm/otelcol-vllm/internal/vllm/syntax"
)

// Guard keeps a client's text from becoming a record when it reaches a line of its own. Each writer has one.
type Guard struct {
	// Begun is set after the first line, which can be the end of a prompt from before the log.
	Begun  bool
	Prompt openPrompt `json:",omitzero"`
	// HasHeaders is set once a record has had vLLM's header.
	HasHeaders bool
	Previous   previous
	// CRContinues is set while a carriage return means that a record goes on, and not just Windows.
	CRContinues bool
}

// previous is the record before the one in hand.
type previous struct {
	Header record.Header
	// Family names the kind of an open-ended record. The next with its header is a record only if it is of the same.
	Family string
	// OpenEnded is set if a client's text may run on from it, and Continued if it ended in a carriage return.
	OpenEnded, Continued bool
	// InLogo is set from the empty line that begins the logo, whose further lines are wanted.
	InLogo bool
	// Private is set if the latest warning must not be passed on.
	Private bool
}

// Continues reports whether a record below warning level is only the next line
// of the one before. vLLM gives each line of an id or an error text a real header.
func (g *Guard) Continues(rec *record.Record, m *syntax.Message) bool {
	if rec.Format != record.VLLM {
		return false
	}
	p := &g.Previous
	mayRunOn := p.Continued || p.OpenEnded
	sameHeader := mayRunOn && rec.Header == p.Header
	continues := sameHeader && rec.Level < record.Warning && g.previousRunsOn(m.Kind)
	if !rec.Continued {
		g.CRContinues = true
	} else if p.Continued && !sameHeader {
		g.CRContinues = false
	}
	g.HasHeaders = true
	p.Header = rec.Header
	p.Continued = rec.Continued
	if !continues {
		p.Family = ""
		if m.Request.OpenEnded {
			p.Family = familyOf(m.Kind)
		}
		p.InLogo = len(rec.Text) == 0 || m.Kind == syntax.Logo || m.Kind == syntax.Version
		p.OpenEnded = m.Request.OpenEnded
	}
	return continues
}

func (g *Guard) previousRunsOn(next syntax.Kind) bool {
	p := &g.Previous
	switch {
	case p.InLogo:
		return false
	case p.Continued && g.CRContinues:
		return true
	}
	return p.OpenEnded && familyOf(next) != p.Family
}

// families are the kinds that can be open-ended, by the names under which they are stored.
var families = map[syntax.Kind]string{
	syntax.Unparsed: "unparsed", syntax.Unknown: "unknown",
	syntax.Added: "added", syntax.Finished: "finished", syntax.Aborted: "aborted", syntax.Failed: "failed",
	syntax.AdapterLoaded: "loaded", syntax.AdapterRemoved: "removed",
}

func familyOf(kind syntax.Kind) string { return cmp.Or(families[kind], "other") }

// IsForeign reports whether a message came from something else that shares the log.
func (g *Guard) IsForeign(rec *record.Record, m *syntax.Message) bool {
	if !g.HasHeaders || rec.Format == record.VLLM || rec.Format == record.Uvicorn {
		return false
	}
	switch m.Kind {
	case syntax.Access, syntax.Fatal, syntax.Signalled, syntax.BatchRunning, syntax.BatchDone, syntax.WorkTold:
		return false
	case syntax.StopRequested, syntax.HeadlessEnded:
		return !FromVLLM(rec)
	case syntax.Exited:
		return rec.Format == record.Bare && !rec.Text.HasPrefix(envelope.ManagerPrefix)
	case syntax.ShuttingDown:
		return !rec.Logger.HasPrefix("uvicorn")
	}
	return rec.Format == record.Bare
}

// BelievesTime reports whether a record's header gives the log's time. Another program's may be in another zone or year.
func (g *Guard) BelievesTime(rec *record.Record, m *syntax.Message) bool {
	if rec.Format == record.VLLM || m.Kind != syntax.Other || rec.Logger.HasPrefix("vllm") {
		return true
	}
	return rec.Logger == nil && !g.HasHeaders
}

// IsPrivate reports whether a warning must not be passed on. One that repeats the header of a private one is private too.
func (g *Guard) IsPrivate(kind syntax.Kind, fit record.Fit) bool {
	inherited := fit == record.SameHeader && g.Previous.Private
	g.Previous.Private = kind == syntax.Private || inherited
	return g.Previous.Private
}
