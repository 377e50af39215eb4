package rules

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
)

var validName = regexp.MustCompile(`^[a-z][a-z0-9_]{0,63}$`)

// check finds the mistakes in the files' entries that decoding does not.
func (c *Catalogue) check(files []*file) error {
	facts := c.factNames()
	choices := c.choices()
	seen := map[string]bool{}
	var errs []error
	report := func(f *file, kind, name string, err error) {
		entry := fmt.Sprintf("%s %q", kind, name)
		if err == nil && seen[entry] {
			err = errors.New("another entry has this name")
		}
		seen[entry] = true
		if err != nil {
			errs = append(errs, fmt.Errorf("%s: %s: %w", f.path, entry, err))
		}
	}
	for _, f := range files {
		for _, cause := range f.causes {
			report(f, "cause", cause.Name, cmp.Or(c.checkCause(cause, facts), choices.check(&cause.Rule, cause.Fix.sentences()...)))
		}
		for _, finding := range f.findings {
			report(f, "finding", finding.Name, cmp.Or(finding.check(facts), choices.check(&finding.Rule, finding.Evidence.Sentences()...)))
		}
		for i, fact := range f.facts {
			if fact.Text == nil {
				errs = append(errs, fmt.Errorf("%s: fact number %d: text is missing", f.path, i+1))
			}
		}
	}
	return errors.Join(errs...)
}

// factNames lists the facts that any rule may use.
func (c *Catalogue) factNames() []string {
	names := slices.Clone(c.Given)
	for _, fact := range c.Facts {
		names = append(names, fact.Text.groups()...)
		names = slices.AppendSeq(names, maps.Keys(fact.Set))
	}
	return names
}

func (c *Catalogue) checkCause(cause *Cause, facts []string) error {
	var families []Family
	for _, entry := range c.Families {
		families = append(families, entry.Family)
	}
	if err := checkChoice("family", cause.Family, families...); err != nil {
		return err
	}
	if err := checkChoice("action", cause.Action, Restart, Change, Host, UnknownAction); err != nil {
		return err
	}
	if cause.Rank != "" {
		if err := checkChoice("rank", cause.Rank, Specific, General, Symptom); err != nil {
			return err
		}
	}
	if err := cause.Fix.check(); err != nil {
		return err
	}
	used := slices.Concat(cause.Identity, cause.Fix.facts())
	for _, value := range cause.Values {
		used = append(used, value.facts()...)
	}
	return cause.check(slices.AppendSeq(slices.Clone(facts), maps.Keys(cause.Values)), used...)
}

func checkChoice[T ~string](key string, value T, choices ...T) error {
	if slices.Contains(choices, value) {
		return nil
	}
	return fmt.Errorf("%s is %q, and must be one of %v", key, value, choices)
}

// check takes the facts that exist, and any that the entry uses outside its matches and advice.
func (r *Rule) check(facts []string, used ...string) error {
	switch {
	case !validName.MatchString(r.Name):
		return errors.New("name must be in snake case, with at most 64 characters")
	case r.Custom && len(r.Match) == 0:
		return errors.New("match is missing")
	case r.URL != "" && !strings.Contains(r.URL, "://"):
		return errors.New("url must be a whole address, such as https://wiki.example/page")
	}
	if err := r.Advice.check(); err != nil {
		return err
	}
	used = slices.Concat(used, r.Advice.Facts())
	for i, match := range r.Match {
		if match.readsOnlyFacts() && len(match.When) == 0 {
			return fmt.Errorf("match %d is empty, and would match everything", i+1)
		}
		used = append(used, match.When.facts()...)
		for _, pattern := range match.patterns() {
			facts = slices.Concat(facts, pattern.groups())
		}
	}
	for _, name := range used {
		if !slices.Contains(facts, name) {
			return fmt.Errorf("%q is neither a fact nor a named group of the entry's patterns", name)
		}
	}
	return nil
}
