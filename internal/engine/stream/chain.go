package stream

import (
	"github.com/otelcol-vllm/otelcol-vllm/internal/logline/record"
	"github.com/otelcol-vllm/otelcol-vllm/internal/logline/stamp"
)

// openChain holds the traceback that an unknown writer is printing. A chain of exceptions has the
// root cause first, and may reach a frame of vLLM only in a later link. It is never saved.
type openChain struct {
	records []earlyRecord
	// linked is set once a link has ended, and awaitsLink until the next one begins.
	linked, awaitsLink bool
}

func (c *openChain) add(rec *record.Record, wrapper stamp.Stamp) {
	begins := rec.BeginsTraceback()
	if rec.Format != record.Bare || len(c.records) >= mostEarly/2 || (begins && !c.awaitsLink) {
		*c = openChain{}
	}
	if rec.Format != record.Bare || len(rec.Text) > mostEarlyBytes || (c.records == nil && !begins) {
		return
	}
	c.records = append(c.records, earlyRecord{rec.Clone(), wrapper})
	if !rec.IsBlank() {
		c.awaitsLink = rec.LinksTracebacks()
		c.linked = c.linked || c.awaitsLink
	}
}

// take returns the earlier links, if the record that proved the writer is part of a later one.
func (c *openChain) take(rec *record.Record) []earlyRecord {
	held := *c
	*c = openChain{}
	if !held.linked || !record.IsFrame(rec.Text) {
		return nil
	}
	return held.records
}
