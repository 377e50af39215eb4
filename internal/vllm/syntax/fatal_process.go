package syntax

import (
	"slices"
	"strings"

	"github.com/otelcol-vllm/otelcol-vllm/internal/limit"
	"github.com/otelcol-vllm/otelcol-vllm/internal/logline/record"
	"github.com/otelcol-vllm/otelcol-vllm/internal/text/scan"
)

// ProcessEnd is a line with which native code, a shell or a host tells that a process has ended badly.
type ProcessEnd struct {
	// Text is the line, less any command line in it.
	Text  string
	Whose Whose
	// PID is the process's, or 0.
	PID int
}

// Whose says what a line shows about the process that ended.
type Whose uint8

// The answers.
const (
	// AnyProcess may be one of the server's, or another program that shares the log.
	AnyProcess Whose = iota
	ServerProcess
	// ScriptProcess is a Python program, which may have run vLLM inside itself.
	ScriptProcess
	// UnnamedProcess is one of many on the host. The line can explain a death, and shows none.
	UnnamedProcess
	OtherProcess
)

// MayEndProcess reports whether a record can be such a line. No logger of Python's prints
// one, but Slurm's time and level read like a header.
func MayEndProcess(rec *record.Record) bool {
	return rec.Format == record.Bare || isSlurmHeader(rec) || rec.Text.HasPrefix(torchrunFailed)
}

func isSlurmHeader(rec *record.Record) bool {
	return rec.Format == record.Custom && rec.Level == record.Error && len(rec.Logger) == 0
}

// EndsProcess reports whether a record is such a line, and so is no part of a traceback before it.
func EndsProcess(rec *record.Record) bool {
	if rec.Format != record.Bare {
		return false
	}
	_, ok := ParseProcessEnd(rec.Text)
	return ok
}

// ParseProcessEnd reads such a line.
func ParseProcessEnd(t scan.Text) (ProcessEnd, bool) {
	const longest = 2048
	t = t.Head(longest)
	t.Spaces()
	for _, parse := range []func(scan.Text) (ProcessEnd, bool){parseNativeCrash, parseHostEnd, parseShellEnd} {
		if end, ok := parse(t); ok {
			return end, true
		}
	}
	return ProcessEnd{}, false
}

func crashOf(text scan.Text) (ProcessEnd, bool) {
	return ProcessEnd{Whose: AnyProcess, Text: text.Copy(limit.TextBytes)}, true
}

func parseNativeCrash(t scan.Text) (ProcessEnd, bool) {
	switch {
	// Python's own errors at exit are no crash of a server that runs.
	case t.HasPrefix("Fatal Python error: ") && !t.Contains("interpreter shutdown") && !t.Contains("finalizing"),
		t.HasAnyPrefix("terminate called ", "!!!!!!! Segfault encountered", "Memory access fault by GPU", "HW Exception by GPU"),
		// *** SIGSEGV received at time=1748300290 on cpu 8 *** (Ray)
		t.HasAnyPrefix("*** SIGSEGV received", "*** SIGABRT received", "*** SIGBUS received", "*** SIGILL received", "*** SIGFPE received"),
		// The C library's checks of the heap.
		t.HasAnyPrefix("free(): ", "malloc(): ", "realloc(): ", "munmap_chunk(): ", "double free or corruption", "corrupted size vs.",
			"corrupted double-linked list", "*** stack smashing detected"),
		// Libraries that print one line and exit.
		t.HasAnyPrefix("libgomp: Thread creation failed", "OMP: Error #", "LLVM ERROR: ", "Failed: Cuda error ", "CUDA error (", "Abort was called at "),
		t.HasPrefix("memory allocation of ") && t.HasSuffix(" bytes failed"):
		return crashOf(t)

	//   what():  CUDA error: an illegal memory access was encountered
	case t.Skip("what(): "):
		t.Spaces()
		return crashOf(append(scan.Text("terminate called: "), t...))

	// [node:812  :0:812] Caught signal 11 (Segmentation fault: address not mapped to object at address 0x8) (UCX)
	case t.HasPrefix("[") && t.SkipPast("] ") && t.HasPrefix("Caught signal "):
		return crashOf(t)

	// :0:rocdevice.cpp :2984: 1234 us: Callback: Queue 0x7f aborting with error : HSA_STATUS_ERROR_EXCEPTION: ...
	case t.HasPrefix(":0:rocdevice") && t.SkipPast("borting with error : "):
		return crashOf(t)
	}
	return ProcessEnd{}, false
}

// BeginsCrashedThread reports whether the frames that follow are those of the thread that crashed.
func BeginsCrashedThread(t scan.Text) bool {
	return t.HasAnyPrefix("Current thread 0x", "Stack (most recent call first)")
}

// signalNames are how a shell reports the signals that are no request to stop.
var signalNames = []string{"Killed", "Segmentation fault", "Aborted", "Bus error", "Illegal instruction", "Floating point exception"}

// ./serve.sh: line 9: 18044 Killed                  vllm serve acme/tiny-8b --api-key ...
// [1]+  Segmentation fault      (core dumped) python run.py
// Killed
func parseShellEnd(t scan.Text) (ProcessEnd, bool) {
	pid, named := skipShellPrefix(&t)
	i := slices.IndexFunc(signalNames, func(name string) bool {
		return t.Skip(name) || (named && t.Skip(strings.ToLower(name))) // zsh writes them in small letters
	})
	if i < 0 {
		return ProcessEnd{}, false
	}
	end := ProcessEnd{Text: signalNames[i], PID: pid}
	spaced := t.Spaces()
	if t.Skip("(core dumped)") {
		end.Text += " (core dumped)"
	}
	t.Spaces()
	if len(t) == 0 {
		return end, true
	}
	end.Whose = whoseCommand(t)
	return end, named && spaced
}

// skipShellPrefix reports whether the line begins as a script's or a job's does.
func skipShellPrefix(t *scan.Text) (pid int, ok bool) {
	rest := *t
	if rest.Skip("[") {
		_, isJob := rest.Int()
		if !isJob || !rest.SkipAny("]+", "]-", "]") {
			return 0, false
		}
	} else {
		name, after := rest.CutWord()
		rest = after
		namesLine := name.HasSuffix(":") && rest.Skip("line ") && rest.SkipPast(":")
		if !namesLine && string(name) != "zsh:" {
			return 0, false
		}
	}
	rest.Spaces()
	pid, _ = rest.Int()
	rest.Spaces()
	*t = rest
	return pid, true
}

func whoseCommand(command scan.Text) Whose {
	switch {
	case command.Contains("vllm bench"), command.Contains("benchmark_serving"):
		return OtherProcess
	case command.Contains("vllm serve"), command.Contains("vllm.entrypoints"):
		return ServerProcess
	case command.HasAnyPrefix("$", `"$`): // the shell prints the command as the script has it
		return AnyProcess
	case command.Contains("python"), command.Contains("torchrun"):
		return ScriptProcess
	}
	return OtherProcess
}

// IsOneOfSeveralEngines reports whether it is an engine under data parallelism.
func (p Process) IsOneOfSeveralEngines() bool { return scan.Text(p).HasPrefix("EngineCore_") }
