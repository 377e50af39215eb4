// Package scan cuts a byte slice from left to right without copying it.
package scan

import (
	"bytes"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Text is the part of a line that has not been read yet. A method that
// reports failure leaves it where it was.
type Text []byte

// HasPrefix reports whether the text starts with s.
func (t Text) HasPrefix(s string) bool { return len(t) >= len(s) && string(t[:len(s)]) == s }

// HasSuffix reports whether the text ends with s.
func (t Text) HasSuffix(s string) bool { return len(t) >= len(s) && string(t[len(t)-len(s):]) == s }

// HasAnyPrefix reports whether the text starts with one of the choices.
func (t Text) HasAnyPrefix(choices ...string) bool { return t.SkipAny(choices...) }

// HasAnySuffix reports whether the text ends with one of the choices.
func (t Text) HasAnySuffix(choices ...string) bool {
	for _, s := range choices {
		if t.HasSuffix(s) {
			return true
		}
	}
	return false
}

// IsBlank reports whether the text is empty but for blanks, tabs and carriage returns.
func (t Text) IsBlank() bool { return len(t.TrimEnd()) == 0 }

// Contains reports whether s occurs anywhere in the text.
func (t Text) Contains(s string) bool { return bytes.Contains(t, []byte(s)) }

// Skip consumes s if the text starts with it.
func (t *Text) Skip(s string) bool {
	if !t.HasPrefix(s) {
		return false
	}
	*t = (*t)[len(s):]
	return true
}

// SkipAny consumes the first of the choices that the text starts with. None may be empty.
func (t *Text) SkipAny(choices ...string) bool {
	if len(*t) == 0 {
		return false
	}
	first := (*t)[0]
	for _, s := range choices {
		if s[0] == first && t.Skip(s) { // most fail here, which saves a call
			return true
		}
	}
	return false
}

// Spaces consumes blanks and tabs, and reports whether there were any.
func (t *Text) Spaces() bool {
	i := t.SpacesFrom(0)
	if i > 0 {
		*t = (*t)[i:]
	}
	return i > 0
}

// SpacesFrom returns the index after the blanks and tabs that begin at i.
func (t Text) SpacesFrom(i int) int {
	for i < len(t) && isSpace(t[i]) {
		i++
	}
	return i
}

// Until consumes and returns the text before sep, and consumes sep.
func (t *Text) Until(sep string) (Text, bool) {
	i := bytes.Index(*t, []byte(sep))
	if i < 0 {
		return nil, false
	}
	before := (*t)[:i]
	*t = (*t)[i+len(sep):]
	return before, true
}

// SkipPast consumes everything up to and including sep.
func (t *Text) SkipPast(sep string) bool {
	_, ok := t.Until(sep)
	return ok
}

// Word consumes and returns the text before the next blank or the end.
func (t *Text) Word() Text {
	word := *t
	if i := bytes.IndexByte(word, ' '); i >= 0 {
		word = word[:i]
	}
	*t = (*t)[len(word):]
	return word
}

// CutWord returns the text before the next blank or the end, and the text after the blanks.
func (t Text) CutWord() (word, rest Text) {
	i := bytes.IndexByte(t, ' ')
	if i < 0 {
		return t, nil
	}
	end := i + 1
	for end < len(t) && t[end] == ' ' {
		end++
	}
	return t[:i], t[end:]
}

// While consumes and returns the bytes for which keep holds.
func (t *Text) While(keep func(byte) bool) Text {
	s, i := *t, 0
	for i < len(s) && keep(s[i]) {
		i++
	}
	*t = s[i:]
	return s[:i]
}

// Head is the first n bytes, or all if there are fewer.
func (t Text) Head(n int) Text { return t[:min(n, len(t))] }

// TrimEnd is the text without trailing blanks, tabs and carriage returns.
func (t Text) TrimEnd() Text {
	n := len(t)
	for n > 0 && isTrailing(t[n-1]) {
		n--
	}
	return t[:n]
}

// Copy returns the text as a string that Cap has made safe.
func (t Text) Copy(limit int) string {
	return Cap(string(t.Head(limit+utf8.UTFMax)), limit)
}

// Cap makes s valid UTF-8 of at most limit bytes, with nothing in it that could steer a terminal or reorder text.
func Cap(s string, limit int) string {
	if !isPlain(s) {
		s = strings.Map(harmless, strings.ToValidUTF8(s, "\uFFFD"))
	}
	if len(s) <= limit {
		return s
	}
	for limit > 0 && !utf8.RuneStart(s[limit]) {
		limit--
	}
	return s[:limit]
}

// isPlain reports whether s is printable ASCII.
func isPlain(s string) bool {
	for i := range len(s) {
		if s[i] < ' ' || s[i] > '~' {
			return false
		}
	}
	return true
}

// harmless replaces a control character, a mark of direction, a separator of lines or a byte order mark.
func harmless(r rune) rune {
	switch {
	case r == '\n', r == '\t':
		return r
	case unicode.IsControl(r), unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp), r == '\uFEFF':
		return utf8.RuneError
	}
	return r
}

func isSpace(c byte) bool { return c == ' ' || c == '\t' }

func isTrailing(c byte) bool { return isSpace(c) || c == '\r' }

// IsDigit reports whether c is 0 to 9.
func IsDigit(c byte) bool { return c-'0' < 10 }

// IsUpper reports whether c is A to Z.
func IsUpper(c byte) bool { return c-'A' < 26 }

// IsLetter reports whether c is an ASCII letter.
func IsLetter(c byte) bool { return (c|0x20)-'a' < 26 }

// IsWord reports whether c can be part of a Python identifier in ASCII.
func IsWord(c byte) bool { return IsLetter(c) || IsDigit(c) || c == '_' }

// IsDotted reports whether c can be part of a dotted Python name.
func IsDotted(c byte) bool { return IsWord(c) || c == '.' }
