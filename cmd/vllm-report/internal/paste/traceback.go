package paste

import (
	"fmt"
	"regexp"
	"strings"
	"unicode"

	"github.com/otelcol-vllm/otelcol-vllm/internal/logline/record"
)

// frameForms are those of Python, of IPython since and before version 8, and of Rich.
var frameForms = []*regexp.Regexp{
	regexp.MustCompile(`File "+(?P<file>[^"]+)"+, line \d+, in (?P<function>[\w<>]+)`),
	regexp.MustCompile(`^File (?P<file>\S+):\d+, in (?:[\w<>]+\.)*(?P<function>[\w<>]+)`),
	regexp.MustCompile(`^\[?(?P<file>/\S+\.py)(?:\]\(\S+\))? in (?P<function>[\w<>]+)`),
	regexp.MustCompile(`^│ (?P<file>/\S+\.py):\d+ in (?P<function>[\w<>]+)`),
}

var (
	// exceptionLine finds an exception behind anything: an unknown prefix, or a person's own words.
	exceptionLine = regexp.MustCompile(`(?:^|[^\w.'"(])((?:\w+\.)*(?:_?[A-Z]\w*Error|\w*Exception|gaierror|exc\.[A-Z]\w+|OutOfResources))(?::\s*(.*)|\s*$)`)
	// codeLine is a line of source code, which can name an exception too.
	codeLine = regexp.MustCompile(`\b(raise|class|import) $|\bexcept [\w., (]*$|^\s*(-+> *)?\d+  |^│`)
	// markedLine is the line of code that IPython or Rich points at.
	markedLine = regexp.MustCompile(`^(?:-+>|│ ❱) *\d+ [ │]*(.*)`)
	digits     = regexp.MustCompile(`\d`)
)

// traceback gathers what one process prints. Unlike the engine's reader, it needs neither a first line nor indentation.
type traceback struct {
	// lead is the line before the traceback, if the paste has that.
	lead     string
	previous string
	frames   []string
	source   string
	// wantsSource is set just after a frame.
	wantsSource bool
	// prefix is what stood before the last frame or exception, and so may stand before the lines that follow it.
	prefix string
	// open is the exception whose text may go on.
	open *record.Exception
}

// add takes a line, and returns the exception that begins on it, or nil.
func (t *traceback) add(text string) *record.Exception {
	previous := t.previous
	t.previous = text
	if strings.Contains(text, "Traceback (most recent call last)") {
		t.begin(previous, text)
	}
	rest, hasFrame := t.takeFrames(text)
	e := t.takeException(rest)
	if e == nil && !hasFrame {
		t.takeText(text)
	}
	return e
}

func (t *traceback) begin(previous, text string) {
	isChained := previous == "" || strings.Contains(previous, "above exception")
	if !isChained {
		t.lead = previous
	}
	before, _, _ := strings.Cut(text, "Traceback")
	if strings.HasPrefix(before, "Error in") || strings.HasPrefix(before, "Exception in") {
		t.lead = before
	}
	t.frames = nil
	t.open = nil
}

// takeFrames returns what follows the line's last frame.
func (t *traceback) takeFrames(text string) (rest string, found bool) {
	for _, form := range frameForms {
		for _, at := range form.FindAllStringSubmatchIndex(text, -1) {
			file, function := text[at[2]:at[3]], text[at[4]:at[5]]
			t.frames = append(t.frames, fmt.Sprintf(`File "%s", line %s, in %s`, file, lineNumber(text[at[3]:at[4]]), function))
			t.prefix = strings.TrimRight(text[:at[0]], " ")
			rest, found = text[at[1]:], true
		}
	}
	if !found {
		return text, false
	}
	t.source = strings.TrimSpace(rest)
	t.wantsSource = t.source == ""
	t.open = nil
	return rest, true
}

var number = regexp.MustCompile(`(?:line |:)(\d+)`)

// lineNumber finds it between a frame's file and its function. IPython's older form has none.
func lineNumber(between string) string {
	if found := number.FindStringSubmatch(between); found != nil {
		return found[1]
	}
	return "0"
}

func (t *traceback) takeException(text string) *record.Exception {
	at := exceptionLine.FindStringSubmatchIndex(text)
	if at == nil || codeLine.MatchString(text[:at[2]]) {
		return nil
	}
	e := &record.Exception{Type: text[at[2]:at[3]], Frames: t.frames, Source: t.source}
	if at[4] >= 0 {
		e.Text = text[at[4]:at[5]]
	}
	if e.Text == "" && e.Frames == nil { // a heading, or a name in a sentence
		return nil
	}
	t.prefix = strings.TrimRight(text[:at[2]], " ")
	t.frames = nil
	t.source = ""
	t.wantsSource = false
	t.open = e
	return e
}

// takeText takes a frame's line of code, or the next line of an exception's text.
func (t *traceback) takeText(text string) {
	if marked := markedLine.FindStringSubmatch(text); marked != nil {
		t.source = marked[1]
		t.wantsSource = false
		return
	}
	text, hasPrefix := t.cutPrefix(text)
	switch {
	case t.wantsSource:
		t.source = text
		t.wantsSource = false
	case t.open != nil && hasPrefix && text != "" && !strings.Contains(text, "above exception"):
		t.continueText(text)
	default:
		t.open = nil
	}
}

// cutPrefix allows for other digits, as in a time.
func (t *traceback) cutPrefix(text string) (string, bool) {
	n := len(t.prefix)
	if len(text) < n || digits.ReplaceAllString(text[:n], "0") != digits.ReplaceAllString(t.prefix, "0") {
		return strings.TrimSpace(text), false
	}
	return strings.TrimSpace(text[n:]), true
}

func (t *traceback) continueText(text string) {
	const mostTextLines, longLine = 8, 50
	soFar := t.open.Text
	lastLine := soFar[strings.LastIndexByte(soFar, '\n')+1:]
	isMidSentence := len(lastLine) >= longLine && !unicode.IsUpper(rune(text[0]))
	switch {
	case soFar == "":
		t.open.Text = text
	case strings.Count(soFar, "\n") >= mostTextLines || len(soFar) >= lineBytes:
		t.open = nil
	case isMidSentence: // a mail program or an editor broke the line between two words
		t.open.Text += " " + text
	default:
		t.open.Text += "\n" + text
	}
}
