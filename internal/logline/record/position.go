package record

import (
	"cmp"

	"github.com/otelcol-vllm/otelcol-vllm/internal/logline/envelope"
)

// Position says where a line stands.
type Position = envelope.Position

// Mark gives the last record's position to the block that it opened, and to the exception that it named.
func (a *Assembler) Mark(last Position) {
	for _, b := range a.Open {
		b.Position = cmp.Or(b.Position, last)
		if len(b.Chain) == 0 {
			continue
		}
		if e := &b.Chain[len(b.Chain)-1]; e.Type != "" {
			e.Position = cmp.Or(e.Position, last)
		}
	}
}
