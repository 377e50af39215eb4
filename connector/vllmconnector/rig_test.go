package vllmconnector

import (
	"context"
	"errors"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/collector/component"
	"go.opentelemetry.io/collector/component/componentstatus"
	"go.opentelemetry.io/collector/connector"
	"go.opentelemetry.io/collector/connector/connectortest"
	"go.opentelemetry.io/collector/consumer"
	"go.opentelemetry.io/collector/consumer/consumertest"
	"go.opentelemetry.io/collector/extension/xextension/storage"
	"go.opentelemetry.io/collector/pdata/pcommon"
	"go.opentelemetry.io/collector/pdata/plog"

	"github.com/otelcol-vllm/otelcol-vllm/connector/vllmconnector/internal/metadata"
	"github.com/otelcol-vllm/otelcol-vllm/internal/testutil/fakelog"
	"github.com/otelcol-vllm/otelcol-vllm/internal/testutil/harness"
)

const model = "acme/tiny-8b"

type object = map[string]any

var (
	storageID = component.MustNewID("memory")
	errBusy   = errors.New("the back end is busy")
)

// rig runs the connector as the Collector does, any number of times, and keeps all that it sends. It is also the host.
type rig struct {
	t       *testing.T
	cfg     *Config
	storage *memory
	nodes   []connector.Logs

	metrics consumertest.MetricsSink
	traces  consumertest.TracesSink
	logs    consumertest.LogsSink
	// beforeLogs is asked before the consumer of logs takes a batch.
	beforeLogs func(context.Context) error
	refusing   atomic.Bool
	status     atomic.Pointer[componentstatus.Event]
}

func newRig(t *testing.T) *rig {
	r := &rig{t: t, cfg: NewDefaultConfig(), storage: &memory{values: map[string][]byte{}}}
	r.cfg.Timezone = "UTC"
	r.cfg.Requests.Spans = SpansAll
	r.beforeLogs = func(context.Context) error {
		if r.refusing.Load() {
			return errBusy
		}
		return nil
	}
	t.Cleanup(func() { r.stop() })
	return r
}

// scenario runs a test on a clock that moves only when the test sleeps.
func scenario(t *testing.T, test func(t *testing.T, r *rig)) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		time.Sleep(time.Until(time.Date(2026, time.March, 14, 12, 0, 0, 0, time.UTC)))
		test(t, newRig(t))
	})
}

func (r *rig) withStorage() *rig {
	r.cfg.StorageID = &storageID
	return r
}

func (r *rig) create() {
	logs, err := consumer.NewLogs(func(ctx context.Context, data plog.Logs) error {
		if err := r.beforeLogs(ctx); err != nil {
			return err
		}
		return errors.Join(r.logs.ConsumeLogs(ctx, data), ctx.Err())
	})
	require.NoError(r.t, err)
	factory, settings := NewFactory(), connectortest.NewNopSettings(metadata.Type)
	toMetrics, metricsErr := factory.CreateLogsToMetrics(r.t.Context(), settings, r.cfg, &r.metrics)
	toTraces, tracesErr := factory.CreateLogsToTraces(r.t.Context(), settings, r.cfg, &r.traces)
	toLogs, logsErr := factory.CreateLogsToLogs(r.t.Context(), settings, r.cfg, logs)
	require.NoError(r.t, errors.Join(metricsErr, tracesErr, logsErr))
	r.nodes = []connector.Logs{toMetrics, toTraces, toLogs}
}

func (r *rig) start() *rig {
	r.create()
	for _, n := range r.nodes {
		require.NoError(r.t, n.Start(r.t.Context(), r))
	}
	return r
}

func (r *rig) stop() *harness.Store {
	for _, n := range r.nodes {
		require.NoError(r.t, n.Shutdown(context.Background()))
	}
	r.nodes = nil
	return r.received()
}

func (r *rig) restart() {
	r.stop()
	r.start()
}

