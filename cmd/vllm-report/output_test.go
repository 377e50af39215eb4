package main

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/collector/pdata/plog"
	"go.opentelemetry.io/collector/pdata/pmetric"
	"go.opentelemetry.io/collector/pdata/ptrace"

	"github.com/otelcol-vllm/otelcol-vllm/internal/testutil/fakelog"
)

func TestNoFormatHoldsContentKeysOrAddresses(t *testing.T) {
	log := newServer()
	log.Received("chatcmpl-1", "my canary prompt")
	log.Generated("chatcmpl-1", "a canary output")
	log.Access("POST", "/v1/chat/completions?canary=1", 200)
	log.Record(fakelog.API, "WARNING", "serving_chat.py:9", "Could not parse the tool call canary words")
	log.Record(fakelog.API, "ERROR", "serving_chat.py:222", "Error in preprocessing prompt inputs\n"+
		fakelog.Traceback("create_chat_completion", "ValueError: no such role: 'canary role'"))
	log.Wait(time.Minute).Crash(fakelog.OutOfMemory)
	path := saved(t, log)
	for _, format := range formats {
		args := []string{"--all", "--format", format, path}
		if format != formatOTLP {
			args = append(args, "--set", "capture_content=true", "--set", "forward=all")
		}
		got := command(args...)
		if format != formatCSV { // which has only a death's error
			assert.Contains(t, got.out, "ValueError", format)
		}
		for _, secret := range []string{"canary", "sk-fake", "192.0.2.7"} {
			assert.NotContains(t, got.out+got.err, secret, format)
		}
	}
}

// failedWith is a start that fails with text in its model's name, a warning and its error.
func failedWith(text string) []byte {
	log := newLog()
	log.Launch("acme/" + text)
	log.Record(fakelog.Core, "WARNING", "cuda.py:1", "Found "+text)
	log.Wait(time.Second).Crash("RuntimeError: could not read " + text)
	return textOf(log)
}

func TestTheLogsTextStaysTextInHTML(t *testing.T) {
	got := piped(failedWith(`</pre><script>alert(1)</script><img src=x>`), "--format", "html", "--set", "runbook_url=javascript:alert(1)")
	assert.Contains(t, got.out, "could not read &lt;/pre&gt;&lt;script&gt;")
	for _, markup := range []string{"<script", "<img", `href="javascript`} {
		assert.NotContains(t, got.out, markup)
	}
}

func TestHTMLFetchesNothingAndDrawsTheRun(t *testing.T) {
	page := command("--format", "html", sampleLog).out
	assert.NotRegexp(t, `<script|<link|<img|src=|url\(|@import|ZgotmplZ|NaN`, page)
	assert.Contains(t, page, "default-src 'none'")
	for _, chart := range []string{"Requests", "KV cache", "Input", "Output"} {
		assert.Contains(t, page, `aria-label="`+chart+` over time"`)
	}
	// The log covers 332 s. The death is at 204 s, and the cache is full from 170 s to 190 s.
	assert.Contains(t, page, `class="death" style="left:61.45%"`)
	assert.Contains(t, page, `class="condition" style="left:51.2%;width:6.02%"`)
	assert.Equal(t, 2, strings.Count(page, `<div class="waterfall">`))
	assert.Contains(t, page, "<code>--gpu-memory-utilization</code>")
}

func TestThePageOpensWithTheAdviceAndTheTimeline(t *testing.T) {
	for path, picture := range map[string]string{sampleLog: `class="timeline"`, failedJob: `class="waterfall"`, sweepFolder: `class="timeline"`} {
		first, _, _ := strings.Cut(command("--format", "html", path).out, "</section>")
		assert.Regexp(t, `(?s)class="Do".*`+picture+`.*class="Why".*(?i:fingerprint)`, first, path)
	}
}

func TestRunsThatLieFarApartGetATimelineEach(t *testing.T) {
	for gap, want := range map[time.Duration]int{time.Minute: 1, 10 * 24 * time.Hour: 2} {
		log := newLog()
		for range 2 {
			log.Start(model, time.Second)
			log.Wait(10 * time.Second).Stats(fakelog.Load{Generation: 1, Running: 1})
			log.Stop()
			log.Wait(gap)
		}
		assert.Equal(t, want, strings.Count(piped(textOf(log), "--format", "html").out, `aria-label="Requests over time"`), gap)
	}
}

func TestColourOnlyOnATerminalAndNeverFromTheLog(t *testing.T) {
	log := failedWith("\x1b]0;title\a\u009b2J\u202e")
	assert.NotRegexp(t, "[\x1b\a\u009b\u202e]", piped(log, "--all").out)
	assert.True(t, strings.HasPrefix(piped(log, "--color", "always").out, "\x1b[1;31mFAILED\x1b[0m"))

	t.Setenv("TERM", "xterm")
	t.Setenv("NO_COLOR", "")
	assert.True(t, wantsColour("auto", true))
	assert.False(t, wantsColour("never", true))
	t.Setenv("NO_COLOR", "1")
	assert.False(t, wantsColour("auto", true))
}

func TestBriefAndAll(t *testing.T) {
	assert.NotContains(t, command("--brief", failedJob).out, "Run 1")
	assert.NotContains(t, command(failedJob).out, "check_enough_kv_cache_memory")
	assert.Contains(t, command("--all", failedJob).out, "check_enough_kv_cache_memory")
}

func TestProgressBarIsDrawnLateAndErased(t *testing.T) {
	var terminal strings.Builder
	p := &progress{out: &terminal, paths: []string{sampleLog}, due: time.Now().Add(time.Hour)}
	half := len(read(t, sampleLog))/2 + 1
	p.add(half)
	p.clear()
	assert.Empty(t, terminal.String())

	p.due = time.Time{}
	p.add(0)
	p.clear()
	assert.Equal(t, eraseLine+"Reading "+strings.Repeat("█", 15)+strings.Repeat("░", 15)+" 0 of 0 MB"+eraseLine, terminal.String())
}

func TestOTLPIsALineForEachBatchWithTheLogsTimes(t *testing.T) {
	spans, events := 0, 0
	var newest time.Time
	for line := range strings.Lines(command("--format", "otlp", sampleLog).out) {
		switch {
		case strings.HasPrefix(line, `{"resourceMetrics"`):
			metrics, err := (&pmetric.JSONUnmarshaler{}).UnmarshalMetrics([]byte(line))
			require.NoError(t, err)
			newest = newestGauge(metrics)
		case strings.HasPrefix(line, `{"resourceSpans"`):
			traces, err := (&ptrace.JSONUnmarshaler{}).UnmarshalTraces([]byte(line))
			require.NoError(t, err)
			spans += traces.SpanCount()
		default:
			_, err := (&plog.JSONUnmarshaler{}).UnmarshalLogs([]byte(line))
			require.NoError(t, err)
			events += strings.Count(line, `"eventName":"vllm.request.ended"`)
		}
	}
	const requests, spansOfAStart = 22, 9
	assert.Equal(t, requests+2*spansOfAStart, spans)
	assert.Equal(t, requests, events)
	assert.Equal(t, "09:05:32", clock(newest))
}

func newestGauge(metrics pmetric.Metrics) (newest time.Time) {
	for _, resource := range metrics.ResourceMetrics().All() {
		for _, metric := range resource.ScopeMetrics().At(0).Metrics().All() {
			if metric.Type() != pmetric.MetricTypeGauge {
				continue
			}
			for _, point := range metric.Gauge().DataPoints().All() {
				if at := point.Timestamp().AsTime(); at.After(newest) {
					newest = at
				}
			}
		}
	}
	return newest
}
