//go:build integration

package integration

import (
	"fmt"
	"maps"
	"net/http"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/otelcol-vllm/otelcol-vllm/internal/testutil/fakelog"
	"github.com/otelcol-vllm/otelcol-vllm/tools/demo/fleet"
	"github.com/otelcol-vllm/otelcol-vllm/tools/demo/stack"
)

// demo is the servers of `make demo`, after its script has played once.
type demo struct {
	*stack.Stack
	*fleet.Fleet
	// begin and end enclose the script.
	begin, end time.Time
}

func TestBackends(t *testing.T) {
	program(t, "PROMETHEUS")
	program(t, "JAEGER")
	s, err := stack.Start(t.Context(), checkout(t, "."), t.TempDir())
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, s.Stop()) })

	d := demo{Stack: s, begin: time.Now()}
	d.Fleet = fleet.New(s.PodLogs, d.begin)
	for range fleet.Recovered {
		time.Sleep(time.Until(d.Next()))
		_, err := d.Step()
		require.NoError(t, err)
	}
	d.end = time.Now()

	t.Run("PromQL returns the true totals", d.totals)
	t.Run("servers group by model, namespace and node", d.groups)
	t.Run("failures, conditions and findings show", d.trouble)
	t.Run("the docs spell metrics as Prometheus does", d.names)
	t.Run("every panel has data", d.panels)
	t.Run("Little's law finds the true latency", d.littlesLaw)
	t.Run("Jaeger has the requests", d.requestSpans)
	t.Run("Jaeger has the starts", d.startupTraces)
	t.Run("nothing was rejected", d.nothingRejected)
}

func (d demo) by(t require.TestingT, label, expr string) map[string]float64 {
	return prometheus{d.Prometheus}.by(t, label, expr)
}

func (d demo) totals(t *testing.T) {
	named := func(p *fleet.Pod) int {
		if p == d.Verbose {
			return p.Responses[http.StatusOK]
		}
		return 0
	}
	truths := map[string]func(*fleet.Pod) int{
		`vllm_token_usage_total{gen_ai_token_type="input"}`:         func(p *fleet.Pod) int { return p.InputTokens },
		`vllm_token_usage_total{gen_ai_token_type="output"}`:        func(p *fleet.Pod) int { return p.OutputTokens },
		`vllm_server_failures_total`:                                func(p *fleet.Pod) int { return p.Failures },
		`vllm_server_starts_total`:                                  func(p *fleet.Pod) int { return p.Starts },
		`vllm_request_count_total{vllm_request_outcome="finished"}`: named,
		`gen_ai_server_request_duration_seconds_count`:              named,
		`gen_ai_server_time_to_first_token_seconds_count`:           named,
	}
	for _, status := range []int{http.StatusOK, http.StatusBadRequest, http.StatusInternalServerError} {
		expr := fmt.Sprintf(`vllm_http_requests_total{http_route="/v1/chat/completions", http_response_status_code="%d"}`, status)
		truths[expr] = func(p *fleet.Pod) int { return p.Responses[status] }
	}
	require.EventuallyWithT(t, func(c *assert.CollectT) {
		for expr, truth := range truths {
			got := d.by(c, "instance", expr)
			for _, pod := range d.Servers() {
				assert.Equal(c, truth(pod), int(got[pod.Instance()]), "%s of %s", expr, pod.Name)
			}
		}
	}, patience, tick)
}

func (d demo) groups(t *testing.T) {
	const ready = `last_over_time(vllm_server_status{vllm_server_state="ready"}[10s]) == 1`
	assert.Equal(t, map[string]float64{d.Verbose.Model: 2, d.Steady.Model: 1}, d.by(t, "gen_ai_request_model", ready))
	assert.Equal(t, map[string]float64{"prod": 2, "staging": 1}, d.by(t, "k8s_namespace_name", ready))
	assert.Equal(t, map[string]float64{"gpu-node-1": 3}, d.by(t, "k8s_node_name", ready))
}

