package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/otelcol-vllm/otelcol-vllm/cmd/vllm-report/internal/words"
	"github.com/otelcol-vllm/otelcol-vllm/internal/vllm/tracker"
)

// The names of the verdicts on a log that breaks off.
const (
	neverReady = "never_ready"
	vanished   = "vanished"
	silent     = "engine_silent"
	restarted  = "restarted_once"
)

// The cause and the family of a failure that matches no rule.
const (
	unknown     = "unknown"
	otherFamily = "_OTHER"
)

// titles word the families of failures and the conditions. Any other name is spelled out as it is.
var titles = map[string]string{
	"kv_cache_too_small": "the KV cache is too small",
	"invalid_config":     "the settings were refused",
	"model_load":         "the model could not be loaded",
	"distributed":        "a fault among the workers",
	"device":             "a device error",
	"port_in_use":        "the port is in use",
	"environment":        "a fault of the image or host",
	"engine_died":        "a process ended",
	"killed":             "killed from outside",
	otherFamily:          "an error of no known kind",

	"stalled":         "the engine stalled",
	"crash_loop":      "the server is in a crash loop",
	"startup_stuck":   "the start is stuck",
	"kv_saturated":    "the KV cache was full",
	"queueing":        "requests waited in the queue",
	"long_generation": "a generation ran for very long",
	"slowdown":        "the server became several times slower",
	"refusing":        "every request was refused",
	"drafts_rejected": "drafted tokens are not accepted",
	"uneven_engines":  "one engine held the queue",
}

var capitals = map[string]string{
	"kv": "KV", "moe": "MoE", "nan": "NaN", "gpu": "GPU", "cpu": "CPU", "cuda": "CUDA", "nccl": "NCCL", "pcie": "PCIe", "p2p": "P2P",
	"fp8": "FP8", "jit": "JIT", "gguf": "GGUF", "lora": "LoRA", "v0": "V0",
}

func phrase(name string) string {
	if title, found := titles[name]; found {
		return title
	}
	parts := strings.Split(name, "_")
	for i, part := range parts {
		parts[i] = cmp.Or(capitals[part], part)
	}
	return strings.Join(parts, " ")
}

func titleOf(name string) string { return words.Sentence(phrase(name)) }

// Name is the failure's cause, or its family if the cause is not known.
func (f *Failure) Name() string {
	if f.Cause == unknown && f.Type != otherFamily {
		return f.Type
	}
	return f.Cause
}

// Title says in a few words what happened.
func (f *Failure) Title() string {
	title := "Died while serving: "
	if f.Phase == "startup" {
		title = "Failed to start: "
	} else if f.Partial {
		title = "Failed: "
	}
	switch {
	case f.Cause == unknown:
		return title + phrase(f.Type)
	case f.Type == otherFamily:
		return title + phrase(f.Cause)
	}
	return title + phrase(f.Type) + " (" + f.Cause + ")"
}

// Outlook says whether a restart will help, if that is known.
func (f *Failure) Outlook() string {
	switch f.Action {
	case "restart":
		return "A restart may cure it."
	case "change":
		return "It will fail again until a flag, the model or the image changes."
	case "host":
		return "The node needs repair or clearing."
	}
	return ""
}

// Subject names the version and the model, as far as the log does.
func (r *Run) Subject() string {
	subject := strings.TrimSpace("vLLM " + r.Version)
	if r.Model != "" {
		subject += " with " + r.Model
	}
	return subject
}

func whatFailed(r *Run) string {
	f, start := r.Failure, r.Startup
	switch {
	case start == nil && f.Phase == "startup":
		return r.Subject() + " failed before it was ready."
	case start == nil:
		return r.Subject() + " died. Its start is not in the log."
	case start.Ready:
		served := r.End.Sub(r.Begin) - time.Duration(start.Seconds*float64(time.Second))
		return fmt.Sprintf("%s died %s after it was ready.", r.Subject(), words.Duration(served))
	}
	return r.Subject() + " failed " + start.Reached() + "."
}

// Reached says how far a start came that was never ready.
func (s *Startup) Reached() string {
	if s.Partial || s.Seconds == 0 {
		return "in " + s.EndedIn()
	}
	return fmt.Sprintf("after %s, in %s", words.Seconds(s.Seconds), s.EndedIn())
}

