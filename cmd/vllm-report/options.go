package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/otelcol-vllm/otelcol-vllm/cmd/vllm-report/internal/input"
	"github.com/otelcol-vllm/otelcol-vllm/cmd/vllm-report/internal/report"
	"github.com/otelcol-vllm/otelcol-vllm/internal/config"
	"github.com/otelcol-vllm/otelcol-vllm/receiver/vllmreceiver"
)

const usage = `vllm-report explains a vLLM log: what happened, why, and what to do.

Usage:
  vllm-report [flags] [FILE | FOLDER | -]...

  vllm-report slurm-81234.out
  kubectl logs llm-0 --previous | vllm-report
  vllm-report --follow vllm.log
  vllm-report --compare sweep/
  vllm-report --format html -o report.html /var/log/vllm/

It reads all that the vllm receiver reads, archives, notebooks, and exports from
CloudWatch, Google Cloud, Loki and Grafana. Prompts, outputs and keys stay out
of the report.

Output:
  -f, --format FORMAT   text, html, markdown, csv, json or otlp (default: text,
                        or by the ending of -o)
  -o, --output FILE     write to a file
      --follow          print what happens as the logs grow, until Ctrl-C
      --compare         one row for each run, with the settings that differ
      --brief           only the verdicts
      --all             all notes, more runs and messages, whole errors
      --raw             errors as the log has them, with any prompt or key
      --color WHEN      auto, always or never
      --fail-on LIST    also exit with 1 on: condition, finding, info; or never

Reading:
      --config FILE     the receiver's options as YAML, or a Collector's config
      --set KEY=VALUE   one such option, such as conditions.stalled.for=2m
      --timezone ZONE   the zone of the log's times (default: auto)
      --model NAME      the model, where the log does not name it
      --line-prefix RE  what else stands before each line
      --rules FILE      a file of your own rules
      --exclude GLOB    files to leave out

Help:
      --explain NAME    the runbook's entry for a cause, condition or finding
      --completion SH   a script that completes flags in bash, zsh or fish
      --version

Exit status: 1 if a run failed, stalled, was stuck in its start or in a crash
loop; 2 for bad usage or no vLLM record; else 0.
`

// The formats.
const (
	formatText     = "text"
	formatHTML     = "html"
	formatMarkdown = "markdown"
	formatCSV      = "csv"
	formatJSON     = "json"
	formatOTLP     = "otlp"
)

// The values that some flags take.
var (
	formats     = []string{formatText, formatHTML, formatMarkdown, formatCSV, formatJSON, formatOTLP}
	colours     = []string{"auto", "always", "never"}
	failOnWords = []string{"failure", "condition", "finding", "info", "never"}
)

var errNoInput = errors.New("no input")

type options struct {
	paths           []string
	format, output  string
	colour          string
	brief, all      bool
	raw             bool
	failOn          failOn
	version         bool
	compare, follow bool
	// entry and shell are the values of --explain and --completion.
	entry, shell string
	receiver     *vllmreceiver.Config
}

// newFlagSet gives no flag a description: usage has them.
func newFlagSet(o *options, receiver *receiverFlags) *pflag.FlagSet {
	flags := pflag.NewFlagSet("vllm-report", pflag.ContinueOnError)
	flags.SetOutput(io.Discard)
	flags.StringVarP(&o.format, "format", "f", "", "")
	flags.StringVarP(&o.output, "output", "o", "", "")
	flags.StringVar(&o.colour, "color", "auto", "")
	flags.BoolVar(&o.brief, "brief", false, "")
	flags.BoolVar(&o.all, "all", false, "")
	flags.BoolVar(&o.raw, "raw", false, "")
	flags.BoolVar(&o.version, "version", false, "")
	flags.BoolVar(&o.follow, "follow", false, "")
	flags.BoolVar(&o.compare, "compare", false, "")
	flags.StringVar(&o.entry, "explain", "", "")
	flags.StringVar(&o.shell, "completion", "", "")
	flags.Func("fail-on", "", o.failOn.add)
	receiver.register(flags)
	return flags
}

// parseOptions reads standard input if there is no path, unless that is a terminal.
func parseOptions(args []string, stdinIsTerminal bool) (*options, error) {
	o := &options{}
	var receiver receiverFlags
	flags := newFlagSet(o, &receiver)
	err := flags.Parse(args)
	if err != nil {
		return nil, fmt.Errorf("%w\n`vllm-report --help` lists the flags", err)
	}
	if o.version || o.shell != "" {
		return o, nil
	}
	o.paths = flags.Args()
	if o.format == "" {
		o.format = formatFor(o.output)
	}
	o.receiver, err = receiver.load()
	if err != nil || o.entry != "" {
		return o, err
	}
	if o.format != formatOTLP { // which is to be just what the receiver would send
		o.paths = input.WithPartners(o.paths)
	}
	if len(o.paths) == 0 && !stdinIsTerminal {
		o.paths = []string{input.Stdin}
	}
	if len(o.paths) > 0 {
		o.receiver.Include = nil
	} else if len(o.receiver.Include) == 0 {
		return nil, errNoInput
	}
	return o, o.check()
}

func formatFor(output string) string {
	switch strings.ToLower(filepath.Ext(output)) {
	case ".html", ".htm":
		return formatHTML
	case ".md", ".markdown":
		return formatMarkdown
	case ".csv":
		return formatCSV
	case ".json":
		return formatJSON
	}
	return formatText
}

func (o *options) check() error {
	errs := []error{
		config.OneOf("--format", o.format, formats...),
		config.OneOf("--color", o.colour, colours...),
	}
	if o.follow && o.format == formatOTLP {
		errs = append(errs, errors.New("--follow does not go with --format otlp: a Collector sends that as it happens"))
	}
	if o.compare && (o.format == formatJSON || o.format == formatOTLP) {
		errs = append(errs, errors.New("--compare writes text, html, markdown or csv"))
	}
	if o.raw && o.format == formatOTLP {
		errs = append(errs, errors.New("--raw does not go with --format otlp, which is what a Collector would send"))
	}
	for _, path := range o.paths {
		if path == input.Stdin {
			continue
		}
		_, err := os.Stat(path)
		switch {
		case errors.Is(err, os.ErrNotExist) && o.follow: // a job may not have begun
		case errors.Is(err, os.ErrNotExist):
			errs = append(errs, fmt.Errorf("there is no file or folder %q", path))
		case err != nil:
			errs = append(errs, err)
		}
	}
	return errors.Join(errs...)
}

// failOn lists what is to give exit status 1 beside a failure.
type failOn []string

func (f *failOn) add(list string) error {
	for word := range strings.SplitSeq(list, ",") {
		word = strings.TrimSpace(word)
		if !slices.Contains(failOnWords, word) {
			return errors.New("use failure, condition, finding, info or never, with commas between")
		}
		*f = append(*f, word)
	}
	return nil
}

func (f failOn) matches(alarms *report.Alarms) bool {
	if slices.Contains(f, "never") {
		return false
	}
	shown := map[string]bool{"condition": alarms.Condition, "finding": alarms.Finding, "info": alarms.Finding || alarms.InfoFinding}
	return alarms.Failure || slices.ContainsFunc(f, func(word string) bool { return shown[word] })
}
