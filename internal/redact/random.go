package redact

import (
	"regexp"
	"slices"
	"strings"

	"github.com/otelcol-vllm/otelcol-vllm/internal/redact/wording"
)

const shortestRandom = 16

var (
	longToken = regexp.MustCompile(`[\w+/~.-]{16,}=*`)
	// These are random too, and are what a reader looks for.
	identifier = regexp.MustCompile(`^(?:` + strings.Join([]string{
		`(?:~|\.{1,2}|/{0,2})/[a-z_.][\w.-]*/.*`,                                                 // a path
		`.*\.(?:safetensors|bin|json|gguf|pt|py|so|cu|cubin|log|lock)\.?`,                        // a file
		`(?:chatcmpl|cmpl|embd|resp|req|request|rerank|score|pool|call|msg|GPU|MIG)[-_].*`,       // a request or a device
		`\w+(?:For(?:Causal|Conditional|Sequence)\w+|Model|Config|Error|Tokenizer|Processor)\.?`, // a class
		`[a-z]+/[a-z\d.]+-[\w.-]+`,                                                               // a model whose maker's name is one long word
		`_Z[A-Z\d]\w+\.?|0x[\da-f]+\.?`,                                                          // a symbol or an address
		`(?:.*/)?[\da-f]{40}\.?`,                                                                 // a revision
	}, "|") + `)$`)
	// idLabel says that what follows is an id or a digest.
	idLabel     = regexp.MustCompile(`(?i)(?:request|req|id|hash|sha\d*|md5|etag|digest|checksum|revision|commit|actor|node|worker|task|job|trace|engine|root|symbol|\d;)\W{0,4}$`)
	hexadecimal = regexp.MustCompile(`(?i)^[\da-f]+$`)
	uuid        = regexp.MustCompile(`(?i)^[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}\.?$`)
)

// maskRandom removes long tokens that look as if they were drawn at random.
func maskRandom(text string) string {
	if !hasLongWord(text) {
		return text
	}
	var out strings.Builder
	written := 0
	for _, place := range longToken.FindAllStringIndex(text, -1) {
		before, token := text[:place[0]], text[place[0]:place[1]]
		const longestLabel = 16
		if idLabel.MatchString(before[max(0, len(before)-longestLabel):]) {
			continue
		}
		out.WriteString(text[written:place[0]])
		written = place[1]
		switch {
		case isWebAddress(before, token):
			out.WriteString(maskInAddress(token))
		case !identifier.MatchString(token) && isRandom(token):
			out.WriteString(Mask)
		default:
			out.WriteString(token)
		}
	}
	return out.String() + text[written:]
}

func hasLongWord(text string) bool {
	for word := range strings.SplitSeq(text, " ") {
		if len(word) >= shortestRandom {
			return true
		}
	}
	return false
}

func isWebAddress(before, token string) bool {
	return strings.HasPrefix(token, "//") && (strings.HasSuffix(before, "http:") || strings.HasSuffix(before, "https:"))
}

// maskInAddress keeps a URL's host and folders. A webhook has its key in its path.
func maskInAddress(address string) string {
	steps := strings.Split(address, "/")
	for i, step := range steps {
		if !identifier.MatchString(step) && isRandom(step) {
			steps[i] = Mask
		}
	}
	return strings.Join(steps, "/")
}

func isRandom(token string) bool {
	segments := strings.FieldsFunc(token, func(r rune) bool { return strings.ContainsRune("+/~.-_=", r) })
	if uuid.MatchString(token) || slices.ContainsFunc(segments, isRandomSegment) {
		return true
	}
	// Base64 can be broken up by its own signs. A model's name is too, but it changes case less and has words.
	changes, share := caseChanges(token), shareOfWords(token)
	return changes >= 2 && share < 0.15 || changes >= 5 && share < 0.4
}

func isRandomSegment(segment string) bool {
	if len(segment) < shortestRandom {
		return false
	}
	const longestSize = 20
	if strings.Trim(segment, "0123456789") == "" {
		return len(segment) > longestSize
	}
	return hexadecimal.MatchString(segment) || shareOfWords(segment) < 0.45
}

// caseChanges counts the capitals that follow a small letter.
func caseChanges(token string) int {
	changes := 0
	for i := 1; i < len(token); i++ {
		followsSmall := 'a' <= token[i-1] && token[i-1] <= 'z'
		if followsSmall && 'A' <= token[i] && token[i] <= 'Z' {
			changes++
		}
	}
	return changes
}

// shareOfWords says how much of a token is words.
func shareOfWords(token string) float64 {
	letters := 0
	for _, part := range partsOf(token) {
		if isWordLike(part) {
			letters += len(part)
		}
	}
	return float64(letters) / float64(len(token))
}

var (
	syllables   = regexp.MustCompile(`(?i)^(?:[^aeiouy\d]{0,3}[aeiouy]{1,2})+[^aeiouy\d]{0,3}$`)
	shortWord   = regexp.MustCompile(`^(?:For|[B-DF-HL-NPR-T][aeiou][b-gl-np-t])$`)
	rareLetters = regexp.MustCompile(`(?i)[jqxzwvk].*[jqxzwvk]`)
)

// isWordLike also knows names that are in no message, such as those of models and their makers.
func isWordLike(part string) bool {
	const shortestWord, shortestName = 4, 5
	if len(part) < shortestWord || part[0] <= '9' {
		return shortWord.MatchString(part)
	}
	isPronounceable := len(part) >= shortestName && syllables.MatchString(part) && !rareLetters.MatchString(part)
	return isPronounceable || wording.IsWord(part)
}
