# One use of each processor that changes telemetry on its way. Copy those that you need.
#   OTLP_ENDPOINT  an OTLP/gRPC receiver without TLS; localhost:4317 by default
receivers:
  vllm:
    include: ["${env:VLLM_LOG:-/var/log/vllm/*.log*}"]
    storage: file_storage

processors:
  # Say which environment this is.
  resource:
    attributes:
      - {key: deployment.environment.name, value: production, action: upsert}
  # Remove the request's id from each span.
  attributes:
    actions:
      - {key: gen_ai.response.id, action: delete}
  # Drop the events of single requests. Their metrics and spans stay.
  filter:
    log_conditions:
      - IsMatch(log.event_name, "^vllm[.](http[.]request|request[.])")
  # Name the team that a failure goes to.
  transform:
    log_statements:
      - set(log.attributes["team"], "models") where log.event_name == "vllm.server.failed"
      - set(log.attributes["team"], "platform") where log.attributes["vllm.failure.action"] == "host"

exporters:
  otlp_grpc:
    endpoint: ${env:OTLP_ENDPOINT:-localhost:4317}
    tls: {insecure: true}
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
    metrics: {receivers: [vllm], processors: [resource], exporters: [otlp_grpc]}
    traces: {receivers: [vllm], processors: [resource, attributes], exporters: [otlp_grpc]}
    logs: {receivers: [vllm], processors: [resource, filter, transform], exporters: [otlp_grpc]}
