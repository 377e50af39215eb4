package report

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/otelcol-vllm/otelcol-vllm/internal/engine/stream"
	"github.com/otelcol-vllm/otelcol-vllm/internal/logline/record"
	"github.com/otelcol-vllm/otelcol-vllm/internal/vllm/tracker"
)

const (
	// mostMessages bounds the different warnings and errors of one run.
	mostMessages = 100
	// mostKeys bounds the engine's keys that are remembered. Many can lead to one message, once a client's text is taken out.
	mostKeys = 4096
	// mostKeysOfSource bounds those of one line of code, so that its flood costs little and hides no other's message.
	mostKeysOfSource = 1000
)

// messages groups a run's warnings, errors and tracebacks.
type messages struct {
	byWording map[wording]*Message
	byKey     map[uint64]*Message
	keysOf    map[source]int
	// others counts those for which there is no room.
	others Message
}

type wording struct {
	key    uint64
	source string
}

// source is the line of code that logged a message.
type source struct {
	file  string
	line  int
	level record.Level
}

// exceptionMessage is nil for a repeat.
func exceptionMessage(x *tracker.Exception, at moment) *Message {
	if !x.First {
		return nil
	}
	m := &Message{Level: Error, Text: strings.TrimSpace(errorText(&x.Cause)), Stacktrace: frames(&x.Cause), Time: at.at, Place: at.place}
	if x.OneRequest {
		m.Level = Warn
	}
	return m
}

func loggedMessage(l *tracker.Logged, at moment) *Message {
	m := &Message{Level: Warn, Text: strings.TrimSpace(l.Body()), Source: l.File, Time: at.at, Place: at.place}
	if l.Level >= record.Error {
		m.Level = Error
	}
	if l.File != "" && l.Line > 0 {
		m.Source += ":" + strconv.Itoa(l.Line)
	}
	return m
}

// newest is where a message that comes now is counted.
func (r *run) newest() *messages {
	if r.isOver() {
		return &r.late
	}
	return &r.messages
}

func (all *messages) countLogged(l *tracker.Logged, at moment) {
	key := l.Wording()
	from := source{file: l.File, line: l.Line, level: l.Level}
	if all.byKey[key] == nil && all.keysOf[from] == mostKeysOfSource {
		all.others.Count++
		return
	}
	if all.byKey[key] == nil && len(all.keysOf) < mostKeys {
		increment(&all.keysOf, from)
	}
	all.count(key, 1, func() *Message { return loggedMessage(l, at) })
}

// count calls first only for a key that is new, because redaction is costly.
func (all *messages) count(key uint64, times int, first func() *Message) {
	m := all.byKey[key]
	if m == nil {
		m = all.like(first())
		if len(all.byKey) < mostKeys {
			put(&all.byKey, key, m)
		}
	}
	m.Count += times
}

// like returns the message under which to count m, which may be nil.
func (all *messages) like(m *Message) *Message {
	if m == nil || m.Text == "" {
		return &all.others
	}
	w := wording{key: stream.WordingKey(m.Text), source: m.Source}
	if known := all.byWording[w]; known != nil {
		return known
	}
	if len(all.byWording) >= mostMessages {
		return &all.others
	}
	put(&all.byWording, w, m)
	return m
}

// handOver moves the messages that a new process printed before it was known to be the next run.
func (r *run) handOver(next *run, last time.Time) {
	if !next.Begin.After(last) || !next.Begin.After(r.End) {
		return
	}
	all := r.newest()
	for w, m := range all.byWording {
		if !m.Time.Before(next.Begin) {
			put(&next.messages.byWording, w, m)
			delete(all.byWording, w)
		}
	}
}

// sortMessages puts errors first, and then the most frequent.
func (r *run) sortMessages() {
	for _, late := range r.late.byWording {
		if m := r.messages.like(late); m != late {
			m.Count += late.Count
		}
	}
	r.MoreMessages = r.messages.others.Count + r.late.others.Count
	r.Messages = slices.SortedFunc(maps.Values(r.messages.byWording), func(a, b *Message) int {
		return cmp.Or(
			cmp.Compare(a.Level.rank(), b.Level.rank()), cmp.Compare(b.Count, a.Count),
			a.Time.Compare(b.Time), cmp.Compare(a.Place.Line, b.Place.Line), cmp.Compare(a.Text, b.Text),
		)
	})
}
