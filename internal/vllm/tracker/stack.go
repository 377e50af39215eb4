package tracker

import (
	"slices"
	"strings"

	"github.com/otelcol-vllm/otelcol-vllm/internal/limit"
	"github.com/otelcol-vllm/otelcol-vllm/internal/logline/record"
	"github.com/otelcol-vllm/otelcol-vllm/internal/text/scan"
)

// Stack renders a block's whole traceback for forwarding.
func (x *Errors) Stack(b *record.Block) *Cause {
	last := b.Chain[len(b.Chain)-1]
	oneRequest := x.isRequestError(b)
	const mostShown = 4
	shown := append(slices.Clone(b.Chain[:min(len(b.Chain), mostShown)-1]), last)
	for i, e := range shown {
		shown[i].Text = asLogged(e.Text)
		if !x.server.cfg.Raw {
			shown[i].Text = x.server.Redaction.redactError(e, x.diagnose(e, false), oneRequest)
		}
	}
	return &Cause{Type: last.Type, Message: shown[len(shown)-1].Text, Stack: render(shown)}
}

// render writes redacted exceptions as Python does. What is over the cap is cut from
// the outer frames, which say the least.
func render(chain []record.Exception) string {
	const separator = "\n\nThat led to:\n\n"
	budget := limit.TextBytes/len(chain) - len(separator)
	parts := make([]string, len(chain))
	for i, e := range chain {
		parts[i] = renderLink(e, budget)
	}
	return strings.Join(parts, separator)
}

func renderLink(e record.Exception, budget int) string {
	tail := e.Type + e.Text
	if e.Type != "" && e.Text != "" {
		tail = e.Type + ": " + e.Text
	}
	tail = scan.Cap(tail, budget/2)
	if len(e.Frames) == 0 {
		return tail
	}
	const head, gap = "Traceback (most recent call last):\n", "  ...\n"
	room := budget - len(tail) - len(head+gap)
	first := len(e.Frames)
	for first > 0 && room >= len(e.Frames[first-1])+len("  \n") {
		first--
		room -= len(e.Frames[first]) + len("  \n")
	}
	var out strings.Builder
	out.WriteString(head)
	if first > 0 {
		out.WriteString(gap)
	}
	for _, frame := range e.Frames[first:] {
		out.WriteString("  " + frame + "\n")
	}
	return out.String() + tail
}
