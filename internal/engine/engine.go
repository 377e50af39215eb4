// Package engine is the one entry for every front end: a source's lines go in, and batches of telemetry come out.
// It wires the stages in between, and is not safe for concurrent use.
package engine

import (
	"fmt"
	"time"

	"go.opentelemetry.io/collector/confmap"
	"go.uber.org/zap"

	"github.com/otelcol-vllm/otelcol-vllm/internal/config"
	"github.com/otelcol-vllm/otelcol-vllm/internal/engine/stream"
	"github.com/otelcol-vllm/otelcol-vllm/internal/limit"
	"github.com/otelcol-vllm/otelcol-vllm/internal/logline/envelope"
	"github.com/otelcol-vllm/otelcol-vllm/internal/logline/glance"
	"github.com/otelcol-vllm/otelcol-vllm/internal/logline/record"
	"github.com/otelcol-vllm/otelcol-vllm/internal/otlp/emit"
	"github.com/otelcol-vllm/otelcol-vllm/internal/text/scan"
	"github.com/otelcol-vllm/otelcol-vllm/internal/vllm/rules"
	"github.com/otelcol-vllm/otelcol-vllm/internal/vllm/syntax"
	"github.com/otelcol-vllm/otelcol-vllm/internal/vllm/tracker"
)

// Settings are what a front end adds to the user's options.
type Settings struct {
	// Metrics, Traces and Logs say which signals are wired.
	Metrics, Traces, Logs bool
	MaxLineBytes          int
	Version               string
	Logger                *zap.Logger
	// Raw leaves errors and warnings as the log has them. It is for the report command, and never for a Collector.
	Raw bool
	// NewSink, if it is set, returns what is told of a server, given its emitter. Events then have their positions.
	NewSink func(*tracker.Server, stream.Sink) stream.Sink
	// Skipped is told what was left out, and from which source.
	Skipped func(reason limit.Reason, source string)
}

// Engine holds what all of a front end's sources share.
type Engine struct {
	// Outbox gathers the telemetry.
	Outbox emit.Outbox

	shared stream.Shared
	// current is the source in hand.
	current string
}

var forwardLevels = map[string]scan.Opt[record.Level]{
	config.ForwardWarnings: scan.Some(record.Warning),
	config.ForwardAll:      scan.Some(record.NoLevel),
}

// New returns an engine with no sources.
func New(cfg *config.Config, settings Settings) (*Engine, error) {
	if err := cfg.Check(); err != nil {
		return nil, err
	}
	off, err := switchedOff(cfg.Metrics, cfg.Events)
	if err != nil {
		return nil, err
	}
	catalogue, err := rules.Load(cfg.Rules)
	if err != nil {
		return nil, err
	}
	zone, _ := cfg.Location() // Check has passed these two
	prefix, _ := cfg.Prefix()
	needsTexts := settings.Traces || settings.Logs || settings.NewSink != nil

	e := &Engine{}
	skipped := func(reason limit.Reason) { settings.Skipped(reason, e.current) }
	shared := &e.shared
	shared.Zone = zone
	shared.FindsZones = cfg.Timezone == config.TimezoneAuto
	shared.Logger = settings.Logger
	shared.Parser = syntax.Parser{Details: settings.Traces || settings.Logs}
	shared.Envelope = envelope.Options{Prefix: prefix, MaxBytes: settings.MaxLineBytes, Skipped: skipped}
	shared.KeepsPositions = settings.NewSink != nil
	shared.NewSink = settings.NewSink
	if shared.NewSink == nil {
		shared.NewSink = func(_ *tracker.Server, emitter stream.Sink) stream.Sink { return emitter }
	}
	shared.Tracker = tracker.Config{
		Model:          scan.Cap(cfg.Model, limit.NameBytes),
		StatsInterval:  time.Duration(cfg.StatsInterval),
		RequestTimeout: cfg.Requests.Timeout,
		MaxOpen:        cfg.Requests.MaxOpen,
		CaptureContent: cfg.CaptureContent,
		Raw:            settings.Raw,
		Texts:          needsTexts,
		Conditions:     cfg.Conditions,
		Findings:       cfg.Findings,
		Rules:          catalogue,
		Workloads:      &tracker.Workloads{},
	}
	shared.Emit = emit.Options{
		Metrics: settings.Metrics, Traces: settings.Traces, Logs: settings.Logs,
		LogTime:            cfg.MetricTimestamps == config.TimestampsLog,
		Delta:              cfg.Temporality == config.TemporalityDelta,
		CollectionInterval: cfg.CollectionInterval,
		Off:                off,
		Conditions:         tracker.EnabledConditions(&cfg.Conditions),
		Resource:           emit.ResourceOptions{Switches: emit.SwitchesByName(cfg.ResourceAttributes), Extra: cfg.Resource},
		Volume:             emit.Volume{Sample: cfg.Requests.Share(), ExactSpans: cfg.Requests.Spans == config.SpansExact},
		RunbookURL:         cfg.RunbookURL,
		Version:            settings.Version,
		Outbox:             &e.Outbox,
		Skipped:            skipped,
	}
	if settings.Logs {
		shared.Emit.Forward = forwardLevels[cfg.Forward]
	}
	return e, nil
}

// switchedOff reads mdatagen's switches by name, so that a new metric needs no line here.
func switchedOff(groups ...any) (map[string]bool, error) {
	off := map[string]bool{}
	for _, group := range groups {
		conf := confmap.New()
		if err := conf.Marshal(group); err != nil {
			return nil, fmt.Errorf("reading the metrics and events switches: %w", err)
		}
		for name := range conf.ToStringMap() {
			if conf.Get(name+confmap.KeyDelimiter+"enabled") == false {
				off[name] = true
			}
		}
	}
	return off, nil
}

// Servers is the number of vLLM servers being followed. It may be called at any time.
func (e *Engine) Servers() int { return int(e.shared.Servers.Load()) }

// PassedOver is the number of requests in the lines that gave only their servers' state.
func (e *Engine) PassedOver() int {
	return max(e.shared.Emit.PassedOver.Responses, e.shared.Emit.PassedOver.Requests)
}

// MostHeld bounds the bytes in all unfinished lines of a component. It leaves room for one line of the greatest length.
func MostHeld(maxLineBytes int) int {
	const room = 8 << 20
	return maxLineBytes + room
}

// Glance reads a line on its own, and changes no source. The line was written no later than written.
func (e *Engine) Glance(text []byte, written time.Time) glance.Line {
	return e.shared.Glance(text, written)
}
