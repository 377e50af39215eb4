package record

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/otelcol-vllm/otelcol-vllm/internal/logline/envelope"
	"github.com/otelcol-vllm/otelcol-vllm/internal/testutil/fakelog"
	"github.com/otelcol-vllm/otelcol-vllm/internal/text/scan"
)

var usualLines = []string{
	fakelog.API + header + "Text",
	fakelog.API + "INFO 03-14 09:26:54 [async_llm.py:321] Text",
	fakelog.API + "INFO:     192.0.2.7:51822 - text",
	"INFO 03-15 09:26:54 [core.py:7] Text",
	"INFO 03-15 09:26:54 [distributed/kv_transfer/kv_connector/factory.py:51] Text",
}

func TestTheUsualHeadersTakeTheShortcut(t *testing.T) {
	var r Reader
	r.prefix.Of(scan.Text(fakelog.API))
	for _, line := range usualLines {
		assert.True(t, r.Usual(&envelope.Line{Text: scan.Text(line)}, &Record{}), line)
		assert.False(t, r.Usual(&envelope.Line{Text: scan.Text(line), Manager: true}, &Record{}), line)
	}
}

func TestARecentHeaderIsReadAsANewOne(t *testing.T) {
	r := Reader{Dialect: Vocabulary}
	for line := range fakelog.Damaged(usualLines, 50_000) {
		var short, full Record
		text, ok := r.usualHeader(scan.Text(line), &short)
		fullText := r.parseHeader(r.stripPrefixes(scan.Text(line), &full), &full)
		if !ok {
			require.Zero(t, short, line)
			continue
		}
		require.Equal(t, fullText, text, line)
		require.Equal(t, full, short, line)
	}
}
