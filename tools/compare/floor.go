package main

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"syscall"
	"time"

	"go.opentelemetry.io/collector/component/componenttest"
	"go.opentelemetry.io/collector/confmap"
	"go.opentelemetry.io/collector/consumer"
	"go.opentelemetry.io/collector/receiver/receivertest"
	"go.uber.org/zap"
	"go.uber.org/zap/zaptest/observer"

	"github.com/otelcol-vllm/otelcol-vllm/internal/testutil/harness"
	"github.com/otelcol-vllm/otelcol-vllm/receiver/vllmreceiver"
)

// runFloor prints the CPU seconds that a floor's work takes, without those of preparing it.
func runFloor(ctx context.Context, floor, pattern, options string) error {
	var work func() error
	switch floor {
	case "lines":
		work = func() error { return countLines(pattern) }
	case "pdata":
		output, err := recordOutput(ctx, pattern, options)
		if err != nil {
			return err
		}
		work = func() error {
			output.rebuild()
			return nil
		}
	default:
		return fmt.Errorf("there is no floor %q: use lines or pdata", floor)
	}
	runtime.GC()
	before := ownCPU()
	if err := work(); err != nil {
		return err
	}
	fmt.Println((ownCPU() - before).Seconds())
	return nil
}

func ownCPU() time.Duration {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // it fails only for a wrong argument
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

func countLines(pattern string) error {
	paths, err := filepath.Glob(pattern)
	if err != nil {
		return err
	}
	var lines lineCounter
	for _, path := range paths {
		file, err := os.Open(path)
		if err != nil {
			return err
		}
		_, err = io.Copy(&lines, file)
		if err := errors.Join(err, file.Close()); err != nil {
			return err
		}
	}
	if lines == 0 {
		return fmt.Errorf("there are no lines in %s", pattern)
	}
	return nil
}

type lineCounter int

func (n *lineCounter) Write(text []byte) (int, error) {
	*n += lineCounter(bytes.Count(text, []byte("\n")))
	return len(text), nil
}

// recordOutput runs the receiver on the files, to learn what its spans and events look like and how many there are.
func recordOutput(ctx context.Context, pattern, options string) (*output, error) {
	cfg := vllmreceiver.NewDefaultConfig()
	cfg.Include = []string{pattern}
	cfg.StartAt = vllmreceiver.StartAtBeginning
	cfg.Requests.Spans = vllmreceiver.SpansAll
	var changes map[string]any
	if err := json.Unmarshal([]byte(cmp.Or(options, "null")), &changes); err != nil {
		return nil, err
	}
	if err := confmap.NewFromStringMap(changes).Unmarshal(cfg); err != nil {
		return nil, err
	}
	factory := vllmreceiver.NewFactory()
	settings := receivertest.NewNopSettings(factory.Type())
	core, logged := observer.New(zap.InfoLevel)
	settings.Logger = zap.New(core)

	var out output
	traces, _ := consumer.NewTraces(out.addTraces) // these fail only for a nil function
	logs, _ := consumer.NewLogs(out.addLogs)
	_, tracesErr := factory.CreateTraces(ctx, settings, cfg, traces)
	receiver, logsErr := factory.CreateLogs(ctx, settings, cfg, logs)
	if err := errors.Join(tracesErr, logsErr); err != nil {
		return nil, err
	}
	if err := receiver.Start(ctx, componenttest.NewNopHost()); err != nil {
		return nil, err
	}
	for logged.FilterMessage(harness.CaughtUp).Len() == 0 && ctx.Err() == nil {
		time.Sleep(pollInterval)
	}
	return &out, errors.Join(ctx.Err(), receiver.Shutdown(ctx))
}
