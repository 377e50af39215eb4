package vllmconnector

import (
	"bytes"
	"cmp"
	"slices"
	"strings"
	"time"

	"go.opentelemetry.io/collector/pdata/pcommon"
	"go.opentelemetry.io/collector/pdata/plog"

	"github.com/otelcol-vllm/otelcol-vllm/internal/engine"
	"github.com/otelcol-vllm/otelcol-vllm/internal/files/tail"
	"github.com/otelcol-vllm/otelcol-vllm/internal/limit"
	"github.com/otelcol-vllm/otelcol-vllm/internal/logline/envelope"
	"github.com/otelcol-vllm/otelcol-vllm/internal/logline/stamp"
)

// origin is what a record says about its writer. Several receivers put that there, and leave the resource empty.
type origin struct {
	Path, Host, Unit string
}

func originOf(record plog.LogRecord) origin {
	attrs := record.Attributes()
	from := origin{
		Path: cmp.Or(str(attrs, "log.file.path"), str(attrs, "log.file.name")),
		Host: str(attrs, "hostname"),
		Unit: cmp.Or(str(attrs, "container_name"), str(attrs, "fluent.tag"), str(attrs, "appname")),
	}
	if body := record.Body(); body.Type() == pcommon.ValueTypeMap {
		from.Host = cmp.Or(from.Host, str(body.Map(), "_HOSTNAME"))
		from.Unit = cmp.Or(from.Unit, journalWriter(body.Map()))
	}
	return from
}

// withoutRotation returns the origin that all of a log's files have in common.
func (o origin) withoutRotation() origin {
	if o.Path != "" {
		id, _ := tail.Identify(o.Path)
		o.Path = id.Path()
	}
	return o
}

// String names the writer across rotations.
func (o origin) String() string {
	return join(":", o.Host, o.withoutRotation().Path, o.Unit)
}

func str(attrs pcommon.Map, key string) string {
	if value, ok := attrs.Get(key); ok {
		return value.AsString()
	}
	return ""
}

func join(separator string, parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), separator)
}

// entry is what the engine needs of a record.
type entry struct {
	// text holds several lines if a shipper has joined a traceback.
	text []byte
	// at is the record's timestamp, or zero.
	at time.Time
	// stream is stdout or stderr if a container runtime recorded the line.
	stream string
	// journal is set for an entry of the journal, and wrapped if its message is to be read as a plain line.
	journal journalFields
	wrapped bool
	reading engine.Reading
}

// read fills the entry from a record, and reuses its memory.
func (e *entry) read(record plog.LogRecord) {
	e.text = appendText(e.text[:0], record.Body())
	if bytes.IndexByte(e.text, 0) >= 0 { // copytruncate leaves a hole of NULs before a line
		e.text = bytes.ReplaceAll(e.text, []byte{0}, nil)
	}
	e.stream = str(record.Attributes(), "log.iostream")
	e.journal = journalFieldsOf(record)
	e.wrapped = false
	e.at = time.Time{}
	if record.Timestamp() != 0 {
		e.at = record.Timestamp().AsTime()
	}
}

// appendText finds the line in a body. The journald and Fluent Forward receivers can deliver maps.
func appendText(text []byte, body pcommon.Value) []byte {
	switch body.Type() {
	case pcommon.ValueTypeBytes:
		return append(text, body.Bytes().AsRaw()...)
	case pcommon.ValueTypeMap:
		for _, key := range []string{messageField, "log"} {
			if line, ok := body.Map().Get(key); ok {
				return appendText(text, line)
			}
		}
	case pcommon.ValueTypeSlice: // the journal gives a message with colour codes as a list of bytes
		for _, value := range body.Slice().All() {
			text = append(text, byte(value.Int()+int64(value.Double())))
		}
		return text
	}
	return append(text, body.AsString()...) // any other map is a JSON record that was parsed upstream
}

// feed gives each of the entry's lines to a source, and returns how many were too long.
func (e *entry) feed(to *engine.Source) (cut int) {
	for text := range bytes.SplitSeq(bytes.TrimSuffix(e.text, []byte("\n")), []byte("\n")) {
		line := envelope.Line{Text: text, Stamp: stamp.Of(e.at), Stderr: e.stream == "stderr", Framed: e.stream != ""}
		if len(text) > limit.DefaultLineBytes {
			line.Text = text[:limit.DefaultLineBytes]
			line.Cut = true
			cut++
		}
		if e.wrapped {
			line.Labels = &envelope.Labels{Unit: []byte(e.journal[unitField])}
		} else if e.journal != nil && !to.Ignores(line.Text) {
			line.Text = e.journal.line(line.Text)
		}
		to.Line(&line)
	}
	return cut
}
