package envelope

import (
	"github.com/otelcol-vllm/otelcol-vllm/internal/logline/stamp"
	"github.com/otelcol-vllm/otelcol-vllm/internal/text/jsonscan"
	"github.com/otelcol-vllm/otelcol-vllm/internal/text/scan"
)

// Serverless hosts and log viewers wrap lines in what could as well be a
// Python log format. Only a whole line of vLLM's inside shows it to be a wrapper.

// unwrapHost strips such a wrapper. Once one is known, any text may be inside.
func unwrapHost(l *Line, known bool) bool {
	if l.Text.HasPrefix("{") {
		return hostEntry(l, known)
	}
	return localTime(l, known)
}

// beginsLine reports whether t starts with a colour code, a process prefix or vLLM's own header.
func beginsLine(t scan.Text) bool {
	if t.HasPrefix("\x1b[") || t.HasPrefix(`\u001b[`) {
		return true
	}
	if t.HasPrefix("(") {
		return t.Head(prefixBytes / 8).Contains("pid=")
	}
	level, rest := t.Head(len("CRITICAL 03-14 09:26:53")).CutWord()
	_, timed := stamp.Short(&rest)
	return timed && isLevel(level)
}

// [2026-03-14 09:26:53] text
func localTime(l *Line, known bool) bool {
	t := l.Text
	bracketed := t.Skip("[")
	printed, ok := stamp.ISO(&t)
	if !ok {
		return false
	}
	if bracketed && !t.Skip("]") {
		return false
	}
	t.Skip(":")
	if !t.Skip(" ") && !t.IsBlank() {
		return false
	}
	if !known && !beginsLine(t) {
		return false
	}
	l.unwrapTo(t, printed)
	return true
}

// unwrapTo leaves the text that was inside a wrapper. An outer wrapper's time wins.
func (l *Line) unwrapTo(text scan.Text, printed stamp.Stamp) {
	l.Text = text
	if !l.Stamp.Valid() {
		l.Stamp = printed
	}
}

// {"level": "info", "message": "text", "dt": "2026-03-14T09:26:53.120Z"}
func hostEntry(l *Line, known bool) bool {
	var text scan.Text
	var at stamp.Stamp
	object, _ := jsonscan.Open(l.Text)
	for key, value, ok := object.Next(); ok; key, value, ok = object.Next() {
		switch string(key) {
		case "message", "log", "textPayload":
			text = value
		case "time", "timestamp", "@timestamp", "dt":
			at, _ = stamp.ISO(&value)
		case "exc_info", "levelname", "name": // a record of Python's own logging
			return false
		}
	}
	if text == nil {
		return false
	}
	if !known && !beginsLine(text) {
		return false
	}
	// A value of several lines is a whole record, and is read as JSON.
	if end := firstNewline(text); end == len(text)-len(`\n`) && end >= 0 {
		text = text[:end]
	} else if end >= 0 {
		return false
	}
	l.unwrapTo(jsonscan.Unescape(text), at)
	return true
}

// firstNewline returns where the first escaped newline of a JSON string is, or -1.
func firstNewline(text scan.Text) int {
	for i := 0; i+1 < len(text); i++ {
		if text[i] == '\\' {
			i++
			if text[i] == 'n' {
				return i - 1
			}
		}
	}
	return -1
}

// cloudWatchStream takes the stream's name from after the time that `aws logs tail` prints, which is in whole milliseconds:
//
//	2026-03-14T09:26:53.120000+00:00 ecs/vllm/628b49d9 text
func (d *Decoder) cloudWatchStream(l *Line) bool {
	const millisecond = 1e6
	t := l.Text
	name := t.Word()
	t.Skip(" ")
	if l.Stamp.Nano%millisecond != 0 || !isStreamName(name) {
		return false
	}
	d.Tailed = d.Tailed || beginsLine(t) || t.HasAnyPrefix("INFO: ", `{"`)
	hasPath := scan.IsLetter(name[0]) && name.Contains("/") && l.Stamp.Digits == 6
	if !d.Tailed && !hasPath {
		return false
	}
	l.Member = name
	l.Text = t
	return true
}

func isStreamName(word scan.Text) bool {
	return len(word) > 0 && isName(word[0]) && !isLevel(word) && !word.Contains(":")
}

// stripLMI takes off what SageMaker's LMI container puts before each line of its Python process:
//
//	[INFO ] PyProcess - W-212-model-stdout: text
//	WARN  PyProcess W-212-model-stderr: [1,0]<stderr>:text
func stripLMI(text scan.Text) scan.Text {
	if len(text) == 0 || text[0] == '(' || text.HasPrefix("INFO:") {
		return text
	}
	t := text
	if !t.SkipAny("[INFO ] PyProcess - W-", "[WARN ] PyProcess - W-", "INFO  PyProcess W-", "WARN  PyProcess W-") {
		return text
	}
	if !t.Word().HasAnySuffix("-stdout:", "-stderr:") {
		return text
	}
	t.Skip(" ")
	if rank := t; rank.Skip("[1,") && len(rank.While(scan.IsDigit)) > 0 && rank.SkipAny("]<stdout>:", "]<stderr>:") {
		return rank
	}
	return t
}
