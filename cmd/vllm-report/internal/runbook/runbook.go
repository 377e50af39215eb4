// Package runbook finds the runbook's entries in a catalogue of rules.
package runbook

import (
	"cmp"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"github.com/otelcol-vllm/otelcol-vllm/internal/vllm/rules"
)

// Entry is what the runbook says under one name.
type Entry struct {
	Name string
	// Kind says in a few words what the name stands for.
	Kind string
	// Text is Markdown.
	Text string
	// Example is a made-up line, and Advice what the receiver says about it.
	Example, Advice string
	Action          string
	// Causes are those of a family.
	Causes []string
}

// Book is a catalogue's entries. A name can have more than one.
type Book []Entry

// Of returns the families, causes, conditions and findings of a catalogue.
func Of(catalogue *rules.Catalogue) (book Book) {
	for _, family := range catalogue.Families {
		book = append(book, familyEntry(catalogue, family))
	}
	for _, cause := range catalogue.Causes {
		book = append(book, causeEntry(catalogue, cause))
	}
	for _, condition := range catalogue.Conditions {
		book = append(book, Entry{Name: condition.Name, Kind: "a condition", Text: condition.Summary + ".\n\n" + condition.Runbook})
	}
	for _, finding := range catalogue.Findings {
		book = append(book, findingEntry(catalogue, finding))
	}
	return book
}

func familyEntry(catalogue *rules.Catalogue, family *rules.FamilyEntry) Entry {
	e := Entry{Name: string(family.Family), Kind: "a family of failures", Text: family.Summary + ".\n\n" + family.Runbook}
	for _, cause := range catalogue.Causes {
		if cause.Family == family.Family {
			e.Causes = append(e.Causes, cause.Name)
		}
	}
	return e
}

func causeEntry(catalogue *rules.Catalogue, cause *rules.Cause) Entry {
	e := Entry{Name: cause.Name, Kind: "a cause in the family " + string(cause.Family), Text: cause.Runbook, Action: string(cause.Action)}
	e.Advice = catalogue.Advise(cause.Advice, rules.Facts{})
	if len(cause.Examples) > 0 {
		example := &cause.Examples[0]
		e.Example = example.Text
		e.Advice = catalogue.Diagnose(example.AsError(), example.AsFacts()).Advice(nil)
	}
	return e
}

func findingEntry(catalogue *rules.Catalogue, finding *rules.Finding) Entry {
	e := Entry{Name: finding.Name, Kind: "a finding of level " + string(finding.Level), Text: finding.Summary + ".\n\n" + finding.Runbook}
	e.Advice = catalogue.Advise(finding.Advice, rules.Facts{})
	if len(finding.Examples) > 0 {
		example := &finding.Examples[0]
		found, _ := catalogue.FindInExample(finding, example) // loading has checked that it matches
		e.Example = example.Text
		_, e.Advice = catalogue.Explain(found, example.AsFacts())
	}
	return e
}

// plain lets a name be typed in any case, and with hyphens or spaces.
func plain(name string) string {
	return strings.NewReplacer("-", "_", " ", "_").Replace(strings.ToLower(strings.TrimSpace(name)))
}

// Find returns the entries of a name.
func (b Book) Find(name string) Book {
	return slices.DeleteFunc(slices.Clone(b), func(e Entry) bool { return plain(e.Name) != plain(name) })
}

// Names returns each name once.
func (b Book) Names() (names []string) {
	for _, e := range b {
		names = append(names, e.Name)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// Near returns the names that have name as a word or are spelt much like it, the nearest first.
func (b Book) Near(name string) []string {
	name = plain(name)
	distance := func(other string) int { return levenshtein.ComputeDistance(name, plain(other)) }
	near := slices.DeleteFunc(b.Names(), func(other string) bool {
		return !strings.Contains("_"+plain(other), "_"+name) && distance(other) > max(2, len(other)/3)
	})
	slices.SortStableFunc(near, func(x, y string) int { return cmp.Compare(distance(x), distance(y)) })
	return near
}
