package rules

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func loadText(t testing.TB, text string) (*Catalogue, error) {
	path := filepath.Join(t.TempDir(), "ours.yaml")
	require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
	return Load([]string{path})
}

const goodCause = `
causes:
  - name: quota
    family: environment
    action: host
    match: [{text: 'quota of (?P<team>\w+)'}]
    advice: Ask {team}.
    examples: ['OSError: quota of blue']
`

func TestABadRuleNamesItsFileEntryAndReason(t *testing.T) {
	for _, tc := range []struct{ from, to, reason string }{
		{"family: environment", "family: weather", `family is "weather", and must be one of`},
		{"action: host", "", `action is ""`},
		{"action: host", "action: host\n    rank: top", `rank is "top"`},
		{"action: host", "action: host\n    url: wiki", "url must be a whole address"},
		{"action: host", "acton: host", `line 5: unknown key "acton"`},
		{"{text:", "{txet:", `unknown key "txet"`},
		{`\w+)`, `\w+`, "missing closing )"},
		{`quota of`, `(?=quota) of`, "invalid or unsupported Perl syntax"},
		{`'quota of (?P<team>\w+)'`, `''`, "the pattern is empty"},
		{`{text: 'quota of (?P<team>\w+)'}`, "{}", "match 1 is empty"},
		{`{text: 'quota of (?P<team>\w+)'}`, "null", "match has an empty item"},
		{`[{text: 'quota of (?P<team>\w+)'}]`, "[]", "match is missing"},
		{"{text:", "{when: {version: '> new'}, text:", "neither a number nor a version"},
		{"{text:", "{when: {release: '> 1'}, text:", `"release" is neither a fact nor a named group`},
		{"{text:", "{when: {phase: setup|loading}, text:", `phase is never "loading": it is one of setup, model_load`},
		{"{text:", "{when: {accelerator: not gpu}, text:", `accelerator is never "gpu"`},
		{"{text:", "{when: {enforce_eager: true}, text:", `enforce_eager is never "true": it is one of True, False`},
		{"{text:", "{when: {phase: '> 2'}, text:", `phase is never "2"`},
		{"Ask {team}.", "{say: Ask., when: {role: leader}}", `role is never "leader"`},
		{"{team}.", "{tema}.", `"tema" is neither a fact nor a named group`},
		{"advice: Ask {team}.", "", "advice is missing"},
		{"Ask {team}.", strings.Repeat("a", 401), "over 400 characters"},
		{"quota of blue", "no quota", `example 1 gives the cause "unknown"`},
		{"action: host", "action: host\n    fix: quota 5", `fix has "quota 5", which is none of`},
		{"action: host", "action: host\n    fix: --team={tema}", `"tema" is neither a fact nor a named group`},
		{"action: host", "action: host\n    values: {more: {of: size}}", `"size" is neither a fact nor a named group`},
		{"action: host", "action: host\n    values: {more: {of: team, twice: 2}}", `unknown key "twice"`},
		{"'OSError: quota of blue'", "{text: 'OSError: quota of blue', fix: [--more]}", "example 1 gives the fix []"},
		{"causes:", goodCause, "another entry has this name"},
	} {
		_, err := loadText(t, strings.Replace(goodCause, tc.from, tc.to, 1))
		require.ErrorContains(t, err, tc.reason)
		require.ErrorContains(t, err, `ours.yaml: cause "quota"`)
	}
}

func TestABadFileIsRefused(t *testing.T) {
	for text, reason := range map[string]string{
		"causes: [":                     "did not find expected",
		"- a":                           "expected keys with values",
		"libraries: [a]":                "has only the keys causes, findings, facts and when",
		"causes: [{family: [a]}]":       "cause number 1",
		"causes: [{name: Bad}]":         `cause "Bad"`,
		"facts: [{set: {a: b}}]":        "fact number 1: text is missing",
		goodCause + "---\n" + goodCause: "one YAML document",
	} {
		_, err := loadText(t, text)
		require.ErrorContains(t, err, reason)
		require.ErrorContains(t, err, "ours.yaml")
	}
	_, err := Load([]string{"absent.yaml"})
	require.ErrorContains(t, err, "absent.yaml")
}

func TestLoadLeavesTheBuiltinCatalogueAlone(t *testing.T) {
	c, err := loadText(t, goodCause)
	require.NoError(t, err)
	e := Error{Type: "OSError", Text: "quota of red"}
	assert.Equal(t, "Ask red.", c.Diagnose(e, Facts{}).Advice(nil))
	assert.Equal(t, Unknown, Builtin().Diagnose(e, Facts{}).Cause.Name)
}

func TestTheManualsExampleLoads(t *testing.T) {
	page, err := os.ReadFile("../../../docs/rules.md")
	require.NoError(t, err)
	_, rest, _ := strings.Cut(string(page), "```yaml\n# /etc/otelcol/vllm-rules.yaml\n")
	example, _, _ := strings.Cut(rest, "```")
	c, err := loadText(t, example)
	require.NoError(t, err)
	assert.True(t, c.Causes[0].Custom)
}

func FuzzLoad(f *testing.F) {
	f.Add(goodCause, "quota of red")
	f.Add("facts: [{text: '(?P<a>.)', weak: true}]", "x")
	f.Fuzz(func(t *testing.T, rules, text string) {
		c, err := loadText(t, rules)
		if err != nil {
			return
		}
		facts := c.Learn(text, Facts{}, strings.Clone)
		advice := c.Diagnose(Error{Text: text, Frames: []string{text}, Earlier: []string{text}}, facts).Advice(nil)
		require.LessOrEqual(t, len([]rune(advice)), AdviceLength)
	})
}
