package engine

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/otelcol-vllm/otelcol-vllm/internal/limit"
	"github.com/otelcol-vllm/otelcol-vllm/internal/testutil/fakelog"
	"github.com/otelcol-vllm/otelcol-vllm/internal/testutil/harness"
)

func requests(got *harness.Store) (all []string) {
	for _, s := range got.Spans {
		if id := s.Attrs["gen_ai.response.id"]; id != "" {
			all = append(all, fmt.Sprint(id, " ", s.Attrs["vllm.request.outcome"], " ", s.Attrs["vllm.request.timing"], " ", s.Duration()))
		}
	}
	return all
}

// say writes messages, three seconds apart. "+ID" stands for a Received line.
func (r *rig) say(messages ...string) {
	for _, text := range messages {
		if id, ok := strings.CutPrefix(text, "+"); ok {
			text = "Received request " + id + ": params: SamplingParams(n=1), lora_request: None."
		}
		r.Wait(3 * time.Second)
		for line := range strings.SplitSeq(text, "\n") {
			r.info(line)
		}
	}
}

func TestRequestSpans(t *testing.T) {
	const hex = "chatcmpl-8c41f07be2d95a36"
	for name, tc := range map[string]struct {
		play func(*rig)
		want []string
	}{
		"finished":               {func(r *rig) { r.say("+a", "Finished request a.") }, []string{"a finished exact 3s"}},
		"a closing line alone":   {func(r *rig) { r.say("Finished request a.") }, []string{"a finished end_only 0s"}},
		"open at shutdown":       {func(r *rig) { r.say("+a", "Added request a.") }, []string{"a unknown start_only 0s"}},
		"an embedded engine":     {func(r *rig) { r.say("Added request 7.", "Finished request 7.") }, []string{"7 finished exact 3s"}},
		"an abort after the end": {func(r *rig) { r.say("+a", "Finished request a.", "Aborted request a.") }, []string{"a finished exact 3s"}},
		"an abort under two ids": {
			func(r *rig) { r.say("+"+hex, "Aborted request(s) "+hex+"-b07e11c4.\nRequest "+hex+" aborted.") },
			[]string{hex + " aborted exact 3s"},
		},
		"an abort whose start is missing": {
			func(r *rig) { r.say("Aborted request(s) " + hex + "-b07e11c4.\nRequest " + hex + " aborted.") },
			[]string{hex + " aborted end_only 0s"},
		},
		"a failure overrides its abort": {
			func(r *rig) { r.say("+a", "Aborted request(s) a.\nRequest a failed.") },
			[]string{"a failed exact 3s"},
		},
		"children fold into their request": {
			func(r *rig) { r.say("+a", "Added request 0_a.\nAdded request 1_a.", "Aborted request(s) 0_a,1_a.") },
			[]string{"a aborted exact 6s"},
		},
		"ids with commas and with a suffix of their own": {
			func(r *rig) {
				r.say("+a,b", "+c", "+c-deadbeef", "Aborted request(s) a,b.", "Finished request c-deadbeef.")
			},
			[]string{"a,b aborted exact 9s", "c-deadbeef finished exact 6s", "c unknown start_only 0s"},
		},
		"an id that is used again": {
			func(r *rig) { r.say("+a", "+a", "Finished request a.") },
			[]string{"a unknown start_only 0s", "a finished exact 3s"},
		},
		"bounded by an idle report": {
			func(r *rig) { r.say("+a"); r.report(1, healthy); r.report(2, idle) },
			[]string{"a unknown upper_bound 20s"},
		},
		"not bounded while another engine works": {
			func(r *rig) {
				r.report(1, idle, idle)
				r.say("+a")
				r.report(2, idle, healthy)
				r.report(2, idle, idle)
			},
			[]string{"a unknown upper_bound 30s"},
		},
		"not bounded by a report from before it reached the engine": {
			func(r *rig) { r.say("+a"); r.Stats(idle); r.report(1, healthy); r.say("Aborted request a.") },
			[]string{"a aborted exact 13s"},
		},
		"timed out": {
			func(r *rig) { r.say("+a"); r.Wait(15 * time.Minute); r.say("+b", "Finished request b.") },
			[]string{"a unknown start_only 0s", "b finished exact 3s"},
		},
		"open at a stop": {func(r *rig) { r.say("+a"); r.Wait(time.Second).Stop() }, []string{"a unknown upper_bound 1s"}},
		"open at a death, and perhaps long finished": {
			func(r *rig) { r.say("+a"); r.Wait(time.Second).Crash(fakelog.OutOfMemory) },
			[]string{"a unknown upper_bound 1s"},
		},
		"open at a death where every end is logged": {
			func(r *rig) { r.say("+a", "+b", "Finished request a."); r.Crash(fakelog.OutOfMemory) },
			[]string{"a finished exact 6s", "b failed upper_bound 3s"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := readyRig(t)
			tc.play(r)
			got := r.finish()
			assert.Equal(t, tc.want, requests(got))
			assert.Equal(t, len(tc.want), count(got, "vllm.request.count"))
			assert.Len(t, got.EventsOf("vllm.request.ended"), len(tc.want))
			for _, s := range got.Spans {
				assert.Equal(t, s.Attrs["vllm.request.outcome"] == "failed", s.Failed)
			}
		})
	}
}

