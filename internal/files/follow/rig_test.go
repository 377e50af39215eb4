package follow

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/collector/component/componenttest"
	"go.opentelemetry.io/collector/consumer/consumertest"
	"go.opentelemetry.io/otel/attribute"
	"go.uber.org/zap"
	"go.uber.org/zap/zaptest/observer"

	"github.com/otelcol-vllm/otelcol-vllm/internal/config"
	"github.com/otelcol-vllm/otelcol-vllm/internal/engine"
	"github.com/otelcol-vllm/otelcol-vllm/internal/files/checkpoint"
	"github.com/otelcol-vllm/otelcol-vllm/internal/files/tail"
	"github.com/otelcol-vllm/otelcol-vllm/internal/limit"
	"github.com/otelcol-vllm/otelcol-vllm/internal/otlp/deliver"
	"github.com/otelcol-vllm/otelcol-vllm/internal/selftelemetry"
	"github.com/otelcol-vllm/otelcol-vllm/internal/testutil/fakelog"
	"github.com/otelcol-vllm/otelcol-vllm/internal/testutil/harness"
	"github.com/otelcol-vllm/otelcol-vllm/internal/testutil/memstore"
)

const (
	model = "acme/tiny-8b"
	month = 30 * 24 * time.Hour
)

// rig drives a follower one poll at a time, so that no test waits for a clock.
type rig struct {
	*Follower
	t       *testing.T
	dir     string
	config  Config
	storage *memstore.Store
	output  *observer.ObservedLogs

	metrics consumertest.MetricsSink
	traces  consumertest.TracesSink
	logs    consumertest.LogsSink
}

func newRig(t *testing.T) *rig {
	conversion := config.Default()
	conversion.Timezone = "UTC"
	conversion.CollectionInterval = time.Hour
	r := &rig{t: t, dir: t.TempDir(), storage: memstore.New()}
	r.config = Config{Include: []string{r.path("**")}, PollInterval: time.Millisecond, MaxLineBytes: limit.DefaultLineBytes, Conversion: &conversion}
	return r
}

func withAndWithoutStorage(t *testing.T, test func(*testing.T, *rig)) {
	t.Run("storage", func(t *testing.T) { test(t, newRig(t)) })
	t.Run("memory", func(t *testing.T) {
		r := newRig(t)
		r.storage = nil
		test(t, r)
	})
}

func (r *rig) start() *rig {
	core, output := observer.New(zap.InfoLevel)
	r.output = output
	settings := componenttest.NewNopTelemetrySettings()
	settings.Logger = zap.New(core)
	reporter, err := selftelemetry.New(settings, attribute.String("receiver", "vllm"))
	require.NoError(r.t, err)
	eng, err := engine.New(r.config.Conversion, engine.Settings{
		Metrics: true, Traces: true, Logs: true, MaxLineBytes: r.config.MaxLineBytes, Logger: settings.Logger, Skipped: reporter.Skipped,
	})
	require.NoError(r.t, err)
	sender := deliver.NewSender(deliver.Consumers{Metrics: &r.metrics, Traces: &r.traces, Logs: &r.logs}, reporter)
	r.Follower = New(r.config, eng, sender, reporter)
	r.t.Cleanup(r.closeFiles)
	var store *checkpoint.Saver
	if r.storage != nil {
		store, err = checkpoint.NewSaver(r.t.Context(), r.storage, sender, reporter)
		require.NoError(r.t, err)
	}
	require.NoError(r.t, r.Open(r.t.Context(), store))
	r.caughtUp = true // it would collect at a moment of its own
	return r
}

func (r *rig) restart(whileDown func()) *rig {
	r.finish(context.Background())
	r.closeFiles()
	whileDown()
	r.take()
	return r.start()
}

// catchUp looks at every file, and reads to the ends.
func (r *rig) catchUp() *rig {
	for round := 0; round < 2 || len(r.waiting) > 0 || r.countBehind() > 0; round++ {
		require.Less(r.t, round, 10_000, "it never catches up")
		r.nextScan = time.Time{}
		r.checkRetired(time.Now())
		for _, reader := range r.readers {
			reader.quiet = false
		}
		r.poll(r.t.Context())
	}
	return r
}

// collection returns what has been sent, up to and with one more collection.
func (r *rig) collection() *harness.Store {
	r.catchUp()
	r.nextCollection = time.Time{}
	r.poll(r.t.Context())
	return r.take()
}

// take returns what has been sent since the last call.
func (r *rig) take() *harness.Store {
	var got harness.Store
	got.Add(r.metrics.AllMetrics(), r.traces.AllTraces(), r.logs.AllLogs())
	r.metrics.Reset()
	r.traces.Reset()
	r.logs.Reset()
	return &got
}

// keepQuietFor makes every log's last line that much older.
func (r *rig) keepQuietFor(d time.Duration) {
	for _, reader := range r.readers {
		reader.active = reader.active.Add(-d)
	}
}

func (r *rig) path(name string) string { return filepath.Join(r.dir, name) }

func (r *rig) entry(name string) *entry { return r.entries[tail.ID{Dir: r.dir, Base: name}] }

// write appends text that was written age ago.
func (r *rig) write(name string, age time.Duration, text []byte) {
	require.NoError(r.t, os.MkdirAll(filepath.Dir(r.path(name)), 0o750))
	file, err := os.OpenFile(r.path(name), os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
	require.NoError(r.t, err)
	_, err = file.Write(text)
	require.NoError(r.t, err)
	require.NoError(r.t, file.Close())
	require.NoError(r.t, os.Chtimes(r.path(name), time.Time{}, time.Now().Add(-age)))
}

// log appends lines that ended age ago, and took a minute.
func (r *rig) log(name string, age time.Duration, steps ...func(*fakelog.Log)) {
	l := &fakelog.Log{Now: time.Now().UTC().Add(-age - time.Minute)}
	for _, step := range steps {
		step(l)
	}
	r.write(name, age, fakelog.Plain.Bytes(l.Take()))
}

func starts(l *fakelog.Log)  { l.Start(model, time.Second) }
func answers(l *fakelog.Log) { l.Access("POST", "/v1/completions", 200) }
func crashes(l *fakelog.Log) { l.Crash(fakelog.OutOfMemory) }
func stops(l *fakelog.Log)   { l.Stop() }

func fileOf(item harness.Item) string { return filepath.Base(item.Server()) }

// values lists the points of a metric, for the servers whose files end in suffix.
func values(got *harness.Store, metric, suffix string) (found []float64) {
	for _, p := range got.Points {
		if p.Name == metric && strings.HasSuffix(p.Server(), suffix) {
			found = append(found, p.Value)
		}
	}
	return found
}
