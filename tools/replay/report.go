package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"strings"
)

// printReport ends the output with what vllm-report says of the same log, with the same options.
func printReport(ctx context.Context, o options, stdout io.Writer) error {
	args := []string{"--fail-on", "never"}
	if o.all {
		args = append(args, "--all")
	}
	for _, pair := range o.set {
		args = append(args, "--set", pair)
	}
	fmt.Fprintln(stdout, "REPORT")
	var complaints strings.Builder
	cmd := exec.CommandContext(ctx, o.report, append(args, "--", o.log)...)
	cmd.Stdout = stdout
	cmd.Stderr = &complaints // the Collector has given the same warnings
	err := cmd.Run()
	if _, ran := errors.AsType[*exec.ExitError](err); ran {
		return errors.New(strings.TrimSpace(complaints.String()))
	}
	if err != nil {
		return fmt.Errorf("%w; `make build` writes vllm-report", err)
	}
	return nil
}
