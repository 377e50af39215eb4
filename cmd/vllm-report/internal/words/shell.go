package words

import (
	"regexp"
	"strings"
)

var plainWord = regexp.MustCompile(`^[\w@%+=:,./-]*$`)

// Shell writes settings so that a POSIX shell reads each as one word. A variable's name stays outside the quotes.
func Shell(settings []string) string {
	quoted := make([]string, len(settings))
	for i, setting := range settings {
		quoted[i] = setting
		if name, value, _ := strings.Cut(setting, "="); !plainWord.MatchString(value) {
			quoted[i] = name + "='" + strings.ReplaceAll(value, "'", `'\''`) + "'"
		}
	}
	return strings.Join(quoted, " ")
}
