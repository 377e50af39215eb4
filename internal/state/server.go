package state

import (
	"time"

	"github.com/otelcol-vllm/otelcol-vllm/internal/text/scan"
)

// Server is what the tracker knows.
type Server struct {
	Status, Version, Model string
	First, Last, Now       time.Time
	LastUntimed            bool
	Preamble               time.Time
	Restarted              bool
	Run                    Run
	Engines                []Engine
	Requests               Requests
	Redactor               Redactor
	Conditions
}

// Redactor knows a server's keys by their hashes.
type Redactor struct {
	Keys []Secret
}

// Secret identifies a key.
type Secret struct {
	Length int
	Hash   uint64
}

// Run is one launch of a server.
type Run struct {
	Began, Ready, Ended, Heard                  time.Time
	Ordinal                                     int
	Partial                                     bool
	Announced, HasArgs, HasAPI, Named, Headless bool
	Exited                                      bool
	Start                                       Start
	StatsClock                                  time.Time
	MaxLogLen, BlockSize                        scan.Opt[int64]
	LastEngine                                  int
	Load                                        scan.Opt[Load]
	Progress, Drained                           time.Time
	LogsReceived, LogsSuccess, LogsEveryEnd     bool
	Unproven                                    []Duration
	Role                                        string   `json:",omitzero"`
	Topology                                    Topology `json:",omitzero"`
	Sleep                                       Sleep    `json:",omitzero"`
	StopUnconfirmed                             bool     `json:",omitzero"`
	InheritsClients                             bool     `json:",omitzero"`
	Faults
}

// Topology is how a run's processes are laid out.
type Topology struct {
	Supervised, WorkersOnly, BatchOpen bool
	ScriptWentOn                       bool `json:",omitzero"`
	EnginesLeft                        int
}

// Sleep says what of a server is asleep.
type Sleep struct {
	Since                       time.Time
	Scheduler, Weights, KVCache bool
}

// Measure is the value of a gauge.
type Measure struct {
	Metric, Label string
	Value         float64
}

// Start is what a run's startup lines said.
type Start struct {
	Told               bool
	Took               scan.Opt[time.Duration]
	Loading, Listening time.Time
	Phases             map[string]Interval
	MemoryBytes        scan.Opt[int64]
	Settings           map[string]string
	EngineProcess      scan.Opt[string]
	CompileCacheHit    scan.Opt[bool] `json:",omitzero"`
}

// Interval is a stretch of a log's time.
type Interval struct {
	End  time.Time
	Took time.Duration
}

// Engine is one data-parallel engine.
type Engine struct {
	Index                        int
	Report                       Report
	Reported                     time.Time
	Capacity                     scan.Opt[int]
	Window                       Window
	Basis                        string
	Moved                        time.Time
	Preempted, Drafted, Accepted int
	Gauges                       []Measure `json:",omitzero"`
	EngineConditions
}

// Report is a stats line.
type Report struct {
	Engine int
	// Ticker is 0 for a timer and 1 for an engine's steps.
	Ticker                         uint8
	Rust                           bool
	PromptRate, GenerationRate     float64
	Running, Waiting               int
	Swapped, Deferred, Preemptions scan.Opt[int]
	KV, SwapKV                     scan.Opt[float64]
	// Hits are those of the prefix, CPU prefix, external prefix and multimodal caches.
	Hits [4]scan.Opt[float64]
}

// Window is what is known of an engine's logging interval.
type Window struct {
	Gaps             []float64
	Held             bool
	Guessed          [2]float64
	Learned, Precise bool
}

// Load is what all engines last reported.
type Load struct {
	Running, Waiting int
	KV               scan.Opt[float64]
}
