package tracker

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/otelcol-vllm/otelcol-vllm/internal/vllm/rules"
)

func TestTheCatalogueWordsEveryCondition(t *testing.T) {
	var inCode, inCatalogue []string
	for _, c := range restored(t, "{}", testConfig(), nil).Conditions.all {
		inCode = append(inCode, string(c.name()))
	}
	for _, entry := range rules.Builtin().Conditions {
		inCatalogue = append(inCatalogue, entry.Name)
	}
	assert.ElementsMatch(t, inCode, inCatalogue)
}
