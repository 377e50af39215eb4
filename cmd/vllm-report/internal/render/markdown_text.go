package render

import (
	"regexp"
	"strings"

	"github.com/otelcol-vllm/otelcol-vllm/cmd/vllm-report/internal/words"
)

// GitHub makes a link of an address, a #12 or an @name even where Markdown's own marks are escaped. It leaves only code alone.

var (
	// token is a word, or words between backticks.
	token = regexp.MustCompile("(?:`[^`]+`|\\S)+")
	// tokenParts takes off the punctuation of the sentence around a token.
	tokenParts = regexp.MustCompile(`^(\(*)(.*?)([.,;:)]*)$`)
	// plainWord is a word, a figure or a time.
	plainWord = regexp.MustCompile(`^(?:\pL+(?:['/-]\pL+)*'?|[+-]?\d*(?:[.,:-]\d+)*[a-z%]?)$`)
)

// inline is text that stays text inside a line of Markdown. Anything but plain words becomes code.
func inline(text string) string {
	var out strings.Builder
	// inCode is set if the last token's code is still open, for this one to join.
	inCode := false
	for i, word := range token.FindAllString(words.Printable(text), -1) {
		parts := tokenParts.FindStringSubmatch(word)
		before, core, after := parts[1], strings.ReplaceAll(parts[2], "`", ""), parts[3]
		isCode := strings.TrimSpace(core) != "" && !plainWord.MatchString(parts[2])
		if inCode && (!isCode || before != "") {
			out.WriteString("`")
			inCode = false
		}
		if i > 0 {
			out.WriteString(" ")
		}
		out.WriteString(before)
		if isCode && !inCode {
			out.WriteString("`")
		}
		out.WriteString(core)
		inCode = isCode && after == ""
		if isCode && !inCode {
			out.WriteString("`")
		}
		out.WriteString(after)
	}
	if inCode {
		out.WriteString("`")
	}
	return out.String()
}

// tableCell is inline for a table, where a bar ends a cell even in code.
func tableCell(text string) string { return inline(strings.ReplaceAll(text, "|", "¦")) }

// codeSpan is all of a text as code.
func codeSpan(text string) string {
	text = strings.TrimSpace(words.Printable(text))
	if !strings.Contains(text, "`") {
		return "`" + text + "`"
	}
	mark := backticksFor(text, 1)
	return mark + " " + text + " " + mark
}

// fenced is a block of code that no line of the text can close.
func fenced(language, text string) string {
	var lines strings.Builder
	for line := range strings.Lines(text) {
		lines.WriteString(strings.TrimRight(words.Printable(line), " ") + "\n")
	}
	mark := backticksFor(text, 3)
	return mark + language + "\n" + lines.String() + mark
}

var backticks = regexp.MustCompile("`+")

// backticksFor returns more backticks than any row of them in text.
func backticksFor(text string, least int) string {
	for _, row := range backticks.FindAllString(text, -1) {
		least = max(least, len(row)+1)
	}
	return strings.Repeat("`", least)
}
