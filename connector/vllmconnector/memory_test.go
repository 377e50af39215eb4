package vllmconnector

import (
	"runtime"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/otelcol-vllm/otelcol-vllm/internal/engine"
	"github.com/otelcol-vllm/otelcol-vllm/internal/limit"
	"github.com/otelcol-vllm/otelcol-vllm/internal/testutil/fakelog"
)

func piece(text string, last bool) []fakelog.Line {
	tag := "P"
	if last {
		tag = "F"
	}
	return []fakelog.Line{{Text: fakelog.Line{Time: time.Now()}.Stamp() + " stdout " + tag + " " + text}}
}

func heapBytes() int {
	runtime.GC()
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return int(stats.HeapAlloc)
}

func TestUnfinishedLinesShareOneLimit(t *testing.T) {
	for name, c := range map[string]struct{ writers, pieces, size int }{
		"a few long ones": {writers: 10, pieces: 12, size: 1 << 20},
		"many short ones": {writers: 5000, pieces: 1, size: 16 << 10},
	} {
		scenario(t, func(t *testing.T, r *rig) {
			l := newLog()
			r.start().send(pod(nil), started(l))
			before := heapBytes()
			for range c.pieces {
				for i := range c.writers {
					r.sendAs(nil, piece(strings.Repeat("x", c.size), false), withAttrs(object{"log.file.name": strconv.Itoa(i) + ".txt"}))
				}
			}
			most := engine.MostHeld(limit.DefaultLineBytes)
			r.inspect(func(ws *writers) {
				held := 0
				for _, w := range ws.list {
					held += w.State.Decoder.Held()
				}
				assert.LessOrEqual(t, held, most, name)
			})
			// A line's buffer can be twice its length.
			assert.Less(t, heapBytes()-before, 2*most, name)

			l.Received("chatcmpl-1", strings.Repeat("a long prompt ", 5000))
			l.Wait(time.Second).Generated("chatcmpl-1", "hi")
			r.send(pod(nil), shipped(t, fakelog.CRI(fakelog.RuntimePiece).Bytes(l.Take())))
			spans := r.stop().SpansOf("chatcmpl-1")
			require.Len(t, spans, 1)
			assert.Equal(t, "256", spans[0].Attrs["gen_ai.request.max_tokens"], "the end of a server's own long line is read")
		})
	}
}

func TestOtherProgramsAccessLinesShareOneLimitAndStillCount(t *testing.T) {
	scenario(t, func(t *testing.T, r *rig) {
		const writers, responses = 500, 200
		l := newLog()
		for range responses {
			l.Raw("", `INFO:     192.0.2.7:40112 - "POST /v1/completions?`+strings.Repeat("x", 1000)+` HTTP/1.1" 200 OK`)
		}
		lines := l.Take()
		r.start()
		before := heapBytes()
		for i := range writers {
			r.send(pod(object{podName: strconv.Itoa(i)}), lines)
		}
		assert.Less(t, heapBytes()-before, 2*(maxEarlyBytes+earlyCheckEvery))

		l.Stats(fakelog.Load{})
		r.send(pod(object{podName: "0"}), l.Take())
		assert.InDelta(t, responses, r.stop().Total("vllm.http.requests"), 0)
	})
}
