package emit

import (
	"time"

	"go.opentelemetry.io/collector/pdata/pcommon"
)

// PassedOver counts what past lines held.
type PassedOver struct{ Responses, Requests int }

// timestamp is for a time on the log's clock.
func (e *Emitter) timestamp(at time.Time) pcommon.Timestamp {
	return pcommon.NewTimestampFromTime(e.server.Dating.Instant(at))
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
	return e.server.Dating.Instant(at)
}
