package vllmconnector

import (
	"encoding/json"
	"errors"
	"flag"
	"os"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/otelcol-vllm/otelcol-vllm/internal/testutil/fakelog"
	"github.com/otelcol-vllm/otelcol-vllm/internal/testutil/harness"
)

var update = flag.Bool("update", false, "write the stored fixture anew")

func TestARestartAtAnyLineChangesNothing(t *testing.T) {
	run := func(cut int) (facts []string, lines int) {
		scenario(t, func(t *testing.T, r *rig) {
			r.withStorage().start()
			for restarts, log := range runs(3, func(l *fakelog.Log) { l.Crash(fakelog.OutOfMemory) }) {
				for i := range log {
					if lines == cut {
						r.restart()
					}
					lines++
					r.sendContainer(restarts, log[i:i+1])
				}
			}
			time.Sleep(time.Minute)
			got := r.stop()
			require.InDelta(t, 2, got.Total("vllm.server.failures"), 0)
			facts = withoutGauges(got).Facts("ml.llm-0.vllm")
		})
		return facts, lines
	}
	want, lines := run(-1)
	for cut := range lines {
		got, _ := run(cut)
		require.Equal(t, want, got, "restarted before line %d", cut)
	}
}

// withoutGauges leaves out the states that only a collection at the time would have shown.
func withoutGauges(got *harness.Store) *harness.Store {
	got.Points = slices.DeleteFunc(got.Points, func(p harness.Point) bool { return p.Start.Unix() == 0 })
	return got
}

func TestDowntimeIsNoSilence(t *testing.T) {
	scenario(t, func(t *testing.T, r *rig) {
		l := &fakelog.Log{Now: time.Now().UTC()}
		l.Received("chatcmpl-1", "hello")
		r.withStorage().start().send(pod(nil), append(busy(), l.Take()...))
		r.stop()
		time.Sleep(2 * defaultForgetAfter)

		r.start()
		time.Sleep(catchUp / 2)
		l.Wait(3*time.Second).Generated("chatcmpl-1", "hi")
		r.send(pod(nil), l.Take())
		time.Sleep(time.Minute)
		got := r.stop()
		assert.Empty(t, raised(got))
		require.Len(t, got.SpansOf("chatcmpl-1"), 1)
		assert.Equal(t, 3*time.Second, got.SpansOf("chatcmpl-1")[0].Duration())
	})
}

func TestWhatWasRefusedAtAStopIsSentAfterIt(t *testing.T) {
	t.Parallel()
	r := newRig(t).withStorage()
	r.refusing.Store(true)
	r.start().send(pod(nil), started(newLog()))
	require.Empty(t, r.stop().Events)

	r.refusing.Store(false)
	r.start().restart()
	assert.Len(t, r.stop().EventsOf("vllm.server.ready"), 1)
	assert.NotContains(t, r.storage.contents(), "unsent")
}

func TestACounterNeverFallsAfterACrash(t *testing.T) {
	scenario(t, func(t *testing.T, r *rig) {
		r.cfg.CollectionInterval = 300 * time.Millisecond
		l := newLog()
		r.withStorage().start().send(pod(nil), started(l))
		for range 10 {
			l.Serve(1)
			r.send(pod(nil), l.Take())
			time.Sleep(450 * time.Millisecond)

			successor := newRig(t).withStorage()
			successor.storage.values = r.storage.contents()
			sent := r.received().Total("vllm.http.requests")
			assert.GreaterOrEqual(t, successor.start().stop().Total("vllm.http.requests"), sent)
		}
	})
}

func TestNoPromptIsSaved(t *testing.T) {
	scenario(t, func(t *testing.T, r *rig) {
		const prompt = "a secret question"
		l := newLog()
		r.withStorage().start()
		for restarts := range 2 {
			l.Start(model, time.Second)
			l.Received("chatcmpl-1", prompt)
			r.sendContainer(restarts, l.Take())
		}
		time.Sleep(5 * time.Second)
		whileWaiting := r.storage.contents()
		r.stop()
		for _, values := range []map[string][]byte{whileWaiting, r.storage.contents()} {
			saved := string(values[writerKey(1)])
			assert.Contains(t, saved, "chatcmpl-1")
			assert.NotContains(t, saved, prompt)
			assert.NotContains(t, saved, `"Text":"`, "a line is stored as base64")
		}
	})
}

func TestADamagedValueCostsOnlyItsServer(t *testing.T) {
	r := newRig(t).withStorage().start()
	r.send(pod(nil), started(newLog()))
	r.send(pod(object{podName: "llm-1"}), started(newLog()))
	r.stop()
	r.storage.values[writerKey(1)] = []byte("damaged")
	r.metrics.Reset()
	r.logs.Reset()
	assert.Equal(t, []string{"ml.llm-1.vllm"}, servers(r.start().stop()))
}

// The fixture is what this format's first writer stored. Every later release must open it.
func TestStoredStateOpens(t *testing.T) {
	const fixture = "testdata/format1.json"
	scenario(t, func(t *testing.T, r *rig) {
		l := newLog()
		l.Start(model, time.Second)
		l.Serve(2)
		l.Received("chatcmpl-1", "hello")
		before := l.Take()
		if *update {
			old := newRig(t).withStorage().start()
			old.send(pod(object{restartCount: 0, "replicas": 2}), before)
			old.stop()
			text := map[string]string{}
			for key, value := range old.storage.contents() {
				text[key] = string(value)
			}
			stored, err := json.MarshalIndent(text, "", " ")
			require.NoError(t, errors.Join(err, os.WriteFile(fixture, append(stored, '\n'), 0o600)))
		}
		stored, err := os.ReadFile(fixture)
		require.NoError(t, err)
		var text map[string]string
		require.NoError(t, json.Unmarshal(stored, &text))
		for key, value := range text {
			r.storage.values[key] = []byte(value)
		}

		l.Wait(3*time.Second).Generated("chatcmpl-1", "hi")
		l.Access("POST", "/v1/chat/completions", 200)
		r.withStorage().start().send(pod(nil), l.Take())
		r.send(pod(object{restartCount: 1}), started(l))
		got := r.stop()
		assert.InDelta(t, 3, got.Total("vllm.http.requests"), 0)
		require.Len(t, got.SpansOf("chatcmpl-1"), 1)
		assert.Equal(t, 3*time.Second, got.SpansOf("chatcmpl-1")[0].Duration())
		killed := got.EventsOf("vllm.server.failed", "error.type", "killed")
		require.Len(t, killed, 1)
		assert.Equal(t, "2", killed[0].Resource["replicas"])
	})
}
