//go:build unix

package engine

import (
	"bytes"
	"testing"

	"github.com/otelcol-vllm/otelcol-vllm/internal/config"
	"github.com/otelcol-vllm/otelcol-vllm/internal/otlp/emit"
	"github.com/otelcol-vllm/otelcol-vllm/internal/testutil/growth"
)

// BenchmarkGrowth makes all three signals, with the default options.
func BenchmarkGrowth(b *testing.B) {
	growth.Benchmark(b, func(b *testing.B, log []byte) func() {
		return func() {
			r := newRig(b, func(r *rig) { r.cfg = config.Default() })
			outbox := &r.source.engine.Outbox
			for line := range bytes.Lines(log) {
				r.line(bytes.TrimSuffix(line, []byte("\n")))
				if outbox.Full() {
					outbox.MoveTo(&emit.Batches{})
				}
			}
		}
	})
}
