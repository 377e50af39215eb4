package main

import (
	"os/exec"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestTheReportsLibrariesStayOutOfTheComponents(t *testing.T) {
	imported, err := exec.CommandContext(t.Context(), "go", "list", "-deps", "../../receiver/...", "../../connector/...", "../../extension/...").Output()
	require.NoError(t, err)
	assert.Contains(t, string(imported), "/internal/engine\n")
	for _, library := range []string{"mholt/archives", "klauspost/compress", "spf13/", "levenshtein", "x/text/collate"} {
		assert.NotContains(t, string(imported), library)
	}
}
