package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"context"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/mholt/archives"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/otelcol-vllm/otelcol-vllm/cmd/vllm-report/internal/report"
	"github.com/otelcol-vllm/otelcol-vllm/internal/testutil/fakelog"
)

type members map[string][]byte

func compressed(t *testing.T, format archives.Compressor, text []byte) []byte {
	var out bytes.Buffer
	w, err := format.OpenWriter(&out)
	require.NoError(t, err)
	_, err = w.Write(text)
	require.NoError(t, err)
	require.NoError(t, w.Close())
	return out.Bytes()
}

func zipOf(t *testing.T, files members) []byte {
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		member, err := w.Create(name)
		require.NoError(t, err)
		_, err = member.Write(files[name])
		require.NoError(t, err)
	}
	require.NoError(t, w.Close())
	return out.Bytes()
}

func tarOf(t *testing.T, files members, more ...*tar.Header) []byte {
	var out bytes.Buffer
	w := tar.NewWriter(&out)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		modified := time.Date(2025, time.March, 15, 0, 0, 0, 0, time.UTC)
		require.NoError(t, w.WriteHeader(&tar.Header{Name: name, Size: int64(len(files[name])), ModTime: modified}))
		_, err := w.Write(files[name])
		require.NoError(t, err)
	}
	for _, header := range more {
		require.NoError(t, w.WriteHeader(header))
	}
	_ = w.Close() // a header may promise more than follows
	return out.Bytes()
}

// inEmptyFolder works in a new folder, and checks that the test leaves no temporary file.
func inEmptyFolder(t *testing.T) {
	t.Chdir(t.TempDir())
	temporary := t.TempDir()
	t.Setenv("TMPDIR", temporary)
	t.Cleanup(func() {
		left, err := os.ReadDir(temporary)
		assert.NoError(t, err)
		assert.Empty(t, left)
	})
}

func TestPackedLogGivesTheSameVerdict(t *testing.T) {
	text := read(t, failedJob)
	inEmptyFolder(t)
	files := members{"logs/a.log": text}
	for place, content := range map[string][]byte{
		"a.xz":                       compressed(t, archives.Xz{}, text),
		"b.bz2":                      compressed(t, archives.Bz2{}, text),
		"no-ending":                  compressed(t, archives.Zstd{}, text),
		"d.zip/logs/a.log":           zipOf(t, files),
		"e.tar/logs/a.log":           tarOf(t, files),
		"f.tgz/logs/a.log":           fakelog.Gzip(tarOf(t, files)),
		"g.tar.bz2/logs/a.log":       compressed(t, archives.Bz2{}, tarOf(t, files)),
		"h.zip/i.tar.zst/logs/a.log": zipOf(t, members{"i.tar.zst": compressed(t, archives.Zstd{}, tarOf(t, files))}),
		"j.tar/a.log.xz":             tarOf(t, members{"a.log.xz": compressed(t, archives.Xz{}, text)}),
		"k.zip.xz/logs/a.log":        compressed(t, archives.Xz{}, zipOf(t, files)),
		"windows.zip/logs/a.log":     zipOf(t, members{`logs\a.log`: text, "__MACOSX/logs/._a.log": []byte("x")}),
		"outside.tar/a.log":          tarOf(t, members{"../../a.log": text}),
	} {
		name, _, _ := strings.Cut(place, "/")
		got := command("--format", "json", write(t, name, content))
		assert.Empty(t, got.err, name)
		assert.Equal(t, report.Place{File: filepath.FromSlash(place), Line: 20}, got.report(t).Verdicts[0].Place)
		assert.Contains(t, piped(content).out, "stdin"+strings.TrimPrefix(place, name)+":20,", name)
	}
}

func TestCompressedRotationsBelongToTheirLog(t *testing.T) {
	inEmptyFolder(t)
	log := newServer()
	write(t, "logs/vllm.log.3.zst", compressed(t, archives.Zstd{}, textOf(log)))
	log.Wait(time.Minute).Crash(fakelog.OutOfMemory)
	write(t, "logs/vllm.log.2.xz", compressed(t, archives.Xz{}, textOf(log)))
	log.Wait(time.Minute).Start(model, time.Second)
	write(t, "logs/vllm.log.1.gz", fakelog.Gzip(textOf(log)))
	log.Wait(time.Minute).Stats(fakelog.Load{Running: 1, Generation: 9})
	write(t, "logs/vllm.log", textOf(log))

	r := reportOf(t, "logs")
	require.Len(t, r.Servers, 1)
	assert.Equal(t, "vllm.log", r.Servers[0].Name)
	assert.Equal(t, "logs/vllm.log.2.xz", r.Verdicts[0].Place.File)
	assert.Equal(t, 2, r.Servers[0].RunCount)
	assert.Equal(t, 1, r.Servers[0].Last().Peak.Running)
}

