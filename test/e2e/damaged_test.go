package e2e

import (
	"context"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/otelcol-vllm/otelcol-vllm/internal/testutil/fakelog"
	"github.com/otelcol-vllm/otelcol-vllm/internal/testutil/harness"
)

func TestADamagedStorageFileIsAnErrorThatNamesIt(t *testing.T) {
	t.Parallel()
	headers := 2 * os.Getpagesize()
	log := newLiveLog(t, "vllm.log", fakelog.Plain, 50*time.Second)
	log.Start(model, time.Second)
	log.flush()
	storage := t.TempDir()
	config := harness.ReceiverConfig(log.options(), newBackend(t).Address()).WithStorage(storage)
	config.Receivers = harness.Map{"vllm/gpu:0": config.Receivers["vllm"]}
	start(t, config, harness.CaughtUp).stop()
	path := filepath.Join(storage, "receiver_vllm_gpu~003A0")
	sound, err := os.ReadFile(path)
	require.NoError(t, err)

	for name, damaged := range map[string][]byte{
		"cut":                  sound[:headers],
		"zeroed":               make([]byte, len(sound)),
		"zeroed after a start": append(sound[:headers:headers], make([]byte, len(sound)-headers)...),
	} {
		require.NoError(t, os.WriteFile(path, damaged, 0o600))
		failed := start(t, config, "move it away")
		ctx, cancel := context.WithTimeout(t.Context(), patience)
		require.Error(t, failed.Wait(ctx), name)
		cancel()
		assert.Contains(t, failed.Output(), "the storage file "+path+" is damaged", name)
		assert.NotContains(t, failed.Output(), "goroutine ", name)
	}
	require.NoError(t, os.Remove(path))
	start(t, config, harness.CaughtUp).stop()
}

func TestAStorageFileThatAnotherCollectorHoldsIsAnErrorThatSaysSo(t *testing.T) {
	t.Parallel()
	log := newLiveLog(t, "vllm.log", fakelog.Plain, 50*time.Second)
	log.Start(model, time.Second)
	log.flush()
	storage := t.TempDir()
	config := harness.ReceiverConfig(log.options(), newBackend(t).Address()).WithStorage(storage)
	defer start(t, config, harness.CaughtUp).stop()

	second := start(t, config, "stop the other Collector")
	assert.Contains(t, second.Output(), "another process holds its file "+filepath.Join(storage, "receiver_vllm_"))
}
