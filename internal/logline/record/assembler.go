package record

import (
	"bytes"
	"slices"
	"time"

	"github.com/otelcol-vllm/otelcol-vllm/internal/limit"
	"github.com/otelcol-vllm/otelcol-vllm/internal/text/scan"
)

const (
	// A block is printed in one go, so one that has had no line for this long is over.
	blockPatience = 2 * time.Second
	mostOpen      = 64
)

// BlockSink takes what an Assembler produces.
type BlockSink interface {
	Block(*Block)
	Skipped(limit.Reason)
	// Owns reports whether a record is from the program that is being followed.
	Owns(*Record) bool
}

// Assembler gathers the blocks of processes that write at the same time.
type Assembler struct {
	Open []*Block
}

// Fit says how a record relates to the blocks that were open.
type Fit uint8

// The fits.
const (
	// Alone is a record of its own.
	Alone Fit = iota
	// SameHeader has the header of the record before it. It may be a record of its
	// own or the next line of that one, so its text proves nothing.
	SameHeader
	// Inside is a line of a block.
	Inside
)

// Add offers a record to the open blocks, and ends those that it shows to be over.
func (a *Assembler) Add(rec *Record, at time.Time, sink BlockSink) Fit {
	if rec.Format != Bare && len(a.Open) == 0 {
		return Alone
	}
	for _, b := range a.Open {
		// Lines with no time bear an older record's, so the first step of the clock says nothing about them.
		if b.Untimed && b.Part == inFrames && !at.Equal(b.Updated) {
			b.Untimed, b.Updated = false, at
		}
	}
	a.Expire(at, sink)
	if rec.Format == Bare {
		return a.addBare(rec, at, sink)
	}
	fit := Alone
	if b := a.find(rec.PID, true, nil); b != nil {
		if b.Header == rec.Header && b.File == string(rec.File) {
			text, _ := undecorate(rec.Text)
			mayContinue := b.Part != inLead || b.Continued || text.HasSuffix(tracebackStart)
			if mayContinue && b.add(text, sink.Skipped) {
				b.Updated, b.Continued = at, rec.Continued
				return Inside
			}
			fit = SameHeader
			if text.HasSuffix(tracebackStart) {
				a.restart(b, at, sink)
				return Inside
			}
		}
		a.finish(b, sink)
	}
	// Another stream's line can fall among a bare traceback's frames, so those stay open.
	if b := a.find(rec.PID, false, nil); b != nil && b.mayBeWhole() {
		a.finish(b, sink)
	}
	return fit
}

func (a *Assembler) addBare(rec *Record, at time.Time, sink BlockSink) Fit {
	text, rank := undecorate(rec.Text)
	if b := a.find(rec.PID, false, rank); b != nil {
		mayContinue := b.Part != inLead || text.HasSuffix(tracebackStart) || text.HasAnyPrefix("future: ", "handle: ")
		if mayContinue && b.add(text, sink.Skipped) {
			b.Updated, b.Untimed = at, true
			return Inside
		}
		a.finish(b, sink)
	}
	flush := text
	flush.Spaces()
	switch {
	case flush.HasSuffix(tracebackStart), isFrame(flush), isErrorLine(flush):
		b := a.openBlock(rec, at, sink)
		b.Rank, b.Untimed = string(rank), true
		b.begin(sink.Skipped)
		if flush.HasSuffix(tracebackStart) {
			b.Margin = text.SpacesFrom(0)
		} else { // a paste can begin anywhere in a traceback
			b.add(text, sink.Skipped)
		}
		return Inside
	case flush.HasAnyPrefix(pythonLeads...):
		a.openBlock(rec, at, sink).Lead = text.Copy(longestLine)
		return Inside
	}
	return Alone
}

// Awaits reports whether a line with no header looks like the end of an open traceback.
func (a *Assembler) Awaits(rec *Record) bool {
	text, rank := undecorate(rec.Text)
	if isErrorLine(text) {
		return true
	}
	b := a.find(rec.PID, false, rank)
	return b != nil && b.Part == inText && rec.PID != 0 && len(text) > 0
}

