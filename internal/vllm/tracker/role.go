package tracker

import (
	"time"

	"github.com/otelcol-vllm/otelcol-vllm/internal/vllm/syntax"
)

// Role is the value of `vllm.server.role`. It is empty for an ordinary server.
type Role string

// The roles.
const (
	Headless Role = "headless"
	Offline  Role = "offline"
	Prefill  Role = "prefill"
	Decode   Role = "decode"
)

// topology is how a run's processes are laid out.
type topology struct {
	// supervised is set under the data-parallel supervisor, where each rank prints a whole start.
	supervised bool
	// workersOnly is set on a node that has no engine.
	workersOnly bool
	// enginesLeft counts a headless node's engines that are still starting.
	enginesLeft int
	// batchOpen is set while an offline run's progress bar is short of its end.
	batchOpen bool
	// scriptWentOn is set if an offline run's script has printed since the last stats line.
	scriptWentOn bool
}

// noteLaunch applies what a version or args line says about the way of running.
func (s *Server) noteLaunch(line *syntax.Startup, o *Origin) {
	run := &s.Run
	switch line.Launch {
	case syntax.Supervisor:
		run.topology.supervised = true
	case syntax.HeadlessEngines, syntax.HeadlessWorkers:
		run.Role = Headless
		run.topology.workersOnly = line.Launch == syntax.HeadlessWorkers
		run.topology.enginesLeft = line.Engines
	case syntax.Batch:
		run.Role = Offline
	case syntax.Script:
		if !run.saw.version && !o.Process.IsAPIServer() {
			run.Role = Offline
		}
	}
	switch {
	case line.Config.Headless:
		run.Role = Headless
	case run.Role != "":
	case line.Prefills:
		run.Role = Prefill
	case line.Decodes:
		run.Role = Decode
	}
}

// hasPort reports whether the run has, or may have, an API server that will say when it is ready.
func (r *Run) hasPort() bool {
	if r.Role == Headless || r.Role == Offline {
		return false
	}
	return r.saw.version || r.saw.args || r.saw.api || r.Partial
}

// startsSilently reports whether the run may be up with no line to say so: eager workers print none after their weights.
func (r *Run) startsSilently() bool {
	phase, _ := r.Current()
	if r.topology.workersOnly {
		return phase == syntax.EngineInit
	}
	return phase == APIServer && !r.saw.version
}

// engineIsUp reports whether a line ends the start of a run that has no port.
func (r *Run) engineIsUp(kind syntax.Kind, line *syntax.Startup) bool {
	if r.topology.workersOnly {
		return kind == syntax.WorkerReady || line.Phase == syntax.GraphCapture
	}
	if line.Phase != syntax.EngineInit {
		return false
	}
	r.topology.enginesLeft = max(0, r.topology.enginesLeft-1)
	return r.topology.enginesLeft == 0
}

// offline reports whether the run is a script's. Before 0.10 a script says nothing of itself, and is known by what is missing.
func (s *Server) offline() bool {
	run := &s.Run
	if run.Role != "" {
		return run.Role == Offline
	}
	return run.Start.announced && !run.saw.version && !run.saw.api && !run.logsReceived
}

// batch applies the progress bar of an offline run.
func (s *Server) batch(done bool, at time.Time) {
	run := &s.Run
	if done {
		run.drained = at
	}
	if run.saw.api || !s.Alive() {
		return
	}
	if !run.saw.version && run.Role == "" {
		run.Role = Offline
	}
	if run.Role == Offline {
		run.topology.batchOpen = !done
		s.serving(at)
	}
}

// observeScript looks for a script's own output. It shows that the call into vLLM has returned, whatever work the last report had.
func (s *Server) observeScript(t *Text, at time.Time) {
	if s.Status != Ready || !s.offline() || s.Run.topology.batchOpen {
		return
	}
	if t.Alone && t.Kind == syntax.Other && syntax.IsScriptOutput(t.Record) {
		s.Run.topology.scriptWentOn = true
		s.clear(Stalled, at, nil)
	}
}

// endOfflineRun stops a script that has gone without a word, unless it was in the middle of its work.
func (s *Server) endOfflineRun() {
	if s.Status == Ready && s.Run.Role == Offline && !s.Run.topology.batchOpen {
		s.stop(s.last)
	}
}

// headlessEnded is a headless node's last line. From 0.18 a signal has a line of its own before it.
func (s *Server) headlessEnded(at time.Time) {
	if s.Run.Role != Headless {
		return
	}
	if minor, known := minorVersion(s.Version); known && minor >= 18 {
		s.fatal(&syntax.FatalLine{}, at)
	}
	if !s.decideDeathAtShutdown(true, at) {
		s.signalled(at)
	}
}
