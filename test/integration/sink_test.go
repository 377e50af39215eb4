//go:build integration

package integration

import (
	"compress/gzip"
	"io"
	"net/http"
	"net/http/httptest"
	"path"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/collector/pdata/plog"
	"go.opentelemetry.io/collector/pdata/pmetric"
	"go.opentelemetry.io/collector/pdata/ptrace"

	"github.com/otelcol-vllm/otelcol-vllm/tools/demo/fleet"
)

// sink stands in for an OTLP/HTTP back end.
type sink struct {
	*httptest.Server

	mu sync.Mutex
	// down makes it answer as a back end that is restarting.
	down    bool
	refused int

	header        http.Header
	largest       int
	temporalities map[pmetric.AggregationTemporality]bool
	// These are by service.instance.id.
	resources               map[string]map[string]any
	failures, spans, starts map[string]int
}

func newSink(t *testing.T) *sink {
	s := &sink{
		temporalities: map[pmetric.AggregationTemporality]bool{},
		resources:     map[string]map[string]any{},
		failures:      map[string]int{}, spans: map[string]int{}, starts: map[string]int{},
	}
	s.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.locked(func() {
			if s.down {
				s.refused++
				w.WriteHeader(http.StatusServiceUnavailable)
				return
			}
			assert.NoError(t, s.take(r))
		})
	}))
	t.Cleanup(s.Close)
	return s
}

func (s *sink) locked(f func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	f()
}

func (s *sink) take(r *http.Request) error {
	unzipped, err := gzip.NewReader(r.Body)
	if err != nil {
		return err
	}
	body, err := io.ReadAll(unzipped)
	if err != nil {
		return err
	}
	s.header, s.largest = r.Header, max(s.largest, len(body))
	switch {
	case path.Base(r.URL.Path) == "traces", r.URL.Path == "/v2/trace/otlp":
		return s.takeTraces(body)
	case path.Base(r.URL.Path) == "logs":
		return s.takeLogs(body)
	default:
		return s.takeMetrics(body)
	}
}

func (s *sink) instance(resource map[string]any) string {
	id, _ := resource["service.instance.id"].(string)
	s.resources[id] = resource
	return id
}

func (s *sink) takeMetrics(body []byte) error {
	metrics, err := new(pmetric.ProtoUnmarshaler).UnmarshalMetrics(body)
	if err != nil {
		return err
	}
	for _, resource := range metrics.ResourceMetrics().All() {
		id := s.instance(resource.Resource().Attributes().AsRaw())
		for _, scope := range resource.ScopeMetrics().All() {
			for _, m := range scope.Metrics().All() {
				s.takeMetric(id, m)
			}
		}
	}
	return nil
}

func (s *sink) takeMetric(id string, m pmetric.Metric) {
	switch m.Type() {
	case pmetric.MetricTypeHistogram:
		s.temporalities[m.Histogram().AggregationTemporality()] = true
	case pmetric.MetricTypeSum:
		s.temporalities[m.Sum().AggregationTemporality()] = true
	}
	if m.Name() != "vllm.server.failures" {
		return
	}
	for _, point := range m.Sum().DataPoints().All() {
		if m.Sum().AggregationTemporality() == pmetric.AggregationTemporalityCumulative {
			s.failures[id] = 0 // each server has one kind of failure, and so one series
		}
		s.failures[id] += int(point.IntValue())
	}
}

func (s *sink) takeTraces(body []byte) error {
	traces, err := new(ptrace.ProtoUnmarshaler).UnmarshalTraces(body)
	if err != nil {
		return err
	}
	for _, resource := range traces.ResourceSpans().All() {
		id := s.instance(resource.Resource().Attributes().AsRaw())
		for _, scope := range resource.ScopeSpans().All() {
			for _, span := range scope.Spans().All() {
				if span.Kind() == ptrace.SpanKindServer {
					s.spans[id]++
				}
			}
		}
	}
	return nil
}

func (s *sink) takeLogs(body []byte) error {
	logs, err := new(plog.ProtoUnmarshaler).UnmarshalLogs(body)
	if err != nil {
		return err
	}
	for _, resource := range logs.ResourceLogs().All() {
		id := s.instance(resource.Resource().Attributes().AsRaw())
		for _, scope := range resource.ScopeLogs().All() {
			for _, record := range scope.LogRecords().All() {
				if record.EventName() == "vllm.server.starting" {
					s.starts[id]++
				}
			}
		}
	}
	return nil
}

// awaitMetrics waits for the fleet's failure to be counted, and for all its servers and no other.
func (s *sink) awaitMetrics(t *testing.T, f *fleet.Fleet) {
	t.Helper()
	require.Positive(t, f.Troubled.Failures)
	s.await(t, func(c *assert.CollectT) {
		assert.Equal(c, f.Troubled.Failures, s.failures[f.Troubled.Instance()], "failures")
		assert.Len(c, s.resources, len(f.Servers()))
	})
}

// awaitOneFailure waits for so many servers, and for one failure among them, on a resource with these attributes.
func (s *sink) awaitOneFailure(t *testing.T, servers int, resource map[string]any) {
	t.Helper()
	s.await(t, func(c *assert.CollectT) {
		assert.Len(c, s.resources, servers)
		require.Len(c, s.failures, 1)
		for id, failures := range s.failures {
			assert.Equal(c, 1, failures)
			assert.Subset(c, s.resources[id], resource)
		}
	})
}

// awaitSpans waits for one span for each named request.
func (s *sink) awaitSpans(t *testing.T, f *fleet.Fleet) {
	t.Helper()
	s.await(t, func(c *assert.CollectT) {
		assert.Equal(c, map[string]int{f.Verbose.Instance(): f.Verbose.Responses[http.StatusOK]}, s.spans, "request spans")
	})
}

// awaitAll waits for the metrics, the spans, and one event for each start.
func (s *sink) awaitAll(t *testing.T, f *fleet.Fleet) {
	t.Helper()
	s.awaitMetrics(t, f)
	s.awaitSpans(t, f)
	s.await(t, func(c *assert.CollectT) {
		for _, pod := range f.Servers() {
			assert.Equal(c, pod.Starts, s.starts[pod.Instance()], "starts of %s", pod.Name)
		}
	})
}

func (s *sink) await(t *testing.T, check func(*assert.CollectT)) {
	t.Helper()
	require.EventuallyWithT(t, func(c *assert.CollectT) { s.locked(func() { check(c) }) }, patience, tick)
}
