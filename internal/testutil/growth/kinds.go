//go:build unix

package growth

import (
	"fmt"
	"time"

	"github.com/otelcol-vllm/otelcol-vllm/internal/testutil/fakelog"
)

const (
	api   = fakelog.API
	core  = fakelog.Core
	model = "acme/tiny-8b"
)

// kind is a sort of line, or of group of lines.
type kind struct {
	name string
	// inStart is set if it comes before the server is ready.
	inStart bool
	// write writes the i'th one. No two are alike, where a real log's could differ.
	write func(l *fakelog.Log, i int)
}

var kinds = []kind{
	{name: "traffic", write: func(l *fakelog.Log, i int) {
		l.Access("POST", "/v1/chat/completions", 200)
		if i%100 == 99 {
			l.Wait(9 * time.Second).Stats(fakelog.Load{Prompt: 100, Generation: 50, Running: 1, KV: 10})
		}
	}},
	{name: "requests", write: func(l *fakelog.Log, _ int) { l.Serve(1) }},
	{name: "open requests", write: func(l *fakelog.Log, i int) { l.Received("chatcmpl-"+word(i), "hello") }},
	{name: "aborts", write: func(l *fakelog.Log, i int) {
		l.Received("chatcmpl-"+word(i), "hello")
		l.Aborted("chatcmpl-" + word(i))
	}},
	{name: "ends with no request", write: func(l *fakelog.Log, i int) { l.Generated("chatcmpl-"+word(i), "hello") }},
	{name: "deltas", write: func(l *fakelog.Log, i int) {
		if i%100 == 0 {
			l.Received("chatcmpl-"+word(i/100), "hello")
		}
		l.Delta("chatcmpl-"+word(i/100), word(i))
	}},
	{name: "routes and statuses", write: func(l *fakelog.Log, i int) { l.Access("GET", "/"+word(i), 400+i%100) }},
	{name: "stats", write: func(l *fakelog.Log, i int) {
		l.Wait(10 * time.Second).Stats(fakelog.Load{Prompt: 100, Generation: 50, Running: i % 50, KV: 10})
	}},
	{name: "stats of 256 engines", write: func(l *fakelog.Log, i int) {
		l.Wait(30 * time.Millisecond).Stats(fakelog.Load{Engine: i % 256, Prompt: 100, Generation: 50, Running: 1, KV: 10})
	}},
	{name: "conditions", write: func(l *fakelog.Log, i int) {
		load := fakelog.Load{Prompt: 100, Generation: 50, Running: 8, KV: 10}
		if i%100 < 50 {
			load.Waiting = 40
			load.KV = 99
		}
		l.Wait(10 * time.Second).Stats(load)
	}},
	{name: "adapter loads", write: func(l *fakelog.Log, i int) {
		l.Record(api, "INFO", "serving_models.py:186", "Loaded new LoRA adapter: name '"+word(i)+"', path '/adapters/a'")
	}},
	{name: "sleeps", write: func(l *fakelog.Log, _ int) {
		l.Wait(time.Second).Record(core, "INFO", "executor_base.py:189", "It took 2.418230 seconds to fall asleep.")
		l.Wait(time.Second).Record(core, "INFO", "executor_base.py:205", "It took 0.871204 seconds to wake up tags {'weights', 'kv_cache'}.")
	}},
	{name: "unknown records", write: func(l *fakelog.Log, i int) {
		l.Record(core, "INFO", "connector.py:82", "Stored block "+word(i)+" in the cache, with no error")
	}},
	{name: "bare lines", write: func(l *fakelog.Log, i int) { l.Raw(core, "stored block "+word(i)+" in the cache, with no error") }},
	{name: "processes", write: func(l *fakelog.Log, i int) {
		l.Record(fmt.Sprintf("(Worker_TP%d pid=%d) ", i%8, 100+i), "INFO", "connector.py:82", "Stored a block in the cache")
	}},
	{name: "one warning", write: func(l *fakelog.Log, i int) {
		l.Record(api, "WARNING", "connector.py:82", fmt.Sprintf("Cannot find block %d in the store, error code failed", i))
	}},
	{name: "warnings", write: func(l *fakelog.Log, i int) {
		l.Record(api, "WARNING", "connector.py:82", "Cannot find "+word(i)+" in the store, error code failed")
	}},
	{name: "warnings with findings", write: func(l *fakelog.Log, i int) {
		l.Record(api, "WARNING", "protocol.py:82", "The following fields were present in the request but ignored: {'"+word(i)+"'}")
	}},
	{name: "errors", write: func(l *fakelog.Log, i int) {
		l.Record(api, "ERROR", "connector.py:82", "Cannot find "+word(i)+" in the store, error code failed")
	}},
	{name: "one refusal", write: func(l *fakelog.Log, i int) {
		refuse(l, fmt.Sprintf("ValueError: This model's maximum context length is 8192 tokens. However, you requested %d tokens.", 9000+i))
	}},
	{name: "refusals", write: func(l *fakelog.Log, i int) { refuse(l, "ValueError: Unknown part type: "+word(i)) }},
	{name: "tracebacks", write: func(l *fakelog.Log, i int) {
		l.Record(core, "ERROR", "connector.py:82", "Lookup failed\n"+fakelog.Traceback("find_"+word(i), "KeyError: 'block'"))
	}},
	{name: "restarts", write: func(l *fakelog.Log, _ int) {
		l.Stop()
		l.Wait(time.Minute).Start(model, time.Second)
	}},
	{name: "crashes", write: func(l *fakelog.Log, _ int) {
		l.Crash(fakelog.OutOfMemory)
		l.Wait(time.Minute).Start(model, time.Second)
	}},
	{name: "failed starts", inStart: true, write: func(l *fakelog.Log, _ int) {
		l.Record(core, "ERROR", "core.py:718", "EngineCore failed to start.\n"+fakelog.Traceback("load_model", fakelog.OutOfMemory))
		l.Raw(api, fakelog.Traceback("wait_for_engine_startup", "RuntimeError: Engine core initialization failed. See root cause above. Failed core proc(s): {}"))
		l.Wait(20 * time.Second).Launch(model)
	}},
	{name: "a start's records", inStart: true, write: func(l *fakelog.Log, i int) {
		l.Record(core, "INFO", "loader.py:82", fmt.Sprintf("Loading weight model.layers.%d.mlp.%s error tolerance ok, shape [4096, 4096] failed=0", i, word(i)))
	}},
	{name: "a start's warnings", inStart: true, write: func(l *fakelog.Log, i int) {
		l.Record(core, "WARNING", "loader.py:82", "Found no scale for the weight "+word(i)+", so it is 1.0")
	}},
	{name: "progress bars", inStart: true, write: func(l *fakelog.Log, i int) {
		l.Raw(core, fmt.Sprintf("Loading safetensors checkpoint shards:  %d%% Completed | %d/100000 [00:12<00:40,  1.20s/it]", i/1000, i))
	}},
}

func refuse(l *fakelog.Log, exception string) {
	l.Record(api, "ERROR", "serving_chat.py:222", "Error in preprocessing prompt inputs\n"+fakelog.Traceback("create_chat_completion", exception))
	l.Access("POST", "/v1/chat/completions", 400)
}

// word spells a number in letters, since texts that differ only in figures count as one.
func word(n int) string {
	letters := make([]byte, 5)
	for i := range letters {
		letters[i] = 'a' + byte(n%26)
		n /= 26
	}
	return string(letters)
}

// log returns a server's log that is nearly all of this kind, and has at least size bytes.
func (k kind) log(size int) []byte {
	l := &fakelog.Log{Now: time.Date(2025, time.January, 1, 0, 0, 0, 0, time.UTC)}
	if k.inStart {
		l.Launch(model)
	} else {
		l.Start(model, time.Second)
	}
	var text []byte
	for i := 0; len(text) < size; i++ {
		k.write(l.Wait(10*time.Millisecond), i)
		text = append(text, fakelog.Plain.Bytes(l.Take())...)
	}
	return text
}
