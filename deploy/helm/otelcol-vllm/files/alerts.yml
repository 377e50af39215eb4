# Alerts for the vllm receiver's metrics, whether Prometheus scrapes them or takes them over OTLP.
# alerts_test.yml has a case for each.
#
# The rules work in four steps, and must stay in one group and in this order:
#   1. instance:vllm_problem:active has a series for each problem of each server.
#   2. instance:vllm_problem:explained has those that only follow from another. They fire nothing.
#   3. incident:vllm_problem:servers counts the servers that share a problem, a workload and a cause.
#   4. Each alert selects one problem, so that an incident across 50 pods is one alert.
# Step 1 holds the waiting times. A `for` in step 4 would add up short troubles of different servers.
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
            time() - last_over_time(vllm_server_last_failure_time_seconds[15m]) < 900
            or (
              increase(vllm_server_failures_total[15m]) > 0
              unless time() - last_over_time(vllm_server_last_failure_time_seconds[15m]) > 3600
              unless resets(vllm_server_failures_total[15m]) > 0
            )
          )

      # The labels of each server's latest failure, while the server is dead or for an hour.
      - record: instance:vllm_latest_failure:info
        expr: |
          group without (vllm_server_phase, k8s_pod_uid) (
            topk by (job, k8s_cluster_name, instance) (1, last_over_time(vllm_server_last_failure_time_seconds[15m]))
            and (
              time() - last_over_time(vllm_server_last_failure_time_seconds[15m]) < 3600
              or (
                last_over_time(vllm_server_last_failure_time_seconds[90s])
                and on (job, k8s_cluster_name, instance) last_over_time(vllm_server_status{vllm_server_state="failed"}[90s]) == 1
              )
            )
          )

      # Seven minutes are longer than the kubelet's longest back-off.
      - record: instance:vllm_server_dead:info
        expr: |
          group without (vllm_server_state, k8s_pod_uid) (
            last_over_time(vllm_server_status{vllm_server_state="failed"}[90s]) == 1
            and last_over_time(vllm_server_status{vllm_server_state="failed"}[5m] offset 7m) == 1
            unless on (job, k8s_cluster_name, instance) max_over_time(vllm_server_status{vllm_server_state!="failed"}[7m]) == 1
          )

      # When each server began that is in its first run. Ray Serve's replicas have no workload, and are known by their model.
      - record: instance:vllm_new_server:time
        expr: |
          max without (vllm_server_state) (last_over_time(vllm_server_status[90s]) == 1)
          * on (job, k8s_cluster_name, instance) group_left ()
          max by (job, k8s_cluster_name, instance) (last_over_time(vllm_server_start_time_seconds[90s]) and last_over_time(vllm_server_starts_total[90s]) <= 1)
      - record: instance:vllm_server_dead:time
        expr: |
          instance:vllm_server_dead:info
          * on (job, k8s_cluster_name, instance) group_left ()
          max by (job, k8s_cluster_name, instance) (last_over_time(vllm_server_last_failure_time_seconds[90s]))
      # Dead servers that nobody waits for: a new one has taken their place, or they were Slurm jobs.
      - record: instance:vllm_server_retired:info
        expr: |
          group by (job, k8s_cluster_name, instance) (
            instance:vllm_server_dead:time{vllm_workload_name!=""}
            < on (job, k8s_cluster_name, k8s_namespace_name, host_name, vllm_workload_name) group_left ()
            max by (job, k8s_cluster_name, k8s_namespace_name, host_name, vllm_workload_name) (instance:vllm_new_server:time)
            or instance:vllm_server_dead:time{vllm_workload_name="", gen_ai_request_model!=""}
            < on (job, k8s_cluster_name, gen_ai_request_model) group_left ()
            max by (job, k8s_cluster_name, gen_ai_request_model) (instance:vllm_new_server:time{vllm_workload_name=""})
            or last_over_time(vllm_server_diagnosis_time_seconds{slurm_job_id!=""}[90s])
            or instance:vllm_server_dead:info and on (job, k8s_cluster_name, instance) last_over_time(instance:vllm_server_retired:info[2m])
          )
      - record: instance:vllm_server_down:info
        expr: instance:vllm_server_dead:info unless on (job, k8s_cluster_name, instance) instance:vllm_server_retired:info

      # A server with several nodes is also down if one died, and another hangs or stays dead.
      - record: instance:vllm_problem:active
        labels: {vllm_problem: down}
        expr: |
          (instance:vllm_latest_failure:info and on (job, k8s_cluster_name, instance) instance:vllm_server_down:info)
          or on (job, k8s_cluster_name, instance) instance:vllm_server_down:info
          or on (job, k8s_cluster_name, instance) (
            instance:vllm_latest_failure:info{vllm_failure_role="origin", vllm_group_id!=""}
            and on (job, k8s_cluster_name, vllm_group_id) (
              last_over_time(vllm_condition_active{vllm_condition_name="stalled"}[90s]) == 1
              or instance:vllm_latest_failure:info and on (job, k8s_cluster_name, instance) instance:vllm_server_down:info
            )
            unless on (job, k8s_cluster_name, instance) last_over_time(vllm_server_status{vllm_server_state="ready"}[90s]) == 1
          )

      # A loop lasts as long as its latest failure, so that it is one alert while its pod is made anew.
      # It goes without the condition's model, which a restarting server can lose and regain.
      - record: instance:vllm_crash_loop:info
        expr: |
          group without (gen_ai_request_model, k8s_pod_uid) (
            last_over_time(vllm_condition_active{vllm_condition_name="crash_loop"}[90s]) == 1
            or max_over_time(vllm_condition_active{vllm_condition_name="crash_loop"}[15m]) == 1
            and on (job, k8s_cluster_name, instance) instance:vllm_problem:active{vllm_problem="failed"}
          )
          unless on (job, k8s_cluster_name, instance) instance:vllm_server_retired:info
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

      - record: instance:vllm_problem:active
        labels: {vllm_problem: uneven_engines}
        expr: |
          last_over_time(vllm_condition_active{vllm_condition_name="uneven_engines"}[90s]) == 1
          and last_over_time(vllm_condition_active[5m] offset 5m) == 1
          and min_over_time(vllm_condition_active[5m]) == 1

      - record: instance:vllm_problem:active
        labels: {vllm_problem: slowdown}
        expr: last_over_time(vllm_condition_active{vllm_condition_name="slowdown"}[90s]) == 1

      - record: instance:vllm_problem:active
        labels: {vllm_problem: drafts_rejected}
        expr: last_over_time(vllm_condition_active{vllm_condition_name="drafts_rejected"}[90s]) == 1

      # The condition outlasts its last refusal by ten minutes, so one burst does not page.
      # Nor does one bad client on a server whose good ones come only now and then.
      - record: instance:vllm_problem:active
        labels: {vllm_problem: refusing}
        expr: |
          last_over_time(vllm_condition_active{vllm_condition_name="refusing"}[90s]) == 1
          and last_over_time(vllm_condition_active[5m] offset 12m) == 1
          and min_over_time(vllm_condition_active[12m]) == 1
          unless on (job, k8s_cluster_name, instance) sum by (job, k8s_cluster_name, instance) (
            increase(vllm_http_requests_total{http_request_method="POST", http_response_status_code="200"}[3h])
          ) > 0 < 60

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

      # Faults of a node's devices or links. Outside Kubernetes, only a container or a unit surely runs on the Collector's host.
      - record: instance:vllm_hardware_fault:info
        expr: |
          group without (vllm_problem, vllm_condition_name) (
            instance:vllm_problem:active{vllm_problem=~"failed|down|crash_loop", vllm_failure_action="host", error_type=~"device|distributed"}
            and (instance:vllm_problem:active{k8s_node_name!=""} or instance:vllm_problem:active{host_name!="", vllm_workload_name!=""})
          )
      # One that a workload has on three nodes is its own, such as an image that is too new for the driver.
      - record: instance:vllm_node_fault:info
        expr: |
          instance:vllm_hardware_fault:info
          unless on (job, k8s_cluster_name, k8s_namespace_name, vllm_workload_name, vllm_failure_cause)
          count by (job, k8s_cluster_name, k8s_namespace_name, vllm_workload_name, vllm_failure_cause) (
            group by (job, k8s_cluster_name, k8s_namespace_name, vllm_workload_name, vllm_failure_cause, k8s_node_name, host_name) (instance:vllm_hardware_fault:info)
          ) >= 3
      # A bad node also accounts for what else dies or hangs there, unless the cause is in the server's own settings or files.
      - record: instance:vllm_problem:active
        labels: {vllm_problem: node_fault}
        expr: |
          group without (vllm_problem, vllm_condition_name) (
            instance:vllm_problem:active{vllm_problem=~"failed|down|crash_loop|stalled|startup_stuck", error_type=~"device|distributed|engine_died|killed|"}
            and on (job, k8s_cluster_name, k8s_node_name, host_name) instance:vllm_node_fault:info
          )

      # Step 2. Among the nodes of one server, an exception outranks a process that just ended, and that a witness or a hang.
      - record: instance:vllm_problem:blame
        expr: |
          2 * instance:vllm_problem:active{vllm_group_id!="", vllm_failure_role="origin", error_type!~"engine_died|killed"}
          or 1 * instance:vllm_problem:active{vllm_group_id!="", vllm_failure_role="origin"}
          or 0 * instance:vllm_problem:active{vllm_group_id!="", vllm_problem=~"failed|down|crash_loop|stalled|startup_stuck"}

      # No warning explains a page. A failure that was once explained stays so, or it would fire when its page ends.
      - record: instance:vllm_problem:explained
        expr: |
          instance:vllm_problem:active{vllm_problem=~"failed|down|crash_loop|stalled|startup_stuck|server_errors"}
          and on (job, k8s_cluster_name, instance) instance:vllm_problem:active{vllm_problem="node_fault"}

          or instance:vllm_problem:active{vllm_problem=~"failed|down"}
          and on (job, k8s_cluster_name, instance) instance:vllm_problem:active{vllm_problem="crash_loop"}

          or instance:vllm_problem:active{vllm_problem=~"failed|down"}
          and on (job, k8s_cluster_name, k8s_namespace_name, vllm_workload_name, gen_ai_request_model, error_type, vllm_failure_cause)
          instance:vllm_problem:active{vllm_problem="crash_loop"}

          or instance:vllm_problem:active{vllm_problem="failed"}
          and on (job, k8s_cluster_name, k8s_namespace_name, vllm_workload_name, gen_ai_request_model, error_type, vllm_failure_cause)
          instance:vllm_problem:active{vllm_problem="down"}

          or instance:vllm_problem:blame{vllm_problem!="node_fault"} < on (job, k8s_cluster_name, vllm_group_id) group_left ()
          max by (job, k8s_cluster_name, vllm_group_id) (instance:vllm_problem:blame{vllm_problem!="failed"})

          or instance:vllm_problem:blame{vllm_problem=~"failed|startup_stuck"} < on (job, k8s_cluster_name, vllm_group_id) group_left ()
          max by (job, k8s_cluster_name, vllm_group_id) (instance:vllm_problem:blame)

          or instance:vllm_problem:active{vllm_problem=~"kv_saturated|queueing"}
          and on (job, k8s_cluster_name, instance) instance:vllm_problem:active{vllm_problem="uneven_engines"}

          or instance:vllm_problem:active{vllm_problem="slowdown"}
          and on (job, k8s_cluster_name, instance) instance:vllm_problem:active{vllm_problem="drafts_rejected"}

          or instance:vllm_problem:active{vllm_problem="refusing"}
          and on (job, k8s_cluster_name, instance) instance:vllm_problem:active{vllm_problem="server_errors"}

          or instance:vllm_problem:active{vllm_problem="failed"} and last_over_time(instance:vllm_problem:explained[2m])

      # Step 3. The label vllm_incident lets an alert find its servers and its advice.
      - record: instance:vllm_incident:info
        expr: |
          label_join(
            instance:vllm_problem:active{vllm_problem!="node_fault"} unless instance:vllm_problem:explained,
            "vllm_incident", "/", "vllm_problem", "vllm_condition_name", "job", "k8s_cluster_name", "k8s_namespace_name", "vllm_workload_name",
            "gen_ai_request_model", "vllm_group_id", "error_type", "vllm_failure_cause", "vllm_failure_action", "vllm_failure_role"
          )
          or label_join(
            instance:vllm_problem:active{vllm_problem="node_fault"},
            "vllm_incident", "/", "vllm_problem", "job", "k8s_cluster_name", "k8s_node_name", "host_name"
          )
      - record: incident:vllm_problem:servers
        expr: |
          count by (
            vllm_incident, vllm_problem, vllm_condition_name, job, k8s_cluster_name, k8s_namespace_name, vllm_workload_name,
            gen_ai_request_model, vllm_group_id, error_type, vllm_failure_cause, vllm_failure_action, vllm_failure_role
          ) (instance:vllm_incident:info{vllm_problem!="node_fault"})
          or count without (instance) (
            group by (vllm_incident, vllm_problem, job, k8s_cluster_name, k8s_node_name, host_name, instance) (instance:vllm_incident:info{vllm_problem="node_fault"})
          )

      # The server that had the problem first, with its advice. For a loop, a failure's is better than the condition's.
      - record: incident:vllm_diagnosis:time
        expr: |
          bottomk by (vllm_incident) (1,
            (instance:vllm_incident:info{vllm_problem!="node_fault"} or instance:vllm_incident:info{vllm_failure_action="host"})
            * on (job, k8s_cluster_name, instance, vllm_failure_cause) group_left (vllm_advice, vllm_process_name, vllm_rank, vllm_changes_text)
            topk by (job, k8s_cluster_name, instance, vllm_failure_cause) (1, last_over_time(vllm_server_diagnosis_time_seconds{vllm_condition_name=""}[15m]))

            or on (vllm_incident) instance:vllm_incident:info
            * on (job, k8s_cluster_name, instance, vllm_condition_name) group_left (vllm_advice)
            topk by (job, k8s_cluster_name, instance, vllm_condition_name) (1, last_over_time(vllm_server_diagnosis_time_seconds{vllm_condition_name!=""}[90s]))
          )

      # How a workload's failing starts differ from its good ones of the past hour, on any node.
      - record: workload:vllm_setting:good
        expr: |
          group by (job, k8s_cluster_name, k8s_namespace_name, vllm_workload_name, vllm_setting_name, vllm_setting_value) (
            max_over_time(vllm_server_setting{vllm_workload_name!=""}[1h]) == 1
          )
      - record: workload:vllm_setting:failing
        expr: |
          group by (job, k8s_cluster_name, k8s_namespace_name, vllm_workload_name, vllm_setting_name, vllm_setting_value) (
            last_over_time(vllm_server_setting[2m]) == 0
            and on (job, k8s_cluster_name, instance) instance:vllm_problem:active{vllm_problem=~"failed|down|crash_loop"}
          )
          and on (job, k8s_cluster_name, k8s_namespace_name, vllm_workload_name) workload:vllm_setting:good
      - record: workload:vllm_setting:was
        expr: |
          topk by (job, k8s_cluster_name, k8s_namespace_name, vllm_workload_name, vllm_setting_name) (1,
            group without (vllm_setting_value) (label_replace(workload:vllm_setting:good, "vllm_setting_was", "$1", "vllm_setting_value", "(.*)"))
          )
      # A setting was changed, added or removed. One is surely removed only if the start got as far as its arguments, in a version that worked.
      - record: workload:vllm_change:info
        expr: |
          (workload:vllm_setting:failing unless workload:vllm_setting:good)
          * ignoring (vllm_setting_value, vllm_setting_was) group_left (vllm_setting_was) workload:vllm_setting:was

          or workload:vllm_setting:failing unless ignoring (vllm_setting_value) workload:vllm_setting:good

          or workload:vllm_setting:was
          unless ignoring (vllm_setting_value, vllm_setting_was) workload:vllm_setting:failing
          and on (job, k8s_cluster_name, k8s_namespace_name, vllm_workload_name) workload:vllm_setting:failing{vllm_setting_name="model"}
          unless on (job, k8s_cluster_name, k8s_namespace_name, vllm_workload_name) (workload:vllm_setting:failing{vllm_setting_name="version"} unless workload:vllm_setting:good)

      # Step 4. An empty label is taken off.
      - alert: VLLMServerFailed
        expr: incident:vllm_problem:servers{vllm_problem="failed"}
        labels: &warning {severity: warning, vllm_incident: ""}
        annotations:
          summary: '{{ or $labels.vllm_workload_name $labels.gen_ai_request_model "vLLM" }} died on {{ $value }} server(s)'
          # What the cause calls for. A failure that an older receiver counted has only its type.
          cause: &cause >-
            {{ $cause := or $labels.vllm_failure_cause "unknown" }}{{ $action := $labels.vllm_failure_action }}
            {{- if ne $cause "unknown" }}{{ $cause }}{{ else }}{{ or $labels.error_type "unknown" }}{{ end }}
            {{- if eq $action "restart" }}: a restart may cure it
            {{- else if eq $action "change" }}: it will fail again until a flag, the model or the image changes
            {{- else if eq $action "host" }}: the node needs repair or clearing{{ end }}
          # Where it began, what changed, and with kube-state-metrics.yml how the container ended.
          culprit: &culprit >-
            {{ range printf "incident:vllm_diagnosis:time{vllm_incident=%q}" $labels.vllm_incident | query }}{{ $first := .Labels }}
            {{- if $first.container_name }}{{ $first.container_name }}{{ with $first.host_name }} on {{ . }}{{ end }}
            {{- else }}{{ $first.instance }}{{ with $first.k8s_node_name }} on {{ . }}{{ end }}{{ end }}
            {{- if eq $first.vllm_failure_role "witness" }} only saw a peer go.
              {{- if $first.vllm_group_id }}
                {{- $nodes := printf "last_over_time(vllm_condition_active{vllm_group_id=%q}[15m])" $first.vllm_group_id }}
                {{- $dead := printf "instance:vllm_latest_failure:info{vllm_group_id=%q}" $first.vllm_group_id }}
                {{- range printf "group by (instance, k8s_node_name) (%s unless on (instance) %s)" $nodes $dead
                | query | sortByLabel "instance" }} Suspect {{ .Labels.instance }}{{ with .Labels.k8s_node_name }} on {{ . }}{{ end }}, whose log has no error.
                {{- end }}
              {{- end }}
            {{- else }}{{ with $first.vllm_process_name }}, in {{ . }}{{ end }}{{ with $first.vllm_rank }} (rank {{ . }}){{ end }}.
            {{- end }}
            {{- with $first.vllm_changes_text }} Changed: {{ . }}.
            {{- else }}
              {{- with printf "workload:vllm_change:info{job=%q,k8s_cluster_name=%q,k8s_namespace_name=%q,vllm_workload_name=%q}"
              $first.job $first.k8s_cluster_name $first.k8s_namespace_name $first.vllm_workload_name | query | sortByLabel "vllm_setting_name" }} Changed:
                {{- range $i, $change := . }}{{ if $i }};{{ end }}
                {{- with $change.Labels }} {{ .vllm_setting_name }}: {{ or .vllm_setting_was "unset" }} -> {{ or .vllm_setting_value "unset" }}{{ end }}
                {{- end }}.
              {{- end }}
            {{- end }}
            {{- range printf "instance:vllm_last_exit:code{k8s_cluster_name=%q,instance=%q}" $first.k8s_cluster_name $first.instance | query }} Kubernetes says
            {{ .Labels.reason }}{{ if ge .Value 0.0 }}, exit code {{ .Value }}{{ end }}.
            {{- end }}
            {{- else }}Not known.{{ end }}
          advice: &advice >-
            {{ range printf "incident:vllm_diagnosis:time{vllm_incident=%q,vllm_advice!=''}" $labels.vllm_incident | query }}{{ .Labels.vllm_advice }}
            {{- else }}See the runbook.{{ end }}
          # The first ten servers of the incident.
          description: &servers >-
            {{ range $i, $server := printf "group by (instance, container_name, host_name, k8s_node_name) (instance:vllm_incident:info{vllm_incident=%q})"
            $labels.vllm_incident | query | sortByLabel "instance" }}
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

      - alert: VLLMNodeFault
        expr: incident:vllm_problem:servers{vllm_problem="node_fault"}
        labels: {severity: critical, vllm_failure_action: host, vllm_incident: ""}
        annotations:
          summary: Node {{ or $labels.k8s_node_name $labels.host_name }} has a fault that hit {{ $value }} vLLM server(s)
          cause: >-
            {{ range printf "incident:vllm_diagnosis:time{vllm_incident=%q}" $labels.vllm_incident | query }}
            {{- with .Labels.vllm_failure_cause }}{{ . }}: {{ end }}{{ end }}the node needs repair or clearing
          culprit: *culprit
          advice: *advice
          description: *servers
          runbook_url: >-
            https://github.com/otelcol-vllm/otelcol-vllm/blob/main/docs/runbook.md#
            {{- range printf "incident:vllm_diagnosis:time{vllm_incident=%q,vllm_failure_cause!=''}" $labels.vllm_incident | query }}{{ .Labels.vllm_failure_cause }}
            {{- else }}device{{ end }}

      - alert: VLLMServerDown
        expr: incident:vllm_problem:servers{vllm_problem="down"}
        labels: &critical {severity: critical, vllm_incident: ""}
        annotations:
          summary: '{{ or $labels.vllm_workload_name $labels.gen_ai_request_model "vLLM" }} died on {{ $value }} server(s) and has not started again'
          cause: *cause
          culprit: *culprit
          advice: *advice
          description: *servers
          runbook_url: *runbook_of_cause

      - alert: VLLMCrashLoop
        expr: incident:vllm_problem:servers{vllm_problem="crash_loop"}
        labels: *critical
        annotations:
          summary: '{{ or $labels.vllm_workload_name $labels.gen_ai_request_model "vLLM" }} keeps dying on {{ $value }} server(s)'
          cause: *cause
          culprit: *culprit
          advice: *advice
          description: *servers
          runbook_url: *runbook_of_cause

      - alert: VLLMStalled
        expr: incident:vllm_problem:servers{vllm_problem="stalled"}
        labels: *critical
        annotations:
          summary: '{{ or $labels.vllm_workload_name $labels.gen_ai_request_model "vLLM" }} has work and produces no tokens on {{ $value }} server(s)'
          advice: *advice
          description: *servers
          runbook_url: https://github.com/otelcol-vllm/otelcol-vllm/blob/main/docs/runbook.md#stalled

      - alert: VLLMStartupStuck
        expr: incident:vllm_problem:servers{vllm_problem="startup_stuck"}
        labels: *warning
        annotations:
          summary: '{{ or $labels.vllm_workload_name $labels.gen_ai_request_model "vLLM" }} is stuck while starting on {{ $value }} server(s)'
          advice: *advice
          description: *servers
          runbook_url: https://github.com/otelcol-vllm/otelcol-vllm/blob/main/docs/runbook.md#startup_stuck

      - alert: VLLMKVCacheSaturated
        expr: incident:vllm_problem:servers{vllm_problem="kv_saturated"}
        labels: *warning
        annotations:
          summary: '{{ or $labels.vllm_workload_name $labels.gen_ai_request_model "vLLM" }} has a full KV cache on {{ $value }} server(s), and requests wait'
          advice: *advice
          description: *servers
          runbook_url: https://github.com/otelcol-vllm/otelcol-vllm/blob/main/docs/runbook.md#kv_saturated

      - alert: VLLMQueueing
        expr: incident:vllm_problem:servers{vllm_problem="queueing"}
        labels: *warning
        annotations:
          summary: '{{ or $labels.vllm_workload_name $labels.gen_ai_request_model "vLLM" }} makes requests wait on {{ $value }} server(s), though the KV cache has room'
          advice: *advice
          description: *servers
          runbook_url: https://github.com/otelcol-vllm/otelcol-vllm/blob/main/docs/runbook.md#queueing

      - alert: VLLMRefusing
        expr: incident:vllm_problem:servers{vllm_problem="refusing"}
        labels: *critical
        annotations:
          summary: '{{ or $labels.vllm_workload_name $labels.gen_ai_request_model "vLLM" }} refuses every request on {{ $value }} server(s)'
          advice: *advice
          description: *servers
          runbook_url: https://github.com/otelcol-vllm/otelcol-vllm/blob/main/docs/runbook.md#refusing

      - alert: VLLMSlowdown
        expr: incident:vllm_problem:servers{vllm_problem="slowdown"}
        labels: *warning
        annotations:
          summary: '{{ or $labels.vllm_workload_name $labels.gen_ai_request_model "vLLM" }} has become several times slower on {{ $value }} server(s)'
          advice: *advice
          description: *servers
          runbook_url: https://github.com/otelcol-vllm/otelcol-vllm/blob/main/docs/runbook.md#slowdown

      - alert: VLLMUnevenEngines
        expr: incident:vllm_problem:servers{vllm_problem="uneven_engines"}
        labels: *warning
        annotations:
          summary: '{{ or $labels.vllm_workload_name $labels.gen_ai_request_model "vLLM" }} has a queue on one engine of {{ $value }} server(s), while others have room'
          advice: *advice
          description: *servers
          runbook_url: https://github.com/otelcol-vllm/otelcol-vllm/blob/main/docs/runbook.md#uneven_engines

      - alert: VLLMDraftsRejected
        expr: incident:vllm_problem:servers{vllm_problem="drafts_rejected"}
        labels: *warning
        annotations:
          summary: '{{ or $labels.vllm_workload_name $labels.gen_ai_request_model "vLLM" }} has next to no drafted token accepted on {{ $value }} server(s)'
          advice: *advice
          description: *servers
          runbook_url: https://github.com/otelcol-vllm/otelcol-vllm/blob/main/docs/runbook.md#drafts_rejected

      - alert: VLLMServerErrors
        expr: incident:vllm_problem:servers{vllm_problem="server_errors"}
        labels: *critical
        annotations:
          summary: '{{ or $labels.vllm_workload_name $labels.gen_ai_request_model "vLLM" }} answers over 5% of requests with 5xx on {{ $value }} server(s)'
          advice: Read the server's vllm.exception events for the error behind them, or run vllm-report on its log.
          description: *servers
          runbook_url: https://github.com/otelcol-vllm/otelcol-vllm/blob/main/docs/runbook.md#server_errors

      - alert: VLLMUnparsedRecords
        expr: incident:vllm_problem:servers{vllm_problem="unparsed"}
        labels: *warning
        annotations:
          summary: "{{ $value }} server(s) log lines that the receiver cannot parse"
          advice: A vLLM version has changed a wording, so figures may be missing. Upgrade the Collector, and run vllm-report on the log to find the first such line.
          description: *servers
          runbook_url: https://github.com/otelcol-vllm/otelcol-vllm/blob/main/docs/runbook.md#unparsed-records

      - alert: VLLMReceiverBehind
        expr: incident:vllm_problem:servers{vllm_problem="behind"}
        labels: *warning
        annotations:
          summary: "{{ $value }} Collector(s) are behind their logs, so the other vLLM alerts are late"
          advice: Check in the Collector's own log that the back end takes data, and that the Collector has enough CPU.
          description: *servers
          runbook_url: https://github.com/otelcol-vllm/otelcol-vllm/blob/main/docs/runbook.md#receiver-behind

      - alert: VLLMCollectorSilent
        expr: incident:vllm_problem:servers{vllm_problem="silent"}
        # After an outage of Prometheus itself, the Collectors need a moment to send again.
        for: 2m
        labels: *warning
        annotations:
          summary: A Collector has gone silent, so the other vLLM alerts cannot fire for its servers
          advice: Check that the Collector and its node are running, and that it can reach the back end.
          description: *servers
          runbook_url: https://github.com/otelcol-vllm/otelcol-vllm/blob/main/docs/runbook.md#collector-silent

  # Mean latencies by Little's law, which no alert uses. docs/health.md has the method, and health_test.yml the cases.
  - name: vllm-latency
    rules:
      - record: instance:vllm_request_seconds:increase10m
        expr: sum by (job, k8s_cluster_name, k8s_namespace_name, gen_ai_request_model, instance, vllm_request_state) (increase(vllm_request_time_seconds_total[10m]))
      - record: instance:vllm_output_tokens:increase10m
        expr: sum by (job, k8s_cluster_name, k8s_namespace_name, gen_ai_request_model, instance) (increase(vllm_token_usage_total{gen_ai_token_type="output"}[10m])) > 0
      - record: instance:vllm_generations:increase10m
        expr: |
          sum by (job, k8s_cluster_name, k8s_namespace_name, gen_ai_request_model, instance) (increase(vllm_http_requests_total{
            http_request_method="POST", http_response_status_code="200",
            http_route=~"/v1/(completions|chat/completions(/batch)?|responses|messages|audio/.*)|/generate|/inference/v1/generate|/invocations|/cohere/v2/chat"
          }[10m])) > 0
          and instance:vllm_output_tokens:increase10m

      # A server with no access lines would add to the time and not to the requests, so it is left out.
      # The gate of 1000 seconds is 100 running requests in stats lines 10 seconds apart.
      - record: model:vllm_request_seconds:increase10m
        expr: |
          sum without (instance) (instance:vllm_request_seconds:increase10m and ignoring (vllm_request_state) instance:vllm_generations:increase10m)
      - record: model:vllm_generations:gated10m
        expr: |
          sum without (instance) (instance:vllm_generations:increase10m)
          and ignoring (vllm_request_state) model:vllm_request_seconds:increase10m{vllm_request_state="running"} >= 1000
      - record: model:vllm_request_seconds:mean10m
        expr: sum without (vllm_request_state) (model:vllm_request_seconds:increase10m) / model:vllm_generations:gated10m
      - record: model:vllm_queue_seconds:mean10m
        expr: model:vllm_request_seconds:increase10m{vllm_request_state="waiting"} / ignoring (vllm_request_state) model:vllm_generations:gated10m
      - record: model:vllm_token_seconds:mean10m
        expr: |
          (
            sum without (instance, vllm_request_state) (
              instance:vllm_request_seconds:increase10m{vllm_request_state="running"} and ignoring (vllm_request_state) instance:vllm_output_tokens:increase10m
            ) >= 1000
          )
          / sum without (instance) (instance:vllm_output_tokens:increase10m)
