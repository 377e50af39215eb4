package vllmconnector

import (
	"maps"
	"slices"
	"strings"
)

// lookup finds the few writers that a description may be of, without a look at the others.
// It groups them by the names of their attributes, since a missing attribute rules out nothing.
type lookup map[string]*group

// group holds the writers whose descriptions have the same names, by each attribute.
type group struct {
	// sample is the description of one that it has held.
	sample description
	size   int
	having map[pair]writerSet
}

type (
	pair      struct{ name, value string }
	writerSet map[*writer]struct{}
)

func (d description) names() string {
	return strings.Join(slices.Sorted(maps.Keys(d.attrs)), "\x00")
}

// originPair stands for the origin, which every description has.
func (d description) originPair() pair { return pair{value: d.origin.String()} }

func (d description) pairs() []pair {
	pairs := append(make([]pair, 0, 1+len(d.attrs)), d.originPair())
	for name, value := range d.attrs {
		pairs = append(pairs, pair{name, value})
	}
	return pairs
}

func (l lookup) add(w *writer) {
	names := w.description.names()
	g := l[names]
	if g == nil {
		g = &group{sample: w.description, having: map[pair]writerSet{}}
		l[names] = g
	}
	g.size++
	for _, p := range w.description.pairs() {
		if g.having[p] == nil {
			g.having[p] = writerSet{}
		}
		g.having[p][w] = struct{}{}
	}
}

// remove must come before the writer's description changes.
func (l lookup) remove(w *writer) {
	names := w.description.names()
	g := l[names]
	for _, p := range w.description.pairs() {
		delete(g.having[p], w)
		if len(g.having[p]) == 0 {
			delete(g.having, p)
		}
	}
	g.size--
	if g.size == 0 {
		delete(l, names)
	}
}

// candidates returns at least the writers for which sameWriter holds.
func (l lookup) candidates(d description) []*writer {
	var found []*writer
	for _, g := range l {
		fewest := g.having[d.originPair()]
		for name, value := range d.attrs {
			alike := g.having[pair{name, value}]
			if len(alike) < len(fewest) && mustAgree(d, g.sample, name) {
				fewest = alike
			}
		}
		found = slices.AppendSeq(found, maps.Keys(fewest))
	}
	return found
}

// mustAgree reports whether two descriptions are of two writers if an attribute of the first has another value in the second.
// It goes only by which attributes they have.
func mustAgree(a, b description, name string) bool {
	inPod := a.isPod() || b.isPod()
	if b.attrs[name] == "" || inPod && slices.Contains(perRun, name) {
		return false
	}
	mayBeOnePod := a.attrs[podUID] != "" && b.attrs[podUID] != ""
	return !mayBeOnePod || slices.Contains(naming, name)
}
