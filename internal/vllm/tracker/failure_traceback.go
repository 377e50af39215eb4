package tracker

import (
	"slices"
	"strings"

	"github.com/otelcol-vllm/otelcol-vllm/internal/logline/record"
	"github.com/otelcol-vllm/otelcol-vllm/internal/vllm/rules"
)

// Traceback applies a block that has one.
func (s *Server) Traceback(b *record.Block) {
	if s.isFailedLaunch(b) {
		s.begin(b.Time)
		s.Run.inheritsClients = false // it is a process of its own
	}
	if !s.Alive() { // one death is one failure, however many tracebacks follow
		return
	}
	switch f := &s.Run.faults; {
	case f.awaitsReason() && !f.dying(): // noise of the exit
	case s.isRequestError(b):
		s.requestTraceback(b)
	case s.isOtherProgram(b):
		s.exception(b, &Exception{incidental: true}, s.cause(b.Chain, b.Time, false))
	case !s.interrupted(b):
		s.serverTraceback(b)
	}
}

// requestTraceback can quote its client, so it proves no death alone.
func (s *Server) requestTraceback(b *record.Block) {
	f := &s.Run.faults
	engineGone := s.saysEngineGone(b)
	if engineGone {
		f.openDeath(b.Time, b.Position)
	}
	cause := s.requestCause(b)
	deadly := cause != nil && endsEngine(cause.Family)
	switch {
	case f.dying() && deadly:
		s.explainDeath(cause)
	case engineGone && cause != nil:
		f.death.reportedCause = best(f.death.reportedCause, cause)
	case !engineGone:
		s.exception(b, &Exception{OneRequest: true}, cause)
	}
}

func (s *Server) serverTraceback(b *record.Block) {
	f := &s.Run.faults
	if s.Status == "" && s.hasFrame(b, rules.Starting) {
		s.joinStart()
	}
	engineGone := s.saysEngineGone(b)
	if engineGone || s.isUncaught(b) {
		d := f.openDeath(b.Time, b.Position)
		d.certain = true
		d.firsthand = d.firsthand || !engineGone
	}
	cause := s.cause(b.Chain, b.Time, false)
	harmless := b.Level == record.Warning || s.catalogue().Is(rules.Harmless, rules.Error{Text: b.Lead, Frames: b.Chain[len(b.Chain)-1].Frames})
	switch {
	case f.dying() && !harmless:
		f.noteExitCode(b.Chain[len(b.Chain)-1].Text)
		s.explainDeath(cause)
	case f.dying(): // noise of the exit
	default:
		if s.Status == Starting && !harmless && mayEndStart(b, cause) {
			f.suspect = best(cause, f.suspect)
		}
		s.exception(b, &Exception{incidental: harmless}, cause)
	}
}

func (s *Server) explainDeath(cause *Cause) {
	d := s.Run.faults.death
	d.offer(cause)
	if d.firsthand && d.cause != nil {
		deviceIsLost := d.cause.Family == rules.Device || d.cause.Family == rules.OutOfMemory
		d.certain = d.certain || deviceIsLost
	}
	s.dieIfExplained()
}

// mayEndStart reports whether a traceback is a failed start's, if nothing follows it.
func mayEndStart(b *record.Block, cause *Cause) bool {
	if cause == nil {
		return false
	}
	knownError := cause.Name != rules.Unknown && b.Level >= record.Error
	return isUnlogged(b) || knownError
}

// isUnlogged reports whether Python printed a traceback by itself, and no logger did.
func isUnlogged(b *record.Block) bool { return b.Format == record.Bare && b.Lead == "" }

func (s *Server) saysEngineGone(b *record.Block) bool {
	return slices.ContainsFunc(b.Chain, func(e record.Exception) bool { return s.says(rules.EngineGone, e) })
}

func (s *Server) hasFrame(b *record.Block, marker rules.Marker) bool {
	return slices.ContainsFunc(b.Chain, func(e record.Exception) bool { return s.catalogue().Is(marker, asError(e)) })
}

func hasFrames(b *record.Block) bool {
	return slices.ContainsFunc(b.Chain, func(e record.Exception) bool { return len(e.Frames) > 0 })
}

// isFailedLaunch reports whether a traceback is all that a new launch printed.
func (s *Server) isFailedLaunch(b *record.Block) bool {
	startIsUnderWay := s.Status == Starting && s.preamble.IsZero()
	if startIsUnderWay || !isUnlogged(b) || b.PID != 0 {
		return false
	}
	last := b.Chain[len(b.Chain)-1]
	return last.Type != "" && s.catalogue().Is(rules.BeforeVersion, asError(last))
}

// isOtherProgram reports whether a traceback is of a client or a script that shares the server's log.
func (s *Server) isOtherProgram(b *record.Block) bool {
	if !isUnlogged(b) || b.PID != 0 || !hasFrames(b) {
		return false
	}
	if s.hasFrame(b, rules.OtherProgram) {
		return !s.hasFrame(b, rules.Starting) // some benchmarks run an engine of their own
	}
	hasOwnProcess := s.Run.saw.version || s.Run.saw.api
	if !hasOwnProcess || !startsAtTop(b) {
		return false
	}
	importsLate := s.Status == Ready && s.hasFrame(b, rules.Importing) // a server that is up has imported vLLM
	return importsLate || !s.hasFrame(b, rules.InVLLM)
}

// interrupted handles a traceback of Ctrl-C or SIGTERM, and reports whether b is one.
func (s *Server) interrupted(b *record.Block) bool {
	i := slices.IndexFunc(b.Chain, func(e record.Exception) bool { return s.says(rules.Interrupt, e) })
	if i < 0 || slices.ContainsFunc(b.Chain[:i], s.isKnownFault) {
		return false
	}
	// A parent that fails to start signals its children before it prints why.
	inChild := b.Headed || strings.HasSuffix(outermostFrame(b), " in _bootstrap")
	if s.Status == Starting && inChild {
		s.Run.faults.interrupted = true
		return true
	}
	if d := s.Run.faults.death; d != nil && d.isUnexplained() {
		d.firsthand = false
	}
	s.signalled(b.Time)
	return true
}

func (d *death) isUnexplained() bool { return d.cause == nil || d.cause.Name == rules.ProcessVanished }

func (s *Server) isKnownFault(e record.Exception) bool {
	return s.diagnose(record.Exception{Type: e.Type, Text: e.Text}, false).Precedence() < rules.UnknownPrecedence
}

func outermostFrame(b *record.Block) string {
	if frames := b.Chain[len(b.Chain)-1].Frames; len(frames) > 0 {
		return frames[0]
	}
	return ""
}

// startsAtTop reports whether a traceback begins where a Python process does.
func startsAtTop(b *record.Block) bool {
	top := outermostFrame(b)
	if strings.HasSuffix(top, " in _bootstrap") {
		return !strings.Contains(top, "threading.py")
	}
	return strings.HasSuffix(top, " in <module>") || strings.HasSuffix(top, " in _run_module_as_main") ||
		strings.Contains(top, "vllm/entrypoints/cli/main.py")
}

// isUncaught reports whether a traceback left one of vLLM's processes through its top, and so ended it.
func (s *Server) isUncaught(b *record.Block) bool {
	return isUnlogged(b) && startsAtTop(b) && s.hasFrame(b, rules.InVLLM)
}
