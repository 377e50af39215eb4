package tail

import (
	"bytes"
	"slices"
	"strconv"
	"time"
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
func (m *merger) finishEarlierRuns(line []byte, at time.Time) {
	progress := &m.log.progress
	if at.IsZero() || at.Sub(progress.launched).Abs() <= sameLaunch {
		return
	}
	before, rest := m.stdoutAround(line)
	next, ok := m.launchIn(rest)
	// Its imports may have come long before this line.
	if !ok || next.at.Equal(progress.launched) {
		return
	}
	next.before = before
	progress.launched = next.at
	first := m.firstOfStdout()
	if next.at.Sub(first.At).Abs() <= sameLaunch {
		return
	}
	next.reusesPID = next.pid != 0 && next.pid == first.PID
	for m.log.ahead.file != nil {
		end := m.endOfEarlierRuns(&next)
		if end <= m.log.ahead.file.offset {
			break
		}
		m.readStderr(end)
	}
	if !m.awaitsTraceback(&next) {
		return
	}
	if end := m.endOfLastTraceback(&next); end > 0 {
		m.readStderr(end)
	}
}

// textAt returns the whole lines in a part of a file. A file that is compressed or cannot be read has none.
func textAt(f *file, from, to int64) []byte {
	if f.handle == nil || f.handle.gzipped {
		return nil
	}
	from = max(0, from)
	to = min(to, f.handle.info.Size())
	text := make([]byte, max(0, to-from))
	n, _ := f.handle.readAt(text, from) // reading it will say why it failed
	return text[:bytes.LastIndexByte(text[:n], '\n')+1]
}

func unreadText(stderr *file) []byte {
	return textAt(stderr, stderr.offset, min(stderr.until, stderr.offset+chunkBytes))
}

// stdoutAround returns the text before a line that is being read, and at least a chunk from that line on.
func (m *merger) stdoutAround(line []byte) (before, rest []byte) {
	const lookBack = 64 << 10
	files := m.log.streams[0].files
	i := slices.IndexFunc(files, func(f *file) bool { return f.handle != nil && f.handle.path == m.run.Path })
	if i < 0 {
		return nil, nil
	}
	f := files[i]
	from := max(0, f.offset-int64(m.runBytes+len(line)))
	text := textAt(f, from, f.offset+chunkBytes)
	start := bytes.Index(text, line)
	if start < 0 {
		return nil, nil
	}
	at := from + int64(start)
	return textAt(f, at-lookBack, at), text[start:]
}

// launchIn reports whether text begins with a launch. A child process prints the same lines of its imports.
func (m *merger) launchIn(text []byte) (found launch, ok bool) {
	found.rest = text
	for line := range bytes.Lines(text) {
		glance := m.log.finder.options.Glance(line, m.run.Written)
		switch {
		case glance.Launches && !ok:
			found.at = glance.At
			found.pid = glance.PID
			ok = true
		case glance.Launches && glance.At.Sub(found.at) > sameLaunch:
			return found, true
		case glance.Listens, glance.Ready, glance.Serves:
			found.serves = true
			found.saysReady = glance.Ready
			return found, ok
		case glance.BeginsRun && !ok:
			return found, false
		}
	}
	return found, ok
}

// firstOfStdout returns the first line that shows a run, or nothing if none is near the log's start.
func (m *merger) firstOfStdout() Glance {
	for _, f := range m.log.streams[0].files {
		for line := range bytes.Lines(textAt(f, 0, chunkBytes)) {
			glance := m.log.finder.options.Glance(line, m.run.Written)
			showsRun := glance.Launches || glance.BeginsRun || glance.Listens || glance.Serves
			if showsRun && !glance.At.IsZero() {
				return glance
			}
		}
	}
	return Glance{}
}

// hasGone reports whether the process of a line in .err has no line in .out from the launch on.
func (l *launch) hasGone(line Glance) bool {
	// uvicorn names its process even in a version whose lines have no prefix.
	if l.pid == 0 && line.Listens {
		return false
	}
	return !bytes.Contains(l.rest, []byte("pid="+strconv.Itoa(line.PID)+")"))
}

// endOfEarlierRuns returns the offset up to which the next chunk of stderr was written before a launch.
func (m *merger) endOfEarlierRuns(next *launch) (end int64) {
	stderr := m.log.ahead.file
	// A run that comes up has printed nothing deadly before its ready line.
	comesUp := next.serves && !next.saysReady && slices.ContainsFunc(m.log.ahead.marks, isReady)
	gone := map[int]bool{}
	mainFrames := 0
	offset := stderr.offset
	for line := range bytes.Lines(unreadText(stderr)) {
		glance := m.log.finder.options.Glance(line, stderr.handle.info.ModTime())
		start := offset
		offset += int64(len(line))
		hasPID := glance.PID != 0 && !next.reusesPID
		opensPort := glance.Listens || glance.Ready
		if hasPID && !gone[glance.PID] {
			gone[glance.PID] = next.hasGone(glance)
		}
		switch {
		case !glance.At.IsZero(): // those before the launch have been read
			return end
		case hasPID && gone[glance.PID]:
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
		case glance.Exits, comesUp:
			end = offset
		case glance.InMain:
			mainFrames++
		}
		if mainFrames > mostMainFrames {
			return end
		}
		if end == offset {
			next.followsExit = next.followsExit || glance.Exits
			next.followsTraceback = next.followsTraceback || glance.InMain
		}
	}
	return end
}

// awaitsTraceback reports whether .out shows that the run before a launch failed, or ended before it had an engine.
// The next traceback that ends a program is then taken for that run's, though no pid says so.
func (m *merger) awaitsTraceback(next *launch) bool {
	if m.log.ahead.file == nil || next.followsTraceback {
		return false
	}
	if next.followsExit && !next.serves { // a server whose engine has died exits with no traceback
		return false
	}
	for _, line := range slices.Backward(slices.Collect(bytes.Lines(next.before))) {
		glance := m.log.finder.options.Glance(line, m.run.Written)
		switch {
		case glance.At.IsZero():
		case glance.Fails, glance.Launches:
			return true
		case glance.BeginsRun, glance.Listens, glance.Ready, glance.Serves:
			return false
		}
	}
	return false
}

// endOfLastTraceback returns the end of the next traceback that ended a program, or zero if a sign of a later run comes first.
func (m *merger) endOfLastTraceback(next *launch) (end int64) {
	stderr := m.log.ahead.file
	offset := stderr.offset
	var previous Glance
	for line := range bytes.Lines(unreadText(stderr)) {
		glance := m.log.finder.options.Glance(line, stderr.handle.info.ModTime())
		offset += int64(len(line))
		isLaterRuns := glance.PID != 0 && !next.reusesPID && !next.hasGone(glance)
		switch {
		case isLaterRuns, !glance.At.IsZero(), glance.Listens, glance.Ready:
			return end
		case end > 0 && glance.BeginsTraceback:
			return end
		case end > 0, previous.BeginsTraceback && glance.InMain:
			end = offset
		}
		previous = glance
	}
	return end
}
