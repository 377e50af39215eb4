package input

import (
	"context"
	"io"
)

// untilDone returns a reader that ends when ctx does, even while it waits for a pipe. The caller closes it.
func untilDone(ctx context.Context, stream io.Reader) io.ReadCloser {
	reader, writer := io.Pipe()
	go func() {
		stop := context.AfterFunc(ctx, func() { _ = writer.Close() })
		defer stop()
		_, err := io.Copy(writer, stream)
		writer.CloseWithError(err)
	}()
	return reader
}
