package main

import (
	"fmt"
	"strings"

	"github.com/otelcol-vllm/otelcol-vllm/internal/vllm/rules"
)

func familyIndex() string {
	var out strings.Builder
	out.WriteString("| Failure (`error.type`) | In short |\n|---|---|\n")
	for _, entry := range rules.Builtin().Families {
		fmt.Fprintf(&out, "| [`%s`](#%s) | %s |\n", entry.Family, strings.ToLower(string(entry.Family)), entry.Summary)
	}
	return out.String()
}

func families() string {
	var out strings.Builder
	for _, entry := range rules.Builtin().Families {
		fmt.Fprintf(&out, "## %s\n\n%s\n", entry.Family, entry.Runbook)
		for _, cause := range rules.Builtin().Causes {
			if cause.Family == entry.Family {
				writeCause(&out, cause)
			}
		}
	}
	return out.String()
}

// writeCause shows the advice as the receiver gives it for the entry's first example.
func writeCause(out *strings.Builder, cause *rules.Cause) {
	catalogue := rules.Builtin()
	fmt.Fprintf(out, "### %s\n\n", cause.Name)
	diagnosis := catalogue.Named(cause.Name, rules.Facts{})
	if len(cause.Examples) > 0 {
		example := &cause.Examples[0]
		fmt.Fprintf(out, "```text\n%s\n```\n\n", sample(example))
		diagnosis = catalogue.Diagnose(example.AsError(), example.AsFacts())
	}
	fmt.Fprintf(out, "%s\n\n", escape(diagnosis.Advice(nil)))
	if fix := diagnosis.Fix(nil); fix != nil {
		fmt.Fprintf(out, "Try: `%s`\n\n", strings.Join(fix, " "))
	}
	fmt.Fprintf(out, "%s Action: `%s`.\n\n", strings.TrimSpace(cause.Runbook), cause.Action)
}

func sample(example *rules.Example) string {
	var lines []string
	if example.After != "" {
		lines = append(lines, example.After, "...")
	}
	for _, frame := range example.Frames {
		lines = append(lines, "  in "+frame)
	}
	if example.Source != "" {
		lines = append(lines, "    "+example.Source)
	}
	return strings.Join(append(lines, example.Text), "\n")
}

// escape keeps Markdown from reading plain advice as markup.
func escape(text string) string {
	pieces := strings.Split(text, "`")
	for i := 0; i < len(pieces); i += 2 { // the odd ones are code
		pieces[i] = strings.NewReplacer("__", `\_\_`, "<", `\<`, "~", `\~`, "*", `\*`).Replace(pieces[i])
	}
	return strings.Join(pieces, "`")
}
