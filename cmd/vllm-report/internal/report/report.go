// Package report sums up what the engine says of each server, and draws the verdicts.
//
// Its types are also the JSON form, which docs/report-json.md describes. A field may be added
// within a version of that form, but none may be renamed, removed or given another meaning.
package report

import (
	"strconv"
	"time"

	"github.com/otelcol-vllm/otelcol-vllm/internal/vllm/tracker"
)

// SchemaVersion is the version of the JSON form.
const SchemaVersion = 1

// Report is all that is said about some logs.
type Report struct {
	SchemaVersion int `json:"schema_version"`
	// Notice says that the report is not redacted, and is empty if it is.
	Notice string `json:"notice,omitempty"`
	// Level is that of the gravest verdict, or OK if none is above Info. It is Info if the logs do not show how any server is doing.
	Level    Level      `json:"level"`
	Headline string     `json:"headline"`
	Verdicts []*Verdict `json:"verdicts"`
	Servers  []*Server  `json:"servers"`
	// Warnings say what could not be read.
	Warnings []string `json:"warnings,omitempty"`
	// Skipped are the files with no vLLM record.
	Skipped []string `json:"skipped,omitempty"`
}

// Level says how grave something is.
type Level string

// The levels.
const (
	Error Level = "error"
	Warn  Level = "warn"
	Info  Level = "info"
	OK    Level = "ok"
)

// Kind says what a verdict is about.
type Kind string

// The kinds.
const (
	KindFailure   Kind = "failure"
	KindCondition Kind = "condition"
	// KindUnfinished is a run whose log breaks off.
	KindUnfinished Kind = "unfinished"
	KindFinding    Kind = "finding"
)

// Verdict is one fault, however often it happened. Its texts and its place are those of the latest time.
type Verdict struct {
	Kind  Kind   `json:"kind"`
	Level Level  `json:"level"`
	Name  string `json:"name"`
	Title string `json:"title"`
	What  string `json:"what"`
	Remedy
	// Since says what became of the server afterwards.
	Since   string    `json:"since,omitempty"`
	Failure *Failure  `json:"failure,omitempty"`
	Changes []string  `json:"changes,omitempty"`
	Time    time.Time `json:"time"`
	Place   Place     `json:"place"`
	Count   int       `json:"count"`
	// Servers are the names of those on which it happened.
	Servers []string `json:"servers"`
}

// Remedy says what to do.
type Remedy struct {
	Advice     string `json:"advice,omitempty"`
	RunbookURL string `json:"runbook_url,omitempty"`
}

// Place is a line of a file.
type Place struct {
	File string `json:"file"`
	Line int    `json:"line"`
}

func (p Place) String() string { return p.File + ":" + strconv.Itoa(p.Line) }

// Server is one server and its runs, in the order of the log.
type Server struct {
	Name string `json:"name"`
	// Resource holds the attributes of the server's telemetry.
	Resource map[string]string `json:"resource"`
	Runs     []*Run            `json:"runs"`
	// RunCount and FailureCount also count the runs that a very long list leaves out.
	RunCount     int       `json:"run_count"`
	FailureCount int       `json:"failure_count"`
	Timeline     *Timeline `json:"timeline,omitempty"`
}

// Last is the server's latest run.
func (s *Server) Last() *Run { return s.Runs[len(s.Runs)-1] }

// Outcome says how a run ended, or where it stands at the end of the log.
type Outcome string

// The outcomes.
const (
	Failed  Outcome = "failed"
	Stopped Outcome = "stopped"
	// Vanished is a run that the next one follows with no shutdown and no error.
	Vanished Outcome = "vanished"
	Starting Outcome = "starting"
	Ready    Outcome = "ready"
	Unknown  Outcome = "unknown"
)

// Run is one life of a server, or what the log has of it.
type Run struct {
	Number  int     `json:"number"`
	Outcome Outcome `json:"outcome"`
	Version string  `json:"version,omitempty"`
	Model   string  `json:"model,omitempty"`
	Role    string  `json:"role,omitempty"`
	// Group is equal on all nodes of a server that has several.
	Group string `json:"group,omitempty"`

	Begin    time.Time `json:"begin"`
	End      time.Time `json:"end"`
	Place    Place     `json:"place"`
	EndPlace Place     `json:"end_place"`

	// Startup is nil if the log begins after the start.
	Startup  *Startup          `json:"startup,omitempty"`
	Settings map[string]string `json:"settings,omitempty"`
	// Arguments are those that starts are compared by. A run that was never ready has them too.
	Arguments map[string]string `json:"arguments,omitempty"`
	Changes   []string          `json:"changes,omitempty"`
	Traffic   Traffic           `json:"traffic"`
	// Throughput is nil if no stats line shows work.
	Throughput *Rates `json:"throughput,omitempty"`
	// Latency is nil if the log gives too little for a good figure.
	Latency  *Latency  `json:"latency,omitempty"`
	Capacity *Capacity `json:"capacity,omitempty"`
	// Peak is nil if the run has no stats line.
	Peak       *Load        `json:"peak,omitempty"`
	Failure    *Failure     `json:"failure,omitempty"`
	Conditions []*Condition `json:"conditions,omitempty"`
	Findings   []*Finding   `json:"findings,omitempty"`
	Messages   []*Message   `json:"messages,omitempty"`
	// MoreMessages and MoreConditions count those for which there was no room.
	MoreMessages   int `json:"more_messages,omitempty"`
	MoreConditions int `json:"more_conditions,omitempty"`
	// silence is set if the run's log ends while its engine has long moved no token.
	silence *tracker.Silence
}

