package paste

import (
	"bytes"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/otelcol-vllm/otelcol-vllm/internal/logline/envelope"
	"github.com/otelcol-vllm/otelcol-vllm/internal/vllm/rules"
	"github.com/otelcol-vllm/otelcol-vllm/internal/vllm/tracker"
)

func TestTheTailKeepsTheLastLinesInOrder(t *testing.T) {
	var tail Tail
	const total = 2*mostLines + 7
	for n := 1; n <= total; n++ {
		tail.Add(fmt.Appendf(nil, "line %d", n), envelope.Position{Line: int32(n)})
	}
	lines := tail.lines()
	require.Len(t, lines, mostLines)
	assert.Equal(t, int32(total-mostLines+1), lines[0].position.Line)
	assert.Equal(t, fmt.Sprintf("line %d", total), lines[mostLines-1].text)
}

func FuzzFragment(f *testing.F) {
	f.Add([]byte("> ```\n>   File \"/a/vllm/config.py\", line 1, in f\n>     raise ValueError(\n> ValueError: no\n"))
	f.Add([]byte("[rank0]: File /a/b.py:3, in C.f(self)\n--> 3 x\nKeyError\n"))
	f.Fuzz(func(t *testing.T, text []byte) {
		var tail Tail
		for line := range bytes.SplitSeq(text, []byte("\n")) {
			tail.Add(line, envelope.Position{Line: 1})
		}
		fragment := tail.Fragment(envelope.Options{MaxBytes: lineBytes})
		if fragment == nil {
			return
		}
		if cause := fragment.Explain(&tracker.Config{Rules: rules.Builtin(), Texts: true}); cause != nil {
			require.NotEmpty(t, cause.Name)
		}
	})
}
