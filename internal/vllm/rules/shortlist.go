package rules

import (
	"slices"
	"sync"

	"github.com/coregx/ahocorasick"
)

// needleBytes is how much of a needle is searched for. The search's table has a row for each byte.
const needleBytes = 8

// shortlist returns, in their order, the few entries of a list that can match a text.
// It passes over the text once, so a thousand entries cost about what ten do.
type shortlist[T any] func(text string) []T

// newShortlist takes the literals of which a text must hold one for an entry to match. An entry with none is always listed.
// The table is built when it is first needed.
func newShortlist[T any](entries []T, needlesOf func(T) []string) shortlist[T] {
	table := sync.OnceValue(func() *needleTable {
		var needles [][]string
		for _, entry := range entries {
			needles = append(needles, needlesOf(entry))
		}
		return newNeedleTable(needles)
	})
	return func(text string) []T {
		var listed []T
		for _, i := range table().entriesFor(text) {
			listed = append(listed, entries[i])
		}
		return listed
	}
}

// needleTable knows entries by their places in the list.
type needleTable struct {
	// search is nil if no entry has a needle.
	search *ahocorasick.Automaton
	// owners has the entries of each of the search's patterns.
	owners [][]int
	always []int
}

func newNeedleTable(needlesByEntry [][]string) *needleTable {
	t := &needleTable{}
	var patterns []string
	places := map[string]int{}
	for entry, needles := range needlesByEntry {
		if len(needles) == 0 {
			t.always = append(t.always, entry)
		}
		for _, needle := range needles {
			ending := string(folded(needle[max(0, len(needle)-needleBytes):])) // many begin alike, with an exception's type
			place, known := places[ending]
			if !known {
				place = len(patterns)
				places[ending] = place
				patterns = append(patterns, ending)
				t.owners = append(t.owners, nil)
			}
			t.owners[place] = append(t.owners[place], entry)
		}
	}
	t.search, _ = ahocorasick.NewBuilder().AddStrings(patterns).Build() // it fails only for want of a pattern
	return t
}

func (t *needleTable) entriesFor(text string) []int {
	if t.search == nil {
		return t.always
	}
	entries := slices.Clone(t.always)
	for _, found := range t.search.FindAllOverlapping(folded(text)) {
		entries = append(entries, t.owners[found.PatternID]...)
	}
	slices.Sort(entries)
	return slices.Compact(entries)
}

// folded leaves a text 31 different bytes, in which the letters stay apart. The table's rows are then a quarter as long.
func folded(text string) []byte {
	bytes := []byte(text)
	for i, c := range bytes {
		bytes[i] = min(c%32, 30)
	}
	return bytes
}

// needlesOfAny returns literals of which a subject holds one if any of the matches holds, or nil if there are no such.
func needlesOfAny(matches []*Match) []string {
	var all []string
	for _, match := range matches {
		var best []string
		for _, pattern := range match.patterns() {
			best = better(best, pattern.needles)
		}
		if best == nil {
			return nil
		}
		all = append(all, best...)
	}
	return all
}
