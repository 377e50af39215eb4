package envelope

import (
	"github.com/otelcol-vllm/otelcol-vllm/internal/logline/stamp"
	"github.com/otelcol-vllm/otelcol-vllm/internal/text/scan"
)

// prefixBytes is how far into a line a wrapper can reach.
const prefixBytes = 1024

// unwrap strips wrappers, outermost first, and reports whether more pieces of the line follow.
// They count only at the start of a line, where no client's text can stand.
func (d *Decoder) unwrap(o *Options, l *Line) (more bool) {
	// Files that were joined with cat have a byte order mark in the middle.
	l.Text.Skip("\uFEFF")
	if len(l.Text) == 0 {
		return false
	}
	if o.Prefix != nil {
		custom(o, l)
	} else if d.SternWords != notStern {
		d.stern(l)
	}
	if l.Text.HasPrefix("(") || l.Text.HasPrefix("INFO:     ") { // vLLM's process prefix, or uvicorn's level: the common cases
		return false
	}
	if wholeCRI(l) {
		return false
	}
	if l.Text.HasPrefix(`{"`) || l.Text.HasPrefix(`{ "`) { // older versions of journalctl print blanks
		return d.jsonEntry(o, l)
	}
	if l.Text.HasPrefix("\x1b") { // Compose colours its names
		l.Text = stripColour(l.Text)
	}
	l.Text.Skip("> ") // a quotation in Markdown or mail
	before := l.Text
	stamped := timestamp(l)
	inUTC := stamped && before.Head(len(before)-len(l.Text)).HasSuffix("+00:00 ")
	if !stamped && d.SternWords <= 0 && namedWriter(l) {
		stamped = timestamp(l)
	}
	if stamped {
		if more, ok := cri(l); ok {
			return more
		}
		if !inUTC || !d.cloudWatchStream(l) {
			// Docker and kubectl print nanoseconds; journalctl and rsyslog never do.
			syslogTag(l, l.Stamp.Digits == 9)
		}
	}
	if l.Server.HasSuffix(managerTag) {
		d.managerText(l)
		return false
	}
	slurm(l)
	slurmTime(l)
	return false
}

func namedWriter(l *Line) bool { return kubectl(l) || compose(l) || syslog(l) }

func custom(o *Options, l *Line) {
	match := o.Prefix.FindSubmatchIndex(l.Text.Head(prefixBytes))
	if match == nil || match[0] != 0 {
		return
	}
	if group := o.Prefix.SubexpIndex("server"); group > 0 && match[2*group] >= 0 {
		l.Server = l.Text[match[2*group]:match[2*group+1]]
	}
	l.Text = l.Text[match[1]:]
}

// [pod/vllm-0/server] text
func kubectl(l *Line) bool {
	t := l.Text
	if !t.HasPrefix("[pod/") {
		return false
	}
	word := t.Word()
	if !word.HasSuffix("]") {
		return false
	}
	t.Skip(" ")
	l.Server, l.Text = word[1:len(word)-1], t
	return true
}

func isName(c byte) bool { return scan.IsDotted(c) || c == '-' }

// llm-1  | text
func compose(l *Line) bool {
	t := l.Text
	name := t.While(func(c byte) bool { return isName(c) || c == '@' }) // Swarm adds the node
	if len(name) == 0 || isLevel(name) || !t.Spaces() || !t.Skip("|") {
		return false
	}
	t.Skip(" ")
	l.Server, l.Text = name, t
	return true
}

func isLevel(word scan.Text) bool {
	switch string(word) {
	case "DEBUG", "INFO", "WARNING", "ERROR", "CRITICAL":
		return true
	}
	return false
}

// 2026-03-14T09:26:53.120456789Z text
//
// Without a zone it is the start of a Python log format, not a wrapper.
func timestamp(l *Line) bool {
	t := l.Text
	s, ok := stamp.ISO(&t)
	if !ok || !s.Zoned {
		return false
	}
	if !t.IsBlank() && !t.SkipAny(" ", "\t") {
		return false
	}
	l.Stamp, l.Text = s, t
	return true
}

// wholeCRI is a shortcut through timestamp and cri, for nearly every line of a pod.
func wholeCRI(l *Line) bool {
	t := l.Text
	s, ok := stamp.ISO(&t)
	stderr := t.HasPrefix(" stderr F ")
	whole := stderr || t.HasPrefix(" stdout F ")
	if !ok || !s.Zoned || !whole {
		return false
	}
	l.Stamp = s
	l.Text = t[len(" stdout F "):]
	l.Stderr = stderr
	l.Framed = true
	return true
}

