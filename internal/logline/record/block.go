package record

import (
	"bytes"
	"strings"
	"time"

	"github.com/otelcol-vllm/otelcol-vllm/internal/limit"
	"github.com/otelcol-vllm/otelcol-vllm/internal/text/scan"
)

const tracebackStart = "Traceback (most recent call last):"

// chainLinks begin the lines between two tracebacks of a chain.
var chainLinks = []string{"During handling of the above exception", "The above exception was the direct cause"}

// pythonLeads begin the line with which Python announces a traceback that it survives.
var pythonLeads = []string{
	"Exception ignored ", "Exception in thread ", "Exception in callback ", "Task exception was never", "Future exception was never", "--- Logging error",
}

// Exception is one link in a chain of exceptions.
type Exception struct {
	Type string
	Text string
	// Frames are the `File "...", line 1, in f` lines.
	Frames []string
	// Source is the last frame's line of code. It must not be passed on: once
	// a paste has lost its indentation, any text looks like such a line.
	Source string
	// Position is that of the line with the type. Mark sets it.
	Position Position `json:"-"`
}

// Block is a record of several lines: a warning or error, a traceback, or one after the other.
type Block struct {
	Header
	Process string
	File    string
	// Module is the first record's.
	Module  string
	Time    time.Time // of the first line
	Updated time.Time // of the last
	// Lead is the text before the traceback.
	Lead string
	// Chain has the earliest exception first.
	Chain []Exception
	// Own is set if the first record is from the program that is being followed.
	Own bool
	// Private is set if the lead is a message that quotes its input, and must not be passed on.
	Private bool
	// Position is that of the first line. Mark sets it.
	Position Position `json:"-"`

	Part part
	// Headed is set while the lines repeat the header.
	Headed     bool
	Continued  bool
	Untimed    bool
	Margin     int  // the indentation of the traceback's first line
	Indented   bool // the frames have kept their indentation
	AfterFrame bool // the last line was a frame, so the next may be its source
	Rank       string
	Lines      int
}

// part is where in a block the last line was.
type part uint8

const (
	inLead part = iota
	inFrames
	inText
	inChain // between two exceptions of a chain
)

const (
	longestLine = 2048
	// Lines without a header that follow an exception may be anyone's.
	mostTextLines = 16
)

// undecorate strips torch's `[rank0]: ` and an exception group's margin.
func undecorate(t scan.Text) (text, rank scan.Text) {
	if rest := t; rest.Skip("[rank") {
		rank = rest.While(scan.IsDigit)
		if rest.Skip("]:") {
			rest.Skip(" ")
			t = rest
		}
	}
	rest := t
	rest.Spaces()
	if string(rest) == "|" {
		return rest[1:], rank
	}
	if rest.SkipAny("| ", "+ ") {
		t = rest
	}
	return t, rank
}

// add takes the next line of the block, and reports false if it begins something else.
func (b *Block) add(t scan.Text, skipped limit.Func) bool {
	indent := t.SpacesFrom(0)
	flush := t[indent:]
	quotesTraceback := b.Part == inText && len(flush) > len("Exception Group "+tracebackStart)
	switch {
	case flush.HasSuffix(tracebackStart) && !quotesTraceback:
		if b.Part == inText || b.Part == inFrames {
			return false
		}
		b.begin(skipped)
		b.Margin = indent
	case b.Part == inFrames:
		b.frame(flush, indent > b.Margin, skipped)
	case b.Part == inLead:
		if b.room(skipped) {
			b.Lead = appendLine(b.Lead, t)
		}
	case flush.SkipAny(chainLinks...) || flush.HasPrefix("+-"):
		b.Part = inChain
	case len(flush) == 0, isProgressBar(flush):
	// Ray puts a worker's frames in the text of its own exception, with no line before them.
	case isFrame(flush) && b.quotesRayWorker():
		b.begin(skipped)
		b.frame(flush, indent > b.Margin, skipped)
	case b.Part == inChain:
		// A cause that was never raised has no frames.
		if _, _, ok := exceptionLine(flush); !ok {
			return false
		}
		b.begin(skipped)
		b.frame(flush, false, skipped)
	case !b.Headed && flush.HasAnyPrefix(pythonLeads...):
		return false
	default:
		last := &b.Chain[len(b.Chain)-1]
		if !b.Headed && strings.Count(last.Text, "\n") >= mostTextLines {
			return false
		}
		last.addText(flush)
	}
	return true
}

func (b *Block) quotesRayWorker() bool {
	return b.Part == inText && strings.Contains(b.Chain[len(b.Chain)-1].Text, "ray::")
}

