package stream

import (
	"cmp"
	"strings"
	"time"

	"github.com/cespare/xxhash/v2"

	"github.com/otelcol-vllm/otelcol-vllm/internal/limit"
	"github.com/otelcol-vllm/otelcol-vllm/internal/logline/record"
	"github.com/otelcol-vllm/otelcol-vllm/internal/vllm/syntax"
	"github.com/otelcol-vllm/otelcol-vllm/internal/vllm/tracker"
	"github.com/otelcol-vllm/otelcol-vllm/internal/vllm/trust"
)

// logRecord tells of a record below warning level, for `forward`.
func (st *Stream) logRecord(rec *record.Record, m *syntax.Message, at time.Time) {
	header := rec.Header
	if m.Kind == syntax.Fatal {
		header.Level = record.Error
	}
	if header.Level < st.shared.Emit.Forward.Value || !trust.MayForward(rec, m) {
		return
	}
	st.Server.Log(tracker.Process{Name: rec.Process.Copy(limit.NameBytes), PID: rec.PID}, rec.Position, at, &tracker.Logged{
		Header:  header,
		File:    rec.File.Copy(limit.NameBytes),
		Wording: func() uint64 { return WordingKey(string(rec.Text)) },
		Body:    func() string { return trust.RecordBody(rec, m, &st.Server.Redaction) },
	})
}

// logBlock tells of a warning, an error or a traceback as one record.
func (st *Stream) logBlock(b *record.Block) {
	hasTraceback := len(b.Chain) > 0
	if !b.Own && !hasTraceback {
		return
	}
	logged := &tracker.Logged{
		Header:  b.Header,
		File:    b.File,
		Wording: func() uint64 { return WordingKey(b.Lead) + uint64(b.Line)<<8 + uint64(b.Level) },
		Body:    func() string { return trust.BlockBody(b, &st.Server.Redaction) },
	}
	if hasTraceback {
		logged.Level = cmp.Or(b.Level, record.Error)
		logged.Traceback = func() *tracker.Cause { return st.Server.Errors.Stack(b) }
	}
	st.Server.Log(tracker.Process{Name: b.Process, PID: b.PID}, b.Position, b.Time, logged)
}

// WordingKey is the same for texts that differ only in the words that hold a digit, such as figures, ranks and ids.
func WordingKey(text string) uint64 {
	var wording xxhash.Digest
	wording.Reset()
	for word := range strings.FieldsSeq(text) {
		if !strings.ContainsAny(word, "0123456789") {
			_, _ = wording.WriteString(word) // a hash takes anything
		}
	}
	return wording.Sum64()
}
