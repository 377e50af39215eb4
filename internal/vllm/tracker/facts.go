package tracker

import (
	"cmp"
	"fmt"
	"maps"
	"strconv"
	"strings"

	"github.com/otelcol-vllm/otelcol-vllm/internal/vllm/rules"
	"github.com/otelcol-vllm/otelcol-vllm/internal/vllm/syntax"
)

// The forms of a line of arguments.
const (
	allArguments     = "all"
	changedArguments = "changed"
)

// Arguments is what a run's line of arguments said.
type Arguments struct {
	// Form is empty until there is such a line. It says whether the line lists defaults too.
	Form     string
	Settings map[string]string
}

// readSettings keeps what a line of arguments or an engine's config says.
func (r *Run) readSettings(kind syntax.Kind, line *syntax.Startup) {
	if r.Facts == nil {
		r.Facts = map[string]string{}
	}
	maps.Copy(r.Facts, line.Config.Facts)
	if kind != syntax.Args || r.Arguments.Form != "" {
		return
	}
	settings := map[string]string{}
	maps.Copy(settings, line.Config.Settings)
	for _, name := range comparedFacts {
		if value, ok := line.Config.Facts[name]; ok {
			settings[name] = value
		}
	}
	if line.Model != "" {
		settings["model"] = line.Model
	}
	r.Arguments = Arguments{Form: changedArguments, Settings: settings}
	if line.Config.ListsDefaults {
		r.Arguments.Form = allArguments
	}
}

// Facts returns what the log has said about the run.
func (s *Server) Facts() rules.Facts {
	run := &s.Run
	facts := rules.Facts{Version: s.Version, Accelerator: run.Accelerator, Settings: run.Start.Settings, Figures: run.Figures}
	if s.Status == Starting {
		phase, _ := run.Current()
		facts.Phase = string(phase)
	} else if !run.Ready.IsZero() {
		facts.Phase = rules.Serving
	}
	return facts
}

func (s *Server) learnFacts(line string) {
	facts := s.cfg.Rules.Learn(line, s.Facts(), s.Redaction.Secrets)
	s.Run.Accelerator = facts.Accelerator
	s.Run.Figures = facts.Figures
}

// runFacts returns Facts, and those that only findings and conditions use.
func (s *Server) runFacts() rules.Facts {
	run := &s.Run
	arguments := &run.Arguments
	more := map[string]string{
		"release_build": flag(s.Version != "" && !strings.Contains(s.Version, "dev")),
		"role":          string(run.Role),
		"http_server":   flag(run.Saw.Version || run.Saw.API),
		"args_line":     flag(arguments.Form != ""),
		"engine_line":   flag(run.Start.EngineProcess.Known),
		"eager_asked":   flag(arguments.Settings["enforce_eager"] == "True"),
	}
	maps.Copy(more, run.Facts)
	weights := run.Start.Phases[syntax.Weights].Took.Seconds()
	if weights > 0 && run.Start.MemoryBytes.Known {
		const gibibyte = 1 << 30
		workers := max(1, s.Run.numberFact("tensor_parallel_size"))
		size := float64(run.Start.MemoryBytes.Value) / gibibyte * workers
		more["weights_seconds"] = fmt.Sprintf("%.0f", weights)
		more["weights_gib_per_second"] = fmt.Sprintf("%.2f", size/weights)
	}
	return s.Facts().With(more)
}

// numberFact returns a setting or a figure of the run, or 0 if the log has not given it.
func (r *Run) numberFact(name string) float64 {
	n, err := strconv.ParseFloat(cmp.Or(r.Figures[name], r.Start.Settings[name], "0"), 64)
	if err != nil {
		return 0
	}
	return n
}

// countDevices returns how many the run's settings take on this node, or 0 if the log has not told.
func (r *Run) countDevices() int {
	hasSettings := r.Saw.Args || r.Start.EngineProcess.Known
	if !hasSettings || r.Accelerator == "cpu" {
		return 0
	}
	size := func(name string) int { return max(1, int(r.numberFact(name))) }
	engines := size("data_parallel_size")
	each := size("tensor_parallel_size") * size("pipeline_parallel_size")
	if nodes := size("nodes"); nodes > 1 {
		return max(1, engines*each/nodes)
	}
	if local, err := strconv.Atoi(r.Facts["data_parallel_size_local"]); err == nil {
		return local * each
	}
	if r.Facts["data_parallel_rank"] != "" { // a balancer outside has one server for each rank
		return each
	}
	return engines * each
}
