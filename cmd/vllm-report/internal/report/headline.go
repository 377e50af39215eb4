package report

import (
	"fmt"

	"github.com/otelcol-vllm/otelcol-vllm/cmd/vllm-report/internal/words"
	"github.com/otelcol-vllm/otelcol-vllm/internal/vllm/tracker"
)

const askForMore = "Get the whole log, with stderr and at level INFO: `kubectl logs --previous`, `docker logs NAME 2>&1`, or a job's .out with its .err."

// LeadsWithVerdict reports whether the first verdict says all that a headline would.
func (r *Report) LeadsWithVerdict() bool {
	return len(r.Servers) <= 1 && len(r.Verdicts) > 0 && (r.Level == Error || r.Level == Warn)
}

// showsHealth reports whether the log shows that the server worked until it ends, or that it was stopped.
func (s *Server) showsHealth() bool { return s.Last().Outcome != Unknown }

func headlineOfRun(last *Run) string {
	if last.Outcome == Unknown {
		return "The log does not tell how " + last.Subject() + " is doing: it shows no ready engine, traffic or end. " + askForMore
	}
	text := fmt.Sprintf("No failure in the log. %s %s.", last.Subject(), last.Standing())
	// A script prints nothing when it is done.
	if last.Outcome == Ready && last.Role != string(tracker.Offline) {
		text += " If the process is gone, the log does not say why: ask what ran it (kubectl describe pod, sacct, docker inspect, dmesg)."
	}
	return text
}

// headline is the whole report in a sentence or two.
func headline(r *Report) string {
	if r.LeadsWithVerdict() {
		return r.Verdicts[0].Title + "."
	}
	if len(r.Servers) == 1 {
		return headlineOfRun(r.Servers[0].Last())
	}
	troubled, failures, causes := 0, 0, 0
	for _, s := range r.Servers {
		failures += s.FailureCount
		if s.Level() == Error {
			troubled++
		}
	}
	for _, v := range r.Verdicts {
		if v.Kind == KindFailure {
			causes++
		}
	}
	servers := words.Count(len(r.Servers), "server")
	switch {
	case r.Level == Warn:
		return fmt.Sprintf("%s, on %d of %s.", r.Verdicts[0].Title, len(r.Verdicts[0].Servers), servers)
	case r.Level == Info:
		return "The logs do not tell how their " + servers + " are doing. " + askForMore
	case troubled == 0:
		return "No failure in the logs of " + servers + "."
	case failures == 0:
		return fmt.Sprintf("%d of %s stopped serving.", troubled, servers)
	}
	return fmt.Sprintf("%d of %s failed: %s from %s.", troubled, servers, words.Count(failures, "death"), words.Count(causes, "fault"))
}
