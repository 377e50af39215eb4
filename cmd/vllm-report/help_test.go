package main

import (
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestExplainKnowsEveryEntryOfTheRunbook(t *testing.T) {
	headings := regexp.MustCompile(`(?m)^###? ([a-z_][a-z0-9_]*|_OTHER)$`).FindAllStringSubmatch(string(read(t, "../../docs/runbook.md")), -1)
	require.NotEmpty(t, headings)
	for _, heading := range headings {
		assert.True(t, strings.HasPrefix(command("--explain", heading[1]).out, heading[1]+", a "), heading[1])
	}
}

func TestExplainSuggestsNearNames(t *testing.T) {
	assert.Contains(t, command("--explain", "OOM-while-serving").prose(), "--gpu-memory-utilization")
	for name, want := range map[string]string{"staled": "stalled", "oom": "oom_while_serving", "zzzzzzzz": "Give the name of a cause"} {
		got := command("--explain", name)
		assert.Equal(t, exitUsage, got.status)
		assert.Contains(t, got.err, want)
	}
}

func TestExplainKnowsYourOwnRules(t *testing.T) {
	own := "causes: [{name: licence_down, family: environment, action: restart, match: [licence server], advice: Call the desk.}]"
	got := command("--explain", "licence_down", "--rules", write(t, filepath.Join(t.TempDir(), "rules.yaml"), []byte(own)))
	assert.Contains(t, got.out, "Call the desk.", got.err)
}

func TestMoreLeadsToTheCommandUnlessYouHaveAPage(t *testing.T) {
	assert.Contains(t, command(failedJob).prose(), "More vllm-report --explain context_exceeds_cache")
	assert.Contains(t, command(failedJob, "--set", "runbook_url=https://wiki.example/vllm").out, "https://wiki.example/vllm#context_exceeds_cache")
}

func TestCompletion(t *testing.T) {
	for _, shell := range shells {
		assert.Contains(t, command("--completion", shell).out, "__complete", shell)
	}
	assert.Equal(t, exitUsage, command("--completion", "csh").status)
	for typed, want := range map[string]string{"--comp": "--compare\n", "a.log -f ": "markdown\n", "--explain st": "stalled\n", "a.log ": ":0\n"} {
		var out strings.Builder
		run(t.Context(), append([]string{"__completeNoDesc"}, strings.Split(typed, " ")...), streams{out: &out, err: &out})
		assert.Contains(t, out.String(), want, typed)
	}
}
