package main

import "fmt"

const (
	// generation is the responses that a request's time in the engine is divided by.
	generation = `http_request_method="POST", http_response_status_code="200", http_route=~"` +
		`/v1/(completions|chat/completions(/batch)?|responses|messages|audio/.*)|/generate|/inference/v1/generate|/invocations|/cohere/v2/chat"`
	running    = `vllm_request_state="running"`
	serverTime = "vllm_server_time_seconds_total"
	// estimated ends the description of each estimate.
	estimated = " It is a mean over ten minutes by Little's law, and works with vLLM's default flags. It has gaps where the load is too light for a good figure."
	tooLight  = "Too little load for an estimate"
)

// littlesLaw divides the seconds that requests spent in the engine by a counter's growth. Only servers that have both count.
// The gate is that of vllm-report: the running requests of the stats lines must add up to 100.
func littlesLaw(counter string, states ...string) string {
	growth := func(selector string) string { return sum("$group, instance", "increase("+selector+"[10m])") }
	divisor := "(" + growth(counter) + " > 0)"
	seconds := func(states ...string) string {
		return sum("$group", growth(series("vllm_request_time_seconds_total", states...))+" and "+divisor)
	}
	return fmt.Sprintf("%s / %s and %s >= 100 * $stats_interval", seconds(states...), sum("$group", divisor), seconds(running))
}

func latencyEstimates() []panel {
	answered := series(responses, generation)
	return []panel{
		graph("Mean latency (estimate)", "s", "Of a whole request. It is too high where a request has several prompts or choices."+estimated,
			line{group, littlesLaw(answered)}).NoValue(tooLight),
		graph("Mean wait in the queue (estimate)", "s", "The part of a request's time in which it waited to run."+estimated,
			line{group, littlesLaw(answered, `vllm_request_state="waiting"`)}).NoValue(tooLight),
		graph("Mean time for a token (estimate)", "s", "A request's time in the running batch, for each output token."+estimated,
			line{group, littlesLaw(series("vllm_token_usage_total", `gen_ai_token_type="output"`), running)}).NoValue(tooLight),
	}
}

func availability() row {
	// A silent server's seconds come once a minute, so the windows are longer than that.
	spent := func(window string, matchers ...string) string {
		return "increase(" + series(serverTime, matchers...) + "[" + window + "])"
	}
	devices := aggregate("max", "job, instance", "max_over_time("+series("vllm_device_count")+"[1h])")
	return row{title: "Availability and GPU time", panels: []panel{
		graph("Availability", "percentunit", "The share of the past hour in which servers were ready. The time after a clean stop is left out.",
			line{group, ratio(
				sum("$group", spent("1h", `vllm_server_state="ready"`)),
				sum("$group", spent("1h", `vllm_server_state!="stopped"`)))}).Max(1),
		graph("Share of time with work", "percentunit", "Of the past ten minutes in which servers were ready.",
			line{group, ratio(
				sum("$group", spent("10m", `vllm_server_activity="busy"`)),
				sum("$group", spent("10m", `vllm_server_activity!=""`)))}).Max(1),
		graph("GPU-hours in the past hour", "short", "Spent starting, busy, idle and failed, by the servers whose start is in the log.",
			line{
				"{{vllm_server_state}} {{vllm_server_activity}}",
				sum("vllm_server_state, vllm_server_activity", spent("1h", `vllm_server_state!="stopped"`)+" * on (job, instance) group_left () "+devices) + " / 3600",
			}),
	}}
}
