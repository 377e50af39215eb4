package render

import (
	"io"
	"slices"
	"strings"
	"time"

	"github.com/otelcol-vllm/otelcol-vllm/cmd/vllm-report/internal/report"
	"github.com/otelcol-vllm/otelcol-vllm/cmd/vllm-report/internal/words"
)

// Ticker writes news as it comes.
type Ticker struct {
	text *text
	// afterVerdict is set if the last thing written needs an empty line below it.
	afterVerdict bool
}

// NewTicker returns a ticker that begins with the notice, if there is one.
func NewTicker(w io.Writer, notice string, o Options) *Ticker {
	t := &Ticker{text: newText(w, o), afterVerdict: notice != ""}
	t.text.notice(&report.Report{Notice: notice})
	return t
}

// Write gives each piece of news a line, and a new fault its verdict. The lines name their server if there are several.
func (t *Ticker) Write(news []report.News, servers int) error {
	const labelColumn = len("graph_capture  ")
	for _, n := range news {
		if t.afterVerdict {
			t.text.gap()
		}
		line := t.text.paint(faint, n.Time.Format(time.TimeOnly)) + "  "
		if servers > 1 {
			line += t.text.paint(plain, n.Server) + "  "
		}
		t.text.line(line + t.text.paint(levelStyles[n.Level], n.Label) + pad(n.Label, labelColumn) + t.text.paint(plain, n.Text))
		t.afterVerdict = n.Verdict != nil
		if t.afterVerdict {
			t.text.verdict(&report.Report{}, n.Verdict)
		}
	}
	return t.text.out.Flush()
}

// End parts the news from the report that follows it.
func (t *Ticker) End() error {
	t.text.gap()
	t.text.line(t.text.paint(faint, strings.Repeat("─", width)))
	return t.text.out.Flush()
}

// Status is one line on how the servers stand.
func Status(standings []report.Standing) string {
	if len(standings) == 0 {
		return "waiting for a line of vLLM's"
	}
	outcomes := map[report.Outcome]int{}
	var sum report.Load
	var conditions []string
	for _, s := range standings {
		outcomes[s.Outcome]++
		conditions = append(conditions, s.Conditions...)
		sum.Running += s.Load.Running
		sum.Waiting += s.Load.Waiting
		sum.OutputRate += s.Load.OutputRate
		if kvCache(&s.Load) > kvCache(&sum) {
			sum.KVCache = s.Load.KVCache
		}
	}
	_, text := tally(outcomes, "%s %v")
	if only := standings[0]; len(standings) == 1 {
		text = strings.TrimSuffix(string(only.Outcome)+": "+only.Phase, ": ")
	}
	if len(conditions) > 0 {
		slices.Sort(conditions)
		text += " (" + strings.Join(slices.Compact(conditions), ", ") + ")"
	}
	if outcomes[report.Ready] > 0 {
		text += ": " + peakText(&sum)
	}
	return words.Printable(text)
}
