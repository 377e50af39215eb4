package tracker

import (
	"math"
	"time"

	"github.com/otelcol-vllm/otelcol-vllm/internal/vllm/syntax"
)

// A deadline is the first second, since 1970, in which the passing of time can change a part of a server.
// Nearly all lines of a busy server come before it, and are spared the timers.
type deadline int64

const never deadline = math.MaxInt64

// after is at once if the log's clock has stepped back behind since.
func (s *Server) after(since time.Time, wait time.Duration) deadline {
	if since.Unix() > s.Last.Unix() {
		return 0
	}
	return deadline(since.Unix() + int64(wait/time.Second))
}

func (s *Server) nextDeadline() deadline {
	return min(s.runDeadline(), s.End.deadline(), s.Errors.deadline(), s.Engines.deadline(), s.Requests.deadline(), s.Conditions.deadline())
}

// moveTo draws the conclusions from the time that passed before a record.
func (s *Server) moveTo(m *syntax.Message, o *Origin, step time.Duration) {
	if step <= -time.Minute {
		s.sink.Rewound(o.At)
		s.Uptime = Uptime{}
	}
	if step > 0 && !s.Restarted && deadline(o.At.Unix()) < s.nextDeadline() {
		return
	}
	s.Now = o.At
	if s.Restarted {
		s.launch(o.At)
	}
	s.Settle(o.At)
	s.Requests.expire(o.At)
	if s.provesSameRun(m, o) {
		s.Conditions.onTime(o.At.Add(-o.Doubt), m)
	}
}

// Settle draws the conclusions that waited only for a line that might follow at once.
func (s *Server) Settle(now time.Time) {
	s.Engines.settle(now)
	s.Requests.settle(now)
	s.take(Evidence{Kind: timePassed, At: now})
	s.Errors.settle(now)
	s.settleRun(now)
}

// Advance moves the log's clock on through silence, for timeouts and conditions.
func (s *Server) Advance(now time.Time) {
	s.Requests.expire(now)
	s.Engines.markOverdue(now)
	s.Uptime.advance(s, now)
	s.Conditions.onTime(now, nil)
}

// elapsed also holds when the log's clock has stepped back, so that nothing waits for it to return.
func elapsed(since, now time.Time, d time.Duration) bool { return between(since, now).Abs() >= d }

// between is to.Sub(from), at a third of the cost: it is called several times for each record.
func between(from, to time.Time) time.Duration {
	const longest = math.MaxInt64/int64(time.Second) - 1
	seconds := min(max(to.Unix()-from.Unix(), -longest), longest)
	return time.Duration(seconds)*time.Second + time.Duration(to.Nanosecond()-from.Nanosecond())
}

func keepFirst(field *time.Time, at time.Time) {
	if field.IsZero() {
		*field = at
	}
}

// Spoken writes a duration for a person, in whole seconds.
func Spoken(d time.Duration) string { return max(0, d).Round(time.Second).String() }
