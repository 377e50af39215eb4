# Run with `make check-alerts`. Time begins at 0, so a failure's time is the seconds into its case.
rule_files: [alerts.yml]
evaluation_interval: 15s

tests:
  - name: a first failure fires with or without its zero, and resolves 15 minutes later
    interval: 30s
    input_series:
      - {series: 'vllm_server_failures_total{instance="pushed", error_type="out_of_memory", vllm_failure_cause="weights_do_not_fit", vllm_failure_action="change"}', values: _x9 0 1x40}
      - {series: 'vllm_server_last_failure_time_seconds{instance="pushed", error_type="out_of_memory", vllm_failure_cause="weights_do_not_fit", vllm_failure_action="change"}', values: _x10 300x40}
      - {series: 'vllm_server_failures_total{instance="scraped", error_type="out_of_memory", vllm_failure_cause="weights_do_not_fit", vllm_failure_action="change"}', values: _x10 1x40}
      - {series: 'vllm_server_last_failure_time_seconds{instance="scraped", error_type="out_of_memory", vllm_failure_cause="weights_do_not_fit", vllm_failure_action="change"}', values: _x10 300x40}
      # Last night's failure, found at a Collector's first start.
      - {series: 'vllm_server_failures_total{instance="history", error_type="out_of_memory", vllm_failure_cause="weights_do_not_fit", vllm_failure_action="change"}', values: _x10 1x40}
      - {series: 'vllm_server_last_failure_time_seconds{instance="history", error_type="out_of_memory", vllm_failure_cause="weights_do_not_fit", vllm_failure_action="change"}', values: _x10 -30000x40}
      # The same in a log that came later, and so has its zero.
      - {series: 'vllm_server_failures_total{instance="copied", error_type="out_of_memory", vllm_failure_cause="weights_do_not_fit", vllm_failure_action="change"}', values: _x9 0 1x40}
      - {series: 'vllm_server_last_failure_time_seconds{instance="copied", error_type="out_of_memory", vllm_failure_cause="weights_do_not_fit", vllm_failure_action="change"}', values: _x10 -30000x40}
    alert_rule_test:
      - {alertname: VLLMServerFailed, eval_time: 4m}
      - alertname: VLLMServerFailed
        eval_time: 5m
        exp_alerts:
          - exp_labels: {vllm_problem: failed, severity: warning, error_type: out_of_memory, vllm_failure_cause: weights_do_not_fit, vllm_failure_action: change}
            exp_annotations:
              summary: vLLM died on 2 server(s)
              cause: "weights_do_not_fit: it will fail again until a flag, the model or the image changes"
              culprit: Not known.
              advice: See the runbook.
              description: pushed, scraped
              runbook_url: https://github.com/otelcol-vllm/otelcol-vllm/blob/main/docs/runbook.md#weights_do_not_fit
      - {alertname: VLLMServerFailed, eval_time: 21m}

  - name: a Collector's restart is no failure, even if it lost its state and part of the log
    interval: 30s
    input_series:
      - {series: 'vllm_server_failures_total{instance="kept", error_type="out_of_memory", vllm_failure_cause="weights_do_not_fit", vllm_failure_action="change"}', values: 3x10 stale _x20 3x20}
      - {series: 'vllm_server_last_failure_time_seconds{instance="kept", error_type="out_of_memory", vllm_failure_cause="weights_do_not_fit", vllm_failure_action="change"}', values: -9000x10 stale _x20 -9000x20}
      - {series: 'vllm_server_failures_total{instance="lost", error_type="out_of_memory", vllm_failure_cause="weights_do_not_fit", vllm_failure_action="change"}', values: 3x10 _ 1x40}
      - {series: 'vllm_server_last_failure_time_seconds{instance="lost", error_type="out_of_memory", vllm_failure_cause="weights_do_not_fit", vllm_failure_action="change"}', values: -1200x10 _ -1200x40}
    alert_rule_test:
      - {alertname: VLLMServerFailed, eval_time: 7m}
      - {alertname: VLLMServerFailed, eval_time: 17m}

  - name: a failure with no cause, or from a receiver that names none, links to its type
    interval: 30s
    input_series:
      - {series: 'vllm_server_failures_total{instance="older", error_type="_OTHER"}', values: 1x30 2x10}
      - {series: 'vllm_server_failures_total{instance="a", error_type="engine_died", vllm_failure_cause="unknown", vllm_failure_action="unknown"}', values: 1x30 2x10}
    alert_rule_test:
      - {alertname: VLLMServerFailed, eval_time: 15m}
      - alertname: VLLMServerFailed
        eval_time: 16m
        exp_alerts:
          - exp_labels: {vllm_problem: failed, severity: warning, error_type: _OTHER}
            exp_annotations:
              summary: vLLM died on 1 server(s)
              cause: "_OTHER"
              culprit: Not known.
              advice: See the runbook.
              description: older
              runbook_url: https://github.com/otelcol-vllm/otelcol-vllm/blob/main/docs/runbook.md#_other
          - exp_labels: {vllm_problem: failed, severity: warning, error_type: engine_died, vllm_failure_cause: unknown, vllm_failure_action: unknown}
            exp_annotations:
              summary: vLLM died on 1 server(s)
              cause: "engine_died"
              culprit: Not known.
              advice: See the runbook.
              description: a
              runbook_url: https://github.com/otelcol-vllm/otelcol-vllm/blob/main/docs/runbook.md#engine_died

  - name: one cause on many servers is one alert, and another model's is another
    interval: 30s
    input_series:
      - {series: 'vllm_server_last_failure_time_seconds{instance="a", error_type="killed", gen_ai_request_model="m"}', values: 0x4}
      - {series: 'vllm_server_last_failure_time_seconds{instance="b", error_type="killed", gen_ai_request_model="m"}', values: 0x4}
      - {series: 'vllm_server_last_failure_time_seconds{instance="c", error_type="killed", gen_ai_request_model="m"}', values: 0x4}
      - {series: 'vllm_server_last_failure_time_seconds{instance="d", error_type="killed", gen_ai_request_model="m"}', values: 0x4}
      - {series: 'vllm_server_last_failure_time_seconds{instance="e", error_type="killed", gen_ai_request_model="m"}', values: 0x4}
      - {series: 'vllm_server_last_failure_time_seconds{instance="f", error_type="killed", gen_ai_request_model="m"}', values: 0x4}
      - {series: 'vllm_server_last_failure_time_seconds{instance="g", error_type="killed", gen_ai_request_model="m"}', values: 0x4}
      - {series: 'vllm_server_last_failure_time_seconds{instance="h", error_type="killed", gen_ai_request_model="m"}', values: 0x4}
      - {series: 'vllm_server_last_failure_time_seconds{instance="i", error_type="killed", gen_ai_request_model="m"}', values: 0x4}
      - {series: 'vllm_server_last_failure_time_seconds{instance="j", error_type="killed", gen_ai_request_model="m"}', values: 0x4}
      - {series: 'vllm_server_last_failure_time_seconds{instance="k", error_type="killed", gen_ai_request_model="m"}', values: 0x4}
      - {series: 'vllm_server_last_failure_time_seconds{instance="l", error_type="killed", gen_ai_request_model="m"}', values: 0x4}
      - {series: 'vllm_server_last_failure_time_seconds{instance="a", error_type="killed", gen_ai_request_model="m", vllm_server_phase="startup"}', values: 0x4}
      - {series: 'vllm_server_last_failure_time_seconds{instance="pod", error_type="killed", k8s_node_name="gpu-1"}', values: 0x4}
      - {series: 'vllm_server_last_failure_time_seconds{instance="z:/a/long/path", error_type="killed", container_name="chat", host_name="z"}', values: 0x4}
    alert_rule_test:
      - alertname: VLLMServerFailed
        eval_time: 1m
        exp_alerts:
          - exp_labels: {vllm_problem: failed, severity: warning, error_type: killed, gen_ai_request_model: m}
            exp_annotations:
              summary: m died on 12 server(s)
              cause: "killed"
              culprit: Not known.
              advice: See the runbook.
              description: a, b, c, d, e, f, g, h, i, j and more
              runbook_url: https://github.com/otelcol-vllm/otelcol-vllm/blob/main/docs/runbook.md#killed
          - exp_labels: {vllm_problem: failed, severity: warning, error_type: killed}
            exp_annotations:
              summary: vLLM died on 2 server(s)
              cause: "killed"
              culprit: Not known.
              advice: See the runbook.
              description: pod on gpu-1, chat on z
              runbook_url: https://github.com/otelcol-vllm/otelcol-vllm/blob/main/docs/runbook.md#killed

  - name: only a server that stays dead is down, with its latest cause
    interval: 30s
    input_series:
      - {series: 'vllm_server_status{instance="dead", vllm_server_state="failed"}', values: 1x20}
      - {series: 'vllm_server_last_failure_time_seconds{instance="dead", error_type="out_of_memory", vllm_failure_cause="weights_do_not_fit", vllm_failure_action="change"}', values: -9000x20}
      - {series: 'vllm_server_last_failure_time_seconds{instance="dead", error_type="out_of_memory", vllm_failure_cause="device_in_use", vllm_failure_action="host"}', values: -8000x20}
      - {series: 'vllm_server_status{instance="older", vllm_server_state="failed"}', values: 1x20}
      - {series: 'vllm_server_status{instance="restarted", vllm_server_state="failed"}', values: 1x10 0x10}
      - {series: 'vllm_server_status{instance="deleted", vllm_server_state="failed"}', values: 1x10}
      - {series: 'vllm_server_status{instance="retired", vllm_server_state="stopped"}', values: 1x20}
      # It started in between, before it had named its model.
      - {series: 'vllm_server_status{instance="looping", vllm_server_state="failed", gen_ai_request_model="m"}', values: 1x8 _ 1x10}
      - {series: 'vllm_server_status{instance="looping", vllm_server_state="starting"}', values: _x9 1}
    alert_rule_test:
      - {alertname: VLLMServerDown, eval_time: 6m}
      - alertname: VLLMServerDown
        eval_time: 8m
        exp_alerts:
          - exp_labels: {vllm_problem: down, severity: critical, error_type: out_of_memory, vllm_failure_cause: device_in_use, vllm_failure_action: host}
            exp_annotations:
              summary: vLLM died on 1 server(s) and has not started again
              cause: "device_in_use: the node needs repair or clearing"
              culprit: Not known.
              advice: See the runbook.
              description: dead
              runbook_url: https://github.com/otelcol-vllm/otelcol-vllm/blob/main/docs/runbook.md#device_in_use
          - exp_labels: {vllm_problem: down, severity: critical}
            exp_annotations:
              summary: vLLM died on 1 server(s) and has not started again
              cause: "unknown"
              culprit: Not known.
              advice: See the runbook.
              description: older
              runbook_url: https://github.com/otelcol-vllm/otelcol-vllm/blob/main/docs/runbook.md

  - name: a crash loop has its latest cause, but not one from long ago
    interval: 30s
    input_series:
      - {series: 'vllm_condition_active{instance="a", vllm_condition_name="crash_loop"}', values: 0 1x30}
      - {series: 'vllm_condition_active{instance="a", vllm_condition_name="crash_loop", gen_ai_request_model="m"}', values: 0 1x30}
      - {series: 'vllm_server_last_failure_time_seconds{instance="a", error_type="out_of_memory", vllm_failure_cause="weights_do_not_fit", vllm_failure_action="change"}', values: 20x30}
      - {series: 'vllm_condition_active{instance="b", vllm_condition_name="crash_loop"}', values: 0 1x30}
      - {series: 'vllm_server_last_failure_time_seconds{instance="b", error_type="out_of_memory", vllm_failure_cause="device_in_use", vllm_failure_action="host"}', values: -9000x30}
    alert_rule_test:
      - {alertname: VLLMCrashLoop, eval_time: 0m}
      - alertname: VLLMCrashLoop
        eval_time: 1m
        exp_alerts:
          - exp_labels: {vllm_problem: crash_loop, severity: critical, vllm_condition_name: crash_loop, error_type: out_of_memory, vllm_failure_cause: weights_do_not_fit, vllm_failure_action: change}
            exp_annotations:
              summary: vLLM keeps dying on 1 server(s)
              cause: "weights_do_not_fit: it will fail again until a flag, the model or the image changes"
              culprit: Not known.
              advice: See the runbook.
              description: a
              runbook_url: https://github.com/otelcol-vllm/otelcol-vllm/blob/main/docs/runbook.md#weights_do_not_fit
          - exp_labels: {vllm_problem: crash_loop, severity: critical, vllm_condition_name: crash_loop}
            exp_annotations:
              summary: vLLM keeps dying on 1 server(s)
              cause: "unknown"
              culprit: Not known.
              advice: See the runbook.
              description: b
              runbook_url: https://github.com/otelcol-vllm/otelcol-vllm/blob/main/docs/runbook.md#crash_loop

  - name: a stall and a stuck start fire at once
    interval: 30s
    input_series:
      - {series: 'vllm_condition_active{instance="a", vllm_condition_name="stalled"}', values: 0 1x5}
      - {series: 'vllm_condition_active{instance="b", vllm_condition_name="startup_stuck"}', values: 0 1x5}
      - {series: 'vllm_condition_active{instance="c", vllm_condition_name="long_generation"}', values: 0 1x5}
    alert_rule_test:
      - {alertname: VLLMStalled, eval_time: 0m}
      - alertname: VLLMStalled
        eval_time: 1m
        exp_alerts:
          - exp_labels: {vllm_problem: stalled, severity: critical, vllm_condition_name: stalled}
            exp_annotations:
              summary: vLLM has work and produces no tokens on 1 server(s)
              advice: See the runbook.
              description: a
              runbook_url: https://github.com/otelcol-vllm/otelcol-vllm/blob/main/docs/runbook.md#stalled
      - alertname: VLLMStartupStuck
        eval_time: 1m
        exp_alerts:
          - exp_labels: {vllm_problem: startup_stuck, severity: warning, vllm_condition_name: startup_stuck}
            exp_annotations:
              summary: vLLM is stuck while starting on 1 server(s)
              advice: See the runbook.
              description: b
              runbook_url: https://github.com/otelcol-vllm/otelcol-vllm/blob/main/docs/runbook.md#startup_stuck

  - name: waiting requests fire after ten minutes on one server, and bursts do not add up
    interval: 30s
    input_series:
      - {series: 'vllm_condition_active{instance="lasting", vllm_condition_name="kv_saturated"}', values: 0 1x30}
      - {series: 'vllm_condition_active{instance="early", vllm_condition_name="kv_saturated"}', values: 0 1x14 0x15}
      - {series: 'vllm_condition_active{instance="late", vllm_condition_name="kv_saturated"}', values: _x12 1x18}
      - {series: 'vllm_condition_active{instance="twice", vllm_condition_name="kv_saturated"}', values: 1x10 0 1x19}
      - {series: 'vllm_condition_active{instance="lasting", vllm_condition_name="queueing"}', values: 0 1x30}
      - {series: 'vllm_condition_active{instance="early", vllm_condition_name="queueing"}', values: 0 1x14 0x15}
      - {series: 'vllm_condition_active{instance="late", vllm_condition_name="queueing"}', values: _x12 1x18}
      - {series: 'vllm_condition_active{instance="twice", vllm_condition_name="queueing"}', values: 1x10 0 1x19}
    alert_rule_test:
      - {alertname: VLLMKVCacheSaturated, eval_time: 9m}
      - {alertname: VLLMQueueing, eval_time: 9m}
      - alertname: VLLMKVCacheSaturated
        eval_time: 12m
        exp_alerts:
          - exp_labels: {vllm_problem: kv_saturated, severity: warning, vllm_condition_name: kv_saturated}
            exp_annotations:
              summary: vLLM has a full KV cache on 1 server(s), and requests wait
              advice: See the runbook.
              description: lasting
              runbook_url: https://github.com/otelcol-vllm/otelcol-vllm/blob/main/docs/runbook.md#kv_saturated
      - alertname: VLLMQueueing
        eval_time: 12m
        exp_alerts:
          - exp_labels: {vllm_problem: queueing, severity: warning, vllm_condition_name: queueing}
            exp_annotations:
              summary: vLLM makes requests wait on 1 server(s), though the KV cache has room
              advice: See the runbook.
              description: lasting
              runbook_url: https://github.com/otelcol-vllm/otelcol-vllm/blob/main/docs/runbook.md#queueing

  - name: lasting refusals page; one burst or one bad client does not, and 5xx page only once
    interval: 30s
    input_series:
      - {series: 'vllm_condition_active{instance="lasting", vllm_condition_name="refusing"}', values: 0 1x40}
      - {series: 'vllm_http_requests_total{instance="lasting", http_request_method="POST", http_response_status_code="200"}', values: 0 500x40}
      - {series: 'vllm_condition_active{instance="seldom", vllm_condition_name="refusing"}', values: 0 1x40}
      - {series: 'vllm_http_requests_total{instance="seldom", http_request_method="POST", http_response_status_code="200"}', values: 0 3x40}
      - {series: 'vllm_condition_active{instance="burst", vllm_condition_name="refusing"}', values: 0 1x21 0x19}
      - {series: 'vllm_condition_active{instance="broken", vllm_condition_name="refusing"}', values: 0 1x40}
      - {series: 'vllm_http_requests_total{instance="broken", http_request_method="POST", http_response_status_code="500"}', values: 0+9x40}
    alert_rule_test:
      - {alertname: VLLMRefusing, eval_time: 11m}
      - alertname: VLLMRefusing
        eval_time: 13m
        exp_alerts:
          - exp_labels: {vllm_problem: refusing, severity: critical, vllm_condition_name: refusing}
            exp_annotations:
              summary: vLLM refuses every request on 1 server(s)
              advice: See the runbook.
              description: lasting
              runbook_url: https://github.com/otelcol-vllm/otelcol-vllm/blob/main/docs/runbook.md#refusing

  - name: a slowdown fires while it lasts, unless rejected drafts explain it
    interval: 30s
    input_series:
      - {series: 'vllm_condition_active{instance="slow", vllm_condition_name="slowdown"}', values: 0x3 1x10 0x10}
      - {series: 'vllm_condition_active{instance="drafting", vllm_condition_name="slowdown"}', values: 0x3 1x20}
      - {series: 'vllm_condition_active{instance="drafting", vllm_condition_name="drafts_rejected"}', values: 0x2 1x21}
    alert_rule_test:
      - {alertname: VLLMSlowdown, eval_time: 1m}
      - alertname: VLLMSlowdown
        eval_time: 3m
        exp_alerts:
          - exp_labels: {vllm_problem: slowdown, severity: warning, vllm_condition_name: slowdown}
            exp_annotations:
              summary: vLLM has become several times slower on 1 server(s)
              advice: See the runbook.
              description: slow
              runbook_url: https://github.com/otelcol-vllm/otelcol-vllm/blob/main/docs/runbook.md#slowdown
      - alertname: VLLMDraftsRejected
        eval_time: 3m
        exp_alerts:
          - exp_labels: {vllm_problem: drafts_rejected, severity: warning, vllm_condition_name: drafts_rejected}
            exp_annotations:
              summary: vLLM has next to no drafted token accepted on 1 server(s)
              advice: See the runbook.
              description: drafting
              runbook_url: https://github.com/otelcol-vllm/otelcol-vllm/blob/main/docs/runbook.md#drafts_rejected
      - {alertname: VLLMSlowdown, eval_time: 9m}

  - name: uneven engines fire after five minutes, in place of the queue that they cause
    interval: 30s
    input_series:
      - {series: 'vllm_condition_active{instance="uneven", vllm_condition_name="uneven_engines"}', values: 0x4 1x30}
      - {series: 'vllm_condition_active{instance="uneven", vllm_condition_name="kv_saturated"}', values: 0 1x34}
      - {series: 'vllm_condition_active{instance="brief", vllm_condition_name="uneven_engines"}', values: 0x4 1x6 0x24}
    alert_rule_test:
      - {alertname: VLLMUnevenEngines, eval_time: 7m}
      - alertname: VLLMUnevenEngines
        eval_time: 8m
        exp_alerts:
          - exp_labels: {vllm_problem: uneven_engines, severity: warning, vllm_condition_name: uneven_engines}
            exp_annotations:
              summary: vLLM has a queue on one engine of 1 server(s), while others have room
              advice: See the runbook.
              description: uneven
              runbook_url: https://github.com/otelcol-vllm/otelcol-vllm/blob/main/docs/runbook.md#uneven_engines
      - {alertname: VLLMKVCacheSaturated, eval_time: 12m}

  - name: lasting 5xx page however many probes succeed; a burst and 4xx do not
    interval: 30s
    input_series:
      - {series: 'vllm_http_requests_total{instance="a", http_request_method="POST", http_response_status_code="200"}', values: 0+9x30}
      - {series: 'vllm_http_requests_total{instance="a", http_request_method="POST", http_response_status_code="500"}', values: 0+1x30}
      - {series: 'vllm_http_requests_total{instance="a", http_request_method="GET", http_response_status_code="200"}', values: 0+900x30}
      - {series: 'vllm_http_requests_total{instance="b", http_request_method="POST", http_response_status_code="200"}', values: 0+9x30}
      - {series: 'vllm_http_requests_total{instance="b", http_request_method="POST", http_response_status_code="400"}', values: 0+9x30}
      - {series: 'vllm_http_requests_total{instance="b", http_request_method="POST", http_response_status_code="500"}', values: 0x10 50x20}
    alert_rule_test:
      - {alertname: VLLMServerErrors, eval_time: 6m}
      - alertname: VLLMServerErrors
        eval_time: 9m30s
        exp_alerts:
          - exp_labels: {vllm_problem: server_errors, severity: critical}
            exp_annotations:
              summary: vLLM answers over 5% of requests with 5xx on 1 server(s)
              advice: Read the server's vllm.exception events for the error behind them, or run vllm-report on its log.
              description: a
              runbook_url: https://github.com/otelcol-vllm/otelcol-vllm/blob/main/docs/runbook.md#server_errors

  - name: a changed wording fires, and one torn line does not
    interval: 30s
    input_series:
      - {series: 'vllm_log_records_total{instance="a", vllm_record_kind="unparsed"}', values: 0+3x20}
      - {series: 'vllm_log_records_total{instance="b", vllm_record_kind="unparsed"}', values: 0 1x20}
      - {series: 'vllm_log_records_total{instance="b", vllm_record_kind="stats"}', values: 0+3x20}
    alert_rule_test:
      - alertname: VLLMUnparsedRecords
        eval_time: 5m
        exp_alerts:
          - exp_labels: {vllm_problem: unparsed, severity: warning}
            exp_annotations:
              summary: 1 server(s) log lines that the receiver cannot parse
              advice: A vLLM version has changed a wording, so figures may be missing. Upgrade the Collector, and run vllm-report on the log to find the first such line.
              description: a
              runbook_url: https://github.com/otelcol-vllm/otelcol-vllm/blob/main/docs/runbook.md#unparsed-records

  - name: a Collector that stays behind fires under either name, and one that catches up does not
    interval: 30s
    input_series:
      - {series: 'otelcol_vllm_lag{instance="a"}', values: 0+30x30}
      - {series: 'otelcol_vllm_lag_seconds{instance="b"}', values: 0+30x30}
      - {series: 'otelcol_vllm_lag{instance="c"}', values: 0+30x8 0x22}
    alert_rule_test:
      - {alertname: VLLMReceiverBehind, eval_time: 4m}
      - alertname: VLLMReceiverBehind
        eval_time: 10m
        exp_alerts:
          - exp_labels: {vllm_problem: behind, severity: warning}
            exp_annotations:
              summary: 2 Collector(s) are behind their logs, so the other vLLM alerts are late
              advice: Check in the Collector's own log that the back end takes data, and that the Collector has enough CPU.
              description: a, b
              runbook_url: https://github.com/otelcol-vllm/otelcol-vllm/blob/main/docs/runbook.md#receiver-behind

  - name: a scraped Collector that stays down is silent; a restart, a removed node and another program are not
    interval: 30s
    input_series:
      - {series: 'up{instance="down"}', values: 1x4 0x30}
      - {series: 'otelcol_vllm_servers{instance="down"}', values: 2x4 stale}
      - {series: 'up{instance="restarted"}', values: 1x4 0x3 1x26}
      - {series: 'otelcol_vllm_servers{instance="restarted"}', values: 2x4 stale _x3 2x26}
      - {series: 'up{instance="removed"}', values: 1x4 0x12 stale}
      - {series: 'otelcol_vllm_servers{instance="removed"}', values: 2x4 stale}
      - {series: 'up{instance="other"}', values: 0x35}
    alert_rule_test:
      - {alertname: VLLMCollectorSilent, eval_time: 6m}
      - alertname: VLLMCollectorSilent
        eval_time: 9m
        exp_alerts:
          - exp_labels: {vllm_problem: silent, severity: warning}
            exp_annotations:
              summary: A Collector has gone silent, so the other vLLM alerts cannot fire for its servers
              advice: Check that the Collector and its node are running, and that it can reach the back end.
              description: down
              runbook_url: https://github.com/otelcol-vllm/otelcol-vllm/blob/main/docs/runbook.md#collector-silent

  - name: a host that sends nothing is silent, unless its servers had stopped or were backfilled
    interval: 30s
    input_series:
      - {series: 'vllm_server_status{instance="a", vllm_server_state="ready", host_name="silent"}', values: 1x4}
      - {series: 'vllm_log_records_total{instance="a", host_name="silent"}', values: 9x4}
      - {series: 'vllm_server_status{instance="b", vllm_server_state="ready", host_name="stopped"}', values: 1x3 0}
      - {series: 'vllm_log_records_total{instance="b", host_name="stopped"}', values: 9x4}
      - {series: 'vllm_server_status{instance="c", vllm_server_state="ready", host_name="past", job="vllm-backfill"}', values: 1x4}
      - {series: 'vllm_log_records_total{instance="c", host_name="past", job="vllm-backfill"}', values: 9x4}
      # A deleted pod, in a cluster that still sends.
      - {series: 'vllm_server_status{instance="d", vllm_server_state="ready", k8s_cluster_name="west"}', values: 1x4}
      - {series: 'vllm_log_records_total{instance="d", k8s_cluster_name="west"}', values: 9x4}
      - {series: 'vllm_server_status{instance="e", vllm_server_state="ready", k8s_cluster_name="west"}', values: 1x30}
      - {series: 'vllm_log_records_total{instance="e", k8s_cluster_name="west"}', values: 9x30}
    alert_rule_test:
      - {alertname: VLLMCollectorSilent, eval_time: 6m}
      - alertname: VLLMCollectorSilent
        eval_time: 9m
        exp_alerts:
          - exp_labels: {vllm_problem: silent, severity: warning}
            exp_annotations:
              summary: A Collector has gone silent, so the other vLLM alerts cannot fire for its servers
              advice: Check that the Collector and its node are running, and that it can reach the back end.
              description: a
              runbook_url: https://github.com/otelcol-vllm/otelcol-vllm/blob/main/docs/runbook.md#collector-silent

  - name: a Collector that answers is not silent when its only server is removed
    interval: 30s
    input_series:
      - {series: 'vllm_server_status{instance="a", vllm_server_state="ready", host_name="h"}', values: 1x4}
      - {series: 'vllm_log_records_total{instance="a", host_name="h"}', values: 9x4}
      - {series: 'up{instance="h:8888"}', values: 1x30}
      - {series: 'otelcol_vllm_servers{instance="h:8888"}', values: 1x4 0x25}
    alert_rule_test:
      - {alertname: VLLMCollectorSilent, eval_time: 9m}
