package syntax

import (
	"bytes"
	"fmt"

	"github.com/cespare/xxhash/v2"

	"github.com/otelcol-vllm/otelcol-vllm/internal/limit"
	"github.com/otelcol-vllm/otelcol-vllm/internal/text/pyrepr"
	"github.com/otelcol-vllm/otelcol-vllm/internal/text/scan"
)

// A client chooses its request's id, and vLLM prints it without quotes. So a line that we do not know, and that
// begins like one that we do, can make its prompt look like a long id. Two rules hold whatever such a line says:
// only an id's first word is ever exported, and only a Received line can introduce an id of more than one.

var endsPlainID = func() (table [256]bool) {
	for c := range byte(' ') {
		table[c] = true
	}
	for _, c := range []byte(" \x7f'\"`{}[]()=") {
		table[c] = true
	}
	return table
}()

func plainPart(id scan.Text) scan.Text {
	for i, c := range id {
		if endsPlainID[c] {
			return id[:i]
		}
	}
	return id
}

// IsPlainID reports whether an id is one word, with no quote, bracket or control character.
func IsPlainID(id scan.Text) bool { return len(plainPart(id)) == len(id) }

// IDKey is what a request is known by. A client's id can be of any length, and metrics need none of its text.
func IDKey(id scan.Text) uint64 { return xxhash.Sum64(id) }

// ExportID returns a plain id as it is. Any other is cut after its first word, and stays apart from its like by its key.
func ExportID(id scan.Text, key uint64) string {
	plain := plainPart(id)
	text := plain.Copy(limit.NameBytes)
	if len(id) > 0 && text == string(id) {
		return text
	}
	return fmt.Sprintf("%s~%016x", plain.Copy(limit.NameBytes-len("~0123456789abcdef")), key)
}

// holdsValue reports whether what was taken for an id runs on into a quoted value or an object.
func holdsValue(id scan.Text) bool {
	_, rest := id.CutWord()
	return len(rest) > 0 && bytes.ContainsAny(rest, `'"{`)
}

// unknownRequestLine takes a line that begins like one about a request and is none that we know.
// Nothing of it is used, and what follows it is watched for the rest of its text.
func (m *Message) unknownRequestLine(kind Kind, t scan.Text) bool {
	m.Kind = kind
	m.Whole = false
	m.Request = Request{OpenEnded: true}
	for t.SkipPast(" ") {
		if t.HasAnyPrefix("'", `"`, "{", "[") {
			m.Unclosed = pyrepr.Unclosed(t)
			break
		}
	}
	return true
}

// The operations that the tracker treats apart.
const (
	OpChat      = "chat"
	OpTokenize  = "tokenize"
	OpInference = "inference"
)

var operations = []struct{ prefix, name string }{
	{"chatcmpl-", OpChat},
	{"cmpl-", "text_completion"},
	{"chat-", OpChat},
	{"resp_", OpChat},
	{"embd-", "embeddings"},
	{"pool-", "pooling"},
	{"pooling-", "pooling"},
	{"score-", "score"},
	{"generative-scoring-", "score"},
	{"rerank-", "rerank"},
	{"classify-", "classify"},
	{"transcribe-", "transcription"},
	{"trsc-", "transcription"},
	{"rt-", "transcription"},
	{"translate-", "translation"},
	{"trsl-", "translation"},
	{"generate-tokens-", "text_completion"},
	{"tokn-", OpTokenize},
	{"tokenize-", OpTokenize},
}

// Operation returns the operation that an id's prefix names, and the rest of the id.
func Operation(id scan.Text) (name string, rest scan.Text) {
	for _, op := range operations {
		if id.Skip(op.prefix) {
			return op.name, id
		}
	}
	return OpInference, nil
}

// IDPrefixes yields what vLLM puts before a request's id.
func IDPrefixes(yield func(string) bool) {
	for _, op := range operations {
		if !yield(op.prefix) {
			return
		}
	}
}

// IDCandidates lists the ids that an engine-side id may stand for: itself, the
// parent of a child of n>1 (`0_ID`), and either without the suffix of 0.14 on (`ID-b07e11c4`).
func IDCandidates(id scan.Text) [4]scan.Text {
	parent := id
	if len(parent.While(scan.IsDigit)) == 0 || !parent.Skip("_") {
		parent = id
	}
	return [4]scan.Text{id, parent, withoutSuffix(id), withoutSuffix(parent)}
}

func withoutSuffix(id scan.Text) scan.Text {
	n := len(id) - len("-b07e11c4")
	if n < 1 || id[n] != '-' {
		return id
	}
	if hex := id[n+1:]; len(hex.While(isHex)) != len("b07e11c4") {
		return id
	}
	return id[:n]
}

func isHex(c byte) bool { return scan.IsDigit(c) || c-'a' < 6 }

// ExternalID undoes the engine's changes where no open request shows the way.
// Only an id that vLLM made up is shortened: a client's own can end in eight hex digits.
func ExternalID(id scan.Text) scan.Text {
	shortest := IDCandidates(id)[3]
	if _, random := Operation(shortest); len(random.While(isHex)) >= 16 {
		return shortest
	}
	return id
}
