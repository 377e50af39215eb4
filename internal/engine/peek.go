package engine

import "github.com/otelcol-vllm/otelcol-vllm/internal/logline/envelope"

// peekBudget keeps a line that grows for hours, such as a progress bar, from being read again at each pause.
// A long line is read again only once a quarter of its length has been written since, so all looks together take linear time.
type peekBudget struct {
	// owed is how many bytes must yet be written.
	owed int
	// pending is the length of the latest line that lacked its newline.
	pending int
}

func (b *peekBudget) wrote(n int) { b.owed = max(0, b.owed-n) }

// grew notes the length of a line that lacks its newline.
func (b *peekBudget) grew(length int) {
	if length >= b.pending {
		b.wrote(length - b.pending)
	} else {
		b.wrote(length)
	}
	b.pending = length
}

// allows reports whether this many bytes may be read again.
func (b *peekBudget) allows(size int) bool {
	const short, share = 16 << 10, 4
	if size <= short {
		return true
	}
	if b.owed > 0 {
		return false
	}
	b.owed = size / share
	return true
}

// Peek converts what is certain in a line that still lacks its newline. The line comes again once it has one.
func (s *Source) Peek(text []byte, stderr bool) {
	s.budget.grew(len(text))
	if !s.budget.allows(len(text) + s.Decoder.Held()) {
		return
	}
	line := envelope.Line{Text: text, Stderr: stderr}
	if s.Decoder.Peek(&s.engine.shared.Envelope, &line) {
		s.Router.Peek(&line)
	}
}

// peekAtPieces is Peek for the lines whose last piece has not come.
func (s *Source) peekAtPieces() {
	if !s.budget.allows(s.Decoder.Held()) {
		return
	}
	for _, line := range s.Decoder.Unfinished() {
		s.Router.Peek(&line)
	}
}
