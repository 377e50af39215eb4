package stream

import (
	"time"

	"github.com/otelcol-vllm/otelcol-vllm/internal/identity"
	"github.com/otelcol-vllm/otelcol-vllm/internal/limit"
	"github.com/otelcol-vllm/otelcol-vllm/internal/logline/envelope"
	"github.com/otelcol-vllm/otelcol-vllm/internal/logline/record"
	"github.com/otelcol-vllm/otelcol-vllm/internal/logline/stamp"
	"github.com/otelcol-vllm/otelcol-vllm/internal/otlp/emit"
	"github.com/otelcol-vllm/otelcol-vllm/internal/vllm/syntax"
	"github.com/otelcol-vllm/otelcol-vllm/internal/vllm/tracker"
	"github.com/otelcol-vllm/otelcol-vllm/internal/vllm/trust"
)

// Stream carries one server's lines through the stages.
type Stream struct {
	Stage Stage
	Early []earlyRecord `json:",omitzero"`
	Chain openChain     `json:",omitzero"`
	// Peeked counts the records that were taken from the unfinished line of stdout and of stderr.
	Peeked [2]int `json:",omitzero"`

	Guard   trust.Guard      `json:",omitzero"`
	Reader  record.Reader    `json:",omitzero"`
	Repeats record.Repeats   `json:",omitzero"`
	Clock   clock            `json:",omitzero"`
	Blocks  record.Assembler `json:",omitzero"`
	Server  tracker.Server
	Totals  emit.Totals `json:",omitzero"`

	Emitter *emit.Emitter `json:"-"`
	sink    Sink
	log     *Log
	shared  *Shared
	// origin and text are scratch space for the record in hand.
	origin tracker.Origin
	text   tracker.Text
}

// Attach makes a stream ready for lines. It may be new, or hold saved state.
func (st *Stream) Attach(log *Log, host *identity.Identity) {
	st.log = log
	st.shared = log.Shared
	st.Reader.Dialect = syntax.Dialect{}
	st.Server.Context = tracker.Context{Host: host, Dating: &log.Dating, Muted: log.Stale && !st.shared.Emit.LogTime}
	st.Emitter = emit.New(&st.shared.Emit, &st.Server, &st.Totals)
	st.sink = st.shared.NewSink(&st.Server, st.Emitter)
	st.Server.Attach(&st.shared.Tracker, st.sink)
	if st.IsServer() {
		st.shared.Servers.Add(1)
	}
}

// IsServer reports whether the stream is known to be vLLM's, and gives its records to the tracker.
func (st *Stream) IsServer() bool { return st.Stage == started }

// IsUnknown reports whether the stream has printed nothing that only vLLM prints.
func (st *Stream) IsUnknown() bool { return st.Stage == unknown }

func (st *Stream) peekedOf(line *envelope.Line) *int {
	if line.Stderr {
		return &st.Peeked[1]
	}
	return &st.Peeked[0]
}

// Line takes a line without its wrapper.
func (st *Stream) Line(line *envelope.Line) {
	switch st.Guard.Inspect(line) {
	case trust.Pass:
		st.readRecords(line)
	case trust.PassHeld:
		current := line.Clone()
		st.releaseHeld()
		st.Line(&current)
	}
}

func (st *Stream) releaseHeld() {
	for _, line := range st.Guard.Release() {
		st.Line(&line)
	}
}

func (st *Stream) readRecords(line *envelope.Line) {
	peeked := st.peekedOf(line)
	taken := *peeked
	*peeked = 0
	rec := &st.shared.record
	if taken == 0 && st.Reader.Usual(line, rec) && st.shared.Parser.ParseUsual(rec.Text, line.Framed, &st.shared.message) {
		st.record(rec, &line.Stamp)
		return
	}
	st.Reader.Reset(line)
	for n := 1; st.Reader.More(); n++ {
		st.Reader.Next(rec)
		if n <= taken {
			continue
		}
		unclosed := st.parse(rec).Unclosed
		st.record(rec, &line.Stamp)
		if unclosed != 0 && !line.Cut && rec.Format != record.JSON {
			st.Guard.OpenPrompt(unclosed, rec.Text, line.Stderr, st.Server.Now)
		}
	}
}

// Peek takes the records of an unfinished line, and its last one only if more text could not change it.
func (st *Stream) Peek(line *envelope.Line) {
	if st.Guard.InPrompt() {
		return
	}
	peeked := st.peekedOf(line)
	rec := &st.shared.record
	st.Reader.Reset(line)
	for n := 1; st.Reader.More(); n++ {
		st.Reader.Next(rec)
		if n <= *peeked {
			continue
		}
		m := st.parse(rec)
		if st.Reader.More() || st.isComplete(rec, m, line) {
			*peeked = n
			st.record(rec, &line.Stamp)
		}
	}
}

