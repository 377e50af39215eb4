package tracker

import (
	"time"

	"github.com/otelcol-vllm/otelcol-vllm/internal/logline/record"
	"github.com/otelcol-vllm/otelcol-vllm/internal/text/scan"
	"github.com/otelcol-vllm/otelcol-vllm/internal/vllm/rules"
	"github.com/otelcol-vllm/otelcol-vllm/internal/vllm/syntax"
)

// Evidence is what a line, or the lack of one, shows about a run's status.
type Evidence struct {
	Kind evidenceKind
	At   time.Time
	// The rest is for the signs of a death.
	Process  Process
	Position record.Position
	Cause    *Cause
	ExitCode scan.Opt[int]
	// Certain is set if the server cannot survive it, and Firsthand if a process tells of its own end.
	Certain, Firsthand, AtStart bool
	// Cut is set if the log has yet to give the exception that it has announced.
	Cut bool
}

type evidenceKind uint8

const (
	// The signs of life.
	launched evidenceKind = iota
	startSeen
	startWentOn
	portOpened
	cameUp
	responded
	tokensMoved

	// The signs of a death. Only a run that is dying is given a cause.
	dying
	causeGiven
	causeReported
	startFailed
	processEnded
	hostFaulted
	otherFailed

	// The signs of a stop.
	signalled
	hostStopped
	childSignalled
	interrupted
	shutdownBegan
	exited
	headlessEnded
	scriptEnded

	// What no line of the run says.
	timePassed
	logEnded
	containerRestarted
)

// stopLine turns a line of a shutdown into evidence.
func (m *Ending) stopLine(kind syntax.Kind, by syntax.Stop, o *Origin) {
	s := m.server
	e := Evidence{Kind: signalled, At: o.At}
	switch {
	case kind == syntax.HeadlessEnded:
		m.headlessEnded(o.At)
		return
	case kind == syntax.ShuttingDown:
		s.Run.Saw.API = true
		e.Kind = shutdownBegan
	case kind == syntax.Exited:
		s.Run.Saw.API = true
		e.Kind = exited
	case by == syntax.HostStop:
		e.Kind = hostStopped
	case by == syntax.ScriptStop && !m.isScriptExit():
		return
	case by == syntax.ScriptStop:
		e.Kind = scriptEnded
	case kind != syntax.EngineSignalled:
	case s.Status == Starting: // an API server that fails to start signals its engine before it prints why
		return
	case o.Process.IsOneOfSeveralEngines() && s.Alive():
		e.Kind = childSignalled
	}
	s.take(e)
	if e.Kind == exited && !s.Alive() { // a death may still wait for its cause
		s.Requests.endRun(o.At)
	}
}

// headlessEnded is a headless node's last line. From 0.18 a signal has a line of its own before it.
func (m *Ending) headlessEnded(at time.Time) {
	s := m.server
	if s.Run.Role != Headless {
		return
	}
	if minor, known := minorVersion(s.Version); known && minor >= 18 {
		m.fatal(&syntax.FatalLine{}, at)
	}
	s.take(Evidence{Kind: headlessEnded, At: at})
}

// isScriptExit reports whether an engine that is gone only shows that an offline script has ended.
func (m *Ending) isScriptExit() bool {
	s := m.server
	return s.Status == Ready && s.offline() && !m.inDoubt()
}

// fatal turns a line that announces a death into evidence.
func (m *Ending) fatal(line *syntax.FatalLine, at time.Time) {
	s := m.server
	beforeVersion := s.Status == Starting && !s.Run.Saw.Version
	if line.Usage && !beforeVersion { // a command line is refused before the version line
		s.launch(at)
	}
	if !s.Alive() {
		return
	}
	if line.EngineGone && m.isScriptExit() {
		s.take(Evidence{Kind: scriptEnded, At: at})
		return
	}
	if line.AtStart {
		s.take(Evidence{Kind: startSeen})
	}
	s.take(Evidence{
		Kind: dying, At: at, Process: s.writer, Position: s.Position, ExitCode: syntax.ExitCode(line.Text),
		Certain: !line.Survivable || s.Status == Starting, Firsthand: !line.Secondhand, AtStart: line.AtStart,
	})
	told := record.Exception{Type: line.Type, Text: line.Text}
	// Such a line is followed by its traceback, but for a headless node's last.
	e := Evidence{Kind: causeGiven, Cut: line.Text == "" && !line.Secondhand && s.Run.Role != Headless}
	switch {
	case line.Type != "":
		e.Cause = s.Errors.cause([]record.Exception{told}, at, false)
		if line.Secondhand {
			e.Kind = causeReported
		}
	case line.Text != "":
		e.Cause = s.Errors.causeOf(told, at, false)
	}
	s.take(e)
}

// observeEnd turns a line of native code or of the host into evidence, and reports whether it is one.
func (m *Ending) observeEnd(t *Text, o *Origin) bool {
	s := m.server
	if m.Crash != nil {
		m.readDump(t.Text)
	}
	if !t.Alone || !syntax.MayEndProcess(t.Record) {
		return false
	}
	end, ok := syntax.ParseProcessEnd(t.Text)
	if !ok {
		return false
	}
	isServer := end.Whose == syntax.ServerProcess || (end.PID != 0 && end.PID == s.Run.ServerPID)
	if !s.Alive() || (!isServer && !m.mayOwn(end.Whose)) {
		return true
	}
	e := Evidence{Kind: processEnded, At: o.At, Certain: isServer, ExitCode: syntax.ExitCode(end.Text)}
	e.Cause = s.Errors.causeOf(record.Exception{Text: end.Text}, o.At, false)
	switch {
	case isServer:
	case end.Whose == syntax.UnnamedProcess:
		e.Kind = hostFaulted
	case e.ExitCode.Value > 0 && e.Cause.Name == rules.ProcessExited && m.isOthersExit():
		return true
	}
	s.take(e)
	return true
}

// isOthersExit reports whether an exit code that a host gives now is that of a program around vLLM.
func (m *Ending) isOthersExit() bool {
	s := m.server
	return !m.dying() && (m.OtherFailed || s.isIdleScript())
}

func (m *Ending) mayOwn(whose syntax.Whose) bool {
	s := m.server
	if whose == syntax.ScriptProcess {
		return s.offline() || m.dying()
	}
	return whose != syntax.OtherProcess
}
