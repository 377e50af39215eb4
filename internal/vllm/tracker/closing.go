package tracker

import (
	"time"

	"github.com/otelcol-vllm/otelcol-vllm/internal/limit"
	"github.com/otelcol-vllm/otelcol-vllm/internal/text/scan"
	"github.com/otelcol-vllm/otelcol-vllm/internal/vllm/rules"
	"github.com/otelcol-vllm/otelcol-vllm/internal/vllm/syntax"
)

const (
	// linger is how long a closed request waits for its other choices, or for the failure behind an abort.
	linger = 2 * time.Second
	// A request this new may not have reached the engine when it reported.
	handOver = 2 * time.Second
	// boundWait is how long a bounded request waits for a report or a closing line to prove the bound wrong.
	boundWait = 12 * time.Second
	// mostHeldDurations bounds the durations that wait for the server's first logged success.
	mostHeldDurations = 64
)

// Duration is one observation for the latency histogram.
type Duration struct {
	Operation, ErrorType string
	Took                 time.Duration
}

func (s *Server) closeByLine(kind syntax.Kind, id scan.Text, line *syntax.Request, o *Origin) {
	q := &s.requests
	r := q.find(id)
	if r == nil && !syntax.IsPlainID(id) {
		return
	}
	if len(line.Model) > 0 && s.Model == "" {
		s.Model = line.Model.Copy(limit.NameBytes)
	}
	switch {
	case r == nil && !line.Counted && q.endedRecently(id):
		return
	case r == nil:
		r = s.newRequest(syntax.ExternalID(id), o)
		if earlier := q.closing.get(r.key); earlier != nil {
			s.release(earlier)
		}
		r.End, r.Timing = o.At, EndOnly
		q.closing.add(r)
	case r.Outcome == "":
		q.open.remove(r)
		r.End, r.Timing = o.At, Exact
		if o.At.Before(r.Start) { // the log's clock stepped back in between
			r.End, r.Timing = r.Start, StartOnly
			if !elapsed(r.Start, o.At, linger) {
				r.Timing = Exact
			}
		}
		q.closing.add(r)
		if q.open.oldest == nil {
			s.Run.drained = o.At
		}
	}
	s.decide(r, kind, line, o.At)
	if r.Outcome != Aborted && r.Sampling.Choices.Value <= 1 {
		s.release(r)
	} else if q.closing.size > s.cfg.MaxOpen {
		s.release(q.closing.oldest)
	}
}

// decide applies a closing line. The first one gives the outcome, except that a failure overrides an abort.
// No such line is taken for the server's death: a client's id can imitate it, and a real death has lines of its own.
func (s *Server) decide(r *Request, kind syntax.Kind, line *syntax.Request, at time.Time) {
	outcome, errorType := Finished, ""
	switch kind {
	case syntax.Aborted:
		outcome, errorType = Aborted, string(Aborted)
	case syntax.Failed:
		outcome, errorType = RequestFailed, syntax.OtherValue
		switch line.Failure {
		case syntax.EngineDead:
			errorType = string(rules.EngineDied)
		case syntax.BadRequest:
			errorType = "bad_request"
		}
	case syntax.Finished:
		s.Run.logsEveryEnd = true
		// V0 prints the same line for a request that ends in the engine's exception.
		if s.Status == Failed || s.Run.faults.certainlyDying() {
			outcome, errorType = RequestFailed, string(rules.EngineDied)
		}
	case syntax.Generated:
		s.readInput(r, &syntax.Request{InputTokens: line.InputTokens, Counted: true})
		s.readOutput(r, line)
		if s.cfg.CaptureContent && r.Output == "" && line.Text != nil {
			r.Output = s.content(line.Text)
		}
		switch syntax.FinishReason(line.FinishReason) {
		case "abort":
			outcome, errorType = Aborted, string(Aborted)
		case "error":
			outcome, errorType = RequestFailed, syntax.OtherValue
		}
	}
	overrides := r.Outcome == Aborted && outcome == RequestFailed
	if r.Outcome == "" || overrides {
		r.Outcome, r.ErrorType = outcome, errorType
	}
	if r.Outcome == Finished {
		s.noteProgress(at)
		s.logsSuccess()
	}
}

