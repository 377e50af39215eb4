package pair

import (
	"bytes"
	"slices"
	"strconv"
	"time"

	"github.com/otelcol-vllm/otelcol-vllm/internal/logline/glance"
)

// A script that retries, or a job that is queued again, writes several runs into one pair of files. What a run left in
// .err must be read before the next launch in .out, or its traceback would end the wrong run.

// sameLaunch is how far apart the first lines of one launch can be. Imports alone make a restart take longer.
const sameLaunch = 5 * time.Second

// mostMainFrames bounds the search past ends of programs that name no run. In a crash loop, each launch would search them all.
const mostMainFrames = 8

// launch is a start of the server, with what the next part of .out shows about it.
type launch struct {
	at  time.Time
	pid int
	// serves is set if it comes up before there is another launch, and saysReady if it says so in .out and not in .err.
	serves, saysReady bool
	// reusesPID is set if pids do not tell runs apart, as in containers.
	reusesPID bool
	// before and rest are the text of .out up to its first line, and from there on.
	before, rest []byte
	// These are set once .err has shown an earlier run's HTTP server to exit, or its program to end in a traceback.
	followsExit, followsTraceback bool
}

// finishEarlierRuns comes before a line of stdout that may be a launch's first.
func (o *Order) finishEarlierRuns(line []byte, at time.Time) {
	if at.IsZero() || at.Sub(o.launched).Abs() <= sameLaunch {
		return
	}
	before, rest := o.files.Around(line)
	next, ok := o.launchIn(rest)
	// Its imports may have come long before this line.
	if !ok || next.at.Equal(o.launched) {
		return
	}
	next.before = before
	o.launched = next.at
	first := o.firstOfStdout()
	if next.at.Sub(first.At).Abs() <= sameLaunch {
		return
	}
	next.reusesPID = next.pid != 0 && next.pid == first.PID
	for o.ahead.file != nil {
		end := o.endOfEarlierRuns(&next)
		if end <= o.ahead.offset() {
			break
		}
		o.readStderr(end)
	}
	if !o.awaitsTraceback(&next) {
		return
	}
	if end := o.endOfLastTraceback(&next); end > 0 {
		o.readStderr(end)
	}
}

// launchIn reports whether some lines begin with a launch. A child process prints the same lines of its imports.
func (o *Order) launchIn(rest []byte) (found launch, ok bool) {
	found.rest = rest
	for text := range bytes.Lines(rest) {
		line := o.Glance(text, o.written)
		switch {
		case line.Launches && !ok:
			found.at = line.At
			found.pid = line.PID
			ok = true
		case line.Launches && line.At.Sub(found.at) > sameLaunch:
			return found, true
		case line.Listens, line.Ready, line.Serves:
			found.serves = true
			found.saysReady = line.Ready
			return found, ok
		case line.BeginsRun && !ok:
			return found, false
		}
	}
	return found, ok
}

// firstOfStdout returns the first line that shows a run, or nothing if none is near the log's start.
func (o *Order) firstOfStdout() glance.Line {
	for f := range o.files.Stdout() {
		for text := range bytes.Lines(WholeLines(f.Bytes(0, chunkBytes))) {
			line := o.Glance(text, o.written)
			showsRun := line.Launches || line.BeginsRun || line.Listens || line.Serves
			if showsRun && !line.At.IsZero() {
				return line
			}
		}
	}
	return glance.Line{}
}

// hasGone reports whether the process of a line in .err has no line in .out from the launch on.
func (l *launch) hasGone(line glance.Line) bool {
	// uvicorn names its process even in a version whose lines have no prefix.
	if l.pid == 0 && line.Listens {
		return false
	}
	return !bytes.Contains(l.rest, []byte("pid="+strconv.Itoa(line.PID)+")"))
}

// endOfEarlierRuns returns the offset up to which the next chunk of stderr was written before a launch.
func (o *Order) endOfEarlierRuns(next *launch) (end int64) {
	stderr := o.ahead.file
	// A run that comes up has printed nothing deadly before its ready line.
	comesUp := next.serves && !next.saysReady && slices.ContainsFunc(o.ahead.marks, isReady)
	gone := map[int]bool{}
	mainFrames := 0
	offset := o.ahead.offset()
	for text := range bytes.Lines(UnreadText(stderr)) {
		line := o.Glance(text, stderr.Written())
		start := offset
		offset += int64(len(text))
		hasPID := line.PID != 0 && !next.reusesPID
		opensPort := line.Listens || line.Ready
		if hasPID && !gone[line.PID] {
			gone[line.PID] = next.hasGone(line)
		}
		switch {
		case !line.At.IsZero(): // those before the launch have been read
			return end
		case hasPID && gone[line.PID]:
			end = offset
		case opensPort && comesUp:
			return start
		case opensPort:
			return end
		case hasPID:
			// Lines with no pid that follow an earlier run's are its last words, such as Slurm's.
			if end > 0 && next.pid != 0 {
				return start
			}
			return end
		case line.Exits, comesUp:
			end = offset
		case line.InMain:
			mainFrames++
		}
		if mainFrames > mostMainFrames {
			return end
		}
		if end == offset {
			next.followsExit = next.followsExit || line.Exits
			next.followsTraceback = next.followsTraceback || line.InMain
		}
	}
	return end
}

// awaitsTraceback reports whether .out shows that the run before a launch failed, or ended before it had an engine.
// The next traceback that ends a program is then taken for that run's, though no pid says so.
func (o *Order) awaitsTraceback(next *launch) bool {
	if o.ahead.file == nil || next.followsTraceback {
		return false
	}
	if next.followsExit && !next.serves { // a server whose engine has died exits with no traceback
		return false
	}
	for _, text := range slices.Backward(slices.Collect(bytes.Lines(next.before))) {
		line := o.Glance(text, o.written)
		switch {
		case line.At.IsZero():
		case line.Fails, line.Launches:
			return true
		case line.BeginsRun, line.Listens, line.Ready, line.Serves:
			return false
		}
	}
	return false
}

// endOfLastTraceback returns the end of the next traceback that ended a program, or zero if a sign of a later run comes first.
func (o *Order) endOfLastTraceback(next *launch) (end int64) {
	stderr := o.ahead.file
	offset := o.ahead.offset()
	var previous glance.Line
	for text := range bytes.Lines(UnreadText(stderr)) {
		line := o.Glance(text, stderr.Written())
		offset += int64(len(text))
		isLaterRuns := line.PID != 0 && !next.reusesPID && !next.hasGone(line)
		switch {
		case isLaterRuns, !line.At.IsZero(), line.Listens, line.Ready:
			return end
		case end > 0 && line.BeginsTraceback:
			return end
		case end > 0, previous.BeginsTraceback && line.InMain:
			end = offset
		}
		previous = line
	}
	return end
}
