package syntax

import (
	"bytes"
	"slices"

	"github.com/otelcol-vllm/otelcol-vllm/internal/limit"
	"github.com/otelcol-vllm/otelcol-vllm/internal/text/pyrepr"
	"github.com/otelcol-vllm/otelcol-vllm/internal/text/scan"
)

// Launch is the way in which vLLM was started, as far as one line shows it.
type Launch uint8

// The launches.
const (
	// Serve has a port of its own, for HTTP or gRPC.
	Serve Launch = iota
	// Supervisor runs a whole server for each data-parallel rank.
	Supervisor
	// HeadlessEngines and HeadlessWorkers serve another node's API server.
	HeadlessEngines
	HeadlessWorkers
	// Batch is `vllm run-batch`, and Script a program that builds an LLM.
	Batch
	Script
	// Trainer is verl, which prints the engine's line itself and with no version.
	Trainer
)

// Launches reports whether only a new launch prints k. Its engines print their config too, and all its processes a preamble.
func (k Kind) Launches() bool { return k == Version || k == Logo || k == Args }

// NamesRun reports whether k gives a run's version or its settings.
func (k Kind) NamesRun() bool { return k == Version || k == Args || k == EngineConfig }

// launchWords has a part of each line whose kind Launches.
var launchWords = [][]byte{
	[]byte("vLLM API server version "), []byte("vLLM server version "), []byte("█"), []byte("non-default args: "),
	[]byte("Namespace("), []byte("Launching "), []byte("batch processing API version "),
}

// MayHoldLaunch is false if text has none of a launch's first lines.
func MayHoldLaunch(text []byte) bool {
	return slices.ContainsFunc(launchWords, func(word []byte) bool { return bytes.Contains(text, word) })
}

// parseLaunch reads the lines that begin a run in place of the API server's version line.
func parseLaunch(t scan.Text, m *Message) bool {
	s := &m.Startup
	switch {
	case t.HasPrefix("Launching vLLM DP Servers"):
		s.Launch = Supervisor
	// vLLM batch processing API version 0.15.1
	case t.Skip("vLLM batch processing API version "):
		s.Launch = Batch
		s.Version = version(&t)
	// Launching vLLM (v0.30.0) headless multiproc executor, with head node address ...
	case t.HasPrefix("Launching vLLM (v") && t.Contains(") headless "):
		t.SkipPast("(v")
		s.Launch = HeadlessWorkers
		s.Version = version(&t)
	// Launching 2 data parallel engine(s) in headless mode, with head node address ...
	case t.Skip("Launching ") && t.Contains(" in headless mode"):
		s.Launch = HeadlessEngines
		s.Engines, _ = t.Int()
	default:
		return false
	}
	if t.SkipPast(" head node address ") {
		s.Head = parseMeeting(t)
	}
	return m.is(Version, true)
}

// readKVRole reads the arguments' kv_transfer_config. A connector's own settings can hold further roles.
func (s *Startup) readKVRole(config scan.Text) {
	role := pyrepr.Unquote(fieldOf(pyrepr.Inside(config), "kv_role"), limit.NameBytes)
	s.Prefills = role == "kv_producer"
	s.Decodes = role == "kv_consumer"
}

func fieldOf(fields scan.Text, name string) scan.Text {
	for key, value, ok := pyrepr.Field(&fields); ok; key, value, ok = pyrepr.Field(&fields) {
		if string(key) == name {
			return value
		}
	}
	return nil
}
