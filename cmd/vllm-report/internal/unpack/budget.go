package unpack

import (
	"context"
	"errors"
	"fmt"
	"io"
)

// The limits on what one file unpacks to, with all that is packed inside it.
const (
	// Logs shrink to a tenth or a fiftieth. A small file may hold little but one line, so it gets leastBytes.
	mostRatio  = 200
	leastBytes = 256 << 20
	mostBytes  = 8 << 30
	mostFiles  = 20_000
)

// ErrTooLarge is the refusal of a file that is past a limit.
var ErrTooLarge = errors.New("it was not read")

// Budget counts what a file has unpacked to.
type Budget struct {
	limit, bytes int64
	files        int
}

// NewBudget returns the budget of a packed file of a size.
func NewBudget(size int64) *Budget {
	return &Budget{limit: min(max(leastBytes, mostRatio*size), mostBytes)}
}

// check reports whether there is room for more bytes.
func (b *Budget) check(more int64) error {
	const advice = "unpack it yourself, and name its logs"
	switch {
	case more > b.limit-b.bytes:
		return fmt.Errorf("%w: it unpacks to more than its limit of %d MiB; %s", ErrTooLarge, b.limit>>20, advice)
	case b.files > mostFiles:
		return fmt.Errorf("%w: it holds more than the limit of %d files; %s", ErrTooLarge, mostFiles, advice)
	}
	return nil
}

func (b *Budget) copy(ctx context.Context, to io.Writer, from io.Reader) error {
	const step = 1 << 20
	for ctx.Err() == nil {
		n, err := io.CopyN(to, from, step)
		b.bytes += n
		if refusal := b.check(0); refusal != nil {
			return refusal
		}
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
	}
	return ctx.Err()
}
