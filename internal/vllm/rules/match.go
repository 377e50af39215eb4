package rules

import (
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/otelcol-vllm/otelcol-vllm/internal/memo"
)

// Rule is what causes and findings have in common.
type Rule struct {
	Name string
	// Match lists the ways in which the entry shows. One is enough.
	Match  []*Match
	Advice Advice
	// Runbook is the entry's text in the runbook, in Markdown.
	Runbook string
	// URL leads to a user's own page about the entry.
	URL      string
	Examples []Example
	// Custom is set for an entry from a user's file.
	Custom bool `yaml:"-"`
}

// Match holds if all its parts do. In YAML it can be the pattern for the text alone.
type Match struct {
	// Type is tried on the exception's type.
	Type *Pattern
	// Text is tried on a line, or on an exception as Python prints it: `Type: text`.
	Text *Pattern
	// Frame is tried on all frames, each on a line as `path:function`.
	Frame *Pattern
	// RaisedIn is tried on the innermost frame, followed by a blank and its line of code.
	RaisedIn *Pattern `yaml:"raised_in"`
	// After is tried on the lines that came before the error.
	After  *Pattern
	When   Conditions
	Origin `yaml:",inline"`
}

// Origin says whose words a pattern holds, for the check against vLLM's source.
type Origin struct {
	// Source is `vllm` for vLLM's own words.
	Source string
	// Removed is the first version that has lost them.
	Removed string
}

// UnmarshalYAML reads either form.
func (m *Match) UnmarshalYAML(node *yaml.Node) error {
	if node.Kind == yaml.ScalarNode {
		return node.Decode(&m.Text)
	}
	type fields Match
	return decodeStrictly(node, (*fields)(m))
}

func (m *Match) patterns() []*Pattern {
	all := []*Pattern{m.Type, m.Text, m.Frame, m.RaisedIn, m.After}
	return slices.DeleteFunc(all, func(p *Pattern) bool { return p == nil })
}

func (m *Match) readsOnlyFacts() bool {
	return m.Text == nil && m.Type == nil && m.Frame == nil && m.RaisedIn == nil && m.After == nil
}

var patternSyntax = regexp.MustCompile(`\(\?(?:P<\w+>|[a-z]*:?)|\\[a-zA-Z]|\[(?:\\.|[^\]])*\]|\{[\d,]+\}|\.[*+?]|[\\^$+]`)

// Words returns the words that the rule's patterns spell out, which are therefore no client's.
func (r *Rule) Words() string {
	var sources []string
	for _, match := range r.Match {
		for _, pattern := range []*Pattern{match.Text, match.After} {
			if pattern != nil {
				sources = append(sources, strings.ReplaceAll(pattern.source, `\.`, "."))
			}
		}
	}
	return withoutSyntax(strings.Join(sources, " "))
}

var withoutSyntax = memo.Of(256, func(patterns string) string { return patternSyntax.ReplaceAllString(patterns, " ") })

// subject is what the parts of a match are tried on.
type subject struct {
	exceptionType, text, frames, raisedIn string
	earlier                               []string
	// mayQuote is set if words in quotes may be a client's, and so prove nothing.
	mayQuote bool
}

// all returns every text that a pattern can be tried on.
func (s *subject) all() string {
	texts := append([]string{s.text, s.frames, s.raisedIn}, s.earlier...)
	return strings.Join(texts, "\n")
}

// result is what a match found.
type result struct {
	// values holds the named groups, except for those from frames, which are no client's and are in names.
	values, names map[string]string
	// earlier is the line that After matched.
	earlier string
}

func (r *Rule) try(s *subject, facts Facts) (result, bool) {
	for _, match := range r.Match {
		if found, ok := match.try(s, facts); ok {
			return found, true
		}
	}
	return result{}, false
}

func (m *Match) try(s *subject, facts Facts) (result, bool) {
	var found result
	if m.Text != nil {
		positions := m.Text.locate(s.text)
		if positions == nil || s.isQuoted(positions[0]) {
			return result{}, false
		}
		found.values = m.Text.capture(s.text, positions, nil)
	}
	var inFrames result
	if !found.add(m.Type, s.exceptionType) || !inFrames.add(m.Frame, s.frames) || !found.add(m.RaisedIn, s.raisedIn) {
		return result{}, false
	}
	found.names = inFrames.values
	if m.After != nil {
		i := slices.IndexFunc(s.earlier, func(line string) bool { return found.add(m.After, line) })
		if i < 0 {
			return result{}, false
		}
		found.earlier = s.earlier[i]
	}
	return found, m.When.Hold(facts.With(found.values).With(found.names))
}

// add reports whether an optional pattern matches, and keeps its named groups.
func (r *result) add(pattern *Pattern, text string) bool {
	if pattern == nil {
		return true
	}
	positions := pattern.locate(text)
	if positions == nil {
		return false
	}
	r.values = pattern.capture(text, positions, r.values)
	return true
}

var openingQuote = regexp.MustCompile(`(?:^|\W)b?['"]`)

// isQuoted reports whether a client may have written the text at a position.
func (s *subject) isQuoted(position int) bool {
	return s.mayQuote && openingQuote.MatchString(s.text[:position])
}
