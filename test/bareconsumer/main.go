// Command bareconsumer reads files with contrib's fileconsumer and does nothing
// with their lines. It is the floor that `make cost` compares the receiver with,
// and a module of its own so that the receiver's users do not inherit stanza.
//
// It prints "caught up" once it has read SIZE bytes, and runs until SIGINT or SIGTERM.
package main

import (
	"context"
	"fmt"
	"log"
	"os"
	"os/signal"
	"strconv"
	"syscall"

	"github.com/open-telemetry/opentelemetry-collector-contrib/pkg/stanza/fileconsumer"
	"go.opentelemetry.io/collector/component/componenttest"
)

func main() {
	if len(os.Args) != 3 {
		log.Fatal("usage: bareconsumer FILE SIZE")
	}
	if err := run(os.Args[1], os.Args[2]); err != nil {
		log.Fatal(err)
	}
}

func run(path, sizeText string) error {
	size, err := strconv.ParseInt(sizeText, 10, 64)
	if err != nil {
		return err
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()

	cfg := fileconsumer.NewConfig()
	cfg.Include = []string{path}
	cfg.StartAt = "beginning"
	cfg.Encoding = "utf-8-raw" // its cheapest setting
	manager, err := cfg.Build(componenttest.NewNopTelemetrySettings(),
		func(_ context.Context, lines [][]byte, _ map[string]any, _ int64, offsets []int64) error {
			if offsets[len(lines)] >= size {
				fmt.Println("caught up")
			}
			return nil
		})
	if err != nil {
		return err
	}
	if err := manager.Start(nil); err != nil {
		return err
	}
	<-ctx.Done()
	return manager.Stop()
}
