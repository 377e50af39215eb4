package emit

import (
	"time"

	"go.opentelemetry.io/collector/pdata/plog"

	"github.com/otelcol-vllm/otelcol-vllm/internal/logline/record"
	"github.com/otelcol-vllm/otelcol-vllm/internal/text/scan"
	"github.com/otelcol-vllm/otelcol-vllm/internal/vllm/tracker"
)

// Forwarded is a record to pass on. Its texts are already redacted.
type Forwarded struct {
	record.Header
	At            time.Time
	Process, File string
	Body          string
	Traceback     *tracker.Cause
}

var severities = [...]plog.SeverityNumber{
	record.NoLevel:  plog.SeverityNumberInfo,
	record.Trace:    plog.SeverityNumberTrace,
	record.Debug:    plog.SeverityNumberDebug,
	record.Info:     plog.SeverityNumberInfo,
	record.Warning:  plog.SeverityNumberWarn,
	record.Error:    plog.SeverityNumberError,
	record.Critical: plog.SeverityNumberFatal,
}

// Forward sends a record as a structured log, with no event name.
func (e *Emitter) Forward(f *Forwarded) {
	if !e.Logs || e.dating.Past || e.currentResource().noEvents {
		return
	}
	attrs := e.logRecord(f.At, severities[f.Level], f.Body, 4, len(f.File)+len(f.Process)+causeBytes(f.Traceback)).Attributes()
	putStr(attrs, "code.file.path", f.File)
	putInt(attrs, "code.line.number", scan.Maybe(f.Line, f.Line > 0))
	putStr(attrs, "vllm.process.name", f.Process)
	putInt(attrs, "process.pid", scan.Maybe(f.PID, f.PID > 0))
	putCause(attrs, f.Traceback)
}
