package main

import (
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/otelcol-vllm/otelcol-vllm/cmd/vllm-report/internal/render"
	"github.com/otelcol-vllm/otelcol-vllm/cmd/vllm-report/internal/runbook"
	"github.com/otelcol-vllm/otelcol-vllm/internal/config"
	"github.com/otelcol-vllm/otelcol-vllm/internal/vllm/rules"
)

// printEntry answers --explain.
func printEntry(o *options, stdout io.Writer) error {
	const mostSuggestions = 8
	catalogue, err := rules.Load(o.receiver.Rules)
	if err != nil {
		return err
	}
	book := runbook.Of(catalogue)
	if entries := book.Find(o.entry); len(entries) > 0 {
		return render.Entries(stdout, entries, render.Options{Colour: wantsColour(o.colour, isTerminal(stdout))})
	}
	if near := book.Near(o.entry); len(near) > 0 {
		return fmt.Errorf("the runbook has no entry %q. These are near:\n%s", o.entry, strings.Join(near[:min(len(near), mostSuggestions)], "\n"))
	}
	return fmt.Errorf("the runbook has no entry %q\nGive the name of a cause, a condition or a finding, or of a family such as out_of_memory", o.entry)
}

var shells = []string{"bash", "zsh", "fish"}

// printCompletion answers --completion.
func printCompletion(shell string, stdout io.Writer) error {
	switch shell {
	case "bash":
		return completer().GenBashCompletionV2(stdout, false)
	case "zsh":
		return completer().GenZshCompletionNoDesc(stdout)
	case "fish":
		return completer().GenFishCompletion(stdout, false)
	}
	return config.OneOf("--completion", shell, shells...)
}

// isCompletionRequest reports whether the script of printCompletion is calling.
func isCompletionRequest(args []string) bool {
	return len(args) > 0 && (args[0] == cobra.ShellCompRequestCmd || args[0] == cobra.ShellCompNoDescRequestCmd)
}

func complete(ctx context.Context, args []string, stdout io.Writer) error {
	command := completer()
	command.SetArgs(args)
	command.SetOut(stdout)
	command.SetErr(io.Discard)
	return command.ExecuteContext(ctx)
}

// completer is the command as cobra needs to know it.
func completer() *cobra.Command {
	command := &cobra.Command{Use: "vllm-report", Args: cobra.ArbitraryArgs, CompletionOptions: cobra.CompletionOptions{DisableDefaultCmd: true}}
	command.Flags().AddFlagSet(newFlagSet(&options{}, &receiverFlags{}))
	for flag, values := range map[string][]string{
		"format": formats, "color": colours, "fail-on": failOnWords, "completion": shells, "explain": runbook.Of(rules.Builtin()).Names(),
	} {
		_ = command.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(values, cobra.ShellCompDirectiveNoFileComp)) // the flags exist
	}
	return command
}
