//go:build unix

// Package growth measures what each kind of line costs, in a log of one size and in one of ten times that.
// A kind whose cost for a byte grows with the log, or is far above that of traffic, is a fault.
package growth

import (
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

const smallLog = 500_000

// Benchmark reports the CPU time for a byte of each kind, the garbage collector's included.
// Prepare is given a log, and returns the function that reads it once.
func Benchmark(b *testing.B, prepare func(b *testing.B, log []byte) (read func())) {
	for _, k := range kinds {
		b.Run(k.name, func(b *testing.B) {
			small, large := k.log(smallLog), k.log(10*smallLog)
			readSmall, readLarge := prepare(b, small), prepare(b, large)
			readSmall() // loads the catalogue and compiles its patterns
			var smallTook, largeTook time.Duration
			for b.Loop() {
				smallTook += cpuTimeOf(b, readSmall)
				largeTook += cpuTimeOf(b, readLarge)
			}
			b.ReportMetric(0, "ns/op") // hides it
			b.ReportMetric(float64(smallTook)/float64(b.N*len(small)), "ns/B-at-1x")
			b.ReportMetric(float64(largeTook)/float64(b.N*len(large)), "ns/B-at-10x")
		})
	}
}

func cpuTimeOf(b *testing.B, work func()) time.Duration {
	before := cpuTime(b)
	work()
	return cpuTime(b) - before
}

func cpuTime(b *testing.B) time.Duration {
	var usage syscall.Rusage
	require.NoError(b, syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}
