//go:build soak

package main

import (
	"bufio"
	"context"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/otelcol-vllm/otelcol-vllm/internal/testutil/fakelog"
	"github.com/otelcol-vllm/otelcol-vllm/internal/testutil/harness"
)

var megabytes = flag.Int("mb", 1000, "the size of each large log")

// These benchmarks measure child processes, so each takes its own samples and ignores b.N.

// logKinds each write ten seconds of a server's log.
var logKinds = []struct {
	name  string
	write func(*fakelog.Log)
}{
	{"requests", func(l *fakelog.Log) { l.Serve(100) }},
	{"defaults", func(l *fakelog.Log) {
		for range 10 {
			l.Access("POST", "/v1/chat/completions", 200)
		}
		l.Wait(10 * time.Second).Stats(fakelog.Load{Prompt: 300, Generation: 200, Running: 4, KV: 10})
	}},
	{"warnings", func(l *fakelog.Log) {
		for range 99 {
			l.Record(fakelog.API, "WARNING", "protocol.py:82", "The following fields were present in the request but ignored: {'store'}")
			l.Serve(1)
		}
		l.Record(fakelog.API, "ERROR", "serving_chat.py:222", "Error in preprocessing prompt inputs\n"+
			fakelog.Traceback("create_chat_completion", "ValueError: At most 1 image(s) may be provided in one request."))
		l.Access("POST", "/v1/chat/completions", 400)
		l.Stats(fakelog.Load{Prompt: 30, Generation: 20, Running: 1, KV: 10})
	}},
}

func writeLargeLog(b *testing.B, size int, write func(*fakelog.Log)) string {
	path := filepath.Join(b.TempDir(), "vllm.log")
	file, err := os.Create(path)
	require.NoError(b, err)
	defer file.Close()
	out := bufio.NewWriter(file)
	log := newLog()
	log.Start(model, time.Second)
	for written := 0; written < size; {
		write(log)
		n, _ := out.Write(fakelog.Plain.Bytes(log.Take())) // Flush reports the error
		written += n
	}
	require.NoError(b, out.Flush())
	return path
}

type cost struct{ wall, cpu, mebibytes float64 }

// reportCost reads the peak memory from /proc. The rusage of a child starts from the size of its parent.
func reportCost(b *testing.B, format, log string) (c cost) {
	cmd := exec.Command(filepath.Join(harness.Root(b), "bin", "vllm-report"), "--fail-on", "never", "--format", format, log)
	began := time.Now()
	require.NoError(b, cmd.Start())
	peak := make(chan float64)
	go func() {
		last := 0.0
		for next := highWaterMark(cmd.Process.Pid); next > 0; next = highWaterMark(cmd.Process.Pid) {
			last = next
			time.Sleep(5 * time.Millisecond)
		}
		peak <- last
	}()
	require.NoError(b, cmd.Wait())
	c.wall = time.Since(began).Seconds()
	c.cpu = (cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()).Seconds()
	c.mebibytes = <-peak
	return c
}

// highWaterMark is 0 once the process has ended.
func highWaterMark(pid int) float64 {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	_, value, _ := strings.Cut(string(status), "VmHWM:")
	var kib float64
	_, _ = fmt.Sscan(value, &kib)
	return kib / 1024
}

// receiverCPU is that of a Collector with only a metrics pipeline, and the default options.
func receiverCPU(b *testing.B, log string) float64 {
	sink, err := harness.NewSink(&harness.Store{})
	require.NoError(b, err)
	defer sink.Close()
	config := harness.ReceiverConfig(harness.SendAll(harness.Map{"include": []string{log}}), sink.Address())
	config.Pipelines = harness.Map{"metrics": harness.Pipeline("vllm", "otlp_grpc")}
	process, err := config.Start(harness.Binary(b))
	require.NoError(b, err)
	defer process.Kill()
	ctx, cancel := context.WithTimeout(b.Context(), 15*time.Minute)
	defer cancel()
	require.NoError(b, process.Await(ctx, harness.CaughtUp))
	require.NoError(b, process.Stop(ctx))
	return process.CPU().Seconds()
}

func reportMedians(b *testing.B, samples map[string][]float64) {
	b.ReportMetric(0, "ns/op") // hides it
	for unit, values := range samples {
		b.ReportMetric(slices.Sorted(slices.Values(values))[len(values)/2], unit)
	}
}

func BenchmarkLargeLog(b *testing.B) {
	const runs = 3
	for _, kind := range logKinds {
		b.Run(kind.name, func(b *testing.B) {
			log := writeLargeLog(b, *megabytes*1e6, kind.write)
			samples := map[string][]float64{}
			for range runs {
				samples["receiver-cpu-s"] = append(samples["receiver-cpu-s"], receiverCPU(b, log))
				for _, format := range []string{formatText, formatHTML} {
					c := reportCost(b, format, log)
					samples[format+"-cpu-s"] = append(samples[format+"-cpu-s"], c.cpu)
					samples[format+"-MiB"] = append(samples[format+"-MiB"], c.mebibytes)
				}
			}
			reportMedians(b, samples)
		})
	}
}

func BenchmarkSmallLog(b *testing.B) {
	const runs = 21
	log := writeLargeLog(b, 1e6, logKinds[0].write)
	samples := map[string][]float64{}
	for range runs {
		c := reportCost(b, formatText, log)
		samples["wall-s"] = append(samples["wall-s"], c.wall)
		samples["cpu-s"] = append(samples["cpu-s"], c.cpu)
	}
	reportMedians(b, samples)
}
