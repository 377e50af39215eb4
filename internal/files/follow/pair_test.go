package follow

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/otelcol-vllm/otelcol-vllm/internal/testutil/fakelog"
)

// fileOfJob is where Slurm puts a line: vLLM's records go to stdout, and what uvicorn and Python print to stderr.
func fileOfJob(line fakelog.Line) string {
	isRecord := strings.Contains(line.Text, line.Time.Format(" 01-02 15:04:05 "))
	if isRecord {
		return "job.out"
	}
	return "job.err"
}

func TestAPairOfSeveralRunsIsTheSameLiveAndAsABacklog(t *testing.T) {
	failsToStart := func(l *fakelog.Log) {
		l.Launch(model)
		l.Raw(fakelog.API, `Traceback (most recent call last):
  File "/usr/local/bin/vllm", line 8, in <module>
  File "/usr/lib/python3/vllm/v1/engine/utils.py", line 211, in wait_for_engine_startup
RuntimeError: Engine core initialization failed. See root cause above.`)
	}
	for _, newest := range []bool{false, true} {
		for _, live := range []bool{false, true} {
			r := newRig(t)
			if live {
				r.start()
			}
			l := &fakelog.Log{Now: time.Now().UTC().Add(-time.Hour), Newest: newest}
			for _, step := range []func(*fakelog.Log){failsToStart, starts, crashes, starts, stops, failsToStart, starts} {
				step(l.Wait(time.Minute))
				for _, line := range l.Take() {
					r.write(fileOfJob(line), 0, fakelog.Plain.Bytes([]fakelog.Line{line}))
				}
				if live {
					r.catchUp()
				}
			}
			if !live {
				r.start()
			}

			var story []string
			for _, event := range r.collection().Events {
				if name, ok := strings.CutPrefix(event.Name, "vllm.server."); ok {
					story = append(story, name)
				}
			}
			const want = "starting failed starting ready failed starting ready stopped starting failed starting ready"
			assert.Equal(t, want, strings.Join(story, " "), "newest %t, live %t", newest, live)
		}
	}
}

func TestAShutdownInErrWaitsForALateOut(t *testing.T) {
	const exit = "INFO:     Shutting down\nINFO:     Finished server process [1]\n"
	for late, want := range map[string]string{"Engine core proc EngineCore_DP0 died unexpectedly, shutting down client.": "failed", "": "stopped"} {
		r := newRig(t)
		r.config.Lag = time.Hour
		r.log("job.out", 0, starts)
		r.write("job.err", 0, []byte("INFO:     Application startup complete.\n"))
		r.start().collection()

		r.write("job.err", 0, []byte(exit))
		assert.Empty(t, r.collection().Events)
		r.log("job.out", 0, func(l *fakelog.Log) { l.Wait(time.Minute).Record(fakelog.API, "ERROR", "core_client.py:564", late) })
		r.catchUp()
		r.readers[0].log.StopWaiting()
		r.catchUp().readers[0].end(time.Now())

		events := r.collection().Events
		require.Len(t, events, 1)
		assert.Equal(t, "vllm.server."+want, events[0].Name)
	}
}
