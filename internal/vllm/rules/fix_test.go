package rules

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestEveryFixHasAnExample(t *testing.T) {
	for _, cause := range Builtin().Causes {
		hasExample := slices.ContainsFunc(cause.Examples, func(e Example) bool { return len(e.Fix) > 0 })
		assert.Equal(t, cause.Fix != nil, hasExample, cause.Name)
	}
}

const causeWithFix = `
causes:
  - name: quota
    family: environment
    action: change
    match: ['quota of (?P<team>\w+) is (?P<size>\d+)']
    values:
      more: {of: size, times: 1.5, plus: 1}
    advice: Raise it to {more}.
    fix:
      - QUOTA_{team}={more}
      - [--attention-backend=FIR, VLLM_ATTENTION_BACKEND=FIR]
`

func TestAFixIsWholeAndSuitsTheServer(t *testing.T) {
	c, err := loadText(t, causeWithFix)
	require.NoError(t, err)
	e := Error{Type: "OSError", Text: "quota of red is 5"}
	fix := func(facts Facts) []string { return c.Diagnose(e, facts).Fix(nil) }

	assert.Equal(t, []string{"QUOTA_red=8", "--attention-backend=FIR"}, fix(Facts{Version: "0.19.0"}))
	assert.Equal(t, []string{"QUOTA_red=8", "VLLM_ATTENTION_BACKEND=FIR"}, fix(Facts{Version: "0.10.2"}))
	assert.Nil(t, fix(Facts{Version: "0.3.0"}), "this version has neither option")
	assert.Equal(t, "Raise it to 8.", c.Diagnose(e, Facts{}).Advice(nil))
}

func TestAFixHoldsNoWordThatMayBeAClients(t *testing.T) {
	c, err := loadText(t, causeWithFix)
	require.NoError(t, err)
	e := Error{Type: "OSError", Text: "quota of red is 5"}

	assert.Nil(t, c.Diagnose(e, Facts{Phase: Serving}).Fix(nil))
	assert.Nil(t, c.Diagnose(e, Facts{}).Fix(func(string) bool { return false }))
}

func TestFramesGiveThePhase(t *testing.T) {
	const warmUp, step = "vllm/v1/worker/gpu_worker.py:compile_or_warm_up_model", "vllm/v1/worker/gpu_worker.py:execute_model"
	for _, tc := range []struct {
		logged string
		frames []string
		want   string
	}{
		{"", []string{step}, Serving},
		{"setup", []string{warmUp, step}, "engine_init"},
		{Serving, []string{"vllm/v1/worker/gpu_worker.py:load_model"}, Serving},
		{"model_load", []string{"torch/storage.py:read"}, "model_load"},
	} {
		d := Builtin().Diagnose(Error{Type: "KeyError", Frames: tc.frames}, Facts{Phase: tc.logged})
		assert.Equal(t, tc.want, d.Phase(), tc.frames)
	}
}
