package tracker

import (
	"time"

	"github.com/otelcol-vllm/otelcol-vllm/internal/logline/record"
	"github.com/otelcol-vllm/otelcol-vllm/internal/vllm/rules"
	"github.com/otelcol-vllm/otelcol-vllm/internal/vllm/syntax"
)

// This file says when a new run begins. The kinds of line that a launch prints are in syntax/launch.go.

// launch begins a run, and ends the one before if it had not ended.
func (s *Server) launch(at time.Time) {
	const longestImport = 5 * time.Minute
	if !s.Preamble.IsZero() && !at.Before(s.Preamble) && at.Sub(s.Preamble) < longestImport {
		at = s.Preamble
	}
	s.concludeRun()
	if s.isIdleScript() {
		s.take(Evidence{Kind: scriptEnded, At: s.Last})
	}
	s.take(Evidence{Kind: launched, At: at})
}

func (s *Server) notePreamble(at time.Time) {
	if s.Status == Starting && !s.End.inDoubt() { // a start's own child processes print these too
		return
	}
	if s.Preamble.IsZero() || elapsed(s.Preamble, at, time.Minute) {
		s.Preamble = at
	}
}

// isNewRun tells a launch from another process of the same launch. Pids cannot: containers reuse them.
func (s *Server) isNewRun(kind syntax.Kind, line *syntax.Startup, o *Origin) bool {
	run := &s.Run
	switch {
	case s.Status == "", line.Launch == syntax.Supervisor:
		return true
	case o.Process.IsSupervised() && s.isSupervisedRank():
		return false
	case s.Status == Ready && kind == syntax.EngineConfig && s.canGainEngine(o.Process):
		return false
	case s.Status != Starting:
		// More engines can join a server that is up, and a start's other engines go on after one has failed.
		return kind != syntax.EngineConfig || o.Process.EngineIndex() == 0
	case kind == syntax.Version && s.End.dying():
		return true
	case o.Process.IsOneOfSeveralAPIServers():
		return false
	case kind == syntax.EngineConfig: // a script that makes one engine after another in its own process
		inProcess := len(o.Process) == 0 && run.Start.EngineProcess.Value == ""
		return inProcess && !run.Saw.Version && !run.Start.Loading.IsZero()
	case run.Partial:
		return true
	}
	engineBegan := run.Start.EngineProcess.Known || !run.Start.Loading.IsZero()
	if kind == syntax.Args {
		return engineBegan && run.Saw.Args
	}
	if engineBegan || !run.Saw.Version {
		return engineBegan
	}
	if s.isLaunchersChild(line, o) {
		run.Saw.Launcher = true
		return false
	}
	return run.Saw.Args || s.End.inDoubt() || !o.At.Equal(s.Last)
}

// isLaunchersChild reports whether a second banner is that of the process which the first has started to serve for it.
func (s *Server) isLaunchersChild(line *syntax.Startup, o *Origin) bool {
	const longestImport = 90 * time.Second
	run := &s.Run
	isOtherProcess := run.ServerPID != 0 && o.PID > run.ServerPID
	follows := !elapsed(run.LastOwnRecord, o.At, longestImport) && !s.End.inDoubt()
	return isOtherProcess && follows && line.Version == s.Version && !run.Saw.Launcher
}

// isSupervisedRank reports whether a rank's first lines belong to this run. The supervisor restarts no rank alone.
func (s *Server) isSupervisedRank() bool {
	return s.Run.Topology.Supervised || s.Status == Starting
}

// canGainEngine reports whether an engine that starts in this process joins the running server.
// A new launch of a server would have printed its version first.
func (s *Server) canGainEngine(p syntax.Process) bool {
	inChild := len(p) > 0 && s.Run.Saw.Version
	return inChild || p.IsEngineActor()
}

// isFailedLaunch reports whether a traceback is all that a new launch printed.
func (x *Errors) isFailedLaunch(b *record.Block) bool {
	s := x.server
	startIsUnderWay := s.Status == Starting && s.Preamble.IsZero()
	if startIsUnderWay || !isUnlogged(b) || b.PID != 0 {
		return false
	}
	last := b.Chain[len(b.Chain)-1]
	return last.Type != "" && s.cfg.Rules.Is(rules.BeforeVersion, asError(last))
}

// provesSameRun reports whether a record shows that the silence before it was
// this run's. If it may be the next run's first line, the server was just gone.
func (s *Server) provesSameRun(m *syntax.Message, o *Origin) bool {
	switch {
	case m.Kind == syntax.Preamble, m.Kind.Launches():
		return false
	case m.Kind == syntax.EngineConfig:
		return s.Status == Starting && s.Run.Saw.Version
	case m.Kind == syntax.Other, m.Kind == syntax.Unknown:
		return !o.Process.MayLaunch()
	}
	return true
}

// noteStartRecord dates a start that ends with no last word. After a silence, a record may be the next run's.
func (s *Server) noteStartRecord(m *syntax.Message, o *Origin) {
	last := s.Run.LastOwnRecord
	if o.At.Before(last) {
		return
	}
	if last.IsZero() || !elapsed(last, o.At, exitGrace) || s.provesSameRun(m, o) {
		s.Run.LastOwnRecord = o.At
		s.Run.lastOwnPosition = s.Position
	}
}
