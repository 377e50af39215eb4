package export

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// entries reads an export in a zone one hour east of UTC. Each entry is "writer time line text", with its time in UTC.
func entries(t *testing.T, text string) (got []string, err error) {
	t.Helper()
	format := Detect([]byte(text[:min(len(text), HeadBytes)]))
	require.NotNil(t, format, "it is not known as an export")
	err = format.Read(strings.NewReader(text), time.FixedZone("", 3600), func(e *Entry) {
		at := "-"
		if !e.Time.IsZero() {
			at = e.Time.UTC().Format("15:04:05")
		}
		got = append(got, strings.TrimSpace(fmt.Sprintf("%s %s %d %s", e.Writer.Name, at, e.Line, e.Text)))
	})
	return got, err
}

var samples = []struct {
	name, text string
	want       []string
}{
	{
		"CloudWatch events", `{"events": [
{"logStreamName": "a", "timestamp": 1773478800000, "message": "one"},
{"logStreamName": "b", "timestamp": 1773478800000,
 "message": "other"},
{"logStreamName": "a", "timestamp": 1773478800000, "message": "two"}
], "nextToken": "x"}
{"events": [{"logStreamName": "a", "timestamp": 1773478800000, "message": "three"}]}`,
		[]string{"a 09:00:00 2 one", "a 09:00:00 5 two", "a 09:00:00 7 three", "b 09:00:00 4 other"},
	},
	{
		"Logs Insights CSV, in UTC", `@timestamp,@message,@logStream
2026-03-14 09:00:01.000,"three, ""quoted""
and more",a
2026-03-14 09:00:00.000,  two,a
2026-03-14 09:00:00.000,one,a
`, []string{"a 09:00:00 5 one", "a 09:00:00 4   two", "a 09:00:01 2 three, \"quoted\"\nand more"},
	},
	{
		"Logs Insights JSON", `[{"@timestamp": "2026-03-14 09:00:01.000", "@message": "two"}, {"@timestamp": "2026-03-14 09:00:00.000", "@message": "one"}]`,
		[]string{"09:00:00 1 one", "09:00:01 1 two"},
	},
	{
		"get-query-results", `{"results": [
[{"field": "@timestamp", "value": "2026-03-14 09:00:00.000"},
 {"field": "@message", "value": "one"}]], "status": "Complete"}`,
		[]string{"09:00:00 3 one"},
	},
	{
		"gcloud JSON", `[
{"textPayload": "two", "logName": "stderr", "timestamp": "2026-03-14T09:00:01Z",
 "resource": {"labels": {"namespace_name": "ml", "pod_name": "p", "container_name": "c"}}},
{"protoPayload": {"methodName": "delete"}, "logName": "activity", "timestamp": "2026-03-14T09:00:01Z"},
{"jsonPayload": {"message": "one", "levelname": "INFO"}, "logName": "stdout", "timestamp": "2026-03-14T09:00:00Z",
 "resource": {"labels": {"namespace_name": "ml", "pod_name": "p", "container_name": "c"}}}
]`, []string{`ml/p/c 09:00:00 5 {"message":"one","levelname":"INFO"}`, "ml/p/c 09:00:01 2 two"},
	},
	{
		"Google's JSON lines, of a VM", `{"jsonPayload": {"message": "one"}, "timestamp": "2026-03-14T09:00:00Z", "resource": {"labels": {"instance_id": "7"}}}
{"jsonPayload": {"message": "two"}, "timestamp": "2026-03-14T09:00:01Z", "resource": {"labels": {"instance_id": "7"}}}
`, []string{"7 09:00:00 1 one", "7 09:00:01 2 two"},
	},
	{
		"gcloud CSV, oldest first", "timestamp,severity,text_payload\n2026-03-14T09:00:00Z,INFO,one\n2026-03-14T09:00:01Z,INFO,two\n2026-03-14T09:00:01Z,INFO,three\n",
		[]string{"09:00:00 2 one", "09:00:01 3 two", "09:00:01 4 three"},
	},
	{
		"logcli", `2026/03/14 09:05:00 Common labels: {job="vllm"}
2026-03-14T09:00:01Z {host="a", stream="stderr"} three
and more
2026-03-14T09:00:01Z {host="b", stream="stdout"} other
2026-03-14T09:00:01Z {host="a", stream="stdout"}   two
2026-03-14T10:00:00+01:00 {host="a", level="info"} one
`, []string{"host=a 09:00:00 6 one", "host=a 09:00:01 5 two", "host=a 09:00:01 2 three\nand more", "host=b 09:00:01 4 other"},
	},
	{
		"logcli JSON lines", `{"labels":{"pod":"p","stream":"stdout"},"line":"two","timestamp":"2026-03-14T09:00:01Z"}
{"labels":{"pod":"p","stream":"stderr"},"line":"one","timestamp":"2026-03-14T09:00:00Z"}
`, []string{"p 09:00:00 2 one", "p 09:00:01 1 two"},
	},
	{
		"Loki's API, a stream at a time", `{"status": "success", "data": {"resultType": "streams", "result": [
{"stream": {"pod": "p", "stream": "stdout"}, "values": [
 ["1773478802000000000", "three"],
 ["1773478800000000000", "one"]]},
{"stream": {"pod": "p", "stream": "stderr"}, "values": [["1773478801000000000", "two"]]}], "stats": {}}}`,
		[]string{"p 09:00:00 4 one", "p 09:00:01 5 two", "p 09:00:02 3 three"},
	},
	{
		"Grafana text, in the given zone", "Line limit: \"1000\"\n\n\n2026-03-14 10:00:01.000\t  two\n2026-03-14 10:00:00.000\tone\n",
		[]string{"09:00:00 5 one", "09:00:01 4   two"},
	},
	{
		"Grafana text with a count", "1773478801000\t2026-03-14T09:00:01.000Z\ttwo\n1773478800000\t2026-03-14T09:00:00.000Z\tone\n",
		[]string{"09:00:00 2 one", "09:00:01 1 two"},
	},
	{
		"Grafana JSON", `[{"line": "two", "timestamp": "1773478801000000000", "fields": {"pod": "p"}}, {"line": "one", "timestamp": "1773478800000000000", "fields": {"pod": "p"}}]`,
		[]string{"p 09:00:00 1 one", "p 09:00:01 1 two"},
	},
	{
		"Grafana CSV", "\uFEFF\"labels\",\"Time\",\"Line\",\"tsNs\"\r\n\"{\"\"pod\"\":\"\"p\"\"}\",2026-03-14 04:00:00,one,1773478800000000000\r\n",
		[]string{"p 09:00:00 2 one"},
	},
	{
		"bare lines, newest first", "INFO 03-14 09:00:03 d\nINFO 03-14 09:00:02 c\nbare\nINFO 03-14 09:00:01 b\nINFO 03-14 09:00:00 a\n",
		[]string{"- 5 INFO 03-14 09:00:00 a", "- 4 INFO 03-14 09:00:01 b", "- 3 bare", "- 2 INFO 03-14 09:00:02 c", "- 1 INFO 03-14 09:00:03 d"},
	},
	{
		"bare lines over New Year", "INFO 01-01 00:00:01 d\nINFO 01-01 00:00:00 c\nINFO 12-31 23:59:59 b\nINFO 12-31 23:59:58 a\n",
		[]string{"- 4 INFO 12-31 23:59:58 a", "- 3 INFO 12-31 23:59:59 b", "- 2 INFO 01-01 00:00:00 c", "- 1 INFO 01-01 00:00:01 d"},
	},
	{
		"gcloud YAML", `$ gcloud logging read
---
insertId: b
logName: stderr
textPayload: 'two: it''s
  folded'
timestamp: '2026-03-14T09:00:01Z'
---
jsonPayload:
  message: one
timestamp: 2026-03-14T09:00:00Z
`, []string{"09:00:00 10 one", "09:00:01 5 two: it's folded"},
	},
	{
		"FireLens, with a line in pieces", `{"events": [
{"logStreamName": "a", "timestamp": 1773478800000, "message": "{\"log\":\"one\",\"container_id\":\"c\"}"},
{"logStreamName": "a", "timestamp": 1773478801000, "message": "{\"partial_last\":\"false\",\"log\":\"t\"}"},
{"logStreamName": "a", "timestamp": 1773478801000, "message": "{\"source\":\"stdout\",\"log\":\"wo\",\"partial_last\":\"true\"}"}]}`,
		[]string{"a 09:00:00 2 one", "a 09:00:01 4 two"},
	},
	{
		"Fluent Bit's records in Logs Insights", `[{"@timestamp": "2026-03-14 09:00:00.000", "@message": {"kubernetes": {"pod_name": "p"}, "log": "one\n"}}]`,
		[]string{"p 09:00:00 1 one"},
	},
	{
		"FireLens's own lines", `{"container_id": "c", "log": "one", "date": "2026-03-14T09:00:00Z"}` + "\n", []string{"c 09:00:00 1 one"},
	},
	{
		"FireLens by aws logs tail", `2026-03-14T09:00:00.000000+00:00 a {"container_id": "c", "log": "one"}
2026-03-14T09:00:00.000000+00:00 a {"log": "two", "container_id": "c"}
`, []string{"a 09:00:00 1 one", "a 09:00:00 2 two"},
	},
	{
		"a notebook", `{"cells": [
{"cell_type": "markdown", "source": ["left out"]},
{"cell_type": "code", "source": ["left out"], "outputs": [
 {"output_type": "stream", "text": [
  "INFO 03-14 09:00:01 one\n",
  "INFO 03-14 09:00:00 two\n"]},
 {"output_type": "display_data", "data": {"text/plain": ["left out"]}},
 {"output_type": "stream", "text": "three"},
 {"output_type": "error", "ename": "ValueError",
  "evalue": "no", "traceback": ["---", "File \u001b[0;32m/vllm/a.py:7\u001b[0m, in f(x)\n  left out"]}]}
], "nbformat": 4}`, []string{
			"- 5 INFO 03-14 09:00:01 one", "- 6 INFO 03-14 09:00:00 two", "- 8 three",
			"- 10 Traceback (most recent call last):\n  File \"/vllm/a.py\", line 7, in f\nValueError: no",
		},
	},
	{
		"a spreadsheet's CSV", "My export;;\n\nTimestamp;Text Payload;\n2026-03-14T09:00:01Z;\"two; three\";  \n;;\nTimestamp;Text Payload;\n2026-03-14T09:00:00Z;one;\n",
		[]string{"09:00:00 7 one", "09:00:01 4 two; three"},
	},
	{
		"a stray quote takes no other row", "@timestamp,@message\n2026-03-14 09:00:02,\"cut, short\n2026-03-14 09:00:01,two, bare\n2026-03-14 09:00:00,\"one\"\n",
		[]string{"09:00:00 4 one", "09:00:01 3 two, bare", "09:00:02 2 cut, short"},
	},
	{
		"JSON from a web page", "```json\n[\n\u00a0\u00a0{\"textPayload\": \"one\"}\n]\n```\n", []string{"- 3 one"},
	},
}

