package syntax

import (
	"bytes"

	"github.com/otelcol-vllm/otelcol-vllm/internal/logline/record"
	"github.com/otelcol-vllm/otelcol-vllm/internal/text/pyrepr"
	"github.com/otelcol-vllm/otelcol-vllm/internal/text/scan"
)

// Dialect tells a record.Reader where vLLM's messages begin and end.
type Dialect struct{}

var _ record.Dialect = Dialect{}

// BeginsMessage knows the messages that begin like a bracketed field, a logger's name or a line number:
//
//	[shutdown] API server: shutdown triggered
//	torch.compile takes 23.50 s in total
//	4 Engines Aggregated: Avg prompt throughput: ...
func (Dialect) BeginsMessage(t scan.Text) bool {
	if t.HasPrefix("[shutdown]") {
		return true
	}
	if _, ok := t.Int(); ok {
		return t.HasPrefix(" Engines")
	}
	t.While(scan.IsDotted)
	return t.HasAnyPrefix(" takes ", " took ")
}

// IsSingle spares the commonest lines the full search, with one look for what a second record would bring.
func (Dialect) IsSingle(t scan.Text, format record.Format) bool {
	switch {
	case format == record.Uvicorn: // a second access line has a level
		return t.HasSuffix(" 200 OK") && bytes.IndexByte(t, 'I') < 0
	case format == record.VLLM && t.HasSuffix("%"): // a second stats line has a bracket
		return bytes.IndexByte(t, ']') < 0
	case t.Skip("Added request "):
		return bytes.IndexByte(t, ' ') < 0
	case t.Skip("Received request "): // the id is one word, and the line ends where the first such record can
		id, rest := t.CutWord()
		return id.HasSuffix(":") && rest.HasAnyPrefix("prompt: ", "params: ") && endsOnce(rest)
	}
	return false
}

// receivedEnding is that of `lora_request: None.`, from a letter that is rare.
const receivedEnding = "quest: None."

// endsOnce reports whether t has a Received line's ending at its end, and nowhere else.
func endsOnce(t scan.Text) bool {
	if !t.HasSuffix(receivedEnding) {
		return false
	}
	last := len(t) - len(receivedEnding)
	for from := 0; ; from++ { // bytes.Index takes twice as long
		i := bytes.IndexByte(t[from:last], receivedEnding[0])
		if i < 0 {
			return true
		}
		from += i
		if t[from:].HasPrefix(receivedEnding) {
			return false
		}
	}
}

// IDEnd returns where the id of a Received line ends, and 0 for any other line.
func (Dialect) IDEnd(t scan.Text) int {
	if !t.HasPrefix("Received request ") {
		return 0
	}
	if end := receivedIDEnd(t); end >= 0 {
		return end
	}
	return len(t)
}

// IsQuotedTail reports whether t is the end of a prompt or output whose start is missing.
func (Dialect) IsQuotedTail(t scan.Text) bool {
	for _, quote := range []byte{'\'', '"'} {
		i := pyrepr.Close(t, quote)
		if i < 0 || t[:i].HasAnySuffix("prompt: ", "output: ") {
			continue
		}
		if t[i+1:].HasAnyPrefix(", params: ", ", sampling_params: ", ", sampling params: ", ", prefix_pos: ", ", prompt_token_ids: ", ", output_token_ids: ",
			", finish_reason: ", " finish_reason=", `,"role"`, `,"type"`, `,"model"`, `}],"`, `},{"`) {
			return true
		}
	}
	return false
}

// MayRecur knows streaming deltas, which are often equal.
func (Dialect) MayRecur(t scan.Text) bool { return t.HasPrefix("Generated response ") }
