package stream

import (
	"bytes"
	"time"

	"go.uber.org/zap"

	"github.com/otelcol-vllm/otelcol-vllm/internal/logline/stamp"
)

// vLLM's header has no zone, and a container's is seldom its node's. So a log's zone is found from the moment at which
// its last line was written. That can happen at any line, and the log's clock must not jump then: hours would pass
// for it with no line. So the clock stays on the offset that it had, and only what is exported is put right.

// zone is a log's own, if evidence has shown it to be another than the Collector's.
type zone struct {
	Known bool
	// Offset is the zone's from UTC, and Clock the one with which the log's clock reads its times.
	Offset, Clock time.Duration
}

func (l *Log) setZone(found zone) {
	l.Zone = found
	l.clockZone = l.Shared.Zone
	l.Dating.Zone = l.Shared.Zone
	l.Dating.Skew = 0
	if found.Known {
		l.clockZone = time.FixedZone("", int(found.Clock.Seconds()))
		l.Dating.Zone = time.FixedZone("", int(found.Offset.Seconds()))
		l.Dating.Skew = found.Offset - found.Clock
	}
}

// onClock puts a printed time on the log's clock.
func (l *Log) onClock(calendar *stamp.Calendar, printed *stamp.Stamp) time.Time {
	at := calendar.Resolve(*printed, l.clockZone, l.Reading.Written)
	if printed.Zoned && l.Dating.Skew != 0 {
		return at.Add(l.Dating.Skew)
	}
	return at
}

// Preview is shown the last of the lines that are about to be read, which were written at the given time.
func (l *Log) Preview(source string, end []byte, written time.Time) {
	printed, at, ok := l.Shared.lastTime(end)
	if !ok {
		return
	}
	if !at.IsZero() {
		written = at
	}
	offset, isReal := printed.OffsetAt(written)
	switch {
	case !l.Shared.FindsZones:
		if isReal && at.IsZero() && offset != offsetOf(l.Shared.Zone, written) {
			l.Shared.warnOfZone(source, offset)
		}
	case isReal && !at.IsZero():
		// The wrapper's times are right as they are, so the clock needs no skew.
		l.setZone(zone{Known: offset != offsetOf(l.Shared.Zone, at), Clock: offset, Offset: offset})
	case isReal:
		l.takeOffset(offset, written)
	case at.IsZero():
		l.ruleOutFuture(printed.Wall(written), written)
	}
}

func offsetOf(zone *time.Location, at time.Time) time.Duration {
	_, seconds := at.In(zone).Zone()
	return time.Duration(seconds) * time.Second
}

func (l *Log) takeOffset(offset time.Duration, at time.Time) {
	l.Dating.Ahead = 0
	local := offsetOf(l.Shared.Zone, at)
	change := offset - l.Zone.Offset
	switch {
	case l.Zone.Known && change.Abs() == time.Hour: // summer time, so the printed times have moved too
		l.setZone(zone{Known: true, Clock: l.Zone.Clock + change, Offset: offset})
	case offset == local:
		l.setZone(zone{})
	case l.Zone.Known:
		l.setZone(zone{Known: true, Clock: l.Zone.Clock, Offset: offset})
	default:
		l.setZone(zone{Known: true, Clock: local, Offset: offset})
	}
}

// ruleOutFuture drops a zone in which a line would be from after it was written. UTC, as containers have it, is next in line.
func (l *Log) ruleOutFuture(wall, written time.Time) {
	const drift, widest = 10 * time.Minute, 26 * time.Hour
	aheadIn := func(zone *time.Location) time.Duration { return wall.Sub(written) - offsetOf(zone, written) }
	if ahead := aheadIn(l.Dating.Zone); ahead < drift || ahead > widest {
		return
	}
	l.setZone(zone{})
	switch {
	case aheadIn(l.Shared.Zone) < drift:
	case aheadIn(time.UTC) < drift:
		l.takeOffset(0, written)
	default:
		l.Dating.Ahead = aheadIn(l.Shared.Zone)
	}
}

// lastTime returns the last time with no zone that vLLM or a wrapper printed in text. If a wrapper gave that line
// an exact time too, that is at.
func (e *Shared) lastTime(text []byte) (printed stamp.Stamp, at time.Time, ok bool) {
	for len(text) > 0 {
		start := bytes.LastIndexByte(text[:len(text)-1], '\n') + 1
		line, rec, _ := e.readAlone(text[start:])
		text = text[:start]
		own := ownStamp(rec)
		switch {
		case line.Stamp.Zoned:
			at = new(stamp.Calendar).Resolve(line.Stamp, time.UTC, at)
			return own, at, own.Valid() && !own.Zoned
		case isSlurms(rec):
		case line.Stamp.Valid():
			return line.Stamp, at, true
		case own.Valid():
			return own, at, !own.Zoned
		}
	}
	return printed, at, false
}

func (e *Shared) warnOfZone(source string, offset time.Duration) {
	if e.warnedZone {
		return
	}
	e.warnedZone = true
	e.Logger.Warn("A log seems to be in another zone than `timezone` says, so its spans and events bear the wrong time. "+
		"Remove `timezone`, and each log's own zone is found.",
		zap.String("source", source), zap.Stringer("timezone", e.Zone), zap.Duration("offset_from_utc", offset))
}
