package input

import (
	"bytes"
	"fmt"
	"regexp"
)

// Skip is a log with no vLLM record.
type Skip struct {
	Path string
	// Hint says what to do about it, if its first bytes show that.
	Hint string
}

var (
	// The engine finds a header behind any prefix, but a JSON record only behind one that it knows.
	prefixedRecord = regexp.MustCompile(`^[^{"\s][^{]*\{.*"(?:levelname|level)"\s*:.*"vllm[."]`)
	quotedHeader   = regexp.MustCompile(`".*(?:DEBUG|INFO|WARNING|ERROR) \d\d-\d\d \d\d:\d\d:\d\d`)
)

// hintFor is given the start of a text in which the engine found nothing.
func hintFor(head []byte) string {
	if isBinary(head) {
		return "it is not text, and not packed as zip, tar, gzip, zstd, xz or bzip2"
	}
	number := 0
	for line := range bytes.Lines(head) {
		number++
		switch {
		case prefixedRecord.Match(line):
			return fmt.Sprintf("line %d has a record with something unusual in front: describe that with --line-prefix REGEX", number)
		case quotedHeader.Match(line):
			return fmt.Sprintf("line %d has a record inside a document of a form that is not known: take the lines out first, as with jq -r", number)
		}
	}
	return ""
}

// isBinary reports whether more than a twentieth of the bytes are control codes that no terminal's output has.
func isBinary(head []byte) bool {
	codes := 0
	for _, b := range head {
		if b < ' ' && !bytes.ContainsRune([]byte("\t\n\r\b\x1b"), rune(b)) {
			codes++
		}
	}
	return codes > len(head)/20
}
