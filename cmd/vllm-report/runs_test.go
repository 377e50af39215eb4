package main

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/otelcol-vllm/otelcol-vllm/cmd/vllm-report/internal/report"
	"github.com/otelcol-vllm/otelcol-vllm/internal/testutil/fakelog"
)

func TestRunsOfTheSample(t *testing.T) {
	runs := reportOf(t, sampleLog).Servers[0].Runs
	require.Len(t, runs, 2)
	first, second := runs[0], runs[1]

	assert.Equal(t, report.Failed, first.Outcome)
	assert.Equal(t, "vLLM 0.10.2 with acme/tiny-8b", first.Subject())
	assert.Equal(t, map[int]int{200: 15, 400: 1, 500: 2}, first.Traffic.Responses)
	assert.Equal(t, map[string]int{"finished": 15, "failed": 2, "aborted": 1}, first.Traffic.Requests)
	assert.InDelta(t, 228, first.Traffic.OutputTokens, 1)
	assert.Equal(t, &report.Load{Running: 3, Waiting: 3, KVCache: new(0.996), InputRate: first.Peak.InputRate, OutputRate: 4.1}, first.Peak)
	assert.Equal(t, "8192", first.Settings["max_model_len"])
	assert.Equal(t, &report.Startup{Ready: true, Seconds: 100, Phases: []report.Phase{
		{Name: "setup", Seconds: 16},
		{Name: "model_load", Offset: 16, Seconds: 38},
		{Name: "download", Within: "model_load", Offset: 16, Seconds: 12},
		{Name: "weights", Within: "model_load", Offset: 28, Seconds: 24},
		{Name: "engine_init", Offset: 54, Seconds: 42},
		{Name: "compile", Within: "engine_init", Offset: 56, Seconds: 26},
		{Name: "graph_capture", Within: "engine_init", Offset: 84, Seconds: 12},
		{Name: "api_server", Offset: 96, Seconds: 4},
	}}, first.Startup)

	assert.Equal(t, report.Stopped, second.Outcome)
	assert.Equal(t, "09:04:00", clock(second.Begin))
	assert.Equal(t, "09:05:32", clock(second.End))
	assert.Equal(t, map[int]int{200: 4}, second.Traffic.Responses)
	assert.Empty(t, second.Conditions)
}

func TestRunThatWasNeverReadyHasItsModelAndItsOwnEnd(t *testing.T) {
	log := newLog()
	log.Launch("acme/big")
	log.Wait(20*time.Second).Record(fakelog.Core, "INFO", "gpu_model_runner.py:2338", "Starting to load model acme/big...")
	log.Wait(3*time.Hour).Start(model, time.Second)
	runs := runsOf(t, log)
	require.Len(t, runs, 2)
	assert.Equal(t, report.Vanished, runs[0].Outcome)
	assert.Equal(t, "acme/big", runs[0].Model)
	assert.Equal(t, "09:00:20", clock(runs[0].End))
	assert.Contains(t, lineAt(t, runs[0].EndPlace), "Starting to load model acme/big")
	assert.Equal(t, "model_load", runs[0].Startup.EndedIn())
	assert.Equal(t, model, runs[1].Model)
	assert.Equal(t, report.Ready, runs[1].Outcome)
}

func TestLogThatBeginsMidRunAndEndsInAFailedStart(t *testing.T) {
	log := newLog()
	log.Stats(fakelog.Load{Prompt: 5, Generation: 7, Running: 9, KV: 20})
	log.Wait(time.Minute).Launch("acme/big")
	log.Wait(time.Second).Crash(fakelog.OutOfMemory)
	runs := runsOf(t, log)
	require.Len(t, runs, 2)
	assert.Nil(t, runs[0].Startup)
	assert.Empty(t, runs[0].Model)
	assert.Equal(t, "09:00:00", clock(runs[0].End))
	assert.Equal(t, 9, runs[0].Peak.Running)
	assert.InDelta(t, 70, runs[0].Traffic.OutputTokens, 0)
	assert.Equal(t, report.Failed, runs[1].Outcome)
	assert.Nil(t, runs[1].Peak)
}

func TestRunsStayApartWhenAnOlderOneIsPastedBelow(t *testing.T) {
	log := newLog()
	for _, running := range []int{7, 3} {
		log.Start(model, time.Second)
		log.Wait(10 * time.Second).Stats(fakelog.Load{Generation: 1, Running: running})
		log.Wait(time.Second).Stop()
		log.Wait(-2 * time.Hour)
	}
	runs := runsOf(t, log)
	require.Len(t, runs, 2)
	assert.Equal(t, 7, runs[0].Peak.Running)
	assert.Equal(t, 3, runs[1].Peak.Running)
	assert.Equal(t, "07:01:01", clock(runs[1].Begin))
}

