package tracker

import (
	"cmp"
	"maps"
	"time"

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
type Interval struct {
	End  time.Time
	Took time.Duration
}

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

	// Announced is set once the run has been counted.
	Announced bool
	Listening time.Time
	// EngineProcess printed the first engine line.
	EngineProcess scan.Opt[string]
}

// Current returns the phase that is under way, and since when.
func (r *Run) Current() (syntax.Phase, time.Time) {
	if done, ok := r.Start.Phases[syntax.EngineInit]; ok {
		return APIServer, done.End
	}
	if !r.Start.Listening.IsZero() {
		return APIServer, r.Start.Listening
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
	switch {
	case kind == syntax.Preamble:
		s.notePreamble(o.At)
	case kind.NamesRun():
		if s.isNewRun(kind, line, o) {
			s.launch(o.At)
			// A server prints its version as its process begins.
			s.Run.InheritsClients = s.Run.InheritsClients && kind != syntax.Version
		}
		s.identify(kind, line, o)
	case kind == syntax.Logo:
		if line.Model != "" && s.Status == Starting && !s.Run.Saw.ServedName {
			s.Model = line.Model
		}
	default:
		s.startStep(kind, line, o)
	}
}

func (s *Server) identify(kind syntax.Kind, line *syntax.Startup, o *Origin) {
	run := &s.Run
	s.noteLaunch(line, o)
	s.Group.noteGroup(s, kind, line)
	if kind == syntax.Version || !run.Saw.Version || run.Role == Headless {
		s.Version = cmp.Or(line.Version, s.Version)
	}
	s.nameModel(kind, line)
	switch kind {
	case syntax.Version:
		run.Saw.Version = true
	case syntax.Args:
		run.Saw.Args = true
	case syntax.EngineConfig:
		if !run.Start.EngineProcess.Known {
			run.Start.EngineProcess = scan.Some(string(o.Process))
			s.take(Evidence{Kind: startWentOn})
		}
	}
	s.configure(&line.Config)
	if kind != syntax.Version {
		run.readSettings(kind, line)
		s.Restarts.judge(s)
	}
	s.announce()
}

// nameModel prefers the name that clients use, and for that the arguments to the engine's line.
func (s *Server) nameModel(kind syntax.Kind, line *syntax.Startup) {
	named := s.Run.Saw.ServedName
	if named && kind != syntax.Args {
		return
	}
	if line.ServedName != "" {
		s.Model = line.ServedName
		s.Run.Saw.ServedName = true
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
		s.Redaction.Learn(secret)
	}
	if c.MaxLogLen.Known {
		run.MaxLogLen = c.MaxLogLen
	}
	if c.BlockSize.Known {
		run.BlockSize = c.BlockSize
	}
	if c.LogsOutputs {
		s.Requests.LogsSuccess = true
	}
}

// startStep applies a line that shows the start to be getting on.
func (s *Server) startStep(kind syntax.Kind, line *syntax.Startup, o *Origin) {
	if kind == syntax.Capacity {
		s.Engines.capacity(line, o)
	}
	// A script can load weights with vLLM's loader, and start no engine.
	mayBeLibrary := line.Phase == syntax.Weights && len(o.Process) == 0
	if kind != syntax.Listening && !mayBeLibrary {
		s.take(Evidence{Kind: startSeen})
	}
	if s.Status != Starting { // weights are also loaded on waking from sleep
		return
	}
	start := &s.Run.Start
	s.take(Evidence{Kind: startWentOn})
	s.Preamble = time.Time{}
	switch kind {
	case syntax.LoadBegins:
		keepFirst(&start.Loading, o.At)
		s.Model = cmp.Or(s.Model, line.Model)
	case syntax.Compiled:
		missed := start.CompileCacheHit == scan.Some(false)
		start.CompileCacheHit = scan.Some(line.CacheHit && !missed)
	case syntax.StatsClock:
		keepFirst(&s.Run.StatsClock, o.At)
	case syntax.Listening:
		keepFirst(&s.Run.StatsClock, o.At)
		start.Listening = o.At
	case syntax.PhaseDone:
		start.finish(line, o.At)
	}
	if !s.Run.hasPort() && !s.End.dying() && s.engineIsUp(kind, line) {
		s.take(Evidence{Kind: cameUp, At: o.At})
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
