package rules

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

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
		return cmp.Or(f.Accelerator, f.Figures[name])
	}
	return cmp.Or(f.Figures[name], f.Settings[name])
}

// With returns the facts with more figures, and leaves f as it is.
func (f Facts) With(figures map[string]string) Facts {
	if len(figures) == 0 {
		return f
	}
	merged := make(map[string]string, len(f.Figures)+len(figures))
	maps.Copy(merged, f.Figures)
	maps.Copy(merged, figures)
	f.Figures = merged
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

func (r *FactRule) addsNothingTo(facts Facts) bool {
	for name := range r.Set {
		if facts.Get(name) == "" {
			return false
		}
	}
	return r.Weak && len(r.Text.groups()) == 0
}

// Learn returns the facts with what a line adds to them. Each value passes through redact.
func (c *Catalogue) Learn(line string, facts Facts, redact func(string) string) Facts {
	for _, rule := range c.shortlists.facts(line) {
		if rule.addsNothingTo(facts) {
			continue
		}
		positions := rule.Text.locate(line)
		if positions == nil {
			continue
		}
		values := rule.Text.capture(line, positions, maps.Clone(rule.Set))
		for name, value := range values {
			value = scan.Cap(redact(value), limit.NameBytes)
			switch {
			case rule.Weak && facts.Get(name) != "":
			case name == factAccelerator:
				facts.Accelerator = value
			default:
				facts = facts.With(map[string]string{name: value})
			}
		}
	}
	return facts
}

// Conditions maps the name of a fact to a test of it. All must hold.
type Conditions map[string]Condition

// Hold reports whether the facts pass every test.
func (c Conditions) Hold(facts Facts) bool {
	for name, condition := range c {
		if !condition.holds(name, facts) {
			return false
		}
	}
	return true
}

// facts lists the facts that the tests read.
func (c Conditions) facts() []string {
	var names []string
	for name, condition := range c {
		names = append(names, name)
		if condition.whole != "" {
			names = append(names, condition.whole)
		}
	}
	return names
}

func (c Conditions) with(more Conditions) Conditions {
	if len(c) == 0 {
		return more
	}
	merged := maps.Clone(c)
	maps.Copy(merged, more)
	return merged
}

// Condition tests one fact: `a|b`, `not a|b`, `known`, `not known`, or a comparison such as `>= 2` or `< 60% of total`.
// A fact that is not known passes only a test that begins with `not`.
type Condition struct {
	negated  bool
	operator string
	values   []string
	// whole names the fact of which the value is a percentage.
	whole string
}

var comparison = regexp.MustCompile(`^(<=|>=|<|>) *(.*?)(?:% of (\w+))?$`)

// UnmarshalYAML reads a test.
func (c *Condition) UnmarshalYAML(node *yaml.Node) error {
	var text string
	if err := node.Decode(&text); err != nil {
		return err
	}
	text, c.negated = strings.CutPrefix(text, "not ")
	parts := comparison.FindStringSubmatch(text)
	if parts == nil {
		c.values = strings.Split(text, "|")
		return nil
	}
	c.operator = parts[1]
	c.values = []string{parts[2]}
	c.whole = parts[3]
	_, isNumber := number(parts[2])
	if !isNumber && release(parts[2]) == nil {
		return fmt.Errorf("line %d: %q compares with neither a number nor a version", node.Line, text)
	}
	return nil
}

func (c Condition) holds(name string, facts Facts) bool {
	passes := facts.Get(name) != "" && c.test(name, facts)
	return passes != c.negated
}

func (c Condition) test(name string, facts Facts) bool {
	if c.operator == "" {
		return c.values[0] == "known" || slices.Contains(c.values, facts.Get(name))
	}
	order, ok := c.compare(name, facts)
	switch {
	case !ok:
		return false
	case order == 0:
		return strings.HasSuffix(c.operator, "=")
	case order < 0:
		return strings.HasPrefix(c.operator, "<")
	}
	return strings.HasPrefix(c.operator, ">")
}

// number reads a figure, which may have commas between its thousands.
func number(text string) (float64, bool) {
	n, err := strconv.ParseFloat(strings.ReplaceAll(text, ",", ""), 64)
	return n, err == nil
}

var gibibytesPer = map[string]float64{"": 1, "GiB": 1, "MiB": 1.0 / (1 << 10), "KiB": 1.0 / (1 << 20), "bytes": 1.0 / (1 << 30)}

// quantity reads a figure, or a size such as `512.00 MiB`, which it gives in GiB.
func quantity(text string) (float64, bool) {
	figure, unit, _ := strings.Cut(text, " ")
	n, isNumber := number(figure)
	scale, isUnit := gibibytesPer[unit]
	return n * scale, isNumber && isUnit
}

// compare orders a fact against the condition's value, and reports false if it cannot.
func (c Condition) compare(name string, facts Facts) (int, bool) {
	if name == factVersion {
		return CompareVersions(facts.Version, c.values[0])
	}
	value, valueOK := quantity(facts.Get(name))
	bound, boundOK := number(c.values[0])
	if c.whole != "" {
		var whole float64
		whole, boundOK = quantity(facts.Get(c.whole))
		bound *= whole / 100
	}
	return cmp.Compare(value, bound), valueOK && boundOK
}

var releasePattern = regexp.MustCompile(`^v?(\d+)\.(\d+)(?:\.(\d+))?`)

// release returns a version's three numbers, or nil if it names no release.
func release(version string) []int {
	if version == "" {
		return nil
	}
	parts := releasePattern.FindStringSubmatch(version)
	// A build from a checkout without tags calls itself 0.1.dev123 or 0.0.0, whatever its age.
	if parts == nil || strings.HasPrefix(version, "0.1.dev") || strings.HasPrefix(version, "0.0.") {
		return nil
	}
	numbers := make([]int, 3)
	for i, part := range parts[1:] {
		numbers[i], _ = strconv.Atoi(part) // a missing third number is 0
	}
	return numbers
}

// CompareVersions orders two versions of vLLM, and reports false if either names no release.
func CompareVersions(a, b string) (int, bool) {
	x, y := release(a), release(b)
	return slices.Compare(x, y), x != nil && y != nil
}
