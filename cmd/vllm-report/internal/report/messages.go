package report

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"go.opentelemetry.io/collector/pdata/plog"

	"github.com/otelcol-vllm/otelcol-vllm/internal/engine"
)

const (
	// mostMessages bounds the different warnings and errors of one run.
	mostMessages = 100
	// mostKeys bounds the engine's keys that are remembered. Many can lead to one message, once a client's text is taken out.
	mostKeys = 4096
)

// messages groups a run's warnings, errors and tracebacks.
type messages struct {
	byWording map[wording]*Message
	byKey     map[uint64]*Message
	// sent is the message that came last, until its key follows.
	sent *Message
	// others counts those for which there is no room.
	others Message
}

type wording struct {
	key    uint64
	source string
}

func newMessages() messages {
	return messages{byWording: map[wording]*Message{}, byKey: map[uint64]*Message{}}
}

func newMessage(e *event, text string) *Message {
	m := &Message{Level: Warn, Text: strings.TrimSpace(text), Stacktrace: e.frames(), Time: e.at, Place: e.place}
	if e.SeverityNumber() >= plog.SeverityNumberError {
		m.Level = Error
	}
	if file := e.text("code.file.path"); file != "" {
		m.Source = strings.TrimSuffix(file+":"+e.text("code.line.number"), ":")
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

// Knows implements engine.Observer.
func (o *observer) Knows(key uint64) bool { return o.run().newest().byKey[key] != nil }

// Recurred implements engine.Observer.
func (o *observer) Recurred(key uint64, count int) {
	all := o.run().newest()
	m := all.byKey[key]
	if m == nil {
		m = all.like(all.sent)
		if len(all.byKey) < mostKeys {
			all.byKey[key] = m
		}
	}
	m.Count += count
	all.sent = nil
}

// like returns the message under which to count m, which may be nil.
func (all *messages) like(m *Message) *Message {
	if m == nil || m.Text == "" {
		return &all.others
	}
	w := wording{key: engine.WordingKey(m.Text), source: m.Source}
	if known := all.byWording[w]; known != nil {
		return known
	}
	if len(all.byWording) >= mostMessages {
		return &all.others
	}
	all.byWording[w] = m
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
			next.messages.byWording[w] = m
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
