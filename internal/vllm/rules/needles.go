package rules

import (
	"regexp/syntax"
	"slices"
)

// mostSpellings bounds the texts that a part of a pattern is written out to.
const mostSpellings = 16

// needles returns literals of which every match holds at least one, or nil if it finds none.
func needles(tree *syntax.Regexp) []string {
	switch tree.Op {
	case syntax.OpLiteral:
		return spellings(tree)
	case syntax.OpCapture, syntax.OpPlus:
		return needles(tree.Sub[0])
	case syntax.OpConcat:
		return needlesOfSequence(tree.Sub)
	case syntax.OpAlternate:
		return ofEachChoice(tree, needles)
	}
	return nil
}

// needlesOfSequence joins neighbours where it can. The parser turns `HIP error|HIP out` into
// `HIP (error|out)`, and either part alone is in many more texts.
func needlesOfSequence(parts []*syntax.Regexp) []string {
	var best, run []string
	for _, part := range parts {
		texts := spellings(part)
		if longer := joined(run, texts); longer != nil {
			texts = longer
		}
		run = texts
		best = better(best, better(needles(part), run))
	}
	return best
}

// better returns the needles that fewer texts will hold. More than a few letters add little.
func better(a, b []string) []string {
	const enough = 2 * needleBytes
	if min(shortest(b), enough) > shortest(a) {
		return b
	}
	return a
}

// spellings returns all the texts that an expression can match, or nil if they are many.
func spellings(tree *syntax.Regexp) []string {
	switch tree.Op {
	case syntax.OpLiteral:
		if tree.Flags&syntax.FoldCase == 0 {
			return []string{string(tree.Rune)}
		}
	case syntax.OpEmptyMatch, syntax.OpWordBoundary, syntax.OpBeginLine, syntax.OpEndLine:
		return []string{""}
	case syntax.OpCapture:
		return spellings(tree.Sub[0])
	case syntax.OpAlternate:
		return ofEachChoice(tree, spellings)
	case syntax.OpConcat:
		texts := []string{""}
		for _, part := range tree.Sub {
			texts = joined(texts, spellings(part))
		}
		return texts
	}
	return nil
}

// ofEachChoice gathers what find returns for the choices, or nil if it returns that for one.
func ofEachChoice(tree *syntax.Regexp, find func(*syntax.Regexp) []string) []string {
	var all []string
	for _, choice := range tree.Sub {
		found := find(choice)
		if found == nil {
			return nil
		}
		all = append(all, found...)
	}
	return all
}

// joined returns each head followed by each tail, or nil if those are none or many.
func joined(heads, tails []string) []string {
	if len(heads)*len(tails) > mostSpellings {
		return nil
	}
	var texts []string
	for _, head := range heads {
		for _, tail := range tails {
			texts = append(texts, head+tail)
		}
	}
	return texts
}

func shortest(words []string) int {
	if len(words) == 0 {
		return 0
	}
	return len(slices.MinFunc(words, func(a, b string) int { return len(a) - len(b) }))
}
