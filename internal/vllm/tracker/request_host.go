package tracker

import (
	"encoding/hex"
	"strconv"
	"sync"
	"time"

	"github.com/otelcol-vllm/otelcol-vllm/internal/limit"
	"github.com/otelcol-vllm/otelcol-vllm/internal/logline/record"
	"github.com/otelcol-vllm/otelcol-vllm/internal/text/scan"
	"github.com/otelcol-vllm/otelcol-vllm/internal/vllm/syntax"
)

// Parent is the caller's trace and span. Either is zero if the log does not name it.
type Parent struct {
	Trace [16]byte
	Span  [8]byte
}

func parentOf(context *record.Context) (p Parent) {
	if context != nil && decodeID(p.Trace[:], context.TraceID) && p != (Parent{}) {
		decodeID(p.Span[:], context.SpanID)
	}
	return p
}

// decodeID fills id if text is its hex digits.
func decodeID(id []byte, text scan.Text) bool {
	if len(text) != hex.EncodedLen(len(id)) {
		return false
	}
	_, err := hex.Decode(id, text)
	if err != nil {
		clear(id)
	}
	return err == nil
}

var idBuffers = sync.Pool{New: func() any { return new([limit.NameBytes]byte) }}

// closeByCall ends the open requests that a line of Ray Serve names. One that vLLM never saw gets no span.
func (q *Requests) closeByCall(call *syntax.Call, o *Origin) {
	if len(call.ID) == 0 || q.Open.oldest == nil {
		return
	}
	if q.closeCalled(call.ID, call, o) {
		return
	}
	buffer := idBuffers.Get().(*[limit.NameBytes]byte)
	defer idBuffers.Put(buffer)
	for prefix := range syntax.IDPrefixes {
		id := buffer[:0]
		id = append(id, prefix...)
		id = append(id, call.ID...)
		found := q.closeCalled(id, call, o)
		// Each prompt of a completion or an embedding is a request of its own: ID-0, ID-1.
		id = append(id, '-')
		for n := int64(0); q.closeCalled(strconv.AppendInt(id, n, 10), call, o); n++ {
			found = true
		}
		if found {
			return
		}
	}
}

// closeCalled reports whether a request of this id was open.
func (q *Requests) closeCalled(id scan.Text, call *syntax.Call, o *Origin) bool {
	r := q.Open.get(syntax.IDKey(id))
	if r == nil {
		return false
	}
	// The latency is finer than vLLM's times, but includes any wait before vLLM saw the request.
	end := *o
	if byLatency := r.Start.Add(call.Took); byLatency.Sub(o.At) < time.Second {
		end.At = byLatency
	}
	var line syntax.Request
	if call.Refused {
		line.Failure = syntax.BadRequest
	}
	q.closeByLine(call.End, id, &line, &end)
	return true
}