// logsSuccess notes that durations are not those of aborts alone.
func (s *Server) logsSuccess() {
	for _, d := range s.Run.heldDurations {
		s.sink.Timed(d)
	}
	s.Run.logsSuccess = true
	s.Run.heldDurations = nil
}

// release sends a request that had a closing line.
func (s *Server) release(r *Request) {
	s.requests.closing.remove(r)
	if r.Timing == Exact {
		d := Duration{Operation: r.Operation, ErrorType: r.ErrorType, Took: r.End.Sub(r.Start)}
		if s.Run.logsSuccess {
			s.sink.Timed(d)
		} else if len(s.Run.heldDurations) < mostHeldDurations {
			s.Run.heldDurations = append(s.Run.heldDurations, d)
		}
	}
	s.finish(r)
}

// abandon sends an open request with what is known: its bound, or only its start.
func (s *Server) abandon(r *Request) {
	s.requests.open.remove(r)
	r.Timing = UpperBound
	if r.End.Before(r.Start) {
		r.End, r.Timing = r.Start, StartOnly
	}
	if r.Outcome == "" {
		r.Outcome = Unknown
	}
	s.finish(r)
}

// expectsLine reports whether this server would log the request's success.
func (s *Server) expectsLine(r *Request) bool {
	if r.Operation == syntax.OpChat && s.Run.logsSuccess {
		return true
	}
	return r.Operation != syntax.OpTokenize && s.Run.logsEveryEnd
}

// boundRequests uses a report. If no engine has work, all earlier requests have ended.
func (s *Server) boundRequests(at time.Time) {
	q := &s.requests
	idle := s.Run.Load.Value.Running+s.Run.Load.Value.Waiting == 0
	if !idle && q.bounded.IsZero() {
		return
	}
	// Engines report one after another, so the first of a tick does not speak for the others.
	sameTick := !elapsed(q.bounded, at, handOver)
	q.bounded = time.Time{}
	for r := range q.open.all {
		unbounded := r.End.IsZero()
		if at.Before(r.Start) {
			continue
		}
		if unbounded && !idle {
			continue
		}
		if unbounded {
			r.End = at
		}
		inFirstTick := unbounded || sameTick
		othersMayReport := len(s.Engines) > 1 && inFirstTick
		doubtful := between(r.Start, r.End) < handOver || s.expectsLine(r) || othersMayReport
		switch {
		case !doubtful:
			s.abandon(r)
		case !idle:
			r.End = time.Time{}
		case unbounded || othersMayReport:
			q.bounded = at
		default:
			s.abandon(r)
		}
	}
}

func (s *Server) settleRequests(now time.Time) {
	q := &s.requests
	for r := q.closing.oldest; r != nil && elapsed(r.End, now, linger); r = q.closing.oldest {
		s.release(r)
	}
	if q.bounded.IsZero() || !elapsed(q.bounded, now, boundWait) {
		return
	}
	q.bounded = time.Time{}
	for r := range q.open.all {
		if !r.End.IsZero() {
			s.abandon(r)
		}
	}
}

func (s *Server) expireRequests(now time.Time) {
	q := &s.requests
	for r := q.open.oldest; r != nil && between(r.Start, now) >= s.cfg.RequestTimeout; r = q.open.oldest {
		s.abandon(r)
	}
}

// endRequests ends what was open when the run ended. Such a request may have
// finished long before, so it has failed only where its success would have been logged.
func (s *Server) endRequests(at time.Time) {
	if s.Status == Failed {
		at = s.Run.ended
	}
	for r := range s.requests.open.all {
		if r.End.IsZero() {
			r.End = at
			if s.Status == Failed && s.Run.logsEveryEnd && r.Operation != syntax.OpTokenize {
				r.Outcome, r.ErrorType = RequestFailed, string(rules.EngineDied)
			}
		}
	}
	s.abandonRequests()
}

func (s *Server) abandonRequests() {
	for r := range s.requests.closing.all {
		s.release(r)
	}
	for r := range s.requests.open.all {
		s.abandon(r)
	}
}
