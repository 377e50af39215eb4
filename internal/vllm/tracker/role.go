package tracker

import (
	"time"

	"github.com/otelcol-vllm/otelcol-vllm/internal/text/scan"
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
	// Supervised is set under the data-parallel supervisor, where each rank prints a whole start.
	Supervised bool
	// WorkersOnly is set on a node that has no engine.
	WorkersOnly bool
	// EnginesLeft counts a headless node's engines that are still starting.
	EnginesLeft int
	// BatchOpen is set while an offline run's progress bar is short of its end.
	BatchOpen bool
	// BatchCount is the bar's latest count.
	BatchCount int `json:",omitzero"`
	// Quiet is set if a trainer says that it starts vLLM. That then logs only warnings, so no line will say that it is ready.
	Quiet bool `json:",omitzero"`
	// SpansNodes is set if this node's engine has workers on others.
	SpansNodes bool `json:",omitzero"`
	// Ranks has the workers' global ranks by their pids.
	Ranks map[int]scan.Opt[int] `json:",omitzero"`
}

// noteLaunch applies what a version or args line says about the way of running.
func (s *Server) noteLaunch(line *syntax.Startup, o *Origin) {
	run := &s.Run
	switch line.Launch {
	case syntax.Supervisor:
		run.Topology.Supervised = true
	case syntax.HeadlessEngines, syntax.HeadlessWorkers:
		run.Role = Headless
		run.Topology.WorkersOnly = line.Launch == syntax.HeadlessWorkers
		run.Topology.EnginesLeft = line.Engines
	case syntax.Batch:
		run.Role = Offline
	case syntax.Script:
		if !run.Saw.Version && !o.Process.IsAPIServer() {
			run.Role = Offline
		}
	}
	run.Topology.Quiet = run.Topology.Quiet || line.Launch == syntax.Trainer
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
	return r.Saw.Version || r.Saw.Args || r.Saw.API || r.Partial
}

// startsSilently reports whether the run may be up with no line to say so: eager workers print none after their weights.
func (r *Run) startsSilently() bool {
	phase, _ := r.Current()
	if r.Topology.WorkersOnly {
		return phase == syntax.EngineInit
	}
	return r.Topology.Quiet || (phase == APIServer && !r.Saw.Version)
}

// lacksInitLine reports whether the run is a script's, of a version before 0.6.5. Those end their start with no line of its own.
func (s *Server) lacksInitLine() bool {
	minor, known := minorVersion(s.Version)
	isOld := minor < 6 || (minor == 6 && s.Version < "0.6.5")
	return known && isOld && !s.Run.hasPort()
}

// isSilentlyUp reports whether a run that prints no more has come through its last phase.
// That is the opening of its port, or for an old script with no graphs the cache.
func (s *Server) isSilentlyUp() bool {
	if s.Status != Starting || s.End.inDoubt() {
		return false
	}
	if !s.lacksInitLine() {
		return s.Run.listensSilently()
	}
	hasCache := len(s.Engines.List) > 0 && s.Engines.List[0].Capacity.Known
	return hasCache && s.Run.Start.Settings["enforce_eager"] == "True"
}

// engineIsUp reports whether a line ends the start of a run that has no port.
func (s *Server) engineIsUp(kind syntax.Kind, line *syntax.Startup) bool {
	r := &s.Run
	if line.Phase == syntax.GraphCapture && s.lacksInitLine() {
		return true
	}
	if r.Topology.WorkersOnly {
		return kind == syntax.WorkerReady || line.Phase == syntax.GraphCapture
	}
	if line.Phase != syntax.EngineInit {
		return false
	}
	r.Topology.EnginesLeft = max(0, r.Topology.EnginesLeft-1)
	return r.Topology.EnginesLeft == 0
}

// offline reports whether the run is a script's. Before 0.10 a script says nothing of itself, and is known by what is missing.
func (s *Server) offline() bool {
	run := &s.Run
	if run.Role != "" {
		return run.Role == Offline
	}
	return run.Start.Announced && !run.Saw.Version && !run.Saw.API && !s.Requests.LogsReceived
}

// batch applies the progress bar of an offline run.
func (s *Server) batch(full bool, bar syntax.Bar, at time.Time) {
	run := &s.Run
	// With n samples for each prompt, some versions count samples and advance by prompts. A bar is printed once more as it closes.
	closesEarly := bar.Count > 0 && bar.Count == run.Topology.BatchCount && bar.Total%bar.Count == 0
	run.Topology.BatchCount = bar.Count
	done := full || closesEarly
	if done {
		s.Conditions.Stalled.Drained = at
	}
	if run.Saw.API || !s.Alive() {
		return
	}
	if !run.Saw.Version && run.Role == "" {
		run.Role = Offline
	}
	if run.Role == Offline {
		run.Topology.BatchOpen = !done
		s.serving(at)
	}
}

func (r *Run) noteBatch(b syntax.BatchSpeed) {
	if b.Seconds > r.LongestBatch.Seconds {
		r.LongestBatch = b
	}
}

// isIdleScript reports whether the run is a script's that has no batch under way. Such a script ends without a word.
func (s *Server) isIdleScript() bool {
	return s.Status == Ready && s.offline() && !s.Run.Topology.BatchOpen
}

// workTold is another program's word that the server has answered. Before it has an engine, that was another server.
func (s *Server) workTold(at time.Time) {
	phase, _ := s.Run.Current()
	hasEngine := phase == syntax.EngineInit || phase == APIServer || s.Run.Topology.Quiet
	if s.Status == Starting && hasEngine && !s.End.dying() {
		s.take(Evidence{Kind: cameUp, At: at})
	}
}
