package vllmreceiver

import (
	"context"
	"os"
	"path/filepath"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/collector/component"
	"go.opentelemetry.io/collector/component/componentstatus"
	"go.opentelemetry.io/collector/component/componenttest"
	"go.opentelemetry.io/collector/consumer"
	"go.opentelemetry.io/collector/consumer/consumertest"
	"go.opentelemetry.io/collector/pdata/ptrace"
	"go.opentelemetry.io/collector/receiver/receivertest"
	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/sdk/metric/metricdata"
	"go.uber.org/zap"
	"go.uber.org/zap/zaptest/observer"

	"github.com/otelcol-vllm/otelcol-vllm/internal/metadata"
	"github.com/otelcol-vllm/otelcol-vllm/internal/testutil/fakelog"
	"github.com/otelcol-vllm/otelcol-vllm/internal/testutil/harness"
	"github.com/otelcol-vllm/otelcol-vllm/internal/testutil/memstore"
)

const (
	model  = "acme/tiny-8b"
	podLog = "ml_llm-0_5f0c6c1e/vllm/0.log"
	// forever only ends a test that would hang.
	forever, tick = time.Minute, 5 * time.Millisecond
)

var cri = fakelog.CRI(fakelog.RuntimePiece)

// rig runs the receiver on a folder, any number of times, and keeps all that it sends.
type rig struct {
	t       testing.TB
	dir     string
	cfg     *Config
	storage *memstore.Store

	metrics consumertest.MetricsSink
	traces  consumertest.TracesSink
	logs    consumertest.LogsSink
	// refusal is what the consumer of traces answers, while it is set.
	refusal atomic.Pointer[error]

	status    atomic.Pointer[componentstatus.Event]
	receiver  component.Component
	output    *observer.ObservedLogs
	telemetry *componenttest.Telemetry
}

func newRig(t testing.TB) *rig {
	r := &rig{t: t, dir: t.TempDir(), cfg: createDefaultConfig().(*Config), storage: memstore.New()}
	r.cfg.Include = []string{filepath.Join(r.dir, "**", "*.log*")}
	r.cfg.Timezone, r.cfg.PollInterval, r.cfg.CollectionInterval = "UTC", tick, 4*tick
	r.cfg.StartAt, r.cfg.Requests.Spans = StartAtBeginning, SpansAll
	return r
}

func (r *rig) withStorage() *rig {
	r.cfg.StorageID = &storageID
	return r
}

func (r *rig) write(name string, text []byte) {
	path := filepath.Join(r.dir, name)
	require.NoError(r.t, os.MkdirAll(filepath.Dir(path), 0o750))
	file, err := os.OpenFile(path, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
	require.NoError(r.t, err)
	_, err = file.Write(text)
	require.NoError(r.t, err)
	require.NoError(r.t, file.Close())
}

func (r *rig) tryStart() error {
	core, output := observer.New(zap.InfoLevel)
	r.output, r.telemetry = output, componenttest.NewTelemetry()
	settings := receivertest.NewNopSettings(metadata.Type)
	settings.TelemetrySettings = r.telemetry.NewTelemetrySettings()
	settings.Logger = zap.New(core)

	traces, err := consumer.NewTraces(func(ctx context.Context, data ptrace.Traces) error {
		if refusal := r.refusal.Load(); refusal != nil {
			return *refusal
		}
		return r.traces.ConsumeTraces(ctx, data)
	})
	require.NoError(r.t, err)
	ctx, factory := r.t.Context(), NewFactory()
	_, err = factory.CreateMetrics(ctx, settings, r.cfg, &r.metrics)
	require.NoError(r.t, err)
	_, err = factory.CreateTraces(ctx, settings, r.cfg, traces)
	require.NoError(r.t, err)
	r.receiver, err = factory.CreateLogs(ctx, settings, r.cfg, &r.logs)
	require.NoError(r.t, err)
	r.t.Cleanup(func() { r.stop() })
	return r.receiver.Start(ctx, r)
}

func (r *rig) start() *rig {
	require.NoError(r.t, r.tryStart())
	return r
}

// GetExtensions makes the rig the receiver's host.
func (r *rig) GetExtensions() map[component.ID]component.Component {
	return map[component.ID]component.Component{storageID: r.storage}
}

func (r *rig) stop() *harness.Store {
	require.NoError(r.t, r.receiver.Shutdown(context.Background()))
	return r.sent()
}

func (r *rig) sent() *harness.Store {
	var got harness.Store
	got.Add(r.metrics.AllMetrics(), r.traces.AllTraces(), r.logs.AllLogs())
	return &got
}

func (r *rig) await(check func(c *assert.CollectT, got *harness.Store)) {
	r.t.Helper()
	require.EventuallyWithT(r.t, func(c *assert.CollectT) { check(c, r.sent()) }, forever, tick)
}

// said waits for the receiver to log a text, and returns the entry's fields.
func (r *rig) said(text string) map[string]any {
	r.t.Helper()
	require.Eventually(r.t, func() bool { return r.output.FilterMessageSnippet(text).Len() > 0 }, forever, tick, text)
	return r.output.FilterMessageSnippet(text).All()[0].ContextMap()
}

// readAll runs the receiver once over what is there.
func (r *rig) readAll() *harness.Store {
	r.start().said(harness.CaughtUp)
	return r.stop()
}

// own is the value of one of the receiver's own metrics, for a reason if it has those.
func (r *rig) own(name, reason string) (total int64) {
	metric, _ := r.telemetry.GetMetric(name) // it is absent while it is zero
	var points []metricdata.DataPoint[int64]
	switch data := metric.Data.(type) {
	case metricdata.Sum[int64]:
		points = data.DataPoints
	case metricdata.Gauge[int64]:
		points = data.DataPoints
	}
	for _, point := range points {
		if value, _ := point.Attributes.Value(attribute.Key("reason")); value.AsString() == reason {
			total += point.Value
		}
	}
	return total
}

var storageID = component.MustNewID("memory")
