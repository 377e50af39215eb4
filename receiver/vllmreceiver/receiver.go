package vllmreceiver

import (
	"context"
	"errors"
	"sync"
	"time"

	"go.opentelemetry.io/collector/component"
	"go.opentelemetry.io/collector/receiver"
	"go.opentelemetry.io/otel/attribute"

	"github.com/otelcol-vllm/otelcol-vllm/internal/engine"
	"github.com/otelcol-vllm/otelcol-vllm/internal/files/checkpoint"
	"github.com/otelcol-vllm/otelcol-vllm/internal/files/follow"
	"github.com/otelcol-vllm/otelcol-vllm/internal/files/tail"
	"github.com/otelcol-vllm/otelcol-vllm/internal/otlp/deliver"
	"github.com/otelcol-vllm/otelcol-vllm/internal/selftelemetry"
)

// patience is how long a shutdown waits for a consumer that takes nothing.
// The Collector gives its shutdown no deadline, and a pod's is 30 seconds.
const patience = 3 * time.Second

type vllmReceiver struct {
	cfg      *Config
	settings receiver.Settings
	next     deliver.Consumers

	startOnce, stopOnce sync.Once
	health              *selftelemetry.Reporter
	sender              *deliver.Sender
	// stop asks the loop to flush and end, giveUp makes it stop sending, and done gives its result.
	stop   chan struct{}
	giveUp context.CancelFunc
	done   chan error
}

// Start is called once for each signal.
func (r *vllmReceiver) Start(ctx context.Context, host component.Host) (err error) {
	r.startOnce.Do(func() { err = r.start(ctx, host) })
	if r.health != nil {
		r.health.Status.AddHost(host)
	}
	return err
}

func (r *vllmReceiver) start(ctx context.Context, host component.Host) error {
	follower, err := r.assemble()
	if err != nil {
		return err
	}
	store, err := r.openStore(ctx, host)
	if err != nil {
		return err
	}
	closeStore := func() error { return store.Close(context.WithoutCancel(ctx)) }
	if err := follower.Open(ctx, store); err != nil {
		return errors.Join(err, closeStore())
	}
	var sending context.Context
	sending, r.giveUp = context.WithCancel(context.Background())
	r.stop = make(chan struct{})
	r.done = make(chan error, 1)
	go func() {
		follower.Run(sending, r.stop)
		r.done <- closeStore()
	}()
	return nil
}

func (r *vllmReceiver) assemble() (*follow.Follower, error) {
	var err error
	r.health, err = selftelemetry.New(r.settings.TelemetrySettings, attribute.String("receiver", r.settings.ID.String()))
	if err != nil {
		return nil, err
	}
	next, err := observed(r.next, r.settings)
	if err != nil {
		return nil, err
	}
	eng, err := engine.New(&r.cfg.Config, engine.Settings{
		Metrics: next.Metrics != nil, Traces: next.Traces != nil, Logs: next.Logs != nil,
		MaxLineBytes: int(r.cfg.MaxLogSize),
		Version:      r.settings.BuildInfo.Version,
		Logger:       r.health.Logger(),
		Skipped:      r.health.Skipped,
	})
	if err != nil {
		return nil, err
	}
	r.sender = deliver.NewSender(next, r.health)
	r.sender.Retry = deliver.Retry(r.cfg.RetryOnFailure)
	follower := follow.New(follow.Config{
		Include: r.cfg.Include, Exclude: r.cfg.Exclude,
		ExcludeOlderThan: r.cfg.ExcludeOlderThan,
		Start:            r.cfg.start(),
		PollInterval:     r.cfg.PollInterval,
		MaxLineBytes:     int(r.cfg.MaxLogSize),
		Lag:              tail.DefaultLag,
		Conversion:       &r.cfg.Config,
	}, eng, r.sender, r.health)
	return follower, errors.Join(r.health.WatchServers(eng.Servers), r.health.WatchProgress(follower.Backlog, follower.Lag))
}

func (r *vllmReceiver) openStore(ctx context.Context, host component.Host) (*checkpoint.Saver, error) {
	if r.cfg.StorageID == nil {
		return nil, nil
	}
	client, err := checkpoint.Open(ctx, host, *r.cfg.StorageID, component.KindReceiver, r.settings.ID)
	if err != nil {
		return nil, err
	}
	return checkpoint.NewSaver(ctx, client, r.sender, r.health)
}

// Shutdown is called once for each signal. The first call flushes all three.
func (r *vllmReceiver) Shutdown(ctx context.Context) (err error) {
	r.stopOnce.Do(func() {
		instances.CompareAndDelete(r.cfg, r)
		if r.done != nil {
			err = r.wait(ctx)
		}
		if r.health != nil {
			r.health.Close()
		}
	})
	return err
}

// wait lets the loop flush for as long as it gets somewhere, and leaves it time to save before ctx ends.
func (r *vllmReceiver) wait(ctx context.Context) error {
	defer r.giveUp()
	r.health.Status.Close()
	close(r.stop)
	if deadline, ok := ctx.Deadline(); ok {
		defer time.AfterFunc(time.Until(deadline)*3/4, r.giveUp).Stop()
	}
	const mostStalls = 5
	for sent, stalls := r.sender.Sent(), 0; stalls < mostStalls; {
		select {
		case err := <-r.done:
			return err
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(patience):
		}
		if now := r.sender.Sent(); now != sent {
			sent = now
		} else {
			r.giveUp()
			stalls++
		}
	}
	return errors.New("the next consumer did not return when it was cancelled")
}
