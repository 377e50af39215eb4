package vllmreceiver

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/otelcol-vllm/otelcol-vllm/internal/metadata/names"
	"github.com/otelcol-vllm/otelcol-vllm/internal/testutil/fakelog"
	"github.com/otelcol-vllm/otelcol-vllm/internal/testutil/harness"
)

func TestAWorkloadsPastOutlastsARestart(t *testing.T) {
	t.Parallel()
	r := newRig(t).withStorage()
	log := fakelog.Log{Now: time.Now().UTC().Add(-10 * time.Minute)}
	log.Start("m", time.Second)
	log.Stop()
	r.write("ml_llm-0_old/vllm/0.log", cri.Bytes(log.Take()))
	r.readAll()

	log.Arguments = "'max_num_seqs': 512"
	for uid := range 3 {
		log.Wait(time.Minute).FailToStart("m", fakelog.OutOfMemory)
		r.write(fmt.Sprintf("ml_llm-0_%d/vllm/0.log", uid), cri.Bytes(log.Take()))
		r.start().await(func(c *assert.CollectT, got *harness.Store) {
			assert.Len(c, got.EventsOf(names.EventServerFailed), uid+1)
		})
		r.stop()
	}
	got := r.sent()
	deaths := got.EventsOf(names.EventServerFailed)
	require.Len(t, deaths, 3)
	for _, death := range deaths {
		assert.Contains(t, death.Attrs[names.AttrChanges], "max_num_seqs: unset")
	}
	assert.Len(t, got.EventsOf(names.EventConditionRaised, names.AttrConditionName, "crash_loop"), 1)
}
