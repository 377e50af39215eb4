package tracker

import (
	"cmp"
	"time"

	"github.com/otelcol-vllm/otelcol-vllm/internal/text/scan"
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

// Alive reports whether the run has neither stopped nor failed.
func (s *Server) Alive() bool { return s.Status != Stopped && s.Status != Failed }

// HasEnded reports whether the run has ended, is shutting down or has reported its death.
func (s *Server) HasEnded() bool { return !s.Alive() || s.End.awaitsReason() || s.End.certainlyDying() }

// take gives a piece of evidence to the state machine, and carries out the move that it decides on.
func (s *Server) take(e Evidence) {
	step := s.End.next(e)
	if step.move == stay {
		return
	}
	was := s.Status
	s.Uptime.beforeMove(s, step)
	s.leave(step)
	s.Status = statusAfter[step.move]
	s.Uptime.afterMove(s, step)
	s.arrive(step, was)
	s.shareWithWorkload()
}

// leave does what must be done while the server still has its old status.
func (s *Server) leave(step step) {
	switch step.move {
	case begin:
		s.abandonRun(step.at)
		s.beginRun(step.at)
	case forget:
		s.tell(step.at, s.summary())
		s.resetRun(Run{})
	case join:
		s.Run.Began = s.First
		s.Run.Partial = true
	case resume, ready:
		s.announce()
		if !s.Alive() {
			s.tell(step.at, s.summary())
		}
		s.borrowGoodStart(step.at)
		s.Run.Ready = step.at
		s.DeviceFault = ""
	case stop:
		s.announce()
		s.Errors.flush()
		s.endRun(step.at, true)
	case fail:
		s.announce()
		s.Errors.flush()
		s.placeFailure(step.failure)
		s.tellOfFailure(step.failure)
		s.Conditions.CrashLoop.noteFailure(s, step.failure)
		s.endRun(step.at, false)
	}
}

// arrive tells of the new status.
func (s *Server) arrive(step step, was Status) {
	if step.move < ready {
		return
	}
	if step.move != stop {
		s.Errors.Clues = nil
	}
	if was == Starting {
		if step.move == ready {
			s.Run.Start.Took = scan.Maybe(step.at.Sub(s.Run.Began), !s.Run.Partial && !step.at.Before(s.Run.Began))
		}
		s.tell(step.at, s.startTrace(step.at, step.failure))
	}
	switch step.move {
	case ready:
		s.tell(step.at, CameUp{})
	case stop:
		s.tell(step.at, ShutDown{AtStart: s.Run.Ready.IsZero() && !s.Run.Began.IsZero()})
	}
	s.sink.Changed(step.at)
	if step.move == fail && s.End.Exited { // the death waited for its cause beyond the exit
		s.Requests.endRun(s.Last)
	}
}

func (s *Server) tellOfFailure(f *Failure) {
	s.Group.blame(s, f)
	if f.Cause == nil {
		s.tellOf(f.process, f.position, f.At, f)
		return
	}
	s.tellOf(cmp.Or(f.Cause.Process, f.process), cmp.Or(f.Cause.Position, f.position), f.At, f)
}

// endRun is the part that every end has in common.
func (s *Server) endRun(at time.Time, clean bool) {
	s.rememberStart()
	s.Conditions.onRunEnd(at, clean)
}

// abandonRun closes the run before a new one. If it had not ended, it has vanished.
func (s *Server) abandonRun(at time.Time) {
	if s.Status == Starting {
		s.tellOf(Process{}, s.Run.lastOwnPosition, s.Run.LastOwnRecord, s.startTrace(s.Run.LastOwnRecord, nil))
	}
	if s.Status == Starting || s.Status == Ready {
		s.endRun(at, s.Status == Starting && s.Run.Topology.Quiet)
	}
	s.Requests.endRun(at)
	if s.Status != "" {
		s.tell(at, s.summary())
	}
}

func (s *Server) beginRun(at time.Time) {
	// A launch prints its platform before the line that shows it to be a new run.
	next := Run{Began: at, Accelerator: s.Run.Accelerator, InheritsClients: s.Redaction.hasHadClients()}
	if at.Equal(s.Run.Began) {
		next.Ordinal = s.Run.Ordinal + 1
	}
	s.resetRun(next)
	s.Engines.List = nil
	s.Requests.Recent = recent{}
	s.Model = s.cfg.Model
	s.Preamble = time.Time{}
	s.Restarted = false
}

func (s *Server) resetRun(next Run) {
	s.Run = next
	s.End = Ending{server: s}
	s.Errors.newRun()
	s.Engines.newRun()
	s.Requests.newRun()
	s.Conditions.newRun()
	s.Findings.newRun()
}

// concludeRun decides what was in doubt, because the run will print no more.
func (s *Server) concludeRun() {
	s.Engines.conclude()
	s.announce()
	if s.isSilentlyUp() {
		s.take(Evidence{Kind: cameUp, At: cmp.Or(s.Run.Start.Listening, s.Run.LastOwnRecord)})
	}
	s.take(Evidence{Kind: logEnded, At: s.Last})
	s.Errors.flush()
}

// Restart is told that a pod's container was started again.
func (s *Server) Restart() {
	if s.First.IsZero() || s.Restarted {
		return
	}
	s.concludeRun()
	s.take(Evidence{Kind: containerRestarted, At: s.Last})
	s.Restarts.noteRestart(s)
	s.Requests.endRun(s.Last)
	s.Restarted = true
	s.Preamble = time.Time{}
}

// Close gives out all that is still open, because no more of the log will be read.
func (s *Server) Close() {
	s.Findings.flush()
	s.concludeRun()
	if s.Status == Starting {
		s.tell(s.Last, s.startTrace(s.Last, nil))
	}
	if !s.Alive() {
		s.Requests.endRun(s.Last)
	}
	s.Requests.abandonAll()
	s.Uptime.count(s, s.Last)
	s.tell(s.Last, s.summary())
}

// LearnEnd takes over the end of the run, or the doubt about it, from saved state that was made of the server's stderr alone.
func (s *Server) LearnEnd(stderr *Server) {
	switch {
	case !s.Alive() || s.End.dying():
	case !stderr.Alive():
		s.Status = stderr.Status
		s.End = Ending{At: s.Last, Exited: stderr.End.Exited}
	case stderr.End.dying():
		s.End.Death = stderr.End.Death
	case s.End.Suspect == nil:
		s.End.Suspect = stderr.End.Suspect
	}
}
