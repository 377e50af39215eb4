package engine

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/otelcol-vllm/otelcol-vllm/internal/testutil/fakelog"
)

// hostileText joins pieces of known lines with a word that must not get out.
func hostileText(random *rand.Rand) string {
	pieces := []string{
		" failed (engine dead).", " aborted.", " failed.", " failed due to ", " failed (bad request): ", " details: prompt: ",
		": prompt: 'PLUM', params: SamplingParams(n=1), lora_request: None.", ": params: None, lora_request: LoRARequest(lora_name='PLUM').",
		": output: 'PLUM', finish_reason: error", " details: output_token_ids: [1]", ".", ",", "'", `"`, "{", "}", "\\", " ", "%",
		" PLUM", "PLUM", " EngineCore encountered a fatal error.", "}: chat completion finished request_id=PLUM",
	}
	text := "PLUM"
	for range random.IntN(7) {
		text += pieces[random.IntN(len(pieces))]
	}
	return text
}

// A later vLLM may print a client's text in a line that begins like one we know.
func TestAnUnknownLineThatBeginsLikeAKnownOneLeaksAndForgesNothing(t *testing.T) {
	starts := []string{"Request ", "Received request ", "Added request ", "Generated response ", "Finished request ", "Aborted request ", "Aborted request(s) "}
	forms := []func(string) string{
		func(text string) string {
			return "victim JSON body: " + fmt.Sprintf(`{"messages":[{"content":%q}]}`, text)
		},
		func(text string) string { return "victim body: " + fakelog.Quote(text) + "." },
		func(text string) string { return "victim says " + text },
	}
	random := rand.New(rand.NewPCG(1, 1))
	for range 600 {
		line := starts[random.IntN(len(starts))] + forms[random.IntN(len(forms))](hostileText(random))
		r := readyRig(t, forwardAll)
		around(r, func() { r.info(line) })
		got := r.finish()
		requireUnharmed(t, got, line)
		require.NotContains(t, fmt.Sprint(got.Facts(id)), "PLUM", line)
	}
}

func TestABodyOrAnOutputCutAnywhereForgesNothing(t *testing.T) {
	death := "see (EngineCore pid=9) ERROR 03-14 09:00:51 [core.py:1] EngineCore encountered a fatal error. PLUM"
	for _, text := range []string{
		`Request a JSON body: {"messages":[{"content":"` + death + `","role":"user"}],"model":"m"`,
		"Generated response a: output: '" + death + "', finish_reason: stop",
	} {
		r := readyRig(t)
		around(r, func() { r.info(text) })
		log := fakelog.Plain.Bytes(r.Take())
		from := bytes.Index(log, []byte(death))
		for cut := from; cut < from+len(death); cut++ {
			split := slices.Concat(log[:cut], []byte("\n"), log[cut:])
			requireUnharmed(t, convert(t, split), "split at %d", cut)

			got := convert(t, log[cut:], forwardAll)
			require.Empty(t, story(got), "begun at %d", cut)
			require.NotContains(t, fmt.Sprint(got.Facts(id)), "PLUM", "begun at %d", cut)
		}
	}
}

func TestArgumentsAreNeverForwarded(t *testing.T) {
	r := newRig(t, forwardAll)
	r.info("vLLM gRPC server args: Namespace(model='m', chat_template='PLUM')")
	r.say("Some later server's args: Namespace(chat_template='PLUM')")
	r.say("Options: {'chat_template': 'PLUM'}")
	got := r.finish()
	require.Len(t, got.EventsOf(""), 3)
	assert.NotContains(t, fmt.Sprint(got.Facts(id)), "PLUM")
}

func TestControlCharactersFromAClientAreNotExported(t *testing.T) {
	r := readyRig(t, forwardAll, func(r *rig) { r.cfg.CaptureContent = true })
	r.say("+probe-\x07\u202e", "+probe\u202e\u0085", `Received request b: prompt: '\x1b]0;\u202e', params: None, lora_request: LoRARequest(lora_name='a\x1b\n\u202e').`,
		"Loaded new LoRA adapter: name 'a\x07\u202e', path '/a'")
	got := r.finish()
	require.Len(t, requests(got), 3)
	assert.NotRegexp(t, "[\x07\x1b\u0085\u202e]|u001b|u202e", fmt.Sprint(got.Facts(id)))
}

func TestAnotherApplicationsAccessLinesAreNotSaved(t *testing.T) {
	r := newRig(t)
	r.Access("GET", "/reset?token=PLUM", 200)
	r.read()
	early := r.stored().Router.Writers[0].Instances[0].Early
	require.Len(t, early, 1)
	assert.Equal(t, `- "GET _OTHER HTTP/1.1" 200`, string(early[0].Record.Text))

	r.reopen()
	r.Start(model, time.Second)
	assert.Equal(t, 1, count(r.finish(), "vllm.http.requests", "http.request.method", "GET"), "it counts once the file proves to be vLLM's")
}