func TestEachFormatGivesItsWritersLinesOldestFirst(t *testing.T) {
	for _, sample := range samples {
		t.Run(sample.name, func(t *testing.T) {
			got, err := entries(t, sample.text)
			require.NoError(t, err)
			assert.Equal(t, sample.want, got)
		})
	}
}

func TestWhatTheReceiverReadsIsNoExport(t *testing.T) {
	for name, text := range map[string]string{
		"empty":              "",
		"plain":              "INFO 03-14 09:00:00 [a.py:1] time, message\nINFO 03-14 09:00:01 [a.py:1] two\n",
		"a paste with steps": "INFO 03-14 09:00:05 a\nINFO 03-14 09:00:04 b\nINFO 03-14 09:00:03 c\nINFO 03-14 09:00:02 d\nINFO 03-14 09:00:09 e\n",
		"Docker":             `{"log":"one\n","stream":"stdout","time":"2026-03-14T09:00:00Z"}` + "\n",
		"journal":            `{"__REALTIME_TIMESTAMP":"1773478800000000","MESSAGE":"one"}` + "\n",
		"vLLM's JSON":        `{"timestamp": "2026-03-14T09:00:00Z", "line": "12", "message": "prompt: '{\"textPayload\": 1}'"}` + "\n",
		"stamped JSON":       `2026-03-14T09:00:00Z {"message": "one"}` + "\n",
		"other YAML":         "---\nmodel: acme/tiny-8b\n",
		"YAML in a prompt":   "INFO 03-14 09:00:00 prompt: one\n---\ntextPayload: two\n",
		"Ray":                "[2026-03-14 09:00:00] one\n",
	} {
		assert.Nil(t, Detect([]byte(text)), name)
	}
}

