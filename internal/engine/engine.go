// Package engine is the one entry for every front end: a source's lines go in, and batches of telemetry come out.
// It wires the stages in between, and is not safe for concurrent use.
package engine

import (
	"fmt"
	"sync/atomic"
	"time"

	"go.opentelemetry.io/collector/confmap"
	"go.uber.org/zap"

	"github.com/otelcol-vllm/otelcol-vllm/internal/config"
	"github.com/otelcol-vllm/otelcol-vllm/internal/limit"
	"github.com/otelcol-vllm/otelcol-vllm/internal/logline/envelope"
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
	// Skipped is told what was left out, and from which source.
	Skipped func(reason limit.Reason, source string)
}

// Engine holds what all of a front end's sources share.
type Engine struct {
	// Outbox gathers the telemetry.
	Outbox emit.Outbox

	settings Settings
	// zone is that of a log whose own is not known, and findsZones is set unless the user has named it.
	zone       *time.Location
	findsZones bool
	envelope   envelope.Options
	parser     syntax.Parser
	tracker    tracker.Config
	emit       emit.Options
	// forward is the lowest level that is passed on.
	forward scan.Opt[record.Level]
	// observer is nil unless Observe was called.
	observer func(Observed) Observer

	servers    atomic.Int64
	warnedZone bool
	// current is the source in hand, and the rest is scratch space for its line.
	current string
	line    envelope.Line
	record  record.Record
	message syntax.Message
	preview *preview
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
	needsTexts := settings.Traces || settings.Logs

	e := &Engine{settings: settings, zone: zone, findsZones: cfg.Timezone == config.TimezoneAuto, parser: syntax.Parser{Details: needsTexts}}
	e.envelope = envelope.Options{Prefix: prefix, MaxBytes: settings.MaxLineBytes, Skipped: e.skipped}
	e.tracker = tracker.Config{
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
	}
	e.emit = emit.Options{
		Metrics: settings.Metrics, Traces: settings.Traces, Logs: settings.Logs,
		LogTime:            cfg.MetricTimestamps == config.TimestampsLog,
		Delta:              cfg.Temporality == config.TemporalityDelta,
		CollectionInterval: cfg.CollectionInterval,
		Off:                off,
		Conditions:         tracker.EnabledConditions(&cfg.Conditions),
		Resource:           emit.ResourceOptions{Switches: cfg.ResourceAttributes, Extra: cfg.Resource},
		Volume:             emit.Volume{Sample: cfg.Requests.Share(), ExactSpans: cfg.Requests.Spans == config.SpansExact},
		RunbookURL:         cfg.RunbookURL,
		Version:            settings.Version,
		Outbox:             &e.Outbox,
		Skipped:            e.skipped,
	}
	if settings.Logs {
		e.forward = forwardLevels[cfg.Forward]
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

func (e *Engine) skipped(reason limit.Reason) { e.settings.Skipped(reason, e.current) }

// Servers is the number of vLLM servers being followed. It may be called at any time.
func (e *Engine) Servers() int { return int(e.servers.Load()) }

// PassedOver is the number of requests in the lines that gave only their servers' state.
func (e *Engine) PassedOver() int {
	return max(e.emit.PassedOver.Responses, e.emit.PassedOver.Requests)
}
