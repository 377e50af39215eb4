package scan

import "bytes"

// The compiler compares this many bytes in one step, where a call would take several times as long.
const block = 16

// Lead is a short text with which many lines begin. The zero Lead begins none.
type Lead struct {
	text []byte
	// first and last are those bytes of a text that they cover between them.
	first, last [block]byte
}

// Set copies text.
func (l *Lead) Set(text Text) {
	l.text = append(l.text[:0], text...)
	if len(text) >= block {
		l.first = [block]byte(text)
		l.last = [block]byte(text[len(text)-block:])
	}
}

// Len is the length of the text.
func (l *Lead) Len() int { return len(l.text) }

// Begins reports whether t begins with the text.
func (l *Lead) Begins(t Text) bool {
	n := len(l.text)
	if n < block || n > 2*block || n > len(t) {
		return n > 0 && bytes.HasPrefix(t, l.text)
	}
	return [block]byte(t) == l.first && [block]byte(t[n-block:n]) == l.last
}
