package main

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/otelcol-vllm/otelcol-vllm/cmd/vllm-report/internal/input"
	"github.com/otelcol-vllm/otelcol-vllm/cmd/vllm-report/internal/report"
	"github.com/otelcol-vllm/otelcol-vllm/cmd/vllm-report/internal/words"
)

// mostNamed bounds the files that a message names.
const mostNamed = 5

// Skip implements input.Listener.
func (j *job) Skip(skip input.Skip) { j.skips = append(j.skips, skip) }

// dropPastes takes the files that a verdict is about off the skipped ones. They hold an error, though no record.
func (j *job) dropPastes(r *report.Report) {
	j.skips = slices.DeleteFunc(j.skips, func(skip input.Skip) bool {
		return slices.ContainsFunc(r.Verdicts, func(v *report.Verdict) bool { return v.Place.File == skip.Path })
	})
}

// skipNote names the files that the report leaves out.
func (j *job) skipNote() string {
	note := "skipped " + words.Count(len(j.skips), "file") + " with no vLLM record:"
	return note + j.skipLines(j.skips)
}

// skipLines gives each file a line, and puts those with a hint first.
func (j *job) skipLines(skips []input.Skip) string {
	var hinted, others []string
	for _, skip := range skips {
		if skip.Hint == "" {
			others = append(others, "\n"+skip.Path)
		} else {
			hinted = append(hinted, "\n"+skip.Path+": "+skip.Hint)
		}
	}
	lines := slices.Concat(hinted, others)
	if len(lines) > mostNamed && !j.all {
		lines = append(lines[:mostNamed], fmt.Sprintf("\nand %d more, which --all names", len(skips)-mostNamed))
	}
	return strings.Join(lines, "")
}

func (j *job) noRecord() error {
	text := "found no vLLM record in " + j.inputNames()
	hinted := slices.DeleteFunc(slices.Clone(j.skips), func(skip input.Skip) bool { return skip.Hint == "" })
	switch {
	case len(hinted) > 0:
		text += j.skipLines(hinted)
	case len(j.warnings.list()) > 0: // they say why
	case j.progress.read == 0 && !j.follow:
		text += ": there was nothing to read"
	default:
		text += "\nvLLM's lines look like `INFO 03-14 09:26:53 [loggers.py:123] ...`.\n" +
			"It prints most of them on standard output, and its errors on standard error: save both."
	}
	return errors.New(text)
}

func (j *job) inputNames() string {
	inputs := slices.Clone(j.receiver.Include)
	for _, path := range j.paths {
		if path == input.Stdin {
			path = "standard input"
		}
		inputs = append(inputs, path)
	}
	if len(inputs) > mostNamed {
		return fmt.Sprintf("these %d paths", len(inputs))
	}
	return strings.Join(inputs, ", ")
}
