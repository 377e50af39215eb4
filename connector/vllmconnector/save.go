package vllmconnector

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"time"

	"go.opentelemetry.io/collector/component"
	"go.opentelemetry.io/collector/pdata/pcommon"
	"go.opentelemetry.io/collector/pdata/plog"

	"github.com/otelcol-vllm/otelcol-vllm/internal/files/checkpoint"
)

// The keys are part of the stored format.
const indexKey = "writers"

func writerKey(number uint64) string { return "writer/" + strconv.FormatUint(number, 10) }

// storedIndex lists the saved writers.
type storedIndex struct{ Numbers []uint64 }

// attributes are those of a writer's resource. They are saved as the one resource of an OTLP protobuf message.
type attributes struct{ pcommon.Map }

func (r attributes) MarshalJSON() ([]byte, error) {
	carrier := plog.NewLogs()
	r.CopyTo(carrier.ResourceLogs().AppendEmpty().Resource().Attributes())
	message, err := new(plog.ProtoMarshaler).MarshalLogs(carrier)
	if err != nil {
		return nil, err
	}
	return json.Marshal(message)
}

func (r *attributes) UnmarshalJSON(text []byte) error {
	var message []byte
	if err := json.Unmarshal(text, &message); err != nil {
		return err
	}
	carrier, err := new(plog.ProtoUnmarshaler).UnmarshalLogs(message)
	if err != nil || carrier.ResourceLogs().Len() == 0 {
		return errors.Join(errors.New("it has no resource"), err)
	}
	r.Map = carrier.ResourceLogs().At(0).Resource().Attributes()
	return nil
}

// restore opens the storage, if there is one, and loads what it holds.
func (c *vllmConnector) restore(ctx context.Context, host component.Host) error {
	if c.cfg.StorageID == nil {
		return nil
	}
	client, err := checkpoint.Open(ctx, host, *c.cfg.StorageID, component.KindConnector, c.settings.ID)
	if err != nil {
		return err
	}
	c.saver, err = checkpoint.NewSaver(ctx, client, c.sender, c.health)
	if err != nil {
		return err
	}
	if err := c.restoreWriters(ctx, time.Now()); err != nil {
		return fmt.Errorf("loading saved state: %w", err)
	}
	return nil
}

func (c *vllmConnector) restoreWriters(ctx context.Context, now time.Time) error {
	index, err := checkpoint.Load[storedIndex](ctx, c.saver, indexKey)
	if index == nil {
		return err
	}
	for _, number := range index.Numbers {
		c.writers.lastNumber = max(c.writers.lastNumber, number)
		w, err := checkpoint.Load[writer](ctx, c.saver, writerKey(number))
		if err != nil {
			return err
		}
		if w == nil {
			continue
		}
		w.number = number
		w.restored = now
		w.stored = true
		c.engine.Attach(w.identity(), w.State)
		w.State.Resume(now, w.Heard)
		c.writers.add(w)
	}
	return nil
}

func (c *vllmConnector) saveIfDue(now time.Time) {
	if c.saver.Due(now) {
		c.save(c.ctx, false)
	}
}

// save writes what has changed. Only the last save takes along what the
// next consumers have not taken, and writers that have not shown themselves to be vLLM.
func (c *vllmConnector) save(ctx context.Context, last bool) {
	var changed []*writer
	for _, w := range c.writers.list {
		worthSaving := last || w.stored || w.isServer()
		if w.dirty && worthSaving {
			changed = append(changed, w)
		}
	}
	if !c.saver.Save(ctx, last, func() error { return c.write(ctx, changed) }) {
		return
	}
	for _, w := range changed {
		w.dirty = false
		w.stored = true
	}
	c.writers.forgotten = nil
}

func (c *vllmConnector) write(ctx context.Context, changed []*writer) error {
	if err := c.putIndex(ctx, changed); err != nil {
		return err
	}
	for _, w := range changed {
		if err := c.saver.Put(ctx, writerKey(w.number), w); err != nil {
			return err
		}
	}
	return nil
}

// putIndex goes before the writers, so that a crash between two commits leaves none that nothing would ever delete.
func (c *vllmConnector) putIndex(ctx context.Context, changed []*writer) error {
	var index storedIndex
	for _, w := range changed {
		if !w.stored {
			index.Numbers = append(index.Numbers, w.number)
		}
	}
	if len(index.Numbers) == 0 && len(c.writers.forgotten) == 0 {
		return nil
	}
	for _, w := range c.writers.list {
		if w.stored {
			index.Numbers = append(index.Numbers, w.number)
		}
	}
	slices.Sort(index.Numbers)
	for _, number := range c.writers.forgotten {
		c.saver.Delete(writerKey(number))
	}
	return c.saver.Put(ctx, indexKey, index)
}
