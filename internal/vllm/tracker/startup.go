package tracker

import (
	"cmp"
	"maps"
	"time"

	"github.com/otelcol-vllm/otelcol-vllm/internal/state"
	"github.com/otelcol-vllm/otelcol-vllm/internal/text/scan"
	"github.com/otelcol-vllm/otelcol-vllm/internal/vllm/syntax"
)

// The parts of a start that vLLM does not time itself.
const (
	Total syntax.Phase = "total"
	// Setup is imports, configuration and process groups, up to the first weight.
	Setup syntax.Phase = "setup"
	// APIServer runs from the engine's last phase to ready.
	APIServer syntax.Phase = "api_server"
)

// Interval is a stretch of the log's time.
type Interval = state.Interval

// Start is what a run's startup lines said.
type Start struct {
	// Took runs from the first record to ready.
	Took scan.Opt[time.Duration]
	// Loading is when the first worker began to load the model.
	Loading time.Time
	// Phases holds each phase on its slowest worker, for which the others wait.
	Phases      map[syntax.Phase]Interval
	MemoryBytes scan.Opt[int64]
	Settings    map[string]string
	// CompileCacheHit is false if any graph had to be compiled.
	CompileCacheHit scan.Opt[bool]

	// announced is set once the run has been counted.
	announced bool
	listening time.Time
	// engineProcess printed the first engine line.
	engineProcess scan.Opt[string]
}

// Current returns the phase that is under way, and since when.
func (r *Run) Current() (syntax.Phase, time.Time) {
	if done, ok := r.Start.Phases[syntax.EngineInit]; ok {
		return APIServer, done.End
	}
	if !r.Start.listening.IsZero() {
		return APIServer, r.Start.listening
	}
	if done, ok := r.Start.Phases[syntax.ModelLoad]; ok {
		return syntax.EngineInit, done.End
	}
	if !r.Start.Loading.IsZero() {
		return syntax.ModelLoad, r.Start.Loading
	}
	return Setup, r.Began
}

func (s *Server) startup(kind syntax.Kind, line *syntax.Startup, o *Origin) {
	switch kind {
	case syntax.Preamble:
		s.notePreamble(o.At)
	case syntax.Version, syntax.Args, syntax.EngineConfig:
		if s.isNewRun(kind, line, o) {
			s.begin(o.At)
			// A server prints its version as its process begins.
			s.Run.inheritsClients = s.Run.inheritsClients && kind != syntax.Version
		}
		s.identify(kind, line, o)
	case syntax.Logo:
		if line.Model != "" && s.Status == Starting && !s.Run.saw.servedName {
			s.Model = line.Model
		}
	default:
		s.step(kind, line, o)
	}
}

func (s *Server) notePreamble(at time.Time) {
	if s.Status == Starting && !s.Run.faults.inDoubt() { // a start's own child processes print these too
		return
	}
	if s.preamble.IsZero() || elapsed(s.preamble, at, time.Minute) {
		s.preamble = at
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
	case kind == syntax.Version && run.faults.dying():
		return true
	case o.Process.IsOneOfSeveralAPIServers():
		return false
	case kind == syntax.EngineConfig: // a script that makes one engine after another in its own process
		inProcess := len(o.Process) == 0 && run.Start.engineProcess.Value == ""
		return inProcess && !run.saw.version && !run.Start.Loading.IsZero()
	case run.Partial:
		return true
	}
	engineBegan := run.Start.engineProcess.Known || !run.Start.Loading.IsZero()
	if kind == syntax.Args {
		return engineBegan && run.saw.args
	}
	if engineBegan || !run.saw.version {
		return engineBegan
	}
	return run.saw.args || run.faults.inDoubt() || !o.At.Equal(s.last)
}

// isSupervisedRank reports whether a rank's first lines belong to this run. The supervisor restarts no rank alone.
func (s *Server) isSupervisedRank() bool {
	return s.Run.topology.supervised || s.Status == Starting
}

// canGainEngine reports whether an engine that starts in this process joins the running server.
// A new launch of a server would have printed its version first.
func (s *Server) canGainEngine(p syntax.Process) bool {
	inChild := len(p) > 0 && s.Run.saw.version
	return inChild || p.IsEngineActor()
}

