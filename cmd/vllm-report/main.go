// Command vllm-report explains a vLLM log: what happened, why, and what to do.
//
// It runs the receiver's own engine in process.
// docs/report.md is its manual.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime/debug"
	"strings"
	"syscall"

	"github.com/spf13/pflag"

	"github.com/otelcol-vllm/otelcol-vllm/cmd/vllm-report/internal/words"
)

// The exit statuses.
const (
	exitOK      = 0
	exitTrouble = 1
	exitUsage   = 2
)

// version is set by make, through the linker.
var version string

// streams are those of the process.
type streams struct {
	in       io.Reader
	out, err io.Writer
}

// headroom is never touched. Go collects garbage each time its heap has doubled, which without it is a fifth of the work
// for a log full of errors.
var headroom []byte //nolint:unused // it only has to be reachable

func main() {
	headroom = make([]byte, 8<<20)
	// The first signal ends the reading, and a second the process.
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	context.AfterFunc(ctx, stop)
	os.Exit(run(ctx, os.Args[1:], streams{in: os.Stdin, out: os.Stdout, err: os.Stderr}))
}

func run(ctx context.Context, args []string, std streams) int {
	status, err := dispatch(ctx, args, std)
	if err != nil {
		complain(std.err, err.Error())
		return exitUsage
	}
	return status
}

// dispatch does what the arguments ask for. Its status counts only if there is no error.
func dispatch(ctx context.Context, args []string, std streams) (status int, err error) {
	if isCompletionRequest(args) {
		return exitOK, complete(ctx, args, std.out)
	}
	o, err := parseOptions(args, isTerminal(std.in))
	switch {
	case errors.Is(err, pflag.ErrHelp):
		fmt.Fprint(std.out, usage)
		return exitOK, nil
	case errors.Is(err, errNoInput):
		fmt.Fprint(std.err, usage)
		return exitUsage, nil
	case err != nil:
		return exitUsage, err
	case o.version:
		fmt.Fprintln(std.out, "vllm-report", ownVersion())
		return exitOK, nil
	case o.shell != "":
		return exitOK, printCompletion(o.shell, std.out)
	case o.entry != "":
		return exitOK, printEntry(o, std.out)
	}
	alarms, err := explain(ctx, o, std)
	if err == nil && o.failOn.matches(alarms) {
		return exitTrouble, nil
	}
	return exitOK, err
}

// complain writes a message that may quote a file's name or content.
func complain(w io.Writer, message string) {
	prefix := "vllm-report: "
	for line := range strings.SplitSeq(strings.TrimSpace(message), "\n") {
		fmt.Fprintln(w, prefix+words.Printable(line))
		prefix = "  "
	}
}

func ownVersion() string {
	if version != "" {
		return version
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}
