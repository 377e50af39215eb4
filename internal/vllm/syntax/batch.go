package syntax

import (
	"bytes"

	"github.com/otelcol-vllm/otelcol-vllm/internal/text/scan"
)

// BatchSpeed is what the full progress bar of an offline run says. Its rates are in tokens a second.
type BatchSpeed struct {
	Prompts, Seconds      int
	InputRate, OutputRate float64
}

// Processed prompts: 100%|██████████| 64/64 [01:20<00:00,  1.25s/it, est. speed input: 410.50 toks/s, output: 820.25 toks/s]
//
// It returns zero for a bar with no speed.
func batchSpeed(t scan.Text) BatchSpeed {
	var b BatchSpeed
	t = t[bytes.LastIndexByte(t, '|')+1:]
	t.Spaces()
	b.Prompts, _ = t.Int()
	t.SkipPast("[")
	for more := true; more; more = t.Skip(":") {
		part, _ := t.Int()
		b.Seconds = 60*b.Seconds + part
	}
	if !t.SkipPast("est. speed input: ") {
		return BatchSpeed{}
	}
	b.InputRate, _ = t.Float()
	t.SkipPast("output: ")
	b.OutputRate, _ = t.Float()
	if !t.HasPrefix(" toks/s") {
		return BatchSpeed{}
	}
	return b
}
