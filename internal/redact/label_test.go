package redact

import (
	"math/rand/v2"
	"regexp"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestALabelIsFoundWhereItsPatternIs(t *testing.T) {
	label := regexp.MustCompile(`(?i)\b(?:(?:prompts?|text|got|token[_ ]ids|\w+_(?:text|prompt|ids|body))['"]? *[=:]|(?:for|bad) (?:the )?prompt\b)`)
	pieces := []string{"prompt", "Prompt", "s", "text", "GOT", "token", "ids", "_", "x", "é", "for ", "bad ", "the ", " ", " ", "'", `"`, ":", "="}
	random := rand.New(rand.NewPCG(1, 1))
	for range 30_000 {
		text := ""
		for range 1 + random.IntN(8) {
			text += pieces[random.IntN(len(pieces))]
		}
		want := text
		if found := label.FindStringIndex(text); found != nil && found[1] < len(text) {
			want = text[:found[1]] + " " + Mask
		}
		require.Equal(t, want, maskAfterLabel(text), text)
	}
}
