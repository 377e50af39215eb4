# Metrics by Prometheus remote write, as Mimir, Thanos and VictoriaMetrics take them.
#   REMOTE_WRITE_URL  by default that of a local Prometheus, started with --web.enable-remote-write-receiver
receivers:
  vllm:
    include: ["${env:VLLM_LOG:-/var/log/vllm/*.log*}"]
    storage: file_storage

exporters:
  prometheus_remote_write:
    http:
      endpoint: ${env:REMOTE_WRITE_URL:-http://localhost:9090/api/v1/write}
    disable_scope_info: true
    resource_constant_labels: # for the dashboard and the alerts
      included: [host.name, container.name, k8s.cluster.name, k8s.container.name, k8s.namespace.name, k8s.node.name, k8s.pod.name, k8s.pod.uid, vllm.workload.name]
    # Wait out an outage by reading no further. This exporter's queue is in memory, and would lose samples.
    remote_write_queue: {enabled: false}
    max_batch_request_parallelism: 1 # Prometheus refuses samples that overtake each other
    retry_on_failure:
      max_elapsed_time: 0s

extensions:
  file_storage:
    directory: ${env:STATE_DIR:-./otelcol-vllm-state}
    create_directory: true

service:
  extensions: [file_storage]
  pipelines:
    metrics: {receivers: [vllm], exporters: [prometheus_remote_write]}
