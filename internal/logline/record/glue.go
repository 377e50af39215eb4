package record

import (
	"bytes"
	"strings"

	"github.com/otelcol-vllm/otelcol-vllm/internal/text/pyrepr"
	"github.com/otelcol-vllm/otelcol-vllm/internal/text/scan"
)

// Records get glued together when a paste loses its newlines, and to progress
// bars, which never print one. A second record may begin only outside quoted
// text, because a prompt can imitate anything.

// The dialect is shown all the rest of a line for its first few records, and then only this much, so that a line of
// many records is read in linear time.
const (
	recordsSeenWhole = 4
	lookahead        = 1024
)

// end returns the length of the record whose text begins t.
func (r *Reader) end(t scan.Text, rec *Record) int {
	r.ends++
	shown := t
	if r.ends > recordsSeenWhole {
		shown = t.Head(lookahead)
	}
	if rec.Format != Bare && r.takesWhole(t, rec.Format, len(shown) == len(t)) {
		return len(t)
	}
	if t.HasPrefix("\r") {
		return 0
	}
	seam := r.nextSeam(t, 0)
	if rec.Format == Bare {
		seam = barEnd(t[:seam])
	}
	if seam == len(t) {
		return seam
	}
	if idEnd := r.Dialect.IDEnd(t); seam < idEnd {
		// The id is a client's own text too, and later lines repeat it with no label to mark its end.
		r.SawHeaderInID = r.SawHeaderInID || idEnd < len(t)
		return len(t)
	}
	if rec.Format == Bare && r.Dialect.IsQuotedTail(shown) {
		return len(t)
	}
	if rec.Format == Bare && isFrame(t[:seam]) { // a line of source can hold half a literal
		return seam
	}
	return r.seamOutsideQuotes(t, seam)
}

func (r *Reader) takesWhole(t scan.Text, format Format, askDialect bool) bool {
	if r.framed || r.SawHeaderInID {
		return true
	}
	if format == Custom && isServeRecord(t) {
		return true
	}
	return askDialect && r.Dialect.IsSingle(t, format)
}

// isServeRecord knows Ray Serve's deployment and replica. A client's own id follows them, with no quotes around it.
//
//	default_LLMServer:yew 6d12f211 ID -- text
func isServeRecord(t scan.Text) bool {
	const replicaLength = 8
	deployment, rest := t.Head(longestPrefix).CutWord()
	if string(deployment) == "proxy" {
		return true
	}
	return len(rest.While(scan.IsWord)) == replicaLength && rest.HasPrefix(" ") && deployment.Contains("_")
}

// barEnd returns where a progress bar ends if another line is glued to it, and else len(t).
//
//	14%|█   | 17/120 [00:09<00:54,  1.89it/s]2026-03-14 09:26:53,120 - vllm.v1.metrics.loggers - INFO - text
func barEnd(t scan.Text) int {
	for rest := t; rest.SkipPast("]") && len(rest) > 0; {
		end := len(t) - len(rest)
		goesOn := rest[0] == ' ' || rest[0] == ','
		if !goesOn && t[:end].HasAnySuffix("/s]", "s/it]") {
			return end
		}
	}
	return len(t)
}

// seamOutsideQuotes moves on from the first seam of t to the first that is in no literal.
func (r *Reader) seamOutsideQuotes(t scan.Text, seam int) int {
	for i := 0; i < seam && seam < len(t); i++ {
		if !opensLiteral(t, i) {
			continue
		}
		n := pyrepr.Close(t[i+1:], t[i])
		if n < 0 {
			return len(t)
		}
		i += n + 1
		if i >= seam {
			seam = r.nextSeam(t, i+1)
		}
	}
	return seam
}

// opensLiteral tells the quote of a literal from the apostrophe in "model's" by what precedes it.
func opensLiteral(t scan.Text, i int) bool {
	if !pyrepr.IsQuote(t[i]) {
		return false
	}
	return i == 0 || strings.IndexByte(" =([{,:", t[i-1]) >= 0
}

// firstWindow is how far the search for a seam looks at first. Each further window is twice as long.
const firstWindow = 256

// nextSeam returns the first place from `from` on where a record could begin, or len(t).
// Each kind of start is found by a byte that is rare in messages, which memchr skips to.
func (r *Reader) nextSeam(t scan.Text, from int) int {
	seam := len(t)
	// A header is found by its end, which can lie beyond a seam that it begins before.
	limit := len(t)
	for lo, size := from, firstWindow; lo < limit; size *= 2 {
		window := t[lo:min(lo+size, limit)]
		if i := bytes.IndexByte(window, '\r'); i >= 0 {
			seam = min(seam, lo+i)
			window = window[:i]
			limit = lo + i
		}
		hi := lo + len(window)
		if i := bytes.IndexByte(window, ']'); i >= 0 {
			seam = min(seam, firstSeam(t, from, lo+i, hi, headerBefore))
		}
		if i := bytes.IndexByte(window, '('); i >= 0 {
			seam = min(seam, firstSeam(t, from, lo+i, hi, prefixAt))
		}
		if i := bytes.IndexByte(window, 'I'); i >= 0 {
			seam = min(seam, firstSeam(t, from, lo+i, hi, uvicornAt))
		}
		r.searchedBytes += len(window)
		limit = min(limit, seam+longestPrefix)
		lo = hi
	}
	return seam
}

// firstSeam tries the byte at i, and each like it before hi.
func firstSeam(t scan.Text, from, i, hi int, start func(scan.Text, int) int) int {
	for {
		if seam := start(t, i); seam >= from {
			return seam
		}
		next := bytes.IndexByte(t[i+1:hi], t[i])
		if next < 0 {
			return len(t)
		}
		i += next + 1
	}
}

var levelNames = []string{"INFO", "WARNING", "ERROR", "DEBUG", "CRITICAL"}

// headerBefore returns the start of the vLLM header that the bracket at i closes, or -1.
func headerBefore(t scan.Text, i int) int {
	j := i
	for j > 0 && scan.IsDigit(t[j-1]) {
		j--
	}
	if j == i || !t[:j].HasAnySuffix(".py:", ".rs:") {
		return -1
	}
	from := max(0, j-longestPrefix)
	for _, level := range levelNames {
		if k := bytes.LastIndex(t[from:j], []byte(level)); k >= 0 {
			if header := t[from+k : i+1]; ownHeader(header, &Record{}) == len(header) {
				return from + k
			}
		}
	}
	return -1
}

// prefixAt returns i if a process prefix starts there, or -1.
func prefixAt(t scan.Text, i int) int {
	if i+1 == len(t) || !scan.IsUpper(t[i+1]) {
		return -1
	}
	rest := t[i:]
	if _, _, ok := processPrefix(&rest); !ok {
		return -1
	}
	return i
}

// uvicornAt returns i if uvicorn's header starts there, and not the end of a name such as NCCL_INFO. Else it returns -1.
func uvicornAt(t scan.Text, i int) int {
	if !t[i:].HasPrefix("INFO: ") || t[:i].HasSuffix("_") {
		return -1
	}
	if i > 0 && scan.IsUpper(t[i-1]) && !t[:i].HasSuffix("OK") {
		return -1
	}
	return i
}
