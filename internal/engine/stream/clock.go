package stream

import (
	"cmp"
	"time"

	"github.com/otelcol-vllm/otelcol-vllm/internal/logline/envelope"
	"github.com/otelcol-vllm/otelcol-vllm/internal/logline/record"
	"github.com/otelcol-vllm/otelcol-vllm/internal/logline/stamp"
	"github.com/otelcol-vllm/otelcol-vllm/internal/vllm/syntax"
	"github.com/otelcol-vllm/otelcol-vllm/internal/vllm/tracker"
)

// clock is the log's own. The wall clock only says how much time has passed
// since a record, so a wrong time zone or a slow reader cannot look like silence.
type clock struct {
	Calendar stamp.Calendar
	// Log is the time of the latest record that had one, and Wall the latest that it can have been written.
	Log, Wall time.Time
	// Last is the time of the latest record.
	Last time.Time
}

func (c *clock) set(log, wall time.Time) { c.Log, c.Last, c.Wall = log, log, wall }

// At is the time in the log that a wall time stands for.
func (c *clock) At(now time.Time) time.Time { return c.Log.Add(max(0, now.Sub(c.Wall))) }

// stampOf prefers the wrapper's time to the header's.
func (st *Stream) stampOf(rec *record.Record, wrapper *stamp.Stamp) *stamp.Stamp {
	if !wrapper.Valid() && st.Guard.BelievesTime(rec, &st.shared.message) {
		return &rec.Stamp
	}
	return wrapper
}

// resolve returns zero for a record that has no time.
func (st *Stream) resolve(printed *stamp.Stamp) time.Time {
	if !printed.Valid() {
		return time.Time{}
	}
	return st.log.onClock(&st.Clock.Calendar, printed)
}

// resolveSlurms is resolve for a line that Slurm stamped in its node's zone, which need not be the log's.
// It also returns how much of the time since the last record it cannot vouch for.
func (st *Stream) resolveSlurms(printed stamp.Stamp) (at time.Time, doubt time.Duration) {
	if st.log.Reading.Live {
		return time.Time{}, 0
	}
	last := st.Clock.Last
	calendar := st.Clock.Calendar // a copy, which leaves the stream's own as it is
	at, aligned := stamp.Align(st.log.onClock(&calendar, &printed), last)
	if aligned {
		return at, 0
	}
	for at.Before(last) && last.Sub(at) < 26*time.Hour {
		at = at.Add(time.Hour)
	}
	return at, at.Sub(last).Truncate(30 * time.Minute)
}

// place puts a record on the log's clock.
func (st *Stream) place(rec *record.Record, own time.Time, printed *stamp.Stamp) *tracker.Origin {
	c, reading, o := &st.Clock, &st.log.Reading, &st.origin
	o.Process = syntax.Process(rec.Process)
	o.PID = rec.PID
	o.Context = &rec.Context
	o.Precise = printed.Digits > 0
	o.Untimed = false
	switch {
	case !own.IsZero():
		o.At, o.Stamp = own, own
		c.set(own, reading.Written)
	case reading.Live:
		o.At, o.Stamp = c.At(reading.arrived()), reading.arrived().Add(st.log.Dating.Skew)
		if st.shared.Emit.LogTime && st.Guard.HasHeaders {
			o.At = c.Last
			o.Untimed = true
		}
		c.Last = o.At
	default:
		o.At, o.Stamp = c.Last, c.Last
		o.Untimed = true
		if st.Server.Status == tracker.Starting { // a progress bar is no silence
			c.set(c.Last, reading.Written)
		}
	}
	return o
}

// TimeOf returns the time that a line would get, and leaves the clock as it is.
func (st *Stream) TimeOf(line *envelope.Line, rec *record.Record) time.Time {
	printed := cmp.Or(line.Stamp, rec.Stamp)
	if !printed.Valid() {
		return st.Clock.Last
	}
	calendar := st.Clock.Calendar
	return st.log.onClock(&calendar, &printed)
}
