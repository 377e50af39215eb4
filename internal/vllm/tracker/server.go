// Package tracker follows one vLLM server through its messages: engines, requests, starts, failures and conditions.
//
// It does no I/O and reads no clock: every call says what time it is in the log.
package tracker

import (
	"time"

	"github.com/otelcol-vllm/otelcol-vllm/internal/config"
	"github.com/otelcol-vllm/otelcol-vllm/internal/limit"
	"github.com/otelcol-vllm/otelcol-vllm/internal/logline/record"
	"github.com/otelcol-vllm/otelcol-vllm/internal/metadata/names"
	"github.com/otelcol-vllm/otelcol-vllm/internal/redact"
	"github.com/otelcol-vllm/otelcol-vllm/internal/vllm/rules"
	"github.com/otelcol-vllm/otelcol-vllm/internal/vllm/syntax"
)

// Config holds the tracker's settings.
type Config struct {
	// Model names the model until the log does.
	Model string
	// StatsInterval is learned from the log if it is zero.
	StatsInterval  time.Duration
	RequestTimeout time.Duration
	MaxOpen        int
	CaptureContent bool
	// Raw leaves errors and warnings as the log has them.
	Raw bool
	// Texts is unset if only metrics are wanted, which need no request's id and no exception's text.
	Texts      bool
	Conditions config.ConditionsConfig
	Findings   map[string]config.FindingConfig
	// Rules is the built-in catalogue if it is nil.
	Rules *rules.Catalogue
}

// Sink is told what happened. It must not keep the pointers that it is given.
type Sink interface {
	// Reported follows a stats line, and Changed any other change of what gauges show.
	Reported(e *Engine, at time.Time)
	Changed(at time.Time)
	// Rewound comes before a record that is well before the last one.
	Rewound(to time.Time)
	// Count adds to a counter of metadata.yaml. The engine is nil for one of the whole server.
	Count(metric string, e *Engine, labels names.Labels, n float64)
	Responded(a syntax.AccessLine, at time.Time)

	Received(r *Request)
	Ended(r *Request)
	// Timed gives a request's duration to the latency histogram.
	Timed(d Duration)

	Starting(at time.Time)
	Ready(at time.Time)
	Stopped(at time.Time)
	SleepChanged(at time.Time)
	AdapterChanged(name string, loaded bool, at time.Time)
	Failed(f *Failure)
	// StartEnded comes once for each start, however it ended. The failure may be nil.
	StartEnded(at time.Time, f *Failure)
	Exception(e *Exception, first bool)
	Condition(c *ConditionChange)

	FindingSink
	Skipped(limit.Reason)
}

// View is what a Sink may read of a server.
type View struct {
	Status  Status
	Version string
	Model   string
	// First is the time of the first record, and Now of the one in hand.
	First, Now time.Time
	// Position is that of the record in hand, if the front end keeps positions.
	Position record.Position
	Run      Run
	Engines  []*Engine
	// Raised holds the conditions that are raised, and since when.
	Raised map[Condition]time.Time

	history history
}

// Server follows one server.
type Server struct {
	View
	// Muted keeps conditions from being raised, for a log that is only history.
	Muted bool

	cfg  *Config
	sink Sink

	// last is the time of the latest record. It was printed at some unknown time after that if lastUntimed is set.
	last        time.Time
	lastUntimed bool
	// preamble is when a process that may become the next run printed its first line.
	preamble time.Time
	// restarted is set between a container's restart and its first record.
	restarted bool
	// uncleanRuns counts the runs in a row that ended without a clean stop.
	uncleanRuns int
	requests    requests
	refusals    refusals
	redactor    redact.Redactor
}

// SetSink must be called before the first message.
func (s *Server) SetSink(sink Sink) { s.sink = sink }

// Origin says when a record was written, and by whom.
type Origin struct {
	// At is on the log's clock.
	At time.Time
	// Stamp is the time to export: At, or when a line with no time was read live.
	Stamp time.Time
	// Precise is set if At is finer than a second, and Untimed if it is only the previous record's.
	Precise, Untimed bool
	// Doubt is how much of the time since the last record may be only the difference between two zones.
	Doubt   time.Duration
	Process syntax.Process
	PID     int
	Context *record.Context
}

