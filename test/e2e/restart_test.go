package e2e

import (
	"os"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/otelcol-vllm/otelcol-vllm/internal/testutil/fakelog"
	"github.com/otelcol-vllm/otelcol-vllm/internal/testutil/harness"
)

// While the Collector is down, a half-written line is completed, the file is
// rotated, and a request that began before the stop ends.
func TestRestartWithStorageGoesOnWhereItStopped(t *testing.T) {
	t.Parallel()
	b := newBackend(t)
	log := newLiveLog(t, podLog, fakelog.CRI(fakelog.RuntimePiece), 70*time.Second)
	log.Start(model, time.Second)
	log.Access("POST", "/v1/completions", 200)
	log.Received("chatcmpl-a", "hello")
	log.Access("POST", "/v1/completions", 200)
	written := log.wrap.Bytes(log.Take())
	cut := len(written) - 20
	log.write(written[:cut])

	config := harness.ReceiverConfig(harness.SendAll(log.options()), b.Address()).WithStorage(t.TempDir())
	start(t, config, harness.CaughtUp).stop()
	assert.Empty(t, b.received().SpansOf("chatcmpl-a"), "an open request is saved, not flushed")
	assert.InDelta(t, 1, b.received().Total("vllm.http.requests"), 0)

	log.write(written[cut:])
	require.NoError(t, os.Rename(log.path, log.path+".20260314-092653"))
	log.Wait(12345*time.Millisecond).Generated("chatcmpl-a", "hi")
	log.Access("POST", "/v1/completions", 200)
	log.flush()
	start(t, config, harness.CaughtUp).stop()

	got := b.received()
	spans := got.SpansOf("chatcmpl-a")
	require.Len(t, spans, 1)
	assert.Equal(t, "exact", spans[0].Attrs["vllm.request.timing"])
	assert.Equal(t, 12345*time.Millisecond, spans[0].Duration())
	assert.Equal(t, "chat "+model, spans[0].Name, "the model is remembered")
	assert.Equal(t, "0.10.2", spans[0].Resource["service.version"])
	assert.Len(t, got.EventsOf("vllm.server.ready"), 1)
	assert.Len(t, got.EventsOf("vllm.http.request"), 3)
	assert.InDelta(t, 3, got.Total("vllm.http.requests"), 0)

	starts := map[time.Time]bool{}
	for _, p := range got.Points {
		if p.Name == "vllm.http.requests" {
			starts[p.Start] = true
		}
	}
	assert.Len(t, starts, 1, "a counter keeps its start time")
}

func TestShutdownWithoutStorageFlushesOpenRequests(t *testing.T) {
	t.Parallel()
	b := newBackend(t)
	log := newLiveLog(t, "vllm.log", fakelog.Plain, 50*time.Second)
	log.Start(model, time.Second)
	log.Received("chatcmpl-a", "hello")
	log.flush()
	start(t, harness.ReceiverConfig(harness.SendAll(log.options()), b.Address()), harness.CaughtUp).stop()

	spans := b.received().SpansOf("chatcmpl-a")
	require.Len(t, spans, 1)
	assert.Equal(t, "start_only", spans[0].Attrs["vllm.request.timing"])
	assert.False(t, spans[0].Failed)
}

func TestBackEndThatIsDownAtFirstMissesNothing(t *testing.T) {
	t.Parallel()
	b := newBackend(t)
	b.Close()
	log := newLiveLog(t, "vllm.log", fakelog.Plain, 50*time.Second)
	log.Start(model, time.Second)
	log.Received("chatcmpl-a", "hello")
	log.Generated("chatcmpl-a", "hi")
	log.flush()
	config := harness.ReceiverConfig(harness.SendAll(log.options()), b.Address())
	// With no queue and no retry in the exporter, the file is the only buffer.
	config.Exporters["otlp_grpc"].(harness.Map)["retry_on_failure"] = harness.Map{"enabled": false}
	c := start(t, config, "Exporting failed")

	require.NoError(t, b.Open())
	b.await(func(c *assert.CollectT, got *harness.Store) {
		assert.NotEmpty(c, got.SpansOf("chatcmpl-a"))
		assert.NotEmpty(c, got.EventsOf("vllm.request.ended"))
		assert.InDelta(c, 1, got.Total("vllm.request.count"), 0)
	})
	c.stop()
	assert.Len(t, b.received().SpansOf("chatcmpl-a"), 1)
	assert.Len(t, b.received().EventsOf("vllm.server.ready"), 1)
}
