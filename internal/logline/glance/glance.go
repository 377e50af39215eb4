// Package glance describes what a line shows by itself. That decides which files belong together, and in which order their lines come.
package glance

import (
	"bytes"
	"time"
)

// Line is what a line shows by itself.
type Line struct {
	// At is zero for a line that has no time.
	At time.Time
	// PID is the process that wrote the line, or whose start or end it tells of. It is 0 if the line names none.
	PID int
	// Imports is set for what any of a server's processes prints first, and Launches for what only a new launch does.
	Imports, Launches bool
	// BeginsRun, Listens and Ready mark the start of a server, the opening of its port, and its readiness.
	BeginsRun, Listens, Ready bool
	// Serves is set for a sign of traffic, and Exits for the HTTP server's last line.
	Serves, Exits bool
	// Fails is set for an error, BeginsTraceback for a traceback's first line, and InMain for a frame of a program's top level.
	Fails, BeginsTraceback, InMain bool
	// MayEnd is set for any line that bears on how a run ended.
	MayEnd bool
	// NodeTime is set if At is Slurm's, whose zone need not be vLLM's, and EndsJob if no run can follow the line.
	NodeTime, EndsJob bool
}

// Func reads a line that was written no later than written.
type Func func(line []byte, written time.Time) Line

// LastTime is that of the last line in text that has one, or zero.
func (read Func) LastTime(text []byte, written time.Time) time.Time {
	for len(text) > 0 {
		start := bytes.LastIndexByte(text[:len(text)-1], '\n') + 1
		if at := read(text[start:], written).At; !at.IsZero() {
			return at
		}
		text = text[:start]
	}
	return time.Time{}
}