// inspect shows the writers between two batches.
func (r *rig) inspect(look func(ws *writers)) {
	c := r.nodes[0].(*node).shared
	c.mu.Lock()
	defer c.mu.Unlock()
	look(c.writers)
}

func (r *rig) received() *harness.Store {
	var got harness.Store
	got.Add(r.metrics.AllMetrics(), r.traces.AllTraces(), r.logs.AllLogs())
	return &got
}

func (r *rig) offer(ctx context.Context, logs plog.Logs) error {
	var errs []error
	for _, n := range r.nodes {
		errs = append(errs, n.ConsumeLogs(ctx, logs))
	}
	return errors.Join(errs...)
}

// send gives the connector one batch, with each line as a record that has its time.
func (r *rig) send(resource object, lines []fakelog.Line) {
	r.sendAs(resource, lines, func(line fakelog.Line) (any, object) { return line.Text, nil })
}

// shape gives the body and the attributes of a line's record.
type shape func(fakelog.Line) (body any, attrs object)

func (r *rig) sendAs(resource object, lines []fakelog.Line, shape shape) {
	require.NoError(r.t, r.offer(r.t.Context(), batch(r.t, resource, lines, shape)))
}

func batch(t *testing.T, resource object, lines []fakelog.Line, shape shape) plog.Logs {
	logs := plog.NewLogs()
	rl := logs.ResourceLogs().AppendEmpty()
	require.NoError(t, rl.Resource().Attributes().FromRaw(resource))
	records := rl.ScopeLogs().AppendEmpty().LogRecords()
	for _, line := range lines {
		body, attrs := shape(line)
		record := records.AppendEmpty()
		if !line.Time.IsZero() {
			record.SetTimestamp(pcommon.NewTimestampFromTime(line.Time))
		}
		require.NoError(t, errors.Join(record.Body().FromRaw(body), record.Attributes().FromRaw(attrs)))
	}
	return logs
}

// newLog returns a log whose clock stands an hour in the past.
func newLog() *fakelog.Log {
	return &fakelog.Log{Now: time.Now().UTC().Add(-time.Hour).Truncate(time.Second)}
}

// started returns the lines of a start.
func started(l *fakelog.Log) []fakelog.Line {
	l.Wait(time.Minute).Start(model, time.Second)
	return l.Take()
}

func pod(more object) object {
	resource := object{podNamespace: "ml", podName: "llm-0", podContainer: "vllm"}
	maps.Copy(resource, more)
	return resource
}

// servers lists the instance ids in all that was sent.
func servers(got *harness.Store) []string {
	ids := map[string]bool{}
	for _, p := range got.Points {
		ids[p.Server()] = true
	}
	for _, e := range got.Events {
		ids[e.Server()] = true
	}
	return slices.Sorted(maps.Keys(ids))
}

func (r *rig) GetExtensions() map[component.ID]component.Component {
	return map[component.ID]component.Component{storageID: r.storage}
}

func (r *rig) Report(event *componentstatus.Event) { r.status.Store(event) }

// memory is a storage extension.
type memory struct {
	component.StartFunc
	component.ShutdownFunc
	storage.Client

	mu     sync.Mutex
	values map[string][]byte
	full   atomic.Bool
}

func (m *memory) GetClient(context.Context, component.Kind, component.ID, string) (storage.Client, error) {
	return m, nil
}

func (m *memory) Get(_ context.Context, key string) ([]byte, error) { return m.contents()[key], nil }

func (m *memory) Batch(_ context.Context, operations ...*storage.Operation) error {
	if m.full.Load() {
		return errors.New("the disk is full")
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, op := range operations {
		if op.Type == storage.Delete {
			delete(m.values, op.Key)
		} else {
			m.values[op.Key] = op.Value
		}
	}
	return nil
}

func (*memory) Close(context.Context) error { return nil }

func (m *memory) contents() map[string][]byte {
	m.mu.Lock()
	defer m.mu.Unlock()
	return maps.Clone(m.values)
}
