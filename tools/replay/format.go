package main

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"
	"time"
	"unicode"
)

const (
	modelKey = "gen_ai.request.model"
	// width is where prose is wrapped.
	width = 110
)

// stamp leaves out the year, which most vLLM logs do not state.
func stamp(t time.Time) string { return t.Local().Format("01-02 15:04:05") }

func duration(d time.Duration) string {
	if d >= time.Minute {
		return d.Round(time.Second).String()
	}
	return number(d.Seconds()) + "s"
}

// number prints up to three decimals, and commas between thousands.
func number(v float64) string {
	text := strconv.FormatFloat(math.Round(v*1000)/1000, 'f', -1, 64)
	end := strings.IndexByte(text+".", '.')
	for i := end - 3; i > 0 && text[i-1] != '-'; i -= 3 {
		text = text[:i] + "," + text[i:]
	}
	return text
}

func plural(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return number(float64(n)) + " " + noun
}

// printable keeps text that a client chose from steering the terminal.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, text)
}

// wrap breaks text into lines between words, and starts all but the first with indent.
func wrap(text, indent string) string {
	var b strings.Builder
	column := len(indent)
	for i, word := range strings.Fields(printable(text)) {
		if i > 0 && column+len(word) >= width {
			b.WriteString("\n" + indent)
			column = len(indent)
		} else if i > 0 {
			b.WriteByte(' ')
			column++
		}
		b.WriteString(word)
		column += len(word)
	}
	return b.String()
}

func newTable(w io.Writer) *tabwriter.Writer { return tabwriter.NewWriter(w, 0, 0, 2, ' ', 0) }

// tally counts things by name.
type tally map[string]int

func (t *tally) add(name string) int {
	if *t == nil {
		*t = tally{}
	}
	(*t)[name]++
	return (*t)[name]
}

func (t tally) total() int {
	sum := 0
	for _, n := range t {
		sum += n
	}
	return sum
}

// list names the most frequent first; format takes the count, then the name.
func (t tally) list(format string) string {
	names := slices.SortedFunc(maps.Keys(t), func(a, b string) int { return cmp.Or(t[b]-t[a], cmp.Compare(a, b)) })
	for i, name := range names {
		names[i] = fmt.Sprintf(format, number(float64(t[name])), name)
	}
	return strings.Join(names, ", ")
}
