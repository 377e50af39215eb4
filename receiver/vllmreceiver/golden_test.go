package vllmreceiver

import (
	"flag"
	"testing"

	"github.com/open-telemetry/opentelemetry-collector-contrib/pkg/golden"
	"github.com/open-telemetry/opentelemetry-collector-contrib/pkg/pdatatest/plogtest"
	"github.com/open-telemetry/opentelemetry-collector-contrib/pkg/pdatatest/pmetrictest"
	"github.com/open-telemetry/opentelemetry-collector-contrib/pkg/pdatatest/ptracetest"
	"github.com/stretchr/testify/require"

	"github.com/otelcol-vllm/otelcol-vllm/internal/config"
)

var update = flag.Bool("update", false, "write the golden files anew")

// The tour is a short log with each metric and event in it.
const tour = "testdata/golden/tour.log"

func TestGolden(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.cfg.MetricTimestamps = config.TimestampsLog
	r.write(podLog, read(t, tour))
	r.readAll()
	traces, logs := r.traces.AllTraces()[0], r.logs.AllLogs()[0]
	for _, more := range r.traces.AllTraces()[1:] {
		more.ResourceSpans().MoveAndAppendTo(traces.ResourceSpans())
	}
	for _, more := range r.logs.AllLogs()[1:] {
		more.ResourceLogs().MoveAndAppendTo(logs.ResourceLogs())
	}

	for _, resource := range logs.ResourceLogs().All() {
		for _, record := range resource.ScopeLogs().At(0).LogRecords().All() {
			record.SetObservedTimestamp(0) // or each update would change every event
		}
	}

	// With the Collector's timestamps, the last batch holds the whole state once.
	r = newRig(t)
	r.write(podLog, read(t, tour))
	r.readAll()
	metrics := r.metrics.AllMetrics()[len(r.metrics.AllMetrics())-1]

	if *update {
		require.NoError(t, golden.WriteMetricsToFile("testdata/golden/metrics.yaml", metrics))
		require.NoError(t, golden.WriteTracesToFile("testdata/golden/traces.yaml", traces))
		require.NoError(t, golden.WriteLogsToFile("testdata/golden/logs.yaml", logs))
	}
	wantMetrics, err := golden.ReadMetrics("testdata/golden/metrics.yaml")
	require.NoError(t, err)
	wantTraces, err := golden.ReadTraces("testdata/golden/traces.yaml")
	require.NoError(t, err)
	wantLogs, err := golden.ReadLogs("testdata/golden/logs.yaml")
	require.NoError(t, err)
	require.NoError(t, pmetrictest.CompareMetrics(wantMetrics, metrics, pmetrictest.IgnoreTimestamp(), pmetrictest.IgnoreStartTimestamp(),
		pmetrictest.IgnoreMetricsOrder(), pmetrictest.IgnoreMetricDataPointsOrder(), pmetrictest.IgnoreDatapointAttributesOrder()))
	require.NoError(t, ptracetest.CompareTraces(wantTraces, traces))
	require.NoError(t, plogtest.CompareLogs(wantLogs, logs, plogtest.IgnoreObservedTimestamp()))
}
