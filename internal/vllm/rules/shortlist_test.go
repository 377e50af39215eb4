package rules

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAShortlistKeepsTheOrderAndFindsNeedlesThatOverlap(t *testing.T) {
	list := newShortlist([]string{"out of memory", "", "memory|mem", "of mem", "no such", "GPU out of memory"}, func(entry string) []string {
		return strings.FieldsFunc(entry, func(r rune) bool { return r == '|' })
	})
	assert.Equal(t, []string{"out of memory", "", "memory|mem", "of mem", "GPU out of memory"}, list("GPU out of memory"))
	assert.Equal(t, []string{""}, list("all is well"))
	assert.Empty(t, newShortlist(nil, strings.Fields)("any text"))
}

func TestAShortlistHasEveryCauseThatMatches(t *testing.T) {
	c := Builtin()
	for _, owner := range c.Causes {
		for _, example := range owner.Examples {
			e := example.AsError()
			s := e.subject()
			listed := c.causesFor(s.all())
			assert.Less(t, len(listed), len(c.Causes)/3, example.Text)
			for _, cause := range c.Causes {
				if _, ok := cause.try(s, example.AsFacts()); ok {
					require.True(t, slices.Contains(listed, cause), "%s: %s", cause.Name, example.Text)
				}
			}
		}
	}
}

func BenchmarkFindAmongUsersRules(b *testing.B) {
	for _, rules := range []int{10, 1000} {
		b.Run(fmt.Sprint(rules), func(b *testing.B) {
			var text strings.Builder
			text.WriteString("findings:\n")
			for i := range rules {
				fmt.Fprintf(&text, "  - {name: f%d, level: warn, match: ['pool %d is full'], advice: Empty it.}\n", i, i)
			}
			c, err := loadText(b, text.String())
			require.NoError(b, err)
			line := Line{Text: "Loading weight model.layers.7.mlp.gate of the pool, with shape [4096, 4096]"}
			for b.Loop() {
				c.Find(line, func() Facts { return Facts{} })
			}
		})
	}
}
