package vllmconnector

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/cespare/xxhash/v2"
	"go.opentelemetry.io/collector/pdata/pcommon"

	"github.com/otelcol-vllm/otelcol-vllm/internal/files/tail"
	"github.com/otelcol-vllm/otelcol-vllm/internal/identity"
)

// The resource attributes that say who wrote a log.
const (
	serviceName   = "service.name"
	instanceID    = "service.instance.id"
	hostName      = "host.name"
	processID     = "process.pid"
	containerName = "container.name"
	containerID   = "container.id"
	clusterName   = "k8s.cluster.name"
	podNamespace  = "k8s.namespace.name"
	podName       = "k8s.pod.name"
	podUID        = "k8s.pod.uid"
	podIP         = "k8s.pod.ip"
	podContainer  = "k8s.container.name"
	restartCount  = "k8s.container.restart_count"
)

// perRun are the resource attributes that change while a pod's server stays the same.
var perRun = []string{restartCount, containerID, processID}

// resourceKey is equal for resources that differ in nothing but the run. Its hash is part of some instance ids.
func resourceKey(resource pcommon.Map) string {
	changing := []string{restartCount}
	if str(resource, podName) != "" {
		changing = perRun
	}
	var pairs []string
	for key, value := range resource.All() {
		if !slices.Contains(changing, key) {
			pairs = append(pairs, strconv.Quote(key)+strconv.Quote(value.AsString()))
		}
	}
	slices.Sort(pairs)
	return strings.Join(pairs, "") + " "
}

// podOf returns what the kubelet's path says, and the container's restart count.
func podOf(from origin) (pod tail.Pod, restarts int, ok bool) {
	if from.Path == "" {
		return pod, 0, false
	}
	file, restarts := tail.Identify(from.Path)
	pod, ok = file.Pod()
	return pod, restarts, ok
}

// containerOf returns a pod's restart count plus one, or 0 if the record does not say.
func containerOf(resource pcommon.Map, from origin) int {
	if restarts, err := strconv.Atoi(str(resource, restartCount)); err == nil {
		return max(0, restarts+1)
	}
	if _, restarts, ok := podOf(from); ok {
		return restarts + 1
	}
	return 0
}

func identityOf(resource pcommon.Map, from origin) identity.Identity {
	pod, _, _ := podOf(from)
	id := identity.Identity{
		Inherited: resource.AsRaw(), Host: from.Host,
		Namespace: pod.Namespace, Pod: pod.Name, PodUID: pod.UID, Container: pod.Container,
	}
	file, _ := tail.Identify(from.Path)
	if container, ok := file.Docker(); ok {
		id.ContainerID = container
	}
	if name := cmp.Or(str(resource, podName), pod.Name); name != "" {
		namespace := cmp.Or(str(resource, podNamespace), pod.Namespace)
		container := cmp.Or(str(resource, podContainer), pod.Container)
		id.InstanceID = join(".", namespace, name, container)
		for _, key := range perRun {
			delete(id.Inherited, key)
		}
	} else {
		id.InstanceID = nameOutsidePod(resource, from)
	}
	id.InstanceID = cmp.Or(str(resource, instanceID), id.InstanceID)
	return id
}

func nameOutsidePod(resource pcommon.Map, from origin) string {
	host := str(resource, hostName)
	container := cmp.Or(str(resource, containerName), str(resource, containerID))
	name := join(":", host, container, from.String())
	others := resource.Len()
	if host != "" {
		others--
	}
	if others == 0 && name != "" {
		return name
	}
	// Two resources that differ in anything else are two servers, and need two names.
	return join(":", name, fmt.Sprintf("%016x", xxhash.Sum64String(resourceKey(resource))))
}
