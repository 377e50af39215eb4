package tail

import (
	"errors"
	"os"
	"time"
)

// Whole is a log that is read once, to its end.
type Whole struct {
	ID ID
	// Modified is when one of its files was last written.
	Modified time.Time
	// Place is that of the line that the sink has in hand.
	Place Place

	log *Log
}

// ReadOnce groups the files at paths, and those below the paths that are folders, as a Finder does.
// It calls read for each log. The options need no Include. Unreadable is told of a path that is missing.
func ReadOnce(paths []string, options Options, read func(*Whole)) {
	for _, path := range paths {
		info, err := os.Stat(path)
		switch {
		case err != nil:
			options.Unreadable(path, err)
		case info.IsDir():
			options.Include = append(options.Include, Escape(path)+"/"+anyDepth)
		default:
			options.Include = append(options.Include, Escape(path))
		}
	}
	finder := NewFinder(options)
	ids, _ := finder.Scan() // Unreadable has been told
	OldestPodsFirst(finder, ids, func(id ID) ID { return id })
	for _, id := range ids {
		stamp, _ := finder.Stamp(id) // likewise, once it is read
		whole := &Whole{ID: id, Modified: stamp.Modified, log: finder.NewLog(id)}
		read(whole)
		whole.log.Close()
	}
}

// Files returns the paths of the log's files, in the order of reading.
func (w *Whole) Files() (paths []string) {
	w.log.Look(time.Now())
	for f := range w.log.files {
		if f.handle != nil {
			paths = append(paths, f.handle.path)
		}
	}
	return paths
}

// errUnsettled ends a reading whose files keep changing their names or content.
var errUnsettled = errors.New("its files kept changing, so it was not read to its end")

// Read gives sink every line, the last one too if it lacks its newline. It never calls Peek. Pause can end it early.
// Unreadable is told if the end was not reached.
func (w *Whole) Read(sink Sink) {
	const mostTries = 100
	counted := &once{Sink: NewCounter(sink, &w.Place)}
	for tries := 1; !w.log.Read(time.Now(), counted); tries++ {
		if counted.stopped {
			return
		}
		if tries == mostTries {
			w.log.finder.options.Unreadable(w.ID.Path(), errUnsettled)
			break
		}
		time.Sleep(time.Millisecond) // files that are being rotated settle within moments
	}
	w.log.Flush(counted)
}

// once is the sink of a single reading.
type once struct {
	Sink
	stopped bool
}

func (*once) Peek([]byte) {}

func (o *once) Pause() bool {
	o.stopped = !o.Sink.Pause()
	return !o.stopped
}
