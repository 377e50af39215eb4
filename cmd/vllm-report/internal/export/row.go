package export

import (
	"encoding/json"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/otelcol-vllm/otelcol-vllm/internal/logline/stamp"
	"github.com/otelcol-vllm/otelcol-vllm/internal/text/scan"
)

// row is a table's row or a JSON object, by the columnName of each field.
type row map[string]string

// columnName makes one name of `textPayload`, `text_payload` and `Text Payload`. It keeps CloudWatch's `@`.
func columnName(heading string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) || r == '@' {
			return unicode.ToLower(r)
		}
		return -1
	}, heading)
}

// The names that the services give a field, best first.
var (
	textColumns      = []string{"textpayload", "@message", "jsonpayloadmessage", "jsonpayloadlog", "message", "line", "log"}
	timeColumns      = []string{"tsns", "@timestamp", "timestamp", "time", "date"}
	namespaceColumns = []string{"resourcelabelsnamespacename", "kubernetesnamespacename", "k8snamespacename", "namespacename", "namespace"}
	podColumns       = []string{"resourcelabelspodname", "kubernetespodname", "k8spodname", "podname", "pod"}
	containerColumns = []string{"resourcelabelscontainername", "kubernetescontainername", "k8scontainername", "containername", "container"}
	streamColumns    = []string{
		"logstreamname", "@logstream", "logstream", "labelsinstanceid", "resourcelabelsinstanceid", "labelsreplicaid", "resourcelabelsrevisionname",
		"ecstaskarn", "containerid",
	}
	// labelsColumns hold Loki's labels as a JSON object.
	labelsColumns = []string{"labels", "fields"}
)

// first returns the first of the columns that is filled, and its value.
func (r row) first(columns []string) (column, value string) {
	for _, column := range columns {
		if value := r[column]; value != "" {
			return column, value
		}
	}
	return "", ""
}

func (r row) value(columns []string) string {
	_, value := r.first(columns)
	return strings.TrimSpace(value)
}

// addRow adds a row whose text stands on a line of the file. One with no text, such as an audit entry, is no line of a log.
func (c *collector) addRow(r row, line int) {
	_, text := r.first(textColumns)
	if text == "" {
		return
	}
	e := &Entry{Time: c.timeOfRow(r, line), Text: []byte(text), Line: line}
	e.Writer, e.labels = r.writer()
	e.partial = r.isPartial()
	e.unwrap()
	c.add(e)
}

func (c *collector) timeOfRow(r row, line int) time.Time {
	for _, column := range timeColumns {
		zone := c.zone
		if column == "@timestamp" { // Logs Insights writes UTC, and does not say so
			zone = time.UTC
		}
		if t := parseTime(r[column], zone); !t.IsZero() {
			return t
		}
	}
	if r.value(timeColumns) != "" {
		c.badTimes.add(line)
	}
	return time.Time{}
}

// parseTime returns zero for any form but ISO 8601 and a count since 1970. What a spreadsheet makes of those is ambiguous.
func parseTime(text string, zone *time.Location) time.Time {
	rest := scan.Text(strings.TrimSpace(text))
	s, ok := stamp.ISO(&rest)
	if !ok {
		s, ok = stamp.Epoch(&rest)
	}
	if !ok || len(rest) > 0 {
		return time.Time{}
	}
	if s.Zoned {
		zone = time.FixedZone("", int(s.Offset)*60)
	}
	return time.Date(int(s.Year), time.Month(s.Month), int(s.Day), int(s.Hour), int(s.Minute), int(s.Second), int(s.Nano), zone)
}

func (r row) writer() (Writer, labelSet) {
	if w := r.pod(); w.Pod != "" {
		return w, ""
	}
	if stream := r.value(streamColumns); stream != "" {
		return Writer{Name: stream}, ""
	}
	var labels map[string]string
	_, isGoogles := r["logname"] // its labels describe the entry, and not the writer
	if !isGoogles && json.Unmarshal([]byte(r.value(labelsColumns)), &labels) == nil {
		return writerOfLabels(labels)
	}
	return Writer{}, ""
}

func (r row) pod() Writer {
	w := Writer{Namespace: r.value(namespaceColumns), Pod: r.value(podColumns), Container: r.value(containerColumns)}
	parts := slices.DeleteFunc([]string{w.Namespace, w.Pod, w.Container}, func(part string) bool { return part == "" })
	w.Name = strings.Join(parts, "/")
	return w
}
