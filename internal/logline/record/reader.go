package record

import (
	"slices"

	"github.com/otelcol-vllm/otelcol-vllm/internal/logline/envelope"
	"github.com/otelcol-vllm/otelcol-vllm/internal/text/scan"
)

// Dialect is what a Reader must know of a program's messages to tell where they begin and end.
type Dialect interface {
	// BeginsMessage reports whether text that looks like a header's next field is the message.
	BeginsMessage(text scan.Text) bool
	// IsSingle reports whether text is plainly one message, with no other glued to it.
	IsSingle(text scan.Text, format Format) bool
	// IDEnd returns where an id that a client chose ends in text, or 0 if there is none.
	IDEnd(text scan.Text) int
	// IsQuotedTail reports whether text is the end of a client's quoted text whose start is missing.
	IsQuotedTail(text scan.Text) bool
	// MayRecur reports whether a message is often printed twice at the same time.
	MayRecur(text scan.Text) bool
}

// Reader yields the records of one line after another.
type Reader struct {
	Dialect Dialect `json:"-"`
	// SawHeaderInID is set for good once a client has put a header into a request id.
	SawHeaderInID bool

	// The line in hand.
	rest      scan.Text
	framed    bool
	continued bool
	first     bool
	searched  bool
	manager   bool
	// ends counts the searches for a record's end, and searchedBytes what they went through.
	ends, searchedBytes int
	position            Position

	scratch []byte
	prefix  Prefix
	recent  recentHeaders
}

// Reset starts on a line, whose bytes the reader may change.
func (r *Reader) Reset(line *envelope.Line) {
	r.rest = line.Text.TrimEnd()
	r.framed = line.Framed
	r.continued = line.Text.HasSuffix("\r")
	r.position = line.Position
	r.first = true
	r.searched = false
	r.manager = line.Manager
	r.ends = 0
	r.searchedBytes = 0
}

// More reports whether the line holds another record.
func (r *Reader) More() bool { return r.first || len(r.rest) > 0 }

// Next fills rec with the line's next record. A blank line holds one blank record.
func (r *Reader) Next(rec *Record) {
	*rec = Record{Position: r.position}
	r.first = false
	if r.manager {
		rec.Text = r.rest
		r.rest = nil
		return
	}
	if t, ok := r.usualHeader(r.rest, rec); ok {
		r.takeText(t, rec)
	} else {
		r.next(rec)
	}
	text := rec.Text[rec.Text.SpacesFrom(0):]
	if text.HasPrefix("s") && text.HasPrefix(envelope.ManagerPrefix) { // anyone can print that
		rec.Text = text[:len(envelope.ManagerPrefix)].TrimEnd()
	}
}

func (r *Reader) next(rec *Record) {
	for {
		t := r.stripPrefixes(r.rest, rec)
		if t.HasPrefix("{") && r.json(t, rec) {
			return
		}
		r.takeText(r.parseHeader(t, rec), rec)
		// VLLM_LOGGING_PREFIX and unknown wrappers leave a scrap between the process and the header.
		if rec.Format != Bare || len(r.rest) == 0 || !isScrap(rec.Text) {
			return
		}
		rec.Context.find(rec.Text)
	}
}

// takeText gives rec as much of t as comes before the next record.
func (r *Reader) takeText(t scan.Text, rec *Record) {
	end := r.endAfterUngluing(t, rec)
	if end == len(t) {
		rec.Text = stripRaySuffix(t)
		rec.Continued = r.continued
		r.rest = nil
		return
	}
	rec.Text = stripRaySuffix(t[:end].TrimEnd())
	r.rest = t[end:]
	r.rest.Skip("\r")
	rec.Continued = r.continued && len(r.rest) == 0
}

// endAfterUngluing is end, but first breaks up the tracebacks in a line that is plainly a paste's, once.
func (r *Reader) endAfterUngluing(t scan.Text, rec *Record) int {
	end := r.end(t, rec)
	ordinary := end == len(t) && rec.Format != Bare
	if ordinary || r.searched || r.framed {
		return end
	}
	r.searched = true
	if breakTracebacks(t) {
		return r.end(t, rec)
	}
	return end
}

// isScrap tells a prefix from a progress bar or the end of a traceback.
func isScrap(t scan.Text) bool {
	signs := []string{"%|", "% Completed", "Error", "Interrupt", tracebackStart, `File "`, "above exception"}
	return !slices.ContainsFunc(signs, t.Contains)
}
