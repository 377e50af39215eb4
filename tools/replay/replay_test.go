package main

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/otelcol-vllm/otelcol-vllm/internal/testutil/fakelog"
	"github.com/otelcol-vllm/otelcol-vllm/internal/testutil/harness"
)

const sampleLog = "../../testdata/sample.log"

func output(t *testing.T, o options) (string, error) {
	o.binary = harness.Binary(t)
	o.report = filepath.Join(harness.Root(t), "bin", "vllm-report")
	var stdout strings.Builder
	err := replay(t.Context(), o, &stdout, io.Discard)
	return stdout.String(), err
}

// reportOf replays a log and returns its report as one line.
func reportOf(t *testing.T, log string) string {
	t.Helper()
	out, err := output(t, options{log: log})
	require.NoError(t, err)
	_, report, found := strings.Cut(out, "\nREPORT\n")
	require.True(t, found, out)
	return strings.Join(strings.Fields(report), " ")
}

func writeLog(t *testing.T, name string, content []byte) string {
	path := filepath.Join(t.TempDir(), name)
	require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o750))
	require.NoError(t, os.WriteFile(path, content, 0o600))
	return path
}

func newLog() *fakelog.Log {
	return &fakelog.Log{Now: time.Date(2026, time.March, 14, 9, 0, 0, 0, time.Local)}
}

func TestSampleShowsEverySignalAndNoContent(t *testing.T) {
	t.Parallel()
	out, err := output(t, options{log: sampleLog, all: true})
	require.NoError(t, err)
	for _, text := range []string{"vllm.token.usage", "vllm startup", "graph_capture", "chat acme/tiny-8b", "vllm.server.failed", "execute_model"} {
		assert.Contains(t, out, text)
	}
	for _, text := range []string{"Pebble", "grey cat", "sk-fake", "ALL=1"} {
		assert.NotContains(t, out, text)
	}
}

func TestEndsWithTheReport(t *testing.T) {
	t.Parallel()
	assert.Regexp(t, `^FAILED Died while serving: out of memory .* Run 1 .* Run 2 `, reportOf(t, sampleLog))
}

func TestOptionsReachTheCollectorAndTheReport(t *testing.T) {
	t.Parallel()
	log := newLog()
	log.Stats(fakelog.Load{Generation: 7, Running: 1})
	out, err := output(t, options{log: writeLog(t, "vllm.log", fakelog.Plain.Bytes(log.Take())), set: []string{"model=acme/named"}, all: true})
	require.NoError(t, err)
	assert.Contains(t, out, "vllm.request.running")
	assert.Contains(t, out, "vLLM with acme/named")
}

func TestThousandsOfRequestsFitOnAFewScreens(t *testing.T) {
	t.Parallel()
	log := newLog()
	log.Start("acme/tiny-8b", time.Second)
	for i := range 3000 {
		id := fmt.Sprint("chatcmpl-", i)
		log.Received(id, "hello")
		log.Wait(time.Second).Generated(id, "hi")
		log.Access("POST", "/v1/chat/completions", 200)
	}
	out, err := output(t, options{log: writeLog(t, "vllm.log", fakelog.Plain.Bytes(log.Take()))})
	require.NoError(t, err)
	assert.Contains(t, out, "SPANS of 3,000 requests")
	assert.Contains(t, out, "2,997 more like these")
	assert.Less(t, strings.Count(out, "\n"), 150)
}

func TestAnyFileNameWillDo(t *testing.T) {
	t.Parallel()
	sample, err := os.ReadFile(sampleLog)
	require.NoError(t, err)

	assert.Contains(t, reportOf(t, writeLog(t, "my logs [1]/a* ?{x,y} ${HOME} it's.log", sample)), "it's.log:105")
	assert.Contains(t, reportOf(t, writeLog(t, "vllm.log.2.gz", fakelog.Gzip(sample))), "vllm.log.2.gz:105")
}

func TestMistakesGetAClearMessage(t *testing.T) {
	t.Parallel()
	closed := httptest.NewServer(nil)
	closed.Close()
	notOTLP := httptest.NewServer(http.NotFoundHandler())
	t.Cleanup(notOTLP.Close)
	webLog := writeLog(t, "web.log", []byte(`192.0.2.7 - - [14/Mar/2026:09:00:00 +0000] "GET / HTTP/1.1" 200 612`+"\n"))

	for _, tc := range []struct {
		name, want string
		options    options
	}{
		{"missing file", `there is no file "nowhere.log"`, options{log: "nowhere.log"}},
		{"folder", "name one log file", options{log: t.TempDir()}},
		{"empty file", "is empty", options{log: writeLog(t, "empty.log", nil)}},
		{"not vLLM", "found no vLLM record in " + webLog, options{log: webLog}},
		{"option without value", "key=value", options{log: sampleLog, set: []string{"timezone"}}},
		{"bad option", "timezone", options{log: sampleLog, set: []string{"timezone=Mars/Olympus"}}},
		{"dead endpoint", "cannot reach", options{log: sampleLog, otlp: closed.Listener.Addr().String()}},
		{"HTTP port for gRPC", "did not take the telemetry", options{log: sampleLog, otlp: notOTLP.Listener.Addr().String()}},
		{"refusing endpoint", "404", options{log: sampleLog, otlp: notOTLP.URL}},
	} {
		t.Run(tc.name, func(t *testing.T) {
			t.Parallel()
			out, err := output(t, tc.options)
			require.ErrorContains(t, err, tc.want)
			assert.Empty(t, out)
		})
	}
}

func TestSendsACopyOverGRPC(t *testing.T) {
	t.Parallel()
	var got harness.Store
	sink, err := harness.NewSink(&got)
	require.NoError(t, err)
	_, err = output(t, options{log: sampleLog, otlp: sink.Address()})
	sink.Close()
	require.NoError(t, err)
	assert.InDelta(t, 2, got.Total("vllm.server.starts"), 0)
	assert.Len(t, got.EventsOf("vllm.request.ended"), 22)
	assert.NotEmpty(t, got.Spans)
}

func TestSendsACopyOverHTTP(t *testing.T) {
	t.Parallel()
	var paths sync.Map
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { paths.Store(r.URL.Path, true) }))
	defer server.Close()
	_, err := output(t, options{log: sampleLog, otlp: server.URL})
	require.NoError(t, err)
	for _, signal := range harness.Signals {
		_, found := paths.Load("/v1/" + signal)
		assert.True(t, found, signal)
	}
}
