// Package unpack writes out what archives and compressed files hold, within limits.
package unpack

import (
	"bufio"
	"bytes"
	"context"
	"io"

	"github.com/klauspost/compress/zstd"
	"github.com/mholt/archives"
)

// Kind says how a file is packed.
type Kind int

// The kinds.
const (
	// Plain is also one file in gzip, which is read as it is.
	Plain Kind = iota
	// Compressed is one file in zstd, xz or bzip2.
	Compressed
	// Archive is zip, or tar with any compression.
	Archive
)

// headBytes holds a tar's first header, with a long name before it.
const headBytes = 8 << 10

// mostWindowBytes is what the zstd program allows by default.
const mostWindowBytes = 128 << 20

// The library knows more formats, but takes some plain text for them.
var (
	compressions = []archives.Compression{
		archives.Gz{},
		archives.Xz{},
		archives.Bz2{},
		archives.Zstd{DecoderOptions: []zstd.DOption{zstd.WithDecoderMaxWindow(mostWindowBytes), zstd.WithDecoderConcurrency(1)}},
	}
	extractions = []archives.Extraction{archives.Zip{}, archives.Tar{}}
)

// match returns the format whose first bytes r has, or nil. An error in reading comes again with the next Read.
func match[F archives.Format](r *bufio.Reader, formats []F) (none F) {
	head, _ := r.Peek(headBytes)
	for _, format := range formats {
		result, err := format.Match(context.Background(), "", bytes.NewReader(head))
		if err == nil && result.ByStream {
			return format
		}
	}
	return none
}

// content is a file without its compression.
type content struct {
	*bufio.Reader
	io.Closer
	// Either format may be nil.
	compression archives.Compression
	extraction  archives.Extraction
}

func open(file io.Reader) (content, error) {
	raw := bufio.NewReaderSize(file, headBytes)
	c := content{compression: match(raw, compressions)}
	stream := io.NopCloser(raw)
	if c.compression != nil {
		var err error
		stream, err = c.compression.OpenReader(raw)
		if err != nil {
			return c, err
		}
	}
	c.Reader = bufio.NewReaderSize(stream, headBytes)
	c.Closer = stream
	c.extraction = match(c.Reader, extractions)
	return c, nil
}

// KindOf knows a file by its content. Given only the first bytes, it may take an Archive for Compressed.
func KindOf(file io.Reader) Kind {
	c, err := open(file)
	if err == nil { // unpacking it will say what is wrong
		defer c.Close()
	}
	_, isGzip := c.compression.(archives.Gz)
	_, isZip := c.extraction.(archives.Zip)
	switch {
	case isZip && c.compression != nil: // a zip can be opened only once it is a file
		return Compressed
	case c.extraction != nil:
		return Archive
	case c.compression != nil && !isGzip:
		return Compressed
	}
	return Plain
}
