# Optional, for a Prometheus that also has kube-state-metrics. List it in rule_files beside alerts.yml.
# An alert's `culprit` then says how Kubernetes saw the container end, such as OOMKilled, which no log shows.
#
# With several clusters, give kube-state-metrics's series the label k8s_cluster_name too.
groups:
  - name: vllm-kube-state-metrics
    rules:
      # A container that was not started again has no last state, only a present one.
      # The value is the exit code, or -1 where kube-state-metrics gives none.
      - record: container:kube_last_exit:code
        expr: |
          max by (k8s_cluster_name, namespace, pod, container, reason) (
            (kube_pod_container_status_last_terminated_reason == 1)
            * on (k8s_cluster_name, namespace, pod, container) group_left ()
            max by (k8s_cluster_name, namespace, pod, container) (kube_pod_container_status_last_terminated_exitcode)
            or on (k8s_cluster_name, namespace, pod, container) -(kube_pod_container_status_last_terminated_reason == 1)
            or on (k8s_cluster_name, namespace, pod, container) -(kube_pod_container_status_terminated_reason == 1)
          )

      - record: instance:vllm_last_exit:code
        expr: |
          max by (k8s_cluster_name, instance, reason) (label_join(container:kube_last_exit:code, "instance", ".", "namespace", "pod", "container"))
          and on (k8s_cluster_name, instance) instance:vllm_latest_failure:info
