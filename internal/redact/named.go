package redact

import (
	"regexp"
	"slices"
	"strings"

	"github.com/otelcol-vllm/otelcol-vllm/internal/redact/wording"
)

var (
	// secretEndings mark a secret even when they are glued to another word, as in PGPASSWORD.
	secretEndings = strings.Fields(`
		password passwords passwd passphrase passcode secret secrets credential credentials authorization token
		apikey apikeys accesskey secretkey privatekey authkey accountkey masterkey licensekey`)
	// secretWords mark a secret only as a whole word of a name.
	secretWords = strings.Fields(`
		key keys pass pw pwd psk pat pin otp totp jwt sas sig signature auth authentication bearer cookie cookies
		cred creds dsn salt hmac sessionid`)
	// formWords say in which form a value is given, and may follow the word that marks it.
	formWords = strings.Fields(`id ids value val string str text data json b base hex hash header code plain raw old new prod dev env`)
	// everydayWords are as often plain English, so that only a value's looks can tell.
	everydayWords = strings.Fields(`key keys token pass pin sig signature auth authentication salt`)
)

const (
	quotedValue = `[bru]?(?:\\+".*?(?:\\+"|$)|\\+'.*?(?:\\+'|$)|"(?:\\.|[^"])*"?|'(?:\\.|[^'])*'?|` + "`[^`]*`?)"
	anyValue    = `(?:\[[^\]]*\]?|\{[^}]*\}?|\w*\([^)]*\)?|` + quotedValue + `|(?i:(?:token|apikey|key|bearer|basic) +)?[^\s,)}]+)`
	closing     = `^\\*['"` + "`" + `]?\]?`
)

var (
	anyName = regexp.MustCompile(`(?i)(?:\b(?:api|access|secret|private|auth|license) )?[a-z][\w.-]*\w`)
	// Each of these is tried after a name, and its group is the value.
	assignments = []*regexp.Regexp{
		regexp.MustCompile(closing + `,?\s*\\*['"]?value\\*['"]? *[=:] *(` + anyValue + `)`), // {name: HF_TOKEN, value: abc}
		regexp.MustCompile(closing + ` *(?:=>|->|:=|==?|%3[Dd]|:) *(` + anyValue + `)`),
		regexp.MustCompile(closing + ` (?:\w+ )?from (` + anyValue + ` to ` + anyValue + `)`),
		regexp.MustCompile(`^\\*['"], *(` + quotedValue + `)\)`), // ('x-api-key', 'abc')
		regexp.MustCompile(`^>([^<]+)</`),
	}
	// plainSecret needs no word boundary and no look at the value, and so also takes `Invalid token: abc`.
	plainSecret = regexp.MustCompile(`(?i)((?:api[-_ ]?key|[_-]key|token|password|passwd|secret|credentials?|authorization)(?:_id)?['"]? *[=:] *)(?:\[[^\]]*\]?|'[^']*'?|"[^"]*"?|[^\s,)}]+)`)
	// mention has the words between a name and what may be its value, and then that.
	mention = regexp.MustCompile(closing + `((?: (?:is|was|been|has|set|to|as|value|provided|given|used|of))*):?[ \t]+(` + quotedValue + `|[^\s,)}]+)`)
)

// maskNamed removes each value whose name suggests a secret.
func maskNamed(text string) string {
	if !mentionsSecret(strings.ToLower(text)) {
		return text
	}
	var out strings.Builder
	for {
		name := anyName.FindStringIndex(text)
		if name == nil {
			return plainSecret.ReplaceAllString(out.String()+text, "$1"+Mask)
		}
		out.WriteString(text[:name[1]])
		rest := text[name[1]:]
		isFlag := strings.HasSuffix(text[:name[0]], "--")
		start, end := secretAfter(text[name[0]:name[1]], rest, isFlag)
		if start < end {
			out.WriteString(rest[:start] + Mask)
		}
		text = rest[end:]
	}
}

// mentionsSecret is a quick look that spares most texts the search for names.
func mentionsSecret(text string) bool {
	isIn := func(word string) bool { return strings.Contains(text, word) }
	return slices.ContainsFunc(secretWords, isIn) || slices.ContainsFunc(secretEndings, isIn)
}

// secretAfter returns the place of a secret in the text that follows a name, or two zeros.
func secretAfter(name, rest string, isFlag bool) (start, end int) {
	if !suggestsSecret(name) {
		return 0, 0
	}
	isEveryday := slices.Contains(everydayWords, strings.ToLower(name))
	isProse := isEveryday && strings.HasPrefix(rest, ": ") && name != strings.ToUpper(name)
	for _, assignment := range assignments {
		found := assignment.FindStringSubmatchIndex(rest)
		if found != nil && !isProse {
			return found[2], found[3]
		}
	}
	found := mention.FindStringSubmatchIndex(rest)
	if found == nil {
		return 0, 0
	}
	between, value := rest[found[2]:found[3]], rest[found[4]:found[5]]
	isFlagValue := isFlag && between == "" && value[0] != '-'
	if isFlagValue || looksMadeUp(value) || !isEveryday && isStated(between, value) {
		return found[4], found[5]
	}
	return 0, 0
}

func suggestsSecret(name string) bool {
	parts := partsOf(name)
	for i, part := range slices.Backward(parts) {
		part = strings.ToLower(part)
		hasEnding := func(ending string) bool { return strings.HasSuffix(part, ending) }
		switch {
		case slices.Contains(secretWords, part), slices.ContainsFunc(secretEndings, hasEnding):
			return true
		case part == "tokens": // which mostly are a model's
			return i > 0 && slices.Contains([]string{"api", "access", "auth", "bearer"}, strings.ToLower(parts[i-1]))
		case !slices.Contains(formWords, part) && part[0] > '9':
			return slices.ContainsFunc(parts, marksWholeName)
		}
	}
	return false
}

// marksWholeName reports whether a word makes a secret of a name wherever it stands, as in SECRET_FOR_DB.
func marksWholeName(part string) bool {
	return slices.Contains([]string{"password", "passwd", "secret", "apikey"}, strings.ToLower(part))
}

var (
	lettersAndDigits = regexp.MustCompile(`[A-Za-z].*\d|\d.*[A-Za-z]`)
	nameInCode       = regexp.MustCompile(`^(?:[\w-]+\.[\w.-]+|[a-z\d]+_[a-z\d_]+|[~.]*/.*|<.*)$`)
)

// looksMadeUp reports whether a value is neither a word, a figure, a path nor a name from code.
func looksMadeUp(value string) bool {
	const shortest = 6
	value = strings.Trim(value, "\\'\"`.:;")
	return len(value) >= shortest && lettersAndDigits.MatchString(value) && !nameInCode.MatchString(value) && !wording.IsWord(value)
}

// isStated reports whether a sentence gives a value, as `is hunter` does and `is missing` does not.
func isStated(between, value string) bool {
	if strings.ContainsAny(value[:1], `'"\`) {
		return true
	}
	words := strings.Fields(between)
	value = strings.TrimRight(value, ".:;!")
	return len(words) > 0 && !wording.IsPair(words[len(words)-1], value)
}
