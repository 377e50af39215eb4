package rules

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"github.com/otelcol-vllm/otelcol-vllm/internal/text/scan"
)

// AdviceLength is the most characters that advice has.
const AdviceLength = 400

// Advice is a list of sentences. One is left out if it quotes a fact that is not known, names
// an option that this server lacks, or does not fit. In YAML it can be one sentence alone.
type Advice []Choice

// Choice is a list of sentences, of which the first that applies is said. In YAML it can be one alone.
type Choice []Sentence

// Sentence quotes facts as {name}. In YAML it can be the text alone.
type Sentence struct {
	Say  string
	When Conditions
}

// UnmarshalYAML reads either form.
func (a *Advice) UnmarshalYAML(node *yaml.Node) error { return decodeList(node, (*[]Choice)(a)) }

// UnmarshalYAML reads either form.
func (c *Choice) UnmarshalYAML(node *yaml.Node) error { return decodeList(node, (*[]Sentence)(c)) }

// UnmarshalYAML reads either form.
func (s *Sentence) UnmarshalYAML(node *yaml.Node) error {
	if node.Kind == yaml.ScalarNode {
		return node.Decode(&s.Say)
	}
	type fields Sentence
	return decodeStrictly(node, (*fields)(s))
}

// decodeList reads a list, or one item that stands for a list.
func decodeList[T any](node *yaml.Node, list *[]T) error {
	if node.Kind == yaml.SequenceNode {
		return node.Decode(list)
	}
	*list = make([]T, 1)
	return node.Decode(&(*list)[0])
}

var placeholder = regexp.MustCompile(`\{(\w+)\}`)

// Sentences lists all that the advice can say.
func (a Advice) Sentences() []Sentence { return slices.Concat(a...) }

// Facts lists the facts that the advice quotes or tests.
func (a Advice) Facts() []string {
	var names []string
	for _, sentence := range a.Sentences() {
		names = append(names, sentence.facts()...)
	}
	return names
}

// uses reports whether the advice quotes or tests a fact.
func (a Advice) uses(fact string) bool {
	return slices.ContainsFunc(a.Sentences(), func(s Sentence) bool {
		return strings.Contains(s.Say, "{"+fact+"}") || slices.Contains(s.When.facts(), fact)
	})
}

func (s Sentence) facts() []string {
	names := s.When.facts()
	for _, found := range placeholder.FindAllStringSubmatch(s.Say, -1) {
		names = append(names, found[1])
	}
	return names
}

func (a Advice) check() error {
	sentences := a.Sentences()
	if len(sentences) == 0 {
		return errors.New("advice is missing")
	}
	for _, sentence := range sentences {
		if sentence.Say == "" {
			return errors.New("advice has an empty sentence")
		}
		if utf8.RuneCountInString(sentence.Say) > AdviceLength {
			return fmt.Errorf("advice has over %d characters", AdviceLength)
		}
	}
	return nil
}

// Advise writes out the advice for a server with these facts.
func (c *Catalogue) Advise(advice Advice, facts Facts) string {
	facts = facts.With(map[string]string{factMonitor: c.Monitors[facts.Get(factAccelerator)]})
	text := ""
	for _, choice := range advice {
		for _, sentence := range choice {
			said, ok := c.say(sentence, facts)
			if !ok {
				continue
			}
			longer := strings.TrimSpace(text + " " + said)
			if utf8.RuneCountInString(longer) <= AdviceLength {
				text = longer
				break
			}
		}
	}
	return text
}

func (c *Catalogue) say(sentence Sentence, facts Facts) (string, bool) {
	if !sentence.When.Hold(facts) {
		return "", false
	}
	t := c.templateOf(sentence.Say)
	for _, option := range t.options {
		if !option.AppliesTo(facts) {
			return "", false
		}
	}
	text := t.texts[0]
	for i, name := range t.facts {
		value := facts.Get(name)
		if value == "" {
			return "", false
		}
		text += value + t.texts[i+1]
	}
	return text, true
}

// template is a sentence taken apart: the facts that it quotes, the texts around them, and the options that it names.
type template struct {
	facts, texts []string
	options      []*Option
}

func (c *Catalogue) newTemplate(sentence string) template {
	t := template{facts: Sentence{Say: sentence}.facts(), texts: placeholder.Split(sentence, -1)}
	words := strings.FieldsFunc(sentence, endsOption)
	for _, option := range c.Options {
		if slices.Contains(words, option.Name) {
			t.options = append(t.options, option)
		}
	}
	return t
}

// Option is a flag, a variable or a tool that only some servers have.
type Option struct {
	Name string
	// Since is the first version of vLLM that has it, and Removed the first that has lost it.
	Since, Removed string
	// Accelerator is the only one on which it is of use.
	Accelerator string
	// When holds for the servers on which it has an effect.
	When Conditions
	// Source names the program that it belongs to, if that is not vLLM.
	Source string
}

// AppliesTo reports whether a server has the option. One of unknown version is taken to be recent.
func (o *Option) AppliesTo(facts Facts) bool {
	if o.Accelerator != "" && o.Accelerator != facts.Get(factAccelerator) {
		return false
	}
	if !o.When.Hold(facts) {
		return false
	}
	if order, ok := CompareVersions(facts.Version, o.Since); ok && order < 0 {
		return false
	}
	order, ok := CompareVersions(facts.Version, o.Removed)
	stillThere := ok && order < 0
	return o.Removed == "" || stillThere
}

func endsOption(r rune) bool { return r >= utf8.RuneSelf || r != '-' && !scan.IsWord(byte(r)) }
