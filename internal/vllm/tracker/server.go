// Package tracker follows one vLLM server through its messages: engines, requests, starts, failures and conditions.
//
// It does no I/O and reads no clock: every call says what time it is in the log.
// The exported fields of a Server and its parts are the saved state. A part may read all of them, and changes only its own.
package tracker

import (
	"cmp"
	"time"

	"github.com/otelcol-vllm/otelcol-vllm/internal/config"
	"github.com/otelcol-vllm/otelcol-vllm/internal/identity"
	"github.com/otelcol-vllm/otelcol-vllm/internal/limit"
	"github.com/otelcol-vllm/otelcol-vllm/internal/logline/record"
	"github.com/otelcol-vllm/otelcol-vllm/internal/logline/stamp"
	"github.com/otelcol-vllm/otelcol-vllm/internal/text/scan"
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
	Rules      *rules.Catalogue
	// Workloads is shared by all servers, and may be nil.
	Workloads *Workloads
}

// Server follows one server.
type Server struct {
	// Status changes only in take, once the server is attached.
	Status         Status
	Version, Model string
	// First is the time of the first record, Now of the one in hand, and Last of the latest that was applied.
	First, Now, Last time.Time
	// LastUntimed is set if that was printed at some unknown time after Last.
	LastUntimed bool `json:",omitzero"`
	// Preamble is when a process that may become the next run printed its first line.
	Preamble time.Time `json:",omitzero"`
	// Restarted is set between a container's restart and its first record.
	Restarted bool       `json:",omitzero"`
	LastGood  *GoodStart `json:",omitzero"`
	// DeviceFault is the cause of a death that showed a device to be broken, until the server is ready again.
	DeviceFault string `json:",omitzero"`
	Group       Group  `json:",omitzero"`

	Run        Run
	End        Ending
	Restarts   Restarts `json:",omitzero"`
	Errors     Errors
	Engines    Engines
	Requests   Requests
	Conditions Conditions
	Findings   Findings
	Redaction  Redaction
	Uptime     Uptime `json:",omitzero"`

	Context `json:"-"`
	// writer is the process of the record in hand, unless that is a stats, access or request line.
	writer Process
	cfg    *Config
	sink   Sink
}

// Context is what the front end knows about a server and the record in hand.
type Context struct {
	// Host is replaced when it changes.
	Host   *identity.Identity
	Dating *stamp.Dating
	// Position is zero unless the front end keeps positions.
	Position record.Position
	// Live is set if the latest record was read as it was written.
	Live bool
	// Muted keeps conditions from being raised, for a log that is only history.
	Muted bool
}

// Attach makes a server ready for messages. It may be new, or hold saved state.
func (s *Server) Attach(cfg *Config, sink Sink) {
	s.cfg = cfg
	s.sink = sink
	s.Host = cmp.Or(s.Host, &identity.Identity{})
	s.Dating = cmp.Or(s.Dating, &stamp.Dating{})
	s.Model = cmp.Or(s.Model, cfg.Model)
	s.Engines.server = s
	s.Requests.server = s
	s.Redaction.server = s
	s.Errors.attach(s)
	s.End.attach(s)
	s.Conditions.attach(s)
	s.Findings.attach(s)
	s.shareWithWorkload()
}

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
	if step := between(s.Last, o.At); step != 0 || s.Restarted {
		s.moveTo(m, o, step)
	}
	s.Now = o.At
	s.apply(m, o)
	s.Findings.inMessage(m, o)
	s.Conditions.StartupStuck.onMessage(s, m, o)
	s.Last = o.At
	s.LastUntimed = o.Untimed
	if s.Status == Starting {
		s.noteStartRecord(m, o)
	}
}

