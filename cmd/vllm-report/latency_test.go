package main

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/otelcol-vllm/otelcol-vllm/cmd/vllm-report/internal/report"
	"github.com/otelcol-vllm/otelcol-vllm/internal/testutil/fakelog"
)

// traffic is a steady load, and the responses in each of its intervals.
type traffic struct {
	load      fakelog.Load
	interval  time.Duration
	route     string
	responses int
}

// steady answers two requests a second, each of which waits for 2 s and runs for 5 s.
var steady = traffic{fakelog.Load{Prompt: 900, Generation: 200, Running: 10, Waiting: 4, KV: 30}, 10 * time.Second, "/v1/chat/completions", 20}

func (tr traffic) write(log *fakelog.Log, intervals int) *fakelog.Log {
	for range intervals {
		for range tr.responses {
			log.Access("POST", tr.route, 200)
		}
		log.Wait(tr.interval).Stats(tr.load)
	}
	return log
}

func TestLatencyIsEstimatedFromStatsAndAccessLines(t *testing.T) {
	want := &report.Latency{RequestSeconds: new(7.0), QueueSeconds: new(2.0), TokenSeconds: new(0.05)}
	for _, seconds := range []int{5, 10, 30} {
		tr := steady
		tr.interval = time.Duration(seconds) * time.Second
		tr.responses = 2 * seconds
		log := newServer()
		log.Access("POST", "/tokenize", 200)
		log.Access("POST", tr.route, 400)
		assert.Equal(t, want, runsOf(t, tr.write(log.Wait(time.Hour), 20))[0].Latency, "a stats line every %d s", seconds)
	}
	assert.Contains(t, command(saved(t, steady.write(newServer().Wait(time.Hour), 20))).prose(), "estimated mean 7s a request, 2s in the queue, 50ms a token")
}

func TestLatencyIsWithheldWhereItWouldBePoor(t *testing.T) {
	assert.Nil(t, runsOf(t, steady.write(newServer(), 9))[0].Latency, "under the gate")

	embeddings := steady
	embeddings.route = "/v1/embeddings"
	assert.Nil(t, runsOf(t, embeddings.write(steady.write(newServer(), 10), 10))[0].Latency, "requests that generate nothing")

	onlyTokens := &report.Latency{TokenSeconds: new(0.05)}
	for name, responses := range map[string]int{"no access lines": 0, "much is still under way": 2} {
		tr := steady
		tr.responses = responses
		assert.Equal(t, onlyTokens, runsOf(t, tr.write(newServer(), 20))[0].Latency, name)
	}

	batch := steady
	batch.responses = 0
	log := batch.write(newServer(), 20)
	log.Access("POST", "/v1/completions", 200)
	log.Wait(10 * time.Second).Stats(fakelog.Load{})
	assert.Equal(t, onlyTokens, runsOf(t, log)[0].Latency, "one call with many prompts")
}

func TestMeasuredLatencyWins(t *testing.T) {
	log := newServer()
	for i := range 20 {
		id := fmt.Sprint("chatcmpl-", i)
		log.Received(id, "hello")
		steady.write(log, 1).Generated(id, "hi")
	}
	latency := runsOf(t, log)[0].Latency
	require.NotNil(t, latency)
	assert.Equal(t, 20, latency.Measured)
	assert.InDelta(t, 10, *latency.RequestSeconds, 0.001)
}

// The true means are from that server's own /metrics.
func TestLatencyOfARealServer(t *testing.T) {
	latency := reportOf(t, "../../testdata/cases/health/load-saturated.log").Servers[0].Last().Latency
	require.NotNil(t, latency)
	assert.InEpsilon(t, 18.70, *latency.RequestSeconds, 0.02)
	assert.InEpsilon(t, 12.62, *latency.QueueSeconds, 0.02)
	assert.InEpsilon(t, 0.0799, *latency.TokenSeconds, 0.08)
}
