package rules

import (
	"fmt"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"sync"

	"go.yaml.in/yaml/v3"

	"github.com/otelcol-vllm/otelcol-vllm/internal/memo"
)

// Pattern is an RE2 expression, which runs in linear time, behind a test for the plain
// words that a match must hold. Most are never compiled, because their words never turn up.
type Pattern struct {
	source string
	names  []string
	// needles are the literals of which every match holds one. If there are none, the expression always runs.
	needles  []string
	compiled func() compiled
}

type compiled struct {
	// groups has the name of each, or "".
	groups []string
	find   func(text string) []int
}

func compile(source string) compiled {
	const recentTexts = 64
	expression := regexp.MustCompile("(?m)" + source)
	return compiled{expression.SubexpNames(), memo.Of(recentTexts, expression.FindStringSubmatchIndex)}
}

// UnmarshalYAML reads the expression. In it, ^ and $ match at the ends of each line.
func (p *Pattern) UnmarshalYAML(node *yaml.Node) error {
	if err := node.Decode(&p.source); err != nil {
		return err
	}
	if p.source == "" {
		return fmt.Errorf("line %d: the pattern is empty", node.Line)
	}
	tree, err := p.Tree()
	if err != nil {
		return fmt.Errorf("line %d: %w", node.Line, err)
	}
	p.names = slices.DeleteFunc(tree.CapNames(), func(name string) bool { return name == "" })
	p.needles = needles(tree)
	p.compiled = sync.OnceValue(func() compiled { return compile(p.source) })
	return nil
}

// String returns the expression as it was written.
func (p *Pattern) String() string { return p.source }

// Tree parses the expression.
func (p *Pattern) Tree() (*syntax.Regexp, error) {
	return syntax.Parse(p.source, syntax.Perl&^syntax.OneLine)
}

func (p *Pattern) groups() []string {
	if p == nil {
		return nil
	}
	return p.names
}

// locate returns the positions of the first match and of its groups, or nil. They must not be changed.
func (p *Pattern) locate(text string) []int {
	hasNeedle := slices.ContainsFunc(p.needles, func(needle string) bool { return strings.Contains(text, needle) })
	if p.needles != nil && !hasNeedle {
		return nil
	}
	return p.compiled().find(text)
}

// Matches reports whether the pattern occurs in the text.
func (p *Pattern) Matches(text string) bool { return p.locate(text) != nil }

// capture returns values with the named groups of a match added.
func (p *Pattern) capture(text string, positions []int, values map[string]string) map[string]string {
	for i, name := range p.compiled().groups {
		start, end := positions[2*i], positions[2*i+1]
		if name == "" || start == end {
			continue
		}
		if values == nil {
			values = map[string]string{}
		}
		values[name] = strings.Clone(text[start:end])
	}
	return values
}
