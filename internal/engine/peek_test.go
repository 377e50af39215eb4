package engine

import (
	"fmt"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/otelcol-vllm/otelcol-vllm/internal/testutil/fakelog"
)

var barUpdates = strings.Repeat("\rEpoch 1:  14%|###       | 17/100000 [00:01<00:02, 9.2it/s]", 20)

// growers add to a line that never ends, with a pause after each addition.
var growers = map[string]func(r *rig, times int){
	"in a plain file": func(r *rig, times int) {
		var pending []byte
		for range times {
			pending = append(pending, barUpdates...)
			r.source.Peek(pending, false)
		}
	},
	"in the kubelet's pieces": func(r *rig, times int) {
		for range times {
			r.feed([]byte(fakelog.Line{Time: r.Now}.Stamp()+" stderr P "+barUpdates+"\n"), true)
			r.source.Idle(r.Wait(2 * time.Second).Now)
		}
	},
}

// Each look at an unfinished line copies it, so the bytes that are allocated count the work.
func TestALineThatKeepsGrowingIsNotReadAgainAtEachPause(t *testing.T) {
	const times = 1000
	for name, grow := range growers {
		r := newRig(t)
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		grow(r, times)
		runtime.ReadMemStats(&after)
		assert.Less(t, int(after.TotalAlloc-before.TotalAlloc), 50*times*len(barUpdates), name)
	}
}

func TestTheFirstLookAtALongLineIsNeverPutOff(t *testing.T) {
	r := readyRig(t)
	r.tail()
	r.Stats(fakelog.Load{Running: 1})
	r.source.Peek([]byte(strings.Repeat(barUpdates, 100)+r.Take()[0].Text), false)
	assert.Equal(t, 1, statsRecords(r.finish()))
}

func BenchmarkGrowingLine(b *testing.B) {
	for name, grow := range growers {
		for _, times := range []int{500, 5000} {
			b.Run(fmt.Sprint(name, "/", times), func(b *testing.B) {
				b.SetBytes(int64(times * len(barUpdates)))
				for b.Loop() {
					grow(newRig(b), times)
				}
			})
		}
	}
}

func BenchmarkManyWriters(b *testing.B) {
	for _, writers := range []int{2, 1000, 5000} {
		b.Run(fmt.Sprint(writers), func(b *testing.B) {
			r := readyRig(b)
			r.read()
			var lines [][]byte
			for i := range writers {
				lines = append(lines, fmt.Appendf(nil, "Mar 14 09:00:50 node-1 app%d[7]: some text", i))
			}
			b.ReportAllocs()
			for i := 0; b.Loop(); i++ {
				r.line(lines[i%writers])
			}
		})
	}
}
