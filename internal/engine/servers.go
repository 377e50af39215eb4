package engine

import (
	"github.com/otelcol-vllm/otelcol-vllm/internal/engine/stream"
	"github.com/otelcol-vllm/otelcol-vllm/internal/vllm/tracker"
)

// servers yields the streams that are vLLM servers.
func (s *Source) servers(yield func(*stream.Stream) bool) {
	for st := range s.Router.Streams {
		if st.IsServer() && !yield(st) {
			return
		}
	}
}

// Servers is the number of vLLM servers in the source.
func (s *Source) Servers() (n int) {
	for range s.servers {
		n++
	}
	return n
}

// Ended reports whether every server in the source has stopped or failed. It holds for a source with none.
func (s *Source) Ended() bool {
	for st := range s.servers {
		if st.Server.Alive() {
			return false
		}
	}
	return true
}

// Down reports whether the source's gauges show a server as failed.
func (s *Source) Down() bool {
	for st := range s.servers {
		if st.Server.Status == tracker.Failed && !s.Log.Stale {
			return true
		}
	}
	return false
}

// FirstServer is nil if the source has none.
func (s *Source) FirstServer() *tracker.Server {
	for st := range s.servers {
		return &st.Server
	}
	return nil
}

// Discard frees the source's places among the servers, and writes nothing. After that it can only be saved.
func (s *Source) Discard() { s.engine.shared.Servers.Add(-int64(s.Servers())) }

// EarlyBytes is about the size of the records that wait for their writer to show itself to be vLLM.
func (s *Source) EarlyBytes() (size int) {
	for st := range s.Router.Streams {
		size += st.EarlyBytes()
	}
	return size
}

// ShedEarly frees the access lines among them.
func (s *Source) ShedEarly() {
	for st := range s.Router.Streams {
		st.ShedEarly(len(st.Early))
	}
}
