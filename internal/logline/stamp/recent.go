package stamp

import "github.com/otelcol-vllm/otelcol-vllm/internal/text/scan"

// Recent reads the times of a runtime's lines, nearly all of which are in the same minute as the one before.
type Recent struct {
	text   [minuteBytes]byte
	minute Stamp
}

const minuteBytes = len("2026-03-14T09:26")

// ISO is the function of that name.
func (r *Recent) ISO(t *scan.Text) (s Stamp, ok bool) {
	const secondBytes = minuteBytes + len(":53.")
	b := *t
	if len(b) <= secondBytes {
		return ISO(t)
	}
	second := pair(b[minuteBytes+1], b[minuteBytes+2])
	usual := b[minuteBytes] == ':' && second <= 60 && b[secondBytes-1] == '.' && scan.IsDigit(b[secondBytes])
	if !usual || [minuteBytes]byte(b) != r.text || !r.minute.Valid() {
		s, ok = ISO(t)
		r.text = [minuteBytes]byte(b)
		r.minute = Stamp{Year: s.Year, Month: s.Month, Day: s.Day, Hour: s.Hour, Minute: s.Minute}
		return s, ok
	}
	s = r.minute
	s.Second = second
	*t = b[secondBytes+s.fraction(b[secondBytes:]):]
	s.zone(t)
	return s, true
}
