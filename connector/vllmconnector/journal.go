package vllmconnector

import (
	"cmp"
	"encoding/json"
	"strconv"
	"time"

	"go.opentelemetry.io/collector/pdata/pcommon"
	"go.opentelemetry.io/collector/pdata/plog"

	"github.com/otelcol-vllm/otelcol-vllm/internal/logline/envelope"
	"github.com/otelcol-vllm/otelcol-vllm/internal/vllm/trust"
)

// The journald receiver gives each entry as a map of its fields. The engine is given the line that `journalctl -o json`
// prints for it, so it finds the same pieces, containers and words of systemd as in the receiver.

const (
	messageField = "MESSAGE"
	timeField    = "__REALTIME_TIMESTAMP"
	unitField    = "_SYSTEMD_UNIT"
)

// journalFields are those of an entry, but for its message.
type journalFields map[string]string

// journal is what a writer's entries have shown.
type journal struct {
	// Unit is the system's unit that wrote them.
	Unit string
	// Wrapped is set if the messages have a wrapper of their own, as from `docker compose up` in a unit.
	// They are then read as plain lines, because the engine looks for no wrapper inside an entry.
	Wrapped bool
}

// journalWriter names an entry's writer. It is empty for any other map.
func journalWriter(fields pcommon.Map) string {
	return cmp.Or(str(fields, "CONTAINER_NAME"), str(fields, unitField), str(fields, "SYSLOG_IDENTIFIER"))
}

// journalFieldsOf returns nil if the record is no entry of the journal.
func journalFieldsOf(record plog.LogRecord) journalFields {
	if record.Body().Type() != pcommon.ValueTypeMap {
		return nil
	}
	body := record.Body().Map()
	if _, ok := body.Get(messageField); !ok || journalWriter(body) == "" {
		return nil
	}
	fields := journalFields{timeField: ""}
	for name, value := range body.All() {
		if name != messageField {
			fields[name] = value.AsString()
		}
	}
	if at := record.Timestamp(); at != 0 {
		fields[timeField] = strconv.FormatInt(at.AsTime().UnixMicro(), 10)
	}
	return fields
}

func (f journalFields) line(message []byte) []byte {
	f[messageField] = string(message)
	line, _ := json.Marshal(f) // strings always marshal
	return line
}

// subject returns the system's unit whose writers an entry of systemd's own may be about. It is empty for any other entry.
func (f journalFields) subject() string {
	unit := f[unitField]
	switch {
	case f["_SYSTEMD_USER_UNIT"] == envelope.ManagerUnit:
		return unit
	case unit == envelope.ManagerUnit, unit == "" && f["_PID"] == "1":
		return f["UNIT"]
	}
	return ""
}

// noteJournal comes before each of a writer's own entries.
func (ws *writers) noteJournal(w *writer, e *entry) {
	seen := journal{Unit: e.journal[unitField], Wrapped: w.Journal.Wrapped}
	if !w.isServer() && !seen.Wrapped {
		seen.Wrapped = ws.hasLinePrefix || isWrappedVLLM(e.text)
	}
	if seen != w.Journal || !w.FromJournal {
		w.Journal = seen
		w.FromJournal = true
		w.State.SetIdentity(w.identity())
	}
	e.wrapped = seen.Wrapped
}

func isWrappedVLLM(message []byte) bool {
	if !trust.MayHoldVLLM(message) {
		return false
	}
	var decoder envelope.Decoder
	line := envelope.Line{Text: message}
	return decoder.Peek(&envelope.Options{MaxBytes: len(message)}, &line) && len(line.Server) > 0
}

// tellUnit gives an entry of systemd's to the servers that the unit runs on that host.
func (ws *writers) tellUnit(unit string, resource pcommon.Map, from origin, e *entry, now time.Time) {
	for _, w := range ws.list {
		if w.Journal.Unit != unit || !w.isServer() {
			continue
		}
		from.Unit = w.Origin.Unit
		if sameWriter(describe(resource, from), w.description) {
			w.hear(e, now)
			ws.convert(w, e)
		}
	}
}