func (d demo) trouble(t *testing.T) {
	troubled := map[string]float64{d.Troubled.Instance(): 1}
	assert.Equal(t, troubled, d.by(t, "instance", `max_over_time(vllm_condition_active{vllm_condition_name="kv_saturated"}[5m]) > 0`))
	assert.Equal(t, map[string]float64{"oom_while_serving": 1, "context_exceeds_cache": 1}, d.by(t, "vllm_failure_cause", "ALERTS"))
	assert.Equal(t, map[string]float64{"VLLMServerFailed": 2}, d.by(t, "alertname", `ALERTS{alertstate="firing"}`))

	board := readDashboard(t)
	assert.Equal(t, map[string]float64{d.Troubled.Instance(): 1, d.Broken.Instance(): 1}, d.by(t, "server", board.query(t, "Deaths in the time range")))
	assert.Equal(t, []string{"context_exceeds_cache"}, slices.Collect(maps.Keys(d.by(t, "cause", board.query(t, "Down now")))))
	assert.Equal(t, map[string]float64{"queueing": 1}, d.by(t, "vllm_condition_name", board.query(t, "Conditions now")))
	assert.InDelta(t, 1, d.by(t, "vllm_finding_name", board.query(t, "Findings now"))["prompts_logged"], 0)
}

func (d demo) names(t *testing.T) {
	// The fleet's vLLM logs no preemptions. The Rust frontend does.
	log := fakelog.Log{Now: time.Now()}
	log.Record("", "INFO", "log_stats.rs:80", "Avg prompt tput: 10.0 toks/s, Avg generation tput: 10.0 toks/s, "+
		"Reqs Running: 4, Waiting: 2, Preemptions: 3, GPU KV cache used: 80.0%, Prefix cache hit rate: 12.0%")
	writePodLog(t, filepath.Join(d.PodLogs, "staging_rust-0_1", "vllm"), &log)
	// Nor has it a server on several nodes, whose failure has a group and a rank.
	log.Record(fakelog.API, "INFO", "api_server.py:1", "vLLM API server version 0.15.1")
	log.Record(fakelog.API, "INFO", "utils.py:1", "non-default args: {'model_tag': 'acme/m', 'nnodes': 2, 'master_addr': '10.0.4.1', 'tensor_parallel_size': 2}")
	log.Record("(Worker_TP1 pid=90) ", "ERROR", "multiproc_executor.py:1", "WorkerProc failed to start.\n"+fakelog.Traceback("load_model", fakelog.OutOfMemory))
	writePodLog(t, filepath.Join(d.PodLogs, "staging_wide-0_2", "vllm"), &log)

	name := regexp.MustCompile(`\b(otelcol_vllm|vllm|gen_ai)_\w+`)
	recorded := regexp.MustCompile(`\w+:\w+:\w+`)
	for _, path := range []string{"docs/backends.md", "deploy/prometheus/alerts.yml"} {
		// The alert takes the Collector's own metric with and without its unit.
		text := strings.ReplaceAll(read(t, checkout(t, path)), "lag_seconds", "lag")
		names := name.FindAllString(recorded.ReplaceAllString(text, ""), -1)
		require.NotEmpty(t, names)
		require.EventuallyWithT(t, func(c *assert.CollectT) {
			for _, name := range names {
				metricOrLabel := fmt.Sprintf(`{__name__=~"%s(_bucket)?"} or {%[1]s!=""}`, name)
				assert.NotEmpty(c, d.by(c, "__name__", metricOrLabel), "%s in %s", name, path)
			}
		}, patience, time.Second)
	}
}

func (d demo) nothingRejected(t *testing.T) {
	metrics := get(t, d.PrometheusURL+"/metrics")
	assert.Regexp(t, `prometheus_http_requests_total\{code="200",handler="/api/v1/otlp/v1/metrics"\} [1-9]`, metrics)
	assert.NotRegexp(t, `prometheus_http_requests_total\{code="[45]..",handler="/api/v1/otlp`, metrics)
	// The out-of-order window would take a late sample without a word, so that counts too.
	for _, counter := range []string{"out_of_order_samples", "out_of_bound_samples", "too_old_samples", "head_out_of_order_samples_appended"} {
		assert.Contains(t, metrics, "prometheus_tsdb_"+counter+`_total{type="float"} 0`+"\n")
	}
	assert.Empty(t, d.by(t, "__name__", `{__name__=~"otelcol_exporter_(send|enqueue)_failed_.*|otelcol_vllm_skipped.*"} > 0`))
	assert.Empty(t, d.by(t, "instance", `vllm_log_records_total{vllm_record_kind="unparsed"} > 0`))
}
