package engine

import (
	"time"

	"github.com/otelcol-vllm/otelcol-vllm/internal/logline/envelope"
	"github.com/otelcol-vllm/otelcol-vllm/internal/otlp/emit"
	"github.com/otelcol-vllm/otelcol-vllm/internal/state"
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
type Source struct {
	engine   *Engine
	identity emit.Identity
	decoder  envelope.Decoder
	// streams has one for each writer, and more for a writer that is several servers.
	streams []*stream
	byName  map[string]*stream
	router
	// foreignRecords counts those before the first of vLLM's, but for probes. From that one on it is negative.
	foreignRecords int

	// history is set until the first totals of a log that was there before the component are sent.
	history bool
	// stale is set until an old log grows.
	stale bool
	// ended is set once all that was open has been given out.
	ended   bool
	peeked  bool
	budget  peekBudget
	reading Reading
	zone    zone
	dating  emit.Dating
	// stderr is set while the lines come from a file that holds only standard error.
	stderr bool
}

// Reading says when the lines that follow were read and written.
type Reading struct {
	Now time.Time
	// Written is the latest time at which they can have been written.
	Written time.Time
	// Live is set if they were written just now, and are not a backlog.
	Live bool
	// Waited is for how long live lines were held back before they were read.
	Waited time.Duration
	// Past is set if an earlier run of the component may have sent them. They then give only their servers' state.
	Past bool
}

// Arrived is when the lines were first seen.
func (r *Reading) Arrived() time.Time { return r.Now.Add(-r.Waited) }

// NewSource returns a source for a log that was last written at written. It is history if it was there before the component.
func (e *Engine) NewSource(identity emit.Identity, history bool, written, now time.Time) *Source {
	stale := !written.IsZero() && now.Sub(written) > staleAfter
	return e.RestoreSource(identity, &state.Source{History: history, Stale: stale})
}

// Begin comes before each run of lines.
func (s *Source) Begin(r Reading) {
	s.enter(r.Now)
	s.reading = r
	s.SetPast(r.Past)
	s.peeked = false
	s.ended = false
	if s.stale && r.Now.Sub(r.Written) <= staleAfter {
		s.stale = false
		for _, st := range s.streams {
			st.server.Muted = false
		}
	}
}

// SetPast is for what comes before the next run of lines. It ends or begins the time in which nothing is counted.
func (s *Source) SetPast(past bool) { s.dating.Past = past }

// Resume is Begin for lines that were read earlier and held back.
func (s *Source) Resume(now, written time.Time) {
	if written.IsZero() || written.After(now) {
		written = now
	}
	s.enter(now)
	s.reading = Reading{Now: now, Written: written}
}

func (s *Source) enter(now time.Time) {
	s.steady = nil
	s.engine.current = s.identity.InstanceID
	s.engine.Outbox.Observed = now
	s.reading.Now = now
}

// Ignores reports whether Line would pass over each of the whole lines in text.
// The rest of a line that a runtime split is never passed over.
func (s *Source) Ignores(text []byte) bool {
	return s.foreignRecords >= skimAfter && !s.decoder.Joining() && !trust.MayHoldVLLM(text)
}

// SetStream says whether the lines that follow are from a file that holds only standard error.
func (s *Source) SetStream(stderr bool) { s.stderr = stderr }

// Line converts a line, and may change its bytes. It is cut if a size limit dropped its end.
func (s *Source) Line(text []byte, cut bool) {
	s.engine.line = envelope.Line{Text: text, Cut: cut}
	s.decode(&s.engine.line)
}

func (s *Source) decode(line *envelope.Line) {
	line.Stderr = line.Stderr || s.stderr
	s.budget.wrote(len(line.Text))
	if !s.Ignores(line.Text) && s.decoder.Decode(&s.engine.envelope, line) {
		s.deliver(line)
	}
}

// servers yields the streams that are vLLM servers.
func (s *Source) servers(yield func(*stream) bool) {
	for _, st := range s.streams {
		if st.stage == started && !yield(st) {
			return
		}
	}
}

// Servers is the number of vLLM servers in the source.
func (s *Source) Servers() (n int) {
	for range s.servers {
		n++
	}
	return n
}

// Held is the number of bytes in lines whose last piece has not come.
func (s *Source) Held() int { return s.decoder.Held() }

// Idle lets time pass. It must be called only while all that was written has been read.
func (s *Source) Idle(now time.Time) {
	s.enter(now)
	if !s.peeked && now.Sub(s.reading.Written) >= time.Second {
		s.peeked = true
		s.peekAtPieces()
	}
	for _, w := range s.writers {
		if len(w.holds) > 0 {
			w.expireHolds(w.latest.clock.at(now))
		}
	}
	for _, st := range s.streams {
		st.idle(now)
	}
}

// Restart is told that the container which wrote the lines so far has ended, and that another follows.
func (s *Source) Restart(now time.Time) {
	s.enter(now)
	s.drain()
	for st := range s.servers {
		st.server.Restart()
	}
	for _, w := range s.writers { // the next container numbers its processes anew
		clear(w.processes)
	}
}

// drain converts what was held back for lines that will not come.
func (s *Source) drain() {
	for _, line := range s.decoder.Flush() {
		s.deliver(&line)
	}
	s.steady = nil
	for _, w := range s.writers {
		w.releaseHolds()
	}
	for _, st := range s.streams {
		st.drain()
	}
}

// Collect writes the metrics that bear the Collector's time, and reports whether a total had changed.
// A source is behind while some of it is unread.
func (s *Source) Collect(now time.Time, behind bool) (changed bool) {
	if behind && s.history {
		return false
	}
	changed = s.collect(now, behind) || s.history
	s.history = false
	return changed
}

func (s *Source) collect(now time.Time, behind bool) (changed bool) {
	s.enter(now)
	for st := range s.servers {
		if st.emitter.Collect(emit.Collection{Now: now, Gauges: !behind && !s.stale, History: s.history}) {
			changed = true
		}
	}
	return changed
}

// End gives out all that is open, because no more lines will come.
func (s *Source) End(now time.Time) {
	s.enter(now)
	if s.ended {
		return
	}
	s.drain()
	for st := range s.servers {
		st.server.Close()
	}
	s.ended = true
}

// Close ends the source, and writes its last totals. It must not be used again.
func (s *Source) Close(now time.Time, behind bool) {
	s.End(now)
	s.Pause(now, behind)
	s.engine.servers.Add(-int64(s.Servers()))
}

// Pause writes the last totals, and leaves what is open for after a restart.
func (s *Source) Pause(now time.Time, behind bool) {
	s.collect(now, behind)
	for st := range s.servers {
		st.emitter.Changed(st.server.Now)
	}
	s.history = s.history && behind
}
