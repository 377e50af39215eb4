package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/otelcol-vllm/otelcol-vllm/internal/testutil/harness"
)

const (
	// exportFailed starts the error that an exporter logs when it gives up.
	exportFailed = "Exporting failed"
	sendTimeout  = 10 * time.Second
	stopTimeout  = time.Minute
)

// collect runs the Collector until it has read the log, and returns its warnings.
func collect(ctx context.Context, o options, consumer harness.Consumer) ([]string, error) {
	pattern, err := patternFor(o.log)
	if err != nil {
		return nil, err
	}
	flags, err := setFlags(o.set)
	if err != nil {
		return nil, err
	}
	sink, err := harness.NewSink(consumer)
	if err != nil {
		return nil, err
	}
	defer sink.Close()

	config := harness.ReceiverConfig(harness.Map{"include": []string{pattern}, "metric_timestamps": "log"}, sink.Address())
	if o.otlp != "" {
		id, exporter, err := exporterFor(ctx, o.otlp)
		if err != nil {
			return nil, err
		}
		config.Exporters[id] = exporter
	}
	collector, err := config.Start(o.binary, flags...)
	if err != nil {
		return nil, fmt.Errorf("%w; `make build` writes the Collector", err)
	}
	defer collector.Kill()

	// The receiver would retry a refused export for ever, so stop at the first.
	if err := collector.Await(ctx, harness.CaughtUp, exportFailed); err != nil {
		return nil, startError(collector.Output(), err)
	}
	if !strings.Contains(collector.Output(), exportFailed) {
		stopCtx, cancel := context.WithTimeout(ctx, stopTimeout)
		defer cancel()
		err = collector.Stop(stopCtx)
	}
	var warnings []string
	for _, p := range harness.Problems(collector.Output()) {
		if strings.HasPrefix(p.Message, exportFailed) && o.otlp != "" {
			return nil, fmt.Errorf("%s did not take the telemetry: %s\n%s", o.otlp, p.Error, endpointForms)
		}
		warnings = append(warnings, strings.TrimSuffix(p.Message+": "+p.Error, ": "))
	}
	return warnings, err
}

// startError prefers the Collector's own last word, such as a refused option, to its whole log.
func startError(output string, err error) error {
	if _, reason, found := strings.Cut("\n"+output, "\nError: "); found {
		return errors.New(strings.TrimSpace(reason))
	}
	return err
}

var globEscapes = strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`, "]", `\]`, "{", `\{`, "}", `\}`)

// patternFor checks that path is a log to read, and returns a glob that matches only it.
func patternFor(path string) (string, error) {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return "", fmt.Errorf("there is no file %q", path)
	case err != nil:
		return "", err
	case !info.Mode().IsRegular():
		return "", fmt.Errorf("%s is a folder, a pipe or a device; name one log file", path)
	case info.Size() == 0:
		return "", fmt.Errorf("%s is empty", path)
	}
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	file.Close()
	absolute, err := filepath.Abs(path)
	return globEscapes.Replace(filepath.ToSlash(absolute)), err
}

// setFlags turns key=value pairs into the Collector's flags.
func setFlags(pairs []string) ([]string, error) {
	var flags []string
	for _, pair := range pairs {
		if !strings.Contains(pair, "=") {
			return nil, fmt.Errorf("the option %q is not of the form key=value", pair)
		}
		flags = append(flags, "--set", "receivers.vllm."+pair)
	}
	return flags, nil
}

const endpointForms = "Give host:port for OTLP/gRPC without TLS (usually port 4317), or a URL for OTLP/HTTP (usually http://host:4318)."

// exporterFor checks that something listens at endpoint, and configures an exporter for it.
func exporterFor(ctx context.Context, endpoint string) (id string, config harness.Map, err error) {
	id, config = "otlp_grpc/copy", harness.Exporter(endpoint)
	address := endpoint
	if u, err := url.Parse(endpoint); err == nil && slices.Contains([]string{"http", "https"}, u.Scheme) {
		id, address = "otlp_http/copy", u.Host
		delete(config, "tls")
		if u.Port() == "" {
			address = net.JoinHostPort(u.Hostname(), u.Scheme)
		}
	}
	config["timeout"] = sendTimeout.String()
	config["retry_on_failure"] = harness.Map{"enabled": false}

	dialer := net.Dialer{Timeout: sendTimeout}
	conn, err := dialer.DialContext(ctx, "tcp", address)
	if err != nil {
		return "", nil, fmt.Errorf("cannot reach %s: %w\n%s", endpoint, err, endpointForms)
	}
	return id, config, conn.Close()
}
