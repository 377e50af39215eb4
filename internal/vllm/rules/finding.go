package rules

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
)

// Level says whether most operators would act on a finding.
type Level string

// The levels.
const (
	Warn Level = "warn"
	Info Level = "info"
)

// Finding is an entry about a run that costs speed, quality, safety or sight without killing it.
type Finding struct {
	Rule  `yaml:",inline"`
	Level Level
	// Summary says what it costs, in a sentence without its full stop.
	Summary string
	// Evidence words what was seen. Where it says nothing, the words that matched are quoted.
	Evidence Advice
	// AtStart is set if vLLM prints the line only during a start, so that no client can have written it.
	AtStart bool `yaml:"at_start"`
	// Foreign is set if the line is a library's, and lacks vLLM's header.
	Foreign bool
	// AtLeast is how many lines must match. Their number is then the fact `count`.
	AtLeast int `yaml:"at_least"`
	// Unless names the findings that say the same better, if the run has shown them first.
	Unless []string
}

// Anchor is the entry's place in the runbook, as RunbookURL takes it.
func (f *Finding) Anchor() string {
	if f.Custom {
		return f.URL
	}
	return cmp.Or(f.URL, f.Name)
}

func (f *Finding) check(facts []string) error {
	if err := checkChoice("level", f.Level, Warn, Info); err != nil {
		return err
	}
	for i, match := range f.Match {
		readsError := match.Type != nil || match.Frame != nil || match.RaisedIn != nil || match.After != nil
		if f.Custom && readsError {
			return fmt.Errorf("match %d: a finding matches only on text and when", i+1)
		}
	}
	return f.Rule.check(facts, f.Evidence.Facts()...)
}

// Finding returns the entry of that name, or nil.
func (c *Catalogue) Finding(name string) *Finding {
	for _, finding := range c.Findings {
		if finding.Name == name {
			return finding
		}
	}
	return nil
}

// Found is a finding that a log shows.
type Found struct {
	Finding *Finding
	// Words are the part of a line that matched, and Figures the match's named groups.
	Words   string
	Figures map[string]string
}

// Line is the first line of a record.
type Line struct {
	Text string
	// Level is `debug`, `info`, `warning` or `error`, or empty for a line with no header.
	Level string
	// Foreign is set if vLLM's own logger did not print it.
	Foreign bool
}

const factLogLevel = "log_level"

// Find returns the findings that a line shows. It asks for the facts only if a pattern matches.
func (c *Catalogue) Find(line Line, facts func() Facts) []Found {
	var all []Found
	for _, finding := range c.matchLine(line.Text).findings {
		if line.Foreign && !finding.Foreign && !finding.Custom {
			continue
		}
		if found, ok := finding.tryLine(line, facts); ok {
			all = append(all, found)
		}
	}
	return all
}

func (f *Finding) tryLine(line Line, getFacts func() Facts) (Found, bool) {
	for _, match := range f.Match {
		if match.Text == nil || match.After != nil {
			continue
		}
		positions := match.Text.locate(line.Text)
		if positions == nil {
			continue
		}
		facts := getFacts()
		s := &subject{text: line.Text, mayQuote: facts.Phase == Serving}
		if found, ok := match.try(s, facts.With(map[string]string{factLogLevel: line.Level})); ok {
			return Found{Finding: f, Words: line.Text[positions[0]:positions[1]], Figures: found.values}, true
		}
	}
	return Found{}, false
}

// Deduce returns the findings that follow from the facts alone.
func (c *Catalogue) Deduce(facts Facts) []Found {
	holds := func(match *Match) bool { return match.readsOnlyFacts() && match.When.Hold(facts) }
	var all []Found
	for _, finding := range c.deduced {
		if slices.ContainsFunc(finding.Match, holds) {
			all = append(all, Found{Finding: finding})
		}
	}
	return all
}

// TryException matches an exception, and the line that was logged before its traceback. It returns the named groups.
func (f *Finding) TryException(lead, exceptionType, text string) (map[string]string, bool) {
	found, ok := f.try(&subject{text: exceptionType + ": " + text, earlier: []string{lead}}, Facts{})
	return found.values, ok
}

// Explain words what was found, with its evidence, and what to do about it.
func (c *Catalogue) Explain(found Found, facts Facts) (description, advice string) {
	finding := found.Finding
	facts = facts.With(found.Figures)
	description = cmp.Or(finding.Summary, finding.Name) + "."
	if evidence := c.Advise(finding.Evidence, facts); evidence != "" {
		description += " " + evidence
	} else if found.Words != "" {
		description += ` The log says: "` + found.Words + `".`
	}
	return description, c.Advise(finding.Advice, facts)
}

// FindInExample returns what an example of the finding shows.
func (c *Catalogue) FindInExample(finding *Finding, example *Example) (Found, bool) {
	facts := example.AsFacts()
	line := Line{Text: example.Text, Level: facts.Get(factLogLevel)}
	for _, found := range slices.Concat(c.Find(line, example.AsFacts), c.Deduce(facts)) {
		if found.Finding == finding {
			return found, true
		}
	}
	return Found{}, false
}

func (c *Catalogue) tryFinding(finding *Finding, example *Example) error {
	found, ok := c.FindInExample(finding, example)
	if !ok {
		return errors.New("does not match")
	}
	_, advice := c.Explain(found, example.AsFacts())
	return example.checkAdvice(advice)
}
