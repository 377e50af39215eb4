//go:build soak

package footprint

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/otelcol-vllm/otelcol-vllm/internal/testutil/fakelog"
	"github.com/otelcol-vllm/otelcol-vllm/internal/testutil/harness"
)

// These benchmarks measure a child process, so each takes its own samples and ignores b.N.

// BenchmarkIdle is the share of a core that the whole Collector takes while it watches 200 pod logs that do not grow.
func BenchmarkIdle(b *testing.B) {
	const files, window = 200, 30 * time.Second
	for _, servers := range []int{0, 8, files} {
		b.Run(fmt.Sprintf("vllm=%d/other=%d", servers, files-servers), func(b *testing.B) {
			root := b.TempDir()
			for n := range files {
				f := newLogFile(b, podPath(root, n), cri, 2*time.Minute)
				if n < servers {
					f.Start(model, time.Second)
					f.serve(100)
					f.Wait(10 * time.Second).Stats(fakelog.Load{})
				} else {
					f.fill(100_000, foreignLogs[n%len(foreignLogs)].line)
				}
				f.close()
			}
			got := &census{servers: map[string]bool{}}
			sink := listen(b, got)
			process := launch(b, harness.ReceiverConfig(harness.SendAll(harness.Map{"include": []string{podPattern(root)}}), sink.Address()).WithStorage(b.TempDir()))
			time.Sleep(15 * time.Second) // until the files count as quiet
			before := cpuSoFar(b, process.Pid())
			time.Sleep(window)
			used := cpuSoFar(b, process.Pid()) - before
			stop(b, process)
			require.Len(b, got.servers, servers)
			report(b, map[string]float64{"%core": 100 * used.Seconds() / window.Seconds()})
		})
	}
}

// BenchmarkForeignLog compares the CPU for 200 MB that are not vLLM's with that of
// a bare fileconsumer. Each side's cost for a file of one line is taken off.
func BenchmarkForeignLog(b *testing.B) {
	const size, runs = 200e6, 5
	for _, log := range foreignLogs {
		for _, format := range []struct {
			name string
			wrap fakelog.Wrapper
		}{{"plain", fakelog.Plain}, {"CRI", cri}} {
			b.Run(log.name+"/"+format.name, func(b *testing.B) {
				write := func(size int) *logFile {
					f := newLogFile(b, filepath.Join(b.TempDir(), "app.log"), format.wrap, time.Hour)
					f.fill(size, log.line)
					f.close()
					return f
				}
				large, small := write(size), write(1)
				var ours, bare []time.Duration
				for range runs {
					ours = append(ours, receiverCPU(b, large)-receiverCPU(b, small))
					bare = append(bare, bareCPU(b, large)-bareCPU(b, small))
				}
				o, f := quantile(ours, 0.5).Seconds(), quantile(bare, 0.5).Seconds()
				report(b, map[string]float64{"receiver-cpu-s": o, "fileconsumer-cpu-s": f, "ratio": o / f})
			})
		}
	}
}

func receiverCPU(b *testing.B, f *logFile) time.Duration {
	var got harness.Store
	process := launch(b, harness.ReceiverConfig(harness.SendAll(harness.Map{"include": []string{f.path}}), listen(b, &got).Address()))
	stop(b, process)
	require.Zero(b, got, "a foreign log yields nothing")
	return process.CPU()
}

func bareCPU(b *testing.B, f *logFile) time.Duration {
	process, err := harness.Start(filepath.Join(harness.Root(b), "bin", "tools", "bareconsumer"), f.path, strconv.Itoa(f.size))
	require.NoError(b, err, "`make cost` builds it")
	awaitCaughtUp(b, process)
	stop(b, process)
	return process.CPU()
}

// arrivals hands on the time at which each access line's event comes in.
type arrivals chan time.Time

func (arrivals) Point(harness.Point) {}
func (arrivals) Span(harness.Span)   {}

func (a arrivals) Event(e harness.Event) {
	if e.Name == "vllm.http.request" {
		a <- time.Now()
	}
}

// BenchmarkDelay is the time from the write of an access line to its event at an OTLP endpoint, with default options.
func BenchmarkDelay(b *testing.B) {
	const lines = 200
	f := newLogFile(b, podPath(b.TempDir(), 0), cri, time.Minute)
	defer f.close()
	f.Start(model, time.Second)
	f.flush()
	arrived := make(arrivals, lines)
	process := launch(b, harness.ReceiverConfig(harness.SendAll(harness.Map{"include": []string{f.path}}), listen(b, arrived).Address()).WithStorage(b.TempDir()))

	var delays []time.Duration
	for range lines {
		time.Sleep(rand.N(200 * time.Millisecond)) // anywhere between two polls
		f.Now = time.Now()
		f.Access("POST", "/v1/completions", 200)
		f.flush()
		select {
		case at := <-arrived:
			delays = append(delays, at.Sub(f.Now))
		case <-time.After(time.Minute):
			b.Fatal("the event does not arrive")
		}
	}
	stop(b, process)
	report(b, map[string]float64{
		"median-ms": quantile(delays, 0.5).Seconds() * 1000,
		"p99-ms":    quantile(delays, 0.99).Seconds() * 1000,
	})
}

func report(b *testing.B, figures map[string]float64) {
	b.ReportMetric(0, "ns/op") // hides it
	for unit, value := range figures {
		b.ReportMetric(value, unit)
	}
}
