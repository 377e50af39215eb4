// Package memo remembers a function's latest results. A crash loop, and each worker of a server, print the same texts again.
package memo

import (
	"hash/maphash"
	"sync/atomic"
)

type entry[V any] struct {
	hash  uint64
	value V
}

// Of returns f, but for up to size texts it gives the earlier result, which callers must not change.
// It keeps a text's hash alone, whose seed no log can know. It is safe for concurrent use.
func Of[V any](size int, f func(string) V) func(string) V {
	slots := make([]atomic.Pointer[entry[V]], size)
	seed := maphash.MakeSeed()
	return func(text string) V {
		hash := maphash.String(seed, text)
		slot := &slots[hash%uint64(size)]
		if known := slot.Load(); known != nil && known.hash == hash {
			return known.value
		}
		value := f(text)
		slot.Store(&entry[V]{hash, value})
		return value
	}
}
