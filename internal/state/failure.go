package state

import (
	"time"

	"github.com/otelcol-vllm/otelcol-vllm/internal/text/scan"
)

// Assembler holds the blocks that have not ended.
type Assembler struct {
	Open []Block
}

// Block is a record of several lines.
type Block struct {
	Header
	Process, File, Source string
	Time, Updated         time.Time
	Lead                  string
	Chain                 []Link
	Own, Private          bool
	// Part is 0 in the lead, 1 in the frames, 2 in an exception's text and 3 between two exceptions.
	Part                       uint8
	Headed, Continued, Untimed bool
	Margin                     int
	Indented, AfterFile        bool
	Rank                       string
	Lines                      int
}

// Link is one exception in a chain.
type Link struct {
	Type, Text string
	Frames     []string
	Source     string `json:",omitzero"`
}

// Faults is the part of a Run that tracebacks and deaths make.
type Faults struct {
	Death       *Death
	Suspect     *Cause
	Interrupted bool
	Exceptions  []Exception
	Seen        []uint64

	Crash        *Crash            `json:",omitzero"`
	EngineSignal time.Time         `json:",omitzero"`
	Shutdown     time.Time         `json:",omitzero"`
	Accelerator  string            `json:",omitzero"`
	Figures      map[string]string `json:",omitzero"`
	Clues        []Clue            `json:",omitzero"`
	ExitCode     scan.Opt[int]     `json:",omitzero"`
	ServerPID    int               `json:",omitzero"`
}

// Crash is a bare line about a process's end, which may be the server's.
type Crash struct {
	Cause            Cause
	Outlived, InDump bool
	Frames           []string
}

// Clue is a line that a cause looks for before an error.
type Clue struct {
	At        time.Time
	Key, Line string
}

// Death is a failure whose cause or truth is still open.
type Death struct {
	At                          time.Time
	Certain, Firsthand, AtStart bool
	Cause, Hearsay              *Cause
	ExitedAt                    time.Time `json:",omitzero"`
}

// Cause is the real error in a traceback.
type Cause struct {
	At                          time.Time
	Type, Message, Stack, Class string
	InLoader                    bool
	Key                         uint64

	Name, Action, Advice, Anchor, Fingerprint string `json:",omitzero"`
	Precedence                                int    `json:",omitzero"`
}

// Exception is a traceback that has not been sent.
type Exception struct {
	Cause
	Count      int
	OneRequest bool
	Incidental bool `json:",omitzero"`
}
