// Package export reads the files that log services and their tools write: CloudWatch, Google Cloud, Loki and Grafana.
// A notebook is read as one too.
//
// It takes off the table or document around the lines, and puts them in the order in which they were written.
// What a line says is left to the engine.
package export

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"time"
)

// HeadBytes is how much of a file Detect should be given.
const HeadBytes = 64 << 10

// headLines is how far down a heading or a first entry may stand, below a title or a tool's own messages.
const headLines = 12

// mostEntryBytes bounds what is held of one line that comes in pieces.
const mostEntryBytes = 16 << 20

const byteOrderMark = "\uFEFF"

// Entry is one message of an export. It may hold several lines.
type Entry struct {
	Writer Writer
	// Time is zero if the export gives none that can be read.
	Time time.Time
	Text []byte
	// Line is where the text stands in the file.
	Line int

	// labels are those of Loki's that may or may not tell writers apart.
	labels labelSet
	// partial is set for a piece of a line, whose rest is in the writer's next entry.
	partial bool
}

// Writer is what an export says about who printed an entry.
type Writer struct {
	// Name is empty if the export does not tell writers apart.
	Name                      string
	Namespace, Pod, Container string
}

// Format reads one kind of export.
type Format func(r *bufio.Reader, c *collector) error

// Detect returns the format of a file that begins with head, or nil if the file is no export.
func Detect(head []byte) Format {
	head = bytes.TrimPrefix(head, []byte(byteOrderMark))
	for _, detect := range []func([]byte) Format{detectNotebook, detectJSON, detectYAML, detectShipped, detectLogCLI, detectCSV, detectGrafana, detectReversed} {
		if format := detect(head); format != nil {
			return format
		}
	}
	return nil
}

// Read yields each writer's entries in turn, oldest first. An entry's text is valid until the next.
// Times with no zone are taken to be in zone. An error says what was left out: all else has been yielded.
func (format Format) Read(r io.Reader, zone *time.Location, yield func(*Entry)) error {
	buffered := bufio.NewReaderSize(r, HeadBytes)
	if head, _ := buffered.Peek(len(byteOrderMark)); string(head) == byteOrderMark {
		_, _ = buffered.Discard(len(head)) // they are in the buffer
	}
	c := newCollector(zone)
	defer c.spool.close()
	err := format(buffered, c)
	return errors.Join(err, c.badRows.err("could not be read, and were left out"),
		c.badTimes.err("have a time in a form that is not known, so vLLM's own times were used; export them as 2026-03-14T09:26:53Z"),
		c.replay(yield))
}

// faults counts the rows that have one kind of fault.
type faults struct{ count, firstLine int }

func (f *faults) add(line int) {
	if f.count == 0 {
		f.firstLine = line
	}
	f.count++
}

func (f *faults) err(what string) error {
	if f.count == 0 {
		return nil
	}
	return fmt.Errorf("some rows (%d, the first on line %d) %s", f.count, f.firstLine, what)
}

// firstLines returns up to n lines of head, without their ends.
func firstLines(head []byte, n int) [][]byte {
	var lines [][]byte
	for line := range bytes.Lines(head) {
		if len(lines) == n {
			break
		}
		lines = append(lines, bytes.TrimRight(line, "\r\n"))
	}
	return lines
}

// eachLine yields every line without its end, and its number.
func eachLine(r *bufio.Reader, yield func(line []byte, number int)) error {
	for number := 1; ; number++ {
		line, err := r.ReadBytes('\n')
		if len(line) > 0 {
			yield(bytes.TrimRight(line, "\r\n"), number)
		}
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
	}
}
