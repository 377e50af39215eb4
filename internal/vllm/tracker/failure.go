package tracker

import (
	"time"

	"github.com/otelcol-vllm/otelcol-vllm/internal/logline/record"
	"github.com/otelcol-vllm/otelcol-vllm/internal/text/scan"
	"github.com/otelcol-vllm/otelcol-vllm/internal/vllm/rules"
	"github.com/otelcol-vllm/otelcol-vllm/internal/vllm/syntax"
)

// causeWait is how long a death waits for a line to give its cause, and how far back it looks for one.
const causeWait = 10 * time.Second

// faults is what a run's tracebacks and fatal lines have left open.
type faults struct {
	death *death
	// suspect is a traceback during the start that nothing has followed yet.
	suspect *Cause
	crash   *crash
	// interrupted is set if a child process took a signal during the start.
	interrupted bool
	// engineSignal is when one of several engines took a signal, if it is not yet known why.
	engineSignal time.Time
	// shutdown is when the HTTP server began to shut down, if it is not yet known why.
	shutdown time.Time
	exitCode scan.Opt[int]
	// exceptions have not been sent yet, and seen holds the keys of those that have.
	exceptions []*Exception
	seen       []uint64

	evidence
}

// death is a failure whose cause or truth is still open.
type death struct {
	at       time.Time
	position record.Position
	// exitedAt is when the HTTP server said that it had ended. A host reports a kill only after that.
	exitedAt time.Time
	// certain is set once the server cannot survive. firsthand is set if a
	// process reported its own end, which a signal that follows does not excuse.
	certain, firsthand bool
	atStart            bool
	cause              *Cause
	// reportedCause is another process's word, and stands in if no traceback gives the cause.
	reportedCause *Cause
}

// Failure is one death.
type Failure struct {
	At      time.Time
	Type    rules.Family
	AtStart bool
	// Cause is nil if the log has no error to show.
	Cause       *Cause
	Explanation Explanation
	// ExitCode is the first that the log gave for one of the dying processes.
	ExitCode scan.Opt[int]
	// Position is that of the record that showed the death.
	Position record.Position
}

func (f *faults) dying() bool          { return f.death != nil }
func (f *faults) certainlyDying() bool { return f.death != nil && f.death.certain }
func (f *faults) inDoubt() bool        { return f.death != nil || f.suspect != nil || f.crash.mayBeEnd() }

func (f *faults) startWentOn() {
	f.suspect = nil
	f.showedLife()
}

func (f *faults) startSucceeded() {
	f.startWentOn()
	f.interrupted = false
	f.clues = nil
}

func (f *faults) openDeath(at time.Time, position record.Position) *death {
	if f.death == nil {
		f.death = &death{at: at, position: position}
	}
	return f.death
}

func (f *faults) noteExitCode(text string) {
	if !f.exitCode.Known {
		f.exitCode = syntax.ExitCode(text)
	}
}

// offer gives the death a cause, unless it has one that is more than a symptom.
func (d *death) offer(cause *Cause) {
	if !d.cause.isFinal() {
		d.cause = best(d.cause, cause)
	}
}

func (s *Server) fatal(line *syntax.FatalLine, at time.Time) {
	beforeVersion := s.Status == Starting && !s.Run.saw.version
	if line.Usage && !beforeVersion { // a command line is refused before the version line
		s.begin(at)
	}
	if !s.Alive() {
		return
	}
	if line.EngineGone && s.isScriptExit() {
		s.stop(at)
		return
	}
	if line.AtStart {
		s.joinStart()
	}
	d := s.Run.faults.openDeath(at, s.Position)
	d.certain = d.certain || !line.Survivable || s.Status == Starting
	d.firsthand = d.firsthand || !line.Secondhand
	d.atStart = d.atStart || line.AtStart
	s.Run.faults.noteExitCode(line.Text)
	told := record.Exception{Type: line.Type, Text: line.Text}
	switch {
	case line.Type == "" && line.Text != "":
		d.offer(s.causeOf(told, at, false))
	case line.Type != "" && line.Secondhand:
		d.reportedCause = best(d.reportedCause, s.cause([]record.Exception{told}, at, false))
	case line.Type != "":
		d.offer(s.cause([]record.Exception{told}, at, false))
	}
	s.dieIfExplained()
}

