package identity

import (
	"cmp"
	"regexp"
	"strings"
)

// Kubernetes makes its random suffixes and its hashes of these characters, so that they spell no word.
const generated = `[bcdfghjklmnpqrstvwxz2456789]`

// podNames are the forms that controllers give, the most telling first. Each one's group is the workload.
var podNames = []*regexp.Regexp{
	// Knative: chat-00002-deployment-7f9c6d5b8-n2xkq
	regexp.MustCompile(`^(.+)-\d{5}-deployment-\w{6,10}-\w{5}$`),
	// A Deployment or a CronJob: chat-7f9c6d5b8-n2xkq
	regexp.MustCompile(`^(.+)-(?:` + generated + `{6,10}|[0-9a-f]{6,10})-\w{5}$`),
	// KubeRay's head, whose cluster a RayService makes anew for each rollout: chat-x4kzt-head-n2xkq
	regexp.MustCompile(`^(.+?)(?:(?:-raycluster)?-` + generated + `{5})?-head(?:-` + generated + `{5})?$`),
	// A DaemonSet or a Job: chat-n2xkq
	regexp.MustCompile(`^(.+)-` + generated + `{5}$`),
	ordinal,
}

var (
	// ordinal is a StatefulSet's: chat-0
	ordinal = regexp.MustCompile(`^(.+)-\d{1,4}$`)
	// cutName is one whose hash was cut to leave room for the suffix.
	cutName = regexp.MustCompile(`^(.+?)(?:-` + generated + `{0,10})?` + generated + `{5}$`)
)

// longestPodName is that of a generated name.
const longestPodName = 63

// PodName is the pod's, whether the log's place or its resource gave it.
func (id *Identity) PodName() string { return cmp.Or(id.inherited("k8s.pod.name"), id.Pod) }

func (id *Identity) inherited(key string) string {
	value, _ := id.Inherited[key].(string)
	return value
}

// Scope is the cluster and the namespace, within which names and addresses are unique.
func (id *Identity) Scope() string {
	return id.inherited("k8s.cluster.name") + "/" + cmp.Or(id.inherited("k8s.namespace.name"), id.Namespace)
}

// Name is the pod's or the container's, which it may keep when it is made anew.
func (id *Identity) Name() string { return cmp.Or(id.PodName(), id.containerName()) }

// IsReplaceable reports whether the server is a pod or a named container, whose successor has a log of its own.
func (id *Identity) IsReplaceable() bool { return id.Name() != "" }

// Incarnation tells apart the pods or containers that have had one name.
func (id *Identity) Incarnation() string {
	return id.InstanceID + "/" + cmp.Or(id.inherited("k8s.pod.uid"), id.PodUID, id.ContainerID)
}

// Machine names what shares a loopback address with the server: its pod or its host.
func (id *Identity) Machine() string { return cmp.Or(id.PodName(), id.inherited("host.name"), id.Host) }

// PodContainer is the container's name within its pod.
func (id *Identity) PodContainer() string {
	return cmp.Or(id.inherited("k8s.container.name"), id.Container)
}

func (id *Identity) containerName() string {
	return cmp.Or(id.inherited("container.name"), id.ContainerName)
}

// Workload is what people call the thing that they deployed, or "" if nothing names it.
// The head is the host that a follower node was told to join, and is empty for any other server.
func (id *Identity) Workload(head string) string {
	if given := id.inherited("vllm.workload.name"); given != "" {
		return given
	}
	if pod := id.PodName(); pod != "" {
		return workloadOfPod(pod, head)
	}
	return cmp.Or(id.Service, id.containerName(), strings.TrimSuffix(id.SystemdUnit, ".service"))
}

func workloadOfPod(pod, head string) string {
	name := withoutSuffix(pod)
	// A LeaderWorkerSet's big-0-1 follows big-0, and a StatefulSet's qwen-3-1 follows qwen-3-0.
	if head == "" || head == name+"-0" || !ordinal.MatchString(pod) {
		return name
	}
	if parts := ordinal.FindStringSubmatch(name); parts != nil {
		return parts[1]
	}
	return name
}

func withoutSuffix(pod string) string {
	for _, form := range podNames {
		if parts := form.FindStringSubmatch(pod); parts != nil {
			return parts[1]
		}
	}
	if parts := cutName.FindStringSubmatch(pod); parts != nil && len(pod) == longestPodName {
		return parts[1]
	}
	return pod
}
