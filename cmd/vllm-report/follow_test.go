package main

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/otelcol-vllm/otelcol-vllm/cmd/vllm-report/internal/render"
	"github.com/otelcol-vllm/otelcol-vllm/cmd/vllm-report/internal/report"
	"github.com/otelcol-vllm/otelcol-vllm/internal/testutil/fakelog"
)

// transcript can be read while it is written.
type transcript struct {
	mu   sync.Mutex
	text strings.Builder
}

func (s *transcript) Write(p []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.text.Write(p)
}

func (s *transcript) String() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.text.String()
}

func (s *transcript) await(t *testing.T, pattern string) {
	t.Helper()
	require.EventuallyWithT(t, func(c *assert.CollectT) { assert.Regexp(c, pattern, s.String()) }, time.Minute, 10*time.Millisecond)
}

// following is a command that has read what was there.
type following struct {
	out, err transcript
	cancel   func()
	status   chan int
}

func startFollowing(t *testing.T, stdin io.Reader, args ...string) *following {
	ctx, cancel := context.WithCancel(t.Context())
	f := &following{cancel: cancel, status: make(chan int, 1)}
	go func() {
		f.status <- run(ctx, append([]string{"--timezone", "UTC", "--follow"}, args...), streams{in: stdin, out: &f.out, err: &f.err})
	}()
	f.err.await(t, followingNote)
	return f
}

func (f *following) result() result {
	status := <-f.status
	return result{status: status, out: f.out.String(), err: f.err.String()}
}

func (f *following) interrupt() result {
	f.cancel()
	return f.result()
}

func appendTo(t *testing.T, path string, text []byte) {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	require.NoError(t, err)
	_, err = file.Write(text)
	require.NoError(t, err)
	require.NoError(t, file.Close())
}

func TestFollowTellsOfAStartAndADeathThroughARotation(t *testing.T) {
	t.Parallel()
	path := filepath.Join(t.TempDir(), "vllm.log")
	f := startFollowing(t, nil, path)
	assert.Contains(t, f.err.String(), "not there yet")

	log := newServer()
	start := log.Take()
	appendTo(t, path, fakelog.Plain.Bytes(start[:7]))
	f.out.await(t, `starting +vLLM 0.10.2 with acme/tiny-8b\n(?s:.*)model_load +took 19s\n$`)
	appendTo(t, path, fakelog.Plain.Bytes(start[7:]))
	f.out.await(t, `engine_init +took 21s\n09:00:50 +ready +after 50s\n`)

	require.NoError(t, os.Rename(path, path+".1"))
	log.Wait(time.Minute).Crash(fakelog.OutOfMemory)
	appendTo(t, path, textOf(log))
	f.out.await(t, `FAILED  Died while serving(?s:.*)vllm.log:5,`)

	got := f.interrupt()
	assert.Equal(t, exitTrouble, got.status)
	assert.Contains(t, got.out, "Run 1")
	assert.Equal(t, 1, strings.Count(got.err, "not there yet"))
}

func TestFollowLetsTheClockRaiseAStall(t *testing.T) {
	t.Parallel()
	silentSince := time.Now().UTC().Add(-20 * time.Minute)
	log := &fakelog.Log{Now: silentSince.Add(-time.Minute)}
	log.Start(model, time.Second)
	log.Wait(10 * time.Second).Stats(fakelog.Load{Running: 3, Generation: 50})
	path := saved(t, log)
	require.NoError(t, os.Chtimes(path, silentSince, silentSince))

	f := startFollowing(t, nil, path)
	f.out.await(t, `raised +stalled\n`)
	log.Now = time.Now().UTC()
	log.Stats(fakelog.Load{Running: 3, Generation: 50})
	appendTo(t, path, textOf(log))
	f.out.await(t, `cleared +stalled\n`)
	assert.Equal(t, exitTrouble, f.interrupt().status)
}

func TestFollowReadsAPipeAsItComesAndEndsWithIt(t *testing.T) {
	t.Parallel()
	stdin, writer := io.Pipe()
	f := startFollowing(t, stdin, "--format", "json")
	log := newServer()
	for _, want := range []string{"FAILED  Died", `(?s)failed +oom_while_serving.*failed +oom_while_serving`} {
		log.Wait(time.Minute).Crash(fakelog.OutOfMemory)
		log.Wait(time.Minute).Start(model, time.Second)
		_, err := writer.Write(textOf(log))
		require.NoError(t, err)
		f.err.await(t, want)
	}
	require.NoError(t, writer.Close())

	got := f.result()
	assert.Equal(t, 1, strings.Count(got.err, "FAILED"), "a repeat gets only a line")
	assert.Equal(t, 3, got.report(t).Servers[0].RunCount)
}

func TestFollowGivesTheSameReportAsASingleReading(t *testing.T) {
	t.Parallel()
	for _, original := range []string{sampleLog, failedJob} {
		path := write(t, filepath.Join(t.TempDir(), "vllm.log"), read(t, original)) // an old file would raise no condition
		assert.Equal(t, command("-f", "markdown", path).out, startFollowing(t, nil, "-f", "markdown", path).interrupt().out)
	}
}

func TestFollowFindsNewFilesAndNamesThoseItCannotFollow(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	write(t, filepath.Join(folder, "export.json"), gcloudExport(t))
	write(t, filepath.Join(folder, "a.log"), textOf(newServer()))
	f := startFollowing(t, nil, folder)
	assert.Contains(t, f.err.String(), "export.json: an archive or an export cannot be followed")
	write(t, filepath.Join(folder, "later", "b.log"), read(t, failedJob))
	f.out.await(t, `later/b.log +failed +context_exceeds_cache`)
	assert.Contains(t, f.interrupt().out, "1 of 2 servers failed")
}

func TestStatusLine(t *testing.T) {
	starting := report.Standing{Outcome: report.Starting, Phase: "model_load"}
	busy := report.Standing{Outcome: report.Ready, Load: report.Load{Running: 3, Waiting: 1, KVCache: new(0.5), OutputRate: 40}, Conditions: []string{"queueing"}}
	assert.Equal(t, "starting: model_load", render.Status([]report.Standing{starting}))
	assert.Equal(t, "2 ready, 1 starting (queueing): 6 running, 2 waiting, KV cache 50%, 80 tokens/s out", render.Status([]report.Standing{busy, starting, busy}))
}
