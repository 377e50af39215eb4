package main

import (
	"fmt"
	"strings"

	"github.com/grafana/grafana-foundation-sdk/go/cog"
	"github.com/grafana/grafana-foundation-sdk/go/common"
	"github.com/grafana/grafana-foundation-sdk/go/dashboard"
)

const modelLabel = "gen_ai_request_model"

const runbook = "https://github.com/otelcol-vllm/otelcol-vllm/blob/main/docs/runbook.md"

var (
	datasource  = common.DataSourceRef{Type: cog.ToPtr("prometheus"), Uid: cog.ToPtr("${datasource}")}
	eventSource = common.DataSourceRef{Type: cog.ToPtr("loki"), Uid: cog.ToPtr("${events}")}
)

// filters narrow every query. Each offers the values that those before it leave.
var filters = []struct{ variable, title, label, eventLabel string }{
	{"cluster", "Cluster", "k8s_cluster_name", "k8s_cluster_name"},
	{"namespace", "Namespace", "k8s_namespace_name", "k8s_namespace_name"},
	{"model", "Model", modelLabel, modelLabel},
	{"server", "Server", "instance", "service_instance_id"},
}

// groups are the labels by which the graphs can be split.
var groups = []string{modelLabel, "k8s_cluster_name", "k8s_namespace_name", "vllm_workload_name", "k8s_node_name", "instance"}

func variables() []cog.Builder[dashboard.VariableModel] {
	all := []cog.Builder[dashboard.VariableModel]{
		dashboard.NewDatasourceVariableBuilder("datasource").Label("Data source").Type("prometheus"),
	}
	var narrowed []string
	for _, f := range filters {
		values := fmt.Sprintf("label_values(vllm_server_status{%s}, %s)", strings.Join(narrowed, ", "), f.label)
		all = append(all, dashboard.NewQueryVariableBuilder(f.variable).
			Label(f.title).
			Datasource(datasource).
			Query(dashboard.StringOrMap{String: &values}).
			Refresh(dashboard.VariableRefreshOnTimeRangeChanged).
			Sort(dashboard.VariableSortAlphabeticalAsc).
			Multi(true).
			IncludeAll(true).
			AllValue(".*"). // which also matches a series without the label, as outside Kubernetes
			Current(option("All", "$__all")))
		narrowed = append(narrowed, matcher(f.label, f.variable))
	}
	group := dashboard.NewCustomVariableBuilder("group").
		Label("Group by").
		Values(dashboard.StringOrMap{String: cog.ToPtr(strings.Join(groups, ","))}).
		Current(option(groups[0], groups[0]))
	events := dashboard.NewDatasourceVariableBuilder("events").Label("Events").Type("loki")
	runbookURL := dashboard.NewConstantVariableBuilder("runbook").Value(dashboard.StringOrMap{String: cog.ToPtr(runbook)})
	// The servers' VLLM_LOG_STATS_INTERVAL, in seconds.
	interval := dashboard.NewConstantVariableBuilder("stats_interval").Value(dashboard.StringOrMap{String: cog.ToPtr("10")})
	return append(all, group, events, runbookURL, interval)
}

func option(text, value string) dashboard.VariableOption {
	return dashboard.VariableOption{
		Text:  dashboard.StringOrArrayOfString{String: &text},
		Value: dashboard.StringOrArrayOfString{String: &value},
	}
}
