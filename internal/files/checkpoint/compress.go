package checkpoint

import (
	"bytes"
	"compress/gzip"
	"compress/zlib"
	_ "embed"
	"encoding/json"
	"errors"
	"io"
	"sync"
)

// A dictionary holds the checkpoints of a server's log and of another program's, with their figures left out.
// Most of a checkpoint is those names, so they need not be stored thousands of times.
//
// Each file is part of its format, and is never changed. A field that it lacks only takes more room.
var (
	//go:embed dictionary3.txt
	dictionary3 []byte
	//go:embed dictionary4.txt
	dictionary4 []byte
)

var zippers = sync.Pool{New: func() any {
	zipper, _ := zlib.NewWriterLevelDict(nil, zlib.DefaultCompression, dictionary4) // the level is valid
	return zipper
}}

// EncodeCompressed is Encode for a value that is kept for long.
func EncodeCompressed(value any) ([]byte, error) {
	var body bytes.Buffer
	zipper := zippers.Get().(*zlib.Writer)
	defer zippers.Put(zipper)
	zipper.Reset(&body)
	err := json.NewEncoder(zipper).Encode(value)
	if err := errors.Join(err, zipper.Close()); err != nil {
		return nil, err
	}
	return withHeader(body.Bytes()), nil
}

// No JSON begins with these. Format 2 compresses with gzip, and later ones with zlib.
const gzipMagic, zlibMagic = "\x1f\x8b", "\x78"

func decompress(body []byte, version int) ([]byte, error) {
	var unzipper io.Reader
	var err error
	switch {
	case bytes.HasPrefix(body, []byte(zlibMagic)) && version == 3:
		unzipper, err = zlib.NewReaderDict(bytes.NewReader(body), dictionary3)
	case bytes.HasPrefix(body, []byte(zlibMagic)):
		unzipper, err = zlib.NewReaderDict(bytes.NewReader(body), dictionary4)
	case bytes.HasPrefix(body, []byte(gzipMagic)):
		unzipper, err = gzip.NewReader(bytes.NewReader(body))
	default:
		return body, nil
	}
	if err != nil {
		return nil, err
	}
	return io.ReadAll(unzipper)
}
