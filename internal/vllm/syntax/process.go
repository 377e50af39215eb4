package syntax

import (
	"slices"
	"strings"

	"github.com/otelcol-vllm/otelcol-vllm/internal/logline/record"
	"github.com/otelcol-vllm/otelcol-vllm/internal/text/scan"
)

// Process is the name in a process prefix, such as EngineCore_DP1. It is empty for a line without one.
type Process scan.Text

// IsAPIServer reports whether it is a server's only API server.
func (p Process) IsAPIServer() bool { return scan.Text(p).HasPrefix("APIServer") }

// IsOneOfSeveralAPIServers reports whether it is an API server under a parent.
func (p Process) IsOneOfSeveralAPIServers() bool { return scan.Text(p).HasPrefix("ApiServer_") }

// IsSupervised reports whether it is one rank's API server under the data-parallel supervisor.
func (p Process) IsSupervised() bool { return scan.Text(p).HasPrefix("APIServer_DP") }

// MayLaunch reports whether it is a process that prints the first lines of a run.
func (p Process) MayLaunch() bool {
	return len(p) == 0 || scan.Text(p).HasAnyPrefix("APIServer", "MainProcess", "DPSupervisor")
}

// IsEngineActor reports whether it is an engine that elastic scaling can add to a running server.
func (p Process) IsEngineActor() bool { return scan.Text(p).HasSuffix("EngineCoreActor") }

// IsVLLM reports whether only vLLM gives a process this name.
func (p Process) IsVLLM() bool {
	return scan.Text(p).HasAnyPrefix("APIServer", "EngineCore", "VllmWorker")
}

// MayRunVLLM is false for an actor of a trainer's own, such as one that grades answers.
func (p Process) MayRunVLLM() bool {
	name := strings.ToLower(string(p))
	return len(p) == 0 || p.IsVLLM() || p.IsWorker() || slices.ContainsFunc([]string{"llm", "engine", "server", "rayworker", "process", "supervisor"}, func(word string) bool {
		return strings.Contains(name, word)
	})
}

// EngineIndex reads EngineCore_DP1 and EngineCore_1. Any other process speaks for engine 0.
func (p Process) EngineIndex() int {
	name := scan.Text(p)
	if !name.Skip("EngineCore_") {
		return 0
	}
	name.Skip("DP")
	index, _ := name.Int()
	return index
}

// IsScriptOutput reports whether a record is from the program that runs vLLM. What vLLM's processes, PyTorch's threads
// and NCCL print is not: they go on while an engine hangs.
func IsScriptOutput(rec *record.Record) bool {
	if rec.Format == record.VLLM || rec.Logger.HasPrefix("vllm") || Process(rec.Process).IsVLLM() {
		return false
	}
	return !IsNative(rec.Text) && !rec.Text.Contains("NCCL ") && len(SlurmJob(rec.Text)) == 0 && !EndsProcess(rec)
}

// IsNative reports whether a line is from PyTorch's C++ code.
func IsNative(t scan.Text) bool {
	return t.HasAnyPrefix("[rank", "[W", "[E", "[F") && t.Contains(".cpp:")
}
