//go:build integration

package integration

import (
	"encoding/json"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/otelcol-vllm/otelcol-vllm/tools/demo/fleet"
	"github.com/otelcol-vllm/otelcol-vllm/tools/demo/stack"
)

type panel struct {
	Type, Title string
	Targets     []struct{ Expr string }
}

type dashboard struct {
	Panels     []panel
	Templating struct {
		List []struct{ Name, Type, Query, AllValue string }
	}
}

func readDashboard(t *testing.T) (board dashboard) {
	t.Helper()
	require.NoError(t, json.Unmarshal([]byte(read(t, checkout(t, "deploy/grafana/dashboard.json"))), &board))
	return board
}

// expand fills in a query's variables as Grafana would: those chosen, in pairs, and All for the other filters.
func (b dashboard) expand(expr string, chosen ...string) string {
	pairs := slices.Concat(chosen, []string{"$__rate_interval", "1m", "$__range_s", "3600", "$__range", "1h", "$stats_interval", "1"})
	for _, variable := range b.Templating.List {
		if variable.AllValue != "" {
			pairs = append(pairs, "$"+variable.Name, variable.AllValue)
		}
	}
	return strings.NewReplacer(pairs...).Replace(expr)
}

// query is the first query of the first panel with the title, expanded.
func (b dashboard) query(t *testing.T, title string, chosen ...string) string {
	t.Helper()
	i := slices.IndexFunc(b.Panels, func(p panel) bool { return p.Title == title && p.Type != "row" })
	require.NotEqual(t, -1, i, "no panel is named %q", title)
	return b.expand(b.Panels[i].Targets[0].Expr, chosen...)
}

func (d demo) panels(t *testing.T) {
	board := readDashboard(t)
	var groups []string
	for _, variable := range board.Templating.List {
		switch variable.Type {
		case "custom":
			groups = strings.Split(variable.Query, ",")
		case "query":
			selector, label, ok := strings.Cut(strings.TrimPrefix(variable.Query, "label_values("), "}, ")
			require.True(t, ok, variable.Query)
			label = strings.TrimSuffix(label, ")")
			values := d.by(t, label, board.expand(selector+"}"))
			delete(values, "")
			assert.NotEmpty(t, values, "choices of %s", variable.Name)
		}
	}
	require.NotEmpty(t, groups)
	require.NotEmpty(t, board.Panels)

	for _, panel := range board.Panels {
		require.Equal(t, panel.Type == "row", len(panel.Targets) == 0, panel.Title)
		for _, target := range panel.Targets {
			assert.True(t, slices.ContainsFunc(d.Servers(), func(p *fleet.Pod) bool {
				filters := []string{"$group", "instance", "$cluster", "demo", "$namespace", p.Namespace, "$model", p.Model, "$server", p.Instance()}
				return d.hasData(t, board.expand(target.Expr, filters...), "")
			}), "%s is empty for each single server", panel.Title)
			assert.Empty(t, d.by(t, "", board.expand(target.Expr, "$group", "instance", "$server", "nobody")), "%s ignores a filter", panel.Title)
			for _, group := range groups {
				label := ""
				if strings.Contains(target.Expr, "$group") {
					label = group
				}
				assert.True(t, d.hasData(t, board.expand(target.Expr, "$group", group), label), "%s is empty by %s", panel.Title, group)
			}
		}
	}
}

// hasData wants a number, on a series with the label if one is given.
func (d demo) hasData(t *testing.T, expr, label string) bool {
	t.Helper()
	samples, err := d.Query(expr, d.end)
	require.NoError(t, err)
	return slices.ContainsFunc(samples, func(s stack.Sample) bool {
		isNumber := !math.IsNaN(s.Value) && !math.IsInf(s.Value, 0)
		isLabelled := label == "" || s.Labels[label] != ""
		return isNumber && isLabelled
	})
}

func (d demo) littlesLaw(t *testing.T) {
	expr := readDashboard(t).query(t, "Mean latency (estimate)", "$group", "instance")
	estimates := prometheus{d.Prometheus}.byAt(t, "instance", expr, d.end.Add(-5*time.Second))
	assert.InEpsilon(t, fleet.SteadyLatency.Seconds(), estimates[d.Steady.Instance()], 0.1)
	assert.InEpsilon(t, fleet.VerboseLatency.Seconds(), estimates[d.Verbose.Instance()], 0.1)
}
