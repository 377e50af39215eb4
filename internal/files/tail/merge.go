package tail

import (
	"bytes"
	"math"
	"slices"
	"time"

	"github.com/otelcol-vllm/otelcol-vllm/internal/logline/stamp"
)

// NAME.out and NAME.err were written at the same time, and most lines of .err have no time. So they come after all
// that .out holds, unless a later line of .err shows that they were earlier. Such a line is a mark: one with a time of
// its own, or the server's word that it is ready, which follows the opening of its port in .out.
// Where .out shows a new launch, what the runs before it left in .err comes first: see merge_runs.go.

const (
	// aheadBytes and mostMarks bound the look ahead in .err.
	aheadBytes = 16 << 20
	mostMarks  = 4096
)

// mark is a line of .err whose place among those of .out is known.
type mark struct {
	start, end int64
	Glance
}

// lookahead holds the marks in the unread part of one file of .err.
type lookahead struct {
	file *file
	// searched is the offset up to which they are known.
	searched int64
	marks    []mark
}

// progress is how far the run in .out has come. It is not saved: without it, a ready line only comes later.
type progress struct {
	// launched is the time of the latest launch that was given its place in .err.
	launched time.Time
	// began is set if the run's start has been read.
	began bool
	// ready holds the processes whose ready line has been looked for. Those with no pid are 0.
	ready map[int]bool
}

// readBoth reads stdout with stderr's marked lines in their places, and then the rest of stderr.
func (l *Log) readBoth(t *turn) bool {
	stderr := l.streams[1]
	if !l.frozen && !stderr.stopAtPresentEnds() {
		return false
	}
	sink := t.sink
	sink.Stream(false)
	t.sink = &merger{Sink: sink, log: l, stderr: stderr, now: t.now}
	if !l.streams[0].read(t) {
		return false
	}
	sink.Stream(true)
	t.sink = sink
	if !l.frozen {
		t.waited = l.holdBackEnd(t.now)
	}
	return stderr.read(t)
}

// stopAtPresentEnds keeps what is written to stderr from here on from passing what is written to stdout before it.
func (s *stream) stopAtPresentEnds() bool {
	s.limited = true
	for _, f := range s.files {
		if f.handle == nil {
			continue
		}
		if !s.refresh(f) {
			return false
		}
		f.until = max(f.offset, f.handle.info.Size())
		if f.handle.gzipped {
			f.until = math.MaxInt64
		}
	}
	return true
}

// merger is the sink of stdout. It passes each line on, with the lines of stderr that belong before and after it.
type merger struct {
	Sink
	log    *Log
	stderr *stream
	now    time.Time
	run    Run
	// runBytes is the run's length. It is no part of run, which is begun again after lines of stderr.
	runBytes int
	// noneDue is set if no mark belongs in the rest of the run.
	noneDue bool
}

func (m *merger) Begin(run Run) {
	m.run = run
	m.run.Bytes = 0
	m.runBytes = run.Bytes
	m.noneDue = false
	m.searchAhead()
	m.Sink.Begin(run)
}

// Ignores comes before most of a run's lines, and so can spare them a glance each.
func (m *merger) Ignores(text []byte) bool {
	ahead := &m.log.ahead
	if ahead.file == nil {
		return m.Sink.Ignores(text)
	}
	if slices.ContainsFunc(ahead.marks, isReady) || m.log.finder.options.MayLaunch(text) {
		return false
	}
	m.noneDue = len(ahead.marks) == 0 || ahead.dueBy(m.log.finder.lastTime(text, m.run.Written)) == 0
	return m.noneDue && m.Sink.Ignores(text)
}

func (m *merger) Line(text []byte, cut bool) {
	ahead := &m.log.ahead
	if ahead.file == nil || m.noneDue || m.run.Path == "" {
		m.Sink.Line(text, cut)
		return
	}
	glance := m.log.finder.options.Glance(text, m.run.Written)
	for end := ahead.dueBy(glance.At); end > 0; end = ahead.dueBy(glance.At) {
		m.readStderr(end)
	}
	if glance.Imports || glance.Launches {
		m.finishEarlierRuns(text, glance.At)
	}
	if glance.BeginsRun {
		m.log.progress.began = true
		clear(m.log.progress.ready)
	}
	// A run that never says that it listens was ready before its first traffic.
	if glance.Serves && m.mayAwaitReady() {
		m.readReady(glance)
	}
	m.Sink.Line(text, cut)
	if glance.Listens || glance.Ready {
		m.readReady(glance)
	}
}

