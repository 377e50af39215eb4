package render

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/otelcol-vllm/otelcol-vllm/cmd/vllm-report/internal/report"
	"github.com/otelcol-vllm/otelcol-vllm/cmd/vllm-report/internal/sweep"
	"github.com/otelcol-vllm/otelcol-vllm/cmd/vllm-report/internal/words"
)

// comparison is a sweep as every form for people shows it.
type comparison struct {
	Headings []entry
	Rows     [][]entry
	Notes    []string
	Plots    []*plot
}

// entry is a cell of a comparison.
type entry struct {
	Text string
	// Mark is a difference from the base, and Level says whether it or an end is good.
	Mark     string
	Level    report.Level
	IsFigure bool
}

const unknownCell = "-"

func compare(s *sweep.Sweep) *comparison {
	figures := s.Shown()
	c := &comparison{Headings: []entry{{Text: "run"}}, Notes: compareNotes(s), Plots: plotsOf(s)}
	for _, name := range s.Differing {
		c.Headings = append(c.Headings, entry{Text: name})
	}
	for _, f := range figures {
		c.Headings = append(c.Headings, entry{Text: f.Heading, IsFigure: true})
	}
	c.Headings = append(c.Headings, entry{Text: "end"})
	for _, r := range s.Rows {
		row := []entry{{Text: r.Name}}
		for _, name := range s.Differing {
			row = append(row, entry{Text: cmp.Or(r.Values[name], unknownCell)})
		}
		for _, f := range figures {
			row = append(row, figureEntry(s, f, r))
		}
		c.Rows = append(c.Rows, append(row, entry{Text: ending(r.Run), Level: outcomeLevel(r.Run)}))
	}
	return c
}

func figureEntry(s *sweep.Sweep, f sweep.Figure, r *sweep.Row) entry {
	e := entry{Text: unknownCell, IsFigure: true}
	if value, known := f.Of(r); known {
		e.Text = f.Format(value)
	}
	change := s.Change(f, r)
	if change == 0 {
		return e
	}
	e.Mark = fmt.Sprintf("%+.0f%%", 100*change)
	e.Level = report.Warn
	if change*f.Better > 0 {
		e.Level = report.OK
	}
	return e
}

// ending is the cause of a death, or else the outcome with any grave condition.
func ending(r *report.Run) string {
	if r.Failure != nil {
		return "failed: " + r.Failure.Name()
	}
	if i := slices.IndexFunc(r.Conditions, func(c *report.Condition) bool { return c.Level == report.Error }); i >= 0 {
		return string(r.Outcome) + ": " + r.Conditions[i].Name
	}
	return string(r.Outcome)
}

func compareNotes(s *sweep.Sweep) (notes []string) {
	same := map[string]string{}
	for _, name := range s.Settings {
		if values := s.Values(name); len(values) == 1 && values[0] != "" {
			same[name] = values[0]
		}
	}
	if text := settingsText(same); text != "" {
		notes = append(notes, "The same in all: "+text)
	}
	if s.Base != nil {
		notes = append(notes, fmt.Sprintf("Rates are means while a run had work, latencies are estimated means, and the load is the peak. "+
			"A difference from %s is marked if it is over %s.",
			s.Base.Name, words.Percent(sweep.Noise)))
	}
	if s.LeftOut > 0 {
		notes = append(notes, "Left out of the middle of a very long log: "+words.Count(s.LeftOut, "run")+".")
	}
	return notes
}

// String has the mark behind the figure.
func (e entry) String() string {
	if e.Mark == "" {
		return e.Text
	}
	return e.Text + " (" + e.Mark + ")"
}

// CompareText writes one row for each run.
func CompareText(w io.Writer, r *report.Report, o Options) error {
	t := newText(w, o)
	t.notice(r)
	c := compare(sweep.Of(r, o.Paths))
	rows := stackedHeadings(c.Headings)
	for _, row := range c.Rows {
		var cells []cell
		for _, e := range row {
			cells = append(cells, cell{text: e.String(), style: levelStyles[e.Level]})
		}
		rows = append(rows, cells)
	}
	t.table(rows)
	t.gap()
	for _, note := range c.Notes {
		t.wrapped(spaces(2), 2, faint, note)
	}
	return t.out.Flush()
}

// stackedHeadings breaks each heading between its words, which keeps the columns narrow.
func stackedHeadings(entries []entry) [][]cell {
	stacks := make([][]string, len(entries))
	height := 0
	for i, e := range entries {
		stacks[i] = stackOf(strings.ToUpper(e.Text))
		height = max(height, len(stacks[i]))
	}
	rows := make([][]cell, height)
	for _, stack := range stacks {
		for i, text := range append(make([]string, height-len(stack)), stack...) {
			rows[i] = append(rows[i], cell{text: text, style: faint})
		}
	}
	return rows
}

func stackOf(heading string) (lines []string) {
	const narrow = 8
	for word := range strings.FieldsSeq(strings.ReplaceAll(heading, "_", "_ ")) {
		last := len(lines) - 1
		if last >= 0 && strings.HasSuffix(lines[last], "_") && len(lines[last]+word) <= narrow {
			lines[last] += word
		} else {
			lines = append(lines, word)
		}
	}
	return lines
}
