# Needs no back end: prints events and spans, and serves metrics at http://localhost:9464/metrics.
# This is the config.yaml of the archives and the image.
#   VLLM_LOG      the log to follow, or a pattern; vllm*.log* in the current directory by default
#   METRICS_HOST  the address to serve on, for a Prometheus on another machine
receivers:
  vllm:
    include: ["${env:VLLM_LOG:-vllm*.log*}"]
    storage: file_storage

exporters:
  debug:
    verbosity: normal
    use_internal_logger: false
  prometheus:
    endpoint: ${env:METRICS_HOST:-localhost}:${env:METRICS_PORT:-9464}
    without_scope_info: true
    resource_constant_labels: # for the dashboard and the alerts
      included: [host.name, container.name, k8s.cluster.name, k8s.container.name, k8s.namespace.name, k8s.node.name, k8s.pod.name, k8s.pod.uid, vllm.workload.name]
    metric_expiration: 1m # so that a dead engine's last load does not linger

extensions:
  file_storage:
    directory: ${env:STATE_DIR:-./otelcol-vllm-state}
    create_directory: true

service:
  extensions: [file_storage]
  pipelines:
    metrics: {receivers: [vllm], exporters: [prometheus]}
    traces: {receivers: [vllm], exporters: [debug]}
    logs: {receivers: [vllm], exporters: [debug]}
