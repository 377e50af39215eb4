package report

import (
	"cmp"
	"strings"
	"time"

	"go.opentelemetry.io/collector/pdata/pcommon"
	"go.opentelemetry.io/collector/pdata/plog"

	"github.com/otelcol-vllm/otelcol-vllm/internal/logline/envelope"
	"github.com/otelcol-vllm/otelcol-vllm/internal/metadata/names"
	"github.com/otelcol-vllm/otelcol-vllm/internal/otlp/emit"
)

// mostConditions bounds the times for which one run lists a condition.
const mostConditions = 200

// event is a log record of the engine's telemetry, and the line behind it.
type event struct {
	plog.LogRecord
	at    time.Time
	place Place
}

func textOf(attrs pcommon.Map, key string) string {
	if value, found := attrs.Get(key); found {
		return value.AsString()
	}
	return ""
}

func (e *event) text(key string) string { return textOf(e.Attributes(), key) }

func (e *event) remedy() Remedy {
	return Remedy{Advice: e.text(names.AttrAdvice), RunbookURL: e.text(names.AttrRunbookURL)}
}

// evidence is the body without the advice that it repeats.
func (e *event) evidence() string {
	return strings.TrimSpace(strings.TrimSuffix(e.Body().Str(), e.text(names.AttrAdvice)))
}

// exception is the type and the message, either of which may be missing.
func (e *event) exception() string {
	kind, message := e.text(names.AttrExceptionType), e.text(names.AttrExceptionMessage)
	if kind == "" || message == "" {
		return kind + message
	}
	return kind + ": " + message
}

// frames is the stack trace, if it says more than the exception.
func (e *event) frames() string {
	if stack := e.text(names.AttrExceptionStacktrace); stack != e.exception() {
		return stack
	}
	return ""
}

func (e *event) changes() (changes []string) {
	if list, found := e.Attributes().Get(names.AttrChanges); found {
		for _, change := range list.Slice().All() {
			changes = append(changes, change.AsString())
		}
	}
	return changes
}

func eachRecord(batches *emit.Batches, yield func(plog.LogRecord)) {
	for _, logs := range batches.Logs {
		for _, resource := range logs.ResourceLogs().All() {
			for _, scope := range resource.ScopeLogs().All() {
				for _, record := range scope.LogRecords().All() {
					yield(record)
				}
			}
		}
	}
}

// Sent implements engine.Observer.
func (o *observer) Sent(batches *emit.Batches, position envelope.Position) {
	r := o.run()
	place := o.builder.locate(position)
	o.builder.Alarms.Note(batches)
	eachRecord(batches, func(record plog.LogRecord) {
		o.addEvent(r, &event{LogRecord: record, at: record.Timestamp().AsTime().In(o.view.Zone()), place: place})
	})
	if len(batches.Traces) > 0 {
		o.addStart(r, batches.Traces, position)
	}
}

func (o *observer) addEvent(r *run, e *event) {
	switch e.EventName() {
	case names.EventServerStarting:
		r.Begin = e.at
		r.Place = e.place
	case names.EventServerReady:
		o.active().becomeReady(e)
	case names.EventServerStopped:
		r.end(Stopped, e)
	case names.EventServerFailed:
		r.fail(e)
		o.server.FailureCount++
	case names.EventConditionRaised:
		o.raise(r, e)
	case names.EventConditionCleared:
		if c := o.raised[e.text(names.AttrConditionName)]; c != nil {
			c.Cleared = e.at
		}
	case names.EventFinding:
		r.Findings = append(r.Findings, &Finding{
			Name: e.text(names.AttrFindingName), Level: Level(e.text(names.AttrFindingLevel)),
			Evidence: e.evidence(), Remedy: e.remedy(), Time: e.at, Place: e.place,
		})
	case names.EventException:
		r.newest().sent = newMessage(e, e.exception())
	case "":
		r.newest().sent = newMessage(e, e.Body().Str())
	}
}

func (r *run) becomeReady(e *event) {
	r.Changes = e.changes()
	for key, value := range e.Attributes().All() {
		name, isSetting := strings.CutPrefix(key, "vllm.config.")
		if !isSetting {
			continue
		}
		if r.Settings == nil {
			r.Settings = map[string]string{}
		}
		r.Settings[name] = value.AsString()
	}
}

func (r *run) end(outcome Outcome, e *event) {
	r.Outcome = outcome
	r.End = e.at
	r.EndPlace = e.place
}

func (r *run) fail(e *event) {
	r.end(Failed, e)
	if changes := e.changes(); changes != nil {
		r.Changes = changes
	}
	r.Failure = &Failure{
		Type:         e.text(names.AttrErrorType),
		Cause:        cmp.Or(e.text(names.AttrFailureCause), unknown),
		Action:       cmp.Or(e.text(names.AttrFailureAction), unknown),
		Fingerprint:  e.text(names.AttrFailureFingerprint),
		Phase:        e.text(names.AttrServerPhase),
		StartupPhase: e.text(names.AttrStartupPhase),
		Error:        e.exception(),
		Stacktrace:   e.frames(),
		Remedy:       e.remedy(),
		Time:         e.at,
		Place:        e.place,
	}
	if code, found := e.Attributes().Get(names.AttrProcessExitCode); found {
		r.Failure.ExitCode = new(int(code.Int()))
	}
}

func (o *observer) raise(r *run, e *event) {
	c := &Condition{Name: e.text(names.AttrConditionName), Level: Warn, Evidence: e.evidence(), Remedy: e.remedy(), Time: e.at, Place: e.place}
	if isGrave(c.Name) {
		c.Level = Error
	}
	o.raised[c.Name] = c
	o.builder.judgeCondition(o.server, r.Run, c)
	if len(r.Conditions) < mostConditions {
		r.Conditions = append(r.Conditions, c)
	} else {
		r.MoreConditions++
	}
}
