package rules

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"reflect"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// Load returns a catalogue that tries the rules in the files first, and then the built-in ones.
// An error names the file, the entry and what is wrong with it.
func Load(paths []string) (*Catalogue, error) {
	if len(paths) == 0 {
		return Builtin(), nil
	}
	var files []*file
	added := &Catalogue{}
	for _, path := range paths {
		f, err := readUserFile(path)
		if err != nil {
			return nil, err
		}
		files = append(files, f)
		added.add(f)
	}
	c := *Builtin()
	c.Causes = slices.Concat(added.Causes, c.Causes)
	c.Findings = slices.Concat(added.Findings, c.Findings)
	c.Facts = slices.Concat(c.Facts, added.Facts) // the last to set a fact wins
	if err := c.check(files); err != nil {
		return nil, err
	}
	c.index()
	if err := c.tryExamples(files); err != nil {
		return nil, err
	}
	return &c, nil
}

// file is one YAML file of rules. Its entries are decoded one by one, so that an error can name its entry.
type file struct {
	// When is added to each match in the file.
	When     Conditions
	Causes   []yaml.Node
	Findings []yaml.Node
	Facts    []yaml.Node

	Reserved `yaml:",inline"`

	path     string
	causes   []*Cause
	findings []*Finding
	facts    []*FactRule
}

// Reserved holds the keys that only the built-in files may have. Catalogue describes them.
type Reserved struct {
	Families   []*FamilyEntry
	Conditions []*ConditionEntry
	Waits      []*Wait
	Given      []string
	Options    []*Option
	Monitors   map[string]string
	Markers    map[Marker][]*Match
	Phases     []*PhaseRule
	Phrases    []*Pattern
	Wrappers   []*Pattern
	Libraries  []string
}

func readUserFile(path string) (*file, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	f, err := parseFile(path, data)
	if err != nil {
		return nil, err
	}
	if !reflect.ValueOf(f.Reserved).IsZero() {
		return nil, fmt.Errorf("%s: a file of rules has only the keys causes, findings, facts and when", path)
	}
	for _, rule := range f.rules() {
		rule.Custom = true
	}
	return f, nil
}

func parseFile(path string, data []byte) (*file, error) {
	f := &file{path: path}
	if err := f.parse(data); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return f, nil
}

func (f *file) parse(data []byte) error {
	decoder := yaml.NewDecoder(bytes.NewReader(data))
	var document yaml.Node
	err := decoder.Decode(&document)
	if errors.Is(err, io.EOF) {
		return nil
	}
	if err != nil {
		return err
	}
	if !errors.Is(decoder.Decode(new(yaml.Node)), io.EOF) {
		return errors.New("a file of rules holds one YAML document")
	}
	if err := decodeStrictly(document.Content[0], f); err != nil {
		return err
	}
	var causeErr, findingErr, factErr error
	f.causes, causeErr = decodeEntries[Cause]("cause", f.Causes)
	f.findings, findingErr = decodeEntries[Finding]("finding", f.Findings)
	f.facts, factErr = decodeEntries[FactRule]("fact", f.Facts)
	if err := errors.Join(causeErr, findingErr, factErr); err != nil {
		return err
	}
	for _, rule := range f.rules() {
		for _, match := range rule.Match {
			match.When = match.When.withDefaults(f.When)
		}
	}
	return nil
}

func (f *file) rules() []*Rule {
	var all []*Rule
	for _, cause := range f.causes {
		all = append(all, &cause.Rule)
	}
	for _, finding := range f.findings {
		all = append(all, &finding.Rule)
	}
	return all
}

func decodeEntries[T any](kind string, nodes []yaml.Node) ([]*T, error) {
	entries := make([]*T, len(nodes))
	for i := range nodes {
		entries[i] = new(T)
		if err := decodeStrictly(&nodes[i], entries[i]); err != nil {
			return nil, fmt.Errorf("%s %s: %w", kind, entryName(&nodes[i], i), err)
		}
	}
	return entries, nil
}

// entryName is an entry's name, or else its place in its list.
func entryName(node *yaml.Node, index int) string {
	var entry struct{ Name string }
	if node.Decode(&entry) != nil || entry.Name == "" {
		return fmt.Sprintf("number %d", index+1)
	}
	return fmt.Sprintf("%q", entry.Name)
}

// decodeStrictly decodes a mapping into a struct, and refuses a key that the struct lacks and
// an empty item in a list. yaml.Node.Decode would pass over both, and a misspelt key would widen a match.
func decodeStrictly(node *yaml.Node, target any) error {
	if node.Kind == yaml.AliasNode {
		node = node.Alias
	}
	if node.Kind != yaml.MappingNode {
		return fmt.Errorf("line %d: expected keys with values", node.Line)
	}
	known := keysOf(reflect.TypeOf(target).Elem())
	for pair := range slices.Chunk(node.Content, 2) {
		key, value := pair[0], pair[1]
		if !known[key.Value] {
			choices := strings.Join(slices.Sorted(maps.Keys(known)), ", ")
			return fmt.Errorf("line %d: unknown key %q; the keys are %s", key.Line, key.Value, choices)
		}
		if slices.ContainsFunc(value.Content, isEmpty) {
			return fmt.Errorf("line %d: %s has an empty item", key.Line, key.Value)
		}
	}
	return node.Decode(target)
}

func isEmpty(node *yaml.Node) bool { return node.ShortTag() == "!!null" }

func keysOf(structType reflect.Type) map[string]bool {
	keys := map[string]bool{}
	for _, field := range reflect.VisibleFields(structType) {
		tag := field.Tag.Get("yaml")
		if !field.IsExported() || field.Anonymous || tag == "-" {
			continue
		}
		if tag == "" {
			tag = strings.ToLower(field.Name)
		}
		keys[tag] = true
	}
	return keys
}
