package redact

import (
	"regexp"
	"strings"
)

// credentialShapes know a secret by what stands around it, or by how it begins.
var credentialShapes = []struct {
	// signs are in lower case, and every match has one. They save running the pattern.
	signs       string
	pattern     *regexp.Regexp
	replacement string
}{
	// --api-key one two
	{"--", regexp.MustCompile(`(?i)(--[\w.-]*(?:keys?|token|pass(?:word|wd|phrase)?|pwd|secrets?|cred(?:ential)?s?|auth(?:orization)?)(?:[-_]id)?)\\*['"]?(?:=|,? +)(?:[^\s-]\S* *)+`), "$1 " + Mask + " "},
	// Bearer abc123
	{"bearer basic", regexp.MustCompile(`(?i)\b(Bearer|Basic) +[\w.~+/=-]{6,}`), "$1 " + Mask},
	// Authorization: Digest a=b, c=d
	{"authorization: cookie:", regexp.MustCompile(`(?i)((?:authorization|cookie): +)[^\s'"\\].*`), "$1" + Mask},
	// https://user:password@host, where the password may hold a slash
	{"://", regexp.MustCompile(`(://)(?:[^/\s:]*:\S*|[^/\s]+)@`), "$1" + Mask + "@"},
	// user:password@host:5432
	{"@", regexp.MustCompile(`(^|[\s'"=(])[\w.-]+:[^\s/@]+@([\w-]+[./(\s]|[\w-]+:\d{2,5}\b|[\w-]+$)`), "$1" + Mask + "@$2"},
	// curl -u user:password
	{"-u --proxy-user", regexp.MustCompile(`((?:^|[\s'"])(?:-u|--user|--proxy-user)['",= ]+)[^\s:]+:\S+`), "$1" + Mask},
	// auth=('user', 'password'), HTTPBasicAuth('user', 'password')
	{"auth( credential", regexp.MustCompile(`((?:Auth|Credentials?)\()[^)]+`), "$1" + Mask},
	// A query string, which may be signed.
	{"?", regexp.MustCompile(`(/[^\s?'"]*\?)[^\s'"]+`), "$1" + Mask},
	// A private key in PEM form.
	{"-----begin", regexp.MustCompile(`(?s)(-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----).*`), "$1" + Mask},
	// Keys that are known by how they begin.
	{"sk- hf_ akia asia gh github_ xox glpat- nvapi- eyj", regexp.MustCompile(`\b(?:sk-[\w-]{6,}|hf_[A-Za-z0-9]{16,}|A[KS]IA[A-Z0-9]{16}|(?:gh[pousr]|github_pat)_\w{20,}|(?:xox[a-z]|glpat|nvapi)-[\w-]{10,}|eyJ[\w-]{10,}\.[\w.-]+)`), Mask},
}

func maskCredentials(text string) string {
	lower := strings.ToLower(text)
	for _, shape := range credentialShapes {
		if containsAny(lower, shape.signs) {
			text = shape.pattern.ReplaceAllString(text, shape.replacement)
		}
	}
	return text
}

func containsAny(text, words string) bool {
	for word := range strings.FieldsSeq(words) {
		if strings.Contains(text, word) {
			return true
		}
	}
	return false
}

var nameParts = regexp.MustCompile(`[A-Z]+[a-z]*|[a-z]+|\d+`)

// partsOf cuts a name into its words and numbers, however it is spelt.
func partsOf(name string) []string {
	var parts []string
	for _, part := range nameParts.FindAllString(name, -1) {
		capitals := len(strings.TrimRight(part, "abcdefghijklmnopqrstuvwxyz"))
		endsAcronym := capitals > 1 && capitals < len(part)
		if endsAcronym { // as in APIKey
			parts = append(parts, part[:capitals-1])
			part = part[capitals-1:]
		}
		parts = append(parts, part)
	}
	return parts
}
