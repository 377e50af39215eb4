# Alerts for the vllm receiver's metrics, whether Prometheus scrapes them or takes them over OTLP.
# alerts_test.yml has a case for each.
#
# The rules work in three steps, and must stay in one group and in this order:
#   1. instance:vllm_problem:active has a series for each problem of each server.
#   2. incident:vllm_problem:servers counts the servers that share a problem, a model and a cause.
#   3. Each alert selects one problem, so that an incident across 50 pods is one alert.
# Step 1 holds the waiting times. A `for` in step 3 would add up short troubles of different servers.
#
# Gauges are read through last_over_time because OTLP carries no staleness marker:
# a bare selector would keep an alert firing for five minutes after its pod is gone.
groups:
  - name: vllm
    rules:
      # A scrape can miss the zero before a first failure, so the failure's time decides as well.
      # An increase is no news if the failure is over an hour old, or if the counter was reset and its log read again.
      - record: instance:vllm_problem:active
        labels: {vllm_problem: failed}
        expr: |
          group without (vllm_server_phase, k8s_pod_uid) (
            time() - last_over_time(vllm_server_last_failure_time_seconds[10m]) < 600
            or (
              increase(vllm_server_failures_total[10m]) > 0
              unless time() - last_over_time(vllm_server_last_failure_time_seconds[10m]) > 3600
              unless resets(vllm_server_failures_total[10m]) > 0
            )
          )

      # The labels of each server's latest failure, while the server is dead or for an hour.
      - record: instance:vllm_latest_failure:info
        expr: |
          group without (vllm_server_phase) (
            topk by (job, k8s_cluster_name, instance) (1, last_over_time(vllm_server_last_failure_time_seconds[90s]))
            and (
              time() - last_over_time(vllm_server_last_failure_time_seconds[90s]) < 3600
              or (
                last_over_time(vllm_server_last_failure_time_seconds[90s])
                and on (job, k8s_cluster_name, instance) last_over_time(vllm_server_status{vllm_server_state="failed"}[90s]) == 1
              )
            )
          )

      # Seven minutes are longer than the kubelet's longest back-off.
      - record: instance:vllm_server_down:info
        expr: |
          group without (vllm_server_state) (
            last_over_time(vllm_server_status{vllm_server_state="failed"}[90s]) == 1
            and last_over_time(vllm_server_status{vllm_server_state="failed"}[5m] offset 7m) == 1
            unless on (job, k8s_cluster_name, instance) max_over_time(vllm_server_status{vllm_server_state!="failed"}[7m]) == 1
          )
      - record: instance:vllm_problem:active
        labels: {vllm_problem: down}
        expr: |
          (instance:vllm_latest_failure:info and on (job, k8s_cluster_name, instance) instance:vllm_server_down:info)
          or on (job, k8s_cluster_name, instance) instance:vllm_server_down:info

      # Without the condition's model, which a restarting server can lose and regain.
      - record: instance:vllm_crash_loop:info
        expr: group without (gen_ai_request_model) (last_over_time(vllm_condition_active{vllm_condition_name="crash_loop"}[90s]) == 1)
      - record: instance:vllm_problem:active
        labels: {vllm_problem: crash_loop, vllm_condition_name: crash_loop}
        expr: |
          (instance:vllm_latest_failure:info and on (job, k8s_cluster_name, instance) instance:vllm_crash_loop:info)
          or on (job, k8s_cluster_name, instance) instance:vllm_crash_loop:info

      - record: instance:vllm_problem:active
        labels: {vllm_problem: stalled}
        expr: last_over_time(vllm_condition_active{vllm_condition_name="stalled"}[90s]) == 1

      - record: instance:vllm_problem:active
        labels: {vllm_problem: startup_stuck}
        expr: last_over_time(vllm_condition_active{vllm_condition_name="startup_stuck"}[90s]) == 1

      - record: instance:vllm_problem:active
        labels: {vllm_problem: kv_saturated}
        expr: |
          last_over_time(vllm_condition_active{vllm_condition_name="kv_saturated"}[90s]) == 1
          and last_over_time(vllm_condition_active[5m] offset 10m) == 1
          and min_over_time(vllm_condition_active[10m]) == 1

      - record: instance:vllm_problem:active
        labels: {vllm_problem: queueing}
        expr: |
          last_over_time(vllm_condition_active{vllm_condition_name="queueing"}[90s]) == 1
          and last_over_time(vllm_condition_active[5m] offset 10m) == 1
          and min_over_time(vllm_condition_active[10m]) == 1

      # POST leaves out probes and scrapes, which would dilute the share.
      - record: instance:vllm_http_errors:ratio_rate5m
        expr: |
          sum without (http_route, http_response_status_code) (rate(vllm_http_requests_total{http_request_method="POST", http_response_status_code=~"5.."}[5m]))
          / (sum without (http_route, http_response_status_code) (rate(vllm_http_requests_total{http_request_method="POST"}[5m])) > 0)
      # Longer than the rate's window, so that one burst does not page.
      - record: instance:vllm_problem:active
        labels: {vllm_problem: server_errors}
        expr: |
          group without (http_request_method) (
            instance:vllm_http_errors:ratio_rate5m > 0.05
            and instance:vllm_http_errors:ratio_rate5m offset 6m > 0.05
            and min_over_time(instance:vllm_http_errors:ratio_rate5m[6m]) > 0.05
          )

      - record: instance:vllm_problem:active
        labels: {vllm_problem: unparsed}
        expr: group without (vllm_record_kind) (increase(vllm_log_records_total{vllm_record_kind="unparsed"}[15m]) > 5)

      # From a scrape of the Collector itself, whose telemetry settings decide the suffix.
      - record: instance:otelcol_vllm_lag:max
        expr: max by (job, k8s_cluster_name, instance) (otelcol_vllm_lag or otelcol_vllm_lag_seconds)
      - record: instance:vllm_problem:active
        labels: {vllm_problem: behind}
        expr: |
          group without () (
            instance:otelcol_vllm_lag:max > 120
            and instance:otelcol_vllm_lag:max offset 5m > 120
            and min_over_time(instance:otelcol_vllm_lag:max[5m]) > 120
          )

      # A Collector has stopped answering the scrape of its own metrics. Where no Collector is scraped,
      # the only sign is that nothing comes from a host or a cluster whose servers were last seen ready.
      - record: instance:vllm_problem:active
        labels: {vllm_problem: silent}
        expr: |
          group by (job, k8s_cluster_name, instance) (
            up == 0 and max_over_time(up[3m]) == 0 and on (job, instance) last_over_time(otelcol_vllm_servers[1d])
          )
          or group by (job, k8s_cluster_name, instance, host_name, container_name) (
            last_over_time(vllm_server_status{vllm_server_state="ready", job!="vllm-backfill"}[1h]) == 1
            unless on (job, k8s_cluster_name, host_name) last_over_time(vllm_log_records_total[3m])
            unless on () last_over_time(otelcol_vllm_servers[1d])
          )

      - record: incident:vllm_problem:servers
        expr: |
          count by (
            vllm_problem, vllm_condition_name, job, k8s_cluster_name, k8s_namespace_name, gen_ai_request_model,
            error_type, vllm_failure_cause, vllm_failure_action
          ) (instance:vllm_problem:active)

      - alert: VLLMServerFailed
        expr: incident:vllm_problem:servers{vllm_problem="failed"}
        labels: {severity: warning}
        annotations:
          summary: '{{ or $labels.gen_ai_request_model "vLLM" }} died on {{ $value }} server(s)'
          # What the cause calls for. A failure that an older receiver counted has only its type.
          cause: &cause >-
            {{ $cause := or $labels.vllm_failure_cause "unknown" }}{{ $action := $labels.vllm_failure_action }}
            {{- if ne $cause "unknown" }}{{ $cause }}{{ else }}{{ or $labels.error_type "unknown" }}{{ end }}
            {{- if eq $action "restart" }}: a restart may cure it
            {{- else if eq $action "change" }}: it will fail again until a flag, the model or the image changes
            {{- else if eq $action "host" }}: the node needs repair or clearing{{ end }}
          # The first ten servers of the incident.
          description: &servers >-
            {{ $selector := printf
            "{vllm_problem=%q,job=%q,k8s_cluster_name=%q,k8s_namespace_name=%q,gen_ai_request_model=%q,error_type=%q,vllm_failure_cause=%q,vllm_failure_action=%q}"
            $labels.vllm_problem $labels.job $labels.k8s_cluster_name $labels.k8s_namespace_name $labels.gen_ai_request_model
            $labels.error_type $labels.vllm_failure_cause $labels.vllm_failure_action }}
            {{- range $i, $server := print "instance:vllm_problem:active" $selector | query | sortByLabel "instance" }}
            {{- if lt $i 10 }}{{ if $i }}, {{ end }}
            {{- with $server.Labels }}
            {{- if .container_name }}{{ .container_name }}{{ with .host_name }} on {{ . }}{{ end }}
            {{- else }}{{ .instance }}{{ with .k8s_node_name }} on {{ . }}{{ end }}{{ end }}
            {{- end }}
            {{- else if eq $i 10 }} and more{{ end }}
            {{- end }}
          runbook_url: &runbook_of_cause >-
            https://github.com/otelcol-vllm/otelcol-vllm/blob/main/docs/runbook.md
            {{- $cause := or $labels.vllm_failure_cause "unknown" }}
            {{- if ne $cause "unknown" }}#{{ $cause }}
            {{- else }}{{ with or $labels.vllm_condition_name $labels.error_type }}#{{ . | toLower }}{{ end }}{{ end }}

      - alert: VLLMServerDown
        expr: incident:vllm_problem:servers{vllm_problem="down"}
        labels: {severity: critical}
        annotations:
          summary: '{{ or $labels.gen_ai_request_model "vLLM" }} died on {{ $value }} server(s) and has not started again'
          cause: *cause
          description: *servers
          runbook_url: *runbook_of_cause

      - alert: VLLMCrashLoop
        expr: incident:vllm_problem:servers{vllm_problem="crash_loop"}
        labels: {severity: critical}
        annotations:
          summary: '{{ or $labels.gen_ai_request_model "vLLM" }} keeps dying on {{ $value }} server(s)'
          cause: *cause
          description: *servers
          runbook_url: *runbook_of_cause

      - alert: VLLMStalled
        expr: incident:vllm_problem:servers{vllm_problem="stalled"}
        labels: {severity: critical}
        annotations:
          summary: '{{ or $labels.gen_ai_request_model "vLLM" }} has work and produces no tokens on {{ $value }} server(s)'
          description: *servers
          runbook_url: https://github.com/otelcol-vllm/otelcol-vllm/blob/main/docs/runbook.md#stalled

      - alert: VLLMStartupStuck
        expr: incident:vllm_problem:servers{vllm_problem="startup_stuck"}
        labels: {severity: warning}
        annotations:
          summary: '{{ or $labels.gen_ai_request_model "vLLM" }} is stuck while starting on {{ $value }} server(s)'
          description: *servers
          runbook_url: https://github.com/otelcol-vllm/otelcol-vllm/blob/main/docs/runbook.md#startup_stuck

      - alert: VLLMKVCacheSaturated
        expr: incident:vllm_problem:servers{vllm_problem="kv_saturated"}
        labels: {severity: warning}
        annotations:
          summary: '{{ or $labels.gen_ai_request_model "vLLM" }} has a full KV cache on {{ $value }} server(s), and requests wait'
          description: *servers
          runbook_url: https://github.com/otelcol-vllm/otelcol-vllm/blob/main/docs/runbook.md#kv_saturated

      - alert: VLLMQueueing
        expr: incident:vllm_problem:servers{vllm_problem="queueing"}
        labels: {severity: warning}
        annotations:
          summary: '{{ or $labels.gen_ai_request_model "vLLM" }} makes requests wait on {{ $value }} server(s), though the KV cache has room'
          description: *servers
          runbook_url: https://github.com/otelcol-vllm/otelcol-vllm/blob/main/docs/runbook.md#queueing

      - alert: VLLMServerErrors
        expr: incident:vllm_problem:servers{vllm_problem="server_errors"}
        labels: {severity: critical}
        annotations:
          summary: '{{ or $labels.gen_ai_request_model "vLLM" }} answers over 5% of requests with 5xx on {{ $value }} server(s)'
          description: *servers
          runbook_url: https://github.com/otelcol-vllm/otelcol-vllm/blob/main/docs/runbook.md#server_errors

      - alert: VLLMUnparsedRecords
        expr: incident:vllm_problem:servers{vllm_problem="unparsed"}
        labels: {severity: warning}
        annotations:
          summary: "{{ $value }} server(s) log lines that the receiver cannot parse"
          description: *servers
          runbook_url: https://github.com/otelcol-vllm/otelcol-vllm/blob/main/docs/runbook.md#unparsed-records

      - alert: VLLMReceiverBehind
        expr: incident:vllm_problem:servers{vllm_problem="behind"}
        labels: {severity: warning}
        annotations:
          summary: "{{ $value }} Collector(s) are behind their logs, so the other vLLM alerts are late"
          description: *servers
          runbook_url: https://github.com/otelcol-vllm/otelcol-vllm/blob/main/docs/runbook.md#receiver-behind

      - alert: VLLMCollectorSilent
        expr: incident:vllm_problem:servers{vllm_problem="silent"}
        # After an outage of Prometheus itself, the Collectors need a moment to send again.
        for: 2m
        labels: {severity: warning}
        annotations:
          summary: A Collector has gone silent, so the other vLLM alerts cannot fire for its servers
          description: *servers
          runbook_url: https://github.com/otelcol-vllm/otelcol-vllm/blob/main/docs/runbook.md#collector-silent
