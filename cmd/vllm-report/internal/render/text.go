package render

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"

	"github.com/otelcol-vllm/otelcol-vllm/cmd/vllm-report/internal/report"
	"github.com/otelcol-vllm/otelcol-vllm/cmd/vllm-report/internal/words"
)

const (
	// The columns at which the text of a verdict's facts and of a run's begins.
	verdictColumn = 11
	runColumn     = 16
	barWidth      = 40
	// manyServers is the number from which the deaths get a table of their own.
	manyServers = 9
	// longReport is the number of lines from which the headline is repeated at the end, where a terminal shows it.
	longReport = 50
)

// Text writes the verdicts, and then each server and run.
func Text(w io.Writer, r *report.Report, o Options) error {
	t := newText(w, o)
	t.notice(r)
	if !r.LeadsWithVerdict() {
		t.headline(r)
	}
	if len(r.Servers) >= manyServers {
		t.deathTable(r)
	}
	if len(r.Servers) > 1 {
		t.serverTable(r)
	}
	shown, notes := o.withoutNotes(r.Verdicts)
	for _, v := range shown {
		t.verdict(r, v)
	}
	if notes != "" {
		t.heading(report.Info, notes)
	}
	if !o.Brief {
		for _, s := range r.Servers {
			t.server(s)
		}
	}
	if t.lines >= longReport {
		t.headline(r)
	}
	return t.out.Flush()
}

type text struct {
	Options
	page
}

func newText(w io.Writer, o Options) *text {
	return &text{Options: o, page: page{out: bufio.NewWriter(w), colour: o.Colour}}
}

func (t *text) notice(r *report.Report) {
	if r.Notice != "" {
		t.heading(report.Warn, r.Notice)
	}
}

func (t *text) heading(level report.Level, title string) {
	t.gap()
	const column = len("FAILED  ")
	t.wrapped(t.paint(levelStyles[level], badge(level))+pad(badge(level), column), column, bold, title)
}

func (t *text) headline(r *report.Report) { t.heading(r.Level, r.Headline) }

func (t *text) deathTable(r *report.Report) {
	rows := [][]cell{headings("DEATHS", "SERVERS", "CAUSE", "ACTION", "FINGERPRINT")}
	for _, v := range failures(r) {
		rows = append(rows, []cell{
			{text: strconv.Itoa(v.Count)},
			{text: strconv.Itoa(len(v.Servers))},
			{text: v.Name, style: bold},
			{text: v.Failure.Action},
			{text: v.Failure.Fingerprint, style: faint},
		})
	}
	t.table(rows)
}

func (t *text) serverTable(r *report.Report) {
	const modelLength = 32
	rows := [][]cell{headings("SERVER", "MODEL", "RUNS", "LAST RUN", "TROUBLE")}
	for _, s := range r.Servers {
		last := s.Last()
		rows = append(rows, []cell{
			{text: s.Name},
			{text: t.brief(cmp.Or(last.Model, "-"), modelLength)},
			{text: strconv.Itoa(s.RunCount)},
			{text: string(last.Outcome), style: levelStyles[outcomeLevel(last)]},
			{text: trouble(s)},
		})
	}
	t.table(rows)
}

func (t *text) verdict(r *report.Report, v *report.Verdict) {
	t.heading(v.Level, v.Title)
	for _, f := range t.verdictFacts(r, v) {
		t.fact(2, verdictColumn, f)
	}
	if v.Failure != nil && t.All {
		t.stack(verdictColumn, v.Failure.Stacktrace)
	}
}

func (t *text) fact(indent, column int, f fact) {
	label := spaces(indent) + f.Label
	style := map[string]style{"Do": bold, "Try": bold, "More": faint}[f.Label]
	t.wrapped(t.paint(faint, label)+pad(label, column), column, style, f.Text)
}

func (t *text) stack(column int, stack string) {
	for line := range strings.Lines(stack) {
		t.line(spaces(column) + t.paint(faint, strings.TrimRight(line, "\n")))
	}
}

func (t *text) server(s *report.Server) {
	t.gap()
	if where := whereabouts(s); where != "" {
		t.line(t.paint(underlined, s.Name) + t.paint(faint, " ("+where+")"))
	} else {
		t.line(t.paint(underlined, s.Name))
	}
	previous := 0
	for _, r := range t.runs(s) {
		if previous > 0 {
			t.gap()
		}
		if skipped := r.Number - previous - 1; skipped > 0 {
			t.line(t.paint(faint, "  "+words.Count(skipped, "run")+" left out"+t.allHint()))
			t.gap()
		}
		previous = r.Number
		t.run(r)
	}
}

func (t *text) allHint() string {
	if t.All {
		return ""
	}
	return "; --all shows more"
}

func (t *text) run(r *report.Run) {
	label := fmt.Sprintf("  Run %d", r.Number)
	t.wrapped(t.paint(bold, label)+pad(label, runColumn), runColumn, plain, runSubject(r)+", "+words.Period(r.Begin, r.End))
	t.fact(4, runColumn, fact{Label: "Start", Text: startText(r)})
	if r.Startup != nil && r.Startup.Seconds > 0 {
		t.waterfall(r.Startup)
	}
	for _, f := range runFacts(r) {
		t.fact(4, runColumn, f)
	}
	t.otherMessages(r)
}

func (t *text) waterfall(start *report.Startup) {
	const nameWidth = len("  graph_capture")
	column := func(seconds float64) int { return int(math.Round(barWidth * seconds / start.Seconds)) }
	for _, phase := range start.Phases {
		name, block, style := phase.Name, "█", blue
		if phase.Within != "" {
			name = "  " + name
			block = "▒"
		}
		if phase.Unfinished {
			style = red
		}
		from := min(column(phase.Offset), barWidth-1)
		bar := strings.Repeat(block, max(1, column(phase.Offset+phase.Seconds)-from))
		t.line(fmt.Sprintf("%s%-*s %7s  %s%s", spaces(runColumn), nameWidth, name, words.Seconds(phase.Seconds), spaces(from), t.paint(style, bar)))
	}
}

func (t *text) otherMessages(r *report.Run) {
	shown, more := t.messages(r)
	label := "    Also logged"
	for _, m := range shown {
		count := fmt.Sprintf("%s x %s", words.Number(float64(m.Count)), m.Level)
		t.line(t.paint(faint, label) + pad(label, runColumn) + t.paint(levelStyles[m.Level], count) + t.paint(faint, ", "+origin(m)))
		t.wrapped(spaces(runColumn+2), runColumn+2, plain, t.brief(m.Text, messageLength))
		if t.All {
			t.stack(runColumn+2, m.Stacktrace)
		}
		label = ""
	}
	if more > 0 {
		t.line(spaces(runColumn) + t.paint(faint, words.Number(float64(more))+" more"+t.allHint()))
	}
}
