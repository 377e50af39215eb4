package tracker

import (
	"cmp"
	"slices"
	"time"

	"github.com/otelcol-vllm/otelcol-vllm/internal/logline/record"
	"github.com/otelcol-vllm/otelcol-vllm/internal/text/scan"
	"github.com/otelcol-vllm/otelcol-vllm/internal/vllm/rules"
	"github.com/otelcol-vllm/otelcol-vllm/internal/vllm/syntax"
)

// These are the state machine's answers to the signs of a death.

// crashMemory is how long before a death a crash can be its cause. A core dump can take a minute.
const crashMemory = 2 * time.Minute

// Failure is one death.
type Failure struct {
	At      time.Time
	AtStart bool
	// StartupPhase is empty unless the log shows the start that failed.
	StartupPhase syntax.Phase
	StartLasted  time.Duration
	// OfLastRun is set if only the next run showed that a stop was a failure.
	OfLastRun bool
	// Cause is nil if the log has no error to show.
	Cause *Cause
	Explanation
	// ExitCode is the first that the log gave for one of the dying processes.
	ExitCode scan.Opt[int]
	Role     FailureRole
	// ProcessName and Rank are those of the process that failed first, as far as the log shows them.
	ProcessName string
	Rank        scan.Opt[int]

	// process and position are those of the record that showed the death.
	process  Process
	position record.Position
}

// death is a failure whose cause or truth is still open.
type death struct {
	At time.Time
	// ExitedAt is when the HTTP server said that it had ended. A host reports a kill only after that.
	ExitedAt time.Time `json:",omitzero"`
	// Certain is set once the server cannot survive. Firsthand is set if a
	// process reported its own end, which a signal that follows does not excuse.
	Certain, Firsthand bool
	AtStart            bool
	// Cut is set if the log ends before the exception that it has announced.
	Cut bool `json:",omitzero"`
	// ReportedCause is another process's word, and stands in if no traceback gives the Cause.
	Cause, ReportedCause *Cause        `json:",omitzero"`
	ExitCode             scan.Opt[int] `json:",omitzero"`
	Process              Process       `json:",omitzero"`
	position             record.Position
}

// crash is a bare line about a process's end, which may be any program's that shares the log.
// It is the server's death if vLLM then reports one, or if the log goes silent.
type crash struct {
	Cause    *Cause
	ExitCode scan.Opt[int] `json:",omitzero"`
	// Outlived is set once the server has shown life after it.
	Outlived bool
	// Frames are those of the crashed thread, and InDump is set while they are being printed.
	Frames []string
	InDump bool
}

func (c *crash) mayBeEnd() bool { return c != nil && !c.Outlived }

func (c *crash) causeBefore(death time.Time) *Cause {
	if c == nil || elapsed(c.Cause.At, death, crashMemory) {
		return nil
	}
	return c.Cause
}

func (d *death) isUnexplained() bool { return d.Cause == nil || d.Cause.Name == rules.ProcessVanished }

// isBehindShutdown reports whether there is a death that can be why the server shuts down.
func (d *death) isBehindShutdown(at time.Time) bool {
	return d != nil && (d.Certain || !elapsed(d.At, at, exitGrace))
}

// explainsShutdown tells a death that was filed late from the errors of a stop, in which processes lose each other.
func (d *death) explainsShutdown(cause *Cause) bool {
	if !cause.isFinal() || cause.Family == rules.Distributed {
		return false
	}
	return d.Firsthand || endsEngine(cause.Family)
}

func (m *Ending) openDeath(e Evidence) {
	if m.Death == nil {
		m.Death = &death{At: e.At, Process: e.Process, position: e.Position}
	}
	d := m.Death
	d.Certain = d.Certain || e.Certain
	d.Firsthand = d.Firsthand || e.Firsthand
	d.AtStart = d.AtStart || e.AtStart
	d.ExitCode = cmp.Or(d.ExitCode, e.ExitCode)
}

// explain gives the death a cause, unless it has one that is more than a symptom.
func (m *Ending) explain(e Evidence) step {
	d := m.Death
	d.ExitCode = cmp.Or(d.ExitCode, e.ExitCode)
	d.Cut = e.Cut
	if e.Kind == causeReported {
		d.ReportedCause = best(d.ReportedCause, e.Cause)
	} else if !d.Cause.isFinal() {
		d.Cause = best(d.Cause, e.Cause)
	}
	if d.Firsthand && d.Cause != nil {
		deviceIsLost := d.Cause.Family == rules.Device || d.Cause.Family == rules.OutOfMemory
		d.Certain = d.Certain || deviceIsLost
	}
	return m.dieIfExplained()
}

