package tail

import (
	"bytes"
	"slices"
)

// Place is a line's file, and its number there from 1.
type Place struct {
	Path string
	Line int
}

// Counter keeps a place up to date for the sink behind it.
type Counter struct {
	Sink
	place *Place
	// recent holds the files that were read last, the latest first. current has those of stdout and stderr.
	recent  []*countedFile
	current [2]*countedFile
	stream  int
}

type countedFile struct {
	Place
	offset int64
}

// NewCounter returns a counter for a log that is read from its beginning.
func NewCounter(sink Sink, place *Place) *Counter {
	return &Counter{Sink: sink, place: place, current: [2]*countedFile{{}, {}}}
}

// Stream implements Sink.
func (c *Counter) Stream(stderr bool) {
	c.stream = 0
	if stderr {
		c.stream = 1
	}
	c.Sink.Stream(stderr)
}

// Begin implements Sink.
func (c *Counter) Begin(run Run) {
	if run.Bytes > 0 { // an empty run goes on with the one that stderr broke into
		f := c.fileOf(run)
		f.Path = run.Path
		f.offset = run.Offset + int64(run.Bytes)
		c.current[c.stream] = f
	}
	c.Sink.Begin(run)
}

// fileOf knows a file that has been renamed by how far it was read.
func (c *Counter) fileOf(run Run) *countedFile {
	const mostFiles = 16
	i := slices.IndexFunc(c.recent, func(f *countedFile) bool { return f.offset == run.Offset && f.Path == run.Path })
	if i < 0 {
		i = slices.IndexFunc(c.recent, func(f *countedFile) bool { return f.offset == run.Offset })
	}
	f := &countedFile{}
	if i >= 0 {
		f = c.recent[i]
		c.recent = slices.Delete(c.recent, i, i+1)
	}
	c.recent = slices.Insert(c.recent[:min(len(c.recent), mostFiles)], 0, f)
	return f
}

// Ignores implements Sink.
func (c *Counter) Ignores(text []byte) bool {
	ignored := c.Sink.Ignores(text)
	if ignored {
		c.current[c.stream].Line += bytes.Count(text, []byte("\n"))
	}
	return ignored
}

// Line implements Sink.
func (c *Counter) Line(text []byte, cut bool) {
	f := c.current[c.stream]
	f.Line++
	*c.place = f.Place
	c.Sink.Line(text, cut)
}
