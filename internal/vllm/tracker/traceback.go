package tracker

import (
	"slices"
	"strings"

	"github.com/otelcol-vllm/otelcol-vllm/internal/logline/record"
	"github.com/otelcol-vllm/otelcol-vllm/internal/vllm/rules"
	"github.com/otelcol-vllm/otelcol-vllm/internal/vllm/syntax"
)

// Traceback turns a block that has one into evidence, or into an exception that ends nothing.
func (s *Server) Traceback(b *record.Block) {
	writer := s.writer
	s.writer = Process{Name: b.Process, PID: b.PID}
	s.Errors.traceback(b)
	s.Conditions.Refusing.noteRefusal(s, b)
	s.writer = writer
}

func (x *Errors) traceback(b *record.Block) {
	s := x.server
	if x.says(rules.Survived, b.Chain[len(b.Chain)-1]) {
		return
	}
	if x.isFailedLaunch(b) {
		s.launch(b.Time)
		s.Run.InheritsClients = false // it is a process of its own
	}
	switch {
	case !s.Alive(): // one death is one failure, however many tracebacks follow
	case s.End.awaitsReason() && !s.End.dying(): // noise of the exit
	case x.isRequestError(b):
		x.requestTraceback(b)
	case x.isOtherActor(b): // it may hold a model's answers, whatever the state of the server
		x.exception(b, &Exception{Incidental: true}, x.cause(b.Chain, b.Time, true))
	case x.isOtherProgram(b):
		s.take(Evidence{Kind: otherFailed})
		x.exception(b, &Exception{Incidental: true}, x.cause(b.Chain, b.Time, false))
	case !x.isInterrupt(b):
		x.serverTraceback(b)
	case s.Status == Starting && isInChild(b):
		s.take(Evidence{Kind: childSignalled, At: b.Time})
	default:
		s.take(Evidence{Kind: interrupted, At: b.Time})
	}
}

// requestTraceback can quote its client, so it proves no death alone.
func (x *Errors) requestTraceback(b *record.Block) {
	s := x.server
	engineGone := x.saysEngineGone(b)
	if engineGone {
		s.take(Evidence{Kind: dying, At: b.Time, Process: s.writer, Position: b.Position})
	}
	cause := x.requestCause(b)
	switch {
	case s.End.dying() && cause != nil && endsEngine(cause.Family):
		s.take(Evidence{Kind: causeGiven, Cause: cause})
	case engineGone:
		s.take(Evidence{Kind: causeReported, Cause: cause})
	default:
		x.exception(b, &Exception{OneRequest: true}, cause)
	}
}

func (x *Errors) serverTraceback(b *record.Block) {
	s := x.server
	if s.Status == "" && (x.hasFrame(b, rules.Starting) || x.hasFrame(b, rules.Importing)) {
		s.take(Evidence{Kind: startSeen})
	}
	engineGone := x.saysEngineGone(b)
	if engineGone || x.isUncaught(b) {
		s.take(Evidence{Kind: dying, At: b.Time, Process: s.writer, Position: b.Position, Certain: true, Firsthand: !engineGone})
	}
	last := b.Chain[len(b.Chain)-1]
	cause := x.cause(b.Chain, b.Time, false)
	harmless := b.Level == record.Warning || s.cfg.Rules.Is(rules.Harmless, rules.Error{Text: b.Lead, Frames: last.Frames})
	switch {
	case s.End.dying() && !harmless:
		s.take(Evidence{Kind: causeGiven, Cause: cause, ExitCode: syntax.ExitCode(last.Text), Cut: last.Type == ""})
	case s.End.dying(): // noise of the exit
	default:
		if s.Status == Starting && !harmless && mayEndStart(b, cause) {
			s.take(Evidence{Kind: startFailed, Cause: cause})
		}
		x.exception(b, &Exception{Incidental: harmless}, cause)
	}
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

func (x *Errors) saysEngineGone(b *record.Block) bool {
	return slices.ContainsFunc(b.Chain, func(e record.Exception) bool { return x.says(rules.EngineGone, e) })
}

func (x *Errors) hasFrame(b *record.Block, marker rules.Marker) bool {
	return slices.ContainsFunc(b.Chain, func(e record.Exception) bool { return x.server.cfg.Rules.Is(marker, asError(e)) })
}

func hasFrames(b *record.Block) bool {
	return slices.ContainsFunc(b.Chain, func(e record.Exception) bool { return len(e.Frames) > 0 })
}

// isOtherProgram reports whether a traceback is of a client or a script that shares the server's log.
func (x *Errors) isOtherProgram(b *record.Block) bool {
	s := x.server
	if !isUnlogged(b) || b.PID != 0 || !hasFrames(b) {
		return false
	}
	if x.hasFrame(b, rules.OtherProgram) {
		return !x.hasFrame(b, rules.Starting) // some benchmarks run an engine of their own
	}
	hasOwnProcess := s.Run.Saw.Version || s.Run.Saw.API
	if !x.hasFrame(b, rules.InVLLM) {
		isElsewhere := hasOwnProcess || s.Run.Topology.Quiet || s.End.Crash.mayBeEnd() || (s.Status == Ready && !s.End.dying())
		return isElsewhere && (startsAtTop(b) || s.Run.Topology.Quiet)
	}
	// A server that is up has imported vLLM.
	return hasOwnProcess && startsAtTop(b) && s.Status == Ready && x.hasFrame(b, rules.Importing)
}

// isOtherActor reports whether a traceback is of a trainer's own process, and has nothing to do with vLLM.
func (x *Errors) isOtherActor(b *record.Block) bool {
	return !syntax.Process(b.Process).MayRunVLLM() && !b.Own && !x.hasFrame(b, rules.InVLLM)
}

// isInterrupt reports whether a traceback is that of Ctrl-C or SIGTERM.
func (x *Errors) isInterrupt(b *record.Block) bool {
	i := slices.IndexFunc(b.Chain, func(e record.Exception) bool { return x.says(rules.Interrupt, e) })
	return i >= 0 && !slices.ContainsFunc(b.Chain[:i], x.isKnownFault)
}

func isInChild(b *record.Block) bool {
	return b.Headed || strings.HasSuffix(outermostFrame(b), " in _bootstrap")
}

func (x *Errors) isKnownFault(e record.Exception) bool {
	return x.diagnose(record.Exception{Type: e.Type, Text: e.Text}, false).Precedence() < rules.UnknownPrecedence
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
	// Hydra, which starts most trainers, leaves out the frames above their main function.
	if first := b.Chain[0]; strings.Contains(first.Type, "RayTaskError") && len(first.Frames) > 0 && strings.HasSuffix(first.Frames[0], " in main") {
		return true
	}
	if strings.HasSuffix(top, " in _bootstrap") {
		return !strings.Contains(top, "threading.py")
	}
	return strings.HasSuffix(top, " in <module>") || strings.HasSuffix(top, " in _run_module_as_main") ||
		strings.Contains(top, "vllm/entrypoints/cli/main.py")
}

// isUncaught reports whether a traceback left one of vLLM's processes through its top, and so ended it.
func (x *Errors) isUncaught(b *record.Block) bool {
	return isUnlogged(b) && startsAtTop(b) && x.hasFrame(b, rules.InVLLM)
}
