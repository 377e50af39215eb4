package vllmconnector

import (
	"cmp"
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"go.opentelemetry.io/collector/component"
	"go.opentelemetry.io/collector/connector"
	"go.opentelemetry.io/collector/pdata/plog"
	"go.opentelemetry.io/otel/attribute"
	"go.uber.org/zap"

	"github.com/otelcol-vllm/otelcol-vllm/internal/engine"
	"github.com/otelcol-vllm/otelcol-vllm/internal/files/checkpoint"
	"github.com/otelcol-vllm/otelcol-vllm/internal/limit"
	"github.com/otelcol-vllm/otelcol-vllm/internal/otlp/deliver"
	"github.com/otelcol-vllm/otelcol-vllm/internal/selftelemetry"
)

const (
	tickInterval = 200 * time.Millisecond
	// patience is how long a shutdown waits for a consumer that takes nothing.
	patience = 3 * time.Second
	// catchUp is how long after a hold-up or a restart the sender upstream may still be working off its backlog.
	catchUp = 30 * time.Second
)

var errNotRunning = errors.New("the vllm connector is not running")

type vllmConnector struct {
	cfg      *Config
	settings connector.Settings
	next     deliver.Consumers
	// input is the node whose records are converted.
	input atomic.Pointer[node]

	health *selftelemetry.Reporter
	// ctx ends with the shutdown, or when that gives up on the next consumer.
	ctx      context.Context
	giveUp   context.CancelFunc
	ticker   sync.WaitGroup
	stopOnce sync.Once

	// mu guards the rest.
	mu             sync.Mutex
	unstartedNodes int
	// writers is nil before the start and after the shutdown.
	writers *writers
	engine  *engine.Engine
	sender  *deliver.Sender
	saver   *checkpoint.Saver
	heldUp  time.Time
	// nextCollection is zero until the connector runs.
	nextCollection time.Time
}

// start is called once for each node.
func (c *vllmConnector) start(ctx context.Context, host component.Host) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.writers == nil {
		if err := c.open(ctx, host); err != nil {
			return err
		}
	}
	c.health.Status.AddHost(host)
	// Only the last node's start shows that the consumers of every signal have started.
	c.unstartedNodes--
	if c.unstartedNodes == 0 {
		c.run()
	}
	return nil
}

func (c *vllmConnector) open(ctx context.Context, host component.Host) (err error) {
	c.health, err = selftelemetry.New(c.settings.TelemetrySettings, attribute.String("connector", c.settings.ID.String()))
	if err != nil {
		return err
	}
	c.engine, err = engine.New(&c.cfg.Config, engine.Settings{
		Metrics: c.next.Metrics != nil, Traces: c.next.Traces != nil, Logs: c.next.Logs != nil,
		MaxLineBytes: limit.DefaultLineBytes,
		Version:      c.settings.BuildInfo.Version,
		Logger:       c.health.Logger(),
		Skipped:      c.health.Skipped,
	})
	if err != nil {
		return err
	}
	c.ctx, c.giveUp = context.WithCancel(context.Background())
	c.sender = deliver.NewSender(c.next, c.health)
	c.writers = newWriters(c.engine, c.health, c.cfg)
	if err := c.restore(ctx, host); err != nil {
		return err
	}
	return c.health.WatchServers(c.engine.Servers)
}

func (c *vllmConnector) isRunning() bool { return !c.nextCollection.IsZero() }

// run starts the clock, unless it runs already.
func (c *vllmConnector) run() {
	if c.isRunning() {
		return
	}
	c.nextCollection = time.Now().Add(c.cfg.CollectionInterval)
	c.ticker.Go(func() {
		ticker := time.NewTicker(min(tickInterval, c.cfg.CollectionInterval))
		defer ticker.Stop()
		for {
			select {
			case <-c.ctx.Done():
				return
			case <-ticker.C:
				c.tick(time.Now())
			}
		}
	})
}

