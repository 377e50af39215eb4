package syntax

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/otelcol-vllm/otelcol-vllm/internal/logline/envelope"
	"github.com/otelcol-vllm/otelcol-vllm/internal/logline/record"
	"github.com/otelcol-vllm/otelcol-vllm/internal/testutil/fakelog"
	"github.com/otelcol-vllm/otelcol-vllm/internal/text/pyrepr"
	"github.com/otelcol-vllm/otelcol-vllm/internal/text/scan"
)

const usualParams = "SamplingParams(n=1, presence_penalty=0.0, frequency_penalty=0.0, repetition_penalty=1.05, temperature=0.6, top_p=0.95, " +
	"top_k=20, min_p=0.0, seed=7, stop=['END)', ', '], stop_token_ids=[], bad_words=[], include_stop_str_in_output=False, " +
	"ignore_eos=False, max_tokens=512, min_tokens=0)"

var usualTexts = []string{
	statsLine,
	accessLine,
	`127.0.0.1:40112 - "GET /health HTTP/1.1" 200 OK`,
	"Added request chatcmpl-1.",
	receivedLine,
	`Received request cmpl-2-0: prompt: "it's a request", params: ` + usualParams + usualEnding,
	"Received request chatcmpl-3: params: " + usualParams + ", lora_request: None.",
}

func TestTheUsualLinesTakeTheShortcut(t *testing.T) {
	for _, text := range usualTexts {
		assert.True(t, Parser{}.ParseUsual(scan.Text(text), false, &Message{}), text)
	}
	_, ok := (&Sampling{}).readUsual(scan.Text(usualParams))
	assert.True(t, ok)
}

func TestAShortcutGivesWhatTheFullReadingWould(t *testing.T) {
	for text := range fakelog.Damaged(usualTexts, 50_000) {
		for _, framed := range []bool{false, true} {
			var m Message
			if !(Parser{Details: true}).ParseUsual(scan.Text(text), framed, &m) {
				continue
			}
			require.Equal(t, parse(text), &m, text)
			require.True(t, framed || isOneRecord(text), text)
		}
	}
}

func isOneRecord(text string) bool {
	header := "INFO 03-14 09:26:53 [logger.py:40] "
	if scan.IsDigit(text[0]) {
		header = "INFO:     "
	}
	reader := record.Reader{Dialect: Dialect{}}
	reader.Reset(&envelope.Line{Text: scan.Text(header + text)})
	var rec record.Record
	reader.Next(&rec)
	return string(rec.Text) == text
}

func TestAGluedRecordIsLeftToTheFullReading(t *testing.T) {
	for _, first := range usualTexts {
		for _, second := range usualTexts {
			text := first + "INFO 03-14 09:26:53 [logger.py:40] " + second
			assert.Equal(t, isOneRecord(text), Parser{}.ParseUsual(scan.Text(text), false, &Message{}), text)
		}
	}
}

func TestTheUsualParametersAreReadAsAnyOthers(t *testing.T) {
	defaults := strings.NewReplacer("seed=7", "seed=None", "top_k=20", "top_k=0", "['END)', ', ']", "[]").Replace(usualParams)
	for text := range fakelog.Damaged([]string{usualParams, defaults}, 50_000) {
		var short, full Sampling
		if rest, ok := short.readUsual(scan.Text(text)); ok {
			require.Equal(t, full.read(pyrepr.Inside(scan.Text(text))), rest, text)
			require.Equal(t, full, short, text)
		}
	}
}
