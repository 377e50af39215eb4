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

func (q *Requests) closeByLine(kind syntax.Kind, id scan.Text, line *syntax.Request, o *Origin) {
	s := q.server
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
		r = q.newRequest(syntax.ExternalID(id), o)
		if earlier := q.Closing.get(r.Key); earlier != nil {
			q.release(earlier)
		}
		r.End, r.Timing = o.At, EndOnly
		q.Closing.add(r)
	case r.Outcome == "":
		q.Open.remove(r)
		r.End, r.Timing = o.At, Exact
		if o.At.Before(r.Start) { // the log's clock stepped back in between
			r.End, r.Timing = r.Start, StartOnly
			if !elapsed(r.Start, o.At, linger) {
				r.Timing = Exact
			}
		}
		q.Closing.add(r)
		if q.Open.oldest == nil {
			s.Conditions.Stalled.Drained = o.At
		}
	}
	q.decide(r, kind, line, o.At)
	if r.Outcome != Aborted && r.Parameters().Choices.Value <= 1 {
		q.release(r)
	} else if q.Closing.size > s.cfg.MaxOpen {
		q.release(q.Closing.oldest)
	}
}

// decide applies a closing line. The first one gives the outcome, except that a failure overrides an abort.
// No such line is taken for the server's death: a client's id can imitate it, and a real death has lines of its own.
func (q *Requests) decide(r *Request, kind syntax.Kind, line *syntax.Request, at time.Time) {
	s := q.server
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
		q.LogsEveryEnd = true
		// V0 prints the same line for a request that ends in the engine's exception.
		if s.Status == Failed || s.End.certainlyDying() {
			outcome, errorType = RequestFailed, string(rules.EngineDied)
		}
	case syntax.Generated:
		q.readInput(r, &syntax.Request{InputTokens: line.InputTokens, Counted: true})
		q.readOutput(r, line)
		if s.cfg.CaptureContent && r.Output == "" && line.Text != nil {
			r.Output = q.content(line.Text)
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
		s.Conditions.Stalled.noteProgress(q.server, at)
		q.noteSuccess()
	}
}

// noteSuccess notes that durations are not those of aborts alone.
func (q *Requests) noteSuccess() {
	for _, d := range q.HeldDurations {
		q.server.sink.Timed(d)
	}
	q.LogsSuccess = true
	q.HeldDurations = nil
}

// release sends a request that had a closing line.
func (q *Requests) release(r *Request) {
	q.Closing.remove(r)
	if r.Timing == Exact {
		d := Duration{Operation: r.Operation, ErrorType: r.ErrorType, Took: r.End.Sub(r.Start)}
		if q.LogsSuccess {
			q.server.sink.Timed(d)
		} else if len(q.HeldDurations) < mostHeldDurations {
			q.HeldDurations = append(q.HeldDurations, d)
		}
	}
	q.finish(r)
}

// abandon sends an open request with what is known: its bound, or only its start.
func (q *Requests) abandon(r *Request) {
	q.Open.remove(r)
	r.Timing = UpperBound
	if r.End.Before(r.Start) {
		r.End, r.Timing = r.Start, StartOnly
	}
	if r.Outcome == "" {
		r.Outcome = Unknown
	}
	q.finish(r)
}

// expectsLine reports whether this server would log the request's success.
func (q *Requests) expectsLine(r *Request) bool {
	if r.Operation == syntax.OpChat && q.LogsSuccess {
		return true
	}
	return r.Operation != syntax.OpTokenize && q.LogsEveryEnd
}

// boundRequests uses a report. If no engine has work, all earlier requests have ended.
func (q *Requests) boundRequests(at time.Time) {
	s := q.server
	idle := s.Engines.Load.Value.Running+s.Engines.Load.Value.Waiting == 0
	if !idle && q.Bounded.IsZero() {
		return
	}
	// Engines report one after another, so the first of a tick does not speak for the others.
	sameTick := !elapsed(q.Bounded, at, handOver)
	q.Bounded = time.Time{}
	for r := range q.Open.all {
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
		othersMayReport := len(s.Engines.List) > 1 && inFirstTick
		doubtful := between(r.Start, r.End) < handOver || q.expectsLine(r) || othersMayReport
		switch {
		case !doubtful:
			q.abandon(r)
		case !idle:
			r.End = time.Time{}
		case unbounded || othersMayReport:
			q.Bounded = at
		default:
			q.abandon(r)
		}
	}
}

func (q *Requests) deadline() deadline {
	switch {
	case q.Closing.oldest != nil, !q.Bounded.IsZero():
		return 0
	case q.Open.oldest != nil:
		return q.server.after(q.Open.oldest.Start, q.server.cfg.RequestTimeout)
	}
	return never
}

func (q *Requests) settle(now time.Time) {
	for r := q.Closing.oldest; r != nil && elapsed(r.End, now, linger); r = q.Closing.oldest {
		q.release(r)
	}
	if q.Bounded.IsZero() || !elapsed(q.Bounded, now, boundWait) {
		return
	}
	q.Bounded = time.Time{}
	for r := range q.Open.all {
		if !r.End.IsZero() {
			q.abandon(r)
		}
	}
}

func (q *Requests) expire(now time.Time) {
	for r := q.Open.oldest; r != nil && between(r.Start, now) >= q.server.cfg.RequestTimeout; r = q.Open.oldest {
		q.abandon(r)
	}
}

// endRun ends what was open when the run ended. Such a request may have
// finished long before, so it has failed only where its success would have been logged.
func (q *Requests) endRun(at time.Time) {
	s := q.server
	if s.Status == Failed {
		at = s.End.At
	}
	for r := range q.Open.all {
		if r.End.IsZero() {
			r.End = at
			if s.Status == Failed && q.LogsEveryEnd && r.Operation != syntax.OpTokenize {
				r.Outcome, r.ErrorType = RequestFailed, string(rules.EngineDied)
			}
		}
	}
	q.abandonAll()
}

func (q *Requests) abandonAll() {
	for r := range q.Closing.all {
		q.release(r)
	}
	for r := range q.Open.all {
		q.abandon(r)
	}
}
