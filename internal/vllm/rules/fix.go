package rules

import (
	"fmt"
	"regexp"
	"slices"

	"go.yaml.in/yaml/v3"
)

// Fix lists the settings that cure a cause. It is given whole or not at all. In YAML it can be one setting alone.
type Fix []SettingChoice

// SettingChoice is a list of settings, of which the first that applies is given. In YAML it can be one alone.
type SettingChoice []Setting

// Setting is `--flag=value`, `--flag` or `NAME=value`, and quotes facts as {name}. In YAML it can be the text alone.
type Setting struct {
	Set  string
	When Conditions
}

// UnmarshalYAML reads either form.
func (f *Fix) UnmarshalYAML(node *yaml.Node) error { return decodeList(node, (*[]SettingChoice)(f)) }

// UnmarshalYAML reads either form.
func (c *SettingChoice) UnmarshalYAML(node *yaml.Node) error {
	return decodeList(node, (*[]Setting)(c))
}

// UnmarshalYAML reads either form.
func (s *Setting) UnmarshalYAML(node *yaml.Node) error {
	if node.Kind == yaml.ScalarNode {
		return node.Decode(&s.Set)
	}
	type fields Setting
	return decodeStrictly(node, (*fields)(s))
}

var settingForm = regexp.MustCompile(`^(--\w[\w.-]*(=.+)?|[A-Za-z_]\w*=.*)$`)

func (f Fix) check() error {
	for _, setting := range slices.Concat(f...) {
		if !settingForm.MatchString(placeholder.ReplaceAllString(setting.Set, "x")) {
			return fmt.Errorf("fix has %q, which is none of --flag=value, --flag and NAME=value", setting.Set)
		}
	}
	return nil
}

// facts lists the facts that the fix quotes or tests.
func (f Fix) facts() []string { return Advice{f.sentences()}.Facts() }

func (f Fix) sentences() []Sentence {
	var sentences []Sentence
	for _, setting := range slices.Concat(f...) {
		sentences = append(sentences, setting.sentence())
	}
	return sentences
}

// sentence lets a setting follow the rules of advice: it needs its facts, and a server that has its option.
func (s Setting) sentence() Sentence { return Sentence{Say: s.Set, When: s.When} }

// Fix returns the settings that make the change which the advice puts first, or nil if a person must choose.
// mayQuote is as for Advice. Once a client can have spoken, a fix takes only figures from the error.
func (d Diagnosis) Fix(mayQuote func(piece string) bool) []string {
	if d.facts.Phase == Serving {
		mayQuote = func(string) bool { return false }
	}
	facts := d.quotableFacts(d.captured, mayQuote)
	var settings []string
	for _, choice := range d.Cause.Fix {
		setting, ok := d.catalogue.choose(choice, facts)
		if !ok {
			return nil
		}
		settings = append(settings, setting)
	}
	return settings
}

func (c *Catalogue) choose(choice SettingChoice, facts Facts) (string, bool) {
	for _, setting := range choice {
		text, ok := c.say(setting.sentence(), facts)
		if ok && settingForm.MatchString(text) {
			return text, true
		}
	}
	return "", false
}
