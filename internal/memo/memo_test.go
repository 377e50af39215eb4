package memo

import (
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestARepeatedTextIsWorkedOutOnce(t *testing.T) {
	calls := 0
	length := Of(8, func(text string) int {
		calls++
		return len(text)
	})
	assert.Equal(t, 4, length("pear"))
	assert.Equal(t, 4, length("pear"))
	assert.Equal(t, 1, calls)
}

func TestTextsThatShareASlotKeepTheirOwnResults(t *testing.T) {
	twice := Of(2, func(text string) string { return text + text })
	for i := range 1000 {
		text := strconv.Itoa(i % 7)
		require.Equal(t, text+text, twice(text))
	}
}

func TestASetHasOnlyWhatWasAdded(t *testing.T) {
	var set Set
	for i := range 3 * len(set) {
		text := []byte(strconv.Itoa(i))
		require.False(t, set.Has(text))
		set.Add(text)
		require.True(t, set.Has(text))
	}
}
