package engine

import (
	"time"

	"github.com/otelcol-vllm/otelcol-vllm/internal/limit"
	"github.com/otelcol-vllm/otelcol-vllm/internal/logline/envelope"
	"github.com/otelcol-vllm/otelcol-vllm/internal/logline/record"
	"github.com/otelcol-vllm/otelcol-vllm/internal/logline/stamp"
	"github.com/otelcol-vllm/otelcol-vllm/internal/otlp/emit"
	"github.com/otelcol-vllm/otelcol-vllm/internal/vllm/syntax"
	"github.com/otelcol-vllm/otelcol-vllm/internal/vllm/tracker"
	"github.com/otelcol-vllm/otelcol-vllm/internal/vllm/trust"
)

// stream carries one writer's lines through the stages.
type stream struct {
	source *Source
	engine *Engine
	// name is the one that a wrapper gives the writer, or empty.
	name  string
	stage stage
	early []earlyRecord
	// peeked counts the records that were taken from the unfinished line of stdout and of stderr.
	peeked [2]int

	guard   trust.Guard
	reader  record.Reader
	repeats record.Repeats
	clock   clock
	blocks  record.Assembler
	server  *tracker.Server
	emitter *emit.Emitter
	relay   *relay
	// origin and text are scratch space for the record in hand.
	origin tracker.Origin
	text   tracker.Text
}

func (st *stream) peekedOf(line *envelope.Line) *int {
	if line.Stderr {
		return &st.peeked[1]
	}
	return &st.peeked[0]
}

func (st *stream) line(line *envelope.Line) {
	switch st.guard.Inspect(line) {
	case trust.Pass:
		st.readRecords(line)
	case trust.PassHeld:
		current := line.Clone()
		st.releaseHeld()
		st.line(&current)
	}
}

func (st *stream) releaseHeld() {
	for _, line := range st.guard.Release() {
		st.line(&line)
	}
}

func (st *stream) readRecords(line *envelope.Line) {
	peeked := st.peekedOf(line)
	taken := *peeked
	*peeked = 0
	rec := &st.engine.record
	if taken == 0 && st.reader.Usual(line, rec) && st.engine.parser.ParseUsual(rec.Text, line.Framed, &st.engine.message) {
		st.record(rec, line.Stamp)
		return
	}
	st.reader.Reset(line)
	for n := 1; st.reader.More(); n++ {
		st.reader.Next(rec)
		if n <= taken {
			continue
		}
		unclosed := st.parse(rec).Unclosed
		st.record(rec, line.Stamp)
		if unclosed != 0 && !line.Cut && rec.Format != record.JSON {
			st.guard.OpenPrompt(unclosed, rec.Text, line.Stderr, st.server.Now)
		}
	}
}

// peek takes the records of an unfinished line, and its last one only if more text could not change it.
func (st *stream) peek(line *envelope.Line) {
	if st.guard.InPrompt() {
		return
	}
	peeked := st.peekedOf(line)
	rec := &st.engine.record
	st.reader.Reset(line)
	for n := 1; st.reader.More(); n++ {
		st.reader.Next(rec)
		if n <= *peeked {
			continue
		}
		m := st.parse(rec)
		if st.reader.More() || st.isComplete(rec, m, line) {
			*peeked = n
			st.record(rec, line.Stamp)
		}
	}
}

// isComplete reports whether the last record of an unfinished line can be taken as it is.
// An error is not worth waiting for: the process that printed it may be gone.
func (st *stream) isComplete(rec *record.Record, m *syntax.Message, line *envelope.Line) bool {
	switch {
	case rec.Format == record.JSON:
		return line.Text.TrimEnd().HasSuffix("}")
	case m.Whole:
		return true
	case rec.Format == record.Bare:
		return st.blocks.Awaits(rec)
	}
	return rec.Level >= record.Error && len(rec.Text) > 0
}

func (st *stream) parse(rec *record.Record) *syntax.Message {
	m := &st.engine.message
	st.engine.parser.Parse(rec.Text, rec.Level >= record.Warning, m)
	return m
}

