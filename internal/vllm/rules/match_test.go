package rules

import (
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.yaml.in/yaml/v3"
)

func TestTheLiteralTestLosesNoMatch(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	join := func(n int, pieces ...string) string {
		var out strings.Builder
		for range 1 + random.IntN(n) {
			out.WriteString(pieces[random.IntN(len(pieces))])
		}
		return out.String()
	}
	for range 2000 {
		source := join(5, "ab", "b", "c", "|", "(ab|c)", "(b|)", "(ca)?", "a*", "b+", "c{0,2}", "(?i:A)", "[ab]", "^", "$")
		var pattern Pattern
		require.NoError(t, pattern.UnmarshalYAML(&yaml.Node{Kind: yaml.ScalarNode, Value: source}))
		plain := regexp.MustCompile("(?m)" + source)
		for range 10 {
			text := join(6, "a", "b", "c", "\n")
			require.Equal(t, plain.MatchString(text), pattern.Matches(text), "%q on %q", source, text)
		}
	}
}

func TestConditionsOnFacts(t *testing.T) {
	facts := Facts{Version: "0.10.2rc1+rocm", Settings: map[string]string{"size": "2"}, Figures: map[string]string{"used": "1,500", "total": "2000"}}
	for text, want := range map[string]bool{
		"size: 2": true, "size: 1|2": true, "size: not 1|2": false, "size: '> 2'": false, "size: '>= 2'": true, "size: < 10": true,
		"used: '> 70% of total'": true, "used: '> 80% of total'": false, "used: < 80% of absent": false,
		"version: '>= 0.9'": true, "version: < 0.10.2": false, "version: <= 0.10.2": true,
		"size: known": true, "absent: known": false, "absent: not known": true, "absent: < 1": false, "absent: not x": true,
	} {
		var conditions Conditions
		require.NoError(t, yaml.Unmarshal([]byte(text), &conditions))
		assert.Equal(t, want, conditions.Hold(facts), text)
	}
}

func TestAdviceNamesOnlyWhatTheVersionHas(t *testing.T) {
	advice := Advice{{{Say: "Lower --swap-space."}}, {{Say: "Set --attention-backend."}, {Say: "Set VLLM_ATTENTION_BACKEND."}}}
	for version, want := range map[string]string{
		"0.10.2":           "Lower --swap-space. Set VLLM_ATTENTION_BACKEND.",
		"0.17.1":           "Lower --swap-space. Set --attention-backend.",
		"0.18.0":           "Set --attention-backend.",
		"0.1.dev84+g78fa4": "Set --attention-backend.",
		"":                 "Set --attention-backend.",
	} {
		assert.Equal(t, want, Builtin().Advise(advice, Facts{Version: version}), version)
	}
}

func TestASentenceThatDoesNotFitIsLeftOut(t *testing.T) {
	advice := Advice{{{Say: "It is {path}."}, {Say: "It is a path."}}, {{Say: "Mend it."}}}
	facts := Facts{Figures: map[string]string{"path": strings.Repeat("é", AdviceLength)}}
	assert.Equal(t, "It is a path. Mend it.", Builtin().Advise(advice, facts))
}

func TestAdviceRepeatsWhatAnUnknownErrorOfAStartSays(t *testing.T) {
	advise := func(text, phase string) string {
		return Builtin().Diagnose(Error{Type: "RuntimeError", Text: text}, Facts{Phase: phase}).Advice(nil)
	}
	const text = "The fir layout is off. Please check the logs. Set FIR_LAYOUT=1.5 to turn it on. It is new."
	assert.Contains(t, advise(text, "setup"), `The error itself says: "Set FIR_LAYOUT=1.5 to turn it on." The cause is not known.`)
	assert.NotContains(t, advise(text, Serving), "FIR_LAYOUT")
	assert.NotContains(t, advise("It broke. Set TORCH_LOGS=+dynamo for more", "setup"), "itself")
}

func TestAFrameIsTheSameOnEveryHost(t *testing.T) {
	for path, want := range map[string]string{
		"/opt/vllm/lib/python3.12/site-packages/vllm/v1/a.py": "vllm/v1/a.py:f",
		"/opt/vllm/lib/python3.12/site-packages/torch/a.py":   "torch/a.py:f",
		`C:\env\Lib\site-packages\vllm\v1\a.py`:               "vllm/v1/a.py:f",
		"/src/vllm/vllm/v1/a.py":                              "vllm/v1/a.py:f",
		"/src/acme-kv/acme_kv/a.py":                           "acme_kv/a.py:f",
		"/opt/vllm/lib/python3.12/runpy.py":                   "/opt/vllm/lib/python3.12/runpy.py:f",
	} {
		assert.Equal(t, want, shortFrame(`File "`+path+`", line 3, in f`))
	}
}

// The worst case: every entry is tried, on a long stack.
func BenchmarkDiagnoseUnknown(b *testing.B) {
	e := Error{Type: "ValueError", Text: "This model's maximum context length is 8192 tokens. However, you requested 9000 tokens."}
	for range 20 {
		e.Frames = append(e.Frames, `File "/usr/lib/python3.12/dist-packages/vllm/entrypoints/openai/serving_chat.py", line 7, in create`)
	}
	for b.Loop() {
		Builtin().Diagnose(e, Facts{Phase: Serving})
	}
}

func TestNeedlesJoinWhatTheParserTookApart(t *testing.T) {
	for source, want := range map[string][]string{
		`HIP error|HIP out of memory`:   {"HIP error", "HIP out of memory"},
		`^Using (?P<kernel>FA|TRT)\b.*`: {"Using FA", "Using TRT"},
		`a\d+ (big|small) block`:        {" big block", " small block"},
		`no( such)? device`:             {" device"},
		`full|\d+`:                      nil,
	} {
		tree, err := (&Pattern{source: source}).Tree()
		require.NoError(t, err)
		assert.Equal(t, want, needles(tree), source)
	}
}
