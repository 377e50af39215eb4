package memo

import (
	"hash/maphash"
	"sync/atomic"
)

var setSeed = maphash.MakeSeed()

// Set holds the hashes of recent texts, and forgets one when another takes its slot. It is safe for concurrent use.
type Set [4096]atomic.Uint64

// Has reports whether a text was added and is still there.
func (s *Set) Has(text []byte) bool {
	slot, hash := s.slotOf(text)
	return slot.Load() == hash
}

// Add puts a text in.
func (s *Set) Add(text []byte) {
	slot, hash := s.slotOf(text)
	slot.Store(hash)
}

func (s *Set) slotOf(text []byte) (*atomic.Uint64, uint64) {
	hash := maphash.Bytes(setSeed, text)
	return &s[hash%uint64(len(s))], hash
}
