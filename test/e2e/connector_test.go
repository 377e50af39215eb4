package e2e

import (
	"net"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/collector/pdata/plog"
	"go.opentelemetry.io/collector/pdata/plog/plogotlp"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"

	"github.com/otelcol-vllm/otelcol-vllm/internal/testutil/fakelog"
	"github.com/otelcol-vllm/otelcol-vllm/internal/testutil/harness"
)

func sampleLog(t *testing.T) string { return filepath.Join(harness.Root(t), "testdata", "sample.log") }

// fromReceiver is what the receiver makes of the sample.
func fromReceiver(t *testing.T) *harness.Store {
	b := newBackend(t)
	options := harness.Map{"include": []string{sampleLog(t)}, "metric_timestamps": "log"}
	start(t, harness.ReceiverConfig(options, b.Address()), harness.CaughtUp).stop()
	got := b.received()
	require.NotEmpty(t, got.Points)
	require.NotEmpty(t, got.Spans)
	require.Len(t, got.EventsOf("vllm.server.failed"), 1)
	return got
}

// connectorConfig puts the connector between one receiver of logs and the back end.
func connectorConfig(receiver string, options harness.Map, b *backend) *harness.Config {
	config := &harness.Config{
		Receivers:  harness.Map{receiver: options},
		Connectors: harness.Map{"vllm": harness.Map{"metric_timestamps": "log"}},
		Exporters:  harness.Map{"otlp_grpc": harness.Exporter(b.Address())},
		Pipelines:  harness.Map{"logs/in": harness.Pipeline(receiver, "vllm")},
	}
	for _, signal := range harness.Signals {
		config.Pipelines[signal] = harness.Pipeline("vllm", "otlp_grpc")
	}
	return config
}

func TestConnectorBehindFileLogMatchesReceiver(t *testing.T) {
	t.Parallel()
	want := fromReceiver(t)
	b := newBackend(t)
	c := start(t, connectorConfig("file_log", harness.Map{
		"include": []string{sampleLog(t)}, "start_at": "beginning", "include_file_path": true,
		"preserve_leading_whitespaces": true,
	}, b), harness.Ready)
	// The sample ends with a stop, and file_log hands on what it has read when it shuts down.
	b.await(func(c *assert.CollectT, got *harness.Store) {
		assert.NotEmpty(c, got.EventsOf("vllm.server.stopped"))
	})
	c.stop()

	got := b.received()
	assert.Equal(t, want.Facts(want.Events[0].Server()), got.Facts(got.Events[0].Server()))
}

func TestConnectorBehindOTLPMatchesReceiverForEachPod(t *testing.T) {
	t.Parallel()
	want := fromReceiver(t)
	b := newBackend(t)
	address := freeAddress(t)
	c := start(t, connectorConfig("otlp", harness.Map{"protocols": harness.Map{"grpc": harness.Map{"endpoint": address}}}, b), harness.Ready)

	conn, err := grpc.NewClient(address, grpc.WithTransportCredentials(insecure.NewCredentials()))
	require.NoError(t, err)
	defer conn.Close()
	sample, err := os.ReadFile(sampleLog(t))
	require.NoError(t, err)
	pods := []string{"llm-0", "llm-1"}
	// Small batches cut through tracebacks and put the two pods' lines in turn.
	for lines := range slices.Chunk(strings.Split(strings.TrimSuffix(string(sample), "\n"), "\n"), 3) {
		_, err := plogotlp.NewGRPCClient(conn).Export(t.Context(), plogotlp.NewExportRequestFromLogs(podLogs(pods, lines)))
		require.NoError(t, err)
	}
	c.stop()

	got := b.received()
	failures := got.EventsOf("vllm.server.failed")
	require.Len(t, failures, len(pods))
	for _, failure := range failures {
		assert.Equal(t, "ml."+failure.Resource["k8s.pod.name"]+".vllm", failure.Server())
		assert.Equal(t, "search", failure.Resource["team"], "the incoming resource is kept")
		assert.Equal(t, want.Facts(want.Events[0].Server()), got.Facts(failure.Server()))
	}
}

func podLogs(pods, lines []string) plog.Logs {
	logs := plog.NewLogs()
	for _, pod := range pods {
		rl := logs.ResourceLogs().AppendEmpty()
		for key, value := range map[string]string{
			"k8s.namespace.name": "ml", "k8s.pod.name": pod, "k8s.container.name": "vllm", "team": "search",
		} {
			rl.Resource().Attributes().PutStr(key, value)
		}
		records := rl.ScopeLogs().AppendEmpty().LogRecords()
		for _, line := range lines {
			records.AppendEmpty().Body().SetStr(line)
		}
	}
	return logs
}

func freeAddress(t *testing.T) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	defer listener.Close()
	return listener.Addr().String()
}

// podFiles reads a node's pods as the docs advise.
func podFiles(dir string) harness.Map {
	return harness.Map{
		"include": []string{filepath.Join(dir, "*", "*", "*.log")}, "start_at": "beginning", "include_file_path": true,
		"preserve_leading_whitespaces": true, "preserve_trailing_whitespaces": true,
		"operators": []harness.Map{{"type": "container"}},
	}
}

