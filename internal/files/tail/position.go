package tail

import "time"

// Position is how far a log has been read. Its exported fields, and those of its files, are the saved state.
type Position struct {
	// Files are in the order of reading.
	Files []*file
	// Found is when the log was first seen, and Written the latest time of a file that was read.
	Found, Written time.Time
	// Container is the restart whose lines were read last, plus one.
	Container int `json:",omitzero"`
	// Stderr is the position in NAME.err, for the log of NAME.out.
	Stderr *Position `json:",omitzero"`
}

// Position is valid until the next Read.
func (l *Log) Position() *Position {
	position := l.streams[0].Position
	if stderr := l.stderr(); stderr != nil {
		position.Stderr = &stderr.Position
	}
	return &position
}

// Restore makes a new log carry on from a position that was saved.
func (l *Log) Restore(position *Position) {
	l.streams[0].Position = *position
	if position.Stderr != nil && len(l.streams) > 1 {
		l.streams[1].Position = *position.Stderr
	}
}