// consume takes all of the records or none. Once they are converted it
// reports no error, because a sender that tried again would have them counted twice.
func (c *vllmConnector) consume(ctx context.Context, logs plog.Logs) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.writers == nil {
		return errNotRunning
	}
	c.run()
	sending, done := c.outlast(ctx)
	defer done()
	// Waiting, unlike refusing, does not make the pipeline's other exporters see these records again.
	if !c.sender.Pending.Empty() {
		err := c.sender.Flush(sending)
		c.heldUp = time.Now()
		if err != nil || ctx.Err() != nil {
			return cmp.Or(err, ctx.Err())
		}
	}
	c.writers.consume(logs, time.Now())
	c.try(sending)
	return nil
}

// outlast returns a context that ends a while after ctx. A hand-off that is
// cancelled on its way may have arrived all the same, and would be sent twice.
func (c *vllmConnector) outlast(ctx context.Context) (context.Context, func()) {
	sending, cancel := context.WithCancel(context.WithoutCancel(ctx))
	stopLate := context.AfterFunc(ctx, func() { time.AfterFunc(patience, cancel) })
	stopAtShutdown := context.AfterFunc(c.ctx, cancel)
	return sending, func() {
		stopLate()
		stopAtShutdown()
		cancel()
	}
}

// try offers what there is once, and keeps what is refused.
func (c *vllmConnector) try(ctx context.Context) bool {
	c.engine.Outbox.MoveTo(&c.sender.Pending)
	began := time.Now()
	err := c.sender.Try(ctx)
	if err != nil {
		c.health.Warn("The next consumer refuses data for now. Further records wait until it takes it.", zap.Error(err))
	}
	if err != nil || time.Since(began) > patience {
		c.heldUp = time.Now()
	}
	return err == nil
}

func (c *vllmConnector) tick(now time.Time) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.writers == nil || !c.try(c.ctx) {
		return
	}
	// Silence means nothing while records may be waiting upstream.
	behind := now.Sub(c.heldUp) < catchUp
	if !behind {
		c.writers.idle(now)
	}
	if !now.Before(c.nextCollection) && c.try(c.ctx) {
		c.collect(now, behind)
	}
	if c.try(c.ctx) {
		c.saveIfDue(now)
	}
}

func (c *vllmConnector) collect(now time.Time, behind bool) {
	c.nextCollection = now.Add(c.cfg.CollectionInterval)
	c.writers.collect(now, behind)
	// Saved first, a cumulative counter is never sent lower after a crash. Saved afterwards, a delta is not lost.
	if c.cfg.Temporality == TemporalityCumulative {
		c.save(c.ctx, false)
	} else {
		c.saver.Hurry()
	}
}

func (c *vllmConnector) shutdown(ctx context.Context) error {
	if c.sender == nil {
		return nil
	}
	c.health.Status.Close()
	defer c.health.Close()
	defer c.ticker.Wait()
	defer c.giveUp()
	defer context.AfterFunc(ctx, c.giveUp)()
	go c.giveUpWhenStalled()

	c.mu.Lock()
	defer c.mu.Unlock()
	if c.isRunning() {
		c.finish(context.WithoutCancel(ctx))
	}
	c.writers = nil
	return c.saver.Close(context.WithoutCancel(ctx))
}

// giveUpWhenStalled lets a shutdown go on for as long as the next consumers take something.
func (c *vllmConnector) giveUpWhenStalled() {
	for c.ctx.Err() == nil {
		sent := c.sender.Sent()
		select {
		case <-c.ctx.Done():
		case <-time.After(patience):
			if c.sender.Sent() == sent {
				c.giveUp()
			}
		}
	}
}

// finish sends the last telemetry. With storage, what is open or refused is saved instead.
func (c *vllmConnector) finish(saving context.Context) {
	keepsState := c.saver != nil
	if keepsState {
		c.writers.pause(time.Now())
	} else {
		c.writers.close(time.Now())
	}
	c.engine.Outbox.MoveTo(&c.sender.Pending)
	err := c.sender.Flush(c.ctx)
	if err != nil && !keepsState {
		c.health.Logger().Warn("The next consumer did not take the last data before shutdown, so it was dropped. With `storage` it would be kept.", zap.Error(err))
	}
	c.save(saving, true)
}
