package export

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strings"
)

// Of a Jupyter notebook, only what its cells printed and raised is read.

var (
	notebookStart = regexp.MustCompile(`^\s*\{\s*"(?:cells|metadata|nbformat|nbformat_minor)"\s*:`)
	notebookKey   = regexp.MustCompile(`"(?:cell_type|nbformat|kernelspec)"\s*:`)
	colourCode    = regexp.MustCompile(`\x1b\[[\d;]*m`)
	// File /opt/vllm/engine.py:12, in run(self), and in Colab /opt/vllm/engine.py in run(self)
	notebookFrame = regexp.MustCompile(`^(?:File )?(\S+\.py)(?::(\d+),)? in ([\w.<>]+)`)
)

func detectNotebook(head []byte) Format {
	if notebookStart.Match(head) && notebookKey.Match(head) {
		return readNotebook
	}
	return nil
}

func readNotebook(r *bufio.Reader, c *collector) error {
	c.inOrder = true
	d := newDocument(r, 1, c)
	err := d.eachIn("cells", func() error {
		return d.eachIn("outputs", func() error {
			output, line, err := d.next()
			if err == nil {
				c.addOutput(output, line)
			}
			return err
		})
	})
	if err != nil {
		return fmt.Errorf("the notebook is damaged or cut short after line %d, and was read only up to there", d.line())
	}
	return nil
}

// eachIn reads an object, and calls readItem for each item of the list under one of its keys.
func (d *document) eachIn(key string, readItem func() error) error {
	return d.within('{', func() error {
		name, err := d.Token()
		if err != nil {
			return err
		}
		if name == key {
			return d.within('[', readItem)
		}
		_, _, err = d.next()
		return err
	})
}

// within opens an object or a list, calls readPart until it has no more, and closes it.
func (d *document) within(opening json.Delim, readPart func() error) error {
	if token, err := d.Token(); token != opening {
		return errors.Join(err, errors.New("another value stands there"))
	}
	for d.More() {
		if err := readPart(); err != nil {
			return err
		}
	}
	_, err := d.Token()
	return err
}

func (c *collector) addOutput(raw []byte, line int) {
	var output struct {
		Text          json.RawMessage
		Ename, Evalue string
		Traceback     []string
	}
	if json.Unmarshal(raw, &output) != nil {
		c.badRows.add(line)
		return
	}
	if output.Ename != "" {
		text := pythonTraceback(output.Traceback) + output.Ename + ": " + output.Evalue
		c.add(&Entry{Text: []byte(text), Line: line + linesBefore(raw, []byte(`"evalue"`))})
	}
	line += linesBefore(raw, output.Text)
	if !bytes.HasPrefix(output.Text, []byte("[")) {
		c.addPrinted(output.Text, line)
		return
	}
	d := newDocument(bytes.NewReader(output.Text), line, c)
	_, _ = d.Token() // it is valid JSON
	_ = d.each(c.addPrinted)
}

func (c *collector) addPrinted(quoted []byte, line int) {
	var text string
	if json.Unmarshal(quoted, &text) == nil && text != "" {
		c.add(&Entry{Text: []byte(text), Line: line})
	}
}

// pythonTraceback writes IPython's frames as Python does, without their source.
func pythonTraceback(frames []string) string {
	var text strings.Builder
	text.WriteString("Traceback (most recent call last):\n")
	for _, frame := range frames {
		if match := notebookFrame.FindStringSubmatch(colourCode.ReplaceAllString(frame, "")); match != nil {
			fmt.Fprintf(&text, "  File \"%s\", line %s, in %s\n", match[1], cmp.Or(match[2], "1"), match[3])
		}
	}
	return text.String()
}
