package rules

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// choices lists the values of each fact that has only a few. A test for any other value would never hold.
type choices map[string][]string

var givenChoices = choices{
	factPhase:               {"setup", "model_load", "engine_init", "api_server", Serving},
	factAccelerator:         {"cuda", "rocm", "npu", "xpu", "tpu", "hpu", "cpu"},
	factLogLevel:            {"debug", "info", "warning", "error"},
	"role":                  {"headless", "offline", "prefill", "decode"},
	"enforce_eager":         {"True", "False"},
	"enable_prefix_caching": {"True", "False"},
	"trust_remote_code":     {"True", "False"},
}

// choices adds the values that the catalogue's own facts set.
func (c *Catalogue) choices() choices {
	all := maps.Clone(givenChoices)
	for _, fact := range c.Facts {
		for name, value := range fact.Set {
			if all[name] != nil && !slices.Contains(all[name], value) {
				all[name] = append(slices.Clone(all[name]), value)
			}
		}
	}
	return all
}

// check looks at each `when` of a rule, and of the entry's other sentences.
func (all choices) check(rule *Rule, sentences ...Sentence) error {
	var tests []Conditions
	for _, match := range rule.Match {
		tests = append(tests, match.When)
	}
	for _, sentence := range slices.Concat(rule.Advice.Sentences(), sentences) {
		tests = append(tests, sentence.When)
	}
	for _, when := range tests {
		for _, condition := range when {
			if err := all.checkValues(condition.fact, condition.values); err != nil {
				return err
			}
		}
	}
	return nil
}

func (all choices) checkValues(name string, values []string) error {
	for _, value := range values {
		if all[name] != nil && value != "known" && !slices.Contains(all[name], value) {
			return fmt.Errorf("when: %s is never %q: it is one of %s", name, value, strings.Join(all[name], ", "))
		}
	}
	return nil
}
