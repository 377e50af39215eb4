package engine

import (
	"bytes"
	"time"

	"go.uber.org/zap"

	"github.com/otelcol-vllm/otelcol-vllm/internal/logline/stamp"
	"github.com/otelcol-vllm/otelcol-vllm/internal/state"
)

// vLLM's header has no zone, and a container's is seldom its node's. So a log's zone is found from the moment at which
// its last line was written. That can happen at any line, and the log's clock must not jump then: hours would pass
// for it with no line. So the clock stays on the offset that it had, and only what is exported is put right.

// zone is the one in which a log's times are read.
type zone struct {
	state.Zone
	// clock is the zone of the log's clock.
	clock *time.Location
}

func (s *Source) setZone(found state.Zone) {
	s.zone = zone{Zone: found, clock: s.engine.zone}
	s.dating.Skew = 0
	if found.Known {
		s.zone.clock = time.FixedZone("", int(found.Clock.Seconds()))
		s.dating.Skew = found.Offset - found.Clock
	}
}

// Zone is the one in which the log's times were printed, as far as is known.
func (s *Source) Zone() *time.Location {
	if !s.zone.Known {
		return s.engine.zone
	}
	return time.FixedZone("", int(s.zone.Offset.Seconds()))
}

// onClock puts a printed time on the log's clock.
func (s *Source) onClock(calendar *stamp.Calendar, printed stamp.Stamp) time.Time {
	at := calendar.Resolve(printed, s.zone.clock, s.reading.Written)
	if printed.Zoned && s.dating.Skew != 0 {
		return at.Add(s.dating.Skew)
	}
	return at
}

// Preview is shown the last of the lines that are about to be read, which were written at the given time.
func (s *Source) Preview(end []byte, written time.Time) {
	if s.Ignores(end) {
		return
	}
	printed, at, ok := s.engine.lastTime(end)
	if !ok {
		return
	}
	if !at.IsZero() {
		written = at
	}
	offset, isReal := printed.OffsetAt(written)
	switch {
	case !s.engine.findsZones:
		if isReal && at.IsZero() && offset != offsetOf(s.engine.zone, written) {
			s.engine.warnOfZone(s.identity.InstanceID, offset)
		}
	case isReal && !at.IsZero():
		// The wrapper's times are right as they are, so the clock needs no skew.
		s.setZone(state.Zone{Known: offset != offsetOf(s.engine.zone, at), Clock: offset, Offset: offset})
	case isReal:
		s.takeOffset(offset, written)
	case at.IsZero():
		s.ruleOutFuture(printed.Wall(written), written)
	}
}

func offsetOf(zone *time.Location, at time.Time) time.Duration {
	_, seconds := at.In(zone).Zone()
	return time.Duration(seconds) * time.Second
}

func (s *Source) takeOffset(offset time.Duration, at time.Time) {
	s.dating.Ahead = 0
	local := offsetOf(s.engine.zone, at)
	change := offset - s.zone.Offset
	switch {
	case s.zone.Known && change.Abs() == time.Hour: // summer time, so the printed times have moved too
		s.setZone(state.Zone{Known: true, Clock: s.zone.Clock + change, Offset: offset})
	case offset == local:
		s.setZone(state.Zone{})
	case s.zone.Known:
		s.setZone(state.Zone{Known: true, Clock: s.zone.Clock, Offset: offset})
	default:
		s.setZone(state.Zone{Known: true, Clock: local, Offset: offset})
	}
}

// ruleOutFuture drops a zone in which a line would be from after it was written. UTC, as containers have it, is next in line.
func (s *Source) ruleOutFuture(wall, written time.Time) {
	const drift, widest = 10 * time.Minute, 26 * time.Hour
	aheadIn := func(zone *time.Location) time.Duration { return wall.Sub(written) - offsetOf(zone, written) }
	if ahead := aheadIn(s.Zone()); ahead < drift || ahead > widest {
		return
	}
	s.setZone(state.Zone{})
	switch {
	case aheadIn(s.engine.zone) < drift:
	case aheadIn(time.UTC) < drift:
		s.takeOffset(0, written)
	default:
		s.dating.Ahead = aheadIn(s.engine.zone)
	}
}

// lastTime returns the last time with no zone that vLLM or a wrapper printed in text. If a wrapper gave that line
// an exact time too, that is at.
func (e *Engine) lastTime(text []byte) (printed stamp.Stamp, at time.Time, ok bool) {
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

func (e *Engine) warnOfZone(source string, offset time.Duration) {
	if e.warnedZone {
		return
	}
	e.warnedZone = true
	e.settings.Logger.Warn("A log seems to be in another zone than `timezone` says, so its spans and events bear the wrong time. "+
		"Remove `timezone`, and each log's own zone is found.",
		zap.String("source", source), zap.Stringer("timezone", e.zone), zap.Duration("offset_from_utc", offset))
}