func (s *Server) identify(kind syntax.Kind, line *syntax.Startup, o *Origin) {
	run := &s.Run
	s.noteLaunch(line, o)
	if kind == syntax.Version || !run.saw.version || run.Role == Headless {
		s.Version = cmp.Or(line.Version, s.Version)
	}
	s.nameModel(kind, line)
	switch kind {
	case syntax.Version:
		run.saw.version = true
	case syntax.Args:
		run.saw.args = true
	case syntax.EngineConfig:
		if !run.Start.engineProcess.Known {
			run.Start.engineProcess = scan.Some(string(o.Process))
			run.faults.startWentOn()
		}
	}
	s.configure(&line.Config)
	s.announce()
}

// nameModel prefers the name that clients use, and for that the arguments to the engine's line.
func (s *Server) nameModel(kind syntax.Kind, line *syntax.Startup) {
	named := s.Run.saw.servedName
	if named && kind != syntax.Args {
		return
	}
	if line.ServedName != "" {
		s.Model = line.ServedName
		s.Run.saw.servedName = true
	} else if line.Model != "" && !named {
		s.Model = line.Model
	}
}

func (s *Server) configure(c *syntax.Config) {
	run := &s.Run
	if run.Start.Settings == nil {
		run.Start.Settings = map[string]string{}
	}
	// The engine line has what `auto` came to, but gives each data-parallel engine a size of 1.
	size := run.Start.Settings["data_parallel_size"]
	maps.Copy(run.Start.Settings, c.Settings)
	if size != "" {
		run.Start.Settings["data_parallel_size"] = size
	}
	for _, secret := range c.Secrets {
		s.redactor.Learn(secret)
	}
	if c.MaxLogLen.Known {
		run.maxLogLen = c.MaxLogLen
	}
	if c.BlockSize.Known {
		run.blockSize = c.BlockSize
	}
	run.logsSuccess = run.logsSuccess || c.LogsOutputs
}

// step applies a line that shows the start to be getting on.
func (s *Server) step(kind syntax.Kind, line *syntax.Startup, o *Origin) {
	if kind == syntax.Capacity {
		s.capacity(line, o)
	}
	if s.Status == "" && kind != syntax.Listening {
		s.Status = Starting
		s.Run.Began = s.First
		s.Run.Partial = true
	}
	if s.Status != Starting { // weights are also loaded on waking from sleep
		return
	}
	start := &s.Run.Start
	s.Run.faults.startWentOn()
	s.preamble = time.Time{}
	switch kind {
	case syntax.LoadBegins:
		keepFirst(&start.Loading, o.At)
		s.Model = cmp.Or(s.Model, line.Model)
	case syntax.Compiled:
		missed := start.CompileCacheHit == scan.Some(false)
		start.CompileCacheHit = scan.Some(line.CacheHit && !missed)
	case syntax.StatsClock:
		keepFirst(&s.Run.statsClock, o.At)
	case syntax.Listening:
		keepFirst(&s.Run.statsClock, o.At)
		start.listening = o.At
	case syntax.PhaseDone:
		start.finish(line, o.At)
	}
	if !s.Run.hasPort() && !s.Run.faults.dying() && s.Run.engineIsUp(kind, line) {
		s.becomeReady(o.At)
	}
}

func (start *Start) finish(line *syntax.Startup, at time.Time) {
	if line.MemoryBytes.Value > start.MemoryBytes.Value {
		start.MemoryBytes = line.MemoryBytes
	}
	took := time.Duration(line.Seconds.Value * float64(time.Second))
	if !line.Seconds.Known {
		if start.Loading.IsZero() {
			return
		}
		took = at.Sub(start.Loading) // up to 0.7 the line gives only a size
	}
	if start.Phases == nil {
		start.Phases = map[syntax.Phase]Interval{}
	}
	if took >= start.Phases[line.Phase].Took {
		start.Phases[line.Phase] = Interval{End: at, Took: took}
	}
}

func (s *Server) capacity(line *syntax.Startup, o *Origin) {
	const defaultBlockSize, largestBlockSize = 16, 1 << 20
	size := int64(defaultBlockSize)
	if b := s.Run.blockSize.Value; b > 0 && b < largestBlockSize {
		size = b
	}
	if e := s.engine(o.Process.EngineIndex()); e != nil {
		e.Capacity = scan.Some(line.Tokens + line.Blocks*int(size))
	}
}
