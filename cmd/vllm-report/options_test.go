package main

import (
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/otelcol-vllm/otelcol-vllm/internal/testutil/fakelog"
)

func TestMistakesGetAClearMessageAndNoOutput(t *testing.T) {
	folder := t.TempDir()
	file := func(name, text string) string { return write(t, filepath.Join(folder, name), []byte(text)) }
	web := file("web.log", `INFO:     192.0.2.7:40112 - "POST /orders HTTP/1.1" 200 OK`+"\n")
	job := file("job.log", string(read(t, failedJob)))
	for _, tc := range []struct {
		want string
		args []string
	}{
		{`there is no file or folder "nowhere.log"`, []string{job, "nowhere.log"}},
		{"found no vLLM record in " + web, []string{web}},
		{"found no vLLM record in " + web, []string{web, "--format", "otlp"}},
		{"standard input: there was nothing to read", nil},
		{"there was nothing to read", []string{t.TempDir()}},
		{"--help", []string{"--fromat", "html", job}},
		{`--format is "pdf"`, []string{"--format", "pdf", job}},
		{"use failure, condition, finding, info or never", []string{"--fail-on", "findings", job}},
		{"key=value", []string{"--set", "timezone", job}},
		{"Mars/Olympus", []string{"--timezone", "Mars/Olympus", job}},
		{"line_prefix", []string{"--line-prefix", "(", job}},
		{"nowhere.yaml", []string{"--rules", "nowhere.yaml", job}},
		{"--config nowhere.yaml: no such file", []string{"--config", "nowhere.yaml", job}},
		{"timezoen", []string{"--config", file("typo.yaml", "timezoen: UTC"), job}},
		{"yaml", []string{"--config", file("list.yaml", "- a\n- b"), job}},
		{"2 vllm receivers", []string{"--config", file("two.yaml", "receivers: {vllm: {}, vllm/b: {}}"), job}},
		{"would overwrite the log", []string{"-o", job, job}},
		{"no such file", []string{"-o", filepath.Join(folder, "nowhere", "report.html"), job}},
	} {
		got := command(tc.args...)
		assert.Equal(t, exitUsage, got.status, tc.want)
		assert.Contains(t, got.err, tc.want)
		assert.Empty(t, got.out, tc.want)
	}
}

func TestHelpAndVersion(t *testing.T) {
	assert.Equal(t, result{out: usage}, command("--help"))
	assert.Regexp(t, `^vllm-report \S+\n$`, command("--version").out)
	_, err := parseOptions(nil, true)
	assert.ErrorIs(t, err, errNoInput, "a terminal is not waited for")
}

func TestFlagsWinOverTheConfigFile(t *testing.T) {
	log := newLog()
	for range 9 {
		log.Wait(10 * time.Second).Stats(fakelog.Load{Running: 1, KV: 5})
	}
	path := saved(t, log)
	options := "{model: acme/from-file, storage: file_storage, conditions: {stalled: {for: 1m}}, events: {vllm.condition.raised: {enabled: false}}}"
	for _, text := range []string{options, "receivers: {otlp: {}, vllm/gpu: " + options + "}"} {
		config := write(t, filepath.Join(t.TempDir(), "config.yaml"), []byte(text))
		got := command(path, "--config", config)
		assert.Equal(t, exitTrouble, got.status, got.err)
		assert.Contains(t, got.out, "acme/from-file")

		got = command("--model", "7", path, "--config", config, "--set", "conditions.stalled.for=2m")
		assert.Equal(t, exitOK, got.status, got.err)
		assert.Contains(t, got.out, "vLLM with 7")
	}
}

func TestConfigNamesTheFilesIfNothingElseDoes(t *testing.T) {
	path := saved(t, newServer())
	config := write(t, filepath.Join(t.TempDir(), "config.yaml"), []byte("include: ['"+path+"']"))
	o, err := parseOptions([]string{"--config", config}, true)
	require.NoError(t, err)
	var out strings.Builder
	_, err = explain(t.Context(), o, streams{out: &out, err: &out})
	require.NoError(t, err)
	assert.Contains(t, out.String(), model)
	assert.NotContains(t, command("--config", config, failedJob).out, model)
}

func TestLinePrefixAndExclude(t *testing.T) {
	folder := t.TempDir()
	write(t, filepath.Join(folder, "old.log"), read(t, failedJob))
	prefixed := fakelog.Wrapper(func(l fakelog.Line) string { return "<<odd>>" + l.Text + "\n" })
	write(t, filepath.Join(folder, "new.log"), prefixed.Bytes(newServer().Take()))
	r := reportOf(t, folder, "--exclude", filepath.Join(folder, "old*"), "--line-prefix", `<<(?P<server>\w+)>>`)
	require.Len(t, r.Servers, 1)
	assert.Equal(t, "new.log#odd", r.Servers[0].Name)
}

func TestOutputFileTakesItsFormatFromItsName(t *testing.T) {
	path := filepath.Join(t.TempDir(), "report.html")
	assert.Equal(t, exitUsage, piped([]byte("hello\n"), "-o", path).status)
	assert.NoFileExists(t, path)
	assert.Equal(t, result{status: exitTrouble}, command("-o", path, failedJob))
	assert.True(t, strings.HasPrefix(string(read(t, path)), "<!doctype html>"))
}
