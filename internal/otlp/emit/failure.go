package emit

import (
	"fmt"
	"strings"

	"go.opentelemetry.io/collector/pdata/pcommon"
	"go.opentelemetry.io/collector/pdata/plog"

	"github.com/otelcol-vllm/otelcol-vllm/internal/metadata/names"
	"github.com/otelcol-vllm/otelcol-vllm/internal/text/scan"
	"github.com/otelcol-vllm/otelcol-vllm/internal/vllm/rules"
	"github.com/otelcol-vllm/otelcol-vllm/internal/vllm/tracker"
)

// failed counts a death and sends its cause.
func (e eventWriter) failed(f *tracker.Failure) {
	e.countFailure(names.Labels{string(f.Family), tracker.PhaseName(f.AtStart), f.Name, string(f.Action), string(f.Role), e.server.Group.ID}, f.At)
	e.diagnoseFailure(f)
	if !e.sends(names.EventServerFailed) {
		return
	}
	record := e.event(names.EventServerFailed, e.runUID(names.EventServerFailed), f.At, plog.SeverityNumberError, e.failureBody(f), 11, causeBytes(f.Cause)+len(f.Advice))
	attrs := record.Attributes()
	attrs.PutStr(names.AttrErrorType, string(f.Family))
	attrs.PutStr(names.AttrServerPhase, tracker.PhaseName(f.AtStart))
	if f.StartupPhase != "" {
		attrs.PutStr(names.AttrStartupPhase, string(f.StartupPhase))
	}
	putCause(attrs, f.Cause)
	putInt(attrs, names.AttrProcessExitCode, f.ExitCode)
	attrs.PutStr(names.AttrFailureCause, f.Name)
	attrs.PutStr(names.AttrFailureAction, string(f.Action))
	attrs.PutStr(names.AttrFailureRole, string(f.Role))
	putStr(attrs, names.AttrGroupID, e.server.Group.ID)
	putStr(attrs, names.AttrProcessName, f.ProcessName)
	putInt(attrs, names.AttrRank, f.Rank)
	attrs.PutStr(names.AttrFailureFingerprint, f.Fingerprint)
	putStrings(attrs, names.AttrFailureFix, f.Fix)
	putStr(attrs, names.AttrAdvice, f.Advice)
	putStr(attrs, names.AttrRunbookURL, rules.RunbookURL(e.RunbookURL, f.Anchor))
	if f.OfLastRun {
		return
	}
	if f.StartupPhase != "" {
		e.linkToStart(record)
	}
	e.putChanges(record)
}

func (e eventWriter) failureBody(f *tracker.Failure) string {
	what := "died while serving"
	if f.AtStart {
		what = "failed to start"
	}
	if f.StartupPhase != "" {
		what += fmt.Sprintf(" after %s, in %s", tracker.Spoken(f.StartLasted), f.StartupPhase)
	} else if load := e.server.Engines.Load; load.Known {
		what += fmt.Sprintf(" %d running and %d waiting requests", load.Value.Running, load.Value.Waiting)
	}
	why := ""
	if f.Cause != nil {
		why = ": " + strings.TrimRight(summary(f.Cause), ". ")
	}
	return fmt.Sprintf("%s %s (%s)%s. %s", e.subject(), what, f.Family, why, f.Advice)
}

// exception counts a traceback, and sends it if it is the run's first of its kind.
func (e eventWriter) exception(x *tracker.Exception) {
	e.Count(names.MetricServerExceptions, nil, names.Labels{x.Type}, float64(x.Count))
	if !x.First || !e.sends(names.EventException) {
		return
	}
	severity := plog.SeverityNumberError
	if x.OneRequest {
		severity = plog.SeverityNumberWarn
	}
	attrs := e.event(names.EventException, e.runUID(names.EventException), x.At, severity, summary(&x.Cause), 4, causeBytes(&x.Cause)).Attributes()
	putCause(attrs, &x.Cause)
	attrs.PutInt(names.AttrExceptionCount, int64(x.Count))
}

// summary is an exception on one line.
func summary(c *tracker.Cause) string {
	const longest = 400
	text := strings.Join(strings.Fields(c.Message), " ")
	if len(text) > longest {
		text = scan.Cap(text, longest) + " [...]"
	}
	if c.Type == "" || text == "" {
		return c.Type + text
	}
	return c.Type + ": " + text
}

func causeBytes(c *tracker.Cause) int {
	if c == nil {
		return 0
	}
	return len(c.Type) + len(c.Message) + len(c.Stack)
}

func putCause(attrs pcommon.Map, c *tracker.Cause) {
	if c != nil {
		putStr(attrs, names.AttrExceptionType, c.Type)
		putStr(attrs, names.AttrExceptionMessage, c.Message)
		putStr(attrs, names.AttrExceptionStacktrace, c.Stack)
	}
}
