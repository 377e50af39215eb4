// Package paste finds the errors at the end of a log, or in a piece of one that a person has pasted.
//
// The engine believes only what proves a death. A paste seldom has that, and may be fenced, quoted or wrapped.
package paste

import (
	"bytes"
	"slices"
	"strings"

	"github.com/otelcol-vllm/otelcol-vllm/internal/logline/envelope"
)

const (
	mostLines = 1024
	lineBytes = 4096
	// A paste that has lost its newlines is a few long lines.
	firstLines     = 16
	firstLineBytes = 64 << 10
)

// Tail keeps the last lines of a log.
type Tail struct {
	ring  []keptLine
	count int
}

type keptLine struct {
	text     []byte
	position envelope.Position
}

// line is a line without what was put around it.
type line struct {
	text     string
	position envelope.Position
}

// Add copies a line.
func (t *Tail) Add(text []byte, position envelope.Position) {
	if t.count < mostLines {
		t.ring = append(t.ring, keptLine{})
	}
	room := lineBytes
	if t.count < firstLines {
		room = firstLineBytes
	}
	kept := &t.ring[t.count%mostLines]
	kept.text = append(kept.text[:0], text[:min(len(text), room)]...)
	kept.position = position
	t.count++
}

// isShort reports whether the log is so short that any error in it is what it was pasted for.
func (t *Tail) isShort() bool {
	const most = 100
	return t.count <= most
}

func (t *Tail) isWhole() bool { return t.count <= mostLines }

func (t *Tail) kept() []keptLine {
	if t.isWhole() {
		return t.ring
	}
	oldest := t.count % mostLines
	return slices.Concat(t.ring[oldest:], t.ring[:oldest])
}

func (t *Tail) contains(word string) bool {
	return slices.ContainsFunc(t.kept(), func(l keptLine) bool { return bytes.Contains(l.text, []byte(word)) })
}

func (t *Tail) lines() []line {
	var lines []line
	for _, kept := range t.kept() {
		lines = append(lines, line{text: strings.TrimSuffix(string(kept.text), "\r"), position: kept.position})
	}
	return lines
}
