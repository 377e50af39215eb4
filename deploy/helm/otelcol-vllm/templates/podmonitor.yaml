{{- if (.Values.prometheus).enabled -}}
apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata:
  name: {{ include "otelcol-vllm.name" . }}
  namespace: {{ .Release.Namespace | quote }}
  labels:
    {{- include "otelcol-vllm.monitorLabels" . | nindent 4 }}
spec:
  selector:
    matchLabels:
      {{- include "otelcol-vllm.selector" . | nindent 6 }}
  podMetricsEndpoints:
    # The Collector's own metrics. An alert about a Collector names its node.
    - port: metrics
      interval: 15s
      relabelings:
        - {action: replace, sourceLabels: [__meta_kubernetes_pod_node_name], targetLabel: instance}
        {{- with .Values.clusterName }}
        - {action: replace, replacement: {{ quote . }}, targetLabel: k8s_cluster_name}
        {{- end }}
    {{- if include "otelcol-vllm.scrape" . }}
    - port: scrape
      interval: 15s
      # `job` and `instance` name the vLLM server.
      honorLabels: true
      relabelings:
        # These name the Collector's pod. With them, a new pod would start a second series for each server.
        - {action: labeldrop, regex: pod|namespace|container}
    {{- end }}
{{- end }}
