# Splunk Observability Cloud. It takes metrics and spans over OTLP, but no logs, so events are not sent.
#   SPLUNK_ACCESS_TOKEN  a token with the ingest scope
#   SPLUNK_INGEST_URL    your realm's, as in https://ingest.us1.signalfx.com
receivers:
  vllm:
    include: ["${env:VLLM_LOG:-/var/log/vllm/*.log*}"]
    storage: file_storage
    temporality: delta

exporters:
  otlp_http:
    metrics_endpoint: ${env:SPLUNK_INGEST_URL}/v2/datapoint/otlp
    traces_endpoint: ${env:SPLUNK_INGEST_URL}/v2/trace/otlp
    headers:
      X-SF-Token: ${env:SPLUNK_ACCESS_TOKEN}
    # Wait out an outage of any length: on disk first, then by reading no further.
    retry_on_failure:
      max_elapsed_time: 0s
    sending_queue:
      storage: file_storage
      block_on_overflow: true

extensions:
  file_storage:
    directory: ${env:STATE_DIR:-./otelcol-vllm-state}
    create_directory: true

service:
  extensions: [file_storage]
  pipelines:
    metrics: {receivers: [vllm], exporters: [otlp_http]}
    traces: {receivers: [vllm], exporters: [otlp_http]}
