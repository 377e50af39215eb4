package tracker

import (
	"cmp"
	"time"

	"github.com/otelcol-vllm/otelcol-vllm/internal/vllm/rules"
)

// This file is the one state machine for a run's status. docs/architecture.md has its table.

const (
	// causeWait is how long a death waits for a line to give its cause, and how far back it looks for one.
	causeWait = 10 * time.Second
	// Lines from before an end can follow it for this long.
	exitGrace = 30 * time.Second
	// streamLag is how far uvicorn's lines, on stderr, can be filed ahead of vLLM's on stdout.
	streamLag = 2 * time.Second
	// A report this long after a host's stop line is of work that was done after it.
	hostStopGrace = 15 * time.Second
)

// Ending holds what the log has said about the end of a run.
type Ending struct {
	// Death is a failure whose cause or truth is still open.
	Death *death `json:",omitzero"`
	// Suspect is a traceback during the start that nothing has followed yet.
	Suspect *Cause `json:",omitzero"`
	Crash   *crash `json:",omitzero"`
	// OtherFailed is set from another program's last traceback until the server shows life.
	OtherFailed bool `json:",omitzero"`
	// Hint is a sign of a stop that is not proof of one.
	Hint hint `json:",omitzero"`
	// At is when the run ended, and Exited is set once its HTTP server has printed its last line.
	At     time.Time `json:",omitzero"`
	Exited bool      `json:",omitzero"`

	server *Server
}

type hint struct {
	Kind hintKind
	At   time.Time `json:",omitzero"`
}

type hintKind string

const (
	// childInterrupted is a child process that took a signal during the start.
	childInterrupted hintKind = "child interrupted"
	// engineSignalled is one of several engines that took a signal.
	engineSignalled hintKind = "engine signalled"
	// shuttingDown is an HTTP server that shuts down, and has not said why.
	shuttingDown hintKind = "shutting down"
	// hostSaidSo is a stop of which only a host has told, whose word may be about another program.
	hostSaidSo hintKind = "host said so"
)

// move is a change of status. Those from ready on are told as events.
type move uint8

const (
	stay move = iota
	// begin is a launch, and forget a new run whose first lines are missing.
	begin
	forget
	// join and resume take up a run that the log shows in the middle of its start, or of its work.
	join
	resume
	ready
	stop
	fail
)

var statusAfter = [...]Status{begin: Starting, forget: "", join: Starting, resume: Ready, ready: Ready, stop: Stopped, fail: Failed}

// step is what follows from a piece of evidence.
type step struct {
	move    move
	at      time.Time
	failure *Failure
}

func (m *Ending) attach(s *Server) {
	m.server = s
	s.Errors.rank(m.Suspect)
	if m.Death != nil {
		s.Errors.rank(m.Death.Cause, m.Death.ReportedCause)
	}
	if m.Crash != nil {
		s.Errors.rank(m.Crash.Cause)
	}
}

func (m *Ending) dying() bool          { return m.Death != nil }
func (m *Ending) certainlyDying() bool { return m.Death != nil && m.Death.Certain }
func (m *Ending) inDoubt() bool        { return m.Death != nil || m.Suspect != nil || m.Crash.mayBeEnd() }
func (m *Ending) awaitsReason() bool   { return m.Hint.Kind == shuttingDown }

// next turns the state and a piece of evidence into the next state.
func (m *Ending) next(e Evidence) step {
	status := m.server.Status
	switch e.Kind {
	case launched:
		return step{move: begin, at: e.At}
	case startSeen:
		if status == "" {
			return step{move: join}
		}
	case startWentOn:
		m.Suspect = nil
		m.showLife()
	case portOpened:
		if m.Exited && !m.server.Alive() { // a new run whose first lines are below the log level
			return step{move: forget, at: e.At}
		}
	case cameUp:
		return m.cameUp(e.At)
	case responded:
		m.showLife()
	case tokensMoved:
		return m.tokensMoved(e.At)

	case dying:
		m.openDeath(e)
	case causeGiven, causeReported:
		return m.explain(e)
	case startFailed:
		m.Suspect = best(e.Cause, m.Suspect)
	case processEnded:
		return m.processEnded(e)
	case hostFaulted:
		if !m.Crash.mayBeEnd() || e.Cause.precedence < m.Crash.Cause.precedence {
			m.Crash = &crash{Cause: e.Cause, Outlived: !m.Crash.mayBeEnd()}
		}
	case otherFailed:
		m.OtherFailed = true

	case signalled:
		return m.signalled(e.At)
	case hostStopped:
		return m.hostStopped(e.At)
	case childSignalled:
		m.noteChildsSignal(e.At)
	case interrupted:
		if m.Death != nil && m.Death.isUnexplained() {
			m.Death.Firsthand = false
		}
		return m.signalled(e.At)
	case shutdownBegan:
		return m.shutdownBegan(e.At)
	case exited:
		m.Exited = true
		return m.lastLine(e.At)
	case headlessEnded:
		return m.lastLine(e.At)
	case scriptEnded:
		return m.stop(e.At)

	case timePassed:
		return m.timePassed(e.At)
	case logEnded:
		return m.logEnded(e.At)
	case containerRestarted:
		return m.containerRestarted(e.At)
	}
	return step{}
}

