package tracker

import (
	"bytes"
	"cmp"
	"compress/flate"
	"encoding/gob"
	"encoding/json"
	"errors"
	"io"
	"slices"
	"sync"

	"github.com/otelcol-vllm/otelcol-vllm/internal/vllm/syntax"
)

// mostListed requests are saved as a plain list. More are packed into about a tenth of that: one gob value each, deflated.
// Like JSON, gob goes by the names of fields, so Request can gain some.
const mostListed = 64

var packers = sync.Pool{New: func() any {
	packer, _ := flate.NewWriter(nil, flate.BestSpeed) // the level is valid
	return packer
}}

// IsZero is for encoding/json.
func (t *table) IsZero() bool { return t.size == 0 }

// MarshalJSON writes the requests, oldest first.
func (t *table) MarshalJSON() ([]byte, error) {
	if t.size <= mostListed {
		return json.Marshal(slices.Collect(t.all))
	}
	var packed bytes.Buffer
	packer := packers.Get().(*flate.Writer)
	defer packers.Put(packer)
	packer.Reset(&packed)
	encoder := gob.NewEncoder(packer)
	var saved Request
	for r := range t.all {
		saved = *r
		if saved.Key == syntax.IDKey([]byte(r.ID)) { // a hash does not compress
			saved.Key = 0
		}
		_ = encoder.Encode(&saved) // a Buffer takes every write, and gob every Request
	}
	_ = packer.Close()
	packer.Reset(io.Discard)
	return json.Marshal(packed.Bytes())
}

// UnmarshalJSON undoes MarshalJSON.
func (t *table) UnmarshalJSON(text []byte) error {
	if bytes.HasPrefix(text, []byte(`"`)) {
		return t.unpack(text)
	}
	var list []*Request
	err := json.Unmarshal(text, &list)
	for _, r := range list {
		t.add(r)
	}
	return err
}

func (t *table) unpack(text []byte) error {
	var packed []byte
	if err := json.Unmarshal(text, &packed); err != nil {
		return err
	}
	decoder := gob.NewDecoder(flate.NewReader(bytes.NewReader(packed)))
	for {
		r := &Request{}
		err := decoder.Decode(r)
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
		r.Key = cmp.Or(r.Key, syntax.IDKey([]byte(r.ID)))
		t.add(r)
	}
}
