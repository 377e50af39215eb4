package main

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/otelcol-vllm/otelcol-vllm/cmd/vllm-report/internal/report"
)

const (
	rankError   = "ValueError: LoRA rank 24 is greater than max_lora_rank 16."
	lengthError = "ValueError: User-specified max_model_len (9000) is greater than the derived max_model_len (max_position_embeddings=4096 or model_max_length=None in model's config.json)."
	engineFrame = `  File "/venv/lib/python3.12/site-packages/vllm/v1/engine/core.py", line 290, in step`
	statsLine   = "INFO 04-09 10:00:51 [loggers.py:271] Engine 000: Avg prompt throughput: 800.0 tokens/s, Avg generation throughput: 100.0 tokens/s, " +
		"Running: 2 reqs, Waiting: 0 reqs, GPU KV cache usage: 31.5%, Prefix cache hit rate: 12.0%\n"
)

func pasted(t *testing.T, text string, flags ...string) result {
	path := filepath.Join(t.TempDir(), "paste.txt")
	write(t, path, []byte(text))
	return command(append(flags, path)...)
}

func TestAPasteInAnyFormGetsItsFix(t *testing.T) {
	for form, text := range map[string]string{
		"one line":         lengthError,
		"inline code":      "`" + lengthError + "`",
		"in a sentence":    "After the upgrade I get this: " + lengthError + "\n\nAny idea?",
		"without its type": strings.TrimPrefix(lengthError, "ValueError: "),
		"quoted twice":     "> > ```text\n> > " + lengthError + "\n> > ```",
		"hard wrap":        lengthError[:80] + "\n" + lengthError[80:160] + "\n" + lengthError[160:],
		"word wrap":        strings.Replace(lengthError, "than the ", "than\nthe ", 1),
		"unknown prefix":   "10:00:01 <gpu-7> " + strings.Replace(lengthError, "than the ", "than\n10:00:02 <gpu-7> the ", 1),
		"spelt colours":    "ESC[1;36m(APIServer pid=7)ESC[0;0m " + lengthError,
		"notebook": "ValueError          Traceback (most recent call last)\n" +
			"File /venv/lib/python3.12/site-packages/vllm/engine/arg_utils.py:880, in EngineArgs.create_model_config(self)\n" +
			"--> 880     return ModelConfig(\n\n" + lengthError,
		"no newlines": "INFO 04-09 10:00:01 [__init__.py:216] Automatically detected platform cuda. Traceback (most recent call last): " +
			`File "/venv/vllm/config.py", line 7, in check raise ValueError( ` + lengthError,
		"before its echo": lengthError + "\nRuntimeError: Engine core initialization failed. See root cause above.",
	} {
		got := pasted(t, text, "--format", "json")
		require.Equal(t, exitTrouble, got.status, form)
		r := got.report(t)
		assert.Empty(t, r.Servers, form)
		require.Len(t, r.Verdicts, 1, form)
		assert.Contains(t, r.Verdicts[0].What, "only a part", form)
		assert.Equal(t, []string{"--max-model-len=4096"}, r.Verdicts[0].Failure.Fix, form)
	}
}

func TestAPasteIsWrittenInEveryFormat(t *testing.T) {
	for _, format := range []string{"text", "markdown", "html"} {
		got := pasted(t, rankError, "--format", format)
		assert.Equal(t, exitTrouble, got.status, format)
		assert.Contains(t, got.out, "Try", format)
		assert.Contains(t, got.out, "--max-lora-rank=32", format)
	}
	assert.Equal(t, exitTrouble, pasted(t, rankError, "--format", "csv").status)
	assert.Equal(t, exitTrouble, pasted(t, rankError, "--compare").status)
	assert.Equal(t, exitUsage, pasted(t, rankError, "--format", "otlp").status, "telemetry needs a death that was seen")
}

func TestWhatAPastesErrorAmountsTo(t *testing.T) {
	const keyError = engineFrame + "\n    row = rows[index]\nKeyError: 7\n"
	for name, tc := range map[string]struct {
		text    string
		level   report.Level
		verdict string
	}{
		"unknown error":   {keyError, report.Error, "unknown"},
		"only an echo":    {"RuntimeError: Engine core initialization failed. See root cause above. Failed core proc(s): {}", report.Error, "cause_not_shown"},
		"one request's":   {"ValueError: This model's maximum context length is 2048 tokens.", report.Warn, "request_error"},
		"ends a long log": {strings.Repeat(statsLine, 200) + keyError, report.Warn, "unplaced_error"},
		"work follows":    {keyError + statsLine, report.OK, ""},
		"start goes on": {
			"ERROR 04-09 10:00:01 [fa_utils.py:57] Cannot use FA version 2 here\nINFO 04-09 10:00:02 [cuda.py:319] Using Triton backend.", report.Info, "",
		},
		"only a warning's": {"WARNING 04-09 10:00:01 [_custom_ops.py:20] " + rankError, report.Info, ""},
	} {
		r := pasted(t, tc.text, "--format", "json").report(t)
		assert.Equal(t, tc.level, r.Level, name)
		if tc.verdict != "" {
			require.NotEmpty(t, r.Verdicts, name)
			assert.Equal(t, tc.verdict, r.Verdicts[0].Name, name)
		}
	}
}

func TestAnotherProgramsTracebackIsNoPaste(t *testing.T) {
	got := pasted(t, "Traceback (most recent call last):\n  File \"/srv/shop/cart.py\", line 3, in total\n    return prices[item]\nKeyError: 7\n")
	assert.Equal(t, exitUsage, got.status)
}

func TestAFolderOfOtherProgramsLogsHasNoPaste(t *testing.T) {
	folder := t.TempDir()
	write(t, filepath.Join(folder, "proxy.log"), []byte("accept: Too many open files\n"))
	write(t, filepath.Join(folder, "cron.log"), []byte("done\n"))
	assert.Equal(t, exitUsage, command(folder).status)
}

func TestAPasteKeepsAClientsWordsOut(t *testing.T) {
	for _, text := range []string{
		engineFrame + "\n    check()\nRuntimeError: cannot tokenize QUINCE marmalade\n",
		"ValueError: This model's maximum context length is 2048 tokens. QUINCE marmalade",
		"CUDA out of memory, with the prompt QUINCE marmalade",
	} {
		got := pasted(t, text, "--format", "json")
		assert.NotEmpty(t, got.out)
		assert.NotContains(t, got.out, "QUINCE")
	}
}
