package tracker

import (
	"bytes"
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
	Start     time.Time
	// Ordinal tells apart requests that start at the same instant, whose ids may be equal.
	Ordinal int
	// End is also set on an open request, once an idle report has bounded it.
	End       time.Time
	Timing    Timing
	Outcome   Outcome
	ErrorType string
	Parent    Parent
	// Past is set by a sink that passed over its arrival.
	Past bool

	Sampling     syntax.Sampling
	LoRA         string
	Arrival      scan.Opt[Load]
	InputTokens  scan.Opt[int]
	OutputTokens scan.Opt[int]
	FirstToken   scan.Opt[time.Duration]

	FinishReasons []string
	Prompt        string
	Output        string

	key uint64
	// precise is set if Start is finer than a second.
	precise, streamed, outputCut bool
	older, newer, sameSlot       *Request
}

// Hash is the same for a request whenever its log is read, and evenly spread.
func (r *Request) Hash() uint64 { return r.key + uint64(r.Start.Unix()) + uint64(r.Ordinal)<<32 }

// requests are those of one server.
type requests struct {
	open table
	// closing have had a closing line, and wait a moment for the others that belong to it.
	closing table
	ended   recent
	// details is what a DEBUG line said about the request that is about to be received.
	details *Request
	// bounded is when an idle report last bounded requests that are still open.
	bounded time.Time
	// lastStart and ordinal number the requests of one instant.
	lastStart time.Time
	ordinal   int
}

// contentBytes leaves room for the JSON around a prompt or an output.
const contentBytes = limit.TextBytes - 200

func (s *Server) request(kind syntax.Kind, line *syntax.Request, o *Origin) {
	s.serving(o.At)
	switch kind {
	case syntax.Details:
		s.requests.details = &Request{key: syntax.IDKey(line.ID)}
		s.readInput(s.requests.details, line)
	case syntax.Received:
		s.receive(line.ID, line, o)
	case syntax.Added:
		s.added(line.ID, o)
	case syntax.OutputDetails:
		if r := s.requests.find(line.ID); r != nil {
			s.readOutput(r, line)
		}
	case syntax.Delta:
		s.delta(line, o)
	case syntax.Aborted:
		s.abort(line, o)
	default:
		s.closeByLine(kind, line.ID, line, o)
	}
}

// added opens a request in a program that embeds the engine, and so prints no Received line.
func (s *Server) added(id scan.Text, o *Origin) {
	if s.requests.find(id) != nil || !syntax.IsPlainID(id) {
		return
	}
	if s.Run.logsReceived && s.requests.endedRecently(id) {
		return
	}
	s.receive(syntax.ExternalID(id), nil, o)
}

func (s *Server) receive(id scan.Text, line *syntax.Request, o *Origin) {
	q := &s.requests
	r := s.newRequest(id, o)
	if earlier := q.closing.get(r.key); earlier != nil {
		s.release(earlier)
	}
	if earlier := q.open.get(r.key); earlier != nil { // clients reuse their ids
		s.abandon(earlier)
	}
	if q.open.size >= s.cfg.MaxOpen {
		s.sink.Skipped(limit.OpenRequests)
		s.abandon(q.open.oldest)
	}
	r.Arrival = s.Run.Load
	if q.details != nil && q.details.key == r.key {
		r.Prompt, r.InputTokens = q.details.Prompt, q.details.InputTokens
	}
	q.details = nil
	if line != nil {
		s.Run.logsReceived = true
		s.readInput(r, line)
		r.Sampling = line.Sampling
		if line.LoRA != nil && syntax.IsPlainID(id) {
			r.LoRA = strings.Join(strings.Fields(pyrepr.Unquote(line.LoRA, limit.NameBytes)), " ")
		}
	}
	s.Run.drained = time.Time{}
	q.open.add(r)
	s.sink.Received(r)
}

func (s *Server) newRequest(id scan.Text, o *Origin) *Request {
	q := &s.requests
	q.ordinal++
	if !o.At.Equal(q.lastStart) {
		q.lastStart, q.ordinal = o.At, 0
	}
	r := spareRequests.Get().(*Request)
	*r = Request{}
	r.key = syntax.IDKey(id)
	r.Operation, _ = syntax.Operation(id)
	r.Start = o.At
	r.Ordinal = q.ordinal
	r.precise = o.Precise
	if s.cfg.Texts {
		r.ID = syntax.ExportID(id, r.key)
		r.Parent = parentOf(o.Context)
	}
	return r
}

// spareRequests would otherwise be nearly all of the garbage that a metrics pipeline makes.
var spareRequests = sync.Pool{New: func() any { return new(Request) }}

// finish sends a request that has left its table, and must not be used again.
func (s *Server) finish(r *Request) {
	if s.cfg.Texts && r.ID == "" { // it arrived before a restart that wired spans or events
		r.ID = syntax.ExportID(nil, r.key)
	}
	s.requests.ended.add(r.key)
	s.sink.Ended(r)
	spareRequests.Put(r)
}

func (s *Server) readInput(r *Request, line *syntax.Request) {
	if line.InputTokens.Known && !s.mayBeCut(line.InputTokens, line) {
		r.InputTokens = line.InputTokens
	}
	if s.cfg.CaptureContent && line.Text != nil {
		r.Prompt = s.content(line.Text)
	}
}

// mayBeCut reports whether a list is as long as --max-log-len allows, which leaves no mark.
func (s *Server) mayBeCut(tokens scan.Opt[int], line *syntax.Request) bool {
	return !line.Counted && s.Run.maxLogLen.Known && int64(tokens.Value) >= s.Run.maxLogLen.Value
}

// content reads past the cap, so that a key which straddles it is still recognised.
func (s *Server) content(literal scan.Text) string {
	return scan.Cap(s.redactor.Secrets(pyrepr.Unquote(literal, 2*contentBytes)), contentBytes)
}

func (s *Server) delta(line *syntax.Request, o *Origin) {
	s.noteProgress(o.At)
	s.logsSuccess()
	r := s.requests.find(line.ID)
	if r == nil || r.Outcome != "" {
		return
	}
	if !r.streamed && r.precise && o.Precise && !o.At.Before(r.Start) {
		r.FirstToken = scan.Some(o.At.Sub(r.Start))
	}
	r.streamed = true
	r.End = time.Time{}
	s.readOutput(r, line)
}

func (s *Server) readOutput(r *Request, line *syntax.Request) {
	const mostReasons = 128
	if line.OutputTokens.Known {
		r.outputCut = r.outputCut || s.mayBeCut(line.OutputTokens, line)
		r.OutputTokens = scan.Maybe(r.OutputTokens.Value+line.OutputTokens.Value, !r.outputCut)
	}
	if reason := syntax.FinishReason(line.FinishReason); reason != "" && len(r.FinishReasons) < mostReasons {
		r.FinishReasons = append(r.FinishReasons, reason)
	}
}

// abort splits a list at its commas, unless they are part of one client's id.
func (s *Server) abort(line *syntax.Request, o *Origin) {
	if !line.List || s.requests.find(line.ID) != nil {
		s.closeByLine(syntax.Aborted, line.ID, line, o)
		return
	}
	words := bytes.IndexByte(line.ID, ' ') >= 0
	for id := range bytes.SplitSeq(line.ID, []byte(",")) {
		if words && s.requests.find(id) == nil { // a piece of an id, or of other text
			continue
		}
		if len(id) > 0 {
			s.closeByLine(syntax.Aborted, id, line, o)
		}
	}
}
