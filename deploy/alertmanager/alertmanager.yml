# Makes one notification of each incident that deploy/prometheus/alerts.yml reports.
# Replace the two receivers with your own. To add this to a config that you have, copy the route into its `routes`,
# and the inhibition rules into its `inhibit_rules`.
route:
  receiver: vllm-ticket
  routes:
    - matchers: [alertname =~ "VLLM.+"]
      receiver: vllm-ticket
      group_by: [alertname, k8s_cluster_name, k8s_namespace_name, vllm_workload_name, vllm_failure_cause, k8s_node_name, host_name]
      # Time for the Collectors of a server's other nodes to report.
      group_wait: 1m
      group_interval: 5m
      repeat_interval: 12h
      routes:
        - matchers: [severity = "critical"]
          receiver: vllm-page
        # A death waits to see what becomes of it. A crash loop or a server that stays down takes its place, and pages.
        - matchers: [alertname = "VLLMServerFailed"]
          group_wait: 9m

receivers:
  - name: vllm-page
    webhook_configs:
      - url: https://hooks.example.com/page
  - name: vllm-ticket
    webhook_configs:
      - url: https://hooks.example.com/ticket

# The alert rules already hold back a witness and a loop's failures. The first three rules
# do so too where the nodes of a server report to different Prometheus servers.
inhibit_rules:
  - source_matchers: [vllm_failure_role = "origin", severity = "critical"]
    target_matchers: [vllm_failure_role = "witness", vllm_group_id != ""]
    equal: [k8s_cluster_name, vllm_group_id]

  - source_matchers: [vllm_failure_role = "origin"]
    target_matchers: [vllm_failure_role = "witness", vllm_group_id != "", severity = "warning"]
    equal: [k8s_cluster_name, vllm_group_id]

  - source_matchers: [alertname = "VLLMCrashLoop"]
    target_matchers: [alertname =~ "VLLMServerFailed|VLLMServerDown"]
    equal: [k8s_cluster_name, k8s_namespace_name, vllm_workload_name, gen_ai_request_model, vllm_failure_cause]

  # While some of a workload's servers are out, requests fail and the others queue.
  - source_matchers: [alertname =~ "VLLMServerDown|VLLMCrashLoop|VLLMStalled"]
    target_matchers: [alertname =~ "VLLMServerErrors|VLLMQueueing|VLLMKVCacheSaturated|VLLMUnevenEngines", vllm_workload_name != ""]
    equal: [k8s_cluster_name, k8s_namespace_name, vllm_workload_name]
