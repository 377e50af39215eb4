//go:build unix

package main

import (
	"io"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/otelcol-vllm/otelcol-vllm/internal/testutil/growth"
)

func BenchmarkGrowth(b *testing.B) {
	growth.Benchmark(b, func(b *testing.B, log []byte) func() {
		path := filepath.Join(b.TempDir(), "vllm.log")
		require.NoError(b, os.WriteFile(path, log, 0o600))
		return func() {
			status := run(b.Context(), []string{"--fail-on", "never", path}, streams{out: io.Discard, err: io.Discard})
			require.Equal(b, exitOK, status)
		}
	})
}
