// Package wording tells a program's own words from those that it only repeats.
//
// It knows which words stand side by side in the messages of Python, PyTorch, vLLM and their libraries.
package wording

import (
	_ "embed" // for the table
	"iter"
	"strings"

	"github.com/cespare/xxhash/v2"
)

// table is a Bloom filter, so it holds no text and needs no loading. `make wording` writes it.
//
//go:embed table.bin
var table string

// With these, about one unknown entry in 2,000 is taken for a known one.
const (
	bitsPerEntry   = 16
	probesPerEntry = 11
)

// pair is the entry for two terms side by side. A term alone is its own entry.
func pair(first, second string) string { return first + " " + second }

// ending is the entry for a pair that ends a clause, or comes just before a value.
func ending(first, second string) string { return pair(first, second) + "$" }

// opening is the entry for the first three terms of a clause. One that has fewer is filled up with blanks.
func opening(terms []string) string {
	first := [...]string{blank, blank, blank}
	copy(first[:], terms)
	return "^" + strings.Join(first[:], " ")
}

// probes yields an entry's bits in a table of so many bytes.
func probes(entry string, size int) iter.Seq[uint64] {
	return func(yield func(uint64) bool) {
		hash := xxhash.Sum64String(entry)
		bit, step := hash>>32, hash&0xffffffff
		for range probesPerEntry {
			if !yield(bit % uint64(8*size)) {
				return
			}
			bit += step
		}
	}
}

func knows(entry string) bool {
	for bit := range probes(entry, len(table)) {
		if table[bit/8]&(1<<(bit%8)) == 0 {
			return false
		}
	}
	return true
}

// IsWord reports whether some message has the word.
func IsWord(word string) bool { return knows(strings.ToLower(word)) }

// IsPair reports whether some message has the two words side by side.
func IsPair(first, second string) bool { return knows(strings.ToLower(pair(first, second))) }

// Entries is a table in the making.
type Entries map[string]bool

// Add takes one message, with a Hole for each value that the program fills in.
func (e Entries) Add(message string) {
	pieces := split(message)
	terms := make([]string, len(pieces))
	for i, p := range pieces {
		terms[i] = p.term
		if p.fillsBlank() || strings.Contains(p.term, Hole) {
			terms[i] = blank
		}
	}
	for i, term := range terms {
		e[term] = true
		if pieces[i].opensClause {
			e[opening(terms[i:])] = true
		}
		if i == 0 {
			continue
		}
		e[pair(terms[i-1], term)] = true
		if i+1 == len(terms) || terms[i+1] == blank || pieces[i+1].opensClause {
			e[ending(terms[i-1], term)] = true
		}
	}
}

// Table returns the content of table.bin.
func (e Entries) Table() []byte {
	bits := make([]byte, len(e)*bitsPerEntry/8)
	for entry := range e {
		for bit := range probes(entry, len(bits)) {
			bits[bit/8] |= 1 << (bit % 8)
		}
	}
	return bits
}
