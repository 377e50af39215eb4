//go:build integration

package integration

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/collector/pdata/pmetric"
)

const (
	cumulative = pmetric.AggregationTemporalityCumulative
	delta      = pmetric.AggregationTemporalityDelta

	noTelemetry = "--set=service.telemetry.metrics.level=none"
)

// backends is what each one's documentation asks of a sender.
var backends = map[string]struct {
	env, header, value string
	temporality        pmetric.AggregationTemporality
	maxBytes           int
}{
	"prometheus":    {temporality: cumulative},
	"grafana-cloud": {"GRAFANA_CLOUD_AUTH=key GRAFANA_CLOUD_ENDPOINT=http://localhost", "Authorization", "Basic key", cumulative, 0},
	"datadog":       {"DD_API_KEY=key", "dd-api-key", "key", delta, 500_000},
	"new-relic":     {"NEW_RELIC_LICENSE_KEY=key", "api-key", "key", delta, 1_000_000},
	"dynatrace":     {"DT_API_TOKEN=key DT_ENDPOINT=http://localhost", "Authorization", "Api-Token key", delta, 0},
	"honeycomb":     {"HONEYCOMB_API_KEY=key", "x-honeycomb-team", "key", cumulative, 0},
	"elastic":       {"ELASTIC_API_KEY=key ELASTIC_ENDPOINT=http://localhost", "Authorization", "ApiKey key", delta, 0},
	"splunk":        {"SPLUNK_ACCESS_TOKEN=key SPLUNK_INGEST_URL=http://localhost", "X-SF-Token", "key", delta, 0},
}

func validate(t *testing.T, config string, env ...string) {
	t.Helper()
	cmd := exec.Command(checkout(t, "bin/otelcol-vllm"), "validate", "--config="+config)
	cmd.Dir = t.TempDir()
	assert.Empty(t, output(t, withEnv(cmd, env...)))
}

func TestExamplesAreValid(t *testing.T) {
	paths, err := filepath.Glob(checkout(t, "examples/*.yaml"))
	require.NoError(t, err)
	require.Greater(t, len(paths), len(backends))
	for _, path := range paths {
		name := strings.TrimSuffix(filepath.Base(path), ".yaml")
		t.Run(name, func(t *testing.T) { validate(t, path, strings.Fields(backends[name].env)...) })
	}
}

func TestExamplesSendWhatTheirBackendsTake(t *testing.T) {
	f, logs := history(t, t.TempDir(), 600)
	for name, backend := range backends {
		t.Run(name, func(t *testing.T) {
			path := checkout(t, "examples/"+name+".yaml")
			config := documents(t, read(t, path))[0]
			assertLosesNothing(t, config)
			// With one exporter and one endpoint, the flag below keeps all of it on this machine. For Splunk, its variable does.
			require.Len(t, dig(config, "exporters"), 1)
			require.Equal(t, strings.Count(read(t, path), "_endpoint: ${env:SPLUNK_INGEST_URL}/"), strings.Count(read(t, path), "_endpoint:"))

			s := newSink(t)
			cmd := exec.Command(checkout(t, "bin/otelcol-vllm"), "--config="+path, noTelemetry,
				"--set=exporters.otlp_http.endpoint="+s.URL, "--set=receivers.vllm.collection_interval=1s")
			collector := collect(t, withEnv(cmd, append(strings.Fields(backend.env), "VLLM_LOG="+logs, "STATE_DIR="+t.TempDir(), "SPLUNK_INGEST_URL="+s.URL)...))
			switch name {
			case "prometheus":
				s.awaitMetrics(t, f)
			case "splunk":
				s.awaitMetrics(t, f)
				s.awaitSpans(t, f)
			default:
				s.awaitAll(t, f)
			}
			require.NoError(t, collector.Stop())

			s.locked(func() {
				assert.Equal(t, backend.value, s.header.Get(backend.header))
				assert.Equal(t, map[pmetric.AggregationTemporality]bool{backend.temporality: true}, s.temporalities)
				if backend.maxBytes > 0 {
					assert.Less(t, s.largest, backend.maxBytes)
				}
			})
		})
	}
}
