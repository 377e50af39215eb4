package rules

import (
	"cmp"
	"maps"

	"github.com/otelcol-vllm/otelcol-vllm/internal/limit"
	"github.com/otelcol-vllm/otelcol-vllm/internal/text/scan"
)

// Facts is what the log has said about a run. Matches can test a fact, and advice can quote it.
type Facts struct {
	Version string
	// Accelerator is cuda, rocm, npu, xpu, tpu, hpu or cpu, or empty if the log does not show it.
	Accelerator string
	// Phase is the phase of the start that is under way, or Serving. It is empty if the log shows neither.
	Phase string
	// Settings are vLLM's arguments, by their Python names.
	Settings map[string]string
	// Figures are the named values that lines of the log gave.
	Figures map[string]string

	added *addedFigures
}

// addedFigures are those of one call of With. They hide the earlier ones.
type addedFigures struct {
	figures map[string]string
	earlier *addedFigures
}

// Serving is the phase of a server that has been ready.
const Serving = "serving"

const (
	factVersion     = "version"
	factAccelerator = "accelerator"
	factPhase       = "phase"
	factSource      = "source"
	factMonitor     = "device_monitor"
)

// Get returns a fact by its name, or "" if it is not known.
func (f Facts) Get(name string) string {
	switch name {
	case factVersion:
		return f.Version
	case factPhase:
		return f.Phase
	case factAccelerator:
		return cmp.Or(f.Accelerator, f.figure(name))
	}
	return cmp.Or(f.figure(name), f.Settings[name])
}

func (f Facts) figure(name string) string {
	for added := f.added; added != nil; added = added.earlier {
		if value, ok := added.figures[name]; ok {
			return value
		}
	}
	return f.Figures[name]
}

// With returns the facts with more figures, which must not change afterwards. It leaves f as it is.
func (f Facts) With(figures map[string]string) Facts {
	if len(figures) > 0 {
		f.added = &addedFigures{figures, f.added}
	}
	return f
}

// FactRule takes facts from a line: its pattern's named groups, and the values in Set.
type FactRule struct {
	Text *Pattern
	Set  map[string]string
	// Weak facts do not replace one that is known.
	Weak   bool
	Origin `yaml:",inline"`
}

// Learn returns the facts with what a line adds to them. Each value passes through redact.
func (c *Catalogue) Learn(line string, facts Facts, redact func(string) string) Facts {
	for _, found := range c.matchLine(line).facts {
		for name, value := range found.values {
			if found.rule.Weak && facts.Get(name) != "" {
				continue
			}
			value = scan.Cap(redact(value), limit.NameBytes)
			if name == factAccelerator {
				facts.Accelerator = value
				continue
			}
			figures := map[string]string{}
			maps.Copy(figures, facts.Figures)
			figures[name] = value
			facts.Figures = figures
		}
	}
	return facts
}
