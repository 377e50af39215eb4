package syntax

import (
	"github.com/otelcol-vllm/otelcol-vllm/internal/text/scan"
)

// These tell which run a line of a separate standard error file belongs to.

// ServerPID returns the process that uvicorn names, or 0.
//
//	Started server process [4100]
//	Finished server process [4100]
func ServerPID(t scan.Text) int {
	if !t.SkipAny("Started server process [", "Finished server process [") {
		return 0
	}
	pid, _ := t.Int()
	return pid
}

// IsMainFrame reports whether a line is a frame of a program's top level. A spawned child's is in "<string>".
//
//	File "/usr/local/bin/vllm", line 8, in <module>
func IsMainFrame(t scan.Text) bool {
	t.Spaces()
	if !t.Skip(`File "`) || t.HasPrefix("<string>") {
		return false
	}
	return t.HasSuffix(" in <module>") || t.HasSuffix(" in _run_module_as_main")
}

// IsSlurmRequeue reports whether a cancellation says that the same job will run again.
func IsSlurmRequeue(line scan.Text) bool { return line.Contains(" DUE TO JOB REQUEUE") }