// Handle applies one record's message.
func (s *Server) Handle(m *syntax.Message, o *Origin) {
	keepFirst(&s.First, o.At)
	if step := between(s.last, o.At); step != 0 || s.restarted {
		s.moveTo(m, o, step)
	}
	s.Now = o.At
	s.apply(m, o)
	s.findInMessage(m, o)
	s.last = o.At
	s.lastUntimed = o.Untimed
	if s.Status == Starting {
		s.noteStartRecord(m, o)
	}
}

// Text is a record that is no stats, access or request line. Its words may be matched against the rules.
type Text struct {
	*record.Record
	// Kind is what its message was taken for.
	Kind syntax.Kind
	// Alone is unset for a further line of a traceback or of another record, where a client's text can stand.
	Alone bool
}

// Observe follows Handle.
func (s *Server) Observe(t *Text, o *Origin) {
	s.observeHost(t)
	s.observeScript(t, o.At)
	s.observeFaults(t, o)
	s.observeFindings(t, o)
}

func (s *Server) apply(m *syntax.Message, o *Origin) {
	switch kind := m.Kind; {
	case kind == syntax.Stats:
		s.report(&m.Stats, o)
	case m.IsFromServe():
		s.served(m, o)
	case kind == syntax.Access:
		s.access(m.Access, o)
	case kind.IsRequest():
		s.request(kind, &m.Request, o)
	case kind.IsLifecycle():
		s.lifecycle(kind, &m.Startup, o)
	case kind == syntax.Fatal:
		s.fatal(&m.Fatal, o.At)
	case kind == syntax.CacheHits, kind == syntax.SpecDecode, kind == syntax.Preempted:
		s.companion(kind, &m.Companion, o.At)
	case kind == syntax.Measured:
		s.measure(m.Measures)
	case kind == syntax.BatchRunning:
		s.batch(false, o.At)
	case kind.IsChange():
		s.change(kind, &m.Change, o.At)
	}
}

// moveTo draws the conclusions from the time that passed before a record.
func (s *Server) moveTo(m *syntax.Message, o *Origin, step time.Duration) {
	if step <= -time.Minute {
		s.sink.Rewound(o.At)
	}
	if s.isCalm(o.At) {
		return
	}
	s.Now = o.At
	if s.restarted {
		s.begin(o.At)
	}
	s.Settle(o.At)
	s.expireRequests(o.At)
	if s.provesSameRun(m, o) {
		s.checkTime(o.At.Add(-o.Doubt), m)
	}
}

// provesSameRun reports whether a record shows that the silence before it was
// this run's. If it may be the next run's first line, the server was just gone.
func (s *Server) provesSameRun(m *syntax.Message, o *Origin) bool {
	switch m.Kind {
	case syntax.Preamble, syntax.Version, syntax.Logo, syntax.Args:
		return false
	case syntax.EngineConfig:
		return s.Status == Starting && s.Run.saw.version
	case syntax.Other, syntax.Unknown:
		return !o.Process.MayLaunch()
	}
	return true
}

func (s *Server) access(a syntax.AccessLine, o *Origin) {
	s.serving(o.At)
	s.Run.saw.api = true
	s.Run.faults.showedLife()
	if a.Use == syntax.Pooling && a.Status == 200 {
		s.noteProgress(o.At)
	}
	s.controlCall(a, o.At)
	s.sink.Responded(a, o.Stamp)
}

// Settle draws the conclusions that waited only for a line that might follow at once.
func (s *Server) Settle(now time.Time) {
	s.settleTokens(now)
	s.settleRequests(now)
	s.settleDeath(now)
	s.settleExceptions(now)
	s.settleRun(now)
}

// Advance moves the log's clock on through silence, for timeouts and conditions.
func (s *Server) Advance(now time.Time) {
	s.expireRequests(now)
	s.markOverdue(now)
	s.checkTime(now, nil)
}

// Close gives out all that is still open, because no more of the log will be read.
func (s *Server) Close() {
	s.flushFindings()
	s.concludeRun()
	if s.Status == Starting {
		s.sink.StartEnded(s.last, nil)
	}
	if !s.Alive() {
		s.endRequests(s.last)
	}
	s.abandonRequests()
}
