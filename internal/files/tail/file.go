package tail

import (
	"os"

	"github.com/cespare/xxhash/v2"
)

// printBytes is the length of each half of a fingerprint.
const printBytes = 1024

// file is how far one file has been read.
//
// A file is known by its first bytes and by those just before the offset, so that
// it is found again when it is renamed, copied or compressed, and two files
// with the same banner are still told apart.
type file struct {
	Offset     int64
	Head, Tail uint64
	// Compressed is the size of a gzip file that was read to its end.
	Compressed int64 `json:",omitzero"`
	// Container counts a pod's restarts.
	Container int `json:",omitzero"`
	Decoder   decoder
	Splitter  splitter `json:",omitzero"`

	// handle is nil while the file has not been found.
	handle *handle
	// truncated is set once the file was emptied under us.
	truncated bool
	// until is where the reading of a limited stream stops.
	until int64
	// seen is the size and time at which there was last nothing to read.
	seen version
	// previewed is the size and time at which its end was last shown to a sink.
	previewed version
	// old is the size that it had at MarkOld.
	old int64
}

type version struct{ size, modified int64 }

func versionOf(info os.FileInfo) version { return version{info.Size(), info.ModTime().UnixNano()} }

func (f *file) printLength() int { return int(min(f.Offset, printBytes)) }

// hashAt reports false if the content is shorter.
func (h *handle) hashAt(offset int64, length int) (uint64, bool) {
	var buffer [printBytes]byte
	n, _ := h.readAt(buffer[:length], offset) // a failed read is a short one
	return xxhash.Sum64(buffer[:n]), n == length
}

func (f *file) startsLike(h *handle) bool {
	head, ok := h.hashAt(0, f.printLength())
	return ok && head == f.Head
}

// isIn reports whether h holds all that was read of f.
func (f *file) isIn(h *handle) bool {
	if f.Offset == 0 {
		return true
	}
	if !f.startsLike(h) {
		return false
	}
	if h.gzipped && f.Compressed == h.info.Size() {
		return true
	}
	tail, ok := h.hashAt(f.Offset-int64(f.printLength()), f.printLength())
	return ok && tail == f.Tail
}

// isStartOf reports whether h is a copy of other, or of its beginning.
func (h *handle) isStartOf(other *handle) bool {
	if h.gzipped || other.gzipped {
		return false
	}
	probe := file{}
	return probe.skipTo(h, h.info.Size()) && probe.isIn(other)
}

// compresses reports whether h is a compressed copy of all of plain.
func (h *handle) compresses(plain *handle) bool {
	probe := file{}
	return !plain.gzipped && probe.skipTo(plain, plain.info.Size()) && probe.Offset > 0 && probe.isIn(h)
}

// skipTo moves to an offset without reading what is before it.
func (f *file) skipTo(h *handle, offset int64) bool {
	f.Offset = offset
	var headOK, tailOK bool
	f.Head, headOK = h.hashAt(0, f.printLength())
	f.Tail, tailOK = h.hashAt(offset-int64(f.printLength()), f.printLength())
	return headOK && tailOK
}

// skipToEnd leaves out what the file holds. In the newest of a log, that includes the rest of a half-written line.
func (f *file) skipToEnd(newest bool) {
	h := f.handle
	var head [printBytes]byte
	n, _ := h.readAt(head[:], 0) // a failed read is a short one
	if h.gzipped {
		f.skipTo(h, int64(n))
		f.Compressed = h.info.Size()
		h.unzipper = nil
		return
	}
	if n < markBytes || !f.skipTo(h, h.info.Size()) {
		f.Offset = 0
		return
	}
	f.Decoder = decoder{Encoding: encodingOf(head[:n]), HasText: true, HasLines: true}
	var last [2]byte
	_, _ = h.readAt(last[:], f.Offset-2) // unread, it counts as the middle of a line
	f.Splitter.Skipping = newest && last[1] != '\n' && last != [2]byte{'\n', 0}
}

// wasRewritten reports whether the file no longer holds what was read. It follows a refresh.
func (f *file) wasRewritten() bool {
	// To look at the start of a gzip file would throw away the decompressor's place.
	return !f.drained() && f.handle.unzipper == nil && !f.isIn(f.handle)
}

// advance moves on over read[known:]. The bytes before those are the old fingerprint's.
func (f *file) advance(read []byte, known int) {
	if f.Offset < printBytes {
		f.Head = xxhash.Sum64(read[:min(len(read), printBytes)])
	}
	f.Offset += int64(len(read) - known)
	f.Tail = xxhash.Sum64(read[len(read)-f.printLength():])
}

// drained reports whether there is nothing more to read.
func (f *file) drained() bool {
	if f.handle.gzipped {
		return f.Compressed == f.handle.info.Size()
	}
	return f.seen == versionOf(f.handle.info)
}

func (f *file) release() {
	if f.handle != nil {
		f.handle.close()
	}
	f.handle = nil
	f.seen = version{}
}
