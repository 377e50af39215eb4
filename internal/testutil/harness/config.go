package harness

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
)

// Map is a piece of Collector configuration.
type Map = map[string]any

// Signals names the three kinds of pipeline.
var Signals = []string{"metrics", "traces", "logs"}

// Config is a Collector's configuration. Its own metrics are off, so that it
// opens no port.
type Config struct {
	Receivers, Connectors, Exporters, Extensions Map
	// Pipelines defaults to one for each signal, from every receiver to every exporter.
	Pipelines Map
}

// ReceiverConfig sends all three signals from a vllm receiver to an OTLP endpoint.
func ReceiverConfig(options Map, endpoint string) *Config {
	return &Config{Receivers: Map{"vllm": options}, Exporters: Map{"otlp_grpc": Exporter(endpoint)}}
}

// Exporter configures otlp_grpc without a queue: what it has accepted has arrived.
func Exporter(endpoint string) Map {
	return Map{
		"endpoint":      endpoint,
		"tls":           Map{"insecure": true},
		"compression":   "none",
		"timeout":       "1m",
		"sending_queue": Map{"enabled": false},
	}
}

// Pipeline joins one receiver to one exporter.
func Pipeline(receiver, exporter string) Map {
	return Map{"receivers": []string{receiver}, "exporters": []string{exporter}}
}

// WithStorage keeps the vllm receiver's state in dir.
func (c *Config) WithStorage(dir string) *Config {
	c.Extensions = Map{"file_storage": Map{"directory": dir, "create_directory": true}}
	c.Receivers["vllm"].(Map)["storage"] = "file_storage"
	return c
}

// Start runs the Collector at binary, with any further command-line flags.
func (c *Config) Start(binary string, flags ...string) (*Process, error) {
	pipelines := c.Pipelines
	if pipelines == nil {
		pipelines = Map{}
		for _, signal := range Signals {
			pipelines[signal] = Map{"receivers": names(c.Receivers), "exporters": names(c.Exporters)}
		}
	}
	text, err := json.Marshal(Map{
		"receivers": c.Receivers, "connectors": c.Connectors, "exporters": c.Exporters, "extensions": c.Extensions,
		"service": Map{
			"extensions": names(c.Extensions),
			"pipelines":  pipelines,
			"telemetry": Map{
				"metrics": Map{"level": "none"},
				"logs":    Map{"encoding": "json", "disable_stacktrace": true},
			},
		},
	})
	if err != nil {
		return nil, err
	}
	// The Collector would take a single $ for the start of a variable.
	literal := strings.ReplaceAll(string(text), "$", "$$")
	return Start(binary, append([]string{"--config", "yaml:" + literal}, flags...)...)
}

func names(components Map) []string { return slices.Sorted(maps.Keys(components)) }

// Problem is a warning or an error in a Collector's own log.
type Problem struct {
	Level   string `json:"level"`
	Message string `json:"msg"`
	Error   string `json:"error"`
}

// Problems picks the warnings and errors from a Collector's output.
func Problems(output string) []Problem {
	var problems []Problem
	for line := range strings.Lines(output) {
		var p Problem
		if json.Unmarshal([]byte(line), &p) == nil && p.Level != "info" && p.Level != "debug" {
			problems = append(problems, p)
		}
	}
	return problems
}

// SendAll adds to the receiver's options that every line of a backlog counts, and every request gets a span.
func SendAll(options Map) Map {
	options = maps.Clone(options)
	requests := Map{"spans": "all"}
	if own, ok := options["requests"].(Map); ok {
		maps.Copy(requests, own)
	}
	options["requests"] = requests
	options["start_at"] = "beginning"
	return options
}
