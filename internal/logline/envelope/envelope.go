// Package envelope takes off what runtimes, log tools and terminals put around a line.
package envelope

import (
	"bytes"
	"regexp"
	"slices"

	"github.com/otelcol-vllm/otelcol-vllm/internal/limit"
	"github.com/otelcol-vllm/otelcol-vllm/internal/logline/stamp"
	"github.com/otelcol-vllm/otelcol-vllm/internal/text/scan"
)

// Line is a line as the process wrote it.
type Line struct {
	Text scan.Text
	// Server is the name that the wrapper gives the writer, if it gives one.
	Server scan.Text
	// Member tells apart the writers under one Server: a container, a user's unit or a CloudWatch stream.
	Member scan.Text
	// Labels is what else the wrapper says about the writer, or nil. It is valid until the next line is decoded.
	Labels *Labels `json:"-"`
	// Manager is set if systemd wrote the line, about the unit in Labels.
	Manager bool
	Stamp   stamp.Stamp
	// StderrFile is set for a line of a file that holds only standard error.
	Stderr, StderrFile bool
	// Framed is set where a runtime recorded the line's ends, so that nothing can have been glued to it.
	Framed bool
	// Cut is set where a size limit dropped the rest.
	Cut bool
	// Position is that of the line's first piece.
	Position Position `json:"-"`
}

// ManagerPrefix begins the text of a line in which systemd speaks about a unit. No other record's text begins with it.
const ManagerPrefix = "systemd: "

// Options say how to read a log's wrappers.
type Options struct {
	// Prefix matches a wrapper that is not built in. Its group "server" names the writer.
	Prefix   *regexp.Regexp
	MaxBytes int
	Skipped  limit.Func
}

// Decoder unwraps one log's lines and joins those that a runtime split.
type Decoder struct {
	// Partial holds at most one unfinished line for each server and stream.
	Partial []Line
	// Hosted is set once a host's wrapper has been seen around one of vLLM's lines.
	Hosted bool
	// Tailed is set once the log has shown itself to be the output of `aws logs tail`.
	Tailed bool
	// SternWords is the number of names that stern puts before each line. It is 0 until the log shows whether it does.
	SternWords int `json:",omitzero"`
	Lines      int
	// labels, scratch and sternName hold parts of the latest line.
	labels             Labels
	scratch, sternName scan.Text
}

// Decode unwraps line in place, and reports false if it is not the last piece.
func (d *Decoder) Decode(o *Options, line *Line) bool {
	// No-break spaces, from a web page, and a host's wrapper show early if at all. A long log is spared the search.
	const longestPaste = 50_000
	if d.Lines < longestPaste {
		d.Lines++
		line.Text = plainSpaces(line.Text)
	}
	more := d.unwrap(o, line)
	if line.Framed && d.SternWords == 0 {
		d.SternWords = notStern
	}
	mayBeHosted := d.Hosted || d.Lines < longestPaste
	if mayBeHosted && !line.Framed && !line.Manager {
		d.Hosted = unwrapHost(line, d.Hosted) || d.Hosted
	}
	if i := d.find(line); i >= 0 {
		whole := &d.Partial[i]
		room := max(0, o.MaxBytes-len(whole.Text))
		if whole.Cut {
			room = 0
		} else if len(line.Text) > room {
			whole.Cut = true
			o.Skipped(limit.LineLength)
		}
		whole.Text = append(grow(whole.Text, min(room, len(line.Text)), o.MaxBytes), line.Text.Head(room)...)
		if more {
			return false
		}
		whole.Labels = line.Labels
		*line = *whole
		d.Partial = slices.Delete(d.Partial, i, i+1)
	} else if more && len(d.Partial) < 2*limit.MaxServersInFile {
		d.Partial = append(d.Partial, line.Clone())
		return false
	}
	line.Text = stripColour(stripLMI(line.Text))
	return true
}

// plainSpaces replaces no-break spaces in place. Python escapes those in a prompt.
func plainSpaces(text scan.Text) scan.Text {
	const noBreak = "\u00a0"
	if !text.Contains(noBreak) {
		return text
	}
	return append(text[:0], bytes.ReplaceAll(text, []byte(noBreak), []byte(" "))...)
}

// grow doubles, where append would copy a long line dozens of times.
func grow(text scan.Text, n, most int) scan.Text {
	if len(text)+n <= cap(text) {
		return text
	}
	return append(make(scan.Text, 0, max(len(text)+n, min(most, 2*(len(text)+n)))), text...)
}

// Peek is Decode for a line that may still grow: it leaves the decoder as it was.
func (d *Decoder) Peek(o *Options, line *Line) bool {
	quiet := *o
	quiet.Skipped = func(limit.Reason) {}
	scratch := d.clone()
	*line = line.Clone()
	return scratch.Decode(&quiet, line)
}

func (d *Decoder) clone() Decoder {
	clone := Decoder{Hosted: d.Hosted, Tailed: d.Tailed, SternWords: d.SternWords}
	for _, partial := range d.Partial {
		clone.Partial = append(clone.Partial, partial.Clone())
	}
	return clone
}

// Held is the number of bytes in lines whose last piece has not come yet.
func (d *Decoder) Held() (size int) {
	for _, line := range d.Partial {
		size += len(line.Text)
	}
	return size
}

// Joining reports whether a line's last piece has not come yet.
func (d *Decoder) Joining() bool { return len(d.Partial) > 0 }

// Unfinished returns copies of the lines whose last piece has not come yet.
func (d *Decoder) Unfinished() []Line {
	scratch := d.clone()
	return scratch.Flush()
}

// Flush returns the lines whose last piece never came.
func (d *Decoder) Flush() []Line {
	lines := d.Partial
	d.Partial = nil
	for i := range lines {
		lines[i].Text = stripColour(stripLMI(lines[i].Text))
	}
	return lines
}

// find returns the index of the unfinished line that a piece continues, or -1.
func (d *Decoder) find(line *Line) int {
	mayBePiece := line.Framed || line.Labels != nil
	if !mayBePiece || line.Manager {
		return -1
	}
	for i := range d.Partial {
		if p := &d.Partial[i]; p.Stderr == line.Stderr && string(p.Server) == string(line.Server) && string(p.Member) == string(line.Member) {
			return i
		}
	}
	return -1
}

// Clone returns a line that shares no memory with l, and has no labels.
func (l *Line) Clone() Line {
	clone := *l
	clone.Text = slices.Clone(l.Text)
	clone.Server = slices.Clone(l.Server)
	clone.Member = slices.Clone(l.Member)
	clone.Labels = nil
	return clone
}
