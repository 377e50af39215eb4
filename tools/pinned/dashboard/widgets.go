package main

import (
	"github.com/grafana/grafana-foundation-sdk/go/cog"
	"github.com/grafana/grafana-foundation-sdk/go/cog/variants"
	"github.com/grafana/grafana-foundation-sdk/go/common"
	"github.com/grafana/grafana-foundation-sdk/go/dashboard"
	"github.com/grafana/grafana-foundation-sdk/go/logs"
	"github.com/grafana/grafana-foundation-sdk/go/loki"
	"github.com/grafana/grafana-foundation-sdk/go/prometheus"
	"github.com/grafana/grafana-foundation-sdk/go/stat"
	"github.com/grafana/grafana-foundation-sdk/go/table"
	"github.com/grafana/grafana-foundation-sdk/go/timeseries"
)

type panel = cog.Builder[dashboard.Panel]

// line is one query of a graph.
type line struct{ legend, expr string }

// graph is a third of the page wide.
func graph(title, unit, description string, lines ...line) *timeseries.PanelBuilder {
	var targets []cog.Builder[variants.Dataquery]
	for i, l := range lines {
		targets = append(targets, prometheus.NewDataqueryBuilder().
			RefId(string(rune('A'+i))).Expr(l.expr).LegendFormat(l.legend).Range())
	}
	return timeseries.NewPanelBuilder().
		Title(title).Description(description).Unit(unit).Min(0).Span(8).Height(8).
		Legend(common.NewVizLegendOptionsBuilder().
			ShowLegend(true).DisplayMode(common.LegendDisplayModeList).Placement(common.LegendPlacementBottom)).
		Tooltip(common.NewVizTooltipOptionsBuilder().Mode(common.TooltipDisplayModeMulti).Sort(common.SortOrderDescending)).
		Datasource(datasource).Targets(targets)
}

func instant(expr string) *prometheus.DataqueryBuilder {
	return prometheus.NewDataqueryBuilder().RefId("A").Expr(expr).Instant()
}

// number is a sixth of the page wide.
func number(title, description, expr string) *stat.PanelBuilder {
	return stat.NewPanelBuilder().
		Title(title).Description(description).Unit("none").Span(4).Height(3).
		GraphMode(common.BigValueGraphModeNone).
		ReduceOptions(common.NewReduceDataOptionsBuilder().Calcs([]string{"lastNotNull"})).
		Thresholds(thresholds(dashboard.Threshold{Color: "text"})).
		Datasource(datasource).WithTarget(instant(expr))
}

// alarm is a number that turns red at 1.
func alarm(title, description, expr string) *stat.PanelBuilder {
	return number(title, description, expr).Thresholds(thresholds(
		dashboard.Threshold{Color: "green"}, dashboard.Threshold{Color: "red", Value: cog.ToPtr(1.0)}))
}

func thresholds(steps ...dashboard.Threshold) *dashboard.ThresholdsConfigBuilder {
	return dashboard.NewThresholdsConfigBuilder().Mode(dashboard.ThresholdsModeAbsolute).Steps(steps)
}

// valueLabel is the name of the column in which Grafana puts a series' value.
const valueLabel = "Value"

// column shows one label of a table's series.
type column struct {
	label, title, unit string
	// inRunbook makes each cell a link to the runbook's entry of that name.
	inRunbook bool
	// wraps is for a long text.
	wraps bool
	// meanings are shown in place of the label's values.
	meanings map[string]string
}

func (c column) properties() []dashboard.DynamicConfigValue {
	var all []dashboard.DynamicConfigValue
	if c.unit != "" {
		all = append(all, dashboard.DynamicConfigValue{Id: "unit", Value: c.unit})
	}
	if c.wraps {
		cell := map[string]any{"type": "auto", "wrapText": true}
		all = append(all, dashboard.DynamicConfigValue{Id: "custom.cellOptions", Value: cell}, dashboard.DynamicConfigValue{Id: "custom.minWidth", Value: 600})
	}
	if c.inRunbook {
		link := map[string]any{"title": "Runbook", "url": `${runbook:raw}#${__data.fields["` + c.label + `"]}`, "targetBlank": true}
		all = append(all, dashboard.DynamicConfigValue{Id: "links", Value: []any{link}})
	}
	if c.meanings != nil {
		texts := map[string]any{}
		for value, meaning := range c.meanings {
			texts[value] = map[string]string{"text": meaning}
		}
		all = append(all, dashboard.DynamicConfigValue{Id: "mappings", Value: []any{map[string]any{"type": "value", "options": texts}}})
	}
	return append(all, dashboard.DynamicConfigValue{Id: "displayName", Value: c.title})
}

// list is a table, half the page wide, with a row for each series.
func list(title, description, expr string, columns ...column) *table.PanelBuilder {
	builder := table.NewPanelBuilder().
		Title(title).Description(description).Span(12).Height(8).NoValue("None").CellHeight(common.TableCellHeightSm).
		Datasource(datasource).WithTarget(instant(expr).Format(prometheus.PromQueryFormatTable))
	hidden := map[string]bool{"Time": true, valueLabel: true}
	order := map[string]int{}
	for i, c := range columns {
		delete(hidden, c.label)
		order[c.label] = i
		builder.OverrideByName(c.label, c.properties())
	}
	return builder.WithTransformation(dashboard.DataTransformerConfig{
		Id: "organize", Options: map[string]any{"excludeByName": hidden, "indexByName": order},
	})
}

// eventList is as wide as the page, with the newest event first.
func eventList(title, description, query string) *logs.PanelBuilder {
	return logs.NewPanelBuilder().
		Title(title).Description(description).Span(24).Height(10).
		ShowTime(true).WrapLogMessage(true).EnableLogDetails(true).
		SortOrder(common.LogsSortOrderDescending).DedupStrategy(common.LogsDedupStrategyNone).
		Datasource(eventSource).WithTarget(loki.NewDataqueryBuilder().RefId("A").Expr(query))
}
