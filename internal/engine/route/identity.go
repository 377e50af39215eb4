package route

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/otelcol-vllm/otelcol-vllm/internal/identity"
	"github.com/otelcol-vllm/otelcol-vllm/internal/limit"
	"github.com/otelcol-vllm/otelcol-vllm/internal/logline/envelope"
	"github.com/otelcol-vllm/otelcol-vllm/internal/text/scan"
)

// composeName is what `docker compose logs` calls a service's container: llm-1
var composeName = regexp.MustCompile(`^([a-zA-Z][\w.-]*)[-_]\d{1,3}$`)

// label takes what a wrapper says about the writer. A container that is made anew keeps its name and gets another id.
func (w *writer) label(labels *envelope.Labels) {
	changed := false
	set := func(label *string, text scan.Text) {
		if len(text) == 0 || *label == string(text) {
			return
		}
		if value := text.Copy(limit.NameBytes); value != *label {
			*label = value
			changed = true
		}
	}
	set(&w.Labels.Unit, labels.Unit)
	set(&w.Labels.Container, labels.Container)
	set(&w.Labels.ContainerID, labels.ContainerID)
	set(&w.Labels.Image, labels.Image)
	set(&w.Labels.Tag, labels.Tag)
	if changed {
		w.identify()
	}
}

// identify gives each of the writer's servers its resource anew.
func (w *writer) identify() {
	for _, in := range w.Instances {
		in.Server.Host = w.identityOf(in)
	}
}

// hasServersID reports whether the writer's id is made of the first part of its name alone.
func (w *writer) hasServersID() bool {
	if w.Member == "" {
		return true
	}
	return w.KeepsID && w.Labels.Container == ""
}

// identityOf adds what the lines say to what the front end knows, which wins.
func (w *writer) identityOf(in *instance) *identity.Identity {
	id := w.router.host
	if name := w.idName(); name != "" && !w.isNamedByFrontEnd() {
		id.InstanceID += "#" + strings.ReplaceAll(name, " ", "/")
	}
	if in.Suffix != "" {
		id.InstanceID += "#" + in.Suffix
	}
	if path, ok := strings.CutPrefix(w.Name, "pod/"); ok && id.Pod == "" {
		if strings.Count(path, "/") == 2 {
			id.Namespace, path, _ = strings.Cut(path, "/")
		}
		id.Pod, id.Container, _ = strings.Cut(path, "/")
		id.Host = ""
	}
	if parts := composeName.FindStringSubmatch(w.Name); parts != nil && w.router.log.Shared.Envelope.Prefix == nil {
		id.Service = cmp.Or(id.Service, parts[1])
	}
	id.SystemdUnit = cmp.Or(id.SystemdUnit, w.Labels.Unit)
	id.ContainerID = cmp.Or(id.ContainerID, w.Labels.ContainerID)
	id.ContainerImage = cmp.Or(id.ContainerImage, w.Labels.Image)
	id.ContainerName = cmp.Or(id.ContainerName, w.Labels.Container)
	if id.ContainerName == "" && !isContainerID(w.Labels.Tag, id.ContainerID) {
		id.ContainerName = w.Labels.Tag
	}
	id.LoggedJob = in.Job
	if in.Requeued {
		id.SlurmJobID = cmp.Or(id.SlurmJobID, in.Job.ID)
	}
	return &id
}

// isNamedByFrontEnd is false for a further member, such as a user's second unit, which a front end does not tell apart.
func (w *writer) isNamedByFrontEnd() bool {
	if !w.router.host.OneWriter {
		return false
	}
	return w.hasServersID() || w.Labels.Container != ""
}

func (w *writer) idName() string {
	switch {
	case w.hasServersID():
		return w.Name
	case w.Labels.Container != "":
		return w.Labels.Container
	}
	return strings.TrimSpace(w.fullName())
}

// isContainerID reports whether a tag is only the start of the container's id, which may not be known.
func isContainerID(tag, id string) bool {
	const shortID = 12
	if id != "" {
		return strings.HasPrefix(id, tag)
	}
	return len(tag) >= shortID && strings.Trim(tag, "0123456789abcdef") == ""
}
