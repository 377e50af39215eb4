package tracker

import (
	"bytes"
	"cmp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/otelcol-vllm/otelcol-vllm/internal/limit"
	"github.com/otelcol-vllm/otelcol-vllm/internal/text/pyrepr"
	"github.com/otelcol-vllm/otelcol-vllm/internal/text/scan"
	"github.com/otelcol-vllm/otelcol-vllm/internal/vllm/syntax"
)

// Timing says how well the log bounds a request in time.
type Timing string

// The timings.
const (
	Exact      Timing = "exact"
	UpperBound Timing = "upper_bound"
	StartOnly  Timing = "start_only"
	EndOnly    Timing = "end_only"
)

// Outcome says how a request ended.
type Outcome string

// The outcomes.
const (
	Finished      Outcome = "finished"
	Aborted       Outcome = "aborted"
	RequestFailed Outcome = "failed"
	Unknown       Outcome = "unknown"
)

// Request is one request that the log names.
type Request struct {
	// ID is empty while only metrics are wanted.
	ID        string
	Operation string
	Key       uint64
	Start     time.Time
	// Precise is set if Start is finer than a second, and Past by a sink that passed over its arrival.
	Precise, Past bool `json:",omitzero"`
	// Ordinal tells apart requests that start at the same instant, whose ids may be equal.
	Ordinal int `json:",omitzero"`
	// End is also set on an open request, once an idle report has bounded it.
	End       time.Time `json:",omitzero"`
	Timing    Timing    `json:",omitzero"`
	Outcome   Outcome   `json:",omitzero"`
	ErrorType string    `json:",omitzero"`
	Parent    Parent    `json:",omitzero"`

	// Sampling may be nil, or shared with other requests. Parameters reads it.
	Sampling                  *syntax.Sampling        `json:",omitzero"`
	Arrival                   scan.Opt[Load]          `json:",omitzero"`
	InputTokens, OutputTokens scan.Opt[int]           `json:",omitzero"`
	FirstToken                scan.Opt[time.Duration] `json:",omitzero"`
	FinishReasons             []string                `json:",omitzero"`
	LoRA, Prompt, Output      string                  `json:",omitzero"`
	Streamed, OutputCut       bool                    `json:",omitzero"`

	older, newer, sameSlot *Request
}

// Hash is the same for a request whenever its log is read, and evenly spread.
func (r *Request) Hash() uint64 { return r.Key + uint64(r.Start.Unix()) + uint64(r.Ordinal)<<32 }

var unknownSampling syntax.Sampling

// Parameters returns how the request was to be sampled, which must not be changed.
func (r *Request) Parameters() *syntax.Sampling { return cmp.Or(r.Sampling, &unknownSampling) }

// Requests are those of one server.
type Requests struct {
	Open table `json:",omitzero"`
	// Closing have had a closing line, and wait a moment for the others that belong to it.
	Closing table  `json:",omitzero"`
	Recent  recent `json:",omitzero"`
	// Details is what a DEBUG line said about the request that is about to be received.
	Details *Request `json:",omitzero"`
	// Bounded is when an idle report last bounded requests that are still open.
	Bounded time.Time `json:",omitzero"`
	// LastStart and Ordinal number the requests of one instant.
	LastStart time.Time `json:",omitzero"`
	Ordinal   int       `json:",omitzero"`
	// These say which of a request's lines the run prints.
	LogsReceived, LogsSuccess, LogsEveryEnd bool `json:",omitzero"`
	// HeldDurations wait for LogsSuccess.
	HeldDurations []Duration `json:",omitzero"`

	lastSampling *syntax.Sampling
	server       *Server
}

func (q *Requests) newRun() {
	q.LogsReceived = false
	q.LogsSuccess = false
	q.LogsEveryEnd = false
	q.HeldDurations = nil
}

// contentBytes leaves room for the JSON around a prompt or an output.
const contentBytes = limit.TextBytes - 200

func (q *Requests) request(kind syntax.Kind, line *syntax.Request, o *Origin) {
	switch kind {
	case syntax.Details:
		q.Details = &Request{Key: syntax.IDKey(line.ID)}
		q.readInput(q.Details, line)
	case syntax.Received:
		q.receive(line.ID, line, o)
	case syntax.Added:
		q.added(line.ID, o)
	case syntax.OutputDetails:
		if r := q.find(line.ID); r != nil {
			q.readOutput(r, line)
		}
	case syntax.Delta:
		q.delta(line, o)
	case syntax.Aborted:
		q.abort(line, o)
	default:
		q.closeByLine(kind, line.ID, line, o)
	}
}

// added opens a request in a program that embeds the engine, and so prints no Received line.
func (q *Requests) added(id scan.Text, o *Origin) {
	if q.find(id) != nil || !syntax.IsPlainID(id) {
		return
	}
	if q.LogsReceived && q.endedRecently(id) {
		return
	}
	q.receive(syntax.ExternalID(id), nil, o)
}

func (q *Requests) receive(id scan.Text, line *syntax.Request, o *Origin) {
	s := q.server
	r := q.newRequest(id, o)
	if earlier := q.Closing.get(r.Key); earlier != nil {
		q.release(earlier)
	}
	if earlier := q.Open.get(r.Key); earlier != nil { // clients reuse their ids
		q.abandon(earlier)
	}
	if q.Open.size >= s.cfg.MaxOpen {
		s.sink.Skipped(limit.OpenRequests)
		q.abandon(q.Open.oldest)
	}
	r.Arrival = s.Engines.Load
	if q.Details != nil && q.Details.Key == r.Key {
		r.Prompt, r.InputTokens = q.Details.Prompt, q.Details.InputTokens
	}
	q.Details = nil
	if line != nil {
		q.LogsReceived = true
		q.readInput(r, line)
		r.Sampling = q.share(&line.Sampling)
		if line.LoRA != nil && syntax.IsPlainID(id) {
			r.LoRA = strings.Join(strings.Fields(pyrepr.Unquote(line.LoRA, limit.NameBytes)), " ")
		}
	}
	s.Conditions.Stalled.Drained = time.Time{}
	q.Open.add(r)
	s.sink.Received(r)
}