func TestFaultsAreNamedAndTheRestIsRead(t *testing.T) {
	for _, tc := range []struct {
		text, fault string
		want        []string
	}{
		{"[\n{\"textPayload\": \"one\"},\n{\"textPayload\": \"tw", "cut short", []string{"- 2 one"}},
		{"textPayload: two\n---\ntextPayload: 'cut\n---\ntextPayload: one\n", "(1, the first on line 3) could not be read", []string{"- 5 one", "- 1 two"}},
		{`{"cells": [{"cell_type": "code", "outputs": [{"text": "one"}, {"te`, "cut short", []string{"- 1 one"}},
		{"[\n{\"textPayload\": \"one\"}", "cut short", []string{"- 2 one"}},
		{"[\n{\"textPayload\": \"one\"},\n{textPayload}]", "damaged after line 2", []string{"- 2 one"}},
		{"{\"textPayload\": \"two\"}\n{oops\n{\"textPayload\": \"one\"}\n", "(1, the first on line 2) could not be read", []string{"- 3 one", "- 1 two"}},
		{
			"@timestamp,@message\n3/4/2026 9:00,INFO 03-04 09:00:00 one\n3/4/2026 9:00,INFO 03-04 09:00:01 two\n", "(2, the first on line 2) have a time",
			[]string{"- 2 INFO 03-04 09:00:00 one", "- 3 INFO 03-04 09:00:01 two"},
		},
	} {
		got, err := entries(t, tc.text)
		require.ErrorContains(t, err, tc.fault)
		assert.Equal(t, tc.want, got)
	}
}

