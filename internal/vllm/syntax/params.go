package syntax

import (
	"bytes"
	"math"
	"strconv"

	"github.com/otelcol-vllm/otelcol-vllm/internal/text/pyrepr"
	"github.com/otelcol-vllm/otelcol-vllm/internal/text/scan"
)

// Sampling is the allow-list of a request's parameters. Stop strings and schemas are content.
type Sampling struct {
	Temperature, TopP, TopK, FrequencyPenalty, PresencePenalty scan.Opt[float64] `json:",omitzero"`
	Choices, MaxTokens, Seed                                   scan.Opt[int64]   `json:",omitzero"`
}

// fields reads the labelled values that follow a request's id. Each is read
// to its own end, so a prompt that imitates the next label changes nothing.
func (p Parser) fields(id, t scan.Text, m *Message) {
	m.Unclosed = pyrepr.Unclosed(t)
	p.readFields(id, t, &m.Request)
}

func (p Parser) readFields(id, t scan.Text, r *Request) {
	*r = Request{}
	r.ID = id
	r.Fields = t
	if !p.Details {
		return
	}
	for colon := bytes.IndexByte(t, ':'); colon >= 0; colon = bytes.IndexByte(t, ':') {
		label := t[:colon]
		t = t[colon+1:]
		label.Skip(",")
		label.Spaces()
		t.Spaces()
		if !r.readField(label, &t) || string(t) == usualEnding {
			return
		}
	}
}

// readField consumes one value, and reports false if it was cut.
func (r *Request) readField(label scan.Text, t *scan.Text) bool {
	switch string(label) {
	case "params", "sampling_params", "sampling params":
		if rest, ok := r.Sampling.readUsual(*t); ok {
			*t = rest
			return pyrepr.Leave(t)
		}
		if arguments := pyrepr.Inside(*t); arguments != nil {
			*t = r.Sampling.read(arguments)
			return pyrepr.Leave(t)
		}
	case "prompt_token_ids", "prompt token ids":
		r.InputTokens = scan.Maybe(pyrepr.Count(t))
		if r.InputTokens.Known {
			return true
		}
	case "output_token_ids":
		r.OutputTokens = scan.Maybe(pyrepr.Count(t))
		if r.OutputTokens.Known {
			return true
		}
	}
	value, ok := pyrepr.Value(t)
	switch string(label) {
	case "prompt", "output":
		if ok && pyrepr.IsQuote(value[0]) {
			r.Text = value
		}
	case "finish_reason":
		r.FinishReason = value.Word()
	case "lora_request":
		// LoRARequest(lora_name='sql', lora_int_id=1, ...)
		inside := pyrepr.Inside(value)
		if key, name, ok := pyrepr.Field(&inside); ok && string(key) == "lora_name" {
			r.LoRA = name
		}
	}
	return ok
}

// n=1, presence_penalty=0.0, temperature=0.7, top_p=0.9, top_k=0, seed=None, stop=['\n\n'], max_tokens=256, ...)
//
// It returns the arguments that it did not need.
func (s *Sampling) read(t scan.Text) scan.Text {
	for !t.HasPrefix(")") {
		i := bytes.IndexByte(t, '=')
		if i < 0 {
			break
		}
		n := pyrepr.ValueEnd(t[i+1:])
		if n <= 0 || i+1+n == len(t) { // the line was cut, perhaps in a number
			break
		}
		key, value := t[:i], t[i+1:i+1+n]
		t = t[i+1+n:]
		t.Skip(", ")
		switch string(key) {
		case "n":
			s.Choices = integer(value)
		case "temperature":
			s.Temperature = float(value)
		case "top_p":
			s.TopP = float(value)
		case "top_k":
			if k := float(value); k.Value > 0 { // -1 and 0 switch it off
				s.TopK = k
			}
		case "frequency_penalty":
			s.FrequencyPenalty = float(value)
		case "presence_penalty":
			s.PresencePenalty = float(value)
		case "seed":
			s.Seed = integer(value)
		case "max_tokens":
			s.MaxTokens = integer(value)
			return t // in every version the last that we want
		}
	}
	return t
}

func integer(value scan.Text) scan.Opt[int64] {
	if len(value) == 0 || scan.IsLetter(value[0]) {
		return scan.Opt[int64]{}
	}
	digits := value
	if n, ok := digits.Int(); ok && len(digits) == 0 {
		return scan.Some(int64(n))
	}
	n, err := strconv.ParseInt(string(value), 10, 64)
	return scan.Maybe(n, err == nil)
}

// shortNumber is a length up to which scan.Decimal is exact. Nearly all numbers are as short and plain as 0.7.
const shortNumber = 8

func float(value scan.Text) scan.Opt[float64] {
	if f, n := scan.Decimal(value, 1); n > 0 && n == len(value) && n <= shortNumber {
		return scan.Some(f)
	}
	f, err := strconv.ParseFloat(string(value), 64)
	if err != nil || math.IsNaN(f) || math.IsInf(f, 0) {
		return scan.Opt[float64]{}
	}
	return scan.Some(f)
}
