package export

import (
	"bufio"
	"bytes"
	"encoding/json"
	"regexp"
	"slices"
)

// FireLens, Fluent Bit and Fluentd ship a line as the `log` of a JSON record, whose keys come in any order.

// shipperKeys tell such a record from a line of Docker's own file, which the engine reads.
var shipperKeys = []string{"container_id", "container_name", "ecs_cluster", "ecs_task_arn", "kubernetes"}

func hasShipperKey(fields map[string]json.RawMessage) bool {
	return slices.ContainsFunc(shipperKeys, func(key string) bool { return fields[key] != nil })
}

// isShipped is false for a record of a server that logs JSON.
func isShipped(fields map[string]json.RawMessage) bool {
	return bytes.HasPrefix(fields["log"], []byte(`"`)) && fields["message"] == nil
}

// shippedRecord returns nil for any other text.
func shippedRecord(text []byte) map[string]json.RawMessage {
	if !bytes.HasPrefix(text, []byte("{")) || !bytes.Contains(text, []byte(`"log"`)) {
		return nil
	}
	var fields map[string]json.RawMessage
	if json.Unmarshal(text, &fields) != nil || !isShipped(fields) {
		return nil
	}
	return fields
}

// unwrap replaces a shipper's record with its line.
func (e *Entry) unwrap() {
	fields := shippedRecord(e.Text)
	if fields == nil {
		return
	}
	r := row{}
	for key, value := range fields {
		r.put(columnName(key), value)
	}
	isDockers := bytes.HasPrefix(e.Text, []byte(`{"log":`)) && r["time"] != "" && !hasShipperKey(fields)
	if isDockers {
		return
	}
	e.Text = []byte(r["log"])
	e.partial = r.isPartial()
	if w, _ := r.writer(); w.Pod != "" || e.Writer.Name == "" {
		e.Writer = w
	}
}

// isPartial reports whether the container's runtime cut a long line, and this is not its last piece.
func (r row) isPartial() bool {
	return r["partiallast"] == "false" || r["p"] == "P" || r["logtag"] == "P"
}

// 2026-03-14T09:26:53.120000+00:00 vllm-firelens-628b49d9 {"log": ...}
var awsTailPrefix = regexp.MustCompile(`^(` + isoTime + `) (?:([^\s{]\S*) )?`)

// detectShipped knows a shipper's records as `aws logs tail` prints them.
func detectShipped(head []byte) Format {
	for _, line := range firstLines(head, 1) {
		prefix := awsTailPrefix.Find(line)
		if prefix != nil && hasShipperKey(shippedRecord(line[len(prefix):])) {
			return readAWSTail
		}
	}
	return nil
}

func readAWSTail(r *bufio.Reader, c *collector) error {
	c.oldestFirst = true
	return readPrefixed(r, c, func(line []byte) (Entry, bool) {
		match := awsTailPrefix.FindSubmatch(line)
		if match == nil {
			return Entry{}, false
		}
		return Entry{Writer: Writer{Name: string(match[2])}, Time: parseTime(string(match[1]), c.zone), Text: line[len(match[0]):]}, true
	})
}
