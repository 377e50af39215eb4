package redact

import (
	"regexp"
	"strings"
)

var (
	// Python's argparse repeats the words that it refuses. A misspelt flag gives no sign that its value is a key.
	refusedArguments = regexp.MustCompile(`unrecognized arguments: .+|ambiguous option: \S+`)
	flagName         = regexp.MustCompile(`^(?:--[A-Za-z][\w.-]*|-[A-Za-z]{1,4})$`)
)

// maskRefusedArguments keeps only the flags of a command line that was refused.
func maskRefusedArguments(text string) string {
	if !strings.Contains(text, " arguments: ") && !strings.Contains(text, " option: ") {
		return text
	}
	return refusedArguments.ReplaceAllStringFunc(text, func(refusal string) string {
		label, arguments, _ := strings.Cut(refusal, ": ")
		return label + ": " + flagsOf(arguments)
	})
}

func flagsOf(arguments string) string {
	var kept []string
	for word := range strings.FieldsSeq(arguments) {
		name, _, hasValue := strings.Cut(word, "=")
		isFlag := flagName.MatchString(name)
		if isFlag {
			kept = append(kept, name)
		}
		isMasked := len(kept) > 0 && kept[len(kept)-1] == Mask
		holdsValue := hasValue || !isFlag
		if holdsValue && !isMasked {
			kept = append(kept, Mask)
		}
	}
	return strings.Join(kept, " ")
}
