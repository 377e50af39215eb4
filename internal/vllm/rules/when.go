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
)

// Conditions are tests of facts, which must all hold. In YAML they map the name of a fact to its test.
type Conditions []Condition

// UnmarshalYAML reads them, in the order of their facts' names.
func (c *Conditions) UnmarshalYAML(node *yaml.Node) error {
	var byFact map[string]Condition
	if err := node.Decode(&byFact); err != nil {
		return err
	}
	for _, fact := range slices.Sorted(maps.Keys(byFact)) {
		condition := byFact[fact]
		condition.fact = fact
		*c = append(*c, condition)
	}
	return nil
}

// Hold reports whether the facts pass every test.
func (c Conditions) Hold(facts Facts) bool {
	for i := range c {
		if !c[i].holds(facts) {
			return false
		}
	}
	return true
}

// facts lists the facts that the tests read.
func (c Conditions) facts() []string {
	var names []string
	for _, condition := range c {
		names = append(names, condition.fact)
		if condition.whole != "" {
			names = append(names, condition.whole)
		}
	}
	return names
}

// withDefaults adds the tests of the facts that c has none for.
func (c Conditions) withDefaults(defaults Conditions) Conditions {
	for _, condition := range defaults {
		if !slices.ContainsFunc(c, func(own Condition) bool { return own.fact == condition.fact }) {
			c = append(c, condition)
		}
	}
	return c
}

// Condition tests one fact: `a|b`, `not a|b`, `known`, `not known`, or a comparison such as `>= 2` or `< 60% of total`.
// A fact that is not known passes only a test that begins with `not`.
type Condition struct {
	fact     string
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
	_, isVersion := release(parts[2])
	if !isNumber && !isVersion {
		return fmt.Errorf("line %d: %q compares with neither a number nor a version", node.Line, text)
	}
	return nil
}

func (c *Condition) holds(facts Facts) bool {
	value := facts.Get(c.fact)
	passes := value != "" && c.test(value, facts)
	return passes != c.negated
}

func (c *Condition) test(value string, facts Facts) bool {
	if c.operator == "" {
		return c.values[0] == "known" || slices.Contains(c.values, value)
	}
	order, ok := c.compare(value, facts)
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
func (c *Condition) compare(text string, facts Facts) (int, bool) {
	if c.fact == factVersion {
		return CompareVersions(text, c.values[0])
	}
	value, valueOK := quantity(text)
	bound, boundOK := number(c.values[0])
	if c.whole != "" {
		var whole float64
		whole, boundOK = quantity(facts.Get(c.whole))
		bound *= whole / 100
	}
	return cmp.Compare(value, bound), valueOK && boundOK
}
