# For a Prometheus 3 to which the Collector sends. Start it with --web.enable-otlp-receiver.
# scrape.yml is for one that scrapes the Collector.
otlp:
  # Labels to group by. Not service.version: it is learned late, and would split each series in two.
  promote_resource_attributes:
    - container.name
    - host.name
    - k8s.cluster.name
    - k8s.container.name
    - k8s.namespace.name
    - k8s.node.name
    - k8s.pod.name
    - k8s.pod.uid
    - vllm.workload.name

storage:
  tsdb:
    # Prometheus refuses samples that are older than this: a backfill's, or what a Collector queued in an outage.
    out_of_order_time_window: 7d

rule_files: [alerts.yml]
