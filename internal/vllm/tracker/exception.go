package tracker

import (
	"slices"
	"time"

	"github.com/otelcol-vllm/otelcol-vllm/internal/limit"
	"github.com/otelcol-vllm/otelcol-vllm/internal/logline/record"
	"github.com/otelcol-vllm/otelcol-vllm/internal/vllm/rules"
)

// Exception is a traceback that ended no server. It is held for causeWait,
// to count its repeats and in case a death turns out to follow.
type Exception struct {
	Cause
	Count      int
	OneRequest bool
	// Incidental is set for one that is no death's cause, such as another program's or a warning's.
	Incidental bool `json:",omitzero"`
	// First is set for the run's first of its kind.
	First bool `json:"-"`
}

// exception holds a traceback as held. The cause is nil if the traceback has only consequences.
func (x *Errors) exception(b *record.Block, held *Exception, cause *Cause) {
	last := b.Chain[len(b.Chain)-1]
	if cause == nil && last.Type == "" {
		return
	}
	if cause == nil {
		cause = x.causeOf(last, b.Time, held.OneRequest)
		held.Incidental = true
	}
	if hasFrames(b) || cause.precedence != rules.UnknownPrecedence {
		held.Cause = *cause
		x.hold(held)
	}
}

func (x *Errors) hold(held *Exception) {
	for _, e := range x.Held {
		if e.Key == held.Key {
			e.Count++
			return
		}
	}
	if len(x.Held) >= limit.MaxExceptions {
		x.server.sink.Skipped(limit.Exceptions)
		return
	}
	held.Count = 1
	x.Held = append(x.Held, held)
}

func (x *Errors) deadline() deadline {
	if len(x.Held) == 0 {
		return never
	}
	return x.server.after(x.Held[0].At, causeWait)
}

func (x *Errors) settle(now time.Time) {
	for len(x.Held) > 0 && !x.server.End.dying() && elapsed(x.Held[0].At, now, causeWait) {
		x.send(x.Held[0])
		x.Held = x.Held[1:]
	}
}

func (x *Errors) flush() {
	for _, e := range x.Held {
		x.send(e)
	}
	x.Held = nil
}

func (x *Errors) send(e *Exception) {
	e.First = !slices.Contains(x.Sent, e.Key)
	if e.First && len(x.Sent) >= limit.MaxExceptions {
		x.server.sink.Skipped(limit.Exceptions)
		return
	}
	if e.First {
		x.Sent = append(x.Sent, e.Key)
	}
	x.server.tellOf(e.Process, e.Position, e.At, e)
}

// isPartOf reports whether the exception belongs to a death at this time.
func (e *Exception) isPartOf(death time.Time) bool {
	canKill := !e.OneRequest || endsEngine(e.Family)
	return canKill && !elapsed(e.At, death, causeWait)
}

// before returns the exception that best explains a death at this time, or nil.
func (x *Errors) before(death time.Time) *Cause {
	var found *Cause
	for _, e := range x.Held {
		if e.isPartOf(death) && !e.Incidental {
			found = best(found, &e.Cause)
		}
	}
	return found
}

func (x *Errors) dropPartsOf(death time.Time) {
	x.Held = slices.DeleteFunc(x.Held, func(e *Exception) bool {
		isOtherPrograms := e.Incidental && x.server.End.OtherFailed
		return e.isPartOf(death) && !isOtherPrograms
	})
}
