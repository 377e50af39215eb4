package record

import (
	"bytes"

	"github.com/otelcol-vllm/otelcol-vllm/internal/logline/stamp"
	"github.com/otelcol-vllm/otelcol-vllm/internal/text/scan"
)

// parseHeader returns what follows a header of any format. Without one that is t, indentation included.
func (r *Reader) parseHeader(t scan.Text, rec *Record) scan.Text {
	rest := t[t.SpacesFrom(0):]
	header := rest
	if mayBeginContext(header) {
		rec.Context.read(&header)
	}
	if n := ownHeader(header, rec); n > 0 {
		text := header[n:]
		if mayBeginContext(text) {
			rec.Context.read(&text)
		}
		return text
	}
	if text := rest; r.customHeader(&text, rec) {
		return text
	}
	return t
}

func levelOf(word scan.Text) Level {
	switch string(word) {
	case "INFO", "info":
		return Info
	case "WARNING", "WARN", "warning", "warn":
		return Warning
	case "ERROR", "error":
		return Error
	case "DEBUG", "debug":
		return Debug
	case "CRITICAL", "FATAL", "critical", "fatal":
		return Critical
	case "TRACE", "trace":
		return Trace
	}
	return NoLevel
}

// ownHeader returns the length of the header that vLLM or uvicorn prints by default, or 0:
//
//	INFO 03-14 09:26:53 [loggers.py:123] text
//	INFO 03-14 09:26:53 metrics.py:341] text (up to 0.7)
//	INFO:     text
func ownHeader(t scan.Text, rec *Record) int {
	i, level := len("INFO"), Info
	if !t.HasPrefix("INFO") {
		for i = 0; i < len(t) && scan.IsUpper(t[i]); {
			i++
		}
		level = levelOf(t[:i])
	}
	if level == NoLevel || i+1 >= len(t) {
		return 0
	}
	if t[i] == ':' {
		end := t.SpacesFrom(i + 1)
		if end == i+1 {
			return 0
		}
		rec.Format, rec.Level = Uvicorn, level
		return end
	}
	rest := t[t.SpacesFrom(i):]
	printed, ok := stamp.Short(&rest)
	if !ok {
		return 0
	}
	file, line, n := sourceLocation(rest)
	if n == 0 {
		return 0
	}
	rec.Format, rec.Level, rec.Stamp, rec.File, rec.Line = VLLM, level, printed, file, line
	return len(t) - len(rest) + n
}

// sourceLocation reads ` [loggers.py:123] `, and returns its length or 0.
func sourceLocation(t scan.Text) (file scan.Text, line, n int) {
	const mostDigits = 9
	from := t.SpacesFrom(0)
	if from > 0 && from < len(t) && t[from] == '[' {
		from++
	}
	colon := bytes.IndexByte(t.Head(longestPrefix), ':')
	if from == 0 || colon < from {
		return nil, 0, 0
	}
	for n = colon + 1; n < len(t) && scan.IsDigit(t[n]) && n-colon <= mostDigits; n++ {
		line = line*10 + int(t[n]-'0')
	}
	if n == colon+1 || n == len(t) || t[n] != ']' {
		return nil, 0, 0
	}
	n++
	if n < len(t) && t[n] == ' ' {
		n++
	}
	return t[from:colon], line, n
}

const mostHeaderFields = 10

// customHeader reads the fields of a Python format in any order:
//
//	2026-03-14 09:26:53,120 - vllm.v1.metrics.loggers - INFO - text
//	[2026-03-14 09:26:53] [INFO] [MainThread] loggers.py:123: text
//	INFO:vllm.engine.metrics:text
//	2026-03-14 09:26:53.120 | INFO     | vllm.engine.metrics:log:341 - text
func (r *Reader) customHeader(t *scan.Text, rec *Record) bool {
	found, rest := *rec, *t
	for n := range mostHeaderFields {
		next := rest
		if !r.customField(&next, &found, n > 0) {
			break
		}
		next.Spaces()
		next.SkipAny("-- ", "- ", "| ", ":")
		next.Spaces()
		rest = next
	}
	if found.Level == NoLevel && !found.Stamp.Valid() && !found.Logger.HasPrefix("vllm.") {
		return false
	}
	found.Format = Custom
	*rec, *t = found, rest
	return true
}

