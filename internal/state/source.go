package state

import (
	"time"
)

// Source is what the engine knows about one log.
type Source struct {
	Decoder Decoder
	Streams []Stream
	Routes  []Route `json:",omitzero"`
	// StartedUnits holds the hosts and tags of the latest units that systemd started.
	StartedUnits []string `json:",omitzero"`
	// Named is the latest vLLM server that a wrapper named.
	Named string
	// Strange counts the records before the first of vLLM's. From that one on it is negative.
	Strange               int
	History, Stale, Ended bool
	Zone                  Zone `json:",omitzero"`
}

// Zone is a log's own, if evidence has shown it to be another than the Collector's.
type Zone struct {
	Known bool
	// Offset is the zone's from UTC, and Clock the one with which the log's clock reads its times.
	Offset, Clock time.Duration
}

// Stream is one writer in a source.
type Stream struct {
	Name            string
	Proven, Started bool
	Early           []EarlyRecord `json:",omitzero"`
	Peeked          [2]int
	Reader          Reader
	Repeats         Repeats   `json:",omitzero"`
	Blocks          Assembler `json:",omitzero"`
	Guard           Guard     `json:",omitzero"`
	Clock           Clock     `json:",omitzero"`
	Server          Server    `json:",omitzero"`
	Totals          Totals    `json:",omitzero"`
}

// EarlyRecord is a record from before its stream started.
type EarlyRecord struct {
	Record  Record
	Wrapper Stamp `json:",omitzero"`
}

// Guard is a trust.Guard.
type Guard struct {
	Begun           bool
	Quote           byte
	Escaped, Stderr bool
	Since           time.Time `json:",omitzero"`
	Held            []Line    `json:",omitzero"`

	HasHeaders                                 bool
	Header                                     Header
	OpenEnded, Continued, Logo, Hints, Private bool
	// Kind is the previous record's kind, where a client's text may run on from it.
	Kind string `json:",omitzero"`
}

// Clock is a log's own time.
type Clock struct {
	Calendar        Calendar
	Log, Wall, Last time.Time
}

// Each converts the items of a list, for a snapshot or a restore. An empty list becomes nil.
func Each[From, To any](list []From, convert func(From) To) []To {
	var converted []To
	for _, item := range list {
		converted = append(converted, convert(item))
	}
	return converted
}
