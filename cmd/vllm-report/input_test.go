package main

import (
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"github.com/otelcol-vllm/otelcol-vllm/cmd/vllm-report/internal/report"
	"github.com/otelcol-vllm/otelcol-vllm/internal/testutil/fakelog"
)

func TestStandardInputReadsAsAFileDoes(t *testing.T) {
	text := read(t, failedJob)
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().Bytes(text)
	require.NoError(t, err)
	t.Chdir(t.TempDir())
	want := command(write(t, "stdin", text)).prose()
	for name, stdin := range map[string][]byte{
		"plain": text, "gzip": fakelog.Gzip(text), "UTF-16": wide, "CRLF": replaced(text, "\n", "\r\n"), "no last newline": text[:len(text)-1],
	} {
		assert.Equal(t, want, piped(stdin).prose(), name)
	}
	assert.Equal(t, want, piped(text, "-").prose())
}

func TestLinesThatAreSkimmedStillCount(t *testing.T) {
	foreign := strings.Repeat("some other program wrote this\n", 50_000)
	text := append([]byte(foreign), read(t, failedJob)...)
	assert.Contains(t, piped(text).out, "stdin:50020,")
	assert.Contains(t, command(write(t, filepath.Join(t.TempDir(), "job.log"), text)).out, "job.log:50020,")
}

func TestRotationsAreOneServerAndEachLineNamesItsFile(t *testing.T) {
	folder := t.TempDir()
	log := newServer()
	oldest := write(t, filepath.Join(folder, "vllm.log.2.gz"), fakelog.Gzip(textOf(log)))
	log.Wait(time.Minute).Crash(fakelog.OutOfMemory)
	rotated := write(t, filepath.Join(folder, "vllm.log.1"), textOf(log))
	log.Wait(time.Minute).Start(model, time.Second)
	live := write(t, filepath.Join(folder, "vllm.log"), textOf(log))

	for _, paths := range [][]string{{folder}, {live, rotated, oldest}} {
		r := reportOf(t, paths...)
		require.Len(t, r.Servers, 1)
		assert.Equal(t, "vllm.log", r.Servers[0].Name)
		assert.Equal(t, report.Place{File: rotated, Line: 5}, r.Verdicts[0].Place)
		assert.Equal(t, report.Place{File: live, Line: 1}, r.Servers[0].Last().Place)
	}
}

func TestJobsOutBringsItsErr(t *testing.T) {
	folder := t.TempDir()
	out := write(t, filepath.Join(folder, "slurm-7.out"), textOf(newServer()))
	kill := "slurmstepd: error: Detected 1 oom_kill event in StepId=7.batch. Some of the step tasks have been OOM Killed.\n"
	errs := write(t, filepath.Join(folder, "slurm-7.err"), []byte(kill))
	for _, path := range []string{out, errs} {
		r := reportOf(t, path)
		require.Len(t, r.Servers, 1)
		assert.Equal(t, model, r.Servers[0].Last().Model)
		assert.Equal(t, report.Place{File: errs, Line: 1}, r.Verdicts[0].Place)
	}
	assert.Equal(t, exitOK, command(out, "--exclude", errs).status)
}

func TestPodThatRestartedWithNoLastWordWasKilled(t *testing.T) {
	folder := filepath.Join(t.TempDir(), "ml_llm-0_5f0c6c1e", "vllm")
	cri := fakelog.CRI(fakelog.RuntimePiece)
	log := newServer()
	first := write(t, filepath.Join(folder, "0.log"), cri.Bytes(log.Take()))
	log.Wait(time.Minute).Start(model, time.Second)
	write(t, filepath.Join(folder, "1.log"), cri.Bytes(log.Take()))

	r := reportOf(t, folder)
	assert.Equal(t, "ml/llm-0/vllm", r.Servers[0].Name)
	assert.Equal(t, "killed", r.Verdicts[0].Failure.Type)
	assert.Equal(t, first, r.Verdicts[0].Place.File)
}

// gcloudExport is two pods, newest first. The second dies.
func gcloudExport(t *testing.T) []byte {
	var entries []map[string]any
	for _, pod := range []string{"llm-0", "llm-1"} {
		log := newServer()
		if pod == "llm-1" {
			log.Crash(fakelog.OutOfMemory)
		}
		for _, line := range log.Take() {
			labels := map[string]string{"namespace_name": "ml", "pod_name": pod, "container_name": "vllm"}
			entries = append(entries, map[string]any{"textPayload": line.Text, "timestamp": line.Time, "resource": map[string]any{"labels": labels}})
		}
	}
	slices.Reverse(entries)
	text, err := json.MarshalIndent(entries, "", "  ")
	require.NoError(t, err)
	return text
}

func TestExportAmongPlainLogs(t *testing.T) {
	folder := t.TempDir()
	export := write(t, filepath.Join(folder, "export.json"), gcloudExport(t))
	write(t, filepath.Join(folder, "vllm.log"), textOf(newServer()))
	write(t, filepath.Join(folder, "notes.txt"), []byte("not a log\n"))

	r := reportOf(t, folder)
	var names []string
	for _, s := range r.Servers {
		names = append(names, s.Name)
	}
	assert.Equal(t, []string{"ml/llm-1/vllm", "ml/llm-0/vllm", "vllm.log"}, names)
	assert.Equal(t, export, r.Verdicts[0].Place.File)
	assert.Contains(t, lineAt(t, r.Verdicts[0].Place), "OutOfMemoryError")
	assert.Contains(t, piped(fakelog.Gzip(gcloudExport(t))).out, "1 of 2 servers failed")
}

func TestWhatIsLeftOfADamagedFileIsReportedWithAWarning(t *testing.T) {
	export := gcloudExport(t)
	zipped := fakelog.Gzip(read(t, sampleLog))
	for name, stdin := range map[string][]byte{"export": export[:len(export)-200], "gzip": zipped[:len(zipped)-200]} {
		got := piped(stdin, "--format", "json")
		assert.Equal(t, exitTrouble, got.status, name)
		assert.Contains(t, got.err, "cut short", name)
		assert.Len(t, got.report(t).Warnings, 1, name)
	}
}

func TestLongLineIsCutWithAWarning(t *testing.T) {
	log := newServer()
	log.Received("chatcmpl-1", strings.Repeat("word ", 1000))
	got := piped(textOf(log), "--set", "max_log_size=2KiB")
	assert.Equal(t, "vllm-report: stdin: a line is longer than max_log_size, and was cut\n", got.err)
	assert.Contains(t, got.out, "1 named request")

	weights := write(t, filepath.Join(t.TempDir(), "weights.bin"), []byte(strings.Repeat("x", 5000)))
	assert.NotContains(t, command("--set", "max_log_size=2KiB", failedJob, weights).err, "max_log_size")
}

func TestUnparsedRecordsGetAWarningWithTheirLine(t *testing.T) {
	log := newServer()
	log.Record(fakelog.API, "INFO", "loggers.py:123", "Engine 000: Avg prompt throughput: plenty")
	assert.Regexp(t, `1 record began like a known message .* stdin:16\n$`, piped(textOf(log)).err)
}