// isComplete reports whether the last record of an unfinished line can be taken as it is.
// An error is not worth waiting for: the process that printed it may be gone.
func (st *Stream) isComplete(rec *record.Record, m *syntax.Message, line *envelope.Line) bool {
	switch {
	case rec.Format == record.JSON:
		return line.Text.TrimEnd().HasSuffix("}")
	case m.Whole:
		return true
	case rec.Format == record.Bare:
		return st.Blocks.Awaits(rec)
	}
	return rec.Level >= record.Error && len(rec.Text) > 0
}

func (st *Stream) parse(rec *record.Record) *syntax.Message {
	m := &st.shared.message
	st.shared.Parser.Parse(rec.Text, rec.Level >= record.Warning, m)
	return m
}

// record handles a record whose message has been parsed. The stamp is its wrapper's.
func (st *Stream) record(rec *record.Record, wrapper *stamp.Stamp) {
	if rec.TooDeep {
		st.Skipped(limit.JSONDepth)
	}
	if st.Stage != started && !st.admit(rec, *wrapper) {
		return
	}
	printed := st.stampOf(rec, wrapper)
	var own time.Time
	st.origin.Doubt = 0
	if printed.Valid() && !printed.Zoned && isSlurms(rec) {
		own, st.origin.Doubt = st.resolveSlurms(*printed)
	} else {
		own = st.resolve(printed)
	}
	// Only the kubelet writes a pod's files, and it pastes nothing twice.
	if st.Server.Host.PodUID == "" && st.Repeats.Seen(rec, own, syntax.Dialect{}) {
		return
	}
	if st.shared.KeepsPositions {
		st.Blocks.Mark(st.Server.Position)
		st.Server.Position = rec.Position
	}
	o := st.place(rec, own, printed)
	st.Server.Live = st.log.Reading.Live
	m := &st.shared.message
	claimed := m.Kind
	if syntax.EndsProcess(rec) {
		st.Blocks.EndUnlogged(st)
	}
	fit := st.Blocks.Add(rec, o.At, st)
	if fit == record.Alone && st.Guard.Continues(rec, m) {
		fit = record.Inside
	}
	if fit != record.Alone || st.Guard.IsForeign(rec, m) {
		m.Kind = syntax.Other
	}
	if m.Kind == syntax.Version {
		st.Blocks.Flush(st)
	} else if m.Kind == syntax.Fatal || m.Kind.IsLifecycle() {
		st.Blocks.Conclude(st)
	}
	st.Server.Handle(m, o)
	if !claimed.IsFrequent() && len(rec.Text) > 0 {
		st.text = tracker.Text{Record: rec, Kind: m.Kind, Alone: fit == record.Alone}
		st.Server.Observe(&st.text, o)
	}
	st.sink.Passed(own)
	switch {
	case fit == record.Inside, rec.IsBlank():
	case rec.Level >= record.Warning || rec.Traceback != nil:
		st.Blocks.Begin(rec, o.At, st.Guard.IsPrivate(claimed, fit), st)
	default:
		st.sink.Record(kindOf(m.Kind))
		if st.shared.Emit.Forward.Known {
			st.logRecord(rec, m, o.Stamp)
		}
	}
}

func kindOf(kind syntax.Kind) tracker.RecordKind {
	switch {
	case kind == syntax.Stats:
		return tracker.StatsRecord
	case kind == syntax.Access:
		return tracker.AccessRecord
	case kind.IsRequest(), kind == syntax.Called:
		return tracker.RequestRecord
	case kind.IsLifecycle():
		return tracker.LifecycleRecord
	case kind == syntax.Fatal:
		return tracker.ErrorRecord
	case kind == syntax.Unparsed:
		return tracker.UnparsedRecord
	}
	return tracker.OtherRecord
}

// Block takes a warning, an error or a traceback once all its lines are in.
func (st *Stream) Block(b *record.Block) {
	if len(b.Chain) > 0 || b.Level >= record.Error {
		st.sink.Record(tracker.ErrorRecord)
	} else {
		st.sink.Record(tracker.OtherRecord)
	}
	st.logBlock(b)
	if len(b.Chain) > 0 {
		st.Server.Traceback(b)
	}
}

// Skipped passes on a limit that a block ran into.
func (st *Stream) Skipped(reason limit.Reason) { st.shared.Emit.Skipped(reason) }

// Owns reports whether a block's first record is the server's own.
func (*Stream) Owns(rec *record.Record) bool { return trust.IsOwn(rec) }

// Idle lets time pass.
func (st *Stream) Idle(now time.Time) {
	if st.Stage == proven {
		st.start(st.log.Reading.Written)
	}
	if st.Stage != started {
		return
	}
	if st.Guard.Overdue(st.Clock.At(now)) {
		st.releaseHeld()
	}
	at := st.Clock.At(now)
	st.Blocks.Expire(at, st)
	st.Server.Settle(at)
	if !st.shared.Emit.LogTime {
		st.Server.Advance(at)
	}
	st.Emitter.Sync()
}

// Drain converts what was held back for lines that will not come.
func (st *Stream) Drain() {
	for st.Guard.InPrompt() {
		st.releaseHeld()
	}
	if st.Stage == proven {
		st.start(st.log.Reading.Written)
	}
	st.Blocks.Flush(st)
}
