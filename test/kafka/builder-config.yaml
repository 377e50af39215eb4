# A Collector for both ends of the Kafka recipe in docs/connector.md. Build it from the repository's root.
# The Kafka components are one release behind, since the receiver's v0.166.0 cannot be downloaded everywhere.
dist:
  name: otelcol-vllm-kafka
  description: OpenTelemetry Collector with the vLLM connector and Kafka
  version: 0.2.0
  output_path: ./_build/kafka

receivers:
  - gomod: github.com/open-telemetry/opentelemetry-collector-contrib/receiver/filelogreceiver v0.166.0
  - gomod: github.com/open-telemetry/opentelemetry-collector-contrib/receiver/kafkareceiver v0.165.0

connectors:
  - gomod: github.com/otelcol-vllm/otelcol-vllm v0.2.0
    import: github.com/otelcol-vllm/otelcol-vllm/connector/vllmconnector
    path: .

exporters:
  - gomod: go.opentelemetry.io/collector/exporter/otlpexporter v0.166.0
  - gomod: github.com/open-telemetry/opentelemetry-collector-contrib/exporter/kafkaexporter v0.165.0

extensions:
  - gomod: github.com/open-telemetry/opentelemetry-collector-contrib/extension/storage/filestorage v0.166.0

providers:
  - gomod: go.opentelemetry.io/collector/confmap/provider/envprovider v1.72.0
  - gomod: go.opentelemetry.io/collector/confmap/provider/fileprovider v1.72.0
  - gomod: go.opentelemetry.io/collector/confmap/provider/yamlprovider v1.72.0
