package main

import "fmt"

// The opening row. Like the others, it needs no recording rule.

const (
	diagnosis = "vllm_server_diagnosis_time_seconds"
	setting   = "vllm_server_setting"

	workloadKey = "job, k8s_cluster_name, k8s_namespace_name, vllm_workload_name"
)

var (
	namespaceColumn = column{label: "k8s_namespace_name", title: "Namespace"}
	workloadColumn  = column{label: "workload", title: "Workload"}
)

func incidents() row {
	return row{title: "Incidents", panels: []panel{
		list("Incidents by workload", "A row for each workload and cause in the time range, with the server that had it first. A node that only saw its peer die is left out.",
			incidentsByWorkload(), namespaceColumn, workloadColumn, causeColumn,
			column{label: valueLabel, title: "Servers", unit: "none"},
			column{label: "server", title: "First on"},
			column{label: "k8s_node_name", title: "Node"},
			column{label: "vllm_process_name", title: "Process"},
			column{label: "vllm_advice", title: "What to do", wraps: true}).Span(24).Height(9),
		list("What changed", "The settings of servers that failed to start, where no good start of their workload in the time range had the same.",
			whatChanged(), namespaceColumn, workloadColumn,
			column{label: "vllm_setting_name", title: "Setting"},
			column{label: "was", title: "In a good start"},
			column{label: "vllm_setting_value", title: "In the failed start"}).Span(24).Height(5),
	}}
}

func overRange(function, metric string, matchers ...string) string {
	return fmt.Sprintf("%s_over_time(%s[$__range])", function, series(metric, matchers...))
}

// deathsInRange has the time of each diagnosed death.
func deathsInRange(matchers ...string) string {
	matchers = append(matchers, `vllm_condition_name=""`)
	return "(" + overRange("min", diagnosis, matchers...) + " > time() - $__range_s)"
}

func incidentsByWorkload() string {
	const incident = "k8s_cluster_name, k8s_namespace_name, workload, cause"
	witnesses := deathsInRange(`vllm_failure_role="witness"`) + " unless on (job, k8s_cluster_name, vllm_group_id) " +
		deathsInRange(`vllm_failure_role="origin"`, `vllm_group_id!=""`)
	all := withWorkload(withCause(withServer(deathsInRange(`vllm_failure_role="origin"`) + " or " + witnesses)))
	first := aggregate("group", incident+", server, k8s_node_name, vllm_process_name, vllm_advice", fmt.Sprintf("bottomk by (%s) (1, %s)", incident, all))
	servers := aggregate("count", incident, aggregate("group", incident+", server", all))
	return fmt.Sprintf("sort_desc(%s * on (%s) group_left () %s)", first, incident, servers)
}

func whatChanged() string {
	const named = workloadKey + ", vllm_setting_name"
	const valued = named + ", vllm_setting_value"
	// The good starts may be those of servers that the filters leave out.
	good := aggregate("group", valued, fmt.Sprintf(`max_over_time(%s{vllm_workload_name!=""}[$__range]) == 1`, setting))
	failed := aggregate("group", valued, fmt.Sprintf("%s == 0 and on (%s) %s", overRange("max", setting), serverKey, deathsInRange()))
	novel := fmt.Sprintf("(%s unless %s and on (%s) %[2]s)", failed, good, workloadKey)
	was := fmt.Sprintf(`topk by (%s) (1, label_replace(%s, "was", "$1", "vllm_setting_value", "(.*)"))`, named, good)
	changes := fmt.Sprintf(`%s * on (%s) group_left (was) %s or on (%[2]s) label_replace(%[1]s, "was", "unset", "", "")`, novel, named, was)
	return aggregate("group", "k8s_cluster_name, k8s_namespace_name, workload, vllm_setting_name, was, vllm_setting_value", withWorkload(changes))
}

// withWorkload adds the label `workload`: the workload's name, or else the model's.
func withWorkload(expr string) string {
	expr = fmt.Sprintf(`label_join(%s, "workload", "", "%s")`, expr, modelLabel)
	return fmt.Sprintf(`label_replace(%s, "workload", "$1", "vllm_workload_name", "(.+)")`, expr)
}
