// Package redact takes keys and clients' words out of the few free texts that are exported.
//
// It runs on errors and forwarded records, never on the hot path. A log can be full of those,
// so a regular expression runs only on a text that has the signs which it needs.
package redact

import (
	"regexp"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/otelcol-vllm/otelcol-vllm/internal/limit"
	"github.com/otelcol-vllm/otelcol-vllm/internal/memo"
	"github.com/otelcol-vllm/otelcol-vllm/internal/redact/wording"
	"github.com/otelcol-vllm/otelcol-vllm/internal/text/pyrepr"
	"github.com/otelcol-vllm/otelcol-vllm/internal/text/scan"
)

// Mask stands where something was taken out.
const Mask = "[redacted]"

// Redactor knows the keys that a server printed at its start. It holds only
// their hashes, because it is saved with the server's state.
type Redactor struct {
	Keys []Key `json:",omitzero"`
}

// Key identifies a secret.
type Key struct {
	Length int
	Hash   uint64
}

const (
	// A shorter secret is `***` or `True`, or would match ordinary words.
	shortestSecret = 5
	mostKeys       = 128
)

// Learn adds a secret to look for. At the limit, the oldest is forgotten.
func (r *Redactor) Learn(secret string) {
	key := Key{Length: len(secret), Hash: xxhash.Sum64String(secret)}
	if len(secret) < shortestSecret || slices.Contains(r.Keys, key) {
		return
	}
	if len(r.Keys) >= mostKeys {
		r.Keys = r.Keys[1:]
	}
	r.Keys = append(r.Keys, key)
}

// mask replaces each place in text where the secret stands.
func (k Key) mask(text string) string {
	for i := 0; i+k.Length <= len(text); i++ {
		if xxhash.Sum64String(text[i:i+k.Length]) == k.Hash {
			text = text[:i] + Mask + text[i+k.Length:]
			i += len(Mask) - 1
		}
	}
	return text
}

// Secrets removes keys, tokens, credentials and query strings. That is enough
// for text from a start, when no client has spoken yet.
func (r *Redactor) Secrets(text string) string {
	text = scan.Cap(text, 2*limit.TextBytes)
	for _, key := range r.Keys {
		text = key.mask(text)
	}
	return maskUnknownSecrets(text)
}

var maskUnknownSecrets = memo.Of(256, func(text string) string {
	text = maskRefusedArguments(text)
	text = maskCredentials(text)
	text = maskNamed(text)
	text = maskRandom(text)
	return strings.Clone(scan.Cap(text, limit.TextBytes))
})

var (
	quotedWord = regexp.MustCompile(`['` + "`" + `]\w+_\w+['` + "`" + `]`)
	numberList = regexp.MustCompile(`[\[(]\d+(?:, *\d+){5,}[^\])]*[\])]?`)
	address    = regexp.MustCompile(`\b\d{1,3}(?:\.\d{1,3}){3}(?::\d+)?\b`)
)

// Content removes what is marked as a client's. Beyond Secrets it keeps
// only the first line, and removes quoted text, lists of token ids, addresses
// and all that follows a label such as `prompt:`.
func (r *Redactor) Content(text string) string {
	text, _, _ = strings.Cut(text, "\n")
	text = scan.Cap(text, 2*limit.TextBytes)
	if strings.ContainsAny(text, "'`") {
		text = quotedWord.ReplaceAllStringFunc(text, unquoteParameter)
	}
	text = maskLiterals(text)
	text = maskAfterLabel(text)
	if strings.Count(text, ",") >= 5 {
		text = numberList.ReplaceAllString(text, Mask)
	}
	if strings.Count(text, ".") >= 3 {
		text = address.ReplaceAllString(text, Mask)
	}
	return r.Secrets(text)
}

// unquoteParameter saves the name of one of the API's parameters from being masked.
func unquoteParameter(quoted string) string {
	word := quoted[1 : len(quoted)-1]
	if vocabulary[word] {
		return word
	}
	return quoted
}

// maskLiterals removes everything from the first quote to the last, or to the
// end: text that was quoted without escaping can hold quotes of its own.
func maskLiterals(text string) string {
	for first := range len(text) {
		if !opensLiteral(text, first) {
			continue
		}
		last := strings.LastIndexAny(text, "'\"`")
		if !closesLiteral(text, first, last) {
			return text[:first] + Mask
		}
		return text[:first] + Mask + text[last+1:]
	}
	return text
}

// opensLiteral reports whether the byte at i is a quote, and not the apostrophe in a word.
func opensLiteral(text string, i int) bool {
	switch text[i] {
	case '"', '`':
		return true
	case '\'':
		if isWordAt(text, i-1) {
			isBytesLiteral := text[i-1] == 'b' && !isWordAt(text, i-2)
			return isBytesLiteral
		}
		return true
	}
	return false
}

// closesLiteral reports whether the quote at last ends what the quote at first began.
func closesLiteral(text string, first, last int) bool {
	if last == first || text[last] != text[first] {
		return false
	}
	return !pyrepr.EndsInEscape([]byte(text[:last])) && !isWordAt(text, last+1)
}

func isWordAt(text string, i int) bool { return i >= 0 && i < len(text) && scan.IsWord(text[i]) }

// OwnWording keeps of a redacted text only what is known to be a program's own wording.
// The vouched words are those of a rule that the text matched.
func OwnWording(text, vouched string) string {
	text = strings.ReplaceAll(text, Mask, wording.Hole)
	text = wording.Keep(text, vouched)
	text = strings.ReplaceAll(text, wording.Hole, Mask)
	return scan.Cap(text, limit.TextBytes)
}

// Strict is for an error that a request caused, which may repeat the request
// with no mark at all. It keeps the opening words for as long as they are
// numbers or on a list of the words that error messages are made of.
func (r *Redactor) Strict(text string) string {
	text = r.Content(text)
	for at := 0; at < len(text); {
		word, _, _ := strings.Cut(text[at:], " ")
		if !isPlain(word) {
			return text[:at] + Mask
		}
		at += len(word) + 1
	}
	return text
}

func isPlain(word string) bool {
	const longestNumber = 9 // a longer one may be a card's or a phone's
	word = strings.ToLower(strings.Trim(word, ".,:;!()"))
	if len(word) <= longestNumber && strings.Trim(word, "-+<=>.0123456789") == "" {
		return true
	}
	word = strings.TrimSuffix(word, "(s")
	word = strings.TrimSuffix(word, "'s")
	return word == Mask || vocabulary[word] || vocabulary[strings.TrimSuffix(word, "s")]
}
