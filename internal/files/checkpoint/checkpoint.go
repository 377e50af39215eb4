// Package checkpoint keeps values in a storage extension, each under a version and a checksum.
//
// A value is one line, `vllm-state VERSION CHECKSUM`, and then JSON, which may be compressed.
package checkpoint

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/cespare/xxhash/v2"
)

// Version is the format that is written. A change that an older reader would
// misread raises it, and adds a migration and a fixture for the tests.
const Version = 4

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
	body, err := decompress(body, version)
	if err == nil && version < Version {
		body, err = migrate(body)
	}
	if err == nil {
		err = json.Unmarshal(body, value)
	}
	if err != nil {
		return fmt.Errorf("it is damaged: %w", err)
	}
	return nil
}

// Copy returns what a value would be if it were saved and loaded.
func Copy[T any](value *T) (*T, error) {
	stored, err := Encode(value)
	if err != nil {
		return nil, err
	}
	copied := new(T)
	return copied, Decode(stored, copied)
}
