// Package origin says what a log's place shows of its server.
package origin

import (
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/otelcol-vllm/otelcol-vllm/internal/files/tail"
	"github.com/otelcol-vllm/otelcol-vllm/internal/identity"
	"github.com/otelcol-vllm/otelcol-vllm/internal/limit"
	"github.com/otelcol-vllm/otelcol-vllm/internal/text/scan"
)

var (
	// slurm-48213.out, or slurm-48600_2.out for an array's task
	slurmFile = regexp.MustCompile(`^slurm-(\d+(?:_\d+)?)\.(?:out|err)$`)
	imageID   = regexp.MustCompile(`^(?:sha256:)?[0-9a-f]{12,64}$`)
)

// Identity names the server of a log on a host.
func Identity(id tail.ID, host string) identity.Identity {
	if pod, ok := id.Pod(); ok {
		return identity.Identity{
			InstanceID: pod.Namespace + "." + pod.Name + "." + pod.Container,
			Namespace:  pod.Namespace, Pod: pod.Name, PodUID: pod.UID, Container: pod.Container,
		}
	}
	server := identity.Identity{InstanceID: host + ":" + strings.ToValidUTF8(id.Path(), "\uFFFD"), Host: host}
	if job := slurmFile.FindStringSubmatch(id.Base); job != nil {
		server.SlurmJobID = job[1]
	}
	if container, ok := id.Docker(); ok {
		server.ContainerID = container
		readDockerConfig(id.Dir, &server)
	}
	return server
}

// readDockerConfig takes three names from a file that also holds the container's keys. They stay empty if it cannot be read.
func readDockerConfig(dir string, server *identity.Identity) {
	const mostBytes = 4 << 20
	path := filepath.Join(dir, "config.v2.json")
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return
	}
	file, err := os.Open(path)
	if err != nil {
		return
	}
	defer file.Close()
	var config struct {
		ID, Name string
		Config   struct {
			Image  string
			Labels struct {
				Service string `json:"com.docker.compose.service"`
			}
		}
	}
	err = json.NewDecoder(io.LimitReader(file, mostBytes)).Decode(&config)
	if err != nil || config.ID != server.ContainerID {
		return
	}
	server.ContainerName = scan.Cap(strings.TrimPrefix(config.Name, "/"), limit.NameBytes)
	server.ContainerImage = scan.Cap(imageName(config.Config.Image), limit.NameBytes)
	server.Service = scan.Cap(config.Config.Labels.Service, limit.NameBytes)
}

// imageName leaves out the tag and the digest, and keeps a registry's port. An image that was run by its id has no name.
func imageName(reference string) string {
	if imageID.MatchString(reference) {
		return ""
	}
	name, _, _ := strings.Cut(reference, "@")
	if tag := strings.LastIndexByte(name, ':'); tag > strings.LastIndexByte(name, '/') {
		return name[:tag]
	}
	return name
}
