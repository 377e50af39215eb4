package record

import (
	"github.com/otelcol-vllm/otelcol-vllm/internal/logline/envelope"
	"github.com/otelcol-vllm/otelcol-vllm/internal/logline/stamp"
	"github.com/otelcol-vllm/otelcol-vllm/internal/text/scan"
)

// A busy server prints nearly all of its lines from one process and a few places in its code.
// Comparing a header with the recent ones costs less than half of reading it.

const timeBytes = len("03-14 09:26:53")

// recentHeaders holds the parts of the latest headers, as printed and as read.
type recentHeaders struct {
	time   [timeBytes]byte
	stamp  stamp.Stamp
	places [4]place
	oldest int
}

// place is a source location with what surrounds it, such as ` [loggers.py:123] `.
type place struct {
	scan.Lead
	fileLength, line int
}

// Usual is Reset and Next for a line that begins with an INFO header in the default format, and reports false for any other.
// The record's text is all the rest of the line: the caller must make sure that it is one message.
func (r *Reader) Usual(line *envelope.Line, rec *Record) (ok bool) {
	*rec = Record{}
	rec.Position = line.Position
	rec.Text, ok = r.usualHeader(line.Text, rec)
	return ok && !line.Manager
}

// usualHeader reads the header of an INFO record in the default format, with the latest prefix or none.
// For any other it reports false, and leaves rec as it was.
func (r *Reader) usualHeader(line scan.Text, rec *Record) (text scan.Text, ok bool) {
	const (
		uvicornLevel = "INFO:     "
		level        = "INFO "
	)
	t := line
	prefixed := r.prefix.Begins(line)
	if prefixed {
		t = line[r.prefix.Len():]
	}
	if (prefixed && !t.Skip(" ")) || len(t) <= len(level)+timeBytes {
		return nil, false
	}
	switch {
	case t.HasPrefix(uvicornLevel) && scan.IsDigit(t[len(uvicornLevel)]): // a client's address
		text = t[len(uvicornLevel):]
		rec.Format = Uvicorn
	case t.HasPrefix(level) && r.recent.readTime((*[timeBytes]byte)(t[len(level):])):
		t = t[len(level)+timeBytes:]
		p := r.recent.placeOf(t)
		// A text that begins otherwise may have a trace context or an indent.
		if p == nil || len(t) == p.Len() || !scan.IsUpper(t[p.Len()]) {
			return nil, false
		}
		text = t[p.Len():]
		rec.Format = VLLM
		rec.Stamp = r.recent.stamp
		rec.File = t[len(" [") : len(" [")+p.fileLength]
		rec.Line = p.line
	default:
		return nil, false
	}
	rec.Level = Info
	if prefixed {
		rec.Process = line[1 : 1+r.prefix.nameLength]
		rec.PID = r.prefix.pid
	}
	return text, true
}

// readTime reports whether text is a time, which is then in h.stamp.
func (h *recentHeaders) readTime(text *[timeBytes]byte) bool {
	if *text != h.time {
		h.time = *text
		printed := scan.Text(text[:])
		h.stamp, _ = stamp.Short(&printed)
	}
	return h.stamp.Valid()
}

// placeOf returns the place with which t begins, or nil.
func (h *recentHeaders) placeOf(t scan.Text) *place {
	for i := range h.places {
		if p := &h.places[i]; p.Begins(t) {
			return p
		}
	}
	file, line, n := sourceLocation(t)
	if !t.HasPrefix(" [") || !t[:n].HasSuffix(" ") {
		return nil
	}
	p := &h.places[h.oldest]
	h.oldest = (h.oldest + 1) % len(h.places)
	p.Set(t[:n])
	p.fileLength = len(file)
	p.line = line
	return p
}
