package emit

import (
	"encoding/json"

	"go.opentelemetry.io/collector/pdata/pcommon"

	"github.com/otelcol-vllm/otelcol-vllm/internal/limit"
	"github.com/otelcol-vllm/otelcol-vllm/internal/text/scan"
	"github.com/otelcol-vllm/otelcol-vllm/internal/vllm/syntax"
	"github.com/otelcol-vllm/otelcol-vllm/internal/vllm/tracker"
)

// message is a prompt or an output. The GenAI conventions want it as a structure on an event, and allow JSON on a span.
type message struct {
	role, text, finishReason string
}

func promptOf(r *tracker.Request) message {
	return message{role: "user", text: r.Prompt}
}

func outputOf(r *tracker.Request) message {
	m := message{role: "assistant", text: r.Output, finishReason: syntax.OtherValue}
	if len(r.FinishReasons) > 0 {
		m.finishReason = r.FinishReasons[0]
	}
	return m
}

func (m message) putStructure(attrs pcommon.Map, key string) {
	if m.text != "" {
		list, _ := m.encode()
		_ = attrs.PutEmptySlice(key).FromRaw(list) // it takes strings, slices and maps
	}
}

func (m message) putJSON(attrs pcommon.Map, key string) {
	if m.text != "" {
		_, encoded := m.encode()
		attrs.PutStr(key, string(encoded))
	}
}

// encode gives both forms. The text is cut to fit, so that the JSON stays whole.
func (m message) encode() (list []any, encoded []byte) {
	for {
		fields := map[string]any{"role": m.role, "parts": []any{map[string]any{"type": "text", "content": m.text}}}
		if m.finishReason != "" {
			fields["finish_reason"] = m.finishReason
		}
		list = []any{fields}
		encoded, _ = json.Marshal(list) // strings always marshal
		if len(encoded) <= limit.TextBytes {
			return list, encoded
		}
		m.text = scan.Cap(m.text, len(m.text)*limit.TextBytes/len(encoded)*9/10)
	}
}