func TestConnectorTakesCleanRestartsOfAPodForNoFailure(t *testing.T) {
	t.Parallel()
	const containers, requests = 5, 300
	dir := t.TempDir()
	folder := filepath.Join(dir, "ml_llm-0_5f0c6c1e-0000-4000-8000-000000000000", "vllm")
	require.NoError(t, os.MkdirAll(folder, 0o750))
	l := fakelog.Log{Now: time.Now().Add(-90 * time.Minute)}
	for restarts := range containers {
		l.Wait(10*time.Minute).Start(model, time.Second) // too late for a probe's restart
		l.Serve(requests)
		l.Stop()
		require.NoError(t, os.WriteFile(filepath.Join(folder, strconv.Itoa(restarts)+".log"), fakelog.CRI(fakelog.RuntimePiece).Bytes(l.Take()), 0o600))
	}

	b := newBackend(t)
	c := start(t, connectorConfig("file_log", podFiles(dir), b), harness.Ready)
	b.await(func(c *assert.CollectT, got *harness.Store) {
		assert.GreaterOrEqual(c, len(got.EventsOf("vllm.server.stopped"))+len(got.EventsOf("vllm.server.failed")), containers)
	})
	c.stop()

	got := b.received()
	assert.Empty(t, got.EventsOf("vllm.server.failed"))
	assert.Empty(t, got.EventsOf("vllm.condition.raised"))
	assert.InDelta(t, containers*requests, got.Total("vllm.http.requests"), 0)
}

// overOTLP returns a config with the connector behind an OTLP receiver, and a function that sends it a pod's lines.
func overOTLP(t *testing.T, b *backend) (*harness.Config, func([]fakelog.Line)) {
	address := freeAddress(t)
	config := connectorConfig("otlp", harness.Map{"protocols": harness.Map{"grpc": harness.Map{"endpoint": address}}}, b)
	return config, func(lines []fakelog.Line) {
		conn, err := grpc.NewClient(address, grpc.WithTransportCredentials(insecure.NewCredentials()))
		require.NoError(t, err)
		defer conn.Close()
		var texts []string
		for _, line := range lines {
			texts = append(texts, line.Text)
		}
		_, err = plogotlp.NewGRPCClient(conn).Export(t.Context(), plogotlp.NewExportRequestFromLogs(podLogs([]string{"llm-0"}, texts)))
		require.NoError(t, err)
	}
}

// The file exporter is one instance for all signals, and closes its file when the Collector stops the first of them.
func TestConnectorFlushesBeforeASharedExporterCloses(t *testing.T) {
	t.Parallel()
	config, send := overOTLP(t, newBackend(t))
	out := filepath.Join(t.TempDir(), "out.json")
	config.Connectors = harness.Map{"vllm": harness.Map{"collection_interval": "1h"}}
	config.Exporters = harness.Map{"file": harness.Map{"path": out}}
	for _, signal := range harness.Signals {
		config.Pipelines[signal] = harness.Pipeline("vllm", "file")
	}
	l := fakelog.Log{Now: time.Now()}
	l.Start(model, 0)
	l.Received("chatcmpl-open", "hello")

	c := start(t, config, harness.Ready)
	send(l.Take())
	c.stop()

	assert.Empty(t, harness.Problems(c.Output()))
	written, err := os.ReadFile(out)
	require.NoError(t, err)
	for _, last := range []string{`"vllm.server.starts"`, `"start_only"`} {
		assert.Contains(t, string(written), last)
	}
}

func TestConnectorWithStorageKeepsItsServers(t *testing.T) {
	t.Parallel()
	b := newBackend(t)
	config, send := overOTLP(t, b)
	config.Extensions = harness.Map{"file_storage": harness.Map{"directory": t.TempDir()}}
	config.Connectors = harness.Map{"vllm": harness.Map{"storage": "file_storage", "collection_interval": "200ms"}}
	l := fakelog.Log{Now: time.Now().Add(-2 * time.Minute)}

	c := start(t, config, harness.Ready)
	l.Start(model, time.Second)
	l.Received("chatcmpl-across", "hello")
	l.Serve(10)
	send(l.Take())
	c.stop()

	c = start(t, config, harness.Ready)
	l.Serve(10)
	send(l.Take())
	b.await(func(c *assert.CollectT, got *harness.Store) {
		assert.InDelta(c, 20, got.Total("vllm.http.requests"), 0)
	})
	c.Kill()

	c = start(t, config, harness.Ready)
	l.Generated("chatcmpl-across", "hi")
	l.Serve(10)
	send(l.Take())
	c.stop()

	got := b.received()
	assert.InDelta(t, 30, got.Total("vllm.http.requests", "gen_ai.request.model", model), 0)
	assert.InDelta(t, 1, got.Total("vllm.server.starts"), 0)
	spans := got.SpansOf("chatcmpl-across")
	require.Len(t, spans, 1)
	assert.Equal(t, 2*time.Second, spans[0].Duration())
}
