package syntax

import (
	"github.com/otelcol-vllm/otelcol-vllm/internal/limit"
	"github.com/otelcol-vllm/otelcol-vllm/internal/text/scan"
)

// FatalLine announces a death. A traceback with the cause usually follows.
type FatalLine struct {
	// Secondhand is set if the writer only found the engine gone, as it also does in a stop.
	Secondhand bool
	// Survivable is set for a worker's exception, which the engine outlives if it came from a side call such as loading an adapter.
	Survivable bool
	// AtStart is set if the line says that the server was still starting.
	AtStart bool
	// EngineGone is the line that an offline script also prints when it exits normally.
	EngineGone bool
	// Usage is set if the command line was refused.
	Usage bool
	// Type and Text are the cause, where the line itself holds it. A line that only tells of a process's end has no Type.
	Type, Text string
}

const watchdogAbort = "Terminating the process after attempting to dump debug info"

func parseFatal(t scan.Text, m *Message) bool {
	f := FatalLine{}
	line := t
	switch {
	case t.SkipAny("EngineCore failed to start", "WorkerProc failed to start", "Application startup failed"):
		f.AtStart = true

	case t.SkipAny("EngineCore encountered a fatal error", "EngineCore hit an exception", "WorkerProc failed", "Engine background task failed"):

	case t.SkipAny("WorkerProc hit an exception", "Exception in worker VllmWorkerProcess while processing"):
		f.Survivable = true

	case t.HasPrefix("Engine iteration timed out"):
		f.Type, f.Text = "TimeoutError", line.Copy(limit.TextBytes)

	// Worker proc VllmWorker-1 died unexpectedly, shutting down executor.
	// Worker proc VllmWorker-1 died unexpectedly (exit code: -9), shutting down executor.
	case t.SkipAny("Worker proc ", "RayWorkerProc rank=") && t.Contains(" died unexpectedly"):
		f.Text = line.Copy(limit.NameBytes)
		f.Secondhand = t.SkipPast("(exit code: ") && isStopCode(t)

	// Engine core proc EngineCore_DP0 died unexpectedly, shutting down client.
	case t.Skip("Engine core proc ") && t.Contains(" died unexpectedly"),
		t.HasPrefix("[shutdown] MPClient: engine core exited unexpectedly"):
		f.Text = line.Copy(limit.NameBytes)
		f.EngineGone = true

	// Exception occurred while running API servers: Process ApiServer_1 (PID: 413) died with exit code -9
	case t.Skip("Exception occurred while running API servers: "):
		if t.Contains(" died ") {
			f.Text = t.Copy(limit.NameBytes)
		}

	// DPSupervisor found 1 exited DP Servers.
	case t.HasAnyPrefix("DPSupervisor found ", "DPSupervisor probe found "):
		f.Text = line.Copy(limit.NameBytes)

	// Worker VllmWorkerProcess pid 412 died, exit code: -9
	case t.Skip("Worker VllmWorkerProcess pid ") && t.SkipPast(" died, exit code: "):
		if isStopCode(t) {
			return false
		}
		f.Text = line.Copy(limit.NameBytes)

	case t.SkipAny("AsyncLLM output_handler failed", "AsyncLLMEngine is already dead", "MQLLMEngine is already dead",
		"AsyncLLMEngine has failed", "MQLLMEngine has failed", "Got fatal signal from worker processes",
		"output dispatcher exiting with error"):
		f.Secondhand = true

	// vllm serve: error: unrecognized arguments: --x
	case t.SkipAny("vllm serve: error: ", "vllm: error: ", "api_server.py: error: "):
		f = FatalLine{Usage: true, AtStart: true, Type: "ArgumentError", Text: t.Copy(limit.TextBytes)}

	// [Errno 98] error while attempting to bind on address ('0.0.0.0', 8000): address already in use
	case t.HasPrefix("[Errno 98] "):
		f.Type, f.Text = "OSError", line.Copy(limit.TextBytes)

	// [rank1]:[E314 09:31:02.118204511 ProcessGroupNCCL.cpp:632] [Rank 1] Watchdog caught collective operation timeout: ...
	case t.SkipAny("[rank", "[E") && t.Contains("ProcessGroupNCCL.cpp") && t.SkipPast("] [") && t.SkipPast("] ") &&
		t.HasAnyPrefix("Watchdog caught collective operation timeout", "Process group watchdog thread terminated"):
		f.Type, f.Text = "DistBackendError", t.Copy(limit.TextBytes)

	// [rank1]:[F314 09:31:02.118204511 ProcessGroupNCCL.cpp:1557] [PG ID 2 PG GUID 3 Rank 1] Terminating the process after ...
	case IsNative(line) && line.Contains("ProcessGroupNCCL.cpp") && line.Contains("] "+watchdogAbort):
		line.SkipPast("] " + watchdogAbort)
		f.Type, f.Text = "DistBackendError", watchdogAbort+line.Copy(limit.NameBytes)
	// E0314 09:26:53.100000 1 model.py:244] "[vllm] Failed to start engine: The model's max seq len ..."
	case isTritonsFailedStart(t):
		f = FatalLine{AtStart: true, Type: "Exception", Text: tritonsReason(t).Copy(limit.TextBytes)}

	// RuntimeError('CUDA error: ...'), as V0's multiprocess engine reports its death.
	default:
		name := line.While(scan.IsWord)
		if !name.HasSuffix("Error") || !line.SkipAny("('", `("`) || !line.HasSuffix(")") {
			return false
		}
		f = FatalLine{Secondhand: true, Type: name.Copy(limit.NameBytes), Text: line[:max(0, len(line)-len("')"))].Copy(limit.TextBytes)}
	}
	m.Fatal = f
	return m.is(Fatal, true)
}

// isStopCode reports whether t begins with the exit code of a process that was asked to stop.
func isStopCode(t scan.Text) bool {
	code := string(t.While(func(c byte) bool { return c == '-' || scan.IsDigit(c) }))
	return code == "0" || code == "-2" || code == "-15"
}

// IsFailedImport reports whether a line says that vLLM's own kernels did not load. A launch prints it before its version.
func IsFailedImport(t scan.Text) bool { return t.HasPrefix("Failed to import from vllm.") }
