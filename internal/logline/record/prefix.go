package record

import (
	"github.com/otelcol-vllm/otelcol-vllm/internal/text/scan"
)

const longestPrefix = 200

// (EngineCore_DP0 pid=88) (RayWorkerWrapper pid=301, ip=10.0.0.5) text
//
// Prefixes stack, and the last names the writer.
func (r *Reader) stripPrefixes(t scan.Text, rec *Record) scan.Text {
	last := &r.prefix
	for {
		rest := t[t.SpacesFrom(0):]
		if !rest.HasPrefix("(") {
			return t
		}
		if !last.Begins(rest) && !last.parse(rest) {
			return t
		}
		rec.Process = rest[1 : 1+last.nameLength]
		rec.PID = last.pid
		t = rest[last.Len():]
		t.Skip(" ")
	}
}

// Prefix is the last process prefix that was parsed. Most lines have the same.
type Prefix struct {
	scan.Lead
	nameLength, pid int
}

// Of returns the name and the pid in a line's first prefix. The pid is 0 if there is none.
func (k *Prefix) Of(line scan.Text) (name scan.Text, pid int) {
	line.Spaces()
	if !k.Begins(line) && !k.parse(line) {
		return nil, 0
	}
	return line[1 : 1+k.nameLength], k.pid
}

func (k *Prefix) parse(t scan.Text) bool {
	rest := t
	name, pid, ok := processPrefix(&rest)
	if ok {
		k.Set(t[:len(t)-len(rest)])
		k.nameLength = len(name)
		k.pid = pid
	}
	return ok
}

func processPrefix(t *scan.Text) (name scan.Text, pid int, ok bool) {
	rest := *t
	if !rest.Skip("(") {
		return nil, 0, false
	}
	if rest.HasPrefix("raylet)") {
		name, _ = rest.Until(")")
		*t = rest
		return name, 0, true
	}
	head := rest.Head(longestPrefix)
	length := len(head)
	name, ok = head.Until("pid=")
	if !ok || !isBalanced(name) {
		return nil, 0, false
	}
	pid, ok = head.Int()
	if !ok || !head.HasAnyPrefix(")", ", ip=") || !head.SkipPast(")") {
		return nil, 0, false
	}
	*t = rest[length-len(head):]
	return name.TrimEnd(), pid, true
}

// isBalanced allows for Ray Data's names, such as MapWorker(MapBatches(Predict)).
func isBalanced(name scan.Text) bool {
	depth := 0
	for _, c := range name {
		switch c {
		case '(':
			depth++
		case ')':
			depth--
		}
		if depth < 0 {
			return false
		}
	}
	return depth == 0
}

// text [repeated 7x across cluster] (Ray deduplicates logs by default. ...)
//
// The folded lines had other numbers, so the count multiplies nothing.
func stripRaySuffix(t scan.Text) scan.Text {
	if t.HasSuffix("cluster]") || t.HasSuffix(".)") {
		return beforeRaySuffix(t)
	}
	return t
}

func beforeRaySuffix(t scan.Text) scan.Text {
	const longestSuffix = 400
	from := max(0, len(t)-longestSuffix)
	tail := t[from:]
	if !tail.HasSuffix("x across cluster]") && !tail.Contains("x across cluster] (Ray deduplicates") {
		return t
	}
	if before, ok := tail.Until("[repeated "); ok {
		return t[:from+len(before)].TrimEnd()
	}
	return t
}