func (b *Block) mayBeWhole() bool { return b.Part == inLead || b.Part == inText }

func (b *Block) begin(skipped limit.Func) {
	if b.room(skipped) || len(b.Chain) < 2 {
		b.Chain = append(b.Chain, Exception{})
	}
	b.Chain[len(b.Chain)-1] = Exception{}
	b.Part, b.AfterFrame = inFrames, false
}

func (b *Block) frame(t scan.Text, indented bool, skipped limit.Func) {
	last := &b.Chain[len(b.Chain)-1]
	afterFrame := b.AfterFrame
	b.AfterFrame = isFrame(t)
	if b.AfterFrame {
		b.Indented = b.Indented || indented
		if b.room(skipped) {
			last.Frames = append(last.Frames, frameText(t).Copy(limit.NameBytes))
		}
		last.Source = ""
		return
	}
	name, text, ok := exceptionLine(t)
	isCode := indented && b.Indented
	mayBeSource := afterFrame && !b.Indented && !isErrorName(name)
	switch {
	case ok && !isCode && !mayBeSource:
		last.Type = name.Copy(limit.NameBytes)
		last.Text = text.Copy(longestLine)
		b.Part = inText
	case afterFrame:
		last.Source = t.Copy(limit.NameBytes)
	}
}

// room counts a line against the block's limit.
func (b *Block) room(skipped limit.Func) bool {
	b.Lines++
	if b.Lines == limit.MaxTracebackLines+1 {
		skipped(limit.TracebackLength)
	}
	return b.Lines <= limit.MaxTracebackLines
}

// addText keeps room beyond the cap for an error that ends a long quoted traceback or a compiler's output.
func (e *Exception) addText(line scan.Text) {
	isFull := len(e.Text) >= limit.TextBytes
	if isFull && len(e.Text) < 2*limit.TextBytes && isErrorLine(line) {
		e.Text += "\n" + line.Copy(longestLine)
		return
	}
	e.Text = appendLine(e.Text, line)
}

func appendLine(text string, line scan.Text) string {
	if len(text) >= limit.TextBytes {
		return text
	}
	return text + "\n" + line.Copy(longestLine)
}

// isProgressBar knows a bar that is drawn once more as its process ends.
func isProgressBar(t scan.Text) bool { return t.Contains("%|") || t.Contains("% Completed |") }

func isFrame(t scan.Text) bool { return t.HasPrefix(`File "`) && t.Contains(`", line `) }

// IsFrame reports whether t is a line that names a frame of a traceback.
func IsFrame(t scan.Text) bool {
	t, _ = undecorate(t)
	t.Spaces()
	return isFrame(t)
}

// IsIndented reports whether a line of a traceback is a frame or its code, and so is no exception.
func IsIndented(t scan.Text) bool {
	t, _ = undecorate(t)
	return t.HasPrefix("  ")
}

// Frame returns the frame that a line names, and reports whether it names one.
func Frame(t scan.Text) (string, bool) {
	t.Spaces()
	if !isFrame(t) {
		return "", false
	}
	return frameText(t).Copy(limit.NameBytes), true
}

// frameText cuts a frame after its function's name.
func frameText(t scan.Text) scan.Text {
	rest := t
	rest.SkipPast(`", line `)
	rest.Int()
	if rest.SkipAny(", in ", " in ") { // the dump of a crash has no comma
		rest.Word()
	}
	return t[:len(t)-len(rest)]
}

// torch.OutOfMemoryError: text
// ray.exceptions.RayTaskError(ValueError): text
// KeyboardInterrupt
func exceptionLine(t scan.Text) (name, text scan.Text, ok bool) {
	name = t.While(scan.IsDotted)
	if name.HasSuffix("RayTaskError") && t.HasPrefix("(") {
		t.SkipPast(")")
	}
	class := bytes.TrimLeft(name[bytes.LastIndexByte(name, '.')+1:], "_")
	nameEnds := len(t) == 0 || t.Skip(":")
	if len(class) == 0 || !nameEnds {
		return nil, nil, false
	}
	t.Spaces()
	return name, t, scan.IsUpper(class[0]) || name.HasPrefix("socket.") || name.HasSuffix(".error")
}

func isErrorLine(t scan.Text) bool {
	name, _, ok := exceptionLine(t)
	return ok && isErrorName(name)
}

func isErrorName(name scan.Text) bool {
	return name.HasAnySuffix("Error", "Exception", "KeyboardInterrupt", "SystemExit", "ExceptionGroup")
}