// isScriptExit reports whether an engine that is gone only shows that an offline script has ended.
func (s *Server) isScriptExit() bool {
	return s.Status == Ready && s.offline() && !s.Run.faults.inDoubt()
}

// joinStart is told that the server is starting, which matters if the log began after the start did.
func (s *Server) joinStart() {
	if s.Status == "" {
		s.Status = Starting
		s.Run.Began = s.First
		s.Run.Partial = true
	}
}

func (s *Server) dieIfExplained() {
	if f := &s.Run.faults; f.certainlyDying() && f.death.cause.isFinal() {
		s.die()
	}
}

// engineSignalled is an engine's word that it took a signal.
func (s *Server) engineSignalled(stop syntax.Stop, o *Origin) {
	switch {
	case stop == syntax.ScriptStop:
		if s.isScriptExit() {
			s.stop(o.At)
		}
	case s.Status == Starting: // an API server that fails to start signals its engine before it prints why
	case o.Process.IsOneOfSeveralEngines() && s.Alive(): // and so does a parent that has lost another engine
		keepFirst(&s.Run.faults.engineSignal, o.At)
	default:
		s.signalled(o.At)
	}
}

func (s *Server) settleDeath(now time.Time) {
	f := &s.Run.faults
	if f.awaitsReason() {
		s.settleShutdown(now)
	}
	if f.crash != nil {
		s.settleCrash(now)
	}
	if !f.engineSignal.IsZero() && elapsed(f.engineSignal, now, causeWait) {
		s.signalled(f.engineSignal)
	}
	if f.certainlyDying() && f.death.hasWaited(now) {
		s.die()
	}
}

func (d *death) hasWaited(now time.Time) bool {
	if d.exitedAt.IsZero() {
		return elapsed(d.at, now, causeWait)
	}
	return elapsed(d.exitedAt, now, causeWait)
}

// decideDeathAtSignal lets a death stand only if a process had reported it of itself.
func (s *Server) decideDeathAtSignal() {
	f := &s.Run.faults
	f.engineSignal = time.Time{}
	// systemd stops the rest of a unit when the kernel has killed a part of it.
	if f.crash.mayBeEnd() && f.crash.cause.Family == rules.Killed && f.crash.cause.isFinal() {
		s.confirmCrash()
	}
	if f.certainlyDying() && f.death.firsthand {
		s.die()
	}
	s.cancelDeath()
	f.crash = nil
}

// decideDeathAtShutdown reports whether the HTTP server shuts down because of a death.
func (s *Server) decideDeathAtShutdown(exited bool, at time.Time) bool {
	d := s.Run.faults.death
	if d == nil {
		return false
	}
	if !d.certain && elapsed(d.at, at, exitGrace) {
		return false
	}
	d.certain = true
	if exited {
		keepFirst(&d.exitedAt, at)
	}
	if exited && s.rootCause(d).isFinal() {
		s.die()
	}
	s.dieIfExplained()
	return true
}

// cancelSurvivedDeath is told that tokens moved.
func (s *Server) cancelSurvivedDeath(at time.Time) {
	s.Run.faults.showedLife()
	if d := s.Run.faults.death; d != nil && !d.certain && elapsed(d.at, at, exitGrace) {
		s.cancelDeath()
	}
}

// cancelDeath drops a death that was none. Its exception stays one.
func (s *Server) cancelDeath() {
	if d := s.Run.faults.death; d != nil && d.cause != nil && d.cause.Type != "" {
		s.hold(&Exception{Cause: *d.cause})
	}
	s.Run.faults.death = nil
	s.Run.faults.exitCode = scan.Opt[int]{}
}