func (m *Ending) showLife() {
	m.OtherFailed = false
	if m.Crash != nil {
		m.Crash.Outlived = true
	}
}

// awaitsSignOfLife reports whether showLife has anything to change. It spares nearly all access lines the table.
func (m *Ending) awaitsSignOfLife() bool { return m.OtherFailed || m.Crash != nil }

func (m *Ending) cameUp(at time.Time) step {
	s := m.server
	stoppedAfterReady := s.Status == Stopped && !s.Run.Ready.IsZero()
	if s.Status == Ready || stoppedAfterReady {
		return step{}
	}
	m.Suspect = nil
	m.showLife()
	if m.Hint.Kind == childInterrupted {
		m.Hint = hint{}
	}
	return step{move: ready, at: at}
}

// tokensMoved well after an end is a new run whose start is missing, or a server that survived what looked like its end.
func (m *Ending) tokensMoved(at time.Time) step {
	s := m.server
	m.showLife()
	if m.Death != nil && !m.Death.Certain && elapsed(m.Death.At, at, exitGrace) {
		m.cancelDeath()
	}
	if !s.Alive() && m.isOutlived(at) {
		*m = Ending{server: s}
		return step{move: resume, at: at}
	}
	if s.Status == "" {
		return step{move: resume, at: at}
	}
	return step{}
}

// isOutlived reports whether work at this time is too late to be the last of a run that has ended.
func (m *Ending) isOutlived(at time.Time) bool {
	if m.Hint.Kind == hostSaidSo {
		return elapsed(m.At, at, hostStopGrace)
	}
	// A server that took a signal finishes its requests, however long they take.
	gone := m.server.Status == Failed || m.Exited
	return gone && elapsed(m.At, at, exitGrace)
}

func (m *Ending) deadline() deadline {
	if m.Death != nil || m.Crash != nil {
		return 0
	}
	if m.Hint.Kind == shuttingDown || m.Hint.Kind == engineSignalled {
		return m.server.after(m.Hint.At, streamLag)
	}
	return never
}

func (m *Ending) timePassed(now time.Time) step {
	wait := streamLag
	if m.dying() {
		wait = causeWait
	}
	if m.awaitsReason() && elapsed(m.Hint.At, now, wait) {
		return m.concludeShutdown()
	}
	if m.Crash != nil {
		m.settleCrash(now)
	}
	if m.Hint.Kind == engineSignalled && elapsed(m.Hint.At, now, causeWait) {
		return m.signalled(m.Hint.At)
	}
	if m.certainlyDying() && elapsed(cmp.Or(m.Death.ExitedAt, m.Death.At), now, causeWait) {
		return m.die()
	}
	return step{}
}

// logEnded decides what is open, because the run will print no more.
func (m *Ending) logEnded(at time.Time) step {
	switch {
	case m.awaitsReason():
		return m.concludeShutdown()
	case m.Hint.Kind == engineSignalled:
		return m.signalled(m.Hint.At)
	case m.dying():
	case m.Hint.Kind == childInterrupted:
		return m.stop(at)
	case m.Suspect != nil && m.server.Status == Starting:
		m.Death = &death{At: m.Suspect.At, Cause: m.Suspect}
	case m.Crash.mayBeEnd() && m.server.Alive():
		m.confirmCrash()
	default:
		return step{}
	}
	return m.die()
}

// containerRestarted follows logEnded. If the last container's log shows no end, it was killed.
func (m *Ending) containerRestarted(at time.Time) step {
	s := m.server
	if s.isIdleScript() || !s.Alive() {
		return m.stop(at)
	}
	return m.fail(&Failure{At: at, Explanation: s.Errors.named(rules.ContainerRestarted)})
}

// end leaves nothing open.
func (m *Ending) end(at time.Time) { *m = Ending{At: at, Exited: m.Exited, server: m.server} }

func (m *Ending) stop(at time.Time) step {
	if !m.server.Alive() {
		return step{}
	}
	m.end(at)
	return step{move: stop, at: at}
}

func (m *Ending) fail(f *Failure) step {
	s := m.server
	if s.Status == Starting {
		f.placeInStart(&s.Run)
	}
	f.takePhaseFromFrames()
	m.end(f.At)
	return step{move: fail, at: f.At, failure: f}
}
