package envelope

import (
	"github.com/otelcol-vllm/otelcol-vllm/internal/text/scan"
)

// stern puts only bare words before a line. So a log is taken for its output only if
// the first of vLLM's lines has them, and all its lines then have as many.
//
//	chat-7f9c6d5b8-n2xkq vllm text
//	llm chat-7f9c6d5b8-n2xkq vllm text

// notStern is the Decoder's SternWords for any other log.
const notStern = -1

func (d *Decoder) stern(l *Line) {
	const mostLinesBefore = 10_000
	if l.Text.HasPrefix("\x1b") {
		l.Text = stripColour(l.Text)
	}
	if d.SternWords != 0 {
		d.cutStern(l, d.SternWords)
		return
	}
	for _, words := range []int{2, 3} {
		trial := *l
		if d.cutStern(&trial, words) && isOwnLine(trial) {
			d.SternWords = words
			*l = trial
			return
		}
	}
	if l.Text.HasPrefix("(") || isOwnLine(*l) || d.Lines > mostLinesBefore {
		d.SternWords = notStern
	}
}

// isOwnLine reports whether a line begins as one of vLLM's, uvicorn's or Python's does, perhaps behind a time.
func isOwnLine(l Line) bool {
	timestamp(&l)
	return beginsLine(l.Text) || l.Text.HasAnyPrefix("INFO:  ", "Traceback (most recent call last):")
}

// cutStern names the writer as kubectl does, with the namespace before the pod if there is one.
func (d *Decoder) cutStern(l *Line, words int) bool {
	t := l.Text
	name := append(d.sternName[:0], "pod"...) //nolint:gocritic // it becomes sternName below
	for left := words; left > 0; left-- {
		word := t.While(isKubernetesName)
		// A controller's pod has a hyphen, and a sentence's words seldom do.
		isOddPod := left == 2 && d.SternWords == 0 && !word.Contains("-")
		if len(word) == 0 || isOddPod {
			return false
		}
		if !t.Skip(" ") && !t.IsBlank() {
			return false
		}
		name = append(name, '/')
		name = append(name, word...)
	}
	d.sternName = name
	l.Server = name
	l.Text = t
	return true
}

func isKubernetesName(c byte) bool {
	return (c >= 'a' && c <= 'z') || scan.IsDigit(c) || c == '-' || c == '.'
}
