package tracker

// Attribute is one of a server's resource. Its value is empty if it is not known.
type Attribute struct{ Key, Value string }

// Resource describes the server and its present run, by the names in metadata.yaml.
func (s *Server) Resource() []Attribute {
	id := s.Host
	return []Attribute{
		{"service.name", "vllm"},
		{"service.instance.id", id.InstanceID},
		{"service.version", s.Version},
		{"host.name", id.Host},
		{"k8s.namespace.name", id.Namespace},
		{"k8s.pod.name", id.Pod},
		{"k8s.pod.uid", id.PodUID},
		{"k8s.container.name", id.Container},
		{"container.name", id.ContainerName},
		{"container.id", id.ContainerID},
		{"container.image.name", id.ContainerImage},
		{"systemd.unit.name", id.SystemdUnit},
		{"slurm.job.id", id.JobOf(s.Run.Began)},
		{"vllm.server.role", string(s.Run.Role)},
		{"vllm.workload.name", s.Workload()},
	}
}