// Startup is a run's start.
type Startup struct {
	Ready bool `json:"ready"`
	// Partial is set if the log lacks the beginning of the start, and Seconds covers only the rest.
	Partial bool    `json:"partial"`
	Seconds float64 `json:"seconds"`
	Phases  []Phase `json:"phases,omitempty"`
}

// Phase is a part of a start.
type Phase struct {
	Name string `json:"name"`
	// Within names the phase of which this one is a part.
	Within string `json:"within,omitempty"`
	// Offset is the seconds from the beginning of the start.
	Offset  float64 `json:"offset"`
	Seconds float64 `json:"seconds"`
	// Unfinished is set for the phase in which a start ended.
	Unfinished bool `json:"unfinished,omitempty"`
}

// Traffic is what a run served.
type Traffic struct {
	// Responses are counted by HTTP status, and leave out probes that went well.
	Responses map[int]int `json:"responses,omitempty"`
	// Requests are those that the log names, by outcome.
	Requests     map[string]int `json:"requests,omitempty"`
	InputTokens  float64        `json:"input_tokens"`
	OutputTokens float64        `json:"output_tokens"`
	// InputLacksHits is set if InputTokens leaves out those that came from the prefix cache.
	InputLacksHits bool `json:"input_lacks_hits,omitempty"`
	Preemptions    int  `json:"preemptions,omitempty"`
}

// Rates are the means of the stats lines that show work, in tokens a second.
type Rates struct {
	InputRate  float64 `json:"input_rate"`
	OutputRate float64 `json:"output_rate"`
}

// Load is the sum over a server's engines, but for the KV cache, which is that of the fullest.
type Load struct {
	Running int `json:"running"`
	Waiting int `json:"waiting"`
	// KVCache is a share of 1, or nil if the stats lines have none.
	KVCache *float64 `json:"kv_cache,omitempty"`
	// The rates are in tokens a second.
	InputRate  float64 `json:"input_rate"`
	OutputRate float64 `json:"output_rate"`
}

// Failure is a run's death.
type Failure struct {
	Type        string `json:"type"`
	Cause       string `json:"cause"`
	Action      string `json:"action"`
	Fingerprint string `json:"fingerprint"`
	// Fix lists the settings that make the change which the advice puts first.
	Fix []string `json:"fix,omitempty"`
	// Partial is set for the error of a paste, which has no run and no time.
	Partial bool `json:"partial,omitempty"`
	// Phase is startup or serving, or for a paste unknown, and StartupPhase the part of the start.
	Phase        string `json:"phase"`
	StartupPhase string `json:"startup_phase,omitempty"`
	ExitCode     *int   `json:"exit_code,omitempty"`
	// Role is origin or witness. Process and Rank are those of the process that failed first.
	Role    string `json:"role,omitempty"`
	Process string `json:"process,omitempty"`
	Rank    *int   `json:"rank,omitempty"`
	// Error is the exception's type and message, or the line that reports the death.
	Error      string `json:"error,omitempty"`
	Stacktrace string `json:"stacktrace,omitempty"`
	Remedy
	Time  time.Time `json:"time"`
	Place Place     `json:"place"`
}

// Condition is one time for which a condition was raised.
type Condition struct {
	Name     string `json:"name"`
	Level    Level  `json:"level"`
	Evidence string `json:"evidence"`
	Remedy
	Time time.Time `json:"time"`
	// Cleared is zero if it still holds at the end of the log.
	Cleared time.Time `json:"cleared,omitzero"`
	Place   Place     `json:"place"`
}

// Finding is a fact about a run that costs speed, quality, safety or sight.
type Finding struct {
	Name     string `json:"name"`
	Level    Level  `json:"level"`
	Evidence string `json:"evidence"`
	Remedy
	Time  time.Time `json:"time"`
	Place Place     `json:"place"`
}

// Message is a warning, an error or a traceback that ended no run. All but the count are the first one's.
type Message struct {
	Level Level  `json:"level"`
	Text  string `json:"text"`
	// Source is the file and line of vLLM's code that logged it.
	Source     string    `json:"source,omitempty"`
	Stacktrace string    `json:"stacktrace,omitempty"`
	Count      int       `json:"count"`
	Time       time.Time `json:"time"`
	Place      Place     `json:"place"`
}

// Timeline is a server's load over time.
type Timeline struct {
	// StepSeconds is the length of time that a point stands for.
	StepSeconds int64   `json:"step_seconds"`
	Points      []Point `json:"points"`
}

// Point has the highest queue and KV cache of a step, and the mean of its rates.
type Point struct {
	Time time.Time `json:"time"`
	Load
}
