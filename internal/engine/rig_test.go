package engine

import (
	"bytes"
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"go.uber.org/zap"
	"go.uber.org/zap/zaptest/observer"

	"github.com/otelcol-vllm/otelcol-vllm/internal/config"
	"github.com/otelcol-vllm/otelcol-vllm/internal/identity"
	"github.com/otelcol-vllm/otelcol-vllm/internal/limit"
	"github.com/otelcol-vllm/otelcol-vllm/internal/logline/envelope"
	"github.com/otelcol-vllm/otelcol-vllm/internal/otlp/emit"
	"github.com/otelcol-vllm/otelcol-vllm/internal/testutil/fakelog"
	"github.com/otelcol-vllm/otelcol-vllm/internal/testutil/harness"
)

const (
	model = "acme/tiny-8b"
	// id is the instance id of the rig's server.
	id = "node:vllm.log"
)

var epoch = time.Date(2026, time.March, 14, 9, 0, 0, 0, time.UTC)

// rig is one source on an injected clock, and the log that a test writes for it.
// The log's Now is also the wall clock.
type rig struct {
	fakelog.Log
	t        testing.TB
	wrap     fakelog.Wrapper
	cfg      config.Config
	settings Settings
	source   *Source
	// stderr is set while lines come from a file that holds only standard error.
	stderr   bool
	got      harness.Store
	skips    map[limit.Reason]int
	warnings *observer.ObservedLogs
}

type option func(*rig)

func collectorTime(r *rig) { r.cfg.MetricTimestamps = config.TimestampsCollector }
func forwardAll(r *rig)    { r.cfg.Forward = config.ForwardAll }
func inCRI(r *rig)         { r.wrap = fakelog.CRI(fakelog.RuntimePiece) }

func newRig(t testing.TB, options ...option) *rig {
	core, warnings := observer.New(zap.WarnLevel)
	r := &rig{t: t, wrap: fakelog.Plain, cfg: config.Default(), skips: map[limit.Reason]int{}, warnings: warnings}
	r.Now, r.cfg.Timezone, r.cfg.MetricTimestamps = epoch, "UTC", config.TimestampsLog
	r.cfg.Requests.Spans = config.SpansAll
	r.settings = Settings{
		Metrics: true, Traces: true, Logs: true, MaxLineBytes: limit.DefaultLineBytes, Logger: zap.New(core),
		Skipped: func(reason limit.Reason, _ string) { r.skips[reason]++ },
	}
	for _, apply := range options {
		apply(r)
	}
	r.open(&Source{})
	return r
}

// readyRig is a rig whose server is ready at 09:00:50.
func readyRig(t testing.TB, options ...option) *rig {
	r := newRig(t, options...)
	r.Start(model, time.Second)
	return r
}

func (r *rig) open(saved *Source) {
	c, err := New(&r.cfg, r.settings)
	require.NoError(r.t, err)
	r.source = c.Attach(identity.Identity{InstanceID: id}, saved)
	r.source.Resume(r.Now, r.Now)
}

// reopen carries on from the stored form of the state, as after a restart.
func (r *rig) reopen() { r.open(r.stored()) }

func (r *rig) info(text string)  { r.Record(fakelog.API, "INFO", "main.py:1", text) }
func (r *rig) error(text string) { r.Record(fakelog.API, "ERROR", "main.py:2", text) }

func (r *rig) feed(text []byte, live bool) *harness.Store {
	r.source.Preview(text, r.Now)
	r.source.Begin(Reading{Now: r.Now, Written: r.Now, Live: live})
	for line := range bytes.Lines(bytes.Clone(text)) {
		r.line(bytes.TrimSuffix(line, []byte("\n")))
	}
	return r.take()
}

func (r *rig) line(text []byte) {
	r.source.Line(&envelope.Line{Text: text, StderrFile: r.stderr})
}

func (r *rig) take() *harness.Store {
	var batches emit.Batches
	r.source.engine.Outbox.MoveTo(&batches)
	r.got.Add(batches.Metrics, batches.Traces, batches.Logs)
	return &r.got
}

// read converts what has been written as a backlog, and tail as it is written.
func (r *rig) read() *harness.Store { return r.feed(r.wrap.Bytes(r.Take()), false) }
func (r *rig) tail() *harness.Store { return r.feed(r.wrap.Bytes(r.Take()), true) }

// silence lets time pass on a file that has been read to its end.
func (r *rig) silence(d time.Duration) *harness.Store {
	r.tail()
	for end := r.Now.Add(d); r.Now.Before(end); {
		r.source.Idle(r.Wait(time.Second).Now)
	}
	return r.take()
}

// collect returns the points of one collection alone.
func (r *rig) collect(behind bool) *harness.Store {
	before := len(r.take().Points)
	r.source.Collect(r.Now, behind)
	return &harness.Store{Points: r.take().Points[before:]}
}

// finish reads the rest, and shuts down without storage.
func (r *rig) finish() *harness.Store {
	r.read()
	r.source.Close(r.Now, false)
	return r.take()
}

// convert gives the telemetry of a whole log.
func convert(t testing.TB, log []byte, options ...option) *harness.Store {
	r := newRig(t, options...)
	r.Wait(24 * time.Hour)
	r.feed(log, false)
	return r.finish()
}

// count is a counter's total as a whole number.
func count(got *harness.Store, name string, attrs ...string) int {
	return int(got.Total(name, attrs...))
}

func statsRecords(got *harness.Store) int {
	return count(got, "vllm.log.records", "vllm.record.kind", "stats")
}

// story lists the events about the server itself.
func story(got *harness.Store) (events []string) {
	for _, e := range got.Events {
		switch e.Name {
		case "vllm.server.starting", "vllm.server.ready", "vllm.server.stopped":
			events = append(events, e.Name[len("vllm.server."):])
		case "vllm.server.failed":
			events = append(events, fmt.Sprint(e.Attrs["error.type"], " in ", e.Attrs["vllm.server.phase"]))
		}
	}
	return events
}

func (r *rig) openNew(history bool, written time.Time) {
	r.source = r.source.engine.NewSource(identity.Identity{InstanceID: id}, history, written, r.Now)
	r.source.Resume(r.Now, r.Now)
}
