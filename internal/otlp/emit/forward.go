package emit

import (
	"cmp"
	"strings"

	"go.opentelemetry.io/collector/pdata/plog"

	"github.com/otelcol-vllm/otelcol-vllm/internal/logline/record"
	"github.com/otelcol-vllm/otelcol-vllm/internal/text/scan"
	"github.com/otelcol-vllm/otelcol-vllm/internal/vllm/tracker"
)

var severities = [...]plog.SeverityNumber{
	record.NoLevel:  plog.SeverityNumberInfo,
	record.Trace:    plog.SeverityNumberTrace,
	record.Debug:    plog.SeverityNumberDebug,
	record.Info:     plog.SeverityNumberInfo,
	record.Warning:  plog.SeverityNumberWarn,
	record.Error:    plog.SeverityNumberError,
	record.Critical: plog.SeverityNumberFatal,
}

// forward sends a record as a structured log, with no event name.
func (e eventWriter) forward(event *tracker.Event, l *tracker.Logged) {
	wanted := e.Forward.Known && l.Level >= e.Forward.Value
	if !wanted || e.server.Dating.Past || e.currentResource().noEvents {
		return
	}
	body := l.Body()
	var traceback *tracker.Cause
	if l.Traceback != nil {
		traceback = l.Traceback()
		body = cmp.Or(body, strings.TrimSuffix(traceback.Type+": "+traceback.Message, ": "))
	}
	process := event.Process
	attrs := e.logRecord(event.At, severities[l.Level], body, 4, len(l.File)+len(process.Name)+causeBytes(traceback)).Attributes()
	putStr(attrs, "code.file.path", l.File)
	putInt(attrs, "code.line.number", scan.Maybe(l.Line, l.Line > 0))
	putStr(attrs, "vllm.process.name", process.Name)
	putInt(attrs, "process.pid", scan.Maybe(process.PID, process.PID > 0))
	putCause(attrs, traceback)
}
