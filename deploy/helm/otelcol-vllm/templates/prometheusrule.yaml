{{- if and (.Values.prometheus).enabled (dig "rules" true (.Values.prometheus | default dict)) -}}
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: {{ include "otelcol-vllm.name" . }}
  namespace: {{ .Release.Namespace | quote }}
  labels:
    {{- include "otelcol-vllm.monitorLabels" . | nindent 4 }}
spec:
  groups:
    {{- range $file := list "files/alerts.yml" "files/kube-state-metrics.yml" }}
    {{- (include "otelcol-vllm.file" (list $ $file) | fromYaml).groups | toYaml | nindent 4 }}
    {{- end }}
{{- end }}