// mayAwaitReady is false in the middle of a run whose ready line may have been read before a restart of the reader.
func (m *merger) mayAwaitReady() bool {
	stderr := m.log.ahead.file
	if stderr == nil {
		return false
	}
	return m.log.progress.began || stderr.offset == 0
}

// readReady reads stderr through the ready line of a line's process, once in each run.
func (m *merger) readReady(line Glance) {
	pid := line.PID
	progress := &m.log.progress
	if progress.ready[pid] || len(progress.ready) >= mostMarks {
		return
	}
	isFirst := len(progress.ready) == 0
	if isFirst {
		progress.ready = map[int]bool{}
	}
	progress.ready[pid] = true
	// A run that says in .out that it is ready needs no such line, and the next may be another run's.
	takesAny := isFirst && !line.Ready
	if end := m.log.ahead.endOfReady(pid, takesAny); end > 0 {
		m.readStderr(end)
	}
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

// readStderr reads up to an offset, in the middle of a run of stdout.
func (m *merger) readStderr(until int64) {
	ahead := &m.log.ahead
	m.Stream(true)
	t := &turn{now: m.now, sink: interjection{m.Sink}, buffer: m.log.finder.buffers[1]}
	if m.stderr.readFile(slices.Index(m.stderr.files, ahead.file), until, t) {
		ahead.dropUpTo(until)
		m.searchAhead()
	} else {
		*ahead = lookahead{}
	}
	m.Stream(false)
	m.Sink.Begin(m.run)
}

// interjection is the sink of lines of stderr within a run of stdout, where no turn can end.
type interjection struct{ Sink }

func (i interjection) Pause() bool {
	i.Sink.Pause()
	return true
}

// searchAhead finds the marks in the next file of stderr that has something unread.
func (m *merger) searchAhead() {
	ahead := &m.log.ahead
	i := slices.IndexFunc(m.stderr.files, func(f *file) bool { return f.handle != nil && !f.drained() && f.offset < f.until })
	if i < 0 || m.stderr.files[i].handle.gzipped {
		*ahead = lookahead{}
		return
	}
	f := m.stderr.files[i]
	if ahead.file != f || ahead.searched < f.offset {
		*ahead = lookahead{file: f, searched: f.offset}
	}
	ahead.dropUpTo(f.offset)
	end := min(f.until, f.offset+aheadBytes)
	for ahead.searched < end && len(ahead.marks) < mostMarks {
		chunk := m.log.finder.buffers[1][:min(end-ahead.searched, chunkBytes)]
		n, _ := f.handle.readAt(chunk, ahead.searched) // reading it will say why it failed
		whole := bytes.LastIndexByte(chunk[:n], '\n') + 1
		if whole == 0 && n < chunkBytes {
			return
		}
		if whole == 0 { // the middle of a long line
			ahead.searched += int64(n)
		}
		for line := range bytes.Lines(chunk[:whole]) {
			found := mark{start: ahead.searched, Glance: m.log.finder.options.Glance(line, f.handle.info.ModTime())}
			ahead.searched += int64(len(line))
			found.end = ahead.searched
			if found.NodeTime {
				found.At = m.onStdoutsClock(found.Glance)
			}
			if found.Ready || !found.At.IsZero() {
				ahead.marks = append(ahead.marks, found)
			}
		}
	}
}

// onStdoutsClock returns the time of one of Slurm's lines, whose zone need not be vLLM's. It is zero for a line that goes last.
func (m *merger) onStdoutsClock(line Glance) time.Time {
	files := m.log.streams[0].files
	if line.At.IsZero() || len(files) == 0 || files[len(files)-1].handle == nil {
		return line.At
	}
	newest := files[len(files)-1]
	size := newest.handle.info.Size()
	last := m.log.finder.lastTime(textAt(newest, size-sampleBytes, size), newest.handle.info.ModTime())
	at, aligned := stamp.Align(line.At, last)
	if !aligned && line.EndsJob && at.Before(last) {
		return time.Time{}
	}
	return at
}
