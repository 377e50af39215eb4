//go:build soak

package chaos

import (
	"context"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/otelcol-vllm/otelcol-vllm/internal/testutil/harness"
)

const collectionInterval = 500 * time.Millisecond

// collector is one installation of the Collector, through all its lives.
type collector struct {
	t            *testing.T
	binary       string
	config       *harness.Config
	process      *harness.Process
	kills, stops int
}

func newCollector(t *testing.T, dir, endpoint string) *collector {
	config := harness.ReceiverConfig(harness.SendAll(harness.Map{
		"include":             []string{filepath.Join(dir, "plain", "*.log*"), filepath.Join(dir, "pods", "*", "*", "*.log*")},
		"stats_interval":      statsInterval.String(),
		"collection_interval": collectionInterval.String(),
		"conditions":          harness.Map{"stalled": harness.Map{"for": stalledFor.String()}, "refusing": off},
		// The ledger follows secret_logged. These two depend on the traffic.
		"findings": harness.Map{"prompts_logged": off, "server_errors": off, "mostly_refused": off},
	}), endpoint).WithStorage(filepath.Join(dir, "storage"))
	exporter := config.Exporters["otlp_grpc"].(harness.Map)
	// The queue is small so that an outage soon reaches the receiver, and has one consumer so that it keeps its order.
	exporter["sending_queue"] = harness.Map{"storage": "file_storage", "block_on_overflow": true, "queue_size": 8, "num_consumers": 1}
	exporter["retry_on_failure"] = harness.Map{"initial_interval": "200ms", "max_interval": "1s", "max_elapsed_time": "0s"}

	c := &collector{t: t, binary: harness.Binary(t), config: config}
	t.Cleanup(func() {
		if c.process == nil {
			return
		}
		c.process.Kill()
		if t.Failed() {
			t.Log("the Collector's last life:\n" + c.process.Output())
		}
	})
	return c
}

func (c *collector) start() {
	var err error
	c.process, err = c.config.Start(c.binary)
	require.NoError(c.t, err)
}

func (c *collector) down() bool {
	select {
	case <-c.process.Exited():
		return true
	default:
		return false
	}
}

func (c *collector) kill() {
	require.False(c.t, c.down(), "the Collector ended by itself")
	c.process.Kill()
	c.kills++
}

// stop asks the Collector to shut down, once it has started.
func (c *collector) stop() {
	ctx, cancel := context.WithTimeout(c.t.Context(), patience)
	defer cancel()
	require.NoError(c.t, c.process.Await(ctx, harness.Ready))
	c.process.Interrupt()
	c.stops++
}

// wait allows as long as Kubernetes does by default.
func (c *collector) wait() {
	ctx, cancel := context.WithTimeout(c.t.Context(), 30*time.Second)
	defer cancel()
	require.NoError(c.t, c.process.Wait(ctx))
}

var off = harness.Map{"enabled": false}
