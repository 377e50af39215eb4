package tracker

import (
	"cmp"
	"time"

	"github.com/otelcol-vllm/otelcol-vllm/internal/limit"
	"github.com/otelcol-vllm/otelcol-vllm/internal/logline/record"
	"github.com/otelcol-vllm/otelcol-vllm/internal/metadata/names"
	"github.com/otelcol-vllm/otelcol-vllm/internal/vllm/syntax"
)

// Sink is told what happened. It must not keep the pointers that it is given.
type Sink interface {
	// Event takes what happens to the server itself. The other methods take what comes with each request or stats line.
	Event(e *Event)

	// Reported follows a stats line, and Changed any other change of what gauges show.
	Reported(e *Engine, at time.Time)
	Changed(at time.Time)
	// Rewound comes before a record that is well before the last one.
	Rewound(to time.Time)
	// Count adds to a counter of metadata.yaml that has at most two labels. The engine is nil for one of the whole server.
	Count(metric string, e *Engine, labels names.Labels, n float64)
	Responded(a syntax.AccessLine, at time.Time)
	Received(r *Request)
	Ended(r *Request)
	// Timed gives a request's duration to the latency histogram.
	Timed(d Duration)
	Skipped(limit.Reason)
}

// Event is something that happened to a server. Its texts are already redacted.
type Event struct {
	// Server has the run and the host, as they are at that moment.
	Server *Server
	At     time.Time
	// Process and Position are those of the line that shows it.
	Process  Process
	Position record.Position
	// What is one of the types below, or a *Failure, *StartTrace, *Exception, *ConditionChange, *Finding or *Logged.
	What any
}

// Process is one of a server's, as far as its lines name it.
type Process struct {
	Name string `json:",omitzero"`
	PID  int    `json:",omitzero"`
}

type (
	// Launched is a run that has begun.
	Launched struct{}
	// CameUp is a run that is ready.
	CameUp struct{}
	// ShutDown is an orderly end.
	ShutDown struct{ AtStart bool }
	// RestartedInPlace is the run before, which stopped in order and came back at once in the same pod. Once is no failure.
	RestartedInPlace struct{}
	// SleepChanged is a server that fell asleep or woke up.
	SleepChanged struct{ Asleep bool }
	// AdapterChanged is a LoRA adapter that was loaded or removed.
	AdapterChanged struct {
		Name   string
		Loaded bool
	}
	// RunSummary comes once for each run, when the next begins or the log ends.
	RunSummary struct {
		// Status is the last that the run had, or empty if its log cannot show one.
		Status Status
		// Silence is set if the engine had work and had long moved no token.
		Silence *Silence
	}
)

// PhaseName is the value of `vllm.server.phase` for an end.
func PhaseName(atStart bool) string {
	if atStart {
		return "startup"
	}
	return "serving"
}

// tell sends an event about the record in hand.
func (s *Server) tell(at time.Time, what any) { s.tellOf(s.writer, s.Position, at, what) }

// tellOf sends an event about an earlier record.
func (s *Server) tellOf(process Process, position record.Position, at time.Time, what any) {
	s.sink.Event(&Event{Server: s, At: at, Process: process, Position: cmp.Or(position, s.Position), What: what})
}

// summary sums up the run so far.
func (s *Server) summary() RunSummary {
	summary := RunSummary{Status: s.Status, Silence: s.Conditions.Stalled.silence(s)}
	if s.Status == Starting && s.Run.Topology.Quiet {
		summary.Status = ""
	}
	return summary
}

// RecordKind indexes the values of `vllm.record.kind`. The numbers are part of the stored format.
type RecordKind uint8

// The kinds.
const (
	StatsRecord RecordKind = iota
	RequestRecord
	AccessRecord
	LifecycleRecord
	ErrorRecord
	OtherRecord
	UnparsedRecord
	NumRecordKinds
)

// Logged is a warning, an error or a traceback, or with `forward: all` any of the server's records.
// Redaction is costly, so its texts are made only for a sink that asks.
type Logged struct {
	record.Header
	// File is that of the code which logged it.
	File string
	// Wording is the same for records that differ only in their figures.
	Wording func() uint64
	Body    func() string
	// Traceback is nil if there is none.
	Traceback func() *Cause
}

// Log tells of a record that may be passed on.
func (s *Server) Log(process Process, position record.Position, at time.Time, l *Logged) {
	s.tellOf(process, position, at, l)
}
