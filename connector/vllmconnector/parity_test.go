package vllmconnector

import (
	"bytes"
	"context"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/collector/component/componenttest"
	"go.opentelemetry.io/collector/consumer/consumertest"
	"go.opentelemetry.io/collector/receiver/receivertest"
	"go.uber.org/zap"
	"go.uber.org/zap/zaptest/observer"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/otelcol-vllm/otelcol-vllm/internal/testutil/fakelog"
	"github.com/otelcol-vllm/otelcol-vllm/internal/testutil/harness"
	"github.com/otelcol-vllm/otelcol-vllm/receiver/vllmreceiver"
)

// sampleLogs matches nothing outside the maintainers' checkout.
const sampleLogs = "../../../shared/logs/*/*.log"

// throughReceiver is what the receiver makes of the files in a folder.
func throughReceiver(t *testing.T, dir string, common CommonConfig) *harness.Store {
	cfg := vllmreceiver.NewDefaultConfig()
	cfg.Config = common
	cfg.Include = []string{filepath.Join(dir, "**", "*.log")}
	factory := vllmreceiver.NewFactory()
	settings := receivertest.NewNopSettings(factory.Type())
	core, output := observer.New(zap.InfoLevel)
	settings.Logger = zap.New(core)

	var metrics consumertest.MetricsSink
	var traces consumertest.TracesSink
	var logs consumertest.LogsSink
	_, metricsErr := factory.CreateMetrics(t.Context(), settings, cfg, &metrics)
	_, tracesErr := factory.CreateTraces(t.Context(), settings, cfg, &traces)
	receiver, logsErr := factory.CreateLogs(t.Context(), settings, cfg, &logs)
	require.NoError(t, errors.Join(metricsErr, tracesErr, logsErr))
	require.NoError(t, receiver.Start(t.Context(), componenttest.NewNopHost()))
	assert.Eventually(t, func() bool { return output.FilterMessage(harness.CaughtUp).Len() > 0 }, 2*time.Minute, 10*time.Millisecond)
	require.NoError(t, receiver.Shutdown(context.Background()))

	var got harness.Store
	got.Add(metrics.AllMetrics(), traces.AllTraces(), logs.AllLogs())
	return &got
}

// shipped cuts a file into lines as a shipper does that knows its encoding.
func shipped(t *testing.T, log []byte) []fakelog.Line {
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), log)
	require.NoError(t, err)
	end := "\n"
	if !bytes.Contains(text, []byte(end)) {
		end = "\r"
	}
	var lines []fakelog.Line
	for line := range strings.SplitSeq(strings.TrimSuffix(string(text), end), end) {
		lines = append(lines, fakelog.Line{Text: line})
	}
	return lines
}

// factsByServer lists what each server's telemetry says. A line with no time
// anywhere near it is given the time of reading, so times since began are left out.
func factsByServer(got *harness.Store, began time.Time) map[string][]string {
	forget := func(at *time.Time) {
		if at.After(began.Add(-time.Minute)) && at.Before(time.Now().Add(time.Minute)) {
			*at = time.Time{}
		}
	}
	parts := map[string]*harness.Store{}
	for _, server := range servers(got) {
		parts[server] = &harness.Store{}
	}
	for _, p := range got.Points {
		if at := time.Unix(int64(p.Value), 0); strings.HasSuffix(p.Name, ".time") && at.Sub(began).Abs() < time.Hour {
			p.Value = 0
		}
		parts[p.Server()].Point(p)
	}
	for _, span := range got.Spans {
		forget(&span.Start)
		forget(&span.Time)
		parts[span.Server()].Span(span)
	}
	for _, e := range got.Events {
		forget(&e.Time)
		parts[e.Server()].Event(e)
	}
	facts := map[string][]string{}
	for server, part := range parts {
		facts[server] = part.Facts(server)
	}
	return facts
}

func assertSameFacts(t *testing.T, began time.Time, fromReceiver, fromConnector *harness.Store) {
	want, got := factsByServer(fromReceiver, began), factsByServer(fromConnector, began)
	require.NotEmpty(t, want)
	assert.Equal(t, slices.Sorted(maps.Keys(want)), slices.Sorted(maps.Keys(got)))
	for server := range want {
		assert.Equal(t, want[server], got[server], server)
	}
}

