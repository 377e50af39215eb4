package stream

import (
	"slices"

	"github.com/otelcol-vllm/otelcol-vllm/internal/logline/record"
	"github.com/otelcol-vllm/otelcol-vllm/internal/logline/stamp"
)

// openChain holds the traceback that an unknown writer is printing. A chain of exceptions has the
// root cause first, and may reach a frame of vLLM only in a later link or frame.
type openChain struct {
	// Frames are the lines of the link that has yet to name its exception.
	Frames []earlyRecord
	// links are the lines before those. They can hold another program's data, and so are never saved.
	links []earlyRecord
	// awaitsLink is set from the end of a link until the next one begins.
	awaitsLink bool
}

// IsZero is for encoding/json.
func (c *openChain) IsZero() bool { return len(c.Frames) == 0 }

func (c *openChain) add(rec *record.Record, wrapper stamp.Stamp) {
	begins := rec.BeginsTraceback()
	held := len(c.links) + len(c.Frames)
	if rec.Format != record.Bare || held >= mostEarly/2 || (begins && !c.awaitsLink) {
		*c = openChain{}
		held = 0
	}
	if rec.Format != record.Bare || len(rec.Text) > mostEarlyBytes || (held == 0 && !begins) {
		return
	}
	isFraming := begins || (len(c.Frames) > 0 && record.IsIndented(rec.Text))
	c.Frames = append(c.Frames, earlyRecord{rec.Clone(), wrapper})
	if !isFraming {
		c.links = append(c.links, c.Frames...)
		c.Frames = nil
	}
	if !rec.IsBlank() {
		c.awaitsLink = rec.LinksTracebacks()
	}
}

// take returns the traceback so far, if the record that proved the writer is one of its frames.
func (c *openChain) take(rec *record.Record) []earlyRecord {
	held := *c
	*c = openChain{}
	if !record.IsFrame(rec.Text) || len(held.Frames) == 0 {
		return nil
	}
	return slices.Concat(held.links, held.Frames)
}
