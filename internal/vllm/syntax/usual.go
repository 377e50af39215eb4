package syntax

import (
	"bytes"

	"github.com/otelcol-vllm/otelcol-vllm/internal/text/pyrepr"
	"github.com/otelcol-vllm/otelcol-vllm/internal/text/scan"
)

// Nearly all lines of a busy log have one of a few wordings, which are compared here rather than taken apart.
// Each shortcut gives what the full reading would, and leaves any other wording to that.

// ParseUsual is Parse for a text that is plainly one stats, access, Received or Added line, and reports false for any other.
// A framed text is known to have no other record glued to it.
func (p Parser) ParseUsual(t scan.Text, framed bool, m *Message) bool {
	m.Whole = true
	m.Unclosed = 0
	m.Request.OpenEnded = false
	switch {
	case t.HasPrefix("Received request"):
		return p.usualReceived(t[len("Received request"):], framed, m)
	case t.HasPrefix("Added request "):
		return usualAdded(t[len("Added request "):], m)
	case t.HasPrefix("Engine "):
		return usualStats(t, m)
	}
	return usualAccess(t, m)
}

func (p Parser) usualReceived(t scan.Text, framed bool, m *Message) bool {
	if !t.Skip(" ") || !t.HasSuffix(receivedEnding) {
		return false
	}
	end := bytes.IndexByte(t, ' ') - len(":")
	if end <= 0 {
		return false
	}
	if !t[end:].HasPrefix(": prompt: ") && !t[end:].HasPrefix(": params: ") {
		return false
	}
	fields := t[end+len(": "):]
	rest := afterPrompt(fields)
	if len(rest) == 0 || pyrepr.Unclosed(rest) != 0 {
		return false
	}
	if !framed && !endsOnce(rest) {
		return false
	}
	p.readFields(t[:end], fields, &m.Request)
	m.Kind = Received
	return true
}

// afterPrompt spares most of a long line any further search. It returns nil if the prompt is cut.
func afterPrompt(fields scan.Text) scan.Text {
	const quote = len("prompt: ")
	if !pyrepr.IsQuote(fields[quote]) {
		return fields
	}
	n := pyrepr.Close(fields[quote+1:], fields[quote])
	if n < 0 {
		return nil
	}
	return fields[quote+n+len("''"):]
}

func usualAdded(t scan.Text, m *Message) bool {
	if len(t) <= len(".") || !t.HasSuffix(".") || bytes.IndexByte(t, ' ') >= 0 {
		return false
	}
	m.Request = Request{}
	m.Request.ID = t[:len(t)-len(".")]
	m.Kind = Added
	return true
}

// usualResponses holds what follows the client's address where a known route was called with success.
var usualResponses = func() map[string]AccessLine {
	responses := map[string]AccessLine{}
	for path, r := range routes {
		for _, method := range []string{"POST", "GET"} {
			responses[` - "`+method+" "+path+` HTTP/1.1" 200 OK`] = AccessLine{Method: method, Route: r.name, Status: 200, Use: r.use}
		}
	}
	return responses
}()

func usualAccess(t scan.Text, m *Message) bool {
	space := bytes.IndexByte(t, ' ')
	if space < 0 || !scan.IsDigit(t[0]) {
		return false
	}
	line, ok := usualResponses[string(t[space:])]
	if !ok {
		return false
	}
	m.Access = line
	m.Call.ID = nil
	m.Kind = Access
	return true
}

// usualStats reads the line of a V1 engine that has no optional field.
func usualStats(t scan.Text, m *Message) bool {
	engine := intAfter(&t, "Engine ")
	prompt := floatAfter(&t, ": Avg prompt throughput: ", 1)
	generation := floatAfter(&t, " tokens/s, Avg generation throughput: ", 1)
	running := intAfter(&t, " tokens/s, Running: ")
	waiting := intAfter(&t, " reqs, Waiting: ")
	kv := floatAfter(&t, " reqs, GPU KV cache usage: ", 100)
	hits := floatAfter(&t, "%, Prefix cache hit rate: ", 100)
	complete := engine.Known && prompt.Known && generation.Known && running.Known && waiting.Known && kv.Known && hits.Known
	if !complete || string(t) != "%" {
		return false
	}
	s := &m.Stats
	*s = StatsLine{}
	s.Engine = engine.Value
	s.PromptRate = prompt.Value
	s.GenerationRate = generation.Value
	s.Running = running.Value
	s.Waiting = waiting.Value
	s.KV = kv
	s.Hits[PrefixCache] = hits
	m.Kind = Stats
	return true
}

// readUsual reads the sampling parameters if they are plain numbers and defaults, in vLLM's order.
// It returns the arguments after the last that it needs.
func (s *Sampling) readUsual(t scan.Text) (rest scan.Text, ok bool) {
	const (
		penalties = "SamplingParams(n=1, presence_penalty=0.0, frequency_penalty=0.0, repetition_penalty="
		stops     = " stop_token_ids=[], bad_words=[], include_stop_str_in_output=False, ignore_eos=False, max_tokens="
	)
	if !floatAfter(&t, penalties, 1).Known {
		return nil, false
	}
	temperature := floatAfter(&t, ", temperature=", 1)
	topP := floatAfter(&t, ", top_p=", 1)
	topK := intAfter(&t, ", top_k=")
	if !temperature.Known || !topP.Known || !topK.Known || !t.Skip(", min_p=0.0") {
		return nil, false
	}
	seed := intAfter(&t, ", seed=")
	if !seed.Known && !t.Skip(", seed=None") {
		return nil, false
	}
	if !t.Skip(", stop=") {
		return nil, false
	}
	if _, ok := pyrepr.Value(&t); !ok {
		return nil, false
	}
	maxTokens := intAfter(&t, stops)
	if !maxTokens.Known || !t.Skip(", ") {
		return nil, false
	}
	s.Choices = scan.Some[int64](1)
	s.PresencePenalty = scan.Some(0.0)
	s.FrequencyPenalty = scan.Some(0.0)
	s.Temperature = temperature
	s.TopP = topP
	if topK.Value > 0 {
		s.TopK = scan.Some(float64(topK.Value))
	}
	s.Seed = scan.Maybe(int64(seed.Value), seed.Known)
	s.MaxTokens = scan.Some(int64(maxTokens.Value))
	return t, true
}

// usualEnding is what follows the parameters of a request that has only a text, and says nothing more.
const usualEnding = ", prompt_token_ids: None, prompt_embeds shape: None, lora_request: None."

// intAfter consumes a label and a whole number, or nothing.
func intAfter(t *scan.Text, label string) scan.Opt[int] {
	if !t.HasPrefix(label) {
		return scan.Opt[int]{}
	}
	rest := (*t)[len(label):]
	n, ok := rest.Int()
	if ok {
		*t = rest
	}
	return scan.Maybe(n, ok)
}

// floatAfter consumes a label and a short number, or nothing. It returns the number over divisor.
func floatAfter(t *scan.Text, label string, divisor float64) scan.Opt[float64] {
	if !t.HasPrefix(label) {
		return scan.Opt[float64]{}
	}
	value, n := scan.Decimal((*t)[len(label):], divisor)
	if n == 0 || n > shortNumber {
		return scan.Opt[float64]{}
	}
	*t = (*t)[len(label)+n:]
	return scan.Some(value)
}
