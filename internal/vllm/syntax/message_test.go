package syntax

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/otelcol-vllm/otelcol-vllm/internal/testutil/fakelog"
	"github.com/otelcol-vllm/otelcol-vllm/internal/text/scan"
)

func parse(text string) *Message {
	var m Message
	Parser{Details: true}.Parse(scan.Text(text), false, &m)
	return &m
}

const (
	statsLine    = "Engine 000: " + rates + "Running: 4 reqs, Waiting: 2 reqs, GPU KV cache usage: 31.5%, Prefix cache hit rate: 12.0%"
	accessLine   = `192.0.2.7:51822 - "POST /v1/chat/completions HTTP/1.1" 200 OK`
	receivedLine = "Received request chatcmpl-1: prompt: 'Name a fruit.', params: " + params + ", prompt_token_ids: [1, 4408, 263], lora_request: None."
)

var kinds = map[string]Kind{
	statsLine:    Stats,
	accessLine:   Access,
	receivedLine: Received,
	"Engine 000: vllm cache_config_info with initialization after num_gpu_blocks is: 26782": StatsClock,
	"Engine 000: MFU: 212.4 TF/s/GPU 1480.2 GB/s/GPU":                                       Measured,
	"# CPU blocks: 2048":                                                       Capacity,
	"Loading model weights took 12.5 seconds":                                  PhaseDone,
	`Request a JSON body: {"prompt": "b aborted.`:                              Unknown,
	"Route: /health, Methods: GET":                                             Other,
	"To avoid OOM, see " + statsLine:                                           Other,
	"Application startup complete.":                                            Ready,
	`OpenAI server is ready to accept requests bind_address="0.0.0.0:8000"`:    Ready,
	"Shutting down FastAPI HTTP server.":                                       Signalled,
	"[shutdown] API server: shutdown triggered":                                Signalled,
	"Shutting down":                                                            ShuttingDown,
	"Finished server process [7]":                                              Exited,
	"EngineCore encountered a fatal error.":                                    Fatal,
	"Worker proc VllmWorker-1 died unexpectedly, shutting down executor.":      Fatal,
	"Worker VllmWorkerProcess pid 412 died, exit code: -9":                     Fatal,
	"Worker VllmWorkerProcess pid 412 died, exit code: -15":                    Other,
	"Dumping input data for V1 LLM engine (v0.10.2) with config: model='a'":    Private,
	"port 8000 is used by process psutil.Process(pid=7) launched with command": Private,
	"Engine 000: Avg prompt speed: fast":                                       Unparsed,
	"Loading weights took a while":                                             Unparsed,
	"Received request without a label":                                         Unparsed,
	`192.0.2.7:51822 - "POST /v1/chat/completions HTTP/1.1" 2`:                 Unparsed,
}

func TestKinds(t *testing.T) {
	for text, want := range kinds {
		assert.Equal(t, want, parse(text).Kind, text)
	}
}

func TestAWarningIsNeverAnOrdinaryLine(t *testing.T) {
	var m Message
	for _, text := range []string{statsLine, accessLine, receivedLine, "vLLM API server version 9"} {
		Parser{}.Parse(scan.Text(text), true, &m)
		assert.Equal(t, Other, m.Kind, text)
	}
}

func TestAccess(t *testing.T) {
	for text, want := range map[string]AccessLine{
		accessLine: {"POST", "/v1/chat/completions", 200, Generation},
		`::1:40112 - "GET /health HTTP/1.1" 503 Service Unavailable`:  {"GET", "/health", 503, Probe},
		` - "POST /v1/embeddings/?key=secret HTTP/1.1" 200`:           {"POST", "/v1/embeddings", 200, Pooling},
		`192.0.2.7:0 - "GET /v1/responses/resp_12 HTTP/1.0" 404 Gone`: {"GET", "/v1/responses/{response_id}", 404, Ordinary},
		`192.0.2.7:0 - "BREW /wp-admin HTTP/1.1" 405 No`:              {OtherValue, OtherValue, 405, Ordinary},
	} {
		m := parse(text)
		require.Equal(t, Access, m.Kind, text)
		assert.Equal(t, want, m.Access, text)
	}
}

func FuzzParse(f *testing.F) {
	for text := range kinds {
		f.Add(text)
	}
	f.Add("non-default args: {'model': 'a', 'api_key': ['b'], 'block_size': 32}")
	f.Add(`c{request_id="a"}: chat completion finished prompt_tokens=42 finish_reason=stop`)
	f.Add("Request a failed due to KeyError: b.")
	f.Fuzz(func(t *testing.T, text string) {
		var lean Message
		Parser{}.Parse(scan.Text(text), false, &lean)
		require.Equal(t, lean.Kind, parse(text).Kind, "the wired signals must not change what a line is")
		Parser{}.Parse(scan.Text(text), true, &lean)

		m := parse("Received request a: prompt: " + fakelog.Quote(text) + ", params: " + params + ", prompt_token_ids: [1, 2], lora_request: None.")
		require.Equal(t, "a", string(m.Request.ID))
		require.Equal(t, scan.Some(2), m.Request.InputTokens)
		require.Equal(t, scan.Some[int64](256), m.Request.Sampling.MaxTokens)
	})
}

func BenchmarkParse(b *testing.B) {
	for _, tc := range []struct {
		name, text string
		details    bool
	}{{"stats", statsLine, false}, {"access", accessLine, false}, {"received", receivedLine, false}, {"received in detail", receivedLine, true}} {
		b.Run(tc.name, func(b *testing.B) {
			var m Message
			text := scan.Text(tc.text)
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				Parser{Details: tc.details}.Parse(text, false, &m)
			}
		})
	}
}
