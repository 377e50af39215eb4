package state

import (
	"time"
)

// Totals are a server's counters and histograms, and what was sent of them.
type Totals struct {
	Series []Series
	// Records are counts of stats, request, access, lifecycle, error, other and unparsed records.
	Records   [7]int
	Dirty     bool
	Responses uint64    `json:",omitzero"`
	Epoch     time.Time `json:",omitzero"`
	Gauges    []Series  `json:",omitzero"`
	UIDs      UIDs      `json:",omitzero"`
}

// UIDs is what the ids of a server's events are made of.
type UIDs struct {
	// Anchor is the latest time that the log has printed.
	Anchor time.Time
	Counts map[string]*EventCount `json:",omitzero"`
}

// EventCount is the number of events of a kind since a time.
type EventCount struct {
	Since  time.Time
	Events int
}

// Series is one time series.
type Series struct {
	Metric string
	Model  string `json:",omitzero"`
	// Engine is the engine's index plus one.
	Engine int `json:",omitzero"`
	// A to D are the values of the metric's other attributes, in the order of metadata.yaml.
	A, B, C, D    string `json:",omitzero"`
	Status        int    `json:",omitzero"`
	Total, Sent   Value
	Start, SentAt time.Time `json:",omitzero"`
	FailedAt      time.Time `json:",omitzero"`
}

// Value is a counter's total, or a histogram's sum and buckets.
type Value struct {
	Sum     float64
	Buckets []uint64 `json:",omitzero"`
}
