package tracker

import (
	"time"

	"github.com/otelcol-vllm/otelcol-vllm/internal/text/scan"
	"github.com/otelcol-vllm/otelcol-vllm/internal/vllm/syntax"
)

// Status is the value of `vllm.server.state`. It is empty until the log shows one.
type Status string

// The statuses.
const (
	Starting Status = "starting"
	Ready    Status = "ready"
	Stopped  Status = "stopped"
	Failed   Status = "failed"
)

// Run is what holds from one launch to the next.
type Run struct {
	// Began is zero if the log begins after the start.
	Began, Ready time.Time
	// Ordinal tells apart runs that began at the same instant.
	Ordinal int
	// Partial is set if the log begins in the middle of the start.
	Partial bool
	Role    Role
	Asleep  bool
	Sleep   Sleep
	Start   Start
	Load    scan.Opt[Load]

	ended time.Time
	// inheritsClients is set if the run may start in a process that has already had clients or a dataset.
	inheritsClients bool
	// stopUnconfirmed is set while only a host has said that the run stopped.
	stopUnconfirmed bool
	// lastOwnRecord is the time of the start's latest record that is surely this run's.
	lastOwnRecord time.Time
	saw           seenLines
	topology      topology
	// statsClock is when the first stats window opened.
	statsClock           time.Time
	maxLogLen, blockSize scan.Opt[int64]
	lastEngine           int
	// progress is when a request's line last showed tokens moving, and drained when the last open one closed.
	progress, drained time.Time
	// These say which of a request's lines the server prints.
	logsReceived, logsSuccess, logsEveryEnd bool
	// heldDurations wait for logsSuccess.
	heldDurations []Duration
	faults        faults
	findings      findings
}

// seenLines says which lines a run has printed.
type seenLines struct {
	// version is printed only by an API server, and api stands for any line of its HTTP server.
	version, args, servedName, api, exit bool
}

const (
	// Lines from before an end can follow it for this long.
	exitGrace = 30 * time.Second
	// A server that listens, and then says nothing for this long, has had uvicorn's lines switched off.
	silentlyReady = 30 * time.Second
)

// Alive reports whether the run has neither stopped nor failed.
func (v *View) Alive() bool { return v.Status != Stopped && v.Status != Failed }

func (s *Server) lifecycle(kind syntax.Kind, line *syntax.Startup, o *Origin) {
	switch kind {
	case syntax.Ready:
		s.readyLine(o.At)
	case syntax.BatchDone:
		s.batch(true, o.At)
	case syntax.HeadlessEnded:
		s.headlessEnded(o.At)
	case syntax.Signalled, syntax.StopRequested:
		s.stopLine(line.Stop, o.At)
	case syntax.EngineSignalled:
		s.engineSignalled(line.Stop, o)
	case syntax.ShuttingDown, syntax.Exited:
		s.shuttingDown(kind == syntax.Exited, o.At)
	default:
		s.startup(kind, line, o)
	}
}

func (s *Server) readyLine(at time.Time) {
	if !s.Alive() && s.Run.saw.exit { // a new run whose first lines are below the log level
		s.Status = ""
		s.Run = Run{}
	}
	s.Run.saw.api = true
	if s.Run.Role == Offline { // a program that serves an LLM of its own
		s.Run.Role = ""
	}
	stoppedAfterReady := s.Status == Stopped && !s.Run.Ready.IsZero()
	if s.Status != Ready && !stoppedAfterReady {
		s.becomeReady(at)
	}
}

// begin starts a run, and ends the one before if it had not ended.
func (s *Server) begin(at time.Time) {
	const longestImport = 5 * time.Minute
	if !s.preamble.IsZero() && !at.Before(s.preamble) && at.Sub(s.preamble) < longestImport {
		at = s.preamble
	}
	s.concludeRun()
	s.endOfflineRun()
	if s.Status == Starting {
		s.sink.StartEnded(s.Run.lastOwnRecord, nil)
	}
	if s.Status == Starting || s.Status == Ready {
		// An old script that got as far as its work may well have ended as it should.
		mayBeDone := s.Status == Ready && s.Run.Role == "" && s.offline()
		s.endRun(at, mayBeDone)
	}
	s.endRequests(at)
	next := Run{Began: at, faults: s.Run.faults.nextRun(at), inheritsClients: s.hasHadClients()}
	if at.Equal(s.Run.Began) {
		next.Ordinal = s.Run.Ordinal + 1
	}
	s.Status = Starting
	s.Run = next
	s.Engines = nil
	s.Model = s.cfg.Model
	s.preamble = time.Time{}
	s.restarted = false
	s.requests.ended = recent{}
}

