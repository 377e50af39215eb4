package main

import (
	"encoding/csv"
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/otelcol-vllm/otelcol-vllm/internal/testutil/fakelog"
)

const sweepFolder = "../../testdata/sweep"

// benchmark is a run with a context length that generates at a rate, between two idle times.
func benchmark(length int, rate float64) []byte {
	log := newServer()
	for _, load := range []fakelog.Load{{}, {Generation: rate - 10, Running: 4}, {Generation: rate + 10, Running: 4}, {}} {
		log.Wait(10 * time.Second).Stats(load)
	}
	log.Stop()
	return replaced(textOf(log), "max_seq_len=8192", fmt.Sprint("max_seq_len=", length))
}

func TestCompareMarksOnlyWhatIsOverTheNoise(t *testing.T) {
	folder := t.TempDir()
	write(t, filepath.Join(folder, "len-2.log"), benchmark(2048, 100))
	write(t, filepath.Join(folder, "len-4.log"), benchmark(4096, 120))
	longest := write(t, filepath.Join(folder, "len-16.log"), benchmark(16384, 50))

	got := command("--compare", folder)
	assert.Regexp(t, `len-2 2048 50s 100 .* len-4 4096 50s 120 4 .* len-16 16384 50s 50 \(-50%\) `, got.prose())
	assert.Regexp(t, `The same in all: dtype=bfloat16 .* model=acme/tiny-8b`, got.prose())
	assert.NotContains(t, got.out, "DTYPE")
	assert.Contains(t, command("--compare", longest, folder).prose(), "len-2 2048 50s 100 (+100%)", "the first path is the base")
}

func TestCompareGivesEachRunOfALogARow(t *testing.T) {
	got := command("--compare", sampleLog)
	assert.Equal(t, exitTrouble, got.status)
	assert.Regexp(t, `sample.log run 1 .* failed: oom_while_serving sample.log run 2 .* stopped`, got.prose())
	assert.Contains(t, command("--compare", failedJob).prose(), "failed-job.log failed: context_exceeds_cache")
}

func TestCompareInEachFormat(t *testing.T) {
	assert.Contains(t, command("--compare", "-f", "markdown", sweepFolder).out, "| `seqs-32` | 32 | 1m 40s |")
	assert.Contains(t, command("--compare", "-f", "html", sweepFolder).out, "4 runs side by side")
	assert.Equal(t, command("-f", "csv", sweepFolder), command("--compare", "-f", "csv", sweepFolder))
	assert.Contains(t, command("--compare", "-f", "json", sweepFolder).err, "--compare writes")
}

func TestComparePlotsLatencyAgainstThroughput(t *testing.T) {
	page := command("--compare", "-f", "html", sweepFolder).out
	assert.Contains(t, page, `aria-label="Time for a token against throughput"`)
	// 16 requests share 728 tokens a second, on scales that end at 2,000 and 100ms.
	assert.Regexp(t, `style="left:36.\d+%;bottom:2[12][.\d]*%" title="seqs-16: 22ms at 728 tokens a second">1<`, page)
	assert.NotContains(t, command("--compare", "-f", "html", sampleLog).out, "against throughput", "it has too little load for an estimate")
}

func TestCompareShowsTheArgumentsOfAFailedStart(t *testing.T) {
	folder := t.TempDir()
	for _, tokens := range []string{"2048", "65536"} {
		log := newLog()
		log.Launch(model)
		log.Wait(time.Second).Crash(fakelog.OutOfMemory)
		write(t, filepath.Join(folder, "n"+tokens[:1]), replaced(textOf(log), "args: {", "args: {'max_num_batched_tokens': "+tokens+", "))
	}
	assert.Regexp(t, `n2 2048 failed.* n6 65536 failed`, command("--compare", folder).prose())
}

func TestCSVHasTheFix(t *testing.T) {
	assert.Equal(t, "'--max-model-len=35296", rowsOf(t, command("-f", "csv", failedJob))[0]["fix"])
}

func TestAPasteHasNoRowAndIsNotSkipped(t *testing.T) {
	const paste = "ValueError: The model's max seq len (8192) is larger than the maximum number of tokens that can be stored in KV cache (4096).\n"
	assert.Empty(t, piped([]byte(paste)).err)
	assert.Contains(t, piped([]byte(paste), "--compare").err, "no row")
}

func rowsOf(t *testing.T, got result) (rows []map[string]string) {
	table, err := csv.NewReader(strings.NewReader(got.out)).ReadAll()
	require.NoError(t, err)
	for _, cells := range table[1:] {
		row := map[string]string{}
		for i, heading := range table[0] {
			row[heading] = cells[i]
		}
		rows = append(rows, row)
	}
	return rows
}

func TestCSVHasAllSettingsAndPlainFigures(t *testing.T) {
	rows := rowsOf(t, piped(benchmark(4096, 1500), "-f", "csv"))
	require.Len(t, rows, 1)
	assert.Subset(t, rows[0], map[string]string{
		"model": model, "dtype": "bfloat16", "max_model_len": "4096", "start_seconds": "50", "output_tokens_per_second": "1500",
		"input_tokens_per_second": "", "outcome": "stopped",
	})
}

func TestTheLogsTextIsNoFormula(t *testing.T) {
	t.Chdir(t.TempDir())
	for name, want := range map[string]string{"=1+1": "'=1+1", "@A1": "'@A1", "+1": "'+1", "\t-1": "' -1", "a;=1": "a;'=1", "a-1": "a-1"} {
		rows := rowsOf(t, command("-f", "csv", write(t, name, benchmark(4096, 100))))
		assert.Equal(t, want, rows[0]["server"])
	}
}
