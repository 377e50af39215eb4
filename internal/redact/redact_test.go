package redact

import (
	"encoding/json"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/otelcol-vllm/otelcol-vllm/internal/limit"
	"github.com/otelcol-vllm/otelcol-vllm/internal/testutil/fakelog"
)

func TestSecretsGo(t *testing.T) {
	for _, text := range []string{
		"vllm serve m --api-key HUNTER22 --port 8000",
		"vllm serve m --api-key first HUNTER22",
		"vllm serve m --apikey HUNTER22",
		"vllm serve m --api_keys HUNTER22",
		"proxy --access-key-id HUNTER22",
		"proxy --redis.pass HUNTER22",
		"proxy --auth HUNTER22",
		"ambiguous option: --api=HUNTER22 could match --api-key, --api-server-count",
		"['vllm', '--hf-token', 'HUNTER22']",
		"Namespace(api_key='HUNTER22')",
		"{'api_key': ['a', 'HUNTER22']}",
		"HF_TOKEN=HUNTER22",
		"AWS_SECRET_ACCESS_KEY=HUNTER22",
		"Authorization: Bearer HUNTER22",
		"cannot reach https://me:HUNTER22@models.example/m",
		"403 for https://bucket.example/m?X-Amz-Signature=HUNTER22",
		"bad sk-HUNTER22",
		"bad hf_HUNTER22HUNTER22HUNTER22",
	} {
		assert.NotContains(t, new(Redactor).Secrets(text), "HUNTER22", text)
	}
}

func TestRefusedArgumentsKeepOnlyTheirFlags(t *testing.T) {
	const refusal = "vllm: error: unrecognized arguments: "
	var r Redactor
	assert.Equal(t, refusal+"[redacted] --swap [redacted] -tp --kye [redacted] --x [redacted]",
		r.Secrets(refusal+"one --swap 4 -tp --kye two -three33 --x=four"))
}

func TestOrdinaryFlagsKeepTheirValues(t *testing.T) {
	const text = "try --max-num-batched-tokens 8192 --tokenizer acme/tiny-8b --ssl-keyfile a.pem"
	assert.Equal(t, text, new(Redactor).Secrets(text))
}

func TestALearnedKeyGoesWithoutALabelAndIsNotStored(t *testing.T) {
	var r Redactor
	r.Learn("open sesame")
	r.Learn("***")
	assert.Equal(t, "said [redacted] and ***", r.Secrets("said open sesame and ***"))
	stored, err := json.Marshal(r)
	require.NoError(t, err)
	assert.NotContains(t, string(stored), "sesame")
	var restored Redactor
	require.NoError(t, json.Unmarshal(stored, &restored))
	assert.Equal(t, "said [redacted]", restored.Secrets("said open sesame"))
}

func TestContentGoes(t *testing.T) {
	for _, text := range []string{
		"cannot parse 'a PLUM'",
		`cannot parse "it's a PLUM"`,
		"cannot parse 'it's a PLUM'",
		"cannot parse b'PLUM",
		"failed on prompt: a PLUM",
		"1 validation error [input_value=PLUM]",
		"first line\nPLUM",
	} {
		assert.NotContains(t, new(Redactor).Content(text), "PLUM", text)
	}
	assert.Equal(t, "bad ids [redacted] from [redacted]", new(Redactor).Content("bad ids [1, 2, 3, 4, 5, 6, 7] from 192.0.2.7:40112"))
}

func TestStrictKeepsOnlyTheWordsOfErrors(t *testing.T) {
	const tooLong = "This model's maximum context length is 8192 tokens. However, you requested 9000 tokens."
	var r Redactor
	assert.Equal(t, tooLong, r.Strict(tooLong))
	assert.Equal(t, "Unknown role [redacted]", r.Strict("Unknown role plum is my password"))
	assert.Equal(t, "Invalid value [redacted]", r.Strict("Invalid value 4111111111111111"))
}

func TestFiguresOfAFaultStay(t *testing.T) {
	const text = "CUDA out of memory. Tried to allocate 1.50 GiB. GPU 0 has a total capacity of 79.15 GiB of which 812.00 MiB is free."
	assert.Equal(t, text, new(Redactor).Content(text))
}

func FuzzRedact(f *testing.F) {
	f.Add("before ", " after")
	f.Add(`it's "x" `, `', '`)
	f.Fuzz(func(t *testing.T, before, after string) {
		const secret = "Zq7xKw9v"
		var r Redactor
		quoted := r.Content("cannot read " + fakelog.Quote(before+secret+after))
		require.NotContains(t, quoted, secret)

		r.Learn(secret)
		for _, redacted := range []string{r.Secrets(before + secret + after), r.Strict(before + secret + after)} {
			require.NotContains(t, redacted, secret)
			require.True(t, utf8.ValidString(redacted))
			require.LessOrEqual(t, len(redacted), limit.TextBytes)
		}
	})
}
