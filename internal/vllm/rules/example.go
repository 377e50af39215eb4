package rules

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// Example is an error or a line that its entry must match. In YAML it can be the text alone.
type Example struct {
	// Text is a line, or an exception as `Type: text`.
	Text string
	// Frames are written as `path:function`, with the innermost last. Source is that frame's line of code.
	Frames []string
	Source string
	// After is an earlier line.
	After string
	Facts map[string]string
	// Advises is a part of the advice that must result.
	Advises string
	// Fix is the whole fix that must result. An empty list says that there must be none.
	Fix []string
}

// UnmarshalYAML reads either form.
func (e *Example) UnmarshalYAML(node *yaml.Node) error {
	if node.Kind == yaml.ScalarNode {
		return node.Decode(&e.Text)
	}
	type fields Example
	return decodeStrictly(node, (*fields)(e))
}

var exceptionLine = regexp.MustCompile(`(?s)^((?:\w+\.)*_?[A-Z]\w*[a-z]\w*|socket\.\w+)(?:: ?(.*))?$`)

// AsError is the example as Diagnose takes it.
func (e *Example) AsError() Error {
	result := Error{Text: e.Text, Frames: e.Frames, Source: e.Source}
	if parts := exceptionLine.FindStringSubmatch(e.Text); parts != nil {
		result.Type, result.Text = parts[1], parts[2]
	}
	if e.After != "" {
		result.Earlier = []string{e.After}
	}
	return result
}

// AsFacts is what the example says of its server.
func (e *Example) AsFacts() Facts {
	return Facts{Version: e.Facts[factVersion], Phase: e.Facts[factPhase], Figures: e.Facts}
}

// tryExamples reports each example that does not lead to its own entry.
func (c *Catalogue) tryExamples(files []*file) error {
	var errs []error
	for _, f := range files {
		for _, cause := range f.causes {
			for i := range cause.Examples {
				if err := c.tryCause(cause, &cause.Examples[i]); err != nil {
					errs = append(errs, fmt.Errorf("%s: cause %q: example %d %w", f.path, cause.Name, i+1, err))
				}
			}
		}
		for _, finding := range f.findings {
			for i := range finding.Examples {
				if err := c.tryFinding(finding, &finding.Examples[i]); err != nil {
					errs = append(errs, fmt.Errorf("%s: finding %q: example %d %w", f.path, finding.Name, i+1, err))
				}
			}
		}
	}
	return errors.Join(errs...)
}

func (c *Catalogue) tryCause(cause *Cause, example *Example) error {
	diagnosis := c.Diagnose(example.AsError(), example.AsFacts())
	if diagnosis.Cause != cause {
		return fmt.Errorf("gives the cause %q", diagnosis.Cause.Name)
	}
	fix := diagnosis.Fix(nil)
	if example.Fix != nil && !slices.Equal(fix, example.Fix) {
		return fmt.Errorf("gives the fix %q", fix)
	}
	return example.checkAdvice(diagnosis.Advice(nil))
}

func (e *Example) checkAdvice(advice string) error {
	if advice == "" {
		return errors.New("gives no advice")
	}
	if !strings.Contains(advice, e.Advises) {
		return fmt.Errorf("gives advice without %q: %s", e.Advises, advice)
	}
	return nil
}