const lookOutside = "something outside vLLM ended it, such as a memory limit, a probe or a time limit: " +
	"ask what ran it (kubectl describe pod, sacct, docker inspect, dmesg)."

// isStuck reports whether a condition already says that the start has not ended.
func (r *Run) isStuck() bool {
	return slices.ContainsFunc(r.Conditions, func(c *Condition) bool { return c.Name == "startup_stuck" && c.Cleared.IsZero() })
}

// unfinished returns the verdict on a run whose log breaks off, or nil.
func unfinished(r *Run) *Verdict {
	v := &Verdict{Kind: KindUnfinished, Level: Warn, Changes: r.Changes, Time: r.End, Place: r.EndPlace}
	switch {
	case r.Outcome == Starting && r.Startup != nil && !r.isStuck():
		v.Name = neverReady
		v.Title = "Not ready when the log ends"
		v.What = fmt.Sprintf("The log of %s ends %s, with no fatal error.", r.Subject(), r.Startup.Reached())
		v.Advice = "It may still be starting, or its errors may be in another file. If the process is gone, " + lookOutside
	case r.Outcome == Ready && r.silence != nil:
		v.Name = silent
		v.Title = "The engine has work and is silent when the log ends"
		v.What = whatIsSilent(r.silence)
		v.Advice = "Send a request with max_tokens 1. If it hangs, save a py-spy dump of the engine and each worker, and restart the server. " +
			"/health can answer 200 all the while. A very long prompt looks the same until its first token."
	case r.Outcome == Vanished:
		v.Name = vanished
		v.Title = "A run ended with no shutdown and no error"
		v.What = fmt.Sprintf("The log of %s breaks off, and the next run begins.", r.Subject())
		v.Advice = "Unless lines are missing from the log, " + lookOutside
	default:
		return nil
	}
	return v
}

func whatIsSilent(s *tracker.Silence) string {
	length := words.Duration(s.For)
	if s.Estimated {
		length = "about " + length + ", by the count of health checks"
	}
	if s.Unanswered > 0 {
		return fmt.Sprintf("%s got a 200, and no token has been reported for %s.", words.Count(s.Unanswered, "request"), length)
	}
	return fmt.Sprintf("No token has moved for %s. The last report had %d running and %d waiting.", length, s.Running, s.Waiting)
}

// Standing says how the run ended, or where it stands, to follow "it".
func (r *Run) Standing() string {
	switch r.Outcome {
	case Failed:
		return fmt.Sprintf("failed at %s (%s)", words.Time(r.End), r.Failure.Name())
	case Stopped:
		return "was stopped at " + words.Time(r.End)
	case Vanished:
		return "breaks off at " + words.Time(r.End) + ", with no shutdown and no error"
	case Starting:
		return "is still starting when the log ends at " + words.Time(r.End)
	case Ready:
		return "is up when the log ends at " + words.Time(r.End)
	}
	return "shows no start, traffic or end"
}

func sinceRun(s *Server, r *Run) string {
	if s == nil {
		return ""
	}
	later := s.RunCount - r.Number
	switch later {
	case 0:
		return ""
	case 1:
		return "The next run " + s.Last().Standing() + "."
	}
	return fmt.Sprintf("%s followed. The last %s.", words.Count(later, "run"), s.Last().Standing())
}

// sinceFound says nothing of a last run that may have ended too early to show the finding.
func sinceFound(s *Server, name string) string {
	last := s.Last()
	shows := slices.ContainsFunc(last.Findings, func(f *Finding) bool { return f.Name == name })
	if shows || last.Startup == nil || !last.Startup.Ready {
		return ""
	}
	return "The last run does not show it."
}

func sinceRaised(c *Condition, r *Run) string {
	switch {
	case c.Cleared.IsZero():
		return "It still holds when the log ends."
	case r.Outcome != Ready && !c.Cleared.Before(r.End) && c.Name != "crash_loop":
		return "It held until the end of the run, which " + r.Standing() + "."
	case c.Cleared.Equal(c.Time):
		return "It cleared with that line."
	}
	return "It cleared " + words.Duration(c.Cleared.Sub(c.Time)) + " later."
}
