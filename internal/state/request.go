package state

import (
	"time"

	"github.com/otelcol-vllm/otelcol-vllm/internal/text/scan"
)

// Requests are those that a log names.
type Requests struct {
	// Open and Closing have the oldest first.
	Open, Closing []Request
	// Packed takes the place of Open where that is long. In it, a Key of zero stands for the hash of the ID.
	Packed             PackedRequests `json:",omitzero"`
	Ended              Recent
	Details            *Request `json:",omitzero"`
	Bounded, LastStart time.Time
	Ordinal            int
}

// Recent is a ring of requests' keys.
type Recent struct {
	Keys []uint64
	Next int
}

// Request is one request.
type Request struct {
	Key                        uint64
	ID, Operation              string
	Start                      time.Time
	Ordinal                    int                     `json:",omitzero"`
	Precise, Past              bool                    `json:",omitzero"`
	End                        time.Time               `json:",omitzero"`
	Timing, Outcome, ErrorType string                  `json:",omitzero"`
	Sampling                   Sampling                `json:",omitzero"`
	LoRA                       string                  `json:",omitzero"`
	Arrival                    scan.Opt[Load]          `json:",omitzero"`
	InputTokens, OutputTokens  scan.Opt[int]           `json:",omitzero"`
	FirstToken                 scan.Opt[time.Duration] `json:",omitzero"`
	Streamed, OutputCut        bool                    `json:",omitzero"`
	FinishReasons              []string                `json:",omitzero"`
	Prompt, Output             string                  `json:",omitzero"`
	Parent                     Parent                  `json:",omitzero"`
}

// Sampling holds a request's parameters.
type Sampling struct {
	Temperature, TopP, TopK, FrequencyPenalty, PresencePenalty scan.Opt[float64] `json:",omitzero"`
	Choices, MaxTokens, Seed                                   scan.Opt[int64]   `json:",omitzero"`
}

// Duration is an observation for the latency histogram.
type Duration struct {
	Operation, ErrorType string
	Took                 time.Duration
}
