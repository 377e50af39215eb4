package redact

import (
	"regexp"
	"slices"
	"strings"
)

// A label of content says that whatever follows it, quoted or not, may be a client's.

var (
	// These names, and those with these endings, are labels before = or a colon.
	labelNames = strings.Fields(`
		prompt prompts message messages content text output outputs input inputs input_value body query
		arguments schema regex grammar stop response request got received`)
	labelEndings = strings.Fields(`_text _prompt _ids _body`)
	promptPhrase = regexp.MustCompile(`(?i)\b(?:on|for|in|with|of|bad|invalid) (?:the )?prompt\b`)
)

func maskAfterLabel(text string) string {
	end := endOfNamedLabel(text)
	if strings.Contains(strings.ToLower(text[:end]), " prompt") {
		if phrase := promptPhrase.FindStringIndex(text[:end]); phrase != nil {
			end = phrase[1]
		}
	}
	if end == len(text) {
		return text
	}
	return text[:end] + " " + Mask
}

// endOfNamedLabel returns where the first label such as `prompt:` or `'text' =` ends, or else the text.
func endOfNamedLabel(text string) int {
	for i := range len(text) {
		isSign := text[i] == '=' || text[i] == ':'
		if isSign && endsInLabelName(text[:i]) {
			return i + 1
		}
	}
	return len(text)
}

func endsInLabelName(text string) bool {
	text = strings.TrimRight(text, " ")
	if strings.HasSuffix(text, "'") || strings.HasSuffix(text, `"`) {
		text = text[:len(text)-1]
	}
	before, name := cutLastWord(text)
	if name == "ids" && strings.HasSuffix(before, " ") {
		_, word := cutLastWord(before[:len(before)-1])
		return word == "token"
	}
	hasEnding := func(ending string) bool { return name != ending && strings.HasSuffix(name, ending) }
	return slices.Contains(labelNames, name) || slices.ContainsFunc(labelEndings, hasEnding)
}

// cutLastWord returns the word in lower case. It is empty if the text ends in none.
func cutLastWord(text string) (before, word string) {
	start := len(text)
	for isWordAt(text, start-1) {
		start--
	}
	return text[:start], strings.ToLower(text[start:])
}
