package export

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"

	"github.com/otelcol-vllm/otelcol-vllm/internal/text/jsonscan"
)

var (
	jsonStart = regexp.MustCompile(`^\s*(\{\s*"|\[\s*[\[{])`)
	// exportKey is a key that neither vLLM's own JSON records nor Docker's or the journal's have.
	exportKey = regexp.MustCompile(`"(textPayload|jsonPayload|logName|logStreamName|ingestionTime|@message|resultType)"\s*:` +
		`|"(events|logEvents)"\s*:\s*\[|"field"\s*:\s*"@|"line"\s*:\s*"[^"\d]`)
)

// listKeys lead from the top of a document to its entries.
var listKeys = []string{"events", "logEvents", "entries", "results", "data", "result"}

func detectJSON(head []byte) Format {
	head = plainSpaces(head)
	for isRemark(head) {
		_, head, _ = bytes.Cut(head, []byte("\n"))
	}
	if !jsonStart.Match(head) {
		return nil
	}
	first, _, _ := bytes.Cut(bytes.TrimSpace(head), []byte("\n"))
	var fields map[string]json.RawMessage
	isWhole := json.Unmarshal(first, &fields) == nil
	hasList := slices.ContainsFunc(listKeys, func(key string) bool { return isNested(fields[key]) })
	switch {
	case isWhole && isShipped(fields) && hasShipperKey(fields):
		return readJSONLines
	case isWhole && !exportKey.Match(first):
		return nil
	case isWhole && !hasList:
		return readJSONLines
	case exportKey.Match(head):
		return readDocuments
	}
	return nil
}

func isNested(value []byte) bool {
	return bytes.HasPrefix(value, []byte("{")) || bytes.HasPrefix(value, []byte("["))
}

func readJSONLines(r *bufio.Reader, c *collector) error {
	return eachLine(r, func(line []byte, number int) {
		line = bytes.TrimSpace(line)
		if len(line) > 0 && !isRemark(line) {
			c.addJSON(line, number)
		}
	})
}

// document is JSON that is read an entry at a time.
type document struct {
	*json.Decoder
	lines     *lineCounter
	collector *collector
}

func newDocument(r io.Reader, firstLine int, c *collector) *document {
	lines := &lineCounter{reader: r, line: firstLine}
	return &document{Decoder: json.NewDecoder(lines), lines: lines, collector: c}
}

func readDocuments(r *bufio.Reader, c *collector) error {
	d := newDocument(&remarkRemover{reader: r}, 1, c)
	for d.More() {
		err := d.walk()
		if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
			return errors.New("the JSON is cut short; the entries before the cut were read")
		}
		if err != nil {
			return fmt.Errorf("the JSON is damaged after line %d, and was read only up to there", d.line())
		}
	}
	return nil
}

func (d *document) line() int { return d.lines.lineAt(d.InputOffset()) }

// next returns the next value, and the line on which it begins.
func (d *document) next() (value json.RawMessage, line int, err error) {
	if err := d.Decode(&value); err != nil {
		return nil, 0, err
	}
	return value, d.lines.lineAt(d.InputOffset() - int64(len(value))), nil
}

// walk reads a list of entries, or an object that holds one or is one.
func (d *document) walk() error {
	token, err := d.Token()
	switch token {
	case json.Delim('['):
		return d.each(d.collector.addJSON)
	case json.Delim('{'):
		return d.walkObject()
	}
	return err
}

// each yields the items of a list that has been opened, and closes it.
func (d *document) each(yield func(item []byte, line int)) error {
	for d.More() {
		item, line, err := d.next()
		if err != nil {
			return err
		}
		yield(item, line)
	}
	_, err := d.Token()
	return err
}

func (d *document) walkObject() error {
	line := d.line()
	r := row{}
	for d.More() {
		token, err := d.Token()
		if err != nil {
			return err
		}
		key, _ := token.(string)
		if slices.Contains(listKeys, key) {
			d.collector.oldestFirst = key == "events" || key == "logEvents"
			err = d.walk()
		} else {
			var value json.RawMessage
			value, _, err = d.next()
			r.put(columnName(key), value)
		}
		if err != nil {
			return err
		}
	}
	d.collector.addRow(r, line)
	_, err := d.Token()
	return err
}

// addJSON adds an item that begins on a line: an entry, a row of Logs Insights, or a stream of Loki's.
func (c *collector) addJSON(item []byte, line int) {
	fields, err := fieldsOf(item)
	if err != nil {
		c.badRows.add(line)
		return
	}
	if values, isStream := fields["values"]; isStream {
		c.addStream(fields["stream"], values, line+linesBefore(item, values))
		return
	}
	r := row{}
	below := 0
	for key, value := range fields {
		name := columnName(key)
		r.put(name, value)
		if name == "jsonpayload" || slices.Contains(textColumns, name) {
			below = max(below, linesBefore(item, value))
		}
	}
	c.addRow(r, line+below)
}

// fieldsOf also takes the list of {"field": ..., "value": ...} that Logs Insights gives for a row.
func fieldsOf(item []byte) (map[string]json.RawMessage, error) {
	fields := map[string]json.RawMessage{}
	if !bytes.HasPrefix(item, []byte("[")) {
		return fields, json.Unmarshal(item, &fields)
	}
	var cells []struct {
		Field string
		Value json.RawMessage
	}
	err := json.Unmarshal(item, &cells)
	for _, cell := range cells {
		fields[cell.Field] = cell.Value
	}
	return fields, err
}

func linesBefore(text, part []byte) int {
	before, _, _ := bytes.Cut(text, part)
	return bytes.Count(before, []byte("\n"))
}

// addStream adds Loki's pairs of a time and a line.
func (c *collector) addStream(labels, values []byte, line int) {
	d := newDocument(bytes.NewReader(values), line, c)
	_, _ = d.Token() // it is valid JSON
	_ = d.each(func(item []byte, line int) {
		var pair []json.RawMessage
		if json.Unmarshal(item, &pair) != nil || len(pair) < 2 {
			c.badRows.add(line)
			return
		}
		r := row{"labels": string(labels)}
		r.put("timestamp", pair[0])
		r.put("line", pair[1])
		c.addRow(r, line+linesBefore(item, pair[1]))
	})
}

// put stores a value as text. The fields of an object are also stored, behind its name.
func (r row) put(name string, value json.RawMessage) {
	switch {
	case bytes.HasPrefix(value, []byte(`"`)):
		r[name] = string(jsonscan.Unescape(bytes.Clone(value[1 : len(value)-1])))
	case bytes.HasPrefix(value, []byte("{")):
		r.putObject(name, value)
	case string(value) != "null":
		r[name] = string(value)
	}
}

func (r row) putObject(name string, object json.RawMessage) {
	const longestName = 64 // which bounds the depth
	var fields map[string]json.RawMessage
	if len(name) > longestName || json.Unmarshal(object, &fields) != nil {
		return
	}
	for key, field := range fields {
		r.put(name+cmp.Or(columnName(key), "_"), field)
	}
	var compact bytes.Buffer
	_ = json.Compact(&compact, object) // it is valid
	r[name] = compact.String()
	// The service has parsed a record of a server that logs JSON. The engine reads it whole.
	isRecord := fields["levelname"] != nil || fields["level"] != nil
	if name == "jsonpayload" && isRecord {
		r["textpayload"] = r[name]
	}
}