func observations(got *harness.Store, name string) (n uint64, sum float64) {
	for _, p := range got.Values() {
		if p.Name == name {
			n, sum = n+p.Count, sum+p.Value
		}
	}
	return n, sum
}

func TestDurationsAreNotThoseOfAbortsAlone(t *testing.T) {
	r := readyRig(t)
	r.say("+a", "Aborted request a.", "+b")
	r.Stats(healthy)
	n, _ := observations(r.read(), "gen_ai.server.request.duration")
	assert.Zero(t, n)

	r.Wait(time.Second).Generated("b", "hi")
	n, sum := observations(r.finish(), "gen_ai.server.request.duration")
	assert.Equal(t, uint64(2), n)
	assert.InDelta(t, 4, sum, 0)
}

func TestTimeToFirstTokenNeedsFineTimes(t *testing.T) {
	for want, wrap := range map[float64]fakelog.Wrapper{0: fakelog.Plain, 0.25: fakelog.CRI(fakelog.RuntimePiece)} {
		r := readyRig(t, func(r *rig) { r.wrap = wrap })
		r.Wait(900*time.Millisecond).Received("chatcmpl-a", "hello")
		for range 3 {
			r.Wait(250*time.Millisecond).Delta("chatcmpl-a", "ha")
		}
		r.info("Generated response chatcmpl-a (streaming complete): output: 'hahaha', output_token_ids: None, finish_reason: streaming_complete")
		got := r.finish()
		_, sum := observations(got, "gen_ai.server.time_to_first_token")
		assert.InDelta(t, want, sum, 1e-9)
		assert.Equal(t, "3", got.SpansOf("chatcmpl-a")[0].Attrs["gen_ai.usage.output_tokens"])
	}
}

func TestTimeToFirstTokenLeavesOutUnsuccessfulRequests(t *testing.T) {
	for end, want := range map[string]uint64{"Finished request a.": 1, "Aborted request a.": 0, "Request a failed.": 0} {
		r := readyRig(t, func(r *rig) { r.wrap = fakelog.CRI(fakelog.RuntimePiece) })
		r.Received("a", "hello")
		r.Wait(250*time.Millisecond).Delta("a", "ha")
		r.say(end)
		got := r.finish()
		n, _ := observations(got, "gen_ai.server.time_to_first_token")
		assert.Equal(t, want, n, end)
		assert.Equal(t, "0.25", got.SpansOf("a")[0].Attrs["vllm.request.time_to_first_token"], end)
	}
}

func TestAListThatMaxLogLenMayHaveCutIsNoTokenCount(t *testing.T) {
	r := newRig(t)
	r.info("non-default args: {'max_log_len': 3}")
	r.Received("a", "hello")
	r.Generated("a", "hi")
	attrs := r.finish().SpansOf("a")[0].Attrs
	assert.NotContains(t, attrs, "gen_ai.usage.input_tokens")
	assert.Equal(t, "2", attrs["gen_ai.usage.output_tokens"])
}

func TestTheOldestOpenRequestMakesRoom(t *testing.T) {
	r := readyRig(t, func(r *rig) { r.cfg.Requests.MaxOpen = 2 })
	r.say("+a", "+b", "+c")
	assert.Equal(t, []string{"a unknown start_only 0s"}, requests(r.read()))
	assert.Equal(t, 1, r.skips[limit.OpenRequests])
}

func TestARequestFromBeforeSpansWereWiredStillGetsOne(t *testing.T) {
	r := readyRig(t, func(r *rig) { r.settings.Traces, r.settings.Logs = false, false })
	r.say("+a")
	r.read()
	r.settings.Traces = true
	r.reopen()
	r.say("Finished request a.")
	assert.Regexp(t, `^\[~[0-9a-f]{16} finished exact 3s]$`, fmt.Sprint(requests(r.finish())))
}

func TestEqualRequestsOfOneSecondGetTheirOwnIDs(t *testing.T) {
	r := readyRig(t)
	for range 2 {
		r.Received("a", "hello")
		r.Generated("a", "hi")
	}
	spans := r.finish().SpansOf("a")
	require.Len(t, spans, 2)
	assert.NotEqual(t, spans[0].TraceID, spans[1].TraceID)
}
