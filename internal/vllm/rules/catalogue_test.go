package rules

import (
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestExamplesLeadToTheirEntries(t *testing.T) {
	c, files, err := readBuiltin()
	require.NoError(t, err)
	require.NoError(t, c.check(files))
	require.NoError(t, c.tryExamples([]*file{{path: "catalogue", causes: c.Causes, findings: c.Findings}}))
}

func TestEveryCauseIsComplete(t *testing.T) {
	assert.GreaterOrEqual(t, len(Builtin().Causes), 100)
	for _, cause := range Builtin().Causes {
		assert.NotEmpty(t, cause.Runbook, cause.Name)
		if len(cause.Match) > 0 {
			assert.NotEmpty(t, cause.Examples, cause.Name)
		}
	}
}

// Without a literal to look for, an expression would run on every error or line.
func TestPatternsHaveALiteralTest(t *testing.T) {
	var patterns []*Pattern
	for _, cause := range Builtin().Causes {
		for _, match := range cause.Match {
			patterns = append(patterns, match.Text, match.After)
		}
	}
	for _, fact := range Builtin().Facts {
		patterns = append(patterns, fact.Text)
	}
	for _, pattern := range patterns {
		if pattern != nil {
			assert.GreaterOrEqual(t, shortest(pattern.needles), 3, pattern.String())
		}
	}
}

// A sentence that does not fit is left out, so the last ones must not be crowded out in an ordinary case.
func TestAdviceFits(t *testing.T) {
	c := Builtin()
	for _, cause := range c.Causes {
		for _, example := range cause.Examples {
			d := c.Diagnose(example.AsError(), example.AsFacts())
			var parts []string
			for _, choice := range cause.Advice {
				parts = append(parts, c.Advise(Advice{choice}, d.quotableFacts(d.captured, nil)))
			}
			whole := strings.Join(strings.Fields(strings.Join(parts, " ")), " ")
			assert.LessOrEqual(t, utf8.RuneCountInString(whole), AdviceLength, cause.Name)
		}
	}
}

func TestEveryServerGetsAdvice(t *testing.T) {
	c := Builtin()
	for _, cause := range c.Causes {
		for _, example := range cause.Examples {
			for _, version := range []string{"", "0.5.0", "0.10.2", "0.32.0"} {
				d := c.Diagnose(example.AsError(), example.AsFacts())
				d.facts.Version = version
				nothingQuoted := d.Advice(func(string) bool { return false })
				assert.NotEmpty(t, nothingQuoted, "%s on %s", cause.Name, version)
			}
		}
	}
}

func TestNoNVIDIAToolsOnOtherAccelerators(t *testing.T) {
	c := Builtin()
	for _, cause := range c.Causes {
		for _, accelerator := range []string{"", "rocm", "npu", "xpu", "cpu"} {
			advice := c.Advise(cause.Advice, Facts{Accelerator: accelerator})
			for _, tool := range []string{"nvidia-smi", "Xid", "CUDA_LAUNCH_BLOCKING"} {
				assert.NotContains(t, advice, tool, cause.Name)
			}
		}
	}
}
