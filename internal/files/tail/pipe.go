package tail

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"io"
)

// pipeBytes is what a pipe holds on Linux.
const pipeBytes = 64 << 10

// Text returns the content of a pipe or a file as a log's is read: uncompressed, in UTF-8 and without NULs.
func Text(r io.Reader) (io.Reader, error) {
	buffered := bufio.NewReader(r)
	text := &textReader{raw: buffered, buffer: make([]byte, pipeBytes)}
	if magic, _ := buffered.Peek(2); !bytes.Equal(magic, []byte{0x1f, 0x8b}) { // an error comes again with the first Read
		return text, nil
	}
	unzipped, err := gzip.NewReader(buffered)
	text.raw = unzipped
	return text, err
}

type textReader struct {
	raw     io.Reader
	decoder decoder
	buffer  []byte
	// text has been decoded and not yet read, and err follows it.
	text []byte
	err  error
}

func (t *textReader) Read(p []byte) (int, error) {
	for len(t.text) == 0 && t.err == nil {
		t.fill()
	}
	if len(t.text) == 0 {
		return 0, t.err
	}
	n := copy(p, t.text)
	t.text = t.text[n:]
	return n, nil
}

// fill waits for a whole buffer, so that what the decoder makes of the first bytes does not depend on the writer's pace.
func (t *textReader) fill() {
	filled := 0
	for filled < len(t.buffer) && t.err == nil {
		var n int
		n, t.err = t.raw.Read(t.buffer[filled:])
		filled += n
	}
	t.text = t.decoder.decode(t.buffer[:filled])
}

// Pipe cuts a stream into lines as its bytes come, and keeps a place up to date.
type Pipe struct {
	sink         Sink
	maxLineBytes int
	decoder      decoder
	lines        splitter
	offset       int64
}

// NewPipe returns a pipe of which nothing has been read.
func NewPipe(maxLineBytes int, place *Place, sink Sink) *Pipe {
	return &Pipe{sink: NewCounter(sink, place), maxLineBytes: maxLineBytes}
}

// Write gives the sink the lines that raw ends. It may change raw.
func (p *Pipe) Write(raw []byte, run Run) { p.split(p.decoder.decode(raw), run) }

func (p *Pipe) split(text []byte, run Run) {
	run.Offset = p.offset
	run.Bytes = len(text)
	p.offset += int64(len(text))
	p.sink.Begin(run)
	p.lines.split(text, p.maxLineBytes, p.sink)
}

// Pending is the line that still lacks its newline.
func (p *Pipe) Pending() []byte { return p.lines.Pending }

// Flush ends that line.
func (p *Pipe) Flush() { p.lines.flush(p.sink) }

// ReadText is Whole.Read for what Text returns. It keeps place up to date. The lines before an error have been given to sink.
func ReadText(text io.Reader, run Run, maxLineBytes int, place *Place, sink Sink) error {
	pipe := NewPipe(maxLineBytes, place, sink)
	defer pipe.Flush()
	buffer := make([]byte, pipeBytes)
	for {
		n, err := text.Read(buffer)
		if n > 0 {
			pipe.split(buffer[:n], run)
		}
		if err != nil || !sink.Pause() {
			return ignoreEOF(err)
		}
	}
}
