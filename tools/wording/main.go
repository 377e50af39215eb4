// Command wording writes the table of the words that stand side by side in programs' messages.
//
// It takes the messages of Python code on standard input, as messages.py prints them, and
// those of compiled code from the files that its further arguments name.
package main

import (
	"bytes"
	"debug/elf"
	"fmt"
	"io"
	"log"
	"os"
	"regexp"
	"strings"

	"github.com/otelcol-vllm/otelcol-vllm/internal/redact/wording"
	"github.com/otelcol-vllm/otelcol-vllm/internal/vllm/rules"
)

func main() {
	log.SetFlags(0)
	if len(os.Args) < 2 {
		log.Fatal("usage: wording TABLE [LIBRARY]... < MESSAGES")
	}
	if err := generate(os.Args[1], os.Args[2:]); err != nil {
		log.Fatal(err)
	}
}

func generate(output string, libraries []string) error {
	entries := wording.Entries{}
	messages, err := io.ReadAll(os.Stdin)
	if err != nil {
		return err
	}
	for message := range strings.Lines(string(messages)) {
		entries.Add(message)
	}
	addCatalogue(entries)
	for _, path := range libraries {
		if err := addLibrary(entries, path); err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
	}
	fmt.Println(len(entries), "entries")
	return os.WriteFile(output, entries.Table(), 0o644)
}

// addCatalogue brings in the messages of other releases of vLLM, of other accelerators and of hosts.
func addCatalogue(entries wording.Entries) {
	var all []*rules.Rule
	for _, cause := range rules.Builtin().Causes {
		all = append(all, &cause.Rule)
	}
	for _, finding := range rules.Builtin().Findings {
		all = append(all, &finding.Rule)
	}
	for _, rule := range all {
		for _, example := range rule.Examples {
			entries.Add(example.Text)
			entries.Add(example.After)
		}
	}
}

func addLibrary(entries wording.Entries, path string) error {
	file, err := elf.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	section := file.Section(".rodata")
	if section == nil {
		return nil
	}
	constants, err := section.Data()
	if err != nil {
		return err
	}
	isBinary := func(r rune) bool { return r > '~' || r < ' ' && r != '\n' }
	for text := range bytes.FieldsFuncSeq(constants, isBinary) {
		if isMessage(text) {
			entries.Add(withHoles(string(text)))
		}
	}
	return nil
}

var (
	twoWords = regexp.MustCompile(`(?:^| )[A-Za-z][a-z]+:? [A-Za-z%][a-z]+|[A-Z]{3} [a-z]{3}|^ [a-z]{2,} $|^, \w+=$`)
	// Documentation and code that is compiled at run time lie among the messages.
	notMessage  = regexp.MustCompile(`(?s)\n.*\n.*\n|\n\n.|^Returns? |\) -> |^(?:static|virtual|void|const|typename) |\[with `)
	placeholder = regexp.MustCompile(`%[-#0-9.*]*[lzh]*[sdiufgxpcURSAV]|\{[\w:.]*\}`)
)

func isMessage(text []byte) bool {
	const shortest = 4
	return len(text) >= shortest && twoWords.Match(text) && !notMessage.Match(text)
}

// withHoles marks where values go. C++ builds a message from parts, with a value wherever a part has an open end.
func withHoles(text string) string {
	text = placeholder.ReplaceAllString(text, wording.Hole)
	if strings.IndexAny(text, " ,.)]'") == 0 {
		text = wording.Hole + text
	}
	if strings.LastIndexAny(text, " =(['") == len(text)-1 {
		text += wording.Hole
	}
	return text
}