// stdout F text
func cri(l *Line) (more, ok bool) {
	t := l.Text
	stderr := t.Skip("stderr ")
	if !stderr && !t.Skip("stdout ") {
		return false, false
	}
	more = t.Skip("P")
	if !more && !t.Skip("F") {
		return false, false
	}
	if !t.Skip(" ") && len(t.TrimEnd()) > 0 {
		return false, false
	}
	// A file that was saved with CRLF would otherwise get a carriage return at each seam.
	if more && t.HasSuffix("\r") {
		t = t[:len(t)-1]
	}
	l.Text, l.Stderr, l.Framed = t, stderr, true
	return more, true
}

// Mar 14 09:26:53 node-1 vllm[2210]: text
// Sat 2026-03-14 09:26:53 UTC node-1 vllm[2210]: text
// <30>1 2026-03-14T09:26:53.120Z node-1 vllm 2210 - - text
func syslog(l *Line) bool {
	entry := *l
	t := &entry.Text
	if t.Skip("<") {
		if _, ok := t.Int(); !ok || !t.Skip(">") {
			return false
		}
	}
	var ok bool
	switch {
	case t.Skip("1 "):
		ok = timestamp(&entry) && rfc5424(&entry)
	case len(*t) > 4 && (*t)[3] == ' ' && t.SkipAny("Mon ", "Tue ", "Wed ", "Thu ", "Fri ", "Sat ", "Sun "):
		entry.Stamp, ok = stamp.ISO(t)
		if ok && !entry.Stamp.Zoned && t.Spaces() {
			t.Word() // a zone's abbreviation, which is ambiguous
		}
		ok = ok && t.Spaces() && syslogTag(&entry, false)
	default:
		entry.Stamp, ok = stamp.Syslog(t)
		ok = ok && t.Spaces() && syslogTag(&entry, false)
	}
	if ok {
		*l = entry
	}
	return ok
}

// node-1 vllm[2210]: text
//
// The pid is no part of the server's name: it changes with each restart.
func syslogTag(l *Line, needsPID bool) bool {
	t := l.Text
	host := t.While(isName)
	if len(host) == 0 || isLevel(host) || !t.Skip(" ") {
		return false
	}
	if len(t.While(func(c byte) bool { return isName(c) || c == '/' || c == '@' })) == 0 {
		return false
	}
	name := l.Text[:len(l.Text)-len(t)]
	if t.Skip("[") {
		if _, ok := t.Int(); !ok || !t.Skip("]") {
			return false
		}
	} else if needsPID {
		return false
	}
	if !t.Skip(":") {
		return false
	}
	t.Skip(" ")
	// rsyslog writes a carriage return as #015.
	if t.HasSuffix("#015") {
		t = append(t[:len(t)-len("#015")], '\r')
	}
	l.Server, l.Text = name, t
	return true
}

// node-1 vllm 2210 - - text
func rfc5424(l *Line) bool {
	t := l.Text
	t.SkipPast(" ") // host
	t.Word()        // application
	name := l.Text[:len(l.Text)-len(t)]
	t.Skip(" ")
	t.SkipPast(" ") // process id
	t.SkipPast(" ") // message id
	if !t.Skip("- ") && !t.SkipPast("] ") {
		return false
	}
	t.Skip("\uFEFF")
	l.Server, l.Text = name, t
	return true
}

// 0: text
func slurm(l *Line) {
	t := l.Text
	t.Spaces()
	task := t.While(scan.IsDigit)
	if len(task) == 0 || len(task) > 5 {
		return
	}
	if !t.Skip(": ") && string(t.TrimEnd()) != ":" {
		return
	}
	if string(t.TrimEnd()) == ":" {
		t = t[1:]
	}
	l.Text = t
	if l.Server == nil && l.Member == nil {
		l.Server = task
	}
}

// [2026-03-14T09:26:53.120] error: *** JOB 48213 ON gpu-12 CANCELLED AT ...
func slurmTime(l *Line) {
	t := l.Text
	if !t.Skip("[") {
		return
	}
	printed, ok := stamp.ISO(&t)
	if ok && t.Skip("] ") && t.HasAnyPrefix("error: *** ", "error: Detected ") {
		l.unwrapTo(t, printed)
	}
}
