package wording

import (
	"slices"
	"strings"

	"github.com/otelcol-vllm/otelcol-vllm/internal/memo"
)

// The fewest words that a run needs in order to stay. Ordinary prose has many short runs by chance.
const (
	// A run that opens as some message does needs few.
	fewestAtStart  = 2
	fewestInClause = 3
	// Any other needs more, and most if the text does not begin with it.
	fewestUnopened = 5
	fewestAnywhere = 8
)

// measures are the words after which a message may end in a figure. After any other, the figure may be an answer or a PIN.
var measures = strings.Fields(`
	address allocate axis block blocks bytes capacity code column count device dim dimension engine errno exitcode expected
	gpu index len length limit line max maximum min minimum offset pid port position process rank returncode shape signal
	size sizes status stride timeout tokens torch.size version worker`)

// Keep returns a text with a Hole in place of all that is not known to be a program's own wording.
// The vouched words are those of a rule that the text matched, and count as known beside each other.
func Keep(text, vouched string) string {
	m := message{text: text, pieces: split(text), vouched: termsOf(vouched)}
	m.stays = make([]bool, len(m.pieces))
	for first := 0; first < len(m.pieces); {
		r := m.runFrom(first)
		first += len(r.terms)
		r = m.trimmed(r)
		if m.isProgramWording(r) {
			m.keep(r)
		}
	}
	return m.String()
}

var termsOf = memo.Of(256, func(text string) map[string]bool {
	terms := map[string]bool{}
	for _, p := range split(text) {
		terms[p.term] = true
	}
	return terms
})

// message is a text that is being judged.
type message struct {
	text    string
	pieces  []piece
	vouched map[string]bool
	stays   []bool
}

// run is a stretch of pieces in which each is known to follow the one before.
type run struct {
	first int
	// terms has each piece's own term, or blank where the piece fills one.
	terms []string
}

func (m *message) runFrom(first int) run {
	r := run{first: first, terms: []string{blank}}
	if p := m.pieces[first]; p.kind == word || !p.fillsBlank() && m.isTerm(p) {
		r.terms[0] = p.term
	}
	for _, p := range m.pieces[first+1:] {
		term, ok := m.follows(r.terms[len(r.terms)-1], p)
		if !ok {
			break
		}
		r.terms = append(r.terms, term)
	}
	return r
}

func (m *message) isTerm(p piece) bool { return m.vouched[p.term] || knows(p.term) }

// follows reports whether a piece can come after a term, and as which term.
func (m *message) follows(before string, p piece) (string, bool) {
	afterVouched := before == blank || m.vouched[before]
	switch {
	case p.fillsBlank():
	case knows(pair(before, p.term)) && m.isTerm(p), afterVouched && m.vouched[p.term]:
		return p.term, true
	case p.kind == word:
		return "", false
	}
	return blank, afterVouched || m.isName(p) || knows(pair(before, blank))
}

func (m *message) isName(p piece) bool { return p.kind == name || isCode(p.term) && knows(p.term) }

// trimmed takes words off the end of a run that breaks off, back to where some message ends or has a value.
// What a program repeats begins with common words, which may fit by chance.
func (m *message) trimmed(r run) run {
	if r.first+len(r.terms) == len(m.pieces) {
		return r
	}
	for n := len(r.terms); n > 1; n-- {
		before, last := r.terms[n-2], r.terms[n-1]
		if last == blank || m.vouched[last] || knows(ending(before, last)) {
			break
		}
		r.terms = r.terms[:n-1]
	}
	return r
}

func (m *message) isProgramWording(r run) bool {
	words, vouched := 0, 0
	for i, term := range r.terms {
		if term != blank || m.isName(m.pieces[r.first+i]) {
			words++
		}
		if m.vouched[term] {
			vouched++
		}
	}
	head := m.pieces[r.first]
	if len(r.terms) == 1 || words == 1 {
		return r.first == 0 && m.standsAlone(r)
	}
	opens := head.opensClause && knows(opening(r.terms))
	switch {
	case r.first == 0 && opens, vouched >= fewestAtStart:
		return words >= fewestAtStart
	case opens:
		return words >= fewestInClause
	case r.first == 0:
		return words >= fewestUnopened
	}
	return words >= fewestAnywhere
}

// standsAlone reports whether a text's first word needs no second: it is a name, or a whole message such as `cancelled`.
func (m *message) standsAlone(r run) bool {
	head := m.pieces[0]
	isWhole := len(r.terms) == len(m.pieces)
	return m.isName(head) || m.vouched[head.term] || isWhole && head.kind == word && knows(opening(r.terms))
}

func (m *message) keep(r run) {
	for i, term := range r.terms {
		p := m.pieces[r.first+i]
		m.stays[r.first+i] = term != blank || m.isName(p) || m.isMeasured(r, i)
	}
}

// isMeasured reports whether a run's piece is a figure that the program worked out.
func (m *message) isMeasured(r run, i int) bool {
	at := r.first + i
	p := m.pieces[at]
	if p.kind != figure {
		isDigits := strings.Trim(p.term, "0123456789") == ""
		return isDigits && at+1 < len(m.pieces) && m.pieces[at+1].term == "bytes"
	}
	if m.isDigitGroup(at) || m.isDigitGroup(at+1) {
		return false
	}
	const longestHarmless = 2
	isWord := func(term string) bool { return term != blank }
	hasUnit := strings.ContainsAny(p.term, "xsb%")
	isFraction := strings.HasPrefix(p.term, "0.")
	if len(p.term) <= longestHarmless || hasUnit || isFraction || slices.ContainsFunc(r.terms[i:], isWord) {
		return true
	}
	return slices.ContainsFunc(r.terms[:i], m.isMeasure)
}

func (m *message) isMeasure(term string) bool {
	return slices.Contains(measures, term) || isCode(term) || m.vouched[term]
}

// isDigitGroup reports whether a figure follows another with only a space between, as in a card's or a phone's number.
func (m *message) isDigitGroup(at int) bool {
	if at == 0 || at >= len(m.pieces) {
		return false
	}
	before, p := m.pieces[at-1], m.pieces[at]
	between := m.text[before.end:p.start]
	return before.kind == figure && p.kind == figure && (between == " " || between == ") ")
}

// String puts one Hole for each stretch of pieces that do not stay.
func (m *message) String() string {
	var out strings.Builder
	written := 0
	for i, p := range m.pieces {
		switch {
		case m.stays[i]:
			out.WriteString(m.text[written:p.end])
		case i == 0 || m.stays[i-1]:
			out.WriteString(strings.TrimSuffix(m.text[written:p.start], "[") + Hole)
		}
		written = p.end
	}
	rest := m.text[written:]
	if strings.HasSuffix(out.String(), Hole) && strings.Trim(rest, ").") != "" {
		return out.String()
	}
	return out.String() + rest
}
