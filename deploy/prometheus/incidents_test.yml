# Which problems make one incident, and what its alert says. Run with `make check-alerts`.
# Time begins at 0, so a failure's time is the seconds into its case.
rule_files: [alerts.yml, kube-state-metrics.yml]
evaluation_interval: 1m
group_eval_order: [vllm, vllm-kube-state-metrics]

tests:
  - name: all that a bad node causes is one alert, which keeps the first cause
    interval: 1m
    input_series:
      - {series: 'vllm_server_last_failure_time_seconds{instance="chat-0", vllm_workload_name="chat", k8s_node_name="gpu-7", error_type="device", vllm_failure_cause="ecc_error", vllm_failure_action="host", vllm_failure_role="origin"}', values: 0x30}
      - {series: 'vllm_server_diagnosis_time_seconds{instance="chat-0", vllm_workload_name="chat", k8s_node_name="gpu-7", error_type="device", vllm_failure_cause="ecc_error", vllm_failure_action="host", vllm_failure_role="origin", vllm_advice="Drain the node.", vllm_process_name="EngineCore"}', values: 0x30}
      - {series: 'vllm_server_last_failure_time_seconds{instance="chat-0", vllm_workload_name="chat", k8s_node_name="gpu-7", error_type="device", vllm_failure_cause="device_disappeared", vllm_failure_action="host", vllm_failure_role="origin"}', values: _x2 120x28}
      - {series: 'vllm_server_diagnosis_time_seconds{instance="chat-0", vllm_workload_name="chat", k8s_node_name="gpu-7", error_type="device", vllm_failure_cause="device_disappeared", vllm_failure_action="host", vllm_failure_role="origin", vllm_advice="Reboot it."}', values: _x2 120x28}
      - {series: 'vllm_condition_active{instance="chat-0", vllm_workload_name="chat", k8s_node_name="gpu-7", vllm_condition_name="crash_loop"}', values: 0x2 1x27}
      - {series: 'vllm_server_status{instance="chat-0", vllm_workload_name="chat", k8s_node_name="gpu-7", vllm_server_state="failed"}', values: 1x30}
      - {series: 'vllm_server_last_failure_time_seconds{instance="embed-0", vllm_workload_name="embed", k8s_node_name="gpu-7", error_type="device", vllm_failure_cause="launch_failure", vllm_failure_action="restart", vllm_failure_role="origin"}', values: _x1 60x29}
      - {series: 'vllm_server_diagnosis_time_seconds{instance="embed-0", vllm_workload_name="embed", k8s_node_name="gpu-7", error_type="device", vllm_failure_cause="launch_failure", vllm_failure_action="restart", vllm_failure_role="origin", vllm_advice="Restart."}', values: _x1 60x29}
      - {series: 'vllm_condition_active{instance="code-0", vllm_workload_name="code", k8s_node_name="gpu-7", vllm_condition_name="stalled"}', values: 0 1x29}
    alert_rule_test:
      - alertname: VLLMNodeFault
        eval_time: 5m
        exp_alerts:
          - exp_labels: {vllm_problem: node_fault, severity: critical, k8s_node_name: gpu-7, vllm_failure_action: host}
            exp_annotations:
              summary: Node gpu-7 has a fault that hit 3 vLLM server(s)
              cause: "ecc_error: the node needs repair or clearing"
              culprit: "chat-0 on gpu-7, in EngineCore."
              advice: Drain the node.
              description: chat-0 on gpu-7, code-0 on gpu-7, embed-0 on gpu-7
              runbook_url: https://github.com/otelcol-vllm/otelcol-vllm/blob/main/docs/runbook.md#ecc_error
    promql_expr_test:
      - expr: count by (alertname) (max_over_time(ALERTS[1h]))
        eval_time: 30m
        exp_samples: [{labels: '{alertname="VLLMNodeFault"}', value: 1}]

  - name: a bad flag on a bad node is not the node's fault
    interval: 1m
    input_series:
      - {series: 'vllm_server_last_failure_time_seconds{instance="chat-0", vllm_workload_name="chat", k8s_node_name="gpu-7", error_type="device", vllm_failure_cause="ecc_error", vllm_failure_action="host", vllm_failure_role="origin"}', values: 0x5}
      - {series: 'vllm_server_last_failure_time_seconds{instance="typo-0", vllm_workload_name="typo", k8s_node_name="gpu-7", error_type="invalid_config", vllm_failure_cause="unknown_flag", vllm_failure_action="change", vllm_failure_role="origin"}', values: 0x5}
    promql_expr_test:
      - expr: count by (alertname) (ALERTS)
        eval_time: 2m
        exp_samples: [{labels: '{alertname="VLLMNodeFault"}', value: 1}, {labels: '{alertname="VLLMServerFailed"}', value: 1}]

  - name: a fault on three nodes is the workload's
    interval: 1m
    input_series:
      - {series: 'vllm_server_last_failure_time_seconds{instance="chat-0", vllm_workload_name="chat", k8s_node_name="gpu-0", error_type="device", vllm_failure_cause="driver_too_old", vllm_failure_action="host", vllm_failure_role="origin"}', values: 0x5}
      - {series: 'vllm_server_last_failure_time_seconds{instance="chat-1", vllm_workload_name="chat", k8s_node_name="gpu-1", error_type="device", vllm_failure_cause="driver_too_old", vllm_failure_action="host", vllm_failure_role="origin"}', values: 0x5}
      - {series: 'vllm_server_last_failure_time_seconds{instance="chat-2", vllm_workload_name="chat", k8s_node_name="gpu-2", error_type="device", vllm_failure_cause="driver_too_old", vllm_failure_action="host", vllm_failure_role="origin"}', values: 0x5}
    promql_expr_test:
      - expr: count by (alertname) (ALERTS)
        eval_time: 2m
        exp_samples: [{labels: '{alertname="VLLMServerFailed"}', value: 1}]

  - name: a probe loop is a crash loop, which replaces its failures even after its pods are gone
    interval: 1m
    input_series:
      - {series: 'vllm_server_last_failure_time_seconds{instance="chat-0", vllm_workload_name="chat", error_type="killed", vllm_failure_cause="liveness_probe", vllm_failure_action="unknown", vllm_failure_role="origin"}', values: 0x5}
      - {series: 'vllm_server_diagnosis_time_seconds{instance="chat-0", vllm_workload_name="chat", error_type="killed", vllm_failure_cause="liveness_probe", vllm_failure_action="unknown", vllm_failure_role="origin", vllm_advice="Give the probe more time."}', values: 0x5}
      - {series: 'vllm_condition_active{instance="chat-0", vllm_workload_name="chat", vllm_condition_name="crash_loop"}', values: 1x5}
      - {series: 'vllm_server_last_failure_time_seconds{instance="chat-1", vllm_workload_name="chat", error_type="killed", vllm_failure_cause="liveness_probe", vllm_failure_action="unknown", vllm_failure_role="origin"}', values: _x4 240x1}
    alert_rule_test:
      - alertname: VLLMCrashLoop
        eval_time: 5m
        exp_alerts:
          - exp_labels: {vllm_problem: crash_loop, severity: critical, vllm_workload_name: chat, error_type: killed, vllm_failure_cause: liveness_probe, vllm_failure_action: unknown, vllm_failure_role: origin, vllm_condition_name: crash_loop}
            exp_annotations:
              summary: chat keeps dying on 1 server(s)
              cause: liveness_probe
              culprit: "chat-0."
              advice: Give the probe more time.
              description: chat-0
              runbook_url: https://github.com/otelcol-vllm/otelcol-vllm/blob/main/docs/runbook.md#liveness_probe
    promql_expr_test:
      - expr: count by (alertname) (max_over_time(ALERTS[1h]))
        eval_time: 25m
        exp_samples: [{labels: '{alertname="VLLMCrashLoop"}', value: 1}]
      - expr: count by (alertname) (ALERTS)
        eval_time: 25m
        exp_samples: []

  - name: a witness is silent beside its origin, even one that waited ten minutes
    interval: 1m
    input_series:
      - {series: 'vllm_server_last_failure_time_seconds{instance="big-0-1", vllm_workload_name="big", vllm_group_id="a", k8s_node_name="gpu-2", error_type="out_of_memory", vllm_failure_cause="oom_while_serving", vllm_failure_action="change", vllm_failure_role="origin"}', values: 0x30}
      - {series: 'vllm_server_diagnosis_time_seconds{instance="big-0-1", vllm_workload_name="big", vllm_group_id="a", k8s_node_name="gpu-2", error_type="out_of_memory", vllm_failure_cause="oom_while_serving", vllm_failure_action="change", vllm_failure_role="origin", vllm_advice="Lower it.", vllm_process_name="Worker_PP1_TP3", vllm_rank="11"}', values: 0x30}
      - {series: 'vllm_server_last_failure_time_seconds{instance="big-0", vllm_workload_name="big", vllm_group_id="a", error_type="distributed", vllm_failure_cause="collective_timeout", vllm_failure_action="restart", vllm_failure_role="witness"}', values: _x10 600x20}
    alert_rule_test:
      - alertname: VLLMServerFailed
        eval_time: 12m
        exp_alerts:
          - exp_labels: {vllm_problem: failed, severity: warning, vllm_workload_name: big, error_type: out_of_memory, vllm_failure_cause: oom_while_serving, vllm_failure_action: change, vllm_failure_role: origin, vllm_group_id: a}
            exp_annotations:
              summary: big died on 1 server(s)
              cause: "oom_while_serving: it will fail again until a flag, the model or the image changes"
              culprit: "big-0-1 on gpu-2, in Worker_PP1_TP3 (rank 11)."
              advice: Lower it.
              description: big-0-1 on gpu-2
              runbook_url: https://github.com/otelcol-vllm/otelcol-vllm/blob/main/docs/runbook.md#oom_while_serving
    promql_expr_test:
      - expr: count by (alertname) (max_over_time(ALERTS[1h]))
        eval_time: 30m
        exp_samples: [{labels: '{alertname="VLLMServerFailed"}', value: 1}]

  - name: a witness with no origin names the silent node, and another group's origin does not hide it
    interval: 1m
    input_series:
      - {series: 'vllm_server_last_failure_time_seconds{instance="big-0-1", vllm_workload_name="big", vllm_group_id="a", k8s_node_name="gpu-2", error_type="device", vllm_failure_cause="ecc_error", vllm_failure_action="host", vllm_failure_role="origin"}', values: 0x5}
      - {series: 'vllm_server_last_failure_time_seconds{instance="big-1", vllm_workload_name="big", vllm_group_id="b", error_type="distributed", vllm_failure_cause="peer_gone", vllm_failure_action="restart", vllm_failure_role="witness"}', values: 0x5}
      - {series: 'vllm_server_diagnosis_time_seconds{instance="big-1", vllm_workload_name="big", vllm_group_id="b", error_type="distributed", vllm_failure_cause="peer_gone", vllm_failure_action="restart", vllm_failure_role="witness", vllm_advice="Read the other logs."}', values: 0x5}
      - {series: 'vllm_condition_active{instance="big-1", vllm_workload_name="big", vllm_group_id="b", vllm_condition_name="stalled"}', values: 0x5}
      - {series: 'vllm_condition_active{instance="big-1-1", vllm_workload_name="big", vllm_group_id="b", k8s_node_name="gpu-4", vllm_condition_name="stalled"}', values: 0x5}
    alert_rule_test:
      - alertname: VLLMServerFailed
        eval_time: 2m
        exp_alerts:
          - exp_labels: {vllm_problem: failed, severity: warning, vllm_workload_name: big, error_type: distributed, vllm_failure_cause: peer_gone, vllm_failure_action: restart, vllm_failure_role: witness, vllm_group_id: b}
            exp_annotations:
              summary: big died on 1 server(s)
              cause: "peer_gone: a restart may cure it"
              culprit: "big-1 only saw a peer go. Suspect big-1-1 on gpu-4, whose log has no error."
              advice: Read the other logs.
              description: big-1
              runbook_url: https://github.com/otelcol-vllm/otelcol-vllm/blob/main/docs/runbook.md#peer_gone

  - name: a head that hangs makes a page of the death of its other node
    interval: 1m
    input_series:
      - {series: 'vllm_server_last_failure_time_seconds{instance="big-0-1", vllm_workload_name="big", vllm_group_id="a", k8s_node_name="gpu-2", error_type="out_of_memory", vllm_failure_cause="oom_while_serving", vllm_failure_action="change", vllm_failure_role="origin"}', values: 0x30}
      - {series: 'vllm_server_diagnosis_time_seconds{instance="big-0-1", vllm_workload_name="big", vllm_group_id="a", k8s_node_name="gpu-2", error_type="out_of_memory", vllm_failure_cause="oom_while_serving", vllm_failure_action="change", vllm_failure_role="origin", vllm_advice="Lower it.", vllm_process_name="Worker_PP1_TP3", vllm_rank="11"}', values: 0x30}
      - {series: 'vllm_server_status{instance="big-0-1", vllm_workload_name="big", vllm_group_id="a", k8s_node_name="gpu-2", vllm_server_state="starting"}', values: 1x10}
      - {series: 'vllm_condition_active{instance="big-0", vllm_workload_name="big", vllm_group_id="a", vllm_condition_name="stalled"}', values: 0x2 1x7}
    alert_rule_test:
      - alertname: VLLMServerDown
        eval_time: 5m
        exp_alerts:
          - exp_labels: {vllm_problem: down, severity: critical, vllm_workload_name: big, error_type: out_of_memory, vllm_failure_cause: oom_while_serving, vllm_failure_action: change, vllm_failure_role: origin, vllm_group_id: a}
            exp_annotations:
              summary: big died on 1 server(s) and has not started again
              cause: "oom_while_serving: it will fail again until a flag, the model or the image changes"
              culprit: "big-0-1 on gpu-2, in Worker_PP1_TP3 (rank 11)."
              advice: Lower it.
              description: big-0-1 on gpu-2
              runbook_url: https://github.com/otelcol-vllm/otelcol-vllm/blob/main/docs/runbook.md#oom_while_serving
    promql_expr_test:
      - expr: count by (alertname) (ALERTS)
        eval_time: 5m
        exp_samples: [{labels: '{alertname="VLLMServerDown"}', value: 1}]

  - name: a rollout's alert says what changed, though another Collector read the old pod
    interval: 1m
    input_series:
      - {series: 'vllm_server_setting{instance="chat-old", vllm_workload_name="chat", vllm_setting_name="model", vllm_setting_value="m"}', values: 1x5}
      - {series: 'vllm_server_setting{instance="chat-old", vllm_workload_name="chat", vllm_setting_name="version", vllm_setting_value="0.10.2"}', values: 1x5}
      - {series: 'vllm_server_setting{instance="chat-old", vllm_workload_name="chat", vllm_setting_name="max_model_len", vllm_setting_value="8192"}', values: 1x5}
      - {series: 'vllm_server_setting{instance="chat-new", vllm_workload_name="chat", vllm_setting_name="model", vllm_setting_value="m"}', values: _x20 0x5}
      - {series: 'vllm_server_setting{instance="chat-new", vllm_workload_name="chat", vllm_setting_name="version", vllm_setting_value="0.11.0"}', values: _x20 0x5}
      - {series: 'vllm_server_setting{instance="chat-new", vllm_workload_name="chat", vllm_setting_name="max_model_len", vllm_setting_value="131072"}', values: _x20 0x5}
      - {series: 'vllm_server_setting{instance="chat-new", vllm_workload_name="chat", vllm_setting_name="max_num_seqs", vllm_setting_value="512"}', values: _x20 0x5}
      - {series: 'vllm_server_last_failure_time_seconds{instance="chat-new", vllm_workload_name="chat", error_type="kv_cache_too_small", vllm_failure_cause="context_exceeds_cache", vllm_failure_action="change", vllm_failure_role="origin"}', values: _x20 1200x5}
      - {series: 'vllm_server_diagnosis_time_seconds{instance="chat-new", vllm_workload_name="chat", error_type="kv_cache_too_small", vllm_failure_cause="context_exceeds_cache", vllm_failure_action="change", vllm_failure_role="origin", vllm_advice="Lower it."}', values: _x20 1200x5}
    alert_rule_test:
      - alertname: VLLMServerFailed
        eval_time: 22m
        exp_alerts:
          - exp_labels: {vllm_problem: failed, severity: warning, vllm_workload_name: chat, error_type: kv_cache_too_small, vllm_failure_cause: context_exceeds_cache, vllm_failure_action: change, vllm_failure_role: origin}
            exp_annotations:
              summary: chat died on 1 server(s)
              cause: "context_exceeds_cache: it will fail again until a flag, the model or the image changes"
              culprit: "chat-new. Changed: max_model_len: 8192 -> 131072; max_num_seqs: unset -> 512; version: 0.10.2 -> 0.11.0."
              advice: Lower it.
              description: chat-new
              runbook_url: https://github.com/otelcol-vllm/otelcol-vllm/blob/main/docs/runbook.md#context_exceeds_cache

  - name: a flag that was taken away is a change too
    interval: 1m
    input_series:
      - {series: 'vllm_server_setting{instance="chat-old", vllm_workload_name="chat", vllm_setting_name="model", vllm_setting_value="m"}', values: 1x5}
      - {series: 'vllm_server_setting{instance="chat-old", vllm_workload_name="chat", vllm_setting_name="max_model_len", vllm_setting_value="8192"}', values: 1x5}
      - {series: 'vllm_server_setting{instance="chat-new", vllm_workload_name="chat", vllm_setting_name="model", vllm_setting_value="m"}', values: _x20 0x5}
      - {series: 'vllm_server_last_failure_time_seconds{instance="chat-new", vllm_workload_name="chat", error_type="kv_cache_too_small", vllm_failure_cause="context_exceeds_cache", vllm_failure_action="change", vllm_failure_role="origin"}', values: _x20 1200x5}
      - {series: 'vllm_server_diagnosis_time_seconds{instance="chat-new", vllm_workload_name="chat", error_type="kv_cache_too_small", vllm_failure_cause="context_exceeds_cache", vllm_failure_action="change", vllm_failure_role="origin", vllm_advice="Lower it."}', values: _x20 1200x5}
    alert_rule_test:
      - alertname: VLLMServerFailed
        eval_time: 22m
        exp_alerts:
          - exp_labels: {vllm_problem: failed, severity: warning, vllm_workload_name: chat, error_type: kv_cache_too_small, vllm_failure_cause: context_exceeds_cache, vllm_failure_action: change, vllm_failure_role: origin}
            exp_annotations:
              summary: chat died on 1 server(s)
              cause: "context_exceeds_cache: it will fail again until a flag, the model or the image changes"
              culprit: "chat-new. Changed: max_model_len: 8192 -> unset."
              advice: Lower it.
              description: chat-new
              runbook_url: https://github.com/otelcol-vllm/otelcol-vllm/blob/main/docs/runbook.md#context_exceeds_cache

  - name: a pod or a Ray replica that was replaced is not down, nor is a Slurm job
    interval: 1m
    input_series:
      - {series: 'vllm_server_last_failure_time_seconds{instance="chat-old", vllm_workload_name="chat", error_type="out_of_memory", vllm_failure_cause="oom_while_serving", vllm_failure_action="change", vllm_failure_role="origin"}', values: 0x25}
      - {series: 'vllm_server_status{instance="chat-old", vllm_workload_name="chat", vllm_server_state="failed"}', values: 1x25}
      - {series: 'vllm_server_status{instance="chat-new", vllm_workload_name="chat", vllm_server_state="ready"}', values: 1x10}
      - {series: 'vllm_server_start_time_seconds{instance="chat-new"}', values: 30x10}
      - {series: 'vllm_server_starts_total{instance="chat-new"}', values: 1x10}
      - {series: 'vllm_server_last_failure_time_seconds{instance="replica-1", gen_ai_request_model="m", error_type="out_of_memory", vllm_failure_cause="oom_while_serving", vllm_failure_action="change", vllm_failure_role="origin"}', values: 0x25}
      - {series: 'vllm_server_status{instance="replica-1", gen_ai_request_model="m", vllm_server_state="failed"}', values: 1x25}
      - {series: 'vllm_server_status{instance="replica-2", gen_ai_request_model="m", vllm_server_state="ready"}', values: 1x10}
      - {series: 'vllm_server_start_time_seconds{instance="replica-2"}', values: 30x10}
      - {series: 'vllm_server_starts_total{instance="replica-2"}', values: 1x10}
      - {series: 'vllm_server_last_failure_time_seconds{instance="job", error_type="out_of_memory", vllm_failure_cause="oom_while_serving", vllm_failure_action="change", vllm_failure_role="origin"}', values: 0x25}
      - {series: 'vllm_server_diagnosis_time_seconds{instance="job", error_type="out_of_memory", vllm_failure_cause="oom_while_serving", vllm_failure_action="change", vllm_failure_role="origin", vllm_advice="Lower it.", slurm_job_id="48213"}', values: 0x25}
      - {series: 'vllm_server_status{instance="job", vllm_server_state="failed"}', values: 1x25}
    alert_rule_test:
      - {alertname: VLLMServerDown, eval_time: 9m}
      - {alertname: VLLMServerDown, eval_time: 20m}

  - name: an older replica, or one that restarts, replaces nothing, and the page takes the failure's place
    interval: 1m
    input_series:
      - {series: 'vllm_log_records_total{instance="chat-0"}', values: 9x10}
      - {series: 'vllm_server_last_failure_time_seconds{instance="chat-old", vllm_workload_name="chat", error_type="out_of_memory", vllm_failure_cause="oom_while_serving", vllm_failure_action="change", vllm_failure_role="origin"}', values: 0x25}
      - {series: 'vllm_server_status{instance="chat-old", vllm_workload_name="chat", vllm_server_state="failed"}', values: 1x25}
      - {series: 'vllm_server_status{instance="chat-0", vllm_workload_name="chat", vllm_server_state="ready"}', values: 1x10}
      - {series: 'vllm_server_start_time_seconds{instance="chat-0"}', values: -500x10}
      - {series: 'vllm_server_starts_total{instance="chat-0"}', values: 1x10}
      - {series: 'vllm_server_status{instance="chat-1", vllm_workload_name="chat", vllm_server_state="ready"}', values: 1x10}
      - {series: 'vllm_server_start_time_seconds{instance="chat-1"}', values: 30x10}
      - {series: 'vllm_server_starts_total{instance="chat-1"}', values: 2x10}
    promql_expr_test:
      - expr: count by (alertname) (ALERTS)
        eval_time: 5m
        exp_samples: [{labels: '{alertname="VLLMServerFailed"}', value: 1}]
      - expr: count by (alertname) (ALERTS)
        eval_time: 9m
        exp_samples: [{labels: '{alertname="VLLMServerDown"}', value: 1}]

  - name: a server in a loop is not also down
    interval: 1m
    input_series:
      - {series: 'vllm_server_last_failure_time_seconds{instance="chat-old", vllm_workload_name="chat", error_type="out_of_memory", vllm_failure_cause="oom_while_serving", vllm_failure_action="change", vllm_failure_role="origin"}', values: 0x25}
      - {series: 'vllm_server_status{instance="chat-old", vllm_workload_name="chat", vllm_server_state="failed"}', values: 1x25}
      - {series: 'vllm_condition_active{instance="chat-old", vllm_workload_name="chat", vllm_condition_name="crash_loop"}', values: 1x25}
    promql_expr_test:
      - expr: count by (alertname) (max_over_time(ALERTS[1h]))
        eval_time: 20m
        exp_samples: [{labels: '{alertname="VLLMCrashLoop"}', value: 1}]

  - name: kube-state-metrics adds how the container ended
    interval: 1m
    input_series:
      - {series: 'vllm_server_last_failure_time_seconds{instance="llm.chat-0.vllm", vllm_workload_name="chat", error_type="killed", vllm_failure_cause="container_restarted", vllm_failure_action="restart", vllm_failure_role="origin"}', values: 0x5}
      - {series: 'vllm_server_diagnosis_time_seconds{instance="llm.chat-0.vllm", vllm_workload_name="chat", error_type="killed", vllm_failure_cause="container_restarted", vllm_failure_action="restart", vllm_failure_role="origin", vllm_advice="Ask Kubernetes."}', values: 0x5}
      - {series: 'kube_pod_container_status_last_terminated_reason{namespace="llm", pod="chat-0", container="vllm", reason="OOMKilled"}', values: 1x5}
      - {series: 'kube_pod_container_status_last_terminated_exitcode{namespace="llm", pod="chat-0", container="vllm"}', values: 137x5}
    alert_rule_test:
      - alertname: VLLMServerFailed
        eval_time: 2m
        exp_alerts:
          - exp_labels: {vllm_problem: failed, severity: warning, vllm_workload_name: chat, error_type: killed, vllm_failure_cause: container_restarted, vllm_failure_action: restart, vllm_failure_role: origin}
            exp_annotations:
              summary: chat died on 1 server(s)
              cause: "container_restarted: a restart may cure it"
              culprit: "llm.chat-0.vllm. Kubernetes says OOMKilled, exit code 137."
              advice: Ask Kubernetes.
              description: llm.chat-0.vllm
              runbook_url: https://github.com/otelcol-vllm/otelcol-vllm/blob/main/docs/runbook.md#container_restarted

  - name: a condition's alert has the receiver's advice
    interval: 1m
    input_series:
      - {series: 'vllm_condition_active{instance="chat-0", vllm_workload_name="chat", vllm_condition_name="stalled"}', values: 1x5}
      - {series: 'vllm_server_diagnosis_time_seconds{instance="chat-0", vllm_workload_name="chat", vllm_condition_name="stalled", vllm_advice="Save a stack dump."}', values: 0x5}
    alert_rule_test:
      - alertname: VLLMStalled
        eval_time: 2m
        exp_alerts:
          - exp_labels: {vllm_problem: stalled, severity: critical, vllm_workload_name: chat, vllm_condition_name: stalled}
            exp_annotations:
              summary: chat has work and produces no tokens on 1 server(s)
              advice: Save a stack dump.
              description: chat-0
              runbook_url: https://github.com/otelcol-vllm/otelcol-vllm/blob/main/docs/runbook.md#stalled
