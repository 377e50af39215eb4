// Package identity says which server a log is from, and where it runs.
package identity

import "time"

// Identity says where a server runs.
type Identity struct {
	// InstanceID also seeds the server's trace and span ids.
	InstanceID                        string
	Host                              string
	Namespace, Pod, PodUID, Container string
	// ContainerName, ContainerID and ContainerImage are those of a container outside Kubernetes.
	ContainerName, ContainerID, ContainerImage string
	SystemdUnit, SlurmJobID                    string
	// Service is the container's in Compose.
	Service string
	// LoggedJob stands in for SlurmJobID.
	LoggedJob LoggedJob
	// OneWriter is set if InstanceID already names the log's only writer, so that a wrapper's name for it is not added.
	OneWriter bool
	// Inherited are the attributes of the resource that the log came with. They win over ours.
	Inherited map[string]any
}

// LoggedJob is the job that Slurm's own lines named. A later run in the same file may be another job's.
type LoggedJob struct {
	ID string
	// Run is when the run began.
	Run time.Time
}

// JobOf returns the Slurm job of the run that began at a time.
func (id *Identity) JobOf(began time.Time) string {
	if id.SlurmJobID == "" && id.LoggedJob.ID != "" && id.LoggedJob.Run.Equal(began) {
		return id.LoggedJob.ID
	}
	return id.SlurmJobID
}
