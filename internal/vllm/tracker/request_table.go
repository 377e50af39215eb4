package tracker

import (
	"math/bits"
	"math/rand/v2"
)

// table holds requests by key and in order of arrival.
// A key is a hash already, and a map would take a thirtieth of all the time to hash it again.
type table struct {
	// slots each begin a chain of requests. There are at least as many as requests.
	slots          []*Request
	size           int
	oldest, newest *Request
}

// scatter keeps clients from choosing ids that share a slot.
var scatter = rand.Uint64() | 1

func (t *table) slot(key uint64) **Request {
	i, _ := bits.Mul64(key*scatter, uint64(len(t.slots)))
	return &t.slots[i]
}

func (t *table) get(key uint64) *Request {
	if t.size == 0 {
		return nil
	}
	r := *t.slot(key)
	for r != nil && r.Key != key {
		r = r.sameSlot
	}
	return r
}

func (t *table) add(r *Request) {
	t.size++
	if t.size > len(t.slots) {
		t.slots = make([]*Request, 4*t.size)
		for earlier := range t.all {
			t.chain(earlier)
		}
	}
	t.chain(r)
	r.older, r.newer = t.newest, nil
	if t.newest == nil {
		t.oldest = r
	} else {
		t.newest.newer = r
	}
	t.newest = r
}

func (t *table) chain(r *Request) {
	slot := t.slot(r.Key)
	r.sameSlot = *slot
	*slot = r
}

func (t *table) remove(r *Request) {
	t.size--
	link := t.slot(r.Key)
	for *link != r {
		link = &(*link).sameSlot
	}
	*link = r.sameSlot
	if r.older == nil {
		t.oldest = r.newer
	} else {
		r.older.newer = r.newer
	}
	if r.newer == nil {
		t.newest = r.older
	} else {
		r.newer.older = r.older
	}
}

// all yields the oldest first. The request that it yields may be removed.
func (t *table) all(yield func(*Request) bool) {
	for r := t.oldest; r != nil; {
		next := r.newer
		if !yield(r) {
			return
		}
		r = next
	}
}

// recent remembers the keys of the latest requests to end, so that a further
// line about one of them does not look like a request whose start was missed.
type recent struct {
	Keys []uint64
	Next int
}

const recentKept = 512

func (c *recent) add(key uint64) {
	if len(c.Keys) < recentKept {
		c.Keys = append(c.Keys, key)
		return
	}
	c.Keys[c.Next%recentKept] = key
	c.Next = (c.Next + 1) % recentKept
}
