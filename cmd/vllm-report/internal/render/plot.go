package render

import (
	"fmt"

	"github.com/otelcol-vllm/otelcol-vllm/cmd/vllm-report/internal/report"
	"github.com/otelcol-vllm/otelcol-vllm/cmd/vllm-report/internal/sweep"
)

// plot has a dot for each run, by its throughput and its latency. Places in it are percentages.
type plot struct {
	Title   string
	Dots    []dot
	Columns []stretch
	Rows    []stretch
}

type dot struct {
	Left, Bottom float64
	// Number is that of the run's row.
	Number int
	Level  report.Level
	Title  string
}

// plotsOf leaves out a latency that fewer than two runs give.
func plotsOf(s *sweep.Sweep) (plots []*plot) {
	for _, p := range []*plot{
		newPlot(s, sweep.Request, "Time for a request"),
		newPlot(s, sweep.Token, "Time for a token"),
	} {
		if len(p.Dots) > 1 {
			plots = append(plots, p)
		}
	}
	return plots
}

func newPlot(s *sweep.Sweep, latency sweep.Figure, title string) *plot {
	right, top := scaleOf(s, sweep.Output), scaleOf(s, latency)
	p := &plot{Title: title, Columns: gridOf(sweep.Output, right), Rows: gridOf(latency, top)}
	for i, row := range s.Rows {
		x, hasRate := sweep.Output.Of(row)
		y, hasLatency := latency.Of(row)
		if !hasRate || !hasLatency {
			continue
		}
		d := dot{Left: percent(x / right), Bottom: percent(y / top), Number: i + 1, Level: report.Info}
		d.Title = fmt.Sprintf("%s: %s at %s tokens a second", row.Name, latency.Format(y), sweep.Output.Format(x))
		if row.Level() == report.Error {
			d.Level = report.Error
		}
		p.Dots = append(p.Dots, d)
	}
	return p
}

// scaleOf returns a round figure that no run's is above.
func scaleOf(s *sweep.Sweep, f sweep.Figure) float64 {
	const thousandths = 1000 // roundUp goes no lower than 1
	highest := 0.0
	for _, row := range s.Rows {
		value, _ := f.Of(row)
		highest = max(highest, value)
	}
	return roundUp(highest*thousandths) / thousandths
}

func gridOf(f sweep.Figure, end float64) (lines []stretch) {
	for _, share := range []float64{0, 0.25, 0.5, 0.75, 1} {
		lines = append(lines, stretch{Left: percent(share), Label: f.Format(share * end)})
	}
	return lines
}
