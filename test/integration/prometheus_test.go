//go:build integration

package integration

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/otelcol-vllm/otelcol-vllm/tools/demo/stack"
)

type prometheus struct{ stack.Prometheus }

// startPrometheus runs $PROMETHEUS with a config that we ship, its intervals cut to a second.
// Each pair of replacements is a text of the config and what takes its place.
func startPrometheus(t *testing.T, config string, replacements ...string) prometheus {
	t.Helper()
	dir := t.TempDir()
	for _, folder := range []string{"deploy/prometheus", "examples"} {
		require.NoError(t, os.CopyFS(filepath.Join(dir, folder), os.DirFS(checkout(t, folder))))
	}
	path := filepath.Join(dir, config)
	text := strings.NewReplacer(slices.Concat(replacements, []string{"interval: 15s", "interval: 1s"})...).Replace(read(t, path))
	if !strings.Contains(text, "scrape_configs") {
		return runPrometheus(t, path, text+scrapeItself, "--web.enable-otlp-receiver")
	}
	return runPrometheus(t, path, text)
}

// scrapeItself gives a Prometheus samples of the present, like any that is in use.
const scrapeItself = `
global: {scrape_interval: 1s, evaluation_interval: 1s}
scrape_configs: [{job_name: prometheus, static_configs: [{targets: [OWN_ADDRESS]}]}]
`

// runPrometheus writes a config to a path, and runs $PROMETHEUS with it.
func runPrometheus(t *testing.T, path, text string, flags ...string) prometheus {
	t.Helper()
	address := "127.0.0.1:" + freePorts(t, 1)[0]
	text = strings.ReplaceAll(text, "OWN_ADDRESS", "'"+address+"'")
	flags = append(flags, "--config.file="+path, "--web.listen-address="+address, "--storage.tsdb.path="+t.TempDir())
	cmd := exec.Command(program(t, "PROMETHEUS"), flags...)
	require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
	p := prometheus{stack.Prometheus{PrometheusURL: "http://" + address}}
	require.NoError(t, serve(t, cmd).Await(t.Context(), func() bool {
		samples, _ := p.Query("up", time.Now()) // it fails until Prometheus is ready
		return len(samples) > 0
	}))
	return p
}

// by evaluates expr now, and returns its values by one label.
func (p prometheus) by(t require.TestingT, label, expr string) map[string]float64 {
	return p.byAt(t, label, expr, time.Now())
}

func (p prometheus) byAt(t require.TestingT, label, expr string, at time.Time) map[string]float64 {
	samples, err := p.Query(expr, at)
	require.NoError(t, err)
	values := map[string]float64{}
	for _, sample := range samples {
		values[sample.Labels[label]] += sample.Value
	}
	return values
}

type alert struct {
	Labels, Annotations map[string]string
}

// alerts are those that fire or are pending.
func (p prometheus) alerts(t require.TestingT) []alert {
	var answer struct{ Data struct{ Alerts []alert } }
	require.NoError(t, stack.GetJSON(p.PrometheusURL+"/api/v1/alerts", &answer))
	return answer.Data.Alerts
}

// awaitRules waits until all rules have been evaluated, without an error, on what Prometheus holds now.
func (p prometheus) awaitRules(t *testing.T) {
	t.Helper()
	since := time.Now().Add(time.Second)
	require.EventuallyWithT(t, func(c *assert.CollectT) {
		var answer struct {
			Data struct {
				Groups []struct {
					Rules []struct {
						Name, LastError string
						LastEvaluation  time.Time
					}
				}
			}
		}
		require.NoError(c, stack.GetJSON(p.PrometheusURL+"/api/v1/rules", &answer))
		require.NotEmpty(c, answer.Data.Groups)
		for _, group := range answer.Data.Groups {
			for _, rule := range group.Rules {
				assert.True(c, rule.LastEvaluation.After(since), rule.Name)
				assert.Empty(c, rule.LastError, rule.Name)
			}
		}
	}, patience, tick)
}

func (p prometheus) assertNoAlertSoFar(t *testing.T) {
	t.Helper()
	p.awaitRules(t)
	assert.Empty(t, p.by(t, "alertname", "max_over_time(ALERTS[1h])"))
}
