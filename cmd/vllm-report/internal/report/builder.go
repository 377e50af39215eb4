package report

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/otelcol-vllm/otelcol-vllm/cmd/vllm-report/internal/words"
	"github.com/otelcol-vllm/otelcol-vllm/internal/config"
	"github.com/otelcol-vllm/otelcol-vllm/internal/engine/stream"
	"github.com/otelcol-vllm/otelcol-vllm/internal/logline/record"
	"github.com/otelcol-vllm/otelcol-vllm/internal/vllm/tracker"
)

// Input is what the builder must ask about the files that the engine is given.
type Input interface {
	// Path returns the file that a position's number stands for.
	Path(file int32) string
	// Name returns a short name for a server, given its resource.
	Name(resource map[string]string) string
}

// Builder makes a report of what the trackers tell.
type Builder struct {
	Alarms Alarms

	input  Input
	config *config.Config
	// open are the observers of the log that is being read.
	open    []*observer
	servers []*Server
	// pastes are the errors of the logs that showed no server.
	pastes []*tracker.FragmentCause
	logs   int
	groups groups
	// nodes are the runs of servers that have several, and waiting the verdicts on those that did not die.
	nodes   []node
	waiting []waiting

	unparsed      int
	firstUnparsed Place
}

// NewBuilder returns a builder with no servers.
func NewBuilder(input Input, cfg *config.Config) *Builder {
	return &Builder{input: input, config: cfg, servers: []*Server{}, groups: groups{}}
}

// Observe returns a server's sink. What no report needs goes to rest.
func (b *Builder) Observe(server *tracker.Server, rest stream.Sink) stream.Sink {
	o := &observer{Sink: rest, builder: b, tracked: server, server: &Server{}, timeline: newTimeline(), raised: map[string]*Condition{}}
	b.open = append(b.open, o)
	return o
}

// EndLog completes the servers of a log that has been read to its end. last explains its last errors, or is nil.
func (b *Builder) EndLog(last *tracker.FragmentCause) {
	b.logs++
	open := b.provenObservers()
	switch {
	case b.isOnlyPaste(last):
		b.judgePaste(last)
		open = nil
	case last != nil && open == nil:
		b.pastes = append(b.pastes, last)
	}
	for _, o := range open {
		o.close()
		o.server.Name = b.input.Name(o.server.Resource)
		b.servers = append(b.servers, o.server)
	}
	if len(open) == 1 {
		b.judgeLastError(open[0].server, last)
	}
	b.open = nil
}

// provenObservers leaves out a writer that printed access lines, but was never shown to be vLLM.
func (b *Builder) provenObservers() (proven []*observer) {
	for _, o := range b.open {
		if !o.tracked.First.IsZero() {
			proven = append(proven, o)
		}
	}
	return proven
}

// Report returns the report, which has no servers if there was no vLLM record or only a paste.
func (b *Builder) Report() *Report {
	b.judgePastes()
	slices.SortStableFunc(b.servers, func(x, y *Server) int { return cmp.Compare(x.Level().rank(), y.Level().rank()) })
	r := &Report{SchemaVersion: SchemaVersion, Level: OK, Servers: b.servers, Verdicts: b.verdicts()}
	if len(r.Verdicts) > 0 && r.Verdicts[0].Level != Info {
		r.Level = r.Verdicts[0].Level
	}
	if r.Level == OK && !slices.ContainsFunc(b.servers, (*Server).showsHealth) {
		r.Level = Info
	}
	r.Headline = headline(r)
	if b.unparsed > 0 {
		r.Warnings = append(r.Warnings, fmt.Sprintf("%s began like a known message and did not fit, so figures may be missing; the first is at %s",
			words.Count(b.unparsed, "record"), b.firstUnparsed))
	}
	return r
}

func (b *Builder) noteUnparsed(position record.Position) {
	if b.unparsed == 0 {
		b.firstUnparsed = b.locate(position)
	}
	b.unparsed++
}

func (b *Builder) locate(position record.Position) Place {
	return Place{File: b.input.Path(position.File), Line: int(position.Line)}
}

func (l Level) rank() int { return slices.Index([]Level{Error, Warn, Info, OK}, l) }

// Level is that of the gravest thing that happened to the server, but for findings.
func (s *Server) Level() Level {
	level := OK
	for _, r := range s.Runs {
		if r.Level().rank() < level.rank() {
			level = r.Level()
		}
	}
	return level
}

// Level is that of the gravest thing that happened to the run, but for findings.
func (r *Run) Level() Level {
	grave := slices.ContainsFunc(r.Conditions, func(c *Condition) bool { return c.Level == Error })
	troubled := slices.ContainsFunc(r.Conditions, func(c *Condition) bool { return c.Level == Warn })
	switch {
	case r.Outcome == Failed, grave:
		return Error
	case r.Outcome == Vanished, r.Outcome == Starting, r.silence != nil, troubled:
		return Warn
	}
	return OK
}
