// Command replay runs the built Collector on one vLLM log, prints the telemetry
// for a person to read, and ends with vllm-report's report. It never parses the
// log: all the telemetry that it prints has arrived over OTLP.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"
)

type options struct {
	binary, report string
	log, otlp      string
	set            []string
	all            bool
}

func main() {
	var o options
	flag.StringVar(&o.binary, "bin", "bin/otelcol-vllm", "the Collector to run")
	flag.StringVar(&o.report, "report", "bin/vllm-report", "the report command to run")
	flag.StringVar(&o.log, "log", "testdata/sample.log", "the log to read, which may be gzipped")
	flag.StringVar(&o.otlp, "otlp", "", "also send to this endpoint: `host:port` for gRPC without TLS, or a URL for HTTP")
	flag.BoolVar(&o.all, "all", false, "list every span and event, with all its attributes")
	flag.Func("set", "receiver `options` as key=value, separated by spaces", func(pairs string) error {
		o.set = append(o.set, strings.Fields(pairs)...)
		return nil
	})
	flag.Parse()
	if flag.NArg() > 0 {
		flag.Usage()
		os.Exit(2)
	}

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := replay(ctx, o, os.Stdout, os.Stderr)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "replay:", err)
		os.Exit(1)
	}
}

func replay(ctx context.Context, o options, stdout, stderr io.Writer) error {
	o.log = expandHome(o.log)
	d := newDigest(o.all)
	problems, err := collect(ctx, o, d)
	if ctx.Err() != nil {
		return errors.New("interrupted")
	}
	if err != nil {
		return err
	}
	if len(d.servers) == 0 {
		return fmt.Errorf("found no vLLM record in %s\n"+
			"vLLM's lines look like `INFO 03-14 09:26:53 [loggers.py:123] ...`. If yours have something unusual in front,\n"+
			"describe it with SET='line_prefix=REGEX' (see docs/configuration.md)%s", o.log, lines(problems))
	}
	if len(problems) > 0 {
		fmt.Fprintf(stderr, "The Collector warned:%s\n\n", lines(problems))
	}
	if o.otlp != "" {
		fmt.Fprintf(stderr, "Sent to %s.\n\n", o.otlp)
	}
	if err := d.print(stdout); err != nil {
		return err
	}
	return printReport(ctx, o, stdout)
}

// expandHome does what not every shell does for LOG=~/x.
func expandHome(path string) string {
	rest, found := strings.CutPrefix(path, "~/")
	home, err := os.UserHomeDir()
	if !found || err != nil {
		return path
	}
	return filepath.Join(home, rest)
}

// lines puts each text on a new, indented line.
func lines(texts []string) string {
	var b strings.Builder
	for _, text := range texts {
		b.WriteString("\n  " + text)
	}
	return b.String()
}