// concludeFaults decides what is open, because the run will print no more.
func (s *Server) concludeFaults() {
	f := &s.Run.faults
	switch {
	case f.awaitsReason():
		s.concludeShutdown()
	case !f.engineSignal.IsZero():
		s.signalled(f.engineSignal)
	case f.dying():
		s.die()
	case f.interrupted:
		s.stop(s.last)
	case f.suspect != nil && s.Status == Starting:
		f.death = &death{at: f.suspect.At, cause: f.suspect}
		s.die()
	case f.crash.mayBeEnd() && s.Alive():
		s.confirmCrash()
		s.die()
	}
	s.flushExceptions()
}

// rootCause picks among all that the log has said about a death. It is nil if that is nothing.
func (s *Server) rootCause(d *death) *Cause {
	f := &s.Run.faults
	crashed := f.crash.causeBefore(d.at)
	// The processes that outlive a crash raise errors of their own.
	if crashed.isFinal() && d.cause.isFinal() && crashed.At.Before(d.cause.At) {
		return crashed
	}
	if d.cause.isFinal() {
		return d.cause
	}
	// V0 logs the cause with no announcement, just before.
	return best(f.exceptionBefore(d.at), d.reportedCause, crashed, d.cause, f.suspect)
}

// die turns the death into a failure, with the best cause that there is.
func (s *Server) die() {
	d := s.Run.faults.death
	cause := s.rootCause(d)
	s.Run.faults.death = nil
	if s.Run.faults.awaitsReason() && !d.explainsShutdown(cause) {
		s.stop(s.Run.faults.shutdown)
		return
	}
	s.Run.faults.dropExceptionsOf(d.at)
	onlyEnded := cause == nil || cause.Name == rules.ProcessVanished
	if onlyEnded && s.Run.faults.interrupted {
		s.stop(d.at)
		return
	}
	f := &Failure{At: d.at, Position: d.position, Cause: cause, Explanation: s.explanationOf(cause), ExitCode: s.Run.faults.exitCode, AtStart: s.Status == Starting}
	if s.Status == "" {
		family := f.Explanation.Family
		f.AtStart = d.atStart || family == rules.KVCacheTooSmall || family == rules.InvalidConfig || family == rules.PortInUse
	}
	s.fail(f)
}

func (s *Server) explanationOf(cause *Cause) Explanation {
	switch {
	case cause == nil:
		return explain(s.catalogue().Named(rules.ProcessVanished, s.Facts()), "")
	case cause.Name == "": // saved by a release that had only families
		told := record.Exception{Type: cause.Type, Text: cause.Message}
		if cause.inLoader {
			told.Frames = []string{":load_model"}
		}
		return explain(s.diagnose(told, false), cause.Message)
	}
	return cause.Explanation
}

func (s *Server) failByRestart() {
	explanation := explain(s.catalogue().Named(rules.ContainerRestarted, s.Facts()), "")
	s.fail(&Failure{At: s.last, Explanation: explanation, AtStart: s.Status == Starting})
}

func (s *Server) fail(f *Failure) {
	f.Type = f.Explanation.Family
	s.announce()
	s.flushExceptions()
	wasStarting := s.Status == Starting
	s.sink.Failed(f)
	s.noteFailure(f)
	s.endRun(f.At, false)
	s.Status = Failed
	s.Run.faults.runFailed()
	if wasStarting {
		s.sink.StartEnded(f.At, f)
	}
	s.sink.Changed(f.At)
	if s.Run.saw.exit { // the death waited for its cause beyond the exit
		s.endRequests(s.last)
	}
}

func (f *faults) runFailed() {
	f.interrupted = false
	f.engineSignal = time.Time{}
	f.shutdown = time.Time{}
	f.crash = nil
	f.clues = nil
}
