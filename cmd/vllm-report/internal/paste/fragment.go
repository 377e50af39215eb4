package paste

import (
	"net/http"
	"slices"
	"strings"

	"github.com/otelcol-vllm/otelcol-vllm/internal/limit"
	"github.com/otelcol-vllm/otelcol-vllm/internal/logline/envelope"
	"github.com/otelcol-vllm/otelcol-vllm/internal/logline/record"
	"github.com/otelcol-vllm/otelcol-vllm/internal/vllm/syntax"
	"github.com/otelcol-vllm/otelcol-vllm/internal/vllm/tracker"
)

// Fragment returns the errors after which the log shows no life, or nil if there are none.
func (t *Tail) Fragment(options envelope.Options) *tracker.Fragment {
	if !t.isShort() && !t.contains("Error") {
		return nil
	}
	lines := t.lines()
	if t.isWhole() {
		for i := range lines {
			lines[i].text = withoutMarkup(lines[i].text)
		}
		lines = unwrap(lines)
	}
	s := &scanner{tracebacks: map[int]*traceback{}}
	s.IsShort = t.isShort()
	s.NamesVLLM = t.contains("vllm") || t.contains("vLLM")
	s.readAll(lines, options)
	if len(s.Errors) == 0 && len(s.Untyped) == 0 {
		return nil
	}
	s.IsPaste = !s.showsStart && t.isWhole() && (s.IsShort || !s.HasServed)
	return &s.Fragment
}

// scanner fills a fragment.
type scanner struct {
	tracker.Fragment
	// tracebacks has one for each process.
	tracebacks map[int]*traceback
	// ordinary counts the lines of progress since the last error.
	ordinary int
	// inPrompt is set while a client's text may go on in lines without a header.
	inPrompt   bool
	showsStart bool
}

func (s *scanner) readAll(lines []line, options envelope.Options) {
	options.Skipped = func(limit.Reason) {} // the engine has counted it
	var decoder envelope.Decoder
	reader := record.Reader{Dialect: syntax.Dialect{}}
	var rec record.Record
	var m syntax.Message
	for _, l := range lines {
		unwrapped := envelope.Line{Text: []byte(l.text), Position: l.position}
		if !decoder.Decode(&options, &unwrapped) {
			continue
		}
		reader.Reset(&unwrapped)
		for reader.More() {
			reader.Next(&rec)
			syntax.Parser{}.Parse(rec.Text, rec.Level >= record.Warning, &m)
			s.read(&rec, &m)
		}
	}
}

func (s *scanner) read(rec *record.Record, m *syntax.Message) {
	if s.inPrompt && rec.Format == record.Bare {
		return
	}
	s.inPrompt = m.Unclosed != 0
	text := string(rec.Text)
	switch {
	case showsWork(m):
		s.HasServed = true
		s.forgetErrors()
	case m.Kind.IsFrequent(), m.Kind == syntax.Private:
	case rec.Level == record.NoLevel, rec.Level >= record.Error:
		s.Lines = append(s.Lines, text)
		s.readError(rec, text)
	default:
		s.Lines = append(s.Lines, text)
		s.readProgress(rec, m)
		// A paste that has lost its newlines glues a traceback to the line before it.
		if i := strings.Index(text, `Traceback (most recent call last): File "`); i >= 0 && s.IsShort {
			s.readError(rec, text[i:])
		}
	}
}

func showsWork(m *syntax.Message) bool {
	if m.Kind == syntax.Access {
		return m.Access.Status == http.StatusOK
	}
	return slices.Contains([]syntax.Kind{syntax.Stats, syntax.Ready, syntax.BatchDone}, m.Kind)
}

func (s *scanner) forgetErrors() {
	s.Errors = nil
	s.Untyped = nil
	clear(s.tracebacks)
}

// readProgress forgets the errors that a start outlived. The other ranks go on for a few lines after one has failed.
func (s *scanner) readProgress(rec *record.Record, m *syntax.Message) {
	const mostAfterDeath = 16
	if t := s.tracebacks[rec.PID]; t != nil {
		t.open = nil
	}
	if rec.Level == record.Info {
		s.ordinary++
		s.Untyped = nil // vLLM logs some errors that it goes on from
	}
	namesRun := m.Kind == syntax.Version || m.Kind == syntax.EngineConfig
	if namesRun {
		s.Version = m.Startup.Version
		s.showsStart = true
		s.HasServed = s.HasServed && m.Kind != syntax.Version // a new process has had no client
	}
	if namesRun || s.ordinary > mostAfterDeath {
		s.forgetErrors()
	}
}

func (s *scanner) readError(rec *record.Record, text string) {
	t := s.tracebacks[rec.PID]
	if t == nil {
		t = &traceback{}
		s.tracebacks[rec.PID] = t
	}
	text = withoutRank(text)
	if e := t.add(text); e != nil {
		e.Position = rec.Position
		s.Errors = append(s.Errors, tracker.LooseError{Exception: e, Lead: t.lead})
		s.ordinary = 0
		return
	}
	if s.IsShort && t.frames == nil && strings.TrimSpace(text) != "" {
		s.Untyped = append(s.Untyped, record.Exception{Text: strings.TrimSpace(text), Position: rec.Position})
		s.ordinary = 0
	}
}

// withoutRank takes off the `[rank0]: ` that PyTorch puts before some lines.
func withoutRank(text string) string {
	rest, hasRank := strings.CutPrefix(text, "[rank")
	_, after, isClosed := strings.Cut(rest, "]:")
	if hasRank && isClosed {
		return strings.TrimPrefix(after, " ")
	}
	return text
}
