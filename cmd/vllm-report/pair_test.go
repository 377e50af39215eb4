package main

import (
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/otelcol-vllm/otelcol-vllm/cmd/vllm-report/internal/report"
	"github.com/otelcol-vllm/otelcol-vllm/internal/testutil/fakelog"
)

const oomKill = "error: Detected 1 oom_kill event in StepId=48213.batch. Some of the step tasks have been OOM Killed.\n"

// troubles names the verdicts that are no findings.
func troubles(r *report.Report) (names []string) {
	for _, v := range r.Verdicts {
		if v.Kind != report.KindFinding {
			names = append(names, v.Name)
		}
	}
	return names
}

func TestEitherFileOfAPairBringsTheOther(t *testing.T) {
	for _, pair := range [][2]string{
		{"a.out", "a.err"}, {"a.stdout", "a.stderr"}, {"a.out.log", "a.err.log"}, {"a.out.31475920", "a.err.31475920"}, {"a.out.1", "a.err.1"},
	} {
		folder := t.TempDir()
		out := write(t, filepath.Join(folder, pair[0]), textOf(newServer()))
		err := write(t, filepath.Join(folder, pair[1]), []byte("slurmstepd: "+oomKill))
		assert.Equal(t, []string{"slurm_oom_kill"}, troubles(reportOf(t, out)), pair)
		assert.Equal(t, []string{"slurm_oom_kill"}, troubles(reportOf(t, err)), pair)
	}
}

func TestSlurmsZoneChangesNoVerdict(t *testing.T) {
	const limit = "error: *** JOB 48213 ON gpu-12 CANCELLED AT 2026-03-14T00:00:00 DUE TO TIME LIMIT ***\n"
	for _, offset := range []time.Duration{0, -8 * time.Hour, time.Hour, 330 * time.Minute, 345 * time.Minute, 14 * time.Hour} {
		for text, want := range map[string][]string{limit: nil, oomKill: {"slurm_oom_kill"}} {
			for _, busy := range []bool{true, false} {
				log := newServer()
				for range 1000 {
					log.Wait(10 * time.Second).Stats(fakelog.Load{Prompt: 1, Generation: 5, Running: 1})
				}
				if !busy {
					log.Wait(10 * time.Second).Stats(fakelog.Load{})
					log.Wait(41 * time.Minute)
				}
				serving := string(textOf(log))
				slurm := log.Wait(5*time.Second).Now.Add(offset).Format("[2006-01-02T15:04:05.000] ") + text
				if busy {
					log.Wait(time.Second).Record(fakelog.API, "ERROR", "core_client.py:564", "Engine core proc EngineCore_DP0 died unexpectedly, shutting down client.")
				}
				gone := string(textOf(log))

				folder := t.TempDir()
				write(t, filepath.Join(folder, "two.err"), []byte(slurm))
				for name, content := range map[string]string{"one.log": serving + slurm + gone, "two.out": serving + gone} {
					got := reportOf(t, write(t, filepath.Join(folder, name), []byte(content)))
					assert.Equal(t, want, troubles(got), "%s at %v, busy %t", name, offset, busy)
					assert.NotEqual(t, report.Ready, got.Servers[0].Last().Outcome, "%s at %v, busy %t", name, offset, busy)
				}
			}
		}
	}
}
