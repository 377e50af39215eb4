// Package rules holds what is known about vLLM's failures and findings, as data in the folder
// catalogue, and matches a log's errors and lines against it. docs/rules.md describes the form.
package rules

import (
	"embed"
	"io/fs"
	"slices"
	"strings"
	"sync"

	"github.com/otelcol-vllm/otelcol-vllm/internal/memo"
)

// Catalogue is a set of rules. It does not change once it is loaded, so servers can share it.
type Catalogue struct {
	Families []*FamilyEntry
	// Causes and Findings are in the order in which they are tried.
	Causes     []*Cause
	Findings   []*Finding
	Facts      []*FactRule
	Conditions []*ConditionEntry
	Waits      []*Wait
	// Given names the facts that the caller supplies, such as settings.
	Given []string
	// Options are the flags, variables and tools that advice may not name everywhere.
	Options []*Option
	// Monitors maps an accelerator to the command that shows its devices.
	Monitors map[string]string
	Markers  map[Marker][]*Match
	// Phases are in the order in which they are tried.
	Phases []*PhaseRule
	// Phrases match the openings of errors that hold no client's text.
	Phrases []*Pattern
	// Wrappers match an error that only quotes another, which is their group `inner`.
	Wrappers []*Pattern
	// Libraries are the Python packages that vLLM itself is built on.
	Libraries []string

	causesFor  shortlist[*Cause]
	matchLine  func(line string) lineMatches
	templateOf func(sentence string) template
	// deduced are the findings that can follow from the facts alone.
	deduced []*Finding
}

//go:embed catalogue
var builtinFiles embed.FS

// Builtin returns the catalogue that is compiled in.
func Builtin() *Catalogue { return builtin() }

var builtin = sync.OnceValue(func() *Catalogue {
	c, _, err := readBuiltin()
	if err != nil {
		panic(err) // the package's tests read the same files
	}
	return c
})

// readBuiltin leaves it to the tests to check the files, which would slow every start.
func readBuiltin() (*Catalogue, []*file, error) {
	var files []*file
	err := fs.WalkDir(builtinFiles, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := builtinFiles.ReadFile(path)
		if err != nil {
			return err
		}
		f, err := parseFile(path, data)
		files = append(files, f)
		return err
	})
	if err != nil {
		return nil, nil, err
	}
	c := &Catalogue{}
	for _, f := range files {
		c.add(f)
	}
	slices.SortStableFunc(c.Causes, func(a, b *Cause) int { return a.Rank.turn() - b.Rank.turn() })
	c.index()
	return c, files, nil
}

func (c *Catalogue) add(f *file) {
	c.Families = append(c.Families, f.Families...)
	c.Causes = append(c.Causes, f.causes...)
	c.Findings = append(c.Findings, f.findings...)
	c.Facts = append(c.Facts, f.facts...)
	c.Conditions = append(c.Conditions, f.Conditions...)
	c.Waits = append(c.Waits, f.Waits...)
	c.Given = append(c.Given, f.Given...)
	c.Options = append(c.Options, f.Options...)
	c.Phases = append(c.Phases, f.Phases...)
	c.Phrases = append(c.Phrases, f.Phrases...)
	c.Wrappers = append(c.Wrappers, f.Wrappers...)
	c.Libraries = append(c.Libraries, f.Libraries...)
	if f.Monitors != nil {
		c.Monitors = f.Monitors
	}
	if f.Markers != nil {
		c.Markers = f.Markers
	}
}

func (c *Catalogue) index() {
	const errors, sentences = 1024, 4096
	c.causesFor = memo.Of(errors, newShortlist(c.Causes, func(cause *Cause) []string { return needlesOfAny(cause.Match) }))
	c.matchLine = newLineMatcher(c)
	c.templateOf = memo.Of(sentences, c.newTemplate)
	c.deduced = slices.DeleteFunc(slices.Clone(c.Findings), func(finding *Finding) bool {
		return !slices.ContainsFunc(finding.Match, (*Match).readsOnlyFacts)
	})
}

// RunbookURL is the address of an entry in the runbook at base, or "" if either is empty.
// An anchor that is an address already, as a user's rule can give, stands for itself.
func RunbookURL(base, anchor string) string {
	if strings.Contains(anchor, "://") {
		return anchor
	}
	if base == "" || anchor == "" {
		return ""
	}
	return base + "#" + strings.ToLower(anchor)
}
