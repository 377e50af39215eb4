package tail

import (
	"bytes"
)

// splitter cuts text into lines, and holds the one that lacks its newline.
type splitter struct {
	Pending []byte `json:",omitzero"`
	// Skipping is set in the rest of a line that is left out.
	Skipping bool `json:",omitzero"`
}

func (s *splitter) empty() bool { return len(s.Pending) == 0 && !s.Skipping }

func (s *splitter) split(text []byte, maxBytes int, sink Sink) {
	// The first and the last line may be parts of longer ones.
	first := bytes.IndexByte(text, '\n') + 1
	last := 0
	if first > 0 { // LastIndexByte is slow on a chunk of a long line
		last = bytes.LastIndexByte(text, '\n') + 1
	}
	s.each(text[:first], maxBytes, sink)
	if !sink.Ignores(text[first:last]) {
		s.each(text[first:last], maxBytes, sink)
	}
	s.each(text[last:], maxBytes, sink)
}

func (s *splitter) each(text []byte, maxBytes int, sink Sink) {
	for len(text) > 0 {
		i := bytes.IndexByte(text, '\n')
		if i >= 0 && i <= maxBytes && s.empty() {
			sink.Line(text[:i:i], false)
			text = text[i+1:]
			continue
		}
		if i < 0 {
			s.hold(text, maxBytes, sink)
			return
		}
		s.hold(text[:i], maxBytes, sink)
		s.flush(sink)
		text = text[i+1:]
	}
}

// hold gives up on a line at the limit. Its start still names a request; its rest must never look like a line.
func (s *splitter) hold(text []byte, maxBytes int, sink Sink) {
	if s.Skipping {
		return
	}
	keep := text[:max(0, min(len(text), maxBytes-len(s.Pending)))]
	if need := len(s.Pending) + len(keep); need > cap(s.Pending) {
		// Growing fourfold leaves less garbage on the way to a line of many megabytes.
		s.Pending = append(make([]byte, 0, max(need, min(maxBytes, 4*need))), s.Pending...)
	}
	s.Pending = append(s.Pending, keep...)
	if len(keep) < len(text) {
		s.cut(sink)
	}
}

// cut gives out the line as far as it has come, and skips its rest.
func (s *splitter) cut(sink Sink) {
	if line := s.Pending; len(line) > 0 {
		*s = splitter{Skipping: true}
		sink.Line(line, true)
	}
}

// flush ends the line.
func (s *splitter) flush(sink Sink) {
	line := s.Pending
	*s = splitter{}
	if len(line) > 0 {
		sink.Line(line, false)
	}
}
