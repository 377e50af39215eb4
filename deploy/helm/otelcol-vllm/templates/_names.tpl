{{- define "otelcol-vllm.name" -}}
{{- $name := ternary .Release.Name (printf "%s-%s" .Release.Name .Chart.Name) (contains .Chart.Name .Release.Name) -}}
{{ $name | trunc 63 | trimSuffix "-" }}
{{- end }}

{{- define "otelcol-vllm.selector" -}}
app.kubernetes.io/name: {{ .Chart.Name }}
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end }}

{{- define "otelcol-vllm.labels" -}}
{{ include "otelcol-vllm.selector" . }}
app.kubernetes.io/version: {{ .Chart.AppVersion | quote }}
{{- end }}

{{- define "otelcol-vllm.monitorLabels" -}}
{{ mustMergeOverwrite (include "otelcol-vllm.labels" . | fromYaml) (.Values.prometheus.labels | default dict) | toYaml }}
{{- end }}

{{/* Two releases on a node must not share a database. */}}
{{- define "otelcol-vllm.stateDir" -}}
{{ .Values.stateDir }}/{{ .Release.Namespace }}_{{ .Release.Name }}
{{- end }}

{{/*
`helm upgrade --reuse-values` leaves out the defaults of values that the installed chart lacked,
so the templates take an absent value for its default.
*/}}

{{/* Empty for the namespace's default account. */}}
{{- define "otelcol-vllm.serviceAccount" -}}
{{- $account := .Values.serviceAccount | default dict -}}
{{- if $account.name -}}
{{ $account.name }}
{{- else if $account.create -}}
{{ include "otelcol-vllm.name" . }}
{{- end -}}
{{- end }}

{{/* Empty unless Ray's logs are read. */}}
{{- define "otelcol-vllm.kubeletPodDir" -}}
{{- $ray := .Values.kubeRay | default dict -}}
{{- if $ray.enabled -}}
{{ $ray.kubeletPodDir | default "/var/lib/kubelet/pods" }}
{{- end -}}
{{- end }}

{{/* The port that serves the vLLM metrics. Empty unless Prometheus scrapes them. */}}
{{- define "otelcol-vllm.scrape" -}}
{{- if and (.Values.prometheus).enabled (dig "scrape" true (.Values.prometheus | default dict)) -}}
{{ .Values.ports.scrape | default 9464 }}
{{- end -}}
{{- end }}

{{/* Takes the chart's context and the name of a file, and gives its text with the user's runbook address. */}}
{{- define "otelcol-vllm.file" -}}
{{- $chart := first . -}}
{{- $shipped := "https://github.com/otelcol-vllm/otelcol-vllm/blob/main/docs/runbook.md" -}}
{{ $chart.Files.Get (last .) | replace $shipped ($chart.Values.prometheus.runbookURL | default $shipped) }}
{{- end }}
