package stamp

import (
	"slices"
	"time"
)

// oddOffsets are those of the real zones that are no whole number of hours from UTC, in minutes.
var oddOffsets = []int{-570, -210, -150, 210, 270, 330, 345, 390, 525, 570, 630, 765, 825}

func isRealOffset(offset time.Duration) bool {
	if offset%time.Hour == 0 {
		return offset >= -11*time.Hour && offset <= 14*time.Hour
	}
	return slices.Contains(oddOffsets, int(offset/time.Minute))
}

// nearestOffset rounds to the step that all zones keep, and reports whether d was at most that far below or above it.
func nearestOffset(d, below, above time.Duration) (time.Duration, bool) {
	offset := d.Round(15 * time.Minute)
	return offset, d >= offset-below && d <= offset+above
}

// Wall reads the stamp as a time in UTC. Where it has no year, it gets the one that puts it nearest to an instant.
func (s Stamp) Wall(near time.Time) time.Time {
	if s.Year != 0 {
		return s.in(int(s.Year), time.UTC)
	}
	nearest := s.in(near.Year(), time.UTC)
	for _, year := range []int{near.Year() - 1, near.Year() + 1} {
		if t := s.in(year, time.UTC); t.Sub(near).Abs() < nearest.Sub(near).Abs() {
			nearest = t
		}
	}
	return nearest
}

// OffsetAt returns the offset from UTC of the real zone in which the stamp was printed just before an instant, if there is one.
func (s Stamp) OffsetAt(written time.Time) (time.Duration, bool) {
	// A traceback or a shutdown can follow the last line that has a time, and two machines' clocks differ a little.
	const lag, drift = 10 * time.Second, 3 * time.Second
	offset, near := nearestOffset(s.Wall(written).Sub(written), lag, drift)
	return offset, near && isRealOffset(offset)
}

// Align takes a time from another clock than the log's, such as Slurm's on a node whose containers are in UTC.
// If the two are a zone apart at about the time of the log's last line, it returns that time on the log's clock.
func Align(other, last time.Time) (time.Time, bool) {
	// A server answers a signal within seconds, and a busy one prints every ten.
	const answer, pause = 35 * time.Second, time.Minute
	offset, near := nearestOffset(other.Sub(last), answer, pause)
	if near && (isRealOffset(offset) || isRealOffset(-offset)) {
		return other.Add(-offset), true
	}
	return other, false
}
