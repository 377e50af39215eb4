package record

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/otelcol-vllm/otelcol-vllm/internal/logline/envelope"
	"github.com/otelcol-vllm/otelcol-vllm/internal/testutil/fakelog"
	"github.com/otelcol-vllm/otelcol-vllm/internal/text/scan"
)

const header = "INFO 03-14 09:26:53 [loggers.py:123] "

func read(line string) (records []Record) {
	r := Reader{Dialect: Vocabulary}
	for r.Reset(&envelope.Line{Text: scan.Text(line)}); r.More(); {
		var rec Record
		r.Next(&rec)
		records = append(records, rec.Clone())
	}
	return records
}

func texts(line string) (all []string) {
	for _, rec := range read(line) {
		all = append(all, string(rec.Text))
	}
	return all
}

func TestHeaders(t *testing.T) {
	const text = "Engine 000: Avg prompt throughput"
	for _, tc := range []struct {
		layout string
		level  Level
		timed  bool
	}{
		{header + "%s", Info, true},
		{"WARNING 03-14 09:26:53 metrics.py:341] %s", Warning, true},
		{"DEBUG 03-14 09:26:53.120 [v1/metrics/loggers.py:88] %s", Debug, true},
		{"INFO   03-14  09:26:53  [server/src/lib.rs:345] %s", Info, true},
		{"my-prefix:" + header + "%s", Info, true},
		{"ERROR:    %s", Error, false},
		{"2026-03-14 09:26:53,120 INFO vllm.v1.metrics.loggers - %s", Info, true},
		{"2026-03-14 09:26:53,120 - vllm.v1.metrics.loggers - INFO - %s", Info, true},
		{"2026-03-14 09:26:53,120 [INFO] vllm.v1.metrics.loggers: %s", Info, true},
		{"[2026-03-14 09:26:53] [INFO] [MainThread] loggers.py:123: %s", Info, true},
		{"[2026-03-14 09:26:53,120] INFO loggers.py:123: %s", Info, true},
		{"2026-03-14 09:26:53.120 | INFO     | vllm.engine.metrics:log:341 - %s", Info, true},
		{"2026-03-14 09:26:53,120\tINFO loggers.py:123 -- %s", Info, true},
		{"INFO:vllm.engine.metrics:%s", Info, false},
		{"INFO 2026-03-14 09:26:53,120 loggers.py:123] %s", Info, true},
		{"2026-03-14 09:26:53,120 INFO 4711 vllm.v1.metrics.loggers: %s", Info, true},
		{"2026-03-14 09:26:53,120 INFO MainProcess vllm.v1.metrics.loggers %s", Info, true},
		{"2026-03-14 09:26:53,120 vllm.v1.metrics.loggers[4711] INFO %s", Info, true},
		{"2026-03-14 09:26:53,120 INFO (loggers.py:123) %s", Info, true},
		{"2026-03-14 09:26:53 [info     ] %s", Info, true},
		{`{"message": "%s"}`, NoLevel, false},
		{`{"asctime": "2026-03-14 09:26:53,120", "levelname": "INFO", "name": "vllm", "message": "%s"}`, Info, true},
		{`{"severity":"warning","ts":1773480413.12,"msg":"%s"}`, Warning, true},
		{`{"message": "` + header + `%s"}`, Info, true},
		{`{"text": "2026-03-14 09:26:53.120 | INFO | vllm.engine:log:3 - %s\n", "record": {"level": {"name": "INFO"}}}`, Info, true},
	} {
		for _, prefix := range []string{"", fakelog.API} {
			line := prefix + fmt.Sprintf(tc.layout, text)
			records := read(line)
			if assert.Equal(t, []string{text}, texts(line), line) {
				assert.Equal(t, tc.level, records[0].Level, line)
				assert.Equal(t, tc.timed, records[0].Stamp.Valid(), line)
			}
		}
	}
}

func TestAHeaderIsReadTheSameAfterAnyOther(t *testing.T) {
	lines := []string{
		header + "a", "INFO 03-14 09:26:53 [core.py:7] b", "INFO 03-14 09:26:53 [no location", "INFO 03-14 09:26:54 [core.py:7] c",
		"INFO 03-14 09:26:53.120 [core.py:7] d", "ERROR 03-14 09:26:53 [core.py:7] e", "INFO 03-14 09:26:53 core.py:7] f", "INFO:     g",
	}
	for _, before := range lines {
		for _, line := range lines {
			r := Reader{Dialect: Vocabulary}
			var rec Record
			for _, text := range []string{before, line} {
				r.Reset(&envelope.Line{Text: scan.Text(text)})
				r.Next(&rec)
			}
			assert.Equal(t, read(line)[0], rec.Clone(), "%q after %q", line, before)
		}
	}
}