func writeLog(t *testing.T, path string, log []byte) {
	require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o750))
	require.NoError(t, os.WriteFile(path, log, 0o600))
}

// assertParity gives each log to the receiver as a file, and to the connector as that file's lines.
func assertParity(t *testing.T, logs map[string][]byte) {
	began, dir := time.Now(), t.TempDir()
	host, err := os.Hostname()
	require.NoError(t, err)
	r := newRig(t)
	r.cfg.MetricTimestamps = TimestampsLog
	r.cfg.Forward = ForwardWarnings
	r.start()
	for name, log := range logs {
		path := filepath.Join(dir, name)
		writeLog(t, path, log)
		r.sendAs(object{hostName: host}, shipped(t, log), withAttrs(object{"log.file.path": path}))
	}
	got := r.stop()
	assertSameFacts(t, began, throughReceiver(t, dir, r.cfg.Config), got)
}

func readLogs(t *testing.T, pattern string) map[string][]byte {
	paths, err := filepath.Glob(pattern)
	require.NoError(t, err)
	logs := map[string][]byte{}
	for _, path := range paths {
		name := filepath.Join(filepath.Base(filepath.Dir(path)), filepath.Base(path))
		logs[name], err = os.ReadFile(path)
		require.NoError(t, err)
	}
	return logs
}

// eventful is a log with two runs, each kind of request, and a death.
func eventful(newest bool) []fakelog.Line {
	l := newLog()
	l.Newest = newest
	l.Start(model, time.Second)
	l.Serve(120)
	l.Received("chatcmpl-aborted", "a\nprompt "+strings.Repeat("of many words ", 2000))
	l.Wait(time.Second).Aborted("chatcmpl-aborted")
	l.Received("chatcmpl-open", "hello")
	l.Wait(time.Second).Crash(fakelog.OutOfMemory)
	l.Wait(time.Minute).Start(model, time.Second)
	l.Access("GET", "/missing", 404)
	l.Stop()
	return l.Take()
}

func TestMadeUpLogsGiveWhatTheReceiverGives(t *testing.T) {
	t.Parallel()
	logs := readLogs(t, "../../testdata/*.log")
	maps.Copy(logs, readLogs(t, "../../receiver/vllmreceiver/testdata/golden/*.log"))
	require.NotEmpty(t, logs)
	logs["plain.log"] = fakelog.Plain.Bytes(eventful(false))
	logs["newest.log"] = fakelog.Plain.Bytes(eventful(true))
	logs["cri.log"] = fakelog.CRI(100).Bytes(eventful(false))
	logs["docker.log"] = fakelog.DockerJSON(100).Bytes(eventful(true))
	logs["hole.log"] = append(make([]byte, 5000), logs["plain.log"]...)
	assertParity(t, logs)
}

func TestSampleLogsGiveWhatTheReceiverGives(t *testing.T) {
	t.Parallel()
	logs := readLogs(t, sampleLogs)
	if len(logs) == 0 {
		t.Skip("the sample logs are not beside this checkout")
	}
	assertParity(t, logs)
}

// A shipper's container parser takes off the kubelet's wrapper, and keeps its time and stream.
func TestAPodsUnwrappedLinesGiveWhatItsFilesGive(t *testing.T) {
	t.Parallel()
	began, dir := time.Now(), t.TempDir()
	r := newRig(t)
	r.cfg.MetricTimestamps = TimestampsLog
	r.start()
	for restarts, lines := range slices.Backward(runs(4, noLastWord)) {
		path := filepath.Join(dir, "ml_llm-0_5f0c", "vllm", strconv.Itoa(restarts)+".log")
		writeLog(t, path, fakelog.CRI(100).Bytes(lines))
		r.sendAs(pod(object{restartCount: strconv.Itoa(restarts)}), lines, func(line fakelog.Line) (any, object) {
			attrs := object{"log.file.path": path, "log.iostream": "stdout"}
			if line.Stderr {
				attrs["log.iostream"] = "stderr"
			}
			return line.Text, attrs
		})
	}
	got := r.stop()
	assertSameFacts(t, began, throughReceiver(t, dir, r.cfg.Config), got)
}