func (m *Ending) dieIfExplained() step {
	if m.certainlyDying() && m.Death.Cause.isFinal() {
		return m.die()
	}
	return step{}
}

// cancelDeath drops a death that was none. Its exception stays one.
func (m *Ending) cancelDeath() {
	if d := m.Death; d != nil && d.Cause != nil && d.Cause.Type != "" {
		m.server.Errors.hold(&Exception{Cause: *d.Cause})
	}
	m.Death = nil
}

func (m *Ending) processEnded(e Evidence) step {
	if m.Hint.Kind == engineSignalled || m.awaitsReason() {
		return step{}
	}
	earlier := m.Crash
	switch {
	case earlier.mayBeEnd() && e.Cause.precedence >= earlier.Cause.precedence:
	case earlier.causeBefore(e.At).isFinal() && !e.Cause.isFinal(): // the kernel's word, and then a shell's
		earlier.Outlived = false
	default:
		m.Crash = &crash{Cause: e.Cause}
	}
	m.Crash.ExitCode = cmp.Or(m.Crash.ExitCode, e.ExitCode)
	if m.dying() {
		m.Death.ExitCode = cmp.Or(m.Death.ExitCode, e.ExitCode)
	}
	if !e.Certain {
		return step{}
	}
	m.confirmCrash()
	// Native code goes on to print its stack, but a host has said all.
	if m.rootCause().isFinal() {
		return m.die()
	}
	return step{}
}

func (m *Ending) confirmCrash() {
	c := m.Crash.Cause
	m.openDeath(Evidence{At: c.At, Process: c.Process, Position: c.Position, ExitCode: m.Crash.ExitCode, Certain: true, Firsthand: true})
}

// readDump takes a line that follows a native crash. Python prints each thread's frames, innermost first.
func (m *Ending) readDump(line scan.Text) {
	const mostFrames = 32
	c := m.Crash
	frame, isFrame := record.Frame(line)
	if !isFrame {
		c.InDump = len(c.Frames) == 0 && syntax.BeginsCrashedThread(line)
		return
	}
	if c.InDump && len(c.Frames) < mostFrames {
		c.Frames = slices.Insert(c.Frames, 0, frame)
		c.Cause = m.server.Errors.causeOf(record.Exception{Text: c.Cause.Message, Frames: c.Frames, Position: c.Cause.Position}, c.Cause.At, false)
	}
}

func (m *Ending) settleCrash(now time.Time) {
	s := m.server
	switch {
	case m.dying():
	case !s.Alive(), elapsed(m.Crash.Cause.At, s.Last, crashMemory):
		m.Crash = nil
	case m.Crash.mayBeEnd() && elapsed(s.Last, now, exitGrace):
		m.confirmCrash()
	}
}

// rootCause picks among all that the log has said about the death. It is nil if that is nothing.
func (m *Ending) rootCause() *Cause {
	d := m.Death
	crashed := m.Crash.causeBefore(d.At)
	// The processes that outlive a crash raise errors of their own.
	if crashed.isFinal() && d.Cause.isFinal() && crashed.At.Before(d.Cause.At) {
		return crashed
	}
	if d.Cause.isFinal() {
		return d.Cause
	}
	// V0 logs the cause with no announcement, just before.
	return best(m.server.Errors.before(d.At), d.ReportedCause, crashed, d.Cause, m.Suspect)
}

// die turns the death into a failure, with the best cause that there is.
func (m *Ending) die() step {
	s, d := m.server, m.Death
	cause := m.rootCause()
	if m.awaitsReason() && !d.explainsShutdown(cause) {
		return m.stop(m.Hint.At)
	}
	s.Errors.dropPartsOf(d.At)
	onlyEnded := cause == nil || cause.Name == rules.ProcessVanished
	if onlyEnded && m.Hint.Kind == childInterrupted {
		return m.stop(d.At)
	}
	f := &Failure{At: d.At, Cause: cause, Explanation: s.Errors.explanationOf(cause), ExitCode: d.ExitCode, process: d.Process, position: d.position}
	if cause == nil && d.Cut {
		f.Explanation = s.Errors.named(rules.LogCut)
	}
	if s.Status == "" {
		f.AtStart = d.AtStart || f.Family == rules.KVCacheTooSmall || f.Family == rules.InvalidConfig || f.Family == rules.PortInUse
	}
	return m.fail(f)
}

// placeInStart says how far the run's start had come.
func (f *Failure) placeInStart(run *Run) {
	f.AtStart = true
	f.StartupPhase, _ = run.Current()
	f.StartLasted = f.At.Sub(run.Began)
}
