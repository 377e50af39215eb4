package report

import (
	"github.com/otelcol-vllm/otelcol-vllm/internal/vllm/rules"
	"github.com/otelcol-vllm/otelcol-vllm/internal/vllm/tracker"
)

// The names of the verdicts on an error that need not have ended a server.
const (
	requestError  = "request_error"
	unplacedError = "unplaced_error"
)

// phaseUnknown is the phase of a pasted error whose frames do not show one.
const phaseUnknown = "unknown"

// isOnlyPaste reports whether the log that has just ended is a paste, of which its error says more than its run.
func (b *Builder) isOnlyPaste(c *tracker.FragmentCause) bool {
	if c == nil || !c.IsPaste {
		return false
	}
	open := b.provenObservers()
	if len(open) != 1 || open[0].server.RunCount > 1 {
		return false
	}
	r := open[0].current
	switch {
	case r.Failure != nil:
		return c.IsBetterThan(r.Failure.Cause)
	case r.status == tracker.Stopped: // a stop has errors of its own
		return c.IsKnown()
	}
	return true
}

// judgePastes gives the verdicts on logs that showed no server. Beside a server's log, such a file is another program's.
func (b *Builder) judgePastes() {
	if len(b.servers) > 0 {
		return
	}
	for _, c := range b.pastes {
		if c.NamesVLLM || b.logs == 1 { // a folder can hold any program's errors
			b.judgePaste(c)
		}
	}
}

func (b *Builder) judgePaste(c *tracker.FragmentCause) {
	f := b.failureOf(&c.Cause, c.Explanation)
	f.Partial = true
	f.Phase = phaseUnknown
	if c.Phase != "" {
		f.Phase = tracker.PhaseName(c.Phase != rules.Serving)
	}
	f.Place = b.locate(c.Position)
	const part = "This is only a part of a log. "
	if c.OneRequest {
		b.groups.add(requestError, nil, nil, &Verdict{
			Kind: KindUnfinished, Level: Warn, Name: requestError, Title: "An error of one request", Place: f.Place,
			What:   part + "It has an error that was raised while a request was handled: " + f.Error,
			Remedy: Remedy{Advice: "A server outlives such an error, and answers its client with it. Correct the request. If the server is gone, the cause is elsewhere in the log."},
		})
		return
	}
	b.Alarms.Failure = true
	b.groups.add(f.Fingerprint, nil, nil, &Verdict{
		Kind: KindFailure, Level: Error, Name: f.Name(), Title: f.Title(), Remedy: f.Remedy, Failure: f, Place: f.Place,
		What: part + "It does not show what came before this error, or what became of the server.",
	})
}

// judgeLastError keeps a run from being called well if its log ends with an error that proves no death.
func (b *Builder) judgeLastError(s *Server, c *tracker.FragmentCause) {
	r := s.Last()
	if c == nil || c.OneRequest || r.Outcome == Failed {
		return
	}
	// A stop has errors of its own, but none of these.
	isDeadly := c.Family == rules.Device || c.Family == rules.OutOfMemory
	if r.Outcome == Stopped && !isDeadly {
		return
	}
	b.groups.add(unplacedError, s, r, &Verdict{
		Kind: KindUnfinished, Level: Warn, Name: unplacedError, Title: "The log ends after an error", Time: r.End, Place: b.locate(c.Position),
		What:   "The log of " + r.Subject() + " shows neither a death nor any work after this error: " + errorText(&c.Cause),
		Remedy: b.remedy(c.Advice, c.Anchor),
	})
}