func (q *Requests) newRequest(id scan.Text, o *Origin) *Request {
	q.Ordinal++
	if !o.At.Equal(q.LastStart) {
		q.LastStart, q.Ordinal = o.At, 0
	}
	r := spareRequests.Get().(*Request)
	*r = Request{}
	r.Key = syntax.IDKey(id)
	r.Operation, _ = syntax.Operation(id)
	r.Start = o.At
	r.Ordinal = q.Ordinal
	r.Precise = o.Precise
	if q.server.cfg.Texts {
		r.ID = syntax.ExportID(id, r.Key)
		r.Parent = parentOf(o.Context)
	}
	return r
}

// spareRequests would otherwise be nearly all of the garbage that a metrics pipeline makes.
var spareRequests = sync.Pool{New: func() any { return new(Request) }}

// finish sends a request that has left its table, and must not be used again.
func (q *Requests) finish(r *Request) {
	if q.server.cfg.Texts && r.ID == "" { // it arrived before a restart that wired spans or events
		r.ID = syntax.ExportID(nil, r.Key)
	}
	q.Recent.add(r.Key)
	q.server.sink.Ended(r)
	spareRequests.Put(r)
}

// share returns a lasting copy of the parameters. They would be a quarter of an open request, and seldom differ from the last.
func (q *Requests) share(sampling *syntax.Sampling) *syntax.Sampling {
	if q.lastSampling == nil || *q.lastSampling != *sampling {
		q.lastSampling = new(*sampling)
	}
	return q.lastSampling
}

func (q *Requests) readInput(r *Request, line *syntax.Request) {
	if line.InputTokens.Known && !q.mayBeCut(line.InputTokens, line) {
		r.InputTokens = line.InputTokens
	}
	if q.server.cfg.CaptureContent && line.Text != nil {
		r.Prompt = q.content(line.Text)
	}
}

// mayBeCut reports whether a list is as long as --max-log-len allows, which leaves no mark.
func (q *Requests) mayBeCut(tokens scan.Opt[int], line *syntax.Request) bool {
	return !line.Counted && q.server.Run.MaxLogLen.Known && int64(tokens.Value) >= q.server.Run.MaxLogLen.Value
}

// content reads past the cap, so that a key which straddles it is still recognised.
func (q *Requests) content(literal scan.Text) string {
	return scan.Cap(q.server.Redaction.Secrets(pyrepr.Unquote(literal, 2*contentBytes)), contentBytes)
}

func (q *Requests) delta(line *syntax.Request, o *Origin) {
	q.server.Conditions.Stalled.noteProgress(q.server, o.At)
	q.noteSuccess()
	r := q.find(line.ID)
	if r == nil || r.Outcome != "" {
		return
	}
	if !r.Streamed && r.Precise && o.Precise && !o.At.Before(r.Start) {
		r.FirstToken = scan.Some(o.At.Sub(r.Start))
	}
	r.Streamed = true
	r.End = time.Time{}
	q.readOutput(r, line)
}

func (q *Requests) readOutput(r *Request, line *syntax.Request) {
	const mostReasons = 128
	if line.OutputTokens.Known {
		r.OutputCut = r.OutputCut || q.mayBeCut(line.OutputTokens, line)
		r.OutputTokens = scan.Maybe(r.OutputTokens.Value+line.OutputTokens.Value, !r.OutputCut)
	}
	if reason := syntax.FinishReason(line.FinishReason); reason != "" && len(r.FinishReasons) < mostReasons {
		r.FinishReasons = append(r.FinishReasons, reason)
	}
}

// abort splits a list at its commas, unless they are part of one client's id.
func (q *Requests) abort(line *syntax.Request, o *Origin) {
	if !line.List || q.find(line.ID) != nil {
		q.closeByLine(syntax.Aborted, line.ID, line, o)
		return
	}
	words := bytes.IndexByte(line.ID, ' ') >= 0
	for id := range bytes.SplitSeq(line.ID, []byte(",")) {
		if words && q.find(id) == nil { // a piece of an id, or of other text
			continue
		}
		if len(id) > 0 {
			q.closeByLine(syntax.Aborted, id, line, o)
		}
	}
}

// find returns the request that a line names, whether it is open or has just been closed.
func (q *Requests) find(id scan.Text) *Request {
	if r := q.get(syntax.IDKey(id)); r != nil {
		return r
	}
	for _, candidate := range syntax.IDCandidates(id) {
		if len(candidate) == len(id) {
			continue
		}
		if r := q.get(syntax.IDKey(candidate)); r != nil {
			return r
		}
	}
	return nil
}

func (q *Requests) get(key uint64) *Request {
	if r := q.Open.get(key); r != nil {
		return r
	}
	return q.Closing.get(key)
}

func (q *Requests) endedRecently(id scan.Text) bool {
	all := syntax.IDCandidates(id)
	return slices.ContainsFunc(all[:], func(candidate scan.Text) bool { return slices.Contains(q.Recent.Keys, syntax.IDKey(candidate)) })
}
