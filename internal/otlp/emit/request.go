package emit

import (
	"encoding/binary"
	"strconv"
	"time"

	"github.com/cespare/xxhash/v2"
	"go.opentelemetry.io/collector/pdata/pcommon"
	"go.opentelemetry.io/collector/pdata/plog"
	"go.opentelemetry.io/collector/pdata/ptrace"

	"github.com/otelcol-vllm/otelcol-vllm/internal/limit"
	"github.com/otelcol-vllm/otelcol-vllm/internal/metadata/names"
	"github.com/otelcol-vllm/otelcol-vllm/internal/text/scan"
	"github.com/otelcol-vllm/otelcol-vllm/internal/vllm/tracker"
)

// spanIDs are the ids of a span and its trace.
type spanIDs struct {
	trace pcommon.TraceID
	span  pcommon.SpanID
}

// ids hashes the server, a name and a start, so that reading a log again gives the same ids.
func (e *Emitter) ids(name string, start time.Time, ordinal int) (ids spanIDs) {
	key := e.scratch[:0]
	key = append(key, e.server.Host.InstanceID...)
	key = append(key, 0)
	key = append(key, name...)
	key = append(key, 0)
	key = binary.BigEndian.AppendUint64(key, uint64(start.UnixNano()))
	key = binary.BigEndian.AppendUint64(key, uint64(ordinal))
	key = append(key, 0)
	high := xxhash.Sum64(key)
	key[len(key)-1]++
	low := xxhash.Sum64(key)
	binary.BigEndian.PutUint64(ids.trace[:8], high)
	binary.BigEndian.PutUint64(ids.trace[8:], low)
	binary.BigEndian.PutUint64(ids.span[:], high^low)
	e.scratch = key
	return ids
}

// requestIDs puts a request's span into its caller's trace, if the log names one.
func (e *Emitter) requestIDs(r *tracker.Request) spanIDs {
	ids := e.ids(r.ID, r.Start, r.Ordinal)
	if trace := pcommon.TraceID(r.Parent.Trace); !trace.IsEmpty() {
		ids.trace = trace
	}
	return ids
}

func (ids spanIDs) link(record plog.LogRecord) {
	record.SetTraceID(ids.trace)
	record.SetSpanID(ids.span)
}

// Received sends a request's first event. Its span has the sampling parameters.
func (e *Emitter) Received(r *tracker.Request) {
	if e.server.Dating.Past {
		r.Past = true
		e.PassedOver.Requests++
		return
	}
	if !e.Volume.sampled(r.Hash()) || !e.sends(names.EventRequestReceived) {
		return
	}
	record := e.event(names.EventRequestReceived, requestUID(r, 0), r.Start, plog.SeverityNumberInfo, "Received request "+r.ID, 1+inputAttributes(r), contentBytes(r))
	e.requestIDs(r).link(record)
	record.Attributes().PutStr(names.AttrGenAIResponseID, r.ID)
	putInput(record.Attributes(), r)
	promptOf(r).putStructure(record.Attributes(), names.AttrGenAIInputMessages)
}

// Ended counts a request, and sends its span and its last event.
func (e *Emitter) Ended(r *tracker.Request) {
	hasNoNewLine := r.Past && r.Outcome == tracker.Unknown
	if e.server.Dating.Past || hasNoNewLine {
		return
	}
	e.addOften(names.MetricRequestCount, 0, 0, string(r.Outcome), "", 1)
	// The GenAI conventions leave unsuccessful responses out of this histogram.
	if r.FirstToken.Known && r.Outcome != tracker.RequestFailed && r.Outcome != tracker.Aborted {
		e.observe(e.key(names.MetricGenAIServerTimeToFirstToken, nil, names.Labels{r.Operation}), r.FirstToken.Value)
	}
	span, event := e.Volume.ofEnded(r)
	span = span && e.Traces
	event = event && e.sends(names.EventRequestEnded)
	if !span && !event {
		return
	}
	ids := e.requestIDs(r)
	if span {
		e.requestSpan(r, ids)
	}
	if !event {
		return
	}
	severity := plog.SeverityNumberInfo
	if r.Outcome == tracker.RequestFailed {
		severity = plog.SeverityNumberError
	}
	exact := r.Timing == tracker.Exact
	record := e.event(names.EventRequestEnded, requestUID(r, 1), r.End, severity, endedBody(r), 1+count(exact)+outputAttributes(r), contentBytes(r))
	ids.link(record)
	attrs := record.Attributes()
	attrs.PutStr(names.AttrGenAIResponseID, r.ID)
	if exact {
		attrs.PutDouble(names.AttrRequestDuration, r.End.Sub(r.Start).Seconds())
	}
	putOutput(attrs, r)
	outputOf(r).putStructure(attrs, names.AttrGenAIOutputMessages)
}

func endedBody(r *tracker.Request) string {
	outcome := string(r.Outcome)
	if r.Outcome == tracker.Unknown {
		outcome = "ended"
	}
	switch r.Timing {
	case tracker.StartOnly:
		return "Request " + r.ID + " has no end in the log"
	case tracker.EndOnly:
		return "Request " + r.ID + " " + outcome + "; its start is not in the log"
	}
	link := " after "
	if r.Timing == tracker.UpperBound {
		link = " within "
	}
	ms := r.End.Sub(r.Start).Milliseconds()
	if ms%1000 == 0 { // as always with vLLM's own header
		return "Request " + r.ID + " " + outcome + link + strconv.FormatInt(ms/1000, 10) + " s"
	}
	return "Request " + r.ID + " " + outcome + link + strconv.FormatFloat(float64(ms)/1000, 'f', -1, 64) + " s"
}