func (r *Reader) customField(t *scan.Text, rec *Record, inHeader bool) bool {
	switch {
	case r.Dialect.BeginsMessage(*t):
		return false
	case mayBeginContext(*t) && rec.Context.read(t):
		return true
	case t.HasPrefix("["):
		closed, known := r.enclosedFields(t, "]", rec)
		if inHeader {
			return closed
		}
		return known
	case t.HasPrefix("("):
		_, known := r.enclosedFields(t, ")", rec)
		return known
	case r.knownField(t, rec):
		return true
	case !inHeader:
		return false
	}
	word := t.While(func(c byte) bool { return scan.IsWord(c) || c == '-' })
	t.Spaces()
	if word.HasSuffix("Process") || word.HasSuffix("Thread") || word.HasPrefix("Thread-") {
		return true
	}
	// Any other name or number is a field only if a separator follows, or after a pid another field.
	if len(word) == 0 {
		return false
	}
	if t.HasAnyPrefix("| ", "-- ", "- ") && !t.HasPrefix(`- "`) {
		return true
	}
	return scan.IsDigit(word[0]) && r.knownField(t, rec)
}

// enclosedFields consumes a pair of brackets, and reads the fields that it knows between them.
func (r *Reader) enclosedFields(t *scan.Text, closer string, rec *Record) (closed, known bool) {
	head := t.Head(longestPrefix)[1:]
	inside, closed := head.Until(closer)
	if !closed {
		return false, false
	}
	*t = (*t)[len(inside)+2:]
	if level := levelOf(inside.TrimEnd()); level != NoLevel && rec.Level == NoLevel { // structlog's is in lower case
		rec.Level = level
		return true, true
	}
	for r.knownField(&inside, rec) {
		known = true
		inside.While(func(c byte) bool { return c == ' ' || c == ':' })
	}
	return true, known
}

// knownField consumes a time, a level, a source location or a logger's name.
func (r *Reader) knownField(t *scan.Text, rec *Record) bool {
	if len(*t) == 0 {
		return false
	}
	if scan.IsDigit((*t)[0]) {
		if rec.Stamp.Valid() {
			return false
		}
		var ok bool
		rec.Stamp, ok = stamp.ISO(t)
		if !ok {
			rec.Stamp, ok = stamp.Short(t)
		}
		return ok
	}
	rest := *t
	word := rest.While(scan.IsDotted)
	switch {
	case rec.Level == NoLevel && len(word) > 0 && scan.IsUpper(word[0]) && levelOf(word) != NoLevel:
		rec.Level = levelOf(word)
	case rec.File == nil && word.HasSuffix(".py"):
		rec.File = word
		rec.Line = r.sourceLine(&rest)
	case rec.Logger == nil && isLogger(word):
		rec.Logger = word
		rec.Line = max(rec.Line, r.sourceLine(&rest))
	default:
		return false
	}
	*t = rest
	return true
}

// sourceLine consumes `:123` or `:function:123`, but not the start of a client's address.
func (r *Reader) sourceLine(t *scan.Text) int {
	rest := *t
	if !rest.Skip(":") {
		return 0
	}
	if function := rest; len(rest) > 0 && !scan.IsDigit(rest[0]) && len(function.While(scan.IsWord)) > 0 && function.Skip(":") {
		rest = function
	}
	if r.Dialect.BeginsMessage(rest) {
		return 0
	}
	line, ok := rest.Int()
	if !ok || rest.HasPrefix(".") {
		return 0
	}
	rest.Skip("]")
	*t = rest
	return line
}

// isLogger tells vllm.engine.metrics from torch.OutOfMemoryError and from an ordinary word.
func isLogger(word scan.Text) bool {
	dot := bytes.LastIndexByte(word, '.')
	if dot < 0 {
		return string(word) == "vllm" || string(word) == "uvicorn" || string(word) == "root"
	}
	return dot > 0 && dot+1 < len(word) && !scan.IsUpper(word[dot+1])
}
