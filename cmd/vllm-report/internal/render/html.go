package render

import (
	"bufio"
	_ "embed" // for the page and its style sheet
	"html/template"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/otelcol-vllm/otelcol-vllm/cmd/vllm-report/internal/report"
	"github.com/otelcol-vllm/otelcol-vllm/cmd/vllm-report/internal/sweep"
	"github.com/otelcol-vllm/otelcol-vllm/cmd/vllm-report/internal/words"
)

var (
	//go:embed page.html
	pageSource string
	//go:embed page.css
	styleSheet string
)

// HTML writes one page with no script and nothing to fetch. The template escapes all that comes from the log.
func HTML(w io.Writer, r *report.Report, o Options) error {
	first := leadOf(r)
	open, _ := splitVerdicts(r)
	var table *comparison
	if o.Compare {
		first = nil
		table = compare(sweep.Of(r, o.Paths))
	}
	others, notes := o.withoutNotes(otherVerdicts(r, first))
	page, err := template.New("page").Funcs(template.FuncMap{
		"style":        func() template.CSS { return template.CSS(styleSheet) },
		"options":      func() Options { return o },
		"zone":         func() string { return r.Servers[0].Last().End.Format("MST (-07:00)") },
		"verdictFacts": func(v *report.Verdict) facts { return o.verdictFacts(r, v) },
		"only":         facts.only,
		"except":       facts.except,
		"lead":         func() *lead { return first },
		"others":       func() []*report.Verdict { return others },
		"notes":        func() string { return notes },
		"isOpen":       func(v *report.Verdict) bool { return slices.Contains(open, v) && !o.Compare },
		"comparison":   func() *comparison { return table },
		"breakable":    func(name string) []string { return strings.SplitAfter(name, "_") },
		"isFolded":     isFolded,
		"badge":        badge,
		"trouble":      trouble,
		"whereabouts":  whereabouts,
		"timelines":    func(s *report.Server) []*timeline { return otherTimelines(s, first) },
		"waterfall":    waterfall,
		"runSubject":   runSubject,
		"startText":    startText,
		"runFacts":     runFacts,
		"flags":        splitFlags,
		"origin":       origin,
		"outcomeLevel": outcomeLevel,
		"count":        words.Count,
		"period":       words.Period,
		"sentence":     words.Sentence,
		"sub":          func(a, b int) int { return a - b },
	}).Parse(pageSource)
	if err != nil {
		return err
	}
	out := bufio.NewWriter(w)
	if err := page.Execute(out, r); err != nil {
		return err
	}
	return out.Flush()
}

// otherVerdicts are those below the first screen.
func otherVerdicts(r *report.Report, first *lead) []*report.Verdict {
	if first != nil && first.Verdict != nil {
		return r.Verdicts[1:]
	}
	return r.Verdicts
}

// otherTimelines does not draw an only server's timeline twice.
func otherTimelines(s *report.Server, first *lead) []*timeline {
	return slices.DeleteFunc(timelinesOf(s), func(t *timeline) bool {
		return first != nil && !first.IsOneOfMany && slices.Contains(t.runs, first.Run)
	})
}

// isFolded reports whether a run is shown only by its heading until it is opened.
func isFolded(s *report.Server, r *report.Run) bool {
	const openRuns = 3
	return s.RunCount-r.Number >= openRuns
}

// piece is a part of a text, which is code if it is something to type.
type piece struct {
	Text string
	Code bool
}

// splitFlags marks the flags in a text, so that they stand out and are not broken at a hyphen.
func splitFlags(text string) (pieces []piece) {
	done := 0
	for _, match := range flag.FindAllStringSubmatchIndex(text, -1) {
		from, to := match[2], match[3]
		pieces = append(pieces, piece{Text: text[done:from]}, piece{Text: text[from:to], Code: true})
		done = to
	}
	return append(pieces, piece{Text: text[done:]})
}

var flag = regexp.MustCompile(`(?:^|[ (` + "`" + `])(--[a-z][a-z0-9-]*[a-z0-9]|[A-Z]{2,}(?:_[A-Z0-9]+)+)`)