func TestOnlyLabelsOfAServerPartLokisLines(t *testing.T) {
	for want, labelsOf := range map[string]func(line int) string{
		"job=a": func(line int) string {
			return fmt.Sprintf(`job="a", observed_timestamp="%d", trace_id="%d"`, line, line/30)
		},
		"job=b":           func(line int) string { return fmt.Sprintf(`job="b", ticket="%d"`, line) },
		"job=c":           func(line int) string { return `job="c", ` + []string{`pipe="stdout"`, `pipe="stderr"`}[line%2] },
		"job=d":           func(line int) string { return `job="d"` + []string{"", `, user="x"`, `, user="y"`}[line%3] },
		"host=0 host=1":   func(line int) string { return fmt.Sprintf(`host="%d", seq="%d"`, line/59, line) },
		"shard=0 shard=1": func(line int) string { return fmt.Sprintf(`seq="%d", shard="%d"`, line, line%2) },
	} {
		var text strings.Builder
		for line := range 60 {
			fmt.Fprintf(&text, "2026-03-14T09:00:%02dZ {%s} text\n", line, labelsOf(line))
		}
		got, err := entries(t, text.String())
		require.NoError(t, err)
		for i := range got {
			got[i] = strings.Fields(got[i])[0]
		}
		assert.Equal(t, want, strings.Join(slices.Compact(got), " "))
	}
}

func TestSpoolGivesBackWhatMemoryCouldNotHoldAndLeavesNoFile(t *testing.T) {
	folder := t.TempDir()
	t.Setenv("TMPDIR", folder)
	textOf := func(line int) []byte { return []byte(strings.Repeat(fmt.Sprint(line%10), 1<<20)) }
	var s spool
	defer s.close()
	var offsets []int64
	for line := range 10 {
		offsets = append(offsets, s.write(textOf(line), line))
	}
	assert.Less(t, len(s.recent), spoolBytes)
	left, err := os.ReadDir(folder)
	require.NoError(t, err)
	assert.Empty(t, left)
	for want, offset := range offsets {
		text, line, err := s.read(offset)
		require.NoError(t, err)
		assert.Equal(t, want, line)
		assert.Equal(t, textOf(want), text)
	}
}

func FuzzRead(f *testing.F) {
	for _, sample := range samples {
		f.Add(sample.text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if format := Detect([]byte(text)); format != nil {
			_ = format.Read(strings.NewReader(text), time.UTC, func(e *Entry) {
				assert.Positive(t, e.Line)
				assert.LessOrEqual(t, e.Line, 1+strings.Count(text, "\n"))
			})
		}
	})
}
