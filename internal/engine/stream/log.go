// Package stream carries one server's lines through the stages: it guards them, finds their records, parses and dates those,
// and gives them to the tracker. The exported fields of its types are the saved state.
package stream

import (
	"sync/atomic"
	"time"

	"go.uber.org/zap"

	"github.com/otelcol-vllm/otelcol-vllm/internal/logline/envelope"
	"github.com/otelcol-vllm/otelcol-vllm/internal/logline/record"
	"github.com/otelcol-vllm/otelcol-vllm/internal/logline/stamp"
	"github.com/otelcol-vllm/otelcol-vllm/internal/otlp/emit"
	"github.com/otelcol-vllm/otelcol-vllm/internal/vllm/syntax"
	"github.com/otelcol-vllm/otelcol-vllm/internal/vllm/tracker"
)

// Sink is told what happens to one server. The emitter is one, and the report command has another.
type Sink interface {
	tracker.Sink
	// Record counts a record, and Passed follows it. The time is zero unless the record has its own.
	Record(kind tracker.RecordKind)
	Passed(at time.Time)
	// CountResponse is Responded for an access line whose time is lost.
	CountResponse(a syntax.AccessLine)
}

// Shared is what all of an engine's streams have in common.
type Shared struct {
	// Zone is that of a log whose own is not known, and FindsZones is set unless the user has named it.
	Zone       *time.Location
	FindsZones bool
	Envelope   envelope.Options
	Parser     syntax.Parser
	Tracker    tracker.Config
	Emit       emit.Options
	// NewSink returns a server's sink, given its emitter.
	NewSink func(*tracker.Server, Sink) Sink
	// KeepsPositions is set for a front end that points at lines.
	KeepsPositions bool
	Logger         *zap.Logger
	// Servers counts the streams that have started.
	Servers atomic.Int64

	warnedZone bool
	// The rest is scratch space for the line in hand.
	record  record.Record
	message syntax.Message
	preview preview
}

// Log is what the streams of one log have in common.
type Log struct {
	// ForeignRecords counts those before the first of vLLM's, but for probes. From that one on it is negative.
	ForeignRecords int
	// Stale is set until an old log grows.
	Stale bool `json:",omitzero"`
	Zone  zone `json:",omitzero"`

	Shared  *Shared      `json:"-"`
	Reading Reading      `json:"-"`
	Dating  stamp.Dating `json:"-"`
	// clockZone is the one in which the log's clock reads its times.
	clockZone *time.Location
}

// Reading says when the lines that follow were read and written.
type Reading struct {
	Now time.Time
	// Written is the latest time at which they can have been written.
	Written time.Time
	// Live is set if they were written just now, and are not a backlog.
	Live bool
	// Waited is for how long live lines were held back before they were read.
	Waited time.Duration
	// Past is set if an earlier run of the component may have sent them. They then give only their servers' state.
	Past bool
}

func (r *Reading) arrived() time.Time { return r.Now.Add(-r.Waited) }

// Attach makes a log ready for lines. It may be new, or hold saved state.
func (l *Log) Attach(shared *Shared) {
	l.Shared = shared
	if !shared.FindsZones {
		l.Zone = zone{}
	}
	l.setZone(l.Zone)
}
