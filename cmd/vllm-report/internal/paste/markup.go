package paste

import (
	"html"
	"regexp"
	"strings"
	"unicode/utf8"
)

var (
	quoteMarks = regexp.MustCompile(`^ {0,3}(> ?)+`)
	fence      = regexp.MustCompile("^\\s*(```+|~~~+)(\\w*\\s*$)?|```+\\s*$")
	// A terminal's colour whose escape character was lost or spelt out.
	spentColour = regexp.MustCompile(`(?:ESC|#033|\\033|\\x1b|\\u001b|\^\[|␛|\x{FFFD})\[[\d;]*m`)
)

// withoutMarkup takes off Markdown's quotation marks, fences and backticks, and HTML's entities.
func withoutMarkup(text string) string {
	text = quoteMarks.ReplaceAllString(text, "")
	text = fence.ReplaceAllString(text, "")
	text = spentColour.ReplaceAllString(text, "")
	code, isInline := strings.CutPrefix(text, "`")
	if isInline {
		text = strings.TrimSuffix(strings.TrimRight(code, " "), "`")
	}
	if strings.Contains(text, "&quot;") || strings.Contains(text, "&#") {
		text = html.UnescapeString(text)
	}
	return text
}

// lineStart matches what only the beginning of a line looks like.
var lineStart = regexp.MustCompile(`^(\(\w+ pid=|\[rank\d+\]|(INFO|WARNING|ERROR|DEBUG)[ :]|\s*File "|Traceback |    \S|(\w+\.)*[A-Z]\w*Error: |$)`)

// unwrap joins the lines that a terminal broke at its right edge.
func unwrap(lines []line) []line {
	width := terminalWidth(lines)
	var joined []line
	previous := 0
	for _, l := range lines {
		mayContinue := width > 0 && !lineStart.MatchString(l.text)
		switch {
		case mayContinue && previous == width:
			joined[len(joined)-1].text += l.text
		case mayContinue && previous == width-1: // the blank at the edge was trimmed
			joined[len(joined)-1].text += " " + l.text
		default:
			joined = append(joined, l)
		}
		previous = utf8.RuneCountInString(l.text)
	}
	return joined
}

// terminalWidth returns the length at which lines break off and go on below, or 0 if they do not.
func terminalWidth(lines []line) int {
	const narrowest, usual = 60, 80
	breaks := map[int]int{}
	for i := 1; i < len(lines); i++ {
		if !lineStart.MatchString(lines[i].text) {
			breaks[utf8.RuneCountInString(lines[i-1].text)]++
		}
	}
	width := 0
	for length, count := range breaks {
		isLikely := length >= narrowest && (count > 1 || length == usual)
		if isLikely && length > width && count > countLonger(lines, length) {
			width = length
		}
	}
	return width
}

func countLonger(lines []line, length int) int {
	count := 0
	for _, l := range lines {
		if utf8.RuneCountInString(l.text) > length {
			count++
		}
	}
	return count
}
