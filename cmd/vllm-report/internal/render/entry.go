package render

import (
	"io"
	"regexp"
	"strings"

	"github.com/otelcol-vllm/otelcol-vllm/cmd/vllm-report/internal/runbook"
)

// Entries writes entries of the runbook as text.
func Entries(w io.Writer, entries runbook.Book, o Options) error {
	t := newText(w, o)
	for _, e := range entries {
		t.gap()
		t.line(t.paint(bold, e.Name) + t.paint(faint, ", "+e.Kind))
		t.prose(e.Text)
		var list facts
		list.add("Example", e.Example)
		list.add("Do", e.Advice)
		list.add("Action", e.Action)
		list.add("Causes", strings.Join(e.Causes, ", "))
		if len(list) > 0 {
			t.gap()
		}
		for _, f := range list {
			t.fact(2, verdictColumn, f)
		}
	}
	return t.out.Flush()
}

var (
	// blockStart is a line of Markdown that does not go on with the one above.
	blockStart = regexp.MustCompile(`(?m)^ *(?:\d+\. |[-*] |\|)`)
	itemMark   = regexp.MustCompile(`^(?:\d+\.|[-*]) `)
	linkTarget = regexp.MustCompile(`\[([^\]]+)\]\(#[^)]*\)`)
)

// prose wraps Markdown's paragraphs and items anew. A table's rows stay whole.
func (t *text) prose(markdown string) {
	markdown = linkTarget.ReplaceAllString(strings.TrimSpace(markdown), "$1")
	for paragraph := range strings.SplitSeq(markdown, "\n\n") {
		t.gap()
		for block := range strings.SplitSeq(blockStart.ReplaceAllString(paragraph, "\x00$0"), "\x00") {
			block = strings.TrimSpace(block)
			mark := itemMark.FindString(block)
			if strings.HasPrefix(block, "|") {
				t.line(spaces(2) + t.paint(plain, block))
			} else if block != "" {
				t.wrapped(spaces(2)+mark, 2+len(mark), plain, block[len(mark):])
			}
		}
	}
}
