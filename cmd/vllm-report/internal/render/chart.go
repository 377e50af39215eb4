package render

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/otelcol-vllm/otelcol-vllm/cmd/vllm-report/internal/report"
	"github.com/otelcol-vllm/otelcol-vllm/cmd/vllm-report/internal/words"
)

// The size of a chart in its own units. The page stretches it.
const chartWidth, chartHeight = 1000, 100

// timeline is a server's charts on one axis of time. Places on the axis are percentages.
type timeline struct {
	Period                   string
	Runs, Conditions, Deaths []stretch
	Charts                   []chart
	Ticks                    []stretch
	// Step is set if a point stands for more than one stats line.
	Step string
	runs []*report.Run
}

// stretch is a part of the axis, or with no width a point on it.
type stretch struct {
	Left, Width  float64
	Class, Label string
	Title        string
}

type chart struct {
	Title, Top string
	Series     []series
}

// series has SVG paths for its outline and for the area below it.
type series struct {
	Name, Class string
	Line, Area  string
}

// timelinesOf leaves out a period with nothing to draw that a single start's waterfall does not show.
func timelinesOf(s *report.Server) (timelines []*timeline) {
	for _, p := range periodsOf(s) {
		load := p.load(s.Timeline)
		onlyOneStart := load == nil && len(p.runs) == 1
		if onlyOneStart || !p.to.After(p.from) {
			continue
		}
		t := &timeline{Period: words.Period(p.from, p.to), Ticks: p.ticks(), runs: p.runs}
		for _, r := range p.runs {
			t.addRun(p.axis, r)
		}
		if load != nil {
			t.addCharts(p.axis, load)
		}
		timelines = append(timelines, t)
	}
	return timelines
}

func (t *timeline) addRun(a axis, r *report.Run) {
	ready := r.Begin
	if start := r.Startup; start != nil {
		ready = r.Begin.Add(time.Duration(start.Seconds * float64(time.Second)))
		t.Runs = append(t.Runs, a.stretch(r.Begin, ready, "starting", fmt.Sprintf("Run %d: %s", r.Number, startText(r))))
	}
	if r.Startup == nil || r.Startup.Ready {
		t.Runs = append(t.Runs, a.stretch(ready, r.End, "ready", fmt.Sprintf("Run %d %s", r.Number, r.Standing())))
	}
	for _, c := range r.Conditions {
		cleared := clearedAt(c, a.to)
		t.Conditions = append(t.Conditions, a.stretch(c.Time, cleared, "condition", c.Name+", "+words.Period(c.Time, cleared)))
	}
	if f := r.Failure; f != nil {
		t.Deaths = append(t.Deaths, a.stretch(f.Time, f.Time, "", fmt.Sprintf("Run %d %s", r.Number, r.Standing())))
	}
}

func (t *timeline) addCharts(a axis, load *report.Timeline) {
	const statsInterval = 10 * time.Second
	p := plotter{axis: a, points: load.Points, step: time.Duration(load.StepSeconds) * time.Second}
	if p.step > statsInterval {
		t.Step = words.Duration(p.step)
	}
	running := func(l *report.Load) float64 { return float64(l.Running) }
	waiting := func(l *report.Load) float64 { return float64(l.Waiting) }
	t.Charts = append(t.Charts, p.chart("Requests", measure{"running", "first", running}, measure{"waiting", "second", waiting}))

	if slices.ContainsFunc(load.Points, func(p report.Point) bool { return p.KVCache != nil }) {
		t.Charts = append(t.Charts, chart{Title: "KV cache", Top: "100%", Series: []series{p.series(measure{"in use", "third", kvCache}, 1)}})
	}
	input := func(l *report.Load) float64 { return l.InputRate }
	output := func(l *report.Load) float64 { return l.OutputRate }
	// Prompts can be read a hundred times as fast as tokens are generated, so each has its own scale.
	t.Charts = append(t.Charts,
		p.chart("Input", measure{"tokens a second", "fourth", input}),
		p.chart("Output", measure{"tokens a second", "fourth", output}))
}

func kvCache(l *report.Load) float64 {
	if l.KVCache == nil {
		return 0
	}
	return *l.KVCache
}

type measure struct {
	name, class string
	of          func(*report.Load) float64
}

type plotter struct {
	axis
	points []report.Point
	step   time.Duration
}

func (p *plotter) chart(title string, measures ...measure) chart {
	highest := 0.0
	for _, m := range measures {
		for i := range p.points {
			highest = max(highest, m.of(&p.points[i].Load))
		}
	}
	top := roundUp(highest)
	c := chart{Title: title, Top: words.Number(top)}
	for _, m := range measures {
		c.Series = append(c.Series, p.series(m, top))
	}
	return c
}

// roundUp returns a round figure for the top of a scale.
func roundUp(v float64) float64 {
	if v <= 1 {
		return 1
	}
	magnitude := math.Pow(10, math.Floor(math.Log10(v)))
	return math.Ceil(v/magnitude) * magnitude
}

// spacing is the usual time between two points.
func (p *plotter) spacing() time.Duration {
	const longestInterval = time.Minute
	var gaps []time.Duration
	for i := 1; i < len(p.points); i++ {
		gaps = append(gaps, p.points[i].Time.Sub(p.points[i-1].Time))
	}
	if len(gaps) == 0 {
		return p.step
	}
	slices.Sort(gaps)
	return max(p.step, min(gaps[len(gaps)/2], longestInterval))
}

// series draws each point as a level over the time that it reports on. Where vLLM printed nothing, nothing is drawn.
func (p *plotter) series(m measure, top float64) series {
	spacing := p.spacing()
	x := func(t time.Time) float64 { return p.share(t) * chartWidth }
	var line, area strings.Builder
	var previous time.Time
	for i := range p.points {
		end := p.points[i].Time.Add(p.step)
		y := chartHeight * (1 - min(1, m.of(&p.points[i].Load)/top))
		if i == 0 || end.Sub(previous) > 2*spacing {
			if i > 0 {
				fmt.Fprintf(&area, "V%dZ", chartHeight)
			}
			from := x(end.Add(-spacing))
			fmt.Fprintf(&line, "M%.1f %.0f", from, y)
			fmt.Fprintf(&area, "M%.1f %d", from, chartHeight)
		}
		level := fmt.Sprintf("V%.0fH%.1f", y, x(end))
		line.WriteString(level)
		area.WriteString(level)
		previous = end
	}
	fmt.Fprintf(&area, "V%dZ", chartHeight)
	return series{Name: m.name, Class: m.class, Line: line.String(), Area: area.String()}
}

// waterfall places each phase of a start on the start's own axis.
func waterfall(start *report.Startup) (bars []stretch) {
	if start == nil || start.Seconds == 0 {
		return nil
	}
	for _, phase := range start.Phases {
		bar := stretch{
			Left: percent(phase.Offset / start.Seconds), Width: percent(phase.Seconds / start.Seconds),
			Label: phase.Name, Title: words.Seconds(phase.Seconds),
		}
		if phase.Within != "" {
			bar.Class = "part"
		} else if phase.Unfinished {
			bar.Class = "unfinished"
		}
		bars = append(bars, bar)
	}
	return bars
}