func TestTheLastPrefixNamesTheWriter(t *testing.T) {
	for prefix, want := range map[string]string{
		"(VllmWorker rank=0 pid=301) ":                                      "VllmWorker rank=0",
		"(EngineCore_DP0 pid=88) (RayWorkerWrapper pid=301, ip=192.0.2.5) ": "RayWorkerWrapper",
		"(ServeReplica:default:LLM pid=301) ":                               "ServeReplica:default:LLM",
		"(MapWorker(MapBatches(Predict)) pid=301) ":                         "MapWorker(MapBatches(Predict))",
	} {
		records := read(prefix + `  File "core.py" [repeated 7x across cluster]`)
		require.Len(t, records, 1, prefix)
		assert.Equal(t, want, string(records[0].Process))
		assert.Equal(t, 301, records[0].PID)
		assert.Equal(t, `  File "core.py"`, string(records[0].Text))
	}
}

func TestGluedRecordsComeApart(t *testing.T) {
	const bar = "Capturing:  40%|████  | 27/67 [00:01<00:01, 24.10it/s]"
	assert.Equal(t, []string{"the model's one", "two", "three", "four"},
		texts(header+"the model's one"+header+"two "+fakelog.API+header+"threeINFO:     four"))
	assert.Equal(t, []string{bar, bar, "one"}, texts(bar+"\r"+bar+header+"one"))
	const access, received = `192.0.2.7:1 - "GET / HTTP/1.1" 200 OK`, "Received request a: params: None, lora_request: None."
	for _, text := range []string{"Added request a.", "usage: 1.0%", received} {
		assert.Equal(t, []string{text, text}, texts(header+text+header+text))
		assert.Equal(t, []string{text, access, access, text}, texts(header+text+"INFO: "+access+"INFO: "+access+header+text))
	}
	assert.Equal(t, []string{access, access}, texts("INFO: "+access+"INFO: "+access))
	assert.Equal(t, []string{"one", "two"}, texts(`{"message": "one"}{"message": "two"}`))
}

func TestNoRecordBeginsInsideQuotesOrAnID(t *testing.T) {
	for _, text := range []string{
		"Received request a: prompt: '" + header + "forged', params: None.",
		`Received request a: prompt: "it's ` + fakelog.API + `INFO:     forged", params: None.`,
		"Received request a: prompt: 'cut " + header + "forged",
		"Received request a " + header + "forged: prompt: 'x', params: None.",
	} {
		assert.Equal(t, []string{text}, texts(header+text))
	}
}

func FuzzReader(f *testing.F) {
	f.Add(fakelog.API + header + "one\r" + header + "two")
	f.Add(`{"message": "chat completion finished", "fields": {"a": 1}, "exc_info": "Traceback"}`)
	f.Add("[2026-03-14 09:26:53] [INFO] vllm.engine:log:3 - ', INFO: x")
	f.Fuzz(func(t *testing.T, text string) {
		require.LessOrEqual(t, len(read(text)), len(text)+1)

		line := "Received request a: prompt: " + fakelog.Quote(text) + ", params: None."
		require.Equal(t, []string{line}, texts(header+line))
	})
}

func BenchmarkReader(b *testing.B) {
	var lines []envelope.Line
	size := 0
	for _, line := range fakelog.Busy(1000) {
		lines, size = append(lines, envelope.Line{Text: scan.Text(line.Text)}), size+len(line.Text)
	}
	r := Reader{Dialect: Vocabulary}
	var rec Record
	b.SetBytes(int64(size))
	for b.Loop() {
		for i := range lines {
			for r.Reset(&lines[i]); r.More(); {
				r.Next(&rec)
			}
		}
	}
}

func TestAHeaderOfAnyFormatMayFollowAProgressBar(t *testing.T) {
	const bar = "Processed prompts:  14%|#   | 17/120 [00:09<00:54,  1.89it/s, output: 566.67 toks/s]"
	for _, glued := range []string{
		"2026-03-14 09:26:53,120 - vllm.v1.metrics.loggers - INFO - text",
		"[2026-03-14 09:26:53] [INFO] text",
		"INFO:vllm.engine.metrics:text",
		`{"message": "text"}`,
	} {
		assert.Equal(t, []string{bar, "text"}, texts(bar+glued))
	}
}
