package emit

import (
	"maps"
	"slices"
	"strconv"
	"time"

	"go.opentelemetry.io/collector/pdata/pcommon"
	"go.opentelemetry.io/collector/pdata/plog"

	"github.com/otelcol-vllm/otelcol-vllm/internal/metadata/names"
	"github.com/otelcol-vllm/otelcol-vllm/internal/text/scan"
	"github.com/otelcol-vllm/otelcol-vllm/internal/vllm/syntax"
	"github.com/otelcol-vllm/otelcol-vllm/internal/vllm/tracker"
)

func (e *Emitter) sends(event string) bool {
	return e.Logs && !e.Off[event] && !e.currentResource().noEvents
}

func (e *Emitter) event(name string, id uid, at time.Time, severity plog.SeverityNumber, body string, attributes, bytes int) plog.LogRecord {
	record := e.logRecord(at, severity, body, attributes+2, bytes)
	record.SetEventName(name)
	record.Attributes().PutStr(names.AttrEventName, name)
	record.Attributes().PutStr(names.AttrLogRecordUID, e.spell(id))
	return record
}

// Responded counts an access line, and sends it unless it is a probe that went well.
func (e *Emitter) Responded(a syntax.AccessLine, at time.Time) {
	e.CountResponse(a)
	if a.IsQuiet() {
		return
	}
	sampled := e.samplesResponse(a)
	if !e.sends(names.EventHTTPRequest) {
		return
	}
	id := e.lineUID(names.EventHTTPRequest) // one that is left out takes its number too
	if !sampled || e.server.Dating.Past {
		return
	}
	severity := plog.SeverityNumberInfo
	if a.Status >= 500 {
		severity = plog.SeverityNumberError
	} else if a.Status >= 400 {
		severity = plog.SeverityNumberWarn
	}
	body := a.Method + " " + a.Route + " " + strconv.Itoa(a.Status)
	attrs := e.event(names.EventHTTPRequest, id, at, severity, body, 3, 0).Attributes()
	attrs.PutStr(names.AttrHTTPRequestMethod, a.Method)
	attrs.PutStr(names.AttrHTTPRoute, a.Route)
	attrs.PutInt(names.AttrHTTPResponseStatusCode, int64(a.Status))
}

// starting counts a launch.
func (e eventWriter) starting(at time.Time) {
	e.add(key{Metric: names.MetricServerStarts}, 1)
	if e.sends(names.EventServerStarting) {
		e.linkToStart(e.event(names.EventServerStarting, e.runUID(names.EventServerStarting), at, plog.SeverityNumberInfo, e.subject()+" is starting", 0, 0))
	}
}

func (e eventWriter) subject() string {
	if e.server.Version == "" {
		return "vLLM"
	}
	return "vLLM " + e.server.Version
}

// ready sends the settings that the server came up with.
func (e eventWriter) ready(at time.Time) {
	if !e.sends(names.EventServerReady) {
		return
	}
	start := &e.server.Run.Start
	body := e.subject() + " is ready"
	if start.Took.Known {
		body += " after " + tracker.Spoken(start.Took.Value)
	}
	record := e.event(names.EventServerReady, e.runUID(names.EventServerReady), at, plog.SeverityNumberInfo, body, len(start.Settings)+1, len(start.Settings)*100)
	e.linkToStart(record)
	e.putChanges(record)
	attrs := record.Attributes()
	putDouble(attrs, names.AttrStartupDuration, scan.Maybe(start.Took.Value.Seconds(), start.Took.Known))
	if start.CompileCacheHit.Known {
		attrs.PutBool(names.AttrCompileCacheHit, start.CompileCacheHit.Value)
	}
	for _, name := range slices.Sorted(maps.Keys(start.Settings)) {
		putSetting(attrs, name, start.Settings[name])
	}
}

func putSetting(attrs pcommon.Map, name, text string) {
	if value := syntax.SettingValue(name, text); value != nil {
		_ = attrs.PutEmpty("vllm.config." + name).FromRaw(value) // it is of a plain type
	}
}

// stopped sends an orderly end.
func (e eventWriter) stopped(at time.Time, end tracker.ShutDown) {
	if !e.sends(names.EventServerStopped) {
		return
	}
	body := e.subject() + " was stopped"
	if end.AtStart {
		body += " before it was ready"
	}
	e.event(names.EventServerStopped, e.runUID(names.EventServerStopped), at, plog.SeverityNumberInfo, body, 1, 0).Attributes().PutStr(names.AttrServerPhase, tracker.PhaseName(end.AtStart))
}

// sleepChanged sends that the server fell asleep or woke up.
func (e eventWriter) sleepChanged(at time.Time, sleep tracker.SleepChanged) {
	run := &e.server.Run
	name, body := names.EventServerSlept, " is asleep, and answers no request until it is woken"
	if !sleep.Asleep {
		name, body = names.EventServerWoke, " woke up after "+tracker.Spoken(at.Sub(run.Sleep.Since))
	}
	if e.sends(name) {
		e.event(name, e.lineUID(name), at, plog.SeverityNumberInfo, e.subject()+body, 0, 0)
	}
}

// adapterChanged counts and sends that a LoRA adapter was loaded or removed.
func (e eventWriter) adapterChanged(at time.Time, adapter tracker.AdapterChanged) {
	name, verb := names.EventLoraRemoved, "Removed"
	if adapter.Loaded {
		name, verb = names.EventLoraLoaded, "Loaded"
		e.Count(names.MetricLoraLoads, nil, names.Labels{}, 1)
	}
	if e.sends(name) {
		record := e.event(name, e.lineUID(name), at, plog.SeverityNumberInfo, verb+" LoRA adapter "+adapter.Name, 1, len(adapter.Name))
		putStr(record.Attributes(), names.AttrLoraName, adapter.Name)
	}
}
