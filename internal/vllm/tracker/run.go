package tracker

import (
	"cmp"
	"time"

	"github.com/otelcol-vllm/otelcol-vllm/internal/logline/record"
	"github.com/otelcol-vllm/otelcol-vllm/internal/text/scan"
	"github.com/otelcol-vllm/otelcol-vllm/internal/vllm/syntax"
)

// Run is what a server's lines have said since its launch.
type Run struct {
	// Began is zero if the log begins after the start.
	Began, Ready time.Time `json:",omitzero"`
	// Ordinal tells apart runs that began at the same instant.
	Ordinal int `json:",omitzero"`
	// Partial is set if the log begins in the middle of the start.
	Partial bool `json:",omitzero"`
	// InheritsClients is set if the run may start in a process that has already had clients or a dataset.
	InheritsClients bool `json:",omitzero"`
	// ServerPID is the API server's, if its lines show it.
	ServerPID int       `json:",omitzero"`
	Role      Role      `json:",omitzero"`
	Topology  topology  `json:",omitzero"`
	Saw       seenLines `json:",omitzero"`
	Sleep     Sleep     `json:",omitzero"`
	Start     Start     `json:",omitzero"`

	// Accelerator and Figures are what the catalogue has learned from the start's lines.
	Accelerator string            `json:",omitzero"`
	Figures     map[string]string `json:",omitzero"`
	// Facts are from the arguments and the engine's config, and Arguments are the settings that the first gave.
	Facts                map[string]string `json:",omitzero"`
	Arguments            Arguments         `json:",omitzero"`
	MaxLogLen, BlockSize scan.Opt[int64]   `json:",omitzero"`

	// Devices is how many the run takes on this node, or 0 if the log has not told.
	Devices int `json:",omitzero"`
	// LongestBatch is that of an offline run.
	LongestBatch syntax.BatchSpeed `json:",omitzero"`

	// StatsClock is when the first stats window opened.
	StatsClock time.Time `json:",omitzero"`
	// LastOwnRecord is the time of the start's latest record that is surely this run's.
	LastOwnRecord   time.Time `json:",omitzero"`
	lastOwnPosition record.Position
}

// seenLines says which lines a run has printed.
type seenLines struct {
	// Version is printed only by an API server, and API stands for any line of its HTTP server.
	Version, Args, ServedName, API bool `json:",omitzero"`
	// Launcher is set once a second process has printed the banner.
	Launcher bool `json:",omitzero"`
}

// A server that listens, and then says nothing for this long, has had uvicorn's lines switched off.
const silentlyReady = 30 * time.Second

// announce tells of a run once its version is known, or plainly will not be.
func (s *Server) announce() {
	if !s.Run.Start.Announced && !s.Run.Began.IsZero() && !s.Run.Partial {
		s.Run.Start.Announced = true
		s.tell(s.Run.Began, Launched{})
		s.sink.Changed(s.Run.Began)
	}
}

func (s *Server) readyLine(at time.Time) {
	s.take(Evidence{Kind: portOpened, At: at})
	s.Run.Saw.API = true
	if s.Run.Role == Offline { // a program that serves an LLM of its own
		s.Run.Role = ""
	}
	s.take(Evidence{Kind: cameUp, At: at})
}

// serving is called for traffic, which shows a server to be ready whatever else was lost.
func (s *Server) serving(at time.Time) {
	switch {
	case s.Status == "":
		s.take(Evidence{Kind: tokensMoved, At: at})
	case s.Status != Starting:
	case s.mayBeSecondLaunch(at):
		s.Run.InheritsClients = true
	default:
		done := s.Run.Start.Phases[syntax.EngineInit]
		s.take(Evidence{Kind: cameUp, At: cmp.Or(s.Run.Start.Listening, done.End, at)})
	}
}

// mayBeSecondLaunch reports whether traffic is that of the run before, which never stopped: this one has no engine yet.
func (s *Server) mayBeSecondLaunch(at time.Time) bool {
	phase, _ := s.Run.Current()
	hasEngine := phase != Setup || s.Run.Start.EngineProcess.Known
	return s.Conditions.CrashLoop.Runs > 0 && s.Run.Saw.Version && !hasEngine && !elapsed(s.Run.Began, at, time.Minute)
}

func (s *Server) runDeadline() deadline {
	switch {
	case s.Status == Starting:
		return min(s.after(s.Run.Began, exitGrace), s.after(s.Last, silentlyReady))
	case !s.Alive():
		return s.after(s.End.At, exitGrace)
	}
	return never
}

func (s *Server) settleRun(now time.Time) {
	switch s.Status {
	case Starting:
		if elapsed(s.Run.Began, now, exitGrace) {
			s.announce()
		}
		if s.Run.listensSilently() && !s.End.inDoubt() && elapsed(s.Last, now, silentlyReady) {
			s.take(Evidence{Kind: cameUp, At: s.Run.Start.Listening})
		}
	case Stopped, Failed:
		if s.Requests.Open.oldest != nil && s.hasDrained(now) {
			s.Requests.endRun(s.Last)
		}
	}
}

// listensSilently reports whether vLLM has opened its port, and uvicorn has not said so.
func (r *Run) listensSilently() bool { return !r.Start.Listening.IsZero() && !r.Saw.API }

// hasDrained reports whether a run that has ended will close no more requests.
func (s *Server) hasDrained(now time.Time) bool {
	if !elapsed(s.End.At, now, exitGrace) {
		return false
	}
	return s.Status == Failed || elapsed(s.Last, now, exitGrace)
}
