package engine

import (
	"time"

	"github.com/otelcol-vllm/otelcol-vllm/internal/engine/route"
	"github.com/otelcol-vllm/otelcol-vllm/internal/engine/stream"
	"github.com/otelcol-vllm/otelcol-vllm/internal/identity"
	"github.com/otelcol-vllm/otelcol-vllm/internal/logline/envelope"
	"github.com/otelcol-vllm/otelcol-vllm/internal/vllm/trust"
)

const (
	// staleAfter is the age from which a log that was never seen growing is only history.
	staleAfter = time.Hour
	// skimAfter is how many records with no sign of vLLM make a log one that is only skimmed for such a sign.
	// vLLM prints a stats line within seconds of any traffic.
	skimAfter = 10_000
)

// Source converts the lines of one file and its rotations. They are one server's, unless wrappers or processes show several.
// Its exported fields are the saved state.
type Source struct {
	Decoder envelope.Decoder
	Log     stream.Log
	Router  route.Router
	// History is set until the first totals of a log that was there before the component are sent.
	History bool `json:",omitzero"`
	// Closed is set once all that was open has been given out.
	Closed bool `json:",omitzero"`

	engine *Engine
	id     string
	peeked bool
	budget peekBudget
}

// Reading says when the lines that follow were read and written.
type Reading = stream.Reading

// NewSource returns a source for a log that was last written at written. It is history if it was there before the component.
func (e *Engine) NewSource(host identity.Identity, history bool, written, now time.Time) *Source {
	stale := !written.IsZero() && now.Sub(written) > staleAfter
	return e.Attach(host, &Source{History: history, Log: stream.Log{Stale: stale}})
}

// Attach makes a source that holds saved state ready for lines, and returns it.
func (e *Engine) Attach(host identity.Identity, s *Source) *Source {
	s.engine = e
	s.id = host.InstanceID
	s.Log.Attach(&e.shared)
	s.Router.Attach(&s.Log, host)
	return s
}

// SetIdentity changes the resource of the telemetry that follows.
func (s *Source) SetIdentity(host identity.Identity) {
	s.id = host.InstanceID
	s.Router.SetIdentity(host)
}

// Preview is shown the last of the lines that are about to be read, which were written at the given time.
func (s *Source) Preview(end []byte, written time.Time) {
	if !s.Ignores(end) {
		s.Log.Preview(s.id, end, written)
	}
}

// Begin comes before each run of lines.
func (s *Source) Begin(r Reading) {
	s.enter(r.Now)
	s.Log.Reading = r
	s.Log.Dating.Past = r.Past
	s.peeked = false
	s.Closed = false
	if s.Log.Stale && r.Now.Sub(r.Written) <= staleAfter {
		s.Log.Stale = false
		for st := range s.Router.Streams {
			st.Server.Muted = false
		}
	}
}

// Resume is Begin for lines that were read earlier and held back.
func (s *Source) Resume(now, written time.Time) {
	if written.IsZero() || written.After(now) {
		written = now
	}
	s.enter(now)
	s.Log.Reading = Reading{Now: now, Written: written}
}

func (s *Source) enter(now time.Time) {
	s.engine.current = s.id
	s.engine.Outbox.Observed = now
	s.Log.Reading.Now = now
}

// Ignores reports whether Line would pass over each of the whole lines in text.
// The rest of a line that a runtime split is never passed over.
func (s *Source) Ignores(text []byte) bool {
	return s.Log.ForeignRecords >= skimAfter && !s.Decoder.Joining() && !trust.MayHoldVLLM(text)
}

// Line converts a line, and may change it and its bytes. Beside its text, it holds what the front end knows of it.
func (s *Source) Line(line *envelope.Line) {
	line.Stderr = line.Stderr || line.StderrFile
	s.budget.wrote(len(line.Text))
	if !s.Ignores(line.Text) && s.Decoder.Decode(&s.engine.shared.Envelope, line) {
		s.Router.Deliver(line)
	}
}

// Idle lets time pass. It must be called only while all that was written has been read.
func (s *Source) Idle(now time.Time) {
	s.enter(now)
	if !s.peeked && now.Sub(s.Log.Reading.Written) >= time.Second {
		s.peeked = true
		s.peekAtPieces()
	}
	s.Router.ExpireHolds(now)
	for st := range s.Router.Streams {
		st.Idle(now)
	}
}

// Restart is told that the container which wrote the lines so far has ended, and that another follows.
func (s *Source) Restart(now time.Time) {
	s.enter(now)
	s.drain()
	for st := range s.servers {
		st.Server.Restart()
	}
	s.Router.ForgetProcesses()
}

// drain converts what was held back for lines that will not come.
func (s *Source) drain() {
	for _, line := range s.Decoder.Flush() {
		s.Router.Deliver(&line)
	}
	s.Router.ReleaseHolds()
	for st := range s.Router.Streams {
		st.Drain()
	}
}

// End gives out all that is open, because no more lines will come.
func (s *Source) End(now time.Time) {
	s.enter(now)
	if s.Closed {
		return
	}
	s.drain()
	for st := range s.servers {
		st.Server.Close()
	}
	s.Closed = true
}
