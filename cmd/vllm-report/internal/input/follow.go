package input

import (
	"context"
	"errors"
	"io"
	"maps"
	"os"
	"slices"

	"go.opentelemetry.io/collector/component"
	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/metric/noop"
	"go.uber.org/zap"

	"github.com/otelcol-vllm/otelcol-vllm/cmd/vllm-report/internal/export"
	"github.com/otelcol-vllm/otelcol-vllm/cmd/vllm-report/internal/paste"
	"github.com/otelcol-vllm/otelcol-vllm/cmd/vllm-report/internal/unpack"
	"github.com/otelcol-vllm/otelcol-vllm/internal/files/follow"
	"github.com/otelcol-vllm/otelcol-vllm/internal/files/tail"
	"github.com/otelcol-vllm/otelcol-vllm/internal/otlp/deliver"
	"github.com/otelcol-vllm/otelcol-vllm/internal/selftelemetry"
	"github.com/otelcol-vllm/otelcol-vllm/receiver/vllmreceiver"
)

var errNotLive = errors.New("an archive or an export cannot be followed: read it without --follow")

// Follow reads the logs at paths as they grow, with the receiver's follower, until ctx ends or there are only pipes that have.
// It calls update after each look at them, and says whether all that was there at the start has been read. False ends it.
func (r *Reader) Follow(ctx context.Context, paths []string, stdin io.Reader, cfg *vllmreceiver.Config, update func(caughtUp bool) bool) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	r.begin(ctx, paths)
	w := &watcher{reader: r, update: update, stop: stop}
	var stored []string
	for _, path := range paths {
		if path == Stdin || isPipe(path) {
			w.pipes = append(w.pipes, r.newLivePipe(path, stdin))
		} else {
			stored = append(stored, path)
		}
	}
	include := slices.Concat(r.Files.Include, globsOf(stored))
	w.hasFiles = len(include) > 0

	health, err := selftelemetry.New(component.TelemetrySettings{Logger: zap.NewNop(), MeterProvider: noop.NewMeterProvider()}, attribute.KeyValue{})
	if err != nil {
		return err
	}
	defer health.Close()
	follower := follow.New(follow.Config{
		Include: include, Exclude: slices.Concat(r.Files.Exclude, r.notLive(stored)), ExcludeOlderThan: cfg.ExcludeOlderThan,
		PollInterval: cfg.PollInterval, MaxLineBytes: r.Files.MaxLineBytes, Lag: tail.DefaultLag, Conversion: &cfg.Config, Watcher: w,
	}, r.Engine, deliver.NewSender(deliver.Consumers{}, health), health)
	if err := follower.Open(ctx, nil); err != nil {
		return err
	}
	follower.Run(context.WithoutCancel(ctx), ctx.Done())
	for _, p := range w.pipes {
		p.end()
	}
	r.Listener.EndLog(&paste.Tail{}) // a log that grows is no paste
	return nil
}

// globsOf also covers what may appear later: a path that is not there yet, and a job's other file.
func globsOf(paths []string) (globs []string) {
	for _, path := range paths {
		info, err := os.Stat(path)
		if err != nil || info.IsDir() {
			globs = append(globs, tail.Escape(path)+"/**")
		}
		if err == nil && info.IsDir() {
			continue
		}
		globs = append(globs, tail.Escape(path))
		if partner, isPaired := partnerOf(path); isPaired {
			globs = append(globs, tail.Escape(partner))
		}
	}
	return globs
}

// notLive names the files that only a single reading can take, and returns globs for them.
func (r *Reader) notLive(paths []string) (globs []string) {
	kinds := surveyOf(paths, r.options(nil)).kinds
	for _, path := range slices.Sorted(maps.Keys(kinds)) {
		if kinds[path] != unpack.Plain || export.Detect(headOf(path)) != nil {
			r.lost(path, errNotLive)
			globs = append(globs, tail.Escape(path))
		}
	}
	return globs
}

// watcher is told how the follower gets on, and reads the pipes on its goroutine.
type watcher struct {
	reader   *Reader
	pipes    []*livePipe
	hasFiles bool
	update   func(caughtUp bool) bool
	stop     func()
}

func (w *watcher) Number(path string) int32          { return w.reader.number(path) }
func (w *watcher) Unreadable(path string, err error) { w.reader.lost(path, err) }

func (w *watcher) Cut(path string) { w.reader.lost(path, errLongLine) }

func (w *watcher) Polled(caughtUp bool) (hurry bool) {
	open := w.hasFiles
	for _, p := range w.pipes {
		p.turn()
		hurry = hurry || p.behind
		open = open || !p.ended
	}
	if !open || !w.update(caughtUp) {
		w.stop()
	}
	return hurry
}
