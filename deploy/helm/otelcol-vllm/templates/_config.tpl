{{/* The Collector's config, with the user's receiver and exporter options merged in. */}}
{{- define "otelcol-vllm.config" -}}
{{- $config := include "otelcol-vllm.defaults" . | fromYaml -}}
{{- $receiver := $config.receivers.vllm -}}
{{- $exclude := concat $receiver.exclude (.Values.receiver.exclude | default list) -}}
{{- $_ := mustMergeOverwrite $receiver (deepCopy .Values.receiver) (dict "exclude" $exclude) -}}
{{- with include "otelcol-vllm.kubeletPodDir" . -}}
{{- $workers := printf "%s/*/volumes/kubernetes.io~empty-dir/*/session_2*/logs/worker-*.{out,err}*" . -}}
{{- $_ := set $receiver "include" (append $receiver.include $workers) -}}
{{- end -}}
{{- with $config.exporters.otlp_http -}}
{{- $_ := mustMergeOverwrite . (deepCopy $.Values.exporter) -}}
{{- end -}}
{{ toYaml $config }}
{{- end }}

{{- define "otelcol-vllm.defaults" -}}
{{- $repair := dig "repairStorage" true .Values.AsMap -}}
{{- $scrape := include "otelcol-vllm.scrape" . -}}
{{- if not (or .Values.endpoint $scrape) -}}
{{- fail "set endpoint to the base URL of an OTLP/HTTP receiver, as in --set endpoint=http://gateway:4318, or let Prometheus scrape with --set prometheus.enabled=true" -}}
{{- end -}}
receivers:
  vllm:
    include: [{{ printf "%s/*/*/*.log*" .Values.podLogDir | quote }}]
    # By the container's name, which also covers the pods that this one replaced.
    exclude: [{{ printf "%s/*/%s/*" .Values.podLogDir .Chart.Name | quote }}]
    storage: file_storage
    resource:
      k8s.node.name: ${env:NODE_NAME}
      {{- with .Values.clusterName }}
      k8s.cluster.name: {{ quote . }}
      {{- end }}
    {{- if include "otelcol-vllm.kubeletPodDir" . }}
    # It would name the Collector's own pod.
    resource_attributes: {host.name: {enabled: false}}
    {{- end }}

processors:
  memory_limiter:
    check_interval: 1s
    limit_percentage: 85
    spike_limit_percentage: 15
  {{- if not .Values.endpoint }}
  # With nowhere to send events, the pod prints those that carry advice.
  filter/advice:
    log_conditions:
      - log.event_name != "vllm.server.failed" and log.event_name != "vllm.condition.raised" and log.event_name != "vllm.finding"
  {{- end }}

exporters:
  {{- with $scrape }}
  prometheus:
    endpoint: "[${env:POD_IP}]:{{ . }}"
    without_scope_info: true
    resource_constant_labels:
      included: [host.name, container.name, k8s.cluster.name, k8s.container.name, k8s.namespace.name, k8s.node.name, k8s.pod.name, k8s.pod.uid, vllm.workload.name]
    metric_expiration: 1m
  {{- end }}
  {{- if .Values.endpoint }}
  otlp_http:
    endpoint: {{ quote .Values.endpoint }}
    retry_on_failure:
      max_elapsed_time: 0s
    sending_queue:
      storage: file_storage
      block_on_overflow: true
      # Prometheus refuses samples that overtake each other.
      num_consumers: 1
      sizer: bytes
      queue_size: 67108864
  {{- else }}
  debug:
    verbosity: normal
    use_internal_logger: false
  {{- end }}

extensions:
  file_storage:
    directory: {{ include "otelcol-vllm.stateDir" . | quote }}
  {{- if $repair }}
  storage_repair:
    directory: {{ include "otelcol-vllm.stateDir" . | quote }}
  {{- end }}
  health_check:
    # The brackets are for IPv6, and do no harm to IPv4.
    endpoint: "[${env:POD_IP}]:{{ .Values.ports.health }}"

service:
  extensions: [file_storage, health_check{{ if $repair }}, storage_repair{{ end }}]
  pipelines:
    {{- if $scrape }}
    metrics/scrape: {receivers: [vllm], processors: [memory_limiter], exporters: [prometheus]}
    {{- end }}
    {{- if .Values.endpoint }}
    {{- range .Values.signals }}
    {{ . }}: {receivers: [vllm], processors: [memory_limiter], exporters: [otlp_http]}
    {{- end }}
    {{- else }}
    logs: {receivers: [vllm], processors: [memory_limiter, filter/advice], exporters: [debug]}
    {{- end }}
  telemetry:
    metrics:
      readers:
        - pull:
            exporter:
              prometheus:
                host: ${env:POD_IP}
                port: {{ .Values.ports.metrics }}
{{- end }}
