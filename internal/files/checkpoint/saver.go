package checkpoint

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/cespare/xxhash/v2"
	"go.opentelemetry.io/collector/extension/xextension/storage"
	"go.uber.org/zap"

	"github.com/otelcol-vllm/otelcol-vllm/internal/otlp/deliver"
	"github.com/otelcol-vllm/otelcol-vllm/internal/selftelemetry"
)

const (
	// unsentKey is part of the stored format.
	unsentKey = "unsent"
	// Saving is spaced so that it takes at most one part in saveShare of a core, within these bounds.
	saveShare               = 100
	shortestGap, longestGap = time.Second, 10 * time.Second
	// fullBytes is the size at which changes are written: the storage holds several copies of a batch while it writes.
	fullBytes = 1 << 20
)

// Saver keeps a component's state, and the telemetry that was unsent at its stop. A nil Saver stands for no storage.
type Saver struct {
	client storage.Client
	sender *deliver.Sender
	health *selftelemetry.Reporter

	changes []*storage.Operation
	bytes   int
	// hasUnsent is set while the storage holds batches from the last stop.
	hasUnsent bool
	next      time.Time
}

// NewSaver gives the sender what was unsent at the last stop.
func NewSaver(ctx context.Context, client storage.Client, sender *deliver.Sender, health *selftelemetry.Reporter) (*Saver, error) {
	s := &Saver{client: client, sender: sender, health: health}
	unsent, err := Load[deliver.Unsent](ctx, s, unsentKey)
	if unsent != nil {
		s.hasUnsent = true
		err = sender.Restore(unsent)
	}
	if err != nil {
		return nil, errors.Join(fmt.Errorf("loading unsent telemetry: %w", err), client.Close(ctx))
	}
	return s, nil
}

// Load returns nil if there is no value. One that cannot be used is first moved
// to a key of its own, so that nothing overwrites it.
func Load[T any](ctx context.Context, s *Saver, key string) (*T, error) {
	stored, err := s.client.Get(ctx, key)
	if err != nil || stored == nil {
		return nil, err
	}
	value := new(T)
	fault := Decode(stored, value)
	if fault == nil {
		return value, nil
	}
	aside := fmt.Sprintf("set-aside/%016x/%s", xxhash.Sum64(stored), key)
	if err := s.client.Batch(ctx, storage.SetOperation(aside, stored), storage.DeleteOperation(key)); err != nil {
		return nil, fmt.Errorf("setting aside saved state that cannot be used (%w): %w", fault, err)
	}
	s.health.Logger().Error("Saved state cannot be used and was set aside. The logs that it covered are read again, so their telemetry may be sent twice.",
		zap.String("key", key), zap.String("kept_as", aside), zap.Error(fault))
	return nil, nil
}

// Due reports whether it is time for a Save.
func (s *Saver) Due(now time.Time) bool { return s != nil && (s.hasUnsent || !now.Before(s.next)) }

// Hurry makes a Save due.
func (s *Saver) Hurry() {
	if s != nil {
		s.next = time.Time{}
	}
}

// Save writes the changes that put makes, and reports whether it could. It may take several commits, so their order matters.
// The last Save takes along what is unsent. That goes first, because no offset may pass it.
func (s *Saver) Save(ctx context.Context, last bool, put func() error) bool {
	if s == nil {
		return false
	}
	began := time.Now()
	err := s.putUnsent(ctx, last)
	if err == nil {
		err = put()
	}
	if err == nil {
		err = s.commit(ctx)
	}
	s.changes, s.bytes = nil, 0
	s.next = time.Now().Add(min(max(shortestGap, saveShare*time.Since(began)), longestGap))
	s.health.Status.Set(selftelemetry.Storage, err)
	if err != nil {
		s.health.Warn("State cannot be saved. A restart would go back to the last checkpoint.", zap.Error(err))
		return false
	}
	s.hasUnsent = false
	return true
}

func (s *Saver) putUnsent(ctx context.Context, last bool) error {
	if !last || s.sender.Pending.Empty() {
		if s.hasUnsent {
			s.Delete(unsentKey)
		}
		return nil
	}
	unsent, err := s.sender.Snapshot()
	if err != nil {
		return err
	}
	return s.Put(ctx, unsentKey, unsent)
}

// Put changes a value, within a Save.
func (s *Saver) Put(ctx context.Context, key string, value any) error {
	stored, err := Encode(value)
	if err != nil {
		return fmt.Errorf("encoding %s: %w", key, err)
	}
	return s.PutEncoded(ctx, key, stored)
}

// PutEncoded is Put for a value that is in its stored form.
func (s *Saver) PutEncoded(ctx context.Context, key string, stored []byte) error {
	s.changes = append(s.changes, storage.SetOperation(key, stored))
	s.bytes += len(stored)
	if s.bytes < fullBytes {
		return nil
	}
	return s.commit(ctx)
}

// Delete removes a value, within a Save.
func (s *Saver) Delete(key string) { s.changes = append(s.changes, storage.DeleteOperation(key)) }

func (s *Saver) commit(ctx context.Context) error {
	changes := s.changes
	s.changes, s.bytes = nil, 0
	if len(changes) == 0 {
		return nil
	}
	return s.client.Batch(ctx, changes...)
}

// Close releases the storage.
func (s *Saver) Close(ctx context.Context) error {
	if s == nil {
		return nil
	}
	return s.client.Close(ctx)
}