// count is how many of some attributes a request has. Maps are most of what the
// component allocates, so each is made once and no larger than it needs to be.
func count(present ...bool) (n int) {
	for _, is := range present {
		if is {
			n++
		}
	}
	return n
}

func contentBytes(r *tracker.Request) int {
	const reasonBytes = 20
	return len(r.ID) + len(r.LoRA) + len(r.FinishReasons)*reasonBytes + min(limit.TextBytes, 100*len(r.Prompt)) + min(limit.TextBytes, 100*len(r.Output))
}

func (e *Emitter) requestSpan(r *tracker.Request, ids spanIDs) {
	span := e.span(contentBytes(r))
	span.SetTraceID(ids.trace)
	span.SetSpanID(ids.span)
	span.SetParentSpanID(r.Parent.Span)
	span.SetName(words(r.Operation, e.server.Model))
	span.SetKind(ptrace.SpanKindServer)
	span.SetStartTimestamp(e.timestamp(r.Start))
	span.SetEndTimestamp(e.timestamp(r.End))
	if r.Outcome == tracker.RequestFailed {
		span.Status().SetCode(ptrace.StatusCodeError)
	}
	attrs := span.Attributes()
	attrs.EnsureCapacity(4 + inputAttributes(r) + settingAttributes(r) + outputAttributes(r))
	putStr(attrs, names.AttrGenAIRequestModel, e.server.Model)
	attrs.PutStr(names.AttrGenAIOperationName, r.Operation)
	attrs.PutStr(names.AttrGenAIProviderName, provider)
	attrs.PutStr(names.AttrGenAIResponseID, r.ID)
	putInput(attrs, r)
	promptOf(r).putJSON(attrs, names.AttrGenAIInputMessages)
	putSettings(attrs, r)
	putOutput(attrs, r)
	outputOf(r).putJSON(attrs, names.AttrGenAIOutputMessages)
}

func inputAttributes(r *tracker.Request) int {
	return count(r.InputTokens.Known, r.LoRA != "", r.Prompt != "")
}

func putInput(attrs pcommon.Map, r *tracker.Request) {
	putInt(attrs, names.AttrGenAIUsageInputTokens, r.InputTokens)
	putStr(attrs, names.AttrLoraName, r.LoRA)
}

func settingAttributes(r *tracker.Request) int {
	s := r.Parameters()
	return count(s.Temperature.Known, s.TopP.Known, s.TopK.Known, s.FrequencyPenalty.Known, s.PresencePenalty.Known,
		s.MaxTokens.Known, s.Seed.Known, s.Choices.Value > 1) + 3*count(r.Arrival.Known)
}

// putSettings writes how the request was to be sampled, and the load that it met.
func putSettings(attrs pcommon.Map, r *tracker.Request) {
	s := r.Parameters()
	putDouble(attrs, "gen_ai.request.temperature", s.Temperature)
	putDouble(attrs, "gen_ai.request.top_p", s.TopP)
	putDouble(attrs, "gen_ai.request.top_k", s.TopK)
	putDouble(attrs, "gen_ai.request.frequency_penalty", s.FrequencyPenalty)
	putDouble(attrs, "gen_ai.request.presence_penalty", s.PresencePenalty)
	putInt(attrs, "gen_ai.request.max_tokens", s.MaxTokens)
	putInt(attrs, "gen_ai.request.seed", s.Seed)
	if s.Choices.Value > 1 {
		putInt(attrs, "gen_ai.request.choice.count", s.Choices)
	}
	if load := r.Arrival.Value; r.Arrival.Known {
		attrs.PutInt("vllm.arrival.running", int64(load.Running))
		attrs.PutInt("vllm.arrival.waiting", int64(load.Waiting))
		putDouble(attrs, "vllm.arrival.kv_cache.utilization", load.KV)
	}
}

func outputAttributes(r *tracker.Request) int {
	return 2 + count(r.ErrorType != "", r.OutputTokens.Known, r.FirstToken.Known, len(r.FinishReasons) > 0, r.Output != "")
}

func putOutput(attrs pcommon.Map, r *tracker.Request) {
	attrs.PutStr(names.AttrRequestTiming, string(r.Timing))
	attrs.PutStr(names.AttrRequestOutcome, string(r.Outcome))
	putStr(attrs, names.AttrErrorType, r.ErrorType)
	putInt(attrs, names.AttrGenAIUsageOutputTokens, r.OutputTokens)
	putDouble(attrs, names.AttrRequestTimeToFirstToken, scan.Maybe(r.FirstToken.Value.Seconds(), r.FirstToken.Known))
	if len(r.FinishReasons) > 0 {
		list := attrs.PutEmptySlice(names.AttrGenAIResponseFinishReasons)
		for _, each := range r.FinishReasons {
			list.AppendEmpty().SetStr(each)
		}
	}
}

func putDouble(attrs pcommon.Map, key string, value scan.Opt[float64]) {
	if value.Known {
		attrs.PutDouble(key, value.Value)
	}
}

func putInt[T int | int64](attrs pcommon.Map, key string, value scan.Opt[T]) {
	if value.Known {
		attrs.PutInt(key, int64(value.Value))
	}
}
