package pair

import (
	"bytes"
	"time"

	"github.com/otelcol-vllm/otelcol-vllm/internal/logline/glance"
	"github.com/otelcol-vllm/otelcol-vllm/internal/logline/stamp"
)

const (
	// aheadBytes and mostMarks bound the look ahead in .err.
	aheadBytes = 16 << 20
	mostMarks  = 4096
)

// mark is a line of .err whose place among those of .out is known.
type mark struct {
	start, end int64
	glance.Line
}

// lookahead holds the marks in the unread part of one file of .err.
type lookahead struct {
	file File
	// searched is the offset up to which they are known.
	searched int64
	marks    []mark
}

func (a *lookahead) offset() int64 {
	from, _ := a.file.Unread()
	return from
}

func isReady(m mark) bool { return m.Ready }

// endOfReady returns the end of a process's next ready line, or zero. Where a pid is missing, takesAny decides.
func (a *lookahead) endOfReady(pid int, takesAny bool) (end int64) {
	for _, m := range a.marks {
		if end > 0 && m.start != end {
			break
		}
		lacksPID := pid == 0 || m.PID == 0
		fits := m.PID == pid
		if lacksPID {
			fits = takesAny
		}
		if m.Ready && fits { // uvicorn can say it twice in a row
			end = m.end
		}
	}
	return end
}

// dueBy returns the end of the marks that come before a line of that time, or zero.
func (a *lookahead) dueBy(at time.Time) (end int64) {
	if at.IsZero() {
		return 0
	}
	for _, m := range a.marks {
		if m.At.IsZero() {
			continue
		}
		// The line's own time may have only whole seconds.
		if m.At.Truncate(time.Second).After(at) {
			break
		}
		end = m.end
	}
	return end
}

// dropUpTo forgets the marks that have been read.
func (a *lookahead) dropUpTo(offset int64) {
	for len(a.marks) > 0 && a.marks[0].end <= offset {
		a.marks = a.marks[1:]
	}
}

// searchAhead finds the marks in the next file of stderr that has something unread.
func (o *Order) searchAhead() {
	ahead := &o.ahead
	f := o.files.Stderr()
	if f == nil {
		*ahead = lookahead{}
		return
	}
	from, to := f.Unread()
	if ahead.file != f || ahead.searched < from {
		*ahead = lookahead{file: f, searched: from}
	}
	ahead.dropUpTo(from)
	end := min(to, from+aheadBytes)
	for ahead.searched < end && len(ahead.marks) < mostMarks {
		chunk := f.Bytes(ahead.searched, min(end, ahead.searched+chunkBytes))
		lines := WholeLines(chunk)
		if len(lines) == 0 && len(chunk) < chunkBytes {
			return
		}
		if len(lines) == 0 { // the middle of a long line
			ahead.searched += int64(len(chunk))
		}
		for line := range bytes.Lines(lines) {
			found := mark{start: ahead.searched, Line: o.Glance(line, f.Written())}
			ahead.searched += int64(len(line))
			found.end = ahead.searched
			if found.NodeTime && !found.At.IsZero() {
				found.At = o.onStdoutsClock(found.Line)
			}
			if found.Ready || !found.At.IsZero() {
				ahead.marks = append(ahead.marks, found)
			}
		}
	}
}

// onStdoutsClock returns the time of one of Slurm's lines, whose zone need not be vLLM's. It is zero for a line that goes last.
func (o *Order) onStdoutsClock(line glance.Line) time.Time {
	const endBytes = 64 << 10
	var newest File
	for f := range o.files.Stdout() {
		newest = f
	}
	if newest == nil {
		return line.At
	}
	end := WholeLines(newest.Bytes(newest.Size()-endBytes, newest.Size()))
	last := o.Glance.LastTime(end, newest.Written())
	at, aligned := stamp.Align(line.At, last)
	if !aligned && line.EndsJob && at.Before(last) {
		return time.Time{}
	}
	return at
}