// record handles a record whose message has been parsed. The stamp is its wrapper's.
func (st *stream) record(rec *record.Record, wrapper stamp.Stamp) {
	if rec.TooDeep {
		st.engine.skipped(limit.JSONDepth)
	}
	if st.stage != started && !st.admit(rec, wrapper) {
		return
	}
	printed := st.stampOf(rec, wrapper)
	var own time.Time
	st.origin.Doubt = 0
	if printed.Valid() && !printed.Zoned && isSlurms(rec) {
		own, st.origin.Doubt = st.resolveSlurms(printed)
	} else {
		own = st.resolve(printed)
	}
	// Only the kubelet writes a pod's files, and it pastes nothing twice.
	if st.source.identity.PodUID == "" && st.repeats.Seen(rec, own, syntax.Dialect{}) {
		return
	}
	if st.engine.observer != nil {
		st.observeRecord(rec)
	}
	o := st.place(rec, own, printed)
	st.emitter.Live = st.source.reading.Live
	m := &st.engine.message
	claimed := m.Kind
	if syntax.EndsProcess(rec) {
		st.blocks.EndUnlogged(st)
	}
	fit := st.blocks.Add(rec, o.At, st)
	if fit == record.Alone && st.guard.Continues(rec, m) {
		fit = record.Inside
	}
	if fit != record.Alone || st.guard.IsForeign(rec, m) {
		m.Kind = syntax.Other
	}
	if m.Kind == syntax.Version {
		st.blocks.Flush(st)
	} else if m.Kind == syntax.Fatal || m.Kind.IsLifecycle() {
		st.blocks.Conclude(st)
	}
	st.server.Handle(m, o)
	if !claimed.IsFrequent() && len(rec.Text) > 0 {
		st.text = tracker.Text{Record: rec, Kind: m.Kind, Alone: fit == record.Alone}
		st.server.Observe(&st.text, o)
	}
	st.emitter.Passed(own)
	switch {
	case fit == record.Inside, rec.IsBlank():
	case rec.Level >= record.Warning || rec.Traceback != nil:
		st.blocks.Begin(rec, o.At, st.guard.IsPrivate(claimed, fit), st)
	default:
		st.emitter.Record(kindOf(m.Kind))
		if st.engine.forward.Known {
			st.forwardRecord(rec, m, o.Stamp)
		}
	}
}

func kindOf(kind syntax.Kind) emit.RecordKind {
	switch {
	case kind == syntax.Stats:
		return emit.StatsRecord
	case kind == syntax.Access:
		return emit.AccessRecord
	case kind.IsRequest(), kind == syntax.Called:
		return emit.RequestRecord
	case kind.IsLifecycle():
		return emit.LifecycleRecord
	case kind == syntax.Fatal:
		return emit.ErrorRecord
	case kind == syntax.Unparsed:
		return emit.UnparsedRecord
	}
	return emit.OtherRecord
}

// Block takes a warning, an error or a traceback once all its lines are in.
func (st *stream) Block(b *record.Block) {
	if len(b.Chain) > 0 || b.Level >= record.Error {
		st.emitter.Record(emit.ErrorRecord)
	} else {
		st.emitter.Record(emit.OtherRecord)
	}
	if st.engine.observer != nil {
		st.observeBlock(b)
	} else {
		st.forwardBlock(b)
	}
	if len(b.Chain) > 0 {
		st.server.Traceback(b)
		st.server.ObserveBlock(b)
	}
}

// Skipped passes on a limit that a block ran into.
func (st *stream) Skipped(reason limit.Reason) { st.engine.skipped(reason) }

// Owns reports whether a block's first record is the server's own.
func (*stream) Owns(rec *record.Record) bool { return trust.IsOwn(rec) }

func (st *stream) idle(now time.Time) {
	if st.stage == proven {
		st.start(st.source.reading.Written)
	}
	if st.stage != started {
		return
	}
	if st.guard.Overdue(st.clock.at(now)) {
		st.releaseHeld()
	}
	at := st.clock.at(now)
	st.blocks.Expire(at, st)
	st.server.Settle(at)
	if !st.engine.emit.LogTime {
		st.server.Advance(at)
	}
	st.emitter.Sync()
}

func (st *stream) drain() {
	for st.guard.InPrompt() {
		st.releaseHeld()
	}
	if st.stage == proven {
		st.start(st.source.reading.Written)
	}
	st.blocks.Flush(st)
}
