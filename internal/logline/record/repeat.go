package record

import (
	"bytes"
	"encoding/binary"
	"time"

	"github.com/cespare/xxhash/v2"

	"github.com/otelcol-vllm/otelcol-vllm/internal/limit"
)

const (
	digestBytes = 4
	// digestedBytes covers an access line, a request's id, and a stats line's engine and first rate.
	// The time and the length are digested too.
	digestedBytes = 64
	// mixer spreads the low bits of a sum over the high ones.
	mixer = 0x9e3779b97f4a7c15
)

// Repeats finds a stretch of log that is there twice, as after a double paste
// or two overlapping `docker logs`.
type Repeats struct {
	// Digests is a ring of the last limit.RepeatWindow records.
	Digests []byte
	Count   int
	// Newest holds the latest time, in Unix nanoseconds, of this round of the ring and of the one before.
	Newest [2]int64
	// Latest is the time of the last record that had one, and stepped the number of the last that stepped back.
	Latest  int64
	Stepped int
	// Expect is the number of the record that would continue the stretch, or 0 outside one.
	Expect int
}

// Seen reports whether the record continues a repeated stretch or begins one.
// The time is zero if the record has none of its own.
func (r *Repeats) Seen(rec *Record, at time.Time, dialect Dialect) bool {
	if rec.IsBlank() {
		return false
	}
	var nanos int64
	if !at.IsZero() {
		nanos = at.UnixNano()
	}
	digest := uint32((xxhash.Sum64(rec.Text.Head(digestedBytes)) + uint64(nanos) + uint64(rec.PID+len(rec.Text)<<16)<<32) * mixer >> 32)
	if r.Expect > 0 {
		if r.Expect < r.Count && r.digest(r.Expect) == digest {
			r.Expect++
			return true
		}
		if rec.Format == Bare && nanos == 0 && r.Expect < r.Count {
			return false // the text of a page, in the middle of a paste
		}
		r.Expect = 0
	}
	// Equal access lines and streaming deltas are normal, so a stretch can only lead back to before a step back in time.
	if nanos != 0 {
		if nanos < r.Latest {
			r.Stepped = r.Count
		}
		r.Latest = nanos
	}
	if nanos != 0 && nanos < max(r.Newest[0], r.Newest[1]) && !dialect.MayRecur(rec.Text) {
		if n, found := r.find(digest); found {
			r.Expect = n + 1
			return true
		}
	}
	r.remember(digest, nanos)
	return false
}

// find returns the number of the first record with a digest, among those before the last step back.
func (r *Repeats) find(digest uint32) (int, bool) {
	var wanted [digestBytes]byte
	binary.LittleEndian.PutUint32(wanted[:], digest)
	for n := max(0, r.Count-limit.RepeatWindow); n < r.Stepped; {
		slot := n % limit.RepeatWindow
		slots := min(r.Stepped-n, limit.RepeatWindow-slot)
		i := bytes.Index(r.Digests[slot*digestBytes:(slot+slots)*digestBytes], wanted[:])
		switch {
		case i < 0:
			n += slots
		case i%digestBytes == 0:
			return n + i/digestBytes, true
		default: // the bytes of two digests
			n += i/digestBytes + 1
		}
	}
	return 0, false
}

func (r *Repeats) digest(n int) uint32 {
	return binary.LittleEndian.Uint32(r.Digests[n%limit.RepeatWindow*digestBytes:])
}

func (r *Repeats) remember(digest uint32, nanos int64) {
	slot := uint(r.Count) % limit.RepeatWindow
	if slot == 0 {
		r.Newest = [2]int64{0, r.Newest[0]}
	}
	if r.Count < limit.RepeatWindow {
		r.Digests = binary.LittleEndian.AppendUint32(r.Digests, digest)
	} else {
		binary.LittleEndian.PutUint32(r.Digests[slot*digestBytes:], digest)
	}
	r.Count++
	r.Newest[0] = max(r.Newest[0], nanos)
}
