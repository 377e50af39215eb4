package main

import (
	"bytes"
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/otelcol-vllm/otelcol-vllm/cmd/vllm-report/internal/report"
	"github.com/otelcol-vllm/otelcol-vllm/internal/testutil/fakelog"
)

const (
	model     = "acme/tiny-8b"
	sampleLog = "../../testdata/sample.log"
	failedJob = "../../testdata/failed-job.log"
)

func newLog() *fakelog.Log {
	return &fakelog.Log{Now: time.Date(2026, time.March, 14, 9, 0, 0, 0, time.UTC)}
}

// newServer is the log of a server that has become ready, at 09:00:50.
func newServer() *fakelog.Log {
	log := newLog()
	log.Start(model, time.Second)
	return log
}

func textOf(log *fakelog.Log) []byte { return fakelog.Plain.Bytes(log.Take()) }

// withoutKey is the text of a log that has no finding.
func withoutKey(log *fakelog.Log) []byte {
	return replaced(textOf(log), "'api_key': ['sk-fake-0a1b2c3d4e5f'], ", "")
}

func replaced(text []byte, old, replacement string) []byte {
	return bytes.ReplaceAll(text, []byte(old), []byte(replacement))
}

func read(t *testing.T, path string) []byte {
	t.Helper()
	text, err := os.ReadFile(path)
	require.NoError(t, err)
	return text
}

func write(t *testing.T, path string, content []byte) string {
	t.Helper()
	require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o750))
	require.NoError(t, os.WriteFile(path, content, 0o600))
	return path
}

func saved(t *testing.T, log *fakelog.Log) string {
	t.Helper()
	return write(t, filepath.Join(t.TempDir(), "vllm.log"), textOf(log))
}

type result struct {
	status   int
	out, err string
}

// prose is the output on one line, so that a test does not depend on where it wraps.
func (r result) prose() string { return strings.Join(strings.Fields(r.out), " ") }

func piped(stdin []byte, args ...string) result {
	var out, err strings.Builder
	status := run(context.Background(), append([]string{"--timezone", "UTC"}, args...), streams{in: bytes.NewReader(stdin), out: &out, err: &err})
	return result{status: status, out: out.String(), err: err.String()}
}

func command(args ...string) result { return piped(nil, args...) }

func (r result) report(t *testing.T) *report.Report {
	t.Helper()
	var parsed report.Report
	require.NoError(t, json.Unmarshal([]byte(r.out), &parsed), r.err)
	return &parsed
}

func reportOf(t *testing.T, args ...string) *report.Report {
	t.Helper()
	return command(append([]string{"--format", "json"}, args...)...).report(t)
}

// runsOf returns the runs of a log's only server.
func runsOf(t *testing.T, log *fakelog.Log) []*report.Run {
	t.Helper()
	servers := reportOf(t, saved(t, log)).Servers
	require.Len(t, servers, 1)
	return servers[0].Runs
}

// lineAt reads the line that a report points to.
func lineAt(t *testing.T, place report.Place) string {
	t.Helper()
	require.Positive(t, place.Line)
	return strings.Split(string(read(t, place.File)), "\n")[place.Line-1]
}

func clock(t time.Time) string { return t.Format(time.TimeOnly) }
