package redact

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestAValueGoesIfItsNameSuggestsASecret(t *testing.T) {
	names := []string{
		"password", "PGPASSWORD", "db_pwd", "REDIS_PASS", "AccountKey", "secretAccessKey", "clientSecret", "x-api-key", "APIKey",
		"apikey", "API_KEYS", "api_tokens", "HF_TOKEN", "refreshToken", "s3.access.key", "SECRET_KEY_BASE", "OPENAI_API_KEY_2",
		"sslPassphrase", "AZURE_SAS", "SharedAccessSignature", "GH_PAT", "creds", "proxyAuth", "SENTRY_DSN", "PASSWORD_FOR_DB",
	}
	forms := []string{
		`N=plum`, `a=1;N=plum;b=2`, `N: plum`, `N = "a plum"`, `{'N': 'plum'}`, `{"N":"a \" plum"}`, `{\"N\": \"a plum\"}`,
		`{\\\"N\\\": \\\"plum\\\"}`, `{'N': ['a', 'plum']}`, `{'N': {'a': 'plum'}}`, `N=SecretStr('a plum')`, `N=b'a plum'`,
		`env['N'] = 'plum'`, `N => plum`, `<N>plum</N>`, `('N', 'plum')`, `{"name": "N", "value": "plum"}`, "- name: N\n  value: plum",
		`Overwriting environment variable N from '' to 'plum'`, `N changed from 'plum' to 'pear'`, `N is set to plum`, `bad N 'plum'`,
		`N plum1234`, `N: Token plum`, `--N plum`, `N%3Dplum`,
	}
	for _, name := range names {
		for _, form := range forms {
			text := strings.ReplaceAll(form, "N", name)
			assert.NotContains(t, new(Redactor).Secrets(text), "plum", text)
		}
	}
}

func TestCredentialsInAddressesAndHeadersGo(t *testing.T) {
	for _, text := range []string{
		"redis://default:ab/plum@cache:6379",
		"redis://:plum@cache",
		"amqp://me:a@b#plum@queue/x",
		"https://plum@git.example/m.git",
		"cannot reach me:plum@db.example:5432",
		"curl -u me:plum https://models.example",
		"https://models.example/cb#access_token=plum",
		"https://hooks.example/services/T01/Zq81xPv3plumT4Kd7Rw2X9",
		"Authorization: Token plum",
		"Proxy-Authorization: Digest username=a, response=plum",
		"Cookie: a=1; session=plum",
		`{"Authorization": "Negotiate plum"}`,
		"HTTPBasicAuth('me', 'plum')",
		"Incorrect API key provided: plum",
		"Invalid key: plum1234",
		"-----BEGIN RSA PRIVATE KEY-----\nplum",
	} {
		assert.NotContains(t, new(Redactor).Secrets(text), "plum", text)
	}
}

func TestRandomTokensGoWithNoName(t *testing.T) {
	const small, capitals, digits = "abcdefghijklmnopqrstuvwxyz", "ABCDEFGHIJKLMNOPQRSTUVWXYZ", "0123456789"
	const all = small + capitals + digits
	random := rand.New(rand.NewPCG(1, 2))
	for _, alphabet := range []string{all, all + "+/", all + "-_", small + digits, capitals + digits, digits + "abcdef"} {
		missed := 0
		for range 500 {
			token := make([]byte, 32)
			for i := range token {
				token[i] = alphabet[random.IntN(len(alphabet))]
			}
			if new(Redactor).Secrets("failed with "+string(token)) != "failed with "+Mask {
				missed++
			}
		}
		assert.LessOrEqual(t, missed, 10, alphabet)
	}
}

func TestNamesRevisionsPathsAndIdsStay(t *testing.T) {
	for _, text := range []string{
		"cannot load acme/Kestrel-4-Maverick-17B-128E-Instruct-FP8",
		"cannot load TheAcme/CapyKestrel-2.5-8x7B-v0.1-GPTQ-Int4",
		"Model architectures ['Kestrel2_5_VLMoeForConditionalGeneration'] are not supported",
		"acme/tiny-8b@5f0b02c75b57c5855da9ae460ce51323ea669d8a has no file model-00001-of-00004.safetensors",
		"no /root/.cache/hub/models--acme--tiny/blobs/2b1879f356aed350030bb40eb45ad362c89d9891096f79a3ab323d3ba5607668",
		"cannot write /tmp/torchinductor_root/c7/c7xk2jq9vz4m8w3pl5ty6rb1.py",
		"404 for https://models.example/acme/tiny/resolve/5f0b02c75b57c5855da9ae460ce51323ea669d8a/config.json",
		"image vllm:v1@sha256:2b1879f356aed350030bb40eb45ad362c89d9891096f79a3ab323d3ba5607668",
		"lost chatcmpl-5013df85ca5c56d8487d6c7be466346a and request 7a9d637333a644c436de8901f118758b",
		"Request 0b9c1f52-7d3e-4a68-9c41-e5f2a7b3d806 failed",
		"undefined symbol: _ZN3c104cuda29c10_cuda_check_implementationEiPKcS2_ib",
		"max_tokens=16, tokenizer='acme/tiny', num_key_value_heads=8, max_num_batched_tokens: 8192",
		"Missing key: model.layers.0.mlp.weight in the forward pass: out of memory",
		"HF_TOKEN is not set, and the key 'rope_type' is missing",
		"Overwriting environment variable LD_LIBRARY_PATH from '/a' to '/b'",
	} {
		assert.Equal(t, text, new(Redactor).Secrets(text))
	}
}
