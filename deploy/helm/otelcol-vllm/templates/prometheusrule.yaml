{{- if and (.Values.prometheus).enabled (dig "rules" true (.Values.prometheus | default dict)) -}}
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: {{ include "otelcol-vllm.name" . }}
  namespace: {{ .Release.Namespace | quote }}
  labels:
    {{- include "otelcol-vllm.monitorLabels" . | nindent 4 }}
spec:
  {{- include "otelcol-vllm.file" (list . "files/alerts.yml") | fromYaml | toYaml | nindent 2 }}
{{- end }}
