# An ocb manifest for a Collector of your own. docs/install.md explains it.
dist:
  name: my-collector
  output_path: ./my-collector

receivers:
  - gomod: github.com/otelcol-vllm/otelcol-vllm v0.2.0
    import: github.com/otelcol-vllm/otelcol-vllm/receiver/vllmreceiver
    path: ../otelcol-vllm # the checkout, as seen from where you run ocb

exporters:
  - gomod: go.opentelemetry.io/collector/exporter/otlphttpexporter v0.166.0

extensions:
  - gomod: github.com/open-telemetry/opentelemetry-collector-contrib/extension/storage/filestorage v0.166.0

providers:
  - gomod: go.opentelemetry.io/collector/confmap/provider/envprovider v1.72.0
  - gomod: go.opentelemetry.io/collector/confmap/provider/fileprovider v1.72.0
  - gomod: go.opentelemetry.io/collector/confmap/provider/yamlprovider v1.72.0
