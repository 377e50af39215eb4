{{- if and (.Values.prometheus).enabled (dig "dashboard" true (.Values.prometheus | default dict)) -}}
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ include "otelcol-vllm.name" . }}-dashboard
  namespace: {{ .Release.Namespace | quote }}
  labels:
    {{- include "otelcol-vllm.labels" . | nindent 4 }}
    grafana_dashboard: "1"
data:
  otelcol-vllm.json: |
    {{- include "otelcol-vllm.file" (list . "files/dashboard.json") | nindent 4 }}
{{- end }}
