package syntax

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/otelcol-vllm/otelcol-vllm/internal/text/scan"
)

func TestAccessLinesOfOtherServersAndProtocols(t *testing.T) {
	for text, want := range map[string]AccessLine{
		`192.0.2.7:50112 1 - "POST /openai/v1/chat/completions HTTP/1.1" 200 OK`:   {"POST", "/v1/chat/completions", 200, Generation},
		`192.0.2.7:50112 1 - "GET /openai/v1/models HTTP/1.1" 200 OK`:              {"GET", "/v1/models", 200, Probe},
		`192.0.2.7:50112 - "WebSocket /v1/realtime?model=a" [accepted]`:            {"GET", "/v1/realtime", 101, Ordinary},
		`192.0.2.7:50112 - "WebSocket /v1/other" 403`:                              {"GET", OtherValue, 403, Ordinary},
		`192.0.2.7:50112 - "DELETE /adapters/mine HTTP/1.1" 200 OK`:                {"DELETE", "/adapters/{adapter_name}", 200, Ordinary},
		`http request method=POST path=/v1/embeddings version=HTTP/1.1 status=200`: {"POST", "/v1/embeddings", 200, Pooling},
		`http request method="GET" path="/health" version="HTTP/1.1" status="503"`: {"GET", "/health", 503, Probe},
		`default_LLMRouter 8a8f9c2b b9b5 -- POST /v1/completions 404 3.9ms`:        {"POST", "/v1/completions", 404, Generation},
	} {
		var m Message
		Parser{}.Parse(scan.Text(text), false, &m)
		assert.Equal(t, Access, m.Kind, text)
		assert.Equal(t, want, m.Access, text)
		line := scan.Text(text)
		assert.Zero(t, testing.AllocsPerRun(10, func() { Parser{}.Parse(line, false, &m) }), text)
	}
}

func TestLinesThatOnlyResembleAccessLines(t *testing.T) {
	for _, text := range []string{
		"POST /v1/chat/completions -> 200 OK  (duration: 261.2 ms, execution: 177.7 ms)",
		"warmup -- the first step took 12.5ms",
		"http request failed",
		"ms",
	} {
		var m Message
		Parser{}.Parse(scan.Text(text), false, &m)
		assert.Equal(t, Other, m.Kind, text)
	}
}
