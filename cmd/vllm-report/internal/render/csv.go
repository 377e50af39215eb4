package render

import (
	"cmp"
	"encoding/csv"
	"io"
	"math"
	"regexp"
	"strconv"
	"time"

	"github.com/otelcol-vllm/otelcol-vllm/cmd/vllm-report/internal/report"
	"github.com/otelcol-vllm/otelcol-vllm/cmd/vllm-report/internal/sweep"
	"github.com/otelcol-vllm/otelcol-vllm/cmd/vllm-report/internal/words"
)

// CSV writes one row for each run. The settings come last, since the logs decide which there are.
func CSV(w io.Writer, r *report.Report, o Options) error {
	s := sweep.Of(r, o.Paths)
	var table [][]string
	for _, row := range s.Rows {
		var headings, cells []string
		for _, f := range csvFacts(r, s, row) {
			headings = append(headings, inert(f.Label))
			cells = append(cells, inert(f.Text))
		}
		if table == nil {
			table = append(table, headings)
		}
		table = append(table, cells)
	}
	return csv.NewWriter(w).WriteAll(table)
}

func csvFacts(r *report.Report, s *sweep.Sweep, row *sweep.Row) (list facts) {
	put := func(heading, text string) { list = append(list, fact{Label: heading, Text: text}) }
	list.add("notice", r.Notice)
	put("server", row.Server.Name)
	put("run", strconv.Itoa(row.Number))
	put("file", row.Place.File)
	put("begin", row.Begin.Format(time.RFC3339))
	put("end", row.End.Format(time.RFC3339))
	put("outcome", string(row.Outcome))
	failure := cmp.Or(row.Failure, &report.Failure{})
	put("cause", failure.Name())
	put("error", failure.Error)
	put("fix", words.Shell(failure.Fix))
	for _, f := range sweep.Figures {
		text := ""
		if value, known := f.Of(row); known {
			text = strconv.FormatFloat(math.Round(value*1e6)/1e6, 'f', -1, 64)
		}
		put(f.Key, text)
	}
	for _, name := range s.Settings {
		put(name, row.Values[name])
	}
	return list
}

// formula begins a cell, or follows a semicolon, at which a spreadsheet in many countries begins one.
var formula = regexp.MustCompile(`(^|;)([\s"]*[=+\-@＝＋－＠])`)

// inert keeps a spreadsheet from taking text for a formula.
func inert(text string) string { return formula.ReplaceAllString(words.Printable(text), "$1'$2") }
