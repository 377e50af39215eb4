package syntax

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/otelcol-vllm/otelcol-vllm/internal/text/scan"
)

const params = `SamplingParams(n=2, presence_penalty=-0.5, frequency_penalty=0.0, temperature=0.7, top_p=0.9, top_k=-1, seed=None, ` +
	`stop=['END)', ', max_tokens=1'], max_tokens=256, guided_decoding=None)`

func TestEveryFormOfTheReceivedLine(t *testing.T) {
	const prompt, ids = `prompt: 'a\', params: SamplingParams(n=9)', `, "[1, 4408, 263]"
	for text, tokens := range map[string]scan.Opt[int]{
		prompt + "sampling params: " + params + ", prompt token ids: " + ids + ".":                                          scan.Some(3),
		prompt + "prefix_pos: None,sampling_params: " + params + ", prompt_token_ids: " + ids + ", lora_request: None.":     scan.Some(3),
		prompt + "params: " + params + ", prompt_token_ids: " + ids + ", lora_request: None, prompt_adapter_request: None.": scan.Some(3),
		prompt + "params: " + params + ", prompt_token_ids: None, prompt_embeds shape: None, lora_request: None.":           {},
		"params: " + params + ", lora_request: None.":                                                                       {},
	} {
		m := parse("Received request my id: 1.0: " + text)
		require.Equal(t, Received, m.Kind, text)
		assert.True(t, m.Whole, text)
		assert.Equal(t, "my id: 1.0", string(m.Request.ID), text)
		assert.Equal(t, tokens, m.Request.InputTokens, text)
		assert.Equal(t, Sampling{
			Choices: scan.Some[int64](2), MaxTokens: scan.Some[int64](256), Temperature: scan.Some(0.7), TopP: scan.Some(0.9),
			PresencePenalty: scan.Some(-0.5), FrequencyPenalty: scan.Some(0.0),
		}, m.Request.Sampling, text)
	}
}

func TestAdapterName(t *testing.T) {
	m := parse("Received request a: params: None, lora_request: LoRARequest(lora_name='sql', lora_int_id=1).")
	assert.Equal(t, "'sql'", string(m.Request.LoRA))
}

func TestACutPromptKeepsItsID(t *testing.T) {
	m := parse(`Received request a: prompt: "it's long, params: SamplingParams(n=9)`)
	assert.Equal(t, Request{ID: scan.Text("a"), Fields: m.Request.Fields}, m.Request)
	assert.Equal(t, byte('"'), m.Unclosed)
}

func TestOtherRequestLines(t *testing.T) {
	for _, tc := range []struct {
		text, id string
		kind     Kind
		failure  RequestFailure
	}{
		{"Added request a.b..", "a.b.", Added, 0},
		{"Finished request a.", "a", Finished, 0},
		{"Aborted request a.", "a", Aborted, 0},
		{"Aborted request(s) a,b.", "a,b", Aborted, 0},
		{"Aborted request(s) .", "", Aborted, 0},
		{"Request a aborted.", "a", Aborted, 0},
		{"Request a failed.", "a", Failed, UnknownFailure},
		{"Request a failed (engine dead).", "a", Failed, EngineDead},
		{"Request a failed (bad request): b failed (engine dead).", "a", Failed, BadRequest},
		{"Request a failed due to KeyError: b aborted.", "a", Failed, UnknownFailure},
		{"Request a details: prompt: 'b aborted.', prompt_token_ids: [1], prompt_embeds shape: None.", "a", Details, 0},
		{"Generated response a: output: 'b', output_token_ids: [32, 13], finish_reason: stop", "a", Generated, 0},
		{"Generated response a (streaming delta): output: 'b', output_token_ids: [3], finish_reason: stop", "a", Delta, 0},
		{"Generated response a (streaming complete): output: 'b', output_token_ids: None, finish_reason: streaming_complete", "a", Generated, 0},
	} {
		m := parse(tc.text)
		require.Equal(t, tc.kind, m.Kind, tc.text)
		assert.Equal(t, tc.id, string(m.Request.ID), tc.text)
		assert.Equal(t, tc.failure, m.Request.Failure, tc.text)
	}
}

func TestRustClosingLine(t *testing.T) {
	m := parse(`chat_completions{request_id=chatcmpl-7b engine_request_id="chatcmpl-7b-41d2aa07"}: chat completion finished ` +
		`model=acme/tiny-8b prompt_tokens=42 output_tokens=17 finish_reason=stop`)
	assert.Equal(t, Generated, m.Kind)
	assert.Equal(t, Request{
		ID: scan.Text("chatcmpl-7b"), Model: scan.Text("acme/tiny-8b"), FinishReason: scan.Text("stop"),
		InputTokens: scan.Some(42), OutputTokens: scan.Some(17), Counted: true,
	}, m.Request)
}
