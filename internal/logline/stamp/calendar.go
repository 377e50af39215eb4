package stamp

import (
	"time"
)

const (
	day = 24 * time.Hour
	// A record within this of the one before is in the same stretch of log, whatever the file's age says.
	sameStretch = 31 * day
	// A header in an unknown zone can be ahead of the file's own time.
	zoneSlack = 2 * day
	// Processes that share a log write out of order by up to this much.
	disorder = time.Minute
)

// Calendar turns one log's stamps into instants.
type Calendar struct {
	Last time.Time
	// ExtraDay is set once 29 February has followed on in a year that was
	// guessed to have none. The days after it move too, so durations hold.
	ExtraDay bool
	// Guessed is set while the year comes from the file's age.
	Guessed bool

	// latest is the stamp that was resolved last, and hourStart when its hour began.
	latest    Stamp
	hourStart int64
}

// Resolve returns the instant of s. The file was last written at written.
func (c *Calendar) Resolve(s Stamp, zone *time.Location, written time.Time) time.Time {
	if s == c.latest {
		return c.Last
	}
	sameHour := s.inHourOf(&c.latest)
	c.latest = s
	into := int64(s.Minute)*60 + int64(s.Second)
	if !sameHour || c.hourStart+into < c.Last.Unix()-int64(disorder/time.Second) {
		c.hourStart = c.locate(s, zone, written).Unix() - into
	}
	c.Last = time.Unix(c.hourStart+into, int64(s.Nano)).UTC()
	return c.Last
}

func (s *Stamp) inHourOf(other *Stamp) bool {
	sameDay := s.Year == other.Year && s.Month == other.Month && s.Day == other.Day
	return sameDay && s.Hour == other.Hour && s.Zoned == other.Zoned && s.Offset == other.Offset
}

func (c *Calendar) locate(s Stamp, zone *time.Location, written time.Time) time.Time {
	if s.Zoned {
		zone = time.FixedZone("", int(s.Offset)*60)
	}
	// A line with a year among those without, such as Ray's, must not move the clock by a year.
	if s.Year == 0 || c.Guessed {
		if t, ok := c.nearLast(s, zone); ok {
			return c.disambiguate(t, written)
		}
	}
	c.ExtraDay, c.Guessed = false, s.Year == 0
	if !c.Guessed {
		return c.disambiguate(s.in(int(s.Year), zone), written)
	}
	for year := written.Year() + 1; ; year-- {
		t := s.in(year, zone)
		fits := t.Day() == int(s.Day) && t.Before(written.Add(zoneSlack))
		if fits || year <= firstYear {
			return c.disambiguate(t, written)
		}
	}
}

func (s Stamp) in(year int, zone *time.Location) time.Time {
	return time.Date(year, time.Month(s.Month), int(s.Day), int(s.Hour), int(s.Minute), int(s.Second), 0, zone)
}

// nearLast finds the year in which s is in the same stretch of log as the record before.
func (c *Calendar) nearLast(s Stamp, zone *time.Location) (time.Time, bool) {
	leapDay := s.Month == 2 && s.Day == 29
	for year := c.Last.Year() - 1; year <= c.Last.Year()+1 && !c.Last.IsZero(); year++ {
		t := s.in(year, zone)
		if t.Sub(c.Last).Abs() > sameStretch {
			continue
		}
		if leapDay && t.Day() != 29 {
			c.ExtraDay = true
		} else if c.ExtraDay && s.Month > 2 && year == c.Last.Year() {
			t = t.Add(day)
		}
		return t, true
	}
	return time.Time{}, false
}

// disambiguate picks between the two readings of the hour that repeats when
// summer time ends: the first, unless the log has already passed it.
func (c *Calendar) disambiguate(t, written time.Time) time.Time {
	first, second := t, t
	if before := t.Add(-time.Hour); before.Hour() == t.Hour() {
		first = before
	} else if after := t.Add(time.Hour); after.Hour() == t.Hour() {
		second = after
	}
	writtenInSecond := c.Last.IsZero() && written.Sub(second).Abs() < disorder
	if writtenInSecond || first.Before(c.Last.Add(-disorder)) {
		return second
	}
	return first
}
