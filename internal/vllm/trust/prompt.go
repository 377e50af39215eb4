package trust

import (
	"time"

	"github.com/otelcol-vllm/otelcol-vllm/internal/logline/envelope"
	"github.com/otelcol-vllm/otelcol-vllm/internal/text/pyrepr"
	"github.com/otelcol-vllm/otelcol-vllm/internal/text/scan"
	"github.com/otelcol-vllm/otelcol-vllm/internal/vllm/syntax"
)

const (
	// restWait is how long the rest of a cut prompt is waited for.
	restWait = 5 * time.Second
	mostHeld = 256
	// No record is this long without a quote, so such a line is the middle of the prompt.
	pieceBytes = 8 << 10
)

// openPrompt is a prompt or output whose line something on the way has cut.
// The lines that follow are its rest or real records, and are held until one shows which.
type openPrompt struct {
	// Quote is 0 while no prompt is open.
	Quote   byte
	Escaped bool
	Stderr  bool
	Since   time.Time
	Held    []envelope.Line
}

// Verdict says what to do with a line.
type Verdict uint8

// The verdicts.
const (
	// Pass is a line that is no part of a prompt.
	Pass Verdict = iota
	// Withhold is a line that is, or may be, part of one.
	Withhold
	// PassHeld is a line which shows that the prompt was only cut short. The lines from Release go before it.
	PassHeld
)

// Inspect is given each line before its records are read.
func (g *Guard) Inspect(line *envelope.Line) Verdict {
	if !g.Begun {
		g.Begun = true
		if beginsInPrompt(line.Text) {
			return Withhold
		}
		return Pass
	}
	if g.Prompt.Quote == 0 || line.Stderr != g.Prompt.Stderr {
		return Pass
	}
	return g.Prompt.inspect(line)
}

func beginsInPrompt(t scan.Text) bool {
	return syntax.Dialect{}.IsQuotedTail(t) && !t.Contains("Received request ") && !t.Contains("Generated response ")
}

func (p *openPrompt) inspect(line *envelope.Line) Verdict {
	text := line.Text.TrimEnd()
	if p.Escaped && len(text) > 0 {
		text = text[1:]
	}
	i := pyrepr.Close(text, p.Quote)
	switch {
	case i >= 0 && endsValue(text[:i], text[i+1:]):
		p.Held = nil
		p.Quote = pyrepr.Unclosed(text[i+1:])
	case i < 0 && len(text) >= pieceBytes:
		p.Held = nil
	case i < 0 && len(p.Held) < mostHeld:
		p.Held = append(p.Held, line.Clone())
	default:
		return PassHeld
	}
	p.Escaped = pyrepr.EndsInEscape(text)
	return Withhold
}

// endsValue tells the quote that closes a prompt or a stop string from one that opens a real record's text.
func endsValue(before, after scan.Text) bool {
	if before.HasAnySuffix(": prompt: ", ": output: ") {
		return false
	}
	return len(after) == 0 || after.HasAnyPrefix(",", "]", ")", "}")
}

// OpenPrompt is told of a record whose text ends inside a quote.
func (g *Guard) OpenPrompt(quote byte, text scan.Text, stderr bool, at time.Time) {
	g.Prompt = openPrompt{Quote: quote, Escaped: pyrepr.EndsInEscape(text), Stderr: stderr, Since: at, Held: g.Prompt.Held}
}

// InPrompt reports whether the rest of a prompt is being waited for.
func (g *Guard) InPrompt() bool { return g.Prompt.Quote != 0 }

// Overdue reports whether the rest of a prompt has been waited for long enough.
func (g *Guard) Overdue(now time.Time) bool {
	return g.InPrompt() && now.Sub(g.Prompt.Since) >= restWait
}

// Release stops waiting, and returns the held lines, which were real records.
func (g *Guard) Release() []envelope.Line {
	held := g.Prompt.Held
	g.Prompt.Quote = 0
	g.Prompt.Held = nil
	return held
}