func (s *Server) apply(m *syntax.Message, o *Origin) {
	switch kind := m.Kind; {
	case kind == syntax.Stats:
		s.report(&m.Stats, o)
	case m.IsFromServe():
		s.served(m, o)
	case kind == syntax.Access:
		s.access(&m.Access, o)
	case kind.IsRequest():
		s.serving(o.At)
		s.Requests.request(kind, &m.Request, o)
	default:
		s.noteWriter(o)
		s.applyRare(m, o)
	}
}

func (s *Server) applyRare(m *syntax.Message, o *Origin) {
	switch kind := m.Kind; {
	case kind == syntax.Ready:
		s.readyLine(o.At)
	case kind == syntax.BatchRunning, kind == syntax.BatchDone:
		s.batch(kind == syntax.BatchDone, m.Startup.Bar, o.At)
		s.Run.noteBatch(m.Startup.Batch)
	case kind == syntax.WorkTold:
		s.workTold(o.At)
	case kind.IsStop():
		s.End.stopLine(kind, m.Startup.Stop, o)
	case kind.IsLifecycle():
		s.startup(kind, &m.Startup, o)
	case kind == syntax.Fatal:
		s.End.fatal(&m.Fatal, o.At)
	case kind == syntax.CacheHits, kind == syntax.SpecDecode, kind == syntax.Preempted:
		s.Engines.companion(kind, &m.Companion, o.At)
	case kind == syntax.Measured:
		s.Engines.measure(m.Measures)
	case kind.IsChange():
		s.Run.Sleep.change(s, kind, &m.Change, o.At)
	}
}

func (s *Server) noteWriter(o *Origin) {
	s.writer.PID = o.PID
	if s.writer.Name != string(o.Process) {
		s.writer.Name = scan.Text(o.Process).Copy(limit.NameBytes)
	}
}

func (s *Server) report(line *syntax.StatsLine, o *Origin) {
	if moving(line) {
		s.take(Evidence{Kind: tokensMoved, At: o.At})
		s.Run.Sleep.wakeIfWorking(s, o.At)
	}
	s.serving(o.At)
	s.Uptime.count(s, o.At)
	e, previous := s.Engines.report(line, o)
	if e == nil {
		return
	}
	s.Requests.boundRequests(o.At)
	s.Conditions.onReport(e, previous)
	s.sink.Reported(e, o.At)
}

func (s *Server) access(a *syntax.AccessLine, o *Origin) {
	s.serving(o.At)
	s.Run.Saw.API = true
	if s.End.awaitsSignOfLife() {
		s.take(Evidence{Kind: responded, At: o.At})
	}
	if a.Use == syntax.Pooling && a.Status == 200 {
		s.Conditions.Stalled.noteProgress(s, o.At)
	}
	s.Conditions.Stalled.onAccess(s, a, o)
	s.Run.Sleep.controlCall(s, a, o.At)
	s.Conditions.Refusing.onResponse(s, a, o)
	s.sink.Responded(*a, o.Stamp)
}

// served applies an access line of Ray Serve. Its ingress can answer while the engine is still starting, so the line shows no readiness.
func (s *Server) served(m *syntax.Message, o *Origin) {
	if m.Kind == syntax.Access {
		s.sink.Responded(m.Access, o.Stamp)
	}
	if s.Status == Ready {
		s.Run.Saw.API = true
	}
	s.Requests.closeByCall(&m.Call, o)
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
	if s.Status == Ready && !s.Run.Saw.API && syntax.IsPlatformUp(t.Text) { // so the engine is no script's
		s.Run.Saw.API = true
	}
	if o.Process.IsAPIServer() {
		s.Run.ServerPID = o.PID
	}
	s.Group.observeRanks(s, t, o)
	s.Conditions.Stalled.observeScript(s, t, o.At)
	if !s.End.observeEnd(t, o) {
		s.Errors.observe(t, o)
	}
	if s.Status == Starting && t.Kind.IsLifecycle() {
		s.Run.Devices = s.Run.countDevices()
	}
	s.Findings.observe(t, o)
}
