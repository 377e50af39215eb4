package main

type row struct {
	title  string
	closed bool
	panels []panel
}

func rows() []row {
	return []row{incidents(), brokenNow(), events(), history(), load(), kvCache(), tokens(), httpErrors(), latency(), availability(), startup()}
}

const (
	group     = "{{$group}}"
	responses = "vllm_http_requests_total"
)

func load() row {
	return row{title: "Load and queue", panels: []panel{
		graph("Running", "short", "Requests in the running batches.",
			line{group, sum("$group", gauge("vllm_request_running"))}),
		graph("Waiting", "short", "Requests in the queues.",
			line{group, sum("$group", gauge("vllm_request_waiting"))}),
		graph("Longest queues", "short", "The five servers with the most waiting requests. One far above the rest points to the load balancer.",
			line{"{{instance}}", "topk(5, " + sum("instance", gauge("vllm_request_waiting")) + ")"}),
	}}
}

func kvCache() row {
	use := gauge("vllm_kv_cache_utilization_ratio")
	return row{title: "KV cache", panels: []panel{
		graph("KV cache use", "percentunit", "Near 100%, new requests wait and running ones are preempted.",
			line{group + " fullest", aggregate("max", "$group", use)},
			line{group + " mean", aggregate("avg", "$group", use)}).Max(1),
		graph("KV cache size", "short", "In tokens. Known only for servers whose start is in the log.",
			line{group, sum("$group", gauge("vllm_kv_cache_capacity"))}),
		graph("Cache hit rate", "percentunit", "The mean over engines, each over a window that vLLM chooses.",
			line{group + " {{vllm_cache_name}}", aggregate("avg", "$group, vllm_cache_name", gauge("vllm_cache_hit_ratio"))}).Max(1),
	}}
}

func tokens() row {
	throughput := func(kind string) line {
		return line{group, sum("$group", gauge("vllm_token_throughput_per_second", `gen_ai_token_type="`+kind+`"`))}
	}
	return row{title: "Tokens", panels: []panel{
		graph("Input tokens a second", "short", "From about vLLM 0.16 on, without cache hits.", throughput("input")),
		graph("Output tokens a second", "short", "Over all requests.", throughput("output")),
		graph("Tokens in the past hour (estimate)", "short", "Rebuilt from the logged rates. Not for billing.",
			line{group + " {{gen_ai_token_type}}", sum("$group, gen_ai_token_type", count("vllm_token_usage_total", "1h"))}),
	}}
}

func httpErrors() row {
	return row{title: "HTTP", panels: []panel{
		graph("Responses", "reqps", "To inference requests, by status.",
			line{"{{http_response_status_code}}", sum("http_response_status_code", rate(responses, inference))}),
		graph("Share of 5xx", "percentunit", "Of inference requests. A stream that breaks after its first byte still counts as 200.",
			line{group, ratio(
				sum("$group", rate(responses, inference, `http_response_status_code=~"5.."`)),
				sum("$group", rate(responses, inference)))}),
		graph("Errors by route", "reqps", "4xx and 5xx on any route, probes included.",
			line{
				"{{http_response_status_code}} {{http_route}}",
				sum("http_route, http_response_status_code", rate(responses, `http_response_status_code=~"[45].."`)),
			}).NoValue("None"),
	}}
}

func latency() row {
	const needsFlags = "Needs --enable-log-requests and --enable-log-outputs"
	percentiles := func(histogram string, matchers ...string) []line {
		return []line{
			{group + " p50", quantile(0.5, histogram, matchers...)},
			{group + " p99", quantile(0.99, histogram, matchers...)},
		}
	}
	return row{title: "Latency", panels: append(latencyEstimates(),
		graph("Request duration", "s", "Of successful requests, on servers that log their end.",
			percentiles("gen_ai_server_request_duration_seconds", `error_type=""`)...).NoValue(needsFlags).Span(12),
		graph("Time to first token", "s", "Of streamed requests, where the log's times are finer than a second, as in a pod's.",
			percentiles("gen_ai_server_time_to_first_token_seconds")...).NoValue(needsFlags).Span(12),
	)}
}

func startup() row {
	const duration = "vllm_startup_duration_seconds"
	return row{title: "Startup", panels: []panel{
		graph("Startup phases", "s",
			"The mean over each server's latest start. model_load holds download and weights; engine_init holds compile and graph_capture.",
			line{"{{vllm_startup_phase}}", aggregate("avg", "vllm_startup_phase", gauge(duration))}).Span(12),
		list("Slowest starts", "Each server's latest start, from its first line to ready.",
			"sort_desc(topk(20, "+aggregate("max", "server, "+modelLabel, withServer(gauge(duration, `vllm_startup_phase="total"`)))+"))",
			serverColumn, modelColumn, column{label: valueLabel, title: "Start", unit: "s"}),
	}}
}
