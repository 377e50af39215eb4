// Package stamp reads the times that logs print, and supplies the year and zone that they leave out.
package stamp

import (
	"math"
	"strings"
	"time"

	"github.com/otelcol-vllm/otelcol-vllm/internal/text/scan"
)

// Stamp is a time as it was printed. The zero Stamp is no time at all.
type Stamp struct {
	Nano                             int32
	Year                             int16 // 0 where none was printed
	Offset                           int16 // minutes east of UTC, if Zoned
	Month, Day, Hour, Minute, Second uint8
	Digits                           uint8 // of the fraction of a second
	Zoned                            bool
}

// OTLP counts nanoseconds since 1970 in 63 bits.
const firstYear, lastYear = 1971, 2200

// Valid reports whether a time was printed.
func (s Stamp) Valid() bool { return s.Month != 0 }

// Of returns the stamp of an instant, or no stamp if OTLP cannot hold it.
func Of(t time.Time) Stamp {
	t = t.UTC()
	year, month, day := t.Date()
	if year < firstYear || year > lastYear {
		return Stamp{}
	}
	hour, minute, second := t.Clock()
	s := Stamp{
		Year: int16(year), Month: uint8(month), Day: uint8(day), Zoned: true,
		Hour: uint8(hour), Minute: uint8(minute), Second: uint8(second), Nano: int32(t.Nanosecond()),
	}
	if s.Nano != 0 {
		s.Digits = 9
	}
	return s
}

// Short consumes vLLM's own form:
//
//	03-14 09:26:53
func Short(t *scan.Text) (s Stamp, ok bool) {
	rest := *t
	if len(rest) < dateBytes || !s.date((*[dateBytes]byte)(rest), '-') {
		return Stamp{}, false
	}
	rest = rest[dateBytes:]
	if !rest.Spaces() {
		return Stamp{}, false
	}
	n := s.clock(rest)
	if n == 0 {
		return Stamp{}, false
	}
	*t = rest[n:]
	return s, true
}

// ISO consumes a date with its year, and a zone if there is one:
//
//	2026-03-14T09:26:53.120456789Z
//	2026-03-14 09:26:53,120
func ISO(t *scan.Text) (s Stamp, ok bool) {
	const clockAt = len("2026-03-14T")
	b := *t
	if len(b) <= clockAt || !either(b[4], '-', '/') || !either(b[clockAt-1], 'T', ' ') {
		return Stamp{}, false
	}
	century, year := pair(b[0], b[1]), pair(b[2], b[3])
	s.Year = int16(century)*100 + int16(year)
	if year > 99 || s.Year < firstYear || s.Year > lastYear || !s.date((*[dateBytes]byte)(b[len("2026-"):]), b[4]) {
		return Stamp{}, false
	}
	n := s.clock(b[clockAt:])
	if n == 0 {
		return Stamp{}, false
	}
	*t = b[clockAt+n:]
	s.zone(t)
	return s, true
}

// Syslog consumes the traditional form:
//
//	Mar  4 09:26:53
func Syslog(t *scan.Text) (Stamp, bool) {
	if len(*t) < len("Mar 4 09:26:53") || (*t)[3] != ' ' {
		return Stamp{}, false
	}
	month := strings.Index("Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec ", string((*t)[:4]))
	rest := (*t)[3:]
	rest.Spaces()
	day, ok := rest.Int()
	s := Stamp{Month: uint8(month/4 + 1), Day: uint8(day)}
	if month < 0 || !ok || day > 31 || !s.realDate() || !rest.Spaces() {
		return Stamp{}, false
	}
	n := s.clock(rest)
	if n == 0 {
		return Stamp{}, false
	}
	*t = rest[n:]
	return s, true
}

// Epoch consumes seconds, milliseconds, microseconds or nanoseconds since 1970,
// which it tells apart by their number of digits.
func Epoch(t *scan.Text) (Stamp, bool) {
	const secondDigits = 10
	rest := *t
	digits := rest.While(scan.IsDigit)
	if len(digits) < secondDigits || (len(digits)-secondDigits)%3 != 0 {
		return Stamp{}, false
	}
	whole, fraction := digits[:secondDigits], digits[secondDigits:]
	if len(fraction) == 0 && rest.Skip(".") {
		fraction = rest.While(scan.IsDigit)
	}
	seconds, _ := whole.Int()
	s := Of(time.Unix(int64(seconds), 0))
	if !s.Valid() {
		return Stamp{}, false
	}
	s.fraction(fraction)
	*t = rest
	return s, true
}

func either(c, one, other byte) bool { return c == one || c == other }

// pair returns the number that two digits spell, and one too large for any field if they are not digits.
func pair(tens, ones byte) uint8 {
	if !scan.IsDigit(tens) || !scan.IsDigit(ones) {
		return math.MaxUint8
	}
	return (tens-'0')*10 + ones - '0'
}

const dateBytes = len("03-14")

func (s *Stamp) date(b *[dateBytes]byte, separator byte) bool {
	s.Month, s.Day = pair(b[0], b[1]), pair(b[3], b[4])
	return b[2] == separator && s.realDate()
}

var daysIn = [13]uint8{0, 31, 29, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31}

func (s *Stamp) realDate() bool { return s.Month <= 12 && s.Day >= 1 && s.Day <= daysIn[s.Month] }

// clock returns the length of the time of day with which b begins, or 0.
func (s *Stamp) clock(b scan.Text) int {
	const n = len("09:26:53")
	if len(b) < n || b[2] != ':' || b[5] != ':' {
		return 0
	}
	s.Hour, s.Minute, s.Second = pair(b[0], b[1]), pair(b[3], b[4]), pair(b[6], b[7])
	if s.Hour > 23 || s.Minute > 59 || s.Second > 60 {
		return 0
	}
	if len(b) > n+1 && either(b[n], '.', ',') && scan.IsDigit(b[n+1]) {
		return n + 1 + s.fraction(b[n+1:])
	}
	return n
}

// fraction returns the number of digits with which b begins.
func (s *Stamp) fraction(b scan.Text) int {
	const kept = 9
	nano, n := int32(0), 0
	for _, c := range b.Head(kept) {
		if !scan.IsDigit(c) {
			break
		}
		nano = nano*10 + int32(c-'0')
		n++
	}
	for range kept - n {
		nano *= 10
	}
	s.Nano, s.Digits = nano, uint8(n)
	for n < len(b) && scan.IsDigit(b[n]) {
		n++
	}
	return n
}

func (s *Stamp) zone(t *scan.Text) {
	if t.Skip("Z") || t.Skip(" UTC") {
		s.Zoned = true
		return
	}
	b := *t
	b.Skip(" ")
	west := b.HasPrefix("-")
	if !b.SkipAny("+", "-") || len(b) < len("0000") {
		return
	}
	hours := pair(b[0], b[1])
	b = b[2:]
	b.Skip(":")
	if len(b) < 2 {
		return
	}
	minutes := pair(b[0], b[1])
	if hours > 23 || minutes > 59 {
		return
	}
	s.Zoned, s.Offset = true, int16(hours)*60+int16(minutes)
	if west {
		s.Offset = -s.Offset
	}
	*t = b[2:]
}
