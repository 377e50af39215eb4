// Package syntax turns a record's text into what vLLM meant by it. No text changes how another is read.
//
// A message is recognised only at the start of the text, and by its shape:
// never by a version, a file name or a line number.
package syntax

import (
	"fmt"

	"github.com/otelcol-vllm/otelcol-vllm/internal/memo"
	"github.com/otelcol-vllm/otelcol-vllm/internal/text/scan"
)

// Kind says which message a record holds, and so which part of a Message is filled in.
type Kind uint8

// The kinds, grouped by the file that parses them.
const (
	Other Kind = iota
	// Unparsed starts like a known message and then does not fit.
	Unparsed
	// Private is a message of no use that quotes requests or a command line.
	Private
	// Unknown begins like a line about a request, and is none that we know. It may hold anything.
	Unknown

	Stats
	CacheHits
	SpecDecode
	Preempted
	Measured
	// BatchRunning is the progress bar of an offline run, short of its end.
	BatchRunning
	// WorkTold is a client's or a trainer's word that the server has answered.
	WorkTold

	FellAsleep
	WokeUp
	AdapterLoaded
	AdapterRemoved

	Received
	Details
	Added
	OutputDetails
	Delta
	Generated
	Finished
	Aborted
	Failed

	Access
	// Called is Ray Serve's line for a call that is no response of its own. It fills in Call, as Access does.
	Called

	// Preamble is printed by any process that imports vLLM.
	Preamble
	Version
	Logo
	Args
	EngineConfig
	LoadBegins
	PhaseDone
	Capacity
	// Compiled is a graph that was compiled or came from the cache.
	Compiled
	// WorkerReady is the last line of a worker's start.
	WorkerReady
	// StatsClock is printed just after the first stats window opens.
	StatsClock
	Listening
	Ready
	// BatchDone is the full progress bar of an offline run.
	BatchDone
	// Signalled proves a stop by signal; EngineSignalled, ShuttingDown and Exited also follow a crash.
	Signalled
	// StopRequested is Signalled in words that another program could print too.
	StopRequested
	// HeadlessEnded follows a signal and an engine's death alike.
	HeadlessEnded
	EngineSignalled
	ShuttingDown
	Exited

	Fatal
)

// IsRequest reports whether k is about a named request.
func (k Kind) IsRequest() bool { return k >= Received && k <= Failed }

// IsFrequent reports whether k is a stats, access or request line, of which a busy server prints many.
func (k Kind) IsFrequent() bool {
	return k == Stats || k == Access || k == Called || k == Unknown || k.IsRequest()
}

// IsChange reports whether k is something that was done to a running server.
func (k Kind) IsChange() bool { return k >= FellAsleep && k <= AdapterRemoved }

// IsStop reports whether k belongs to a shutdown.
func (k Kind) IsStop() bool { return k >= Signalled && k <= Exited }

// IsLifecycle reports whether k belongs to a start or a stop.
func (k Kind) IsLifecycle() bool { return k >= Preamble && k <= Exited }

// Message is reused from record to record. Its slices point into the record's text.
type Message struct {
	Kind Kind
	// Whole is set if the text ends as this message does, and so cannot be the first half of a line.
	Whole bool
	// Unclosed is the quote of the prompt or output in which the text ends, or 0.
	Unclosed byte

	Stats     StatsLine
	Companion Companion
	Measures  []Measure
	Change    Change
	Request   Request
	Access    AccessLine
	Call      Call
	Startup   Startup
	Fatal     FatalLine
}

// Parser holds what to parse beyond the minimum.
type Parser struct {
	// Details asks for a request's parameters, token counts and text.
	Details bool
	// SkipsSettings leaves it to the caller to call Startup.ReadSettings.
	SkipsSettings bool
}

// Parse fills m from text. A severe record is a warning or worse: those quote
// exceptions and clients, and so are never taken for an ordinary line.
func (p Parser) Parse(text scan.Text, severe bool, m *Message) {
	m.Kind = Other
	m.Whole = false
	m.Unclosed = 0
	m.Request.OpenEnded = false
	text.Spaces()
	if len(text) == 0 {
		return
	}
	if severe {
		severeParsers.parse(text, m)
	} else if !p.parseFrequent(text, m) {
		rareParsers.parse(text, m)
	}
	if (m.Kind == Args || m.Kind == EngineConfig) && !p.SkipsSettings {
		m.Startup.ReadSettings()
	}
}

// A parser reports whether it claims the text. The first that does has the last word.
type parser func(scan.Text, *Message) bool

// parsers are tried in turn.
type parsers struct {
	list []parser
	// unclaimed spares them the texts that recur and are no message, such as a traceback's lines.
	unclaimed memo.Set
}

var (
	rareParsers = parsers{list: []parser{
		parseCompanion, parseMeasured, parseChange, parseRustRequest, parseStartup, parseShutdown, parseHost, parseFatal, parsePreempted, parsePrivate,
	}}
	severeParsers = parsers{list: []parser{parseFatal, parsePreempted, parseShutdown, parseRustFailure, parsePrivate}}
)

func (p *parsers) parse(text scan.Text, m *Message) {
	if p.unclaimed.Has(text) {
		return
	}
	for _, parse := range p.list {
		if parse(text, m) {
			return
		}
	}
	p.unclaimed.Add(text)
}

func (p Parser) parseFrequent(text scan.Text, m *Message) bool {
	// A line that starts with a client's address or an engine's number need not be tried as anything else first.
	if scan.IsDigit(text[0]) && parseAccess(text, m) {
		return true
	}
	if text[0] == 'E' && parseStats(text, m) {
		return true
	}
	return p.parseRequest(text, m) || parseStats(text, m) || parseAccess(text, m)
}

// is sets the kind, or Unparsed if the text did not fit. It reports that the text was claimed.
func (m *Message) is(kind Kind, fits bool) bool {
	m.Kind = kind
	if !fits {
		m.Kind, m.Whole = Unparsed, false
	}
	return true
}

// Dumping scheduler output for model execution: SchedulerOutput(...)
// port 8000 is used by process psutil.Process(...) launched with command:
func parsePrivate(t scan.Text, m *Message) bool {
	quotesCommand := t.HasPrefix("port ") && t.Contains(" is used by process ")
	if quotesCommand || t.HasAnyPrefix("Dumping ", "response_body=", "Launching Rust frontend", "Error with model ") {
		return m.is(Private, true)
	}
	return false
}

// ProvesVLLM reports whether no other program would print the message.
func (m *Message) ProvesVLLM() bool {
	switch m.Kind {
	case Stats, Version, EngineConfig:
		return true
	case Received:
		return m.Whole
	case Fatal:
		return m.Fatal.Usage
	}
	return false
}

// HoldsContent reports whether the text may have a prompt, an output or a key in it.
func (m *Message) HoldsContent() bool {
	return m.Kind.IsRequest() || m.Kind == Args || m.Kind == Private || m.Kind == Unknown || m.Kind == Unparsed
}

// Bare writes an access or a ready line anew, with only what is read from it.
func (m *Message) Bare() (text scan.Text, ok bool) {
	switch m.Kind {
	case Access:
		return fmt.Appendf(nil, `- "%s %s HTTP/1.1" %d`, m.Access.Method, m.Access.Route, m.Access.Status), true
	case Ready:
		return scan.Text("Application startup complete."), true
	}
	return nil, false
}
