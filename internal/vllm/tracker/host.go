package tracker

import (
	"encoding/hex"
	"strconv"
	"sync"
	"time"

	"github.com/otelcol-vllm/otelcol-vllm/internal/limit"
	"github.com/otelcol-vllm/otelcol-vllm/internal/logline/record"
	"github.com/otelcol-vllm/otelcol-vllm/internal/state"
	"github.com/otelcol-vllm/otelcol-vllm/internal/text/scan"
	"github.com/otelcol-vllm/otelcol-vllm/internal/vllm/syntax"
)

// Parent is the caller's trace and span. Either is zero if the log does not name it.
type Parent = state.Parent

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

// served applies an access line of Ray Serve. Its ingress can answer while the engine is still starting, so the line shows no readiness.
func (s *Server) served(m *syntax.Message, o *Origin) {
	if m.Kind == syntax.Access {
		s.sink.Responded(m.Access, o.Stamp)
	}
	if s.Status == Ready {
		s.Run.saw.api = true
	}
	s.closeByCall(&m.Call, o)
}

// observeHost notes that a platform serves the engine, which is therefore no script's.
func (s *Server) observeHost(t *Text) {
	if s.Status == Ready && !s.Run.saw.api && syntax.IsPlatformUp(t.Text) {
		s.Run.saw.api = true
	}
}

var idBuffers = sync.Pool{New: func() any { return new([limit.NameBytes]byte) }}

// closeByCall ends the open requests that a line of Ray Serve names. One that vLLM never saw gets no span.
func (s *Server) closeByCall(call *syntax.Call, o *Origin) {
	if len(call.ID) == 0 || s.requests.open.oldest == nil {
		return
	}
	if s.closeCalled(call.ID, call, o) {
		return
	}
	buffer := idBuffers.Get().(*[limit.NameBytes]byte)
	defer idBuffers.Put(buffer)
	for prefix := range syntax.IDPrefixes {
		id := buffer[:0]
		id = append(id, prefix...)
		id = append(id, call.ID...)
		found := s.closeCalled(id, call, o)
		// Each prompt of a completion or an embedding is a request of its own: ID-0, ID-1.
		id = append(id, '-')
		for n := int64(0); s.closeCalled(strconv.AppendInt(id, n, 10), call, o); n++ {
			found = true
		}
		if found {
			return
		}
	}
}

// closeCalled reports whether a request of this id was open.
func (s *Server) closeCalled(id scan.Text, call *syntax.Call, o *Origin) bool {
	r := s.requests.open.get(syntax.IDKey(id))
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
	s.closeByLine(call.End, id, &line, &end)
	return true
}

// HasEnded reports whether the run has ended, is shutting down or has reported its death.
func (s *Server) HasEnded() bool {
	return !s.Alive() || s.Run.faults.awaitsReason() || s.Run.faults.certainlyDying()
}
