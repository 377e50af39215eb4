package vllmconnector

import (
	"slices"

	"go.opentelemetry.io/collector/pdata/pcommon"
)

// A processor such as k8s_attributes adds nothing until it has heard of a pod, so
// one writer's records can come with several resources. This file says when they are one's.

var (
	// naming are the attributes that tell writers apart. The rest only describe one.
	naming = []string{podName, podUID, podIP, podContainer, podNamespace, containerID, containerName, processID, hostName, instanceID, serviceName}
	// unique are those that show two resources to be about the same thing, whatever else one of them lacks.
	unique = []string{podName, podIP, containerID, instanceID}
)

// description is what is known of a writer, as text.
type description struct {
	origin origin
	attrs  map[string]string
}

func describe(resource pcommon.Map, from origin) description {
	d := description{origin: from.withoutRotation(), attrs: map[string]string{}}
	if pod, _, ok := podOf(from); ok {
		d.attrs[podName] = pod.Name
		d.attrs[podUID] = pod.UID
	}
	for key, value := range resource.All() {
		if text := value.AsString(); text != "" && key != restartCount {
			d.attrs[key] = text
		}
	}
	return d
}

func (d description) isPod() bool { return d.attrs[podName] != "" || d.attrs[podUID] != "" }

// sameWriter reports whether the two describe one writer.
func sameWriter(a, b description) bool {
	if a.origin != b.origin {
		return false
	}
	differ := func(key string) bool { return contradict(a, b, key) }
	agree := func(key string) bool { return a.attrs[key] != "" && a.attrs[key] == b.attrs[key] }
	onlyOneHas := func(key string) bool { return (a.attrs[key] == "") != (b.attrs[key] == "") }
	if slices.ContainsFunc(naming, differ) {
		return false
	}
	sameFile := a.origin.Path != ""
	// A pod's other containers have its name, uid and address too.
	if onlyOneHas(podContainer) && !sameFile && !agree(containerID) {
		return false
	}
	if agree(podUID) { // a pod's labels can change
		return true
	}
	for key := range a.attrs {
		if differ(key) {
			return false
		}
	}
	if sameFile || slices.ContainsFunc(unique, agree) {
		return true
	}
	if slices.ContainsFunc(naming, onlyOneHas) {
		return false
	}
	return hasKeysOf(a, b) || hasKeysOf(b, a)
}

// contradict reports whether both have an attribute, with values that one writer cannot have.
func contradict(a, b description, key string) bool {
	first, second := a.attrs[key], b.attrs[key]
	if first == "" || second == "" || first == second {
		return false
	}
	inPod := a.isPod() || b.isPod()
	return !inPod || !slices.Contains(perRun, key)
}

func hasKeysOf(a, b description) bool {
	for key := range b.attrs {
		if a.attrs[key] == "" {
			return false
		}
	}
	return true
}
