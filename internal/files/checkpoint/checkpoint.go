// Package checkpoint keeps values in a storage extension, each under a version and a checksum.
//
// A value is one line, `vllm-state VERSION CHECKSUM`, and then JSON, which may be compressed.
package checkpoint

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/cespare/xxhash/v2"
	"go.opentelemetry.io/collector/extension/xextension/storage"
	"go.uber.org/zap"
)

// Version is the format that is written. A change that an older reader would
// misread raises it, and adds a fixture to the tests. Each format so far only
// adds to the one before, so Decode reads them all as they are.
const Version = 3

const header = "vllm-state %d %016x\n"

// Encode returns the stored form of value.
func Encode(value any) ([]byte, error) {
	body, err := json.Marshal(value)
	if err != nil {
		return nil, err
	}
	return withHeader(body), nil
}

func withHeader(body []byte) []byte {
	return slices.Concat(fmt.Appendf(nil, header, Version, xxhash.Sum64(body)), body)
}

// Decode fills value from its stored form.
func Decode(stored []byte, value any) error {
	first, body, _ := bytes.Cut(stored, []byte("\n"))
	var version int
	var checksum uint64
	n, _ := fmt.Sscanf(string(first[:min(len(first), 64)]), "vllm-state %d %x", &version, &checksum) // n says how far it fitted
	switch {
	case n > 0 && version > Version:
		return fmt.Errorf("it has format %d, from a newer release; this one reads up to %d", version, Version)
	case n < 2 || version < 1:
		return errors.New("it is damaged: it has no header")
	case checksum != xxhash.Sum64(body):
		return errors.New("it is damaged: its checksum is wrong")
	}
	if err := unmarshal(body, value); err != nil {
		return fmt.Errorf("it is damaged: %w", err)
	}
	return nil
}

// Store reads values and gathers changes, to write them all or none.
type Store struct {
	client  storage.Client
	logger  *zap.Logger
	changes []*storage.Operation
	bytes   int
}

// New returns a store on client.
func New(client storage.Client, logger *zap.Logger) *Store {
	return &Store{client: client, logger: logger}
}

// Load returns nil if there is no value. One that cannot be used is first moved
// to a key of its own, so that nothing overwrites it.
func Load[T any](ctx context.Context, s *Store, key string) (*T, error) {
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
	s.logger.Error("Saved state cannot be used and was set aside. The logs that it covered are read again, so their telemetry may be sent twice.",
		zap.String("key", key), zap.String("kept_as", aside), zap.Error(fault))
	return nil, nil
}

// Put adds a value to the next Commit.
func (s *Store) Put(key string, value any) error {
	stored, err := Encode(value)
	if err != nil {
		return fmt.Errorf("encoding %s: %w", key, err)
	}
	s.PutEncoded(key, stored)
	return nil
}

// PutEncoded is Put for a value that is in its stored form.
func (s *Store) PutEncoded(key string, stored []byte) {
	s.changes = append(s.changes, storage.SetOperation(key, stored))
	s.bytes += len(stored)
}

// Rollback drops the changes since the last Commit.
func (s *Store) Rollback() {
	s.changes = nil
	s.bytes = 0
}

// Full reports whether it is time for a Commit: the storage holds several copies of a batch while it writes.
func (s *Store) Full() bool { return s.bytes > 1<<20 }

// Delete adds a removal to the next Commit.
func (s *Store) Delete(key string) { s.changes = append(s.changes, storage.DeleteOperation(key)) }

// Commit writes the changes in one batch. If it fails they are dropped.
func (s *Store) Commit(ctx context.Context) error {
	changes := s.changes
	s.Rollback()
	if len(changes) == 0 {
		return nil
	}
	return s.client.Batch(ctx, changes...)
}

// Close releases the storage.
func (s *Store) Close(ctx context.Context) error { return s.client.Close(ctx) }
