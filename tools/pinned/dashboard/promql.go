package main

import (
	"fmt"
	"strings"
)

func matcher(label, variable string) string { return fmt.Sprintf(`%s=~"$%s"`, label, variable) }

// series selects a metric through the dashboard's filters.
func series(metric string, matchers ...string) string {
	hasModel := metric != "vllm_server_starts_total" && metric != "vllm_log_records_total" && metric != setting
	for _, f := range filters {
		if hasModel || f.label != modelLabel {
			matchers = append(matchers, matcher(f.label, f.variable))
		}
	}
	return metric + "{" + strings.Join(matchers, ", ") + "}"
}

// gauge is a metric's current value. OTLP carries no staleness marker, so a bare
// selector would show a dead engine's last load for five minutes.
func gauge(metric string, matchers ...string) string {
	return "last_over_time(" + series(metric, matchers...) + "[45s])"
}

func rate(metric string, matchers ...string) string {
	return "rate(" + series(metric, matchers...) + "[$__rate_interval])"
}

// count is a counter's growth over a window, as a whole number for each series.
func count(metric, window string) string {
	return "round(increase(" + series(metric) + "[" + window + "]))"
}

func sum(by, expr string) string { return aggregate("sum", by, expr) }

func aggregate(operator, by, expr string) string {
	if by == "" {
		return operator + "(" + expr + ")"
	}
	return operator + " by (" + by + ") (" + expr + ")"
}

// ratio is 0 where the part has no series, and absent where the whole is 0.
func ratio(part, whole string) string {
	return fmt.Sprintf("(%s or 0 * %s) / (%[2]s > 0)", part, whole)
}

func quantile(q float64, histogram string, matchers ...string) string {
	return fmt.Sprintf("histogram_quantile(%g, %s)", q, sum("$group, le", rate(histogram+"_bucket", matchers...)))
}

// inference leaves probes, scrapes and tokenizer calls out of vllm_http_requests_total.
const inference = `http_request_method="POST", http_route!~"/(de)?tokenize|_OTHER"`
