# Sends a finished log to Prometheus 3 at the log's own times. Stop it once it says "caught up".
# The log must be younger than Prometheus's out_of_order_time_window: see deploy/prometheus/prometheus.yml.
#   VLLM_LOG        the log, or a pattern
#   VLLM_TIMEZONE   the zone in which vLLM ran, such as UTC; found from the file's time by default
#   PROMETHEUS_URL  http://localhost:9090 by default
receivers:
  vllm:
    include: ["${env:VLLM_LOG:-vllm*.log*}"]
    timezone: ${env:VLLM_TIMEZONE:-auto}
    metric_timestamps: log
    resource:
      service.name: vllm-backfill # the label `job`, which keeps these series apart from live ones

exporters:
  otlp_http:
    endpoint: ${env:PROMETHEUS_URL:-http://localhost:9090}/api/v1/otlp
    sending_queue: {enabled: false} # so that all has been sent when the log has been read

service:
  pipelines:
    metrics: {receivers: [vllm], exporters: [otlp_http]}
  telemetry:
    metrics: {level: none} # leaves port 8888 to a Collector that is already running
