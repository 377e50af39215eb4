package emit

import (
	"time"

	"go.opentelemetry.io/collector/pdata/pcommon"
)

// Dating says how the lines of a log stand to the present. Its servers share one.
type Dating struct {
	// Skew is how far the log's clock is ahead of the true time, because it was set before the log's zone was known.
	Skew time.Duration
	// Ahead is how far at least it is ahead beyond that, in a zone that is not known.
	Ahead time.Duration
	// Past is set while the lines are ones that an earlier run of the component may have sent.
	Past bool
}

// PassedOver counts what past lines held.
type PassedOver struct{ Responses, Requests int }

// Instant returns the true time of one on the log's clock.
func (d *Dating) Instant(at time.Time) time.Time {
	if d.Skew == 0 {
		return at
	}
	return at.Add(-d.Skew)
}

// timestamp is for a time on the log's clock.
func (e *Emitter) timestamp(at time.Time) pcommon.Timestamp {
	return pcommon.NewTimestampFromTime(e.dating.Instant(at))
}

// pointTime is for a time on the clock of the series, which is the log's or the Collector's.
func (e *Emitter) pointTime(at time.Time) pcommon.Timestamp {
	if e.LogTime {
		return e.timestamp(at)
	}
	return pcommon.NewTimestampFromTime(at)
}

// onSeriesClock converts a time on the log's clock.
func (e *Emitter) onSeriesClock(at time.Time) time.Time {
	if e.LogTime || at.IsZero() {
		return at
	}
	return e.dating.Instant(at)
}
