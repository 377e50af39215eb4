package tracker

import (
	"slices"
	"time"

	"github.com/otelcol-vllm/otelcol-vllm/internal/logline/record"
	"github.com/otelcol-vllm/otelcol-vllm/internal/vllm/syntax"
)

// crashMemory is how long before a death a crash can be its cause. A core dump can take a minute.
const crashMemory = 2 * time.Minute

// crash is a bare line about a process's end, which may be any program's that shares the log.
// It is the server's death if vLLM then reports one, or if the log goes silent.
type crash struct {
	cause *Cause
	// outlived is set once the server has shown life after it.
	outlived bool
	// frames are those of the crashed thread, and inDump is set while they are being printed.
	frames []string
	inDump bool
}

func (c *crash) mayBeEnd() bool { return c != nil && !c.outlived }

func (c *crash) causeBefore(death time.Time) *Cause {
	if c == nil || elapsed(c.cause.At, death, crashMemory) {
		return nil
	}
	return c.cause
}

func (f *faults) showedLife() {
	if f.crash != nil {
		f.crash.outlived = true
	}
}

// processEnded applies a line of native code or of the host.
func (s *Server) processEnded(end syntax.ProcessEnd, at time.Time) {
	f := &s.Run.faults
	isServer := end.Whose == syntax.ServerProcess || f.isServerPID(end.PID)
	if !s.Alive() || !f.engineSignal.IsZero() || f.awaitsReason() {
		return
	}
	if !isServer && !s.mayOwn(end.Whose) {
		return
	}
	cause := s.causeOf(record.Exception{Text: end.Text}, at, false)
	if !f.crash.mayBeEnd() || cause.precedence < f.crash.cause.precedence {
		f.crash = &crash{cause: cause}
	}
	if isServer {
		f.noteExitCode(end.Text)
		s.confirmCrash()
	}
	// Native code goes on to print its stack, but a host has said all.
	if isServer && s.rootCause(f.death).isFinal() {
		s.die()
	}
}

func (s *Server) mayOwn(whose syntax.Whose) bool {
	if whose == syntax.ScriptProcess {
		return s.offline() || s.Run.faults.dying()
	}
	return whose == syntax.AnyProcess
}

func (s *Server) confirmCrash() {
	f := &s.Run.faults
	d := f.openDeath(f.crash.cause.At, f.crash.cause.Position)
	d.certain = true
	d.firsthand = true
}

// readDump takes a line that follows a native crash. Python prints each thread's frames, innermost first.
func (s *Server) readDump(t *Text) {
	const mostFrames = 32
	c := s.Run.faults.crash
	frame, isFrame := record.Frame(t.Text)
	if !isFrame {
		c.inDump = len(c.frames) == 0 && syntax.BeginsCrashedThread(t.Text)
		return
	}
	if c.inDump && len(c.frames) < mostFrames {
		c.frames = slices.Insert(c.frames, 0, frame)
		c.cause = s.causeOf(record.Exception{Text: c.cause.Message, Frames: c.frames, Position: c.cause.Position}, c.cause.At, false)
	}
}

func (s *Server) settleCrash(now time.Time) {
	f := &s.Run.faults
	switch {
	case f.dying():
	case !s.Alive(), elapsed(f.crash.cause.At, s.last, crashMemory):
		f.crash = nil
	case f.crash.mayBeEnd() && elapsed(s.last, now, exitGrace):
		s.confirmCrash()
	}
}