func TestArchiveIsReadAsAFolderIs(t *testing.T) {
	inEmptyFolder(t)
	cri := fakelog.CRI(fakelog.RuntimePiece)
	write(t, "node.tar", tarOf(t, members{
		"pods/ml_llm-0_5f0c6c1e/vllm/0.log": cri.Bytes(newServer().Take()),
		"slurm-7.out":                       textOf(newServer()),
		"slurm-7.err":                       []byte("slurmstepd: error: Detected 1 oom_kill event in StepId=7.batch.\n"),
		"old.log":                           textOf(newServer()),
		"notes.txt":                         []byte("not a log\n"),
	}, &tar.Header{Name: "link.log", Typeflag: tar.TypeSymlink, Linkname: "slurm-7.out"}))

	r := reportOf(t, "node.tar", "--exclude", "**/old.log")
	require.Len(t, r.Servers, 2)
	assert.Equal(t, "node.tar/slurm-7.out", r.Servers[0].Name)
	assert.Equal(t, "ml/llm-0/vllm", r.Servers[1].Name)
	assert.Equal(t, "node.tar/slurm-7.err", r.Verdicts[0].Place.File)
	assert.Equal(t, 2025, r.Servers[0].Last().Begin.Year())
	assert.Equal(t, []string{"node.tar/notes.txt"}, r.Skipped)
	assert.Equal(t, []string{"node.tar/link.log: it is a link or a device, and was skipped"}, r.Warnings)
}

func TestPackedFileThatCannotBeReadIsNamed(t *testing.T) {
	text := read(t, failedJob)
	inEmptyFolder(t)
	nested := text
	for range 8 {
		nested = zipOf(t, members{"in.zip": nested})
	}
	sixteenMiB := compressed(t, archives.Zstd{}, make([]byte, 16<<20))
	for name, tc := range map[string]struct {
		content []byte
		want    string
	}{
		"cut.xz":       {compressed(t, archives.Xz{}, text)[:40], "cut.xz: "},
		"cut.zip":      {zipOf(t, members{"a.log": text})[:200], "cut.zip: "},
		"declared.tar": {tarOf(t, members{"a.log": text}, &tar.Header{Name: "b.log", Size: 1 << 32}), "more than its limit of 256 MiB"},
		"endless.zst":  {bytes.Repeat(sixteenMiB, 100), "more than its limit of 256 MiB"},
		"nested.zip":   {nested, "packed inside too many other files"},
	} {
		got := command(write(t, name, tc.content))
		assert.Equal(t, exitUsage, got.status, name)
		assert.Contains(t, got.err, tc.want)
		assert.NotContains(t, got.err, "--line-prefix")
	}
}

func TestPlainLogsAreReadWithoutATemporaryFolder(t *testing.T) {
	folder := t.TempDir()
	write(t, filepath.Join(folder, "job.log"), read(t, failedJob))
	write(t, filepath.Join(folder, "old.log.xz"), compressed(t, archives.Xz{}, textOf(newServer())))
	t.Setenv("TMPDIR", filepath.Join(folder, "nowhere"))
	got := command(folder)
	assert.Contains(t, got.out, "context_exceeds_cache")
	assert.Contains(t, got.err, "old.log.xz: there is no temporary folder")
}

func TestHintFitsWhatWasNotRead(t *testing.T) {
	const record = "INFO 03-14 09:00:00 [utils.py:344] vLLM server version 0.22.0, serving model acme/tiny-8b"
	const asJSON = `{"asctime": "03-14 09:00:00", "levelname": "INFO", "name": "vllm.utils", "message": "vLLM API server version 0.10.0"}`
	for text, want := range map[string]string{
		"hello\n":                        "vLLM's lines look like",
		"7z\xbc\xaf\x27\x1c\x01\x04\x02": "it is not text",
		`{"rows": [["` + record + `"]]}`: "line 1 has a record inside a document",
		"title\n<<odd>> " + asJSON:       "line 2 has a record with something unusual in front: describe that with --line-prefix",
	} {
		got := piped([]byte(text))
		assert.Contains(t, got.err, want)
		assert.Equal(t, strings.Contains(want, "--line-prefix"), strings.Contains(got.err, "--line-prefix"), text)
	}
	assert.Contains(t, piped([]byte("<<odd>> "+asJSON), "--line-prefix", "<<odd>> ").out, "vLLM 0.10.0")
}

func TestSkippedFilesAreNamed(t *testing.T) {
	text := read(t, failedJob)
	inEmptyFolder(t)
	write(t, "job.log", text)
	for _, name := range strings.Fields("a b c d e f g") {
		write(t, name+".txt", []byte("not a log\n"))
	}
	assert.Contains(t, command(".").err, "skipped 7 files with no vLLM record:\n  a.txt\n")
	assert.Contains(t, command(".").err, "and 2 more")
	assert.Contains(t, command(".", "--all").err, "g.txt")
}

// interrupter is the end of a pipe that stays open. It is read once all before it has been taken.
type interrupter struct {
	interrupt func()
	closed    <-chan struct{}
}

func (i interrupter) Read([]byte) (int, error) {
	i.interrupt()
	<-i.closed
	return 0, io.EOF
}

func TestInterruptedPipeGivesTheReportSoFar(t *testing.T) {
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	stdin := io.MultiReader(bytes.NewReader(read(t, failedJob)), interrupter{interrupt, t.Context().Done()})
	var out, err strings.Builder
	assert.Equal(t, exitTrouble, run(ctx, nil, streams{in: stdin, out: &out, err: &err}))
	assert.Contains(t, out.String(), "context_exceeds_cache")
	assert.Contains(t, err.String(), "interrupted")
}
