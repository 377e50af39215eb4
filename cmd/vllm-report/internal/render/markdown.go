package render

import (
	"bufio"
	"html"
	"io"
	"strconv"
	"strings"

	"github.com/otelcol-vllm/otelcol-vllm/cmd/vllm-report/internal/report"
	"github.com/otelcol-vllm/otelcol-vllm/cmd/vllm-report/internal/sweep"
	"github.com/otelcol-vllm/otelcol-vllm/cmd/vllm-report/internal/words"
)

// Markdown writes the gravest verdicts for a ticket, and folds the rest.
func Markdown(w io.Writer, r *report.Report, o Options) error {
	m := &markdown{Options: o, out: bufio.NewWriter(w), report: r}
	m.block("<!-- vllm-report -->")
	if r.Notice != "" {
		m.block("> [!WARNING]\n> " + inline(r.Notice))
	}
	if o.Compare {
		m.comparison(compare(sweep.Of(r, o.Paths)))
	} else {
		m.verdicts()
		m.servers()
	}
	m.unread()
	return m.out.Flush()
}

type markdown struct {
	Options
	out    *bufio.Writer
	report *report.Report
}

// block leaves an error to Flush.
func (m *markdown) block(text string) { _, _ = m.out.WriteString(text + "\n\n") }

// folded takes a summary in our own words.
func (m *markdown) folded(summary string, content func()) {
	m.block("<details><summary>" + html.EscapeString(summary) + "</summary>")
	content()
	m.block("</details>")
}

func (m *markdown) heading(marks string, level report.Level, title string) {
	m.block(marks + " " + badge(level) + ": " + inline(title))
}

func (m *markdown) verdicts() {
	if !m.report.LeadsWithVerdict() {
		m.heading("##", m.report.Level, m.report.Headline)
	}
	open, rest := splitVerdicts(m.report)
	for _, v := range open {
		m.verdict(v)
	}
	rest, notes := m.withoutNotes(rest)
	if len(rest) > 0 {
		m.folded(words.Count(len(rest), "more verdict"), func() {
			for _, v := range rest {
				m.verdict(v)
			}
		})
	}
	if notes != "" {
		m.block(inline(notes))
	}
}

func (m *markdown) verdict(v *report.Verdict) {
	m.heading("###", v.Level, v.Title)
	var items []string
	for _, f := range m.verdictFacts(m.report, v) {
		text := inline(f.Text)
		if f.Quoted || f.Command {
			text = codeSpan(f.Text)
		}
		items = append(items, "- **"+f.Label+":** "+text)
	}
	m.block(strings.Join(items, "\n"))
	if v.Failure != nil && v.Failure.Stacktrace != "" && !m.Brief {
		m.folded("Traceback", func() { m.block(fenced("text", v.Failure.Stacktrace)) })
	}
}

func (m *markdown) servers() {
	servers := m.report.Servers
	if len(servers) > 1 {
		rows := [][]entry{}
		for _, s := range servers {
			rows = append(rows, []entry{{Text: s.Name}, {Text: s.Last().Model}, {Text: strconv.Itoa(s.RunCount)}, {Text: string(s.Last().Outcome)}, {Text: trouble(s)}})
		}
		headings := []entry{{Text: "server"}, {Text: "model"}, {Text: "runs", IsFigure: true}, {Text: "last run"}, {Text: "trouble"}}
		m.folded(words.Count(len(servers), "server"), func() { m.table(headings, rows) })
	}
	if m.Brief || len(servers) == 0 {
		return
	}
	summary := "Runs"
	if len(servers) >= manyServers && !m.All { // a comment on GitHub holds 65,536 characters
		servers = servers[:shownServers]
		summary = "Runs of the first " + words.Count(shownServers, "server")
	}
	var runs strings.Builder
	t := newText(&runs, Options{All: m.All})
	for _, s := range servers {
		t.server(s)
	}
	_ = t.out.Flush() // a builder does not fail
	m.folded(summary, func() { m.block(fenced("text", runs.String())) })
}

func (m *markdown) comparison(c *comparison) {
	m.table(c.Headings, c.Rows)
	for _, note := range c.Notes {
		m.block(inline(note))
	}
}

func (m *markdown) table(headings []entry, rows [][]entry) {
	rule := "|"
	for _, e := range headings {
		if e.IsFigure {
			rule += "--:|"
		} else {
			rule += "---|"
		}
	}
	lines := []string{tableRow(headings), rule}
	for _, row := range rows {
		lines = append(lines, tableRow(row))
	}
	m.block(strings.Join(lines, "\n"))
}

func tableRow(row []entry) string {
	var line strings.Builder
	for _, e := range row {
		line.WriteString("| " + tableCell(e.Text) + " ")
		if e.Mark != "" {
			line.WriteString("**" + e.Mark + "** ")
		}
	}
	return line.String() + "|"
}

func (m *markdown) unread() {
	if len(m.report.Warnings) > 0 {
		m.folded("Not all could be read", func() { m.block(fenced("text", strings.Join(m.report.Warnings, "\n"))) })
	}
}
