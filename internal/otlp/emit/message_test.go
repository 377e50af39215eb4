package emit

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"go.opentelemetry.io/collector/pdata/pcommon"

	"github.com/otelcol-vllm/otelcol-vllm/internal/limit"
	"github.com/otelcol-vllm/otelcol-vllm/internal/vllm/tracker"
)

func TestAMessageIsAStructureOrTheSameAsJSON(t *testing.T) {
	r := &tracker.Request{Prompt: strings.Repeat("\n模", limit.TextBytes), Output: "hi", FinishReasons: []string{"stop"}}
	attrs := pcommon.NewMap()
	outputOf(r).putStructure(attrs, "output")
	promptOf(&tracker.Request{}).putStructure(attrs, "absent")
	assert.Equal(t, map[string]any{"output": []any{map[string]any{
		"role": "assistant", "finish_reason": "stop", "parts": []any{map[string]any{"type": "text", "content": "hi"}},
	}}}, attrs.AsRaw())

	promptOf(r).putStructure(attrs, "event")
	promptOf(r).putJSON(attrs, "span")
	event, _ := attrs.Get("event")
	span, _ := attrs.Get("span")
	assert.JSONEq(t, span.Str(), event.AsString())
	assert.LessOrEqual(t, len(span.Str()), limit.TextBytes)
}
