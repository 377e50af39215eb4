package syntax

import (
	"github.com/otelcol-vllm/otelcol-vllm/internal/logline/envelope"
	"github.com/otelcol-vllm/otelcol-vllm/internal/logline/stamp"
	"github.com/otelcol-vllm/otelcol-vllm/internal/text/scan"
)

// parseHost reads what the programs around vLLM say about the end of a run. Their reports of a kill are in the rules.
func parseHost(t scan.Text, m *Message) bool {
	kind := Other
	switch {
	case t.Skip(envelope.ManagerPrefix):
		kind = managerKind(t)
		m.Startup.Stop = HostStop
	case isSlurmStop(t), IsReplicaExit(t), isLMIStop(t):
		kind = Signalled
		m.Startup.Stop = HostStop
	case IsTritonStop(t): // Triton is the server, and goes on to finish its requests
		kind = Signalled
		m.Startup.Stop = OwnStop
	}
	m.Whole = kind != Other
	return kind != Other && m.is(kind, true)
}

// Stopping
// State 'stop-sigterm' timed out. Killing.
// Deactivated successfully.
func managerKind(t scan.Text) Kind {
	switch {
	case string(t) == "Stopping", t.HasPrefix("State 'stop-sigterm' timed out"):
		return Signalled
	// vLLM also exits with status 0 after its engine's death.
	case string(t) == "Deactivated successfully.", string(t) == "Succeeded.":
		return Exited
	}
	return Other
}

// IsPlatformUp reports whether Ray Serve, Triton or SageMaker's LMI says that it has loaded the engine.
//
//	default_LLMServer:yew 6d12f211 -- Started vLLM engine.
//	I0314 09:26:53.100000 1 model_lifecycle.cc:849] "successfully loaded 'acacia'"
//	Model [model] initialized.
func IsPlatformUp(t scan.Text) bool {
	isTritons := t.HasPrefix("I") && t.Contains(" model_lifecycle.cc:") && t.Contains("successfully loaded ")
	isLMIs := t.HasPrefix("Model [") && t.HasSuffix("] initialized.")
	return isTritons || isLMIs || t.HasSuffix(serveSeparator+"Started vLLM engine.")
}

// IsTritonStop reports whether a line says that Triton was asked to stop.
func IsTritonStop(t scan.Text) bool {
	return string(t) == "Signal (15) received." || string(t) == "Signal (2) received."
}

// Stop process: 0:212, failure=false
func isLMIStop(t scan.Text) bool {
	return t.HasPrefix("Stop process: ") && t.HasSuffix(", failure=false")
}

// slurmMessage returns what follows the header of one of Slurm's lines. The newer header's time comes off as a wrapper.
//
//	slurmstepd: error: text
//	slurmstepd-gpu-12: error: text
//	error: text
//	srun: text
func slurmMessage(t scan.Text) (scan.Text, bool) {
	named := t.HasPrefix("s") && t.HasAnyPrefix("slurmstepd", "srun: ") && t.SkipPast(": ")
	isError := t.Skip("error: ")
	return t, named || isError
}

// IsSlurmCancel reports whether a line says that Slurm ends all of a job or a step.
//
//	*** JOB 48213 ON gpu-12 CANCELLED AT 2026-03-14T09:26:53 DUE TO TIME LIMIT ***
func IsSlurmCancel(line scan.Text) bool {
	t, ok := slurmMessage(line)
	return ok && t.SkipAny("*** JOB ", "*** STEP ") && t.Contains(" CANCELLED AT ")
}

func isSlurmStop(line scan.Text) bool { return IsSlurmCancel(line) && !line.Contains("NODE FAILURE") }

// SlurmJob returns the job that one of Slurm's lines names, or nothing.
//
//	*** STEP 48213.0 ON gpu-12 CANCELLED AT ...
//	Detected 1 oom_kill event in StepId=48213.batch. ...
//	Detected 1 oom-kill event(s) in step 48213.batch cgroup.
func SlurmJob(line scan.Text) scan.Text {
	const mostDigits = 10
	t, ok := slurmMessage(line)
	switch {
	case !ok:
		return nil
	case t.SkipAny("*** JOB ", "*** STEP ", "Terminating StepId="):
	case t.HasPrefix("Detected ") && t.SkipPast(" in ") && t.SkipAny("StepId=", "step "):
	default:
		return nil
	}
	job := t.While(scan.IsDigit)
	if len(job) > mostDigits {
		return nil
	}
	return job
}

// SlurmStamp returns the time at which Slurm says that it cancelled a job or a step.
func SlurmStamp(line scan.Text) stamp.Stamp {
	if !IsSlurmCancel(line) || !line.SkipPast(" CANCELLED AT ") {
		return stamp.Stamp{}
	}
	at, _ := stamp.ISO(&line)
	return at
}

// EndsSlurmJob reports whether one of Slurm's lines is of a job that will not run again.
func EndsSlurmJob(line scan.Text) bool {
	if IsSlurmRequeue(line) || line.Contains(" DUE TO PREEMPTION") || line.Contains(" DUE TO NODE FAILURE") {
		return false
	}
	return line.Contains("*** JOB ") || line.Contains(" DUE TO ") || line.Contains(".batch")
}
