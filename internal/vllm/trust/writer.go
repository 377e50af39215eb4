// Package trust decides what in a log can be believed, and what may be passed on.
//
// Other programs share a log with vLLM, and clients write part of it: their prompts and ids can imitate any line.
package trust

import (
	"bytes"
	"slices"

	"github.com/otelcol-vllm/otelcol-vllm/internal/logline/record"
	"github.com/otelcol-vllm/otelcol-vllm/internal/text/scan"
	"github.com/otelcol-vllm/otelcol-vllm/internal/vllm/syntax"
)

// FromVLLM reports whether the header alone shows that vLLM wrote a record.
func FromVLLM(rec *record.Record) bool {
	ownLogger := string(rec.Logger) == "vllm" || rec.Logger.HasAnyPrefix("vllm.", "vllm_server")
	return rec.Format == record.VLLM || ownLogger || syntax.Process(rec.Process).IsVLLM()
}

// IsOwn reports whether a record is from one of the server's loggers, and not from a program around it.
func IsOwn(rec *record.Record) bool {
	if rec.Format == record.Uvicorn || rec.Logger.HasPrefix("uvicorn") {
		return true
	}
	return rec.Format != record.Bare && FromVLLM(rec)
}

// ProvesVLLM reports whether no other program would print the record.
func ProvesVLLM(rec *record.Record, m *syntax.Message) bool {
	return FromVLLM(rec) || m.ProvesVLLM() || isVLLMFrame(rec)
}

// isVLLMFrame knows a frame in the vllm command, an installed vLLM or a checkout of it, which is all that a failed import prints.
func isVLLMFrame(rec *record.Record) bool {
	if rec.Format != record.Bare || !record.IsFrame(rec.Text) {
		return false
	}
	isLauncher := rec.Text.Contains(`/bin/vllm"`)
	return isLauncher || rec.Text.Contains("-packages/vllm/") || rec.Text.Contains("/vllm/entrypoints/") || rec.Text.Contains("/vllm/__init__.py")
}

// marks are what every run of vLLM prints one of within its first lines, and every busy one within seconds.
// Each is searched for by a byte of it that is rare in logs.
var marks = []struct {
	text []byte
	rare int
}{
	{[]byte(".py:"), 2},
	{[]byte("vllm"), 0},
	{[]byte("LLM"), 2},
	{[]byte("Avg prompt"), 0},
	{[]byte("Received request "), 0},
}

// MayHoldVLLM is a quick look at many lines for a sign of vLLM.
func MayHoldVLLM(text []byte) bool {
	for _, mark := range marks {
		for i := mark.rare; i < len(text); i++ {
			n := bytes.IndexByte(text[i:], mark.text[mark.rare])
			if n < 0 {
				break
			}
			i += n
			if bytes.HasPrefix(text[i-mark.rare:], mark.text) {
				return true
			}
		}
	}
	return false
}

// MayBeVLLMs is MayHoldVLLM, but also holds for the lines that wait for such a sign: uvicorn's, and the start of a traceback.
func MayBeVLLMs(text scan.Text) bool {
	return MayHoldVLLM(text) || slices.ContainsFunc([]string{"INFO:  ", " pid=", "Traceback (", "uvicorn"}, text.Contains)
}
