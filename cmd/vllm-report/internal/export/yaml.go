package export

import (
	"bufio"
	"bytes"
	"encoding/json"
	"regexp"

	"go.yaml.in/yaml/v3"
)

// `gcloud logging read` prints a YAML document for each entry.

var (
	// yamlEntry is a separator or the top of the file, and then only keys and their values up to one of Google's.
	yamlEntry   = regexp.MustCompile(`^(?:---\s*\n)?(?:(?:\w+:| |- ).*\n)*?(?:logName|textPayload|jsonPayload):\s`)
	yamlPayload = regexp.MustCompile(`^(?:textPayload|  message|  log):`)
)

func detectYAML(head []byte) Format {
	for isRemark(head) || bytes.HasPrefix(head, []byte("\n")) || bytes.HasPrefix(head, []byte("\r\n")) {
		_, head, _ = bytes.Cut(head, []byte("\n"))
	}
	if yamlEntry.Match(head) {
		return readYAML
	}
	return nil
}

// readYAML parts the documents itself, so that a damaged one costs no other.
func readYAML(r *bufio.Reader, c *collector) error {
	var document []byte
	// at is the line of the document's text, or else its first.
	at := 1
	finish := func() {
		c.addYAML(document, at)
		document = document[:0]
	}
	defer finish()
	return eachLine(r, func(line []byte, number int) {
		switch {
		case string(bytes.TrimRight(line, " \t")) == "---":
			finish()
			at = number
		case isRemark(line), len(document) > mostEntryBytes:
		default:
			document = append(document, line...)
			document = append(document, '\n')
		}
		if yamlPayload.Match(line) {
			at = number
		}
	})
}

func (c *collector) addYAML(document []byte, line int) {
	var fields map[string]any
	if err := yaml.Unmarshal(document, &fields); err != nil {
		c.badRows.add(line)
		return
	}
	item, err := json.Marshal(fields)
	if err != nil {
		c.badRows.add(line)
		return
	}
	c.addJSON(item, line)
}
