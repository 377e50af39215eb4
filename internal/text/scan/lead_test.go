package scan

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestALeadOfAnyLengthIsComparedWhole(t *testing.T) {
	line := Text("(EngineCore_DP12 pid=4194304) INFO 03-14 09:26:53")
	var lead Lead
	assert.False(t, lead.Begins(line))
	for n := len(line); n > 0; n-- {
		lead.Set(line[:n])
		assert.True(t, lead.Begins(line), n)
		assert.False(t, lead.Begins(line[:n-1]), n)
		for i := range line {
			changed := slices.Clone(line)
			changed[i]++
			assert.Equal(t, i >= n, lead.Begins(changed), "byte %d, with a lead of %d", i, n)
		}
	}
}
