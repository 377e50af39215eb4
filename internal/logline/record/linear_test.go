package record

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/otelcol-vllm/otelcol-vllm/internal/logline/envelope"
	"github.com/otelcol-vllm/otelcol-vllm/internal/text/scan"
)

// shapes are repeated to make a line of many records.
var shapes = map[string]string{
	"progress bar":     "\rEpoch 1:  14%|###       | 17/100000 [00:01<00:02, 9.2it/s, loss=0.123]",
	"carriage returns": "\rx",
	"tracebacks":       `Traceback (most recent call last): File "a.py", line 1, in f load() OSError: text `,
	"headers":          header + "text ",
	"prefixes":         "text (EngineCore pid=7) ",
	"access lines":     `INFO:     192.0.2.7:40112 - "GET /health HTTP/1.1" 200 OK`,
	"quoted seams":     ` '` + header + `'`,
	"literals":         "\r'a' \"b\"",
	"received":         header + "Received request a: params: SamplingParams(n=1) ",
	"brackets":         "(A [a.py:1] I",
	"JSON":             `{"message": "text"}`,
}

// countingDialect adds up the text that it is shown, all of which it may search.
type countingDialect struct {
	Dialect
	shown int
}

func (d *countingDialect) IsSingle(t scan.Text, format Format) bool {
	d.shown += len(t)
	return d.Dialect.IsSingle(t, format)
}

func (d *countingDialect) IsQuotedTail(t scan.Text) bool {
	d.shown += len(t)
	return d.Dialect.IsQuotedTail(t)
}

func readAll(r *Reader, line string) {
	var rec Record
	for r.Reset(&envelope.Line{Text: scan.Text(line)}); r.More(); {
		r.Next(&rec)
	}
}

func TestTheWorkOnALineGrowsWithItsLength(t *testing.T) {
	work := func(line string) int {
		dialect := &countingDialect{Dialect: Vocabulary}
		r := Reader{Dialect: dialect}
		readAll(&r, line)
		return dialect.shown + r.searchedBytes
	}
	for name, shape := range shapes {
		short := work(strings.Repeat(shape, 5000))
		long := work(strings.Repeat(shape, 20000))
		assert.LessOrEqual(t, long, 5*short, "%s: four times the length", name)
	}
}

func BenchmarkLongLine(b *testing.B) {
	for name, shape := range shapes {
		for _, size := range []int{1 << 18, 1 << 22} {
			b.Run(fmt.Sprint(name, "/", size), func(b *testing.B) {
				line := strings.Repeat(shape, size/len(shape)) + "None.)"
				r := Reader{Dialect: Vocabulary}
				b.SetBytes(int64(len(line)))
				for b.Loop() {
					readAll(&r, line)
				}
			})
		}
	}
}

func BenchmarkRepeatsWithTimesOutOfOrder(b *testing.B) {
	var repeats Repeats
	rec := Record{Text: scan.Text("text")}
	at := time.Unix(1773480413, 0)
	for b.Loop() {
		at = at.Add(time.Millisecond)
		repeats.Seen(&rec, at.Add(time.Hour), Vocabulary)
		repeats.Seen(&rec, at, Vocabulary)
	}
}