func TestRunSaysWhatChangedSinceTheOneBefore(t *testing.T) {
	log := newServer()
	log.Stop()
	first := textOf(log)
	log.Wait(time.Minute).Launch(model)
	log.Wait(time.Second).Crash(fakelog.OutOfMemory)
	got := piped(append(first, replaced(textOf(log), "max_seq_len=8192", "max_seq_len=65536")...), "--brief")
	assert.Regexp(t, `Changed max_model_len.*8192.*65536`, got.prose())
}

func TestPeakAddsUpEnginesOnlyWithinOneRound(t *testing.T) {
	log := newServer()
	for _, running := range [][]int{{1, 8}, {7, 1}} {
		log.Wait(10 * time.Second)
		for engine, n := range running {
			log.Stats(fakelog.Load{Engine: engine, Generation: 1, Running: n, KV: float64(10 * n)})
		}
	}
	peak := runsOf(t, log)[0].Peak
	assert.Equal(t, 9, peak.Running)
	assert.InDelta(t, 0.8, *peak.KVCache, 0)
}

func TestTimelineOfAWeekIsSmallAndKeepsItsPeak(t *testing.T) {
	log := newServer()
	for i := range 7 * 24 * 60 {
		load := fakelog.Load{Prompt: 10, Generation: 10, Running: 1, KV: 5}
		if i == 5000 {
			load.Waiting = 77
		}
		log.Wait(time.Minute).Stats(load)
	}
	points := reportOf(t, saved(t, log)).Servers[0].Timeline.Points
	assert.InDelta(t, 540, len(points), 180)
	peak := slices.MaxFunc(points, func(a, b report.Point) int { return a.Waiting - b.Waiting })
	assert.Equal(t, 77, peak.Waiting)
	assert.WithinDuration(t, newLog().Now.Add(5001*time.Minute), peak.Time, 20*time.Minute)
	assert.InDelta(t, 10, peak.OutputRate, 0)
}

func TestOtherErrorsAndWarningsAreGroupedAndCounted(t *testing.T) {
	log := newServer()
	for i := range 30 {
		log.Wait(time.Second).Record(fakelog.Core, "WARNING", "scheduler.py:9", fmt.Sprintf("Graph capturing finished in %d secs, took %d GiB", i, 900+i))
	}
	for range 4 {
		log.Wait(time.Minute).Record(fakelog.API, "ERROR", "serving_chat.py:222",
			"Error in preprocessing prompt inputs\n"+fakelog.Traceback("create_chat_completion", "IndexError: list index out of range"))
		log.Access("POST", "/v1/chat/completions", 400)
	}
	log.Wait(time.Minute).Record(fakelog.Core, "ERROR", "cache.py:3", "Failed to write the cache.")
	log.Wait(time.Minute).Crash(fakelog.OutOfMemory)

	messages := runsOf(t, log)[0].Messages
	var got []string
	for _, m := range messages {
		got = append(got, fmt.Sprintf("%d %s %s", m.Count, m.Level, m.Text))
	}
	assert.Equal(t, []string{"1 error Failed to write the cache.", "30 warn Graph capturing finished in 0 secs, took 900 GiB", "4 warn IndexError: list index out of range"}, got,
		"the death and its echoes are no part of them")
	assert.Contains(t, lineAt(t, messages[1].Place), "finished in 0 secs")
	assert.Equal(t, "scheduler.py:9", messages[1].Source)
	assert.Contains(t, lineAt(t, messages[2].Place), "IndexError")
}

func TestMessagesAreBoundedAndTheRestCounted(t *testing.T) {
	log := newServer()
	for line := range 130 {
		log.Wait(time.Second).Record(fakelog.Core, "WARNING", fmt.Sprint("scheduler.py:", line+1), "A step was slow.")
	}
	run := runsOf(t, log)[0]
	assert.Len(t, run.Messages, 100)
	assert.Equal(t, 30, run.MoreMessages)
}

func TestWarningBeforeAStartBelongsToThatStart(t *testing.T) {
	log := newLog()
	for range 2 {
		log.Record("", "INFO", "__init__.py:216", "Automatically detected platform cuda.")
		log.Wait(time.Second).Record("", "WARNING", "cuda.py:1", "Detected different devices in the system.")
		log.Wait(3*time.Second).Record("", "INFO", "importing.py:1", "Triton is installed.")
		log.Start(model, time.Second)
		log.Stop()
		log.Wait(time.Hour)
	}
	runs := runsOf(t, log)
	require.Len(t, runs, 2)
	for _, run := range runs {
		require.Len(t, run.Messages, 1)
		assert.Equal(t, 1, run.Messages[0].Count)
	}
}
