package tracker

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/otelcol-vllm/otelcol-vllm/internal/vllm/syntax"
)

// comparedFacts are the arguments that starts are compared by, beside the model and syntax.Settings.
var comparedFacts = []string{"max_num_batched_tokens", "kv_cache_memory_bytes", "cpu_offload_gb", "load_format", "enable_lora", "max_loras"}

// comparedPhases lists each phase after those that it holds.
var comparedPhases = []struct {
	phase syntax.Phase
	holds []syntax.Phase
}{
	{phase: Setup},
	{phase: syntax.Download},
	{phase: syntax.Weights},
	{phase: syntax.ModelLoad, holds: []syntax.Phase{syntax.Download, syntax.Weights}},
	{phase: syntax.Compile},
	{phase: syntax.GraphCapture},
	{phase: syntax.EngineInit, holds: []syntax.Phase{syntax.Compile, syntax.GraphCapture}},
}

// A phase is much slower if it takes this many times as long, and at least this much longer.
const (
	slowerTimes = 2
	slowerBy    = 30 * time.Second
)

// GoodStart is what one start is compared with another by.
type GoodStart struct {
	Version   string
	Arguments Arguments
	// Settings are those that the engine came to, and are nil if it printed none.
	Settings map[string]string
	Phases   map[string]time.Duration
	Took     time.Duration `json:",omitzero"`
	// Ready is the true instant, and Borrowed is set for the start of another server of the workload.
	Ready    time.Time `json:",omitzero"`
	Borrowed bool      `json:",omitzero"`
}

// rememberStart keeps the start of a run that ends, if it was a good one.
func (s *Server) rememberStart() {
	if s.Run.Start.Took.Known && !s.Run.Ready.IsZero() {
		s.LastGood = s.thisStart()
	}
}

func (s *Server) thisStart() *GoodStart {
	run := &s.Run
	start := &GoodStart{Version: s.Version, Arguments: run.Arguments, Phases: map[string]time.Duration{}, Took: run.Start.Took.Value}
	if !run.Ready.IsZero() {
		start.Ready = s.Dating.Instant(run.Ready)
	}
	if run.Start.EngineProcess.Known {
		start.Settings = map[string]string{}
		maps.Copy(start.Settings, start.Arguments.Settings)
		maps.Copy(start.Settings, run.Start.Settings)
	}
	for phase, interval := range run.Start.Phases {
		start.Phases[string(phase)] = interval.Took
	}
	if !run.Partial && !run.Start.Loading.IsZero() {
		start.Phases[string(Setup)] = run.Start.Loading.Sub(run.Began)
	}
	return start
}

// Changes says how the run's start differs from the last good one before it, one difference to an item.
func (s *Server) Changes() []string {
	before := s.LastGood
	if before == nil || s.Run.Began.IsZero() {
		return nil
	}
	now := s.thisStart()
	var changes []string
	if before.Version != "" && before.Version != now.Version {
		changes = append(changes, fmt.Sprintf("version: %s -> %s", before.Version, now.Version))
	}
	return slices.Concat(changes, changedSettings(before, now), slowerPhases(before.Phases, now.Phases))
}

// changedSettings compares like with like: an argument such as `auto` is not what the engine makes of it.
func changedSettings(before, now *GoodStart) []string {
	old, current := before.Settings, now.Settings
	engines := old != nil && current != nil
	if !engines {
		old, current = before.Arguments.Settings, now.Arguments.Settings
	}
	sameForm := now.Arguments.Form != "" && now.Arguments.Form == before.Arguments.Form
	// Versions print different settings, so one that only one start shows has not surely changed.
	surelyUnset := func(name string) bool {
		if before.Arguments.Settings[name] != "" || now.Arguments.Settings[name] != "" {
			return sameForm
		}
		return before.Version == now.Version
	}
	both := map[string]string{}
	maps.Copy(both, old)
	maps.Copy(both, current)
	var changes []string
	for _, name := range slices.Sorted(maps.Keys(both)) {
		from, to := old[name], current[name]
		inBoth := from != "" && to != ""
		isSure := inBoth || surelyUnset(name)
		if from != to && isSure {
			changes = append(changes, fmt.Sprintf("%s: %s -> %s", name, cmp.Or(from, "unset"), cmp.Or(to, "unset")))
		}
	}
	return changes
}

// slowerPhases leaves out a phase that is slower only by one that it holds.
func slowerPhases(before, now map[string]time.Duration) []string {
	var changes []string
	lost := map[syntax.Phase]time.Duration{}
	for _, compared := range comparedPhases {
		name := string(compared.phase)
		old, known := before[name]
		if !known && compared.phase != syntax.Download { // a start that downloads nothing need not say so
			continue
		}
		unexplained := now[name] - old
		for _, inner := range compared.holds {
			unexplained -= lost[inner]
		}
		if now[name] >= slowerTimes*old && unexplained >= slowerBy {
			lost[compared.phase] = now[name] - old
			changes = append(changes, fmt.Sprintf("%s phase: %s -> %s", name, Spoken(old), Spoken(now[name])))
		}
	}
	return changes
}
