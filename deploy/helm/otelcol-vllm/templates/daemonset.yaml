{{- $kubeletPodDir := include "otelcol-vllm.kubeletPodDir" . -}}
apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: {{ include "otelcol-vllm.name" . }}
  namespace: {{ .Release.Namespace | quote }}
  labels:
    {{- include "otelcol-vllm.labels" . | nindent 4 }}
spec:
  selector:
    matchLabels:
      {{- include "otelcol-vllm.selector" . | nindent 6 }}
  updateStrategy:
    # No surge: the old pod holds the lock on the node's state.
    rollingUpdate: {maxSurge: 0, maxUnavailable: 10%}
  template:
    metadata:
      labels:
        {{- include "otelcol-vllm.labels" . | nindent 8 }}
      annotations:
        {{- $own := dict "checksum/config" (include "otelcol-vllm.config" . | sha256sum) "prometheus.io/scrape" "true" "prometheus.io/port" (toString .Values.ports.metrics) }}
        {{- mustMergeOverwrite $own .Values.podAnnotations | toYaml | nindent 8 }}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      {{- with include "otelcol-vllm.serviceAccount" . }}
      serviceAccountName: {{ quote . }}
      {{- end }}
      {{- if $kubeletPodDir }}
      # A Ray worker's id holds this name, which must outlast the pod.
      hostname: {{ .Chart.Name }}
      {{- end }}
      securityContext:
        # The kubelet's logs belong to root. Their owner needs no capability to read them.
        {{- $pod := dict "runAsUser" 0 "runAsGroup" 0 "seccompProfile" (dict "type" "RuntimeDefault") }}
        {{- mustMergeOverwrite $pod (.Values.podSecurityContext | default dict) | toYaml | nindent 8 }}
      containers:
        - name: {{ .Chart.Name }}
          image: {{ printf "%s:%s" .Values.image.repository (.Values.image.tag | default .Chart.AppVersion) | quote }}
          imagePullPolicy: {{ .Values.image.pullPolicy }}
          args: [--config=/etc/otelcol-vllm/config.yaml]
          env:
            - name: NODE_NAME
              valueFrom: {fieldRef: {fieldPath: spec.nodeName}}
            - name: POD_IP
              valueFrom: {fieldRef: {fieldPath: status.podIP}}
            - name: GOMEMLIMIT
              value: {{ .Values.goMemLimit }}
          {{- with .Values.envFrom }}
          envFrom:
            {{- toYaml . | nindent 12 }}
          {{- end }}
          ports:
            - {name: health, containerPort: {{ .Values.ports.health }}}
            - {name: metrics, containerPort: {{ .Values.ports.metrics }}}
            {{- with include "otelcol-vllm.scrape" . }}
            - {name: scrape, containerPort: {{ . }}}
            {{- end }}
          startupProbe:
            httpGet: {path: /, port: health}
            periodSeconds: 2
            failureThreshold: 60
          readinessProbe:
            httpGet: {path: /, port: health}
          livenessProbe:
            httpGet: {path: /, port: health}
            timeoutSeconds: 5
          resources:
            {{- toYaml .Values.resources | nindent 12 }}
          securityContext:
            {{- $container := dict "allowPrivilegeEscalation" false "readOnlyRootFilesystem" true "capabilities" (dict "drop" (list "ALL")) }}
            {{- mustMergeOverwrite $container (.Values.securityContext | default dict) | toYaml | nindent 12 }}
          volumeMounts:
            - {name: config, mountPath: /etc/otelcol-vllm, readOnly: true}
            - {name: pod-logs, mountPath: {{ quote .Values.podLogDir }}, readOnly: true}
            - {name: state, mountPath: {{ include "otelcol-vllm.stateDir" . | quote }}}
            {{- with $kubeletPodDir }}
            # With propagation, this mount does not keep other pods' volumes from being unmounted.
            - {name: kubelet-pods, mountPath: {{ quote . }}, readOnly: true, mountPropagation: HostToContainer}
            {{- end }}
            {{- with .Values.extraVolumeMounts }}
            {{- toYaml . | nindent 12 }}
            {{- end }}
      volumes:
        - name: config
          configMap: {name: {{ include "otelcol-vllm.name" . }}}
        - name: pod-logs
          hostPath: {path: {{ quote .Values.podLogDir }}, type: Directory}
        - name: state
          {{- if eq (.Values.stateVolume | default "hostPath") "emptyDir" }}
          emptyDir: {}
          {{- else }}
          hostPath: {path: {{ include "otelcol-vllm.stateDir" . | quote }}, type: DirectoryOrCreate}
          {{- end }}
        {{- with $kubeletPodDir }}
        - name: kubelet-pods
          hostPath: {path: {{ quote . }}, type: Directory}
        {{- end }}
        {{- with .Values.extraVolumes }}
        {{- toYaml . | nindent 8 }}
        {{- end }}
      {{- range $field := list "tolerations" "nodeSelector" "affinity" "priorityClassName" "imagePullSecrets" }}
      {{- with index $.Values $field }}
      {{- dict $field . | toYaml | nindent 6 }}
      {{- end }}
      {{- end }}
