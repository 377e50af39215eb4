package export

import (
	"bufio"
	"bytes"
	"regexp"
	"slices"
)

const (
	isoTime   = `\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d(?:[.,]\d+)?(?:Z|[+-]\d\d:?\d\d)?`
	labelPair = `([\w.]+)="((?:[^"\\]|\\.)*)"`
)

var (
	// 2026-05-22T09:01:50Z {pod="fir-9", stream="stdout"}  text
	logCLIPrefix = regexp.MustCompile(`^(` + isoTime + `) (\{(?:` + labelPair + `(?:, ?)?)*\})(?: +|$)`)
	label        = regexp.MustCompile(labelPair)
	// A time and a tab, and from Grafana 11 a count since 1970 before them.
	grafanaPrefix = regexp.MustCompile(`^(\d{13,19}\t)?(` + isoTime + `)(?:\t|$)`)
	// Line limit: "1000 (39 returned)"
	grafanaNote = regexp.MustCompile(`^(Common labels|Line limit|Total bytes processed): `)
)

func detectLogCLI(head []byte) Format {
	if !slices.ContainsFunc(firstLines(head, headLines), logCLIPrefix.Match) {
		return nil
	}
	return readLogCLI
}

func readLogCLI(r *bufio.Reader, c *collector) error {
	return readPrefixed(r, c, func(line []byte) (Entry, bool) {
		match := logCLIPrefix.FindSubmatch(line)
		if match == nil {
			return Entry{}, false
		}
		e := Entry{Time: parseTime(string(match[1]), c.zone), Text: line[len(match[0]):]}
		e.Writer, e.labels = writerOfLabels(labelsOf(match[2]))
		return e, true
	})
}

func labelsOf(set []byte) map[string]string {
	labels := map[string]string{}
	for _, pair := range label.FindAllSubmatch(set, -1) {
		labels[string(pair[1])] = string(pair[2])
	}
	return labels
}

func detectGrafana(head []byte) Format {
	lines := firstLines(head, headLines)
	i := slices.IndexFunc(lines, grafanaPrefix.Match)
	if i < 0 {
		return nil
	}
	hasCount := grafanaPrefix.FindSubmatch(lines[i])[1] != nil
	if hasCount || slices.ContainsFunc(lines[:i], grafanaNote.Match) {
		return readGrafana
	}
	return nil
}

func readGrafana(r *bufio.Reader, c *collector) error {
	return readPrefixed(r, c, func(line []byte) (Entry, bool) {
		match := grafanaPrefix.FindSubmatch(line)
		if match == nil {
			return Entry{}, false
		}
		return Entry{Time: parseTime(string(match[2]), c.zone), Text: line[len(match[0]):]}, true
	})
}

// readPrefixed reads entries that each begin with a prefix. A line without one belongs to the entry above it.
func readPrefixed(r *bufio.Reader, c *collector, parse func(line []byte) (Entry, bool)) error {
	var open *Entry
	finish := func() {
		if open != nil {
			open.Text = bytes.TrimRight(open.Text, "\n")
			open.unwrap()
			c.add(open)
		}
	}
	defer finish()
	return eachLine(r, func(line []byte, number int) {
		if entry, ok := parse(line); ok {
			finish()
			entry.Line = number
			open = &entry
		} else if open != nil {
			open.Text = append(open.Text, '\n')
			open.Text = append(open.Text, line...)
		}
	})
}

// detectReversed knows bare lines that are newest first, as from `gcloud logging read --format='value(textPayload)'`.
// A paste can step back too, so the times must do so several times and never step forward.
func detectReversed(head []byte) Format {
	const mostLines, fewestSteps = 500, 3
	var last lastSeen
	back := 0
	for _, line := range firstLines(head, mostLines) {
		switch last.stepOfText(line) {
		case 1:
			return nil
		case -1:
			back++
		}
	}
	if back < fewestSteps {
		return nil
	}
	return readBare
}

func readBare(r *bufio.Reader, c *collector) error {
	return eachLine(r, func(line []byte, number int) { c.add(&Entry{Text: line, Line: number}) })
}
