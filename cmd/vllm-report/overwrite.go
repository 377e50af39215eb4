package main

import (
	"fmt"
	"io"
	"os"
	"regexp"

	"github.com/otelcol-vllm/otelcol-vllm/cmd/vllm-report/internal/input"
)

var colourCode = regexp.MustCompile(`\x1b\[[\d;]*m`)

// reportStart matches the first bytes of a report in each format.
var reportStart = regexp.MustCompile(`^(?:` +
	`(?:FAILED  |WARN    |NOTE    |OK      )[A-Z\d]` +
	`|(?:  [A-Z_/ \d]+\n)*  RUN +[A-Z]` +
	`|<!-- vllm-report -->` +
	`|(?:notice,)?server,run,file,begin,` +
	`|<!doctype html>(?s:.*)<title>vLLM report: ` +
	`|\{\n  "schema_version": ` +
	`|\{"resource(?:Metrics|Spans|Logs)":)`)

// checkOutput refuses to write over a file that would be read, unless that is an earlier report.
func (j *job) checkOutput() error {
	output, err := os.Stat(j.output)
	if err != nil || !output.Mode().IsRegular() || output.Size() == 0 || isReport(j.output) {
		return nil //nolint:nilerr // a file that is not there yet is no input
	}
	for _, info := range j.reader.Inputs(input.WithPartners(j.paths), j.std.in) {
		if os.SameFile(info, output) {
			return fmt.Errorf("-o would overwrite the log %q: give the report a name of its own", j.output)
		}
	}
	return nil
}

func isReport(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	head, _ := io.ReadAll(io.LimitReader(file, 4096)) // what cannot be read is no report
	return reportStart.Match(colourCode.ReplaceAll(head, nil))
}
