package words

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestShellQuotesOnlyWhatNeedsIt(t *testing.T) {
	settings := []string{"--enforce-eager", "CONF=a:False", `--overrides={"n": 1}`, "NOTE=it's $HOME"}
	assert.Equal(t, `--enforce-eager CONF=a:False --overrides='{"n": 1}' NOTE='it'\''s $HOME'`, Shell(settings))
}