// endRun is the part that every end has in common.
func (s *Server) endRun(at time.Time, clean bool) {
	s.Run.ended = at
	s.rememberStart()
	for _, c := range conditions {
		c.onRunEnd(s, at, clean)
	}
}

// noteStartRecord dates a start that ends with no last word. After a silence, a record may be the next run's.
func (s *Server) noteStartRecord(m *syntax.Message, o *Origin) {
	last := s.Run.lastOwnRecord
	if !o.At.After(last) {
		return
	}
	if last.IsZero() || !elapsed(last, o.At, exitGrace) || s.provesSameRun(m, o) {
		s.Run.lastOwnRecord = o.At
	}
}

// announce tells of a run once its version is known, or plainly will not be.
func (s *Server) announce() {
	if !s.Run.Start.announced && !s.Run.Began.IsZero() && !s.Run.Partial {
		s.Run.Start.announced = true
		s.sink.Starting(s.Run.Began)
		s.sink.Changed(s.Run.Began)
	}
}

// serving is called for traffic, which shows a server to be ready whatever else was lost.
func (s *Server) serving(at time.Time) {
	switch s.Status {
	case "":
		s.Status = Ready
		s.Run.Ready = at
	case Starting:
		if s.mayBeSecondLaunch(at) {
			s.Run.inheritsClients = true
			return
		}
		if !s.Run.Start.listening.IsZero() {
			at = s.Run.Start.listening
		} else if done, ok := s.Run.Start.Phases[syntax.EngineInit]; ok {
			at = done.End
		}
		s.becomeReady(at)
	}
}

// mayBeSecondLaunch reports whether traffic is that of the run before, which never stopped: this one has no engine yet.
func (s *Server) mayBeSecondLaunch(at time.Time) bool {
	phase, _ := s.Run.Current()
	hasEngine := phase != Setup || s.Run.Start.engineProcess.Known
	return s.uncleanRuns > 0 && s.Run.saw.version && !hasEngine && !elapsed(s.Run.Began, at, time.Minute)
}

func (s *Server) becomeReady(at time.Time) {
	s.announce()
	wasStarting := s.Status == Starting
	s.Status = Ready
	s.Run.Ready = at
	s.Run.faults.startSucceeded()
	if wasStarting {
		s.Run.Start.Took = scan.Maybe(at.Sub(s.Run.Began), !s.Run.Partial && !at.Before(s.Run.Began))
		s.sink.StartEnded(at, nil)
	}
	s.sink.Ready(at)
	s.sink.Changed(at)
}

// tokensMoved well after an end is a new run whose start is missing, or a server that survived what looked like its end.
func (s *Server) tokensMoved(at time.Time) {
	if !s.Alive() && s.outlivedEnd(at) {
		s.Status = Ready
		s.Run.Ready = at
		s.Run.saw.exit = false
		s.Run.stopUnconfirmed = false
	}
	s.cancelSurvivedDeath(at)
	s.wakeIfWorking(at)
}

// Restart is told that a pod's container was started again. If the last one's log shows no end, it was killed.
func (s *Server) Restart() {
	if s.First.IsZero() || s.restarted {
		return
	}
	s.concludeRun()
	s.endOfflineRun()
	if s.Alive() {
		s.failByRestart()
	}
	s.endRequests(s.last)
	s.restarted = true
	s.preamble = time.Time{}
}

// concludeRun decides what was in doubt, because the run will print no more.
func (s *Server) concludeRun() {
	for _, e := range s.Engines {
		s.releaseFirst(e, defaultInterval)
	}
	s.announce()
	s.concludeFaults()
}

func (s *Server) settleRun(now time.Time) {
	switch s.Status {
	case Starting:
		if elapsed(s.Run.Began, now, exitGrace) {
			s.announce()
		}
		if s.listensSilently(now) {
			s.becomeReady(s.Run.Start.listening)
		}
	case Stopped, Failed:
		if s.requests.open.oldest != nil && s.hasDrained(now) {
			s.endRequests(s.last)
		}
	}
}

func (s *Server) listensSilently(now time.Time) bool {
	listens := !s.Run.Start.listening.IsZero()
	return listens && !s.Run.saw.api && !s.Run.faults.inDoubt() && elapsed(s.last, now, silentlyReady)
}

// hasDrained reports whether a run that has ended will close no more requests.
func (s *Server) hasDrained(now time.Time) bool {
	if !elapsed(s.Run.ended, now, exitGrace) {
		return false
	}
	return s.Status == Failed || elapsed(s.last, now, exitGrace)
}