// Begin opens a block with a warning or error that Add did not place inside one.
func (a *Assembler) Begin(rec *Record, at time.Time, private bool, sink BlockSink) {
	b := a.openBlock(rec, at, sink)
	b.Headed, b.Continued, b.Private = rec.Format == VLLM, rec.Continued, private
	lead, more, _ := bytes.Cut(rec.Text, []byte("\n"))
	b.Lead = scan.Text(lead).Copy(longestLine)
	reportsError := rec.Level >= Error && isErrorLine(lead)
	inTraceback := reportsError || isFrame(bytes.TrimSpace(lead))
	switch {
	case scan.Text(lead).HasSuffix(tracebackStart):
		b.Lead = scan.Text(lead[:len(lead)-len(tracebackStart)]).TrimEnd().Copy(longestLine)
		b.begin(sink.Skipped)
	case b.Headed && inTraceback:
		b.Lead = ""
		b.begin(sink.Skipped)
		b.add(lead, sink.Skipped)
	}
	if rec.Format != JSON {
		return
	}
	b.Headed = true
	for _, text := range [][]byte{more, rec.Traceback} {
		for line := range bytes.Lines(text) {
			plain, _ := undecorate(bytes.TrimRight(line, "\r\n"))
			b.add(plain, sink.Skipped)
		}
	}
	a.finish(b, sink)
}

// restart splits two tracebacks under one header. The second's lead was taken for the first's text.
func (a *Assembler) restart(b *Block, at time.Time, sink BlockSink) {
	next := &Block{
		Header: b.Header, Process: b.Process, File: b.File, Module: b.Module, Lead: b.Lead, Own: b.Own, Private: b.Private,
		Time: at, Updated: at, Headed: true,
	}
	last := &b.Chain[len(b.Chain)-1]
	if n := len(last.Text) - len(b.Lead) - 1; n >= 0 && last.Text[n:] == "\n"+b.Lead {
		last.Text = last.Text[:n]
	}
	a.finish(b, sink)
	next.begin(sink.Skipped)
	a.Open = append(a.Open, next)
}

func (a *Assembler) openBlock(rec *Record, at time.Time, sink BlockSink) *Block {
	if len(a.Open) >= mostOpen {
		a.finish(a.Open[0], sink)
	}
	b := &Block{
		Header: rec.Header, Own: sink.Owns(rec), Time: at, Updated: at,
		Process: rec.Process.Copy(limit.NameBytes), File: rec.File.Copy(limit.NameBytes), Module: rec.Module().Copy(limit.NameBytes),
	}
	a.Open = append(a.Open, b)
	return b
}

func (a *Assembler) find(pid int, headed bool, rank scan.Text) *Block {
	for _, b := range a.Open {
		if b.PID == pid && b.Headed == headed && b.Rank == string(rank) {
			return b
		}
	}
	return nil
}

// finish hands over a block. Earlier tracebacks that have reached their
// exception go first, so that a cause comes before its consequences.
func (a *Assembler) finish(b *Block, sink BlockSink) {
	i := slices.Index(a.Open, b)
	done := []*Block{}
	for _, earlier := range a.Open[:i] {
		if len(b.Chain) > 0 && earlier.Part == inText && !earlier.Continued {
			done = append(done, earlier)
		}
	}
	done = append(done, b)
	a.Open = slices.DeleteFunc(a.Open, func(open *Block) bool { return slices.Contains(done, open) })
	for _, block := range done {
		sink.Block(block)
	}
}

// Expire ends the blocks that have had no line for a while.
func (a *Assembler) Expire(now time.Time, sink BlockSink) {
	a.finishWhere(sink, func(b *Block) bool { return now.Sub(b.Updated).Abs() >= blockPatience })
}

// Conclude ends the blocks that could be whole.
func (a *Assembler) Conclude(sink BlockSink) {
	a.finishWhere(sink, func(b *Block) bool { return b.Part == inText })
}

// EndUnlogged ends the tracebacks that Python printed by itself, for a line that is known to be no part of one.
// A traceback with a lead stays open: it may be a request's, and that line a client's.
func (a *Assembler) EndUnlogged(sink BlockSink) {
	a.finishWhere(sink, func(b *Block) bool { return b.Format == Bare && b.Lead == "" && b.PID == 0 })
}

// Flush ends every block.
func (a *Assembler) Flush(sink BlockSink) {
	a.finishWhere(sink, func(*Block) bool { return true })
}

func (a *Assembler) finishWhere(sink BlockSink, over func(*Block) bool) {
	for i := slices.IndexFunc(a.Open, over); i >= 0; i = slices.IndexFunc(a.Open, over) {
		a.finish(a.Open[i], sink)
	}
}
