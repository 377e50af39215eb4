package engine

import (
	"time"

	"github.com/otelcol-vllm/otelcol-vllm/internal/logline/record"
	"github.com/otelcol-vllm/otelcol-vllm/internal/logline/stamp"
	"github.com/otelcol-vllm/otelcol-vllm/internal/vllm/syntax"
	"github.com/otelcol-vllm/otelcol-vllm/internal/vllm/tracker"
)

// clock is the log's own. The wall clock only says how much time has passed
// since a record, so a wrong time zone or a slow reader cannot look like silence.
type clock struct {
	calendar stamp.Calendar
	// log is the time of the latest record that had one, and wall the latest that it can have been written.
	log, wall time.Time
	// last is the time of the latest record.
	last time.Time
}

func (c *clock) set(log, wall time.Time) { c.log, c.last, c.wall = log, log, wall }

func (c *clock) at(now time.Time) time.Time { return c.log.Add(max(0, now.Sub(c.wall))) }

// stampOf prefers the wrapper's time to the header's.
func (st *stream) stampOf(rec *record.Record, wrapper stamp.Stamp) stamp.Stamp {
	if wrapper.Valid() {
		return wrapper
	}
	if st.guard.BelievesTime(rec, &st.engine.message) {
		return rec.Stamp
	}
	return stamp.Stamp{}
}

// resolve returns zero for a record that has no time.
func (st *stream) resolve(printed stamp.Stamp) time.Time {
	if !printed.Valid() {
		return time.Time{}
	}
	return st.source.onClock(&st.clock.calendar, printed)
}

// resolveSlurms is resolve for a line that Slurm stamped in its node's zone, which need not be the log's.
// It also returns how much of the time since the last record it cannot vouch for.
func (st *stream) resolveSlurms(printed stamp.Stamp) (at time.Time, doubt time.Duration) {
	if st.source.reading.Live {
		return time.Time{}, 0
	}
	last := st.clock.last
	calendar := st.clock.calendar // a copy, which leaves the stream's own as it is
	at, aligned := stamp.Align(st.source.onClock(&calendar, printed), last)
	if aligned {
		return at, 0
	}
	for at.Before(last) && last.Sub(at) < 26*time.Hour {
		at = at.Add(time.Hour)
	}
	return at, at.Sub(last).Truncate(30 * time.Minute)
}

// place puts a record on the log's clock.
func (st *stream) place(rec *record.Record, own time.Time, printed stamp.Stamp) *tracker.Origin {
	c, reading, o := &st.clock, &st.source.reading, &st.origin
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
		o.At, o.Stamp = c.at(reading.Arrived()), reading.Arrived().Add(st.source.dating.Skew)
		if st.engine.emit.LogTime && st.guard.HasHeaders() {
			o.At = c.last
			o.Untimed = true
		}
		c.last = o.At
	default:
		o.At, o.Stamp = c.last, c.last
		o.Untimed = true
		if st.server.Status == tracker.Starting { // a progress bar is no silence
			c.set(c.last, reading.Written)
		}
	}
	return o
}
