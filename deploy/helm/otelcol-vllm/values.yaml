# Where to send: the base URL of an OTLP/HTTP receiver, without /v1/metrics. Required, unless Prometheus scrapes.
endpoint: ""

# What to send to the endpoint. Prometheus takes metrics only. Events travel as logs.
signals: [metrics, traces, logs]

# For a cluster with the Prometheus Operator, as in kube-prometheus.
prometheus:
  # Adds a PodMonitor, and whatever is on below.
  enabled: false
  # Serves the vLLM metrics for that PodMonitor. Turn it off if `endpoint` leads to the same Prometheus.
  scrape: true
  # A PrometheusRule with the alerts, and the rules that add what kube-state-metrics knows to them.
  rules: true
  # A ConfigMap with the dashboard, for Grafana's sidecar.
  dashboard: true
  # For the PodMonitor and the PrometheusRule. kube-prometheus-stack selects by {release: ITS_RELEASE_NAME}.
  labels: {}
  # Where the alerts and the dashboard link to: the address of your copy of docs/runbook.md.
  runbookURL: ""

# Becomes k8s.cluster.name. Set it if several clusters share a back end.
clusterName: ""

# Merged over the vllm receiver's options, as in {temporality: delta}.
# Patterns under `exclude` are added to the chart's own.
receiver: {}

# Merged over the otlp_http exporter's options, as in {headers: {api-key: "${env:API_KEY}"}}.
exporter: {}

# Sources of the variables that `exporter` names, as in [{secretRef: {name: otlp}}].
envFrom: []

image:
  repository: otelcol-vllm
  # The chart's appVersion if empty.
  tag: ""
  pullPolicy: IfNotPresent
imagePullSecrets: []

# Directories on the node. Each is mounted at the same path.
podLogDir: /var/log/pods
# Holds offsets, totals and the export queue, in a subdirectory for each release.
stateDir: /var/lib/otelcol-vllm

# hostPath keeps the state in stateDir on the node. Choose emptyDir where host paths are read-only, as on
# GKE Autopilot: a pod that is replaced then reads the node's logs again, and repeats their spans and events.
stateVolume: hostPath

# Sets a damaged storage file aside at the start. Turn it off for an image without the storage_repair extension.
repairStorage: true

# Ray writes to /tmp/ray and not to the container's output. This also reads that folder, for the pods that
# have it on an emptyDir. It mounts kubeletPodDir read-only, which holds every pod's volumes, Secrets included.
kubeRay:
  enabled: false
  kubeletPodDir: /var/lib/kubelet/pods

# The Collector never calls the API server. An account is for admission rules, such as OpenShift's, and for cloud identities.
serviceAccount:
  create: false
  # If empty: the DaemonSet's name with `create`, and the namespace's default account without.
  name: ""
  annotations: {}

# Merged over the pod's: user and group 0, and the runtime's seccomp profile. As in {seLinuxOptions: {type: spc_t}}.
podSecurityContext: {}
# Merged over the container's: no capabilities, no privilege escalation, a read-only root file system.
securityContext: {}

# memory_limiter follows the memory limit by itself. Keep goMemLimit at about 60% of it.
resources:
  requests: {cpu: 50m, memory: 96Mi}
  limits: {memory: 256Mi}
goMemLimit: 160MiB

ports:
  health: 13133
  # The Collector's own metrics, for Prometheus to scrape.
  metrics: 8888
  # The vLLM metrics, with prometheus.scrape.
  scrape: 9464

tolerations:
  - {key: nvidia.com/gpu, operator: Exists}
  - {key: amd.com/gpu, operator: Exists}
  - {key: google.com/tpu, operator: Exists}
  - {key: aws.amazon.com/neuron, operator: Exists}
nodeSelector:
  kubernetes.io/os: linux
affinity: {}
priorityClassName: ""
podAnnotations: {}

# For a private CA, or for the directory into which the pod logs are symbolic links.
extraVolumes: []
extraVolumeMounts: []
