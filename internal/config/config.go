// Package config holds the options that every front end shares.
package config

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"time"
	_ "time/tzdata" // a minimal image has no zone files

	"github.com/otelcol-vllm/otelcol-vllm/internal/metadata"
	"github.com/otelcol-vllm/otelcol-vllm/internal/vllm/rules"
)

// The values of the options that are a choice.
const (
	TimestampsCollector = "collector"
	TimestampsLog       = "log"

	TemporalityCumulative = "cumulative"
	TemporalityDelta      = "delta"

	ForwardNone     = "none"
	ForwardWarnings = "warnings"
	ForwardAll      = "all"

	SpansAll   = "all"
	SpansExact = "exact"

	// TimezoneAuto finds each log's zone from evidence.
	TimezoneAuto = "auto"

	intervalAuto = "auto"
)

// Config holds the options that the receiver and the connector share. docs/configuration.md explains each.
type Config struct {
	Resource           map[string]string        `mapstructure:"resource"`
	Model              string                   `mapstructure:"model"`
	Timezone           string                   `mapstructure:"timezone"`
	LinePrefix         string                   `mapstructure:"line_prefix"`
	StatsInterval      Interval                 `mapstructure:"stats_interval"`
	CollectionInterval time.Duration            `mapstructure:"collection_interval"`
	MetricTimestamps   string                   `mapstructure:"metric_timestamps"`
	Temporality        string                   `mapstructure:"temporality"`
	CaptureContent     bool                     `mapstructure:"capture_content"`
	Forward            string                   `mapstructure:"forward"`
	Requests           RequestsConfig           `mapstructure:"requests"`
	Conditions         ConditionsConfig         `mapstructure:"conditions"`
	Findings           map[string]FindingConfig `mapstructure:"findings"`
	Rules              []string                 `mapstructure:"rules"`
	RunbookURL         string                   `mapstructure:"runbook_url"`

	Metrics            metadata.MetricsConfig            `mapstructure:"metrics"`
	Events             metadata.EventsConfig             `mapstructure:"events"`
	ResourceAttributes metadata.ResourceAttributesConfig `mapstructure:"resource_attributes"`
}

// RequestsConfig bounds each server's table of open requests, and says which are sent.
type RequestsConfig struct {
	Sample  float64       `mapstructure:"sample"`
	Spans   string        `mapstructure:"spans"`
	Timeout time.Duration `mapstructure:"timeout"`
	MaxOpen int           `mapstructure:"max_open"`
}

// Share is Sample, or all for a Config that a program filled in without these two options.
func (r RequestsConfig) Share() float64 {
	if r.Spans == "" && r.Sample == 0 {
		return 1
	}
	return r.Sample
}

// Default returns the defaults.
func Default() Config {
	return Config{
		Timezone:           TimezoneAuto,
		CollectionInterval: 10 * time.Second,
		MetricTimestamps:   TimestampsCollector,
		Temporality:        TemporalityCumulative,
		Forward:            ForwardNone,
		Requests:           RequestsConfig{Timeout: 15 * time.Minute, MaxOpen: 10000, Sample: 1, Spans: SpansExact},
		Conditions:         defaultConditions(),
		Findings:           map[string]FindingConfig{},
		Rules:              []string{},
		RunbookURL:         "https://github.com/otelcol-vllm/otelcol-vllm/blob/main/docs/runbook.md",
		Metrics:            metadata.DefaultMetricsConfig(),
		Events:             metadata.DefaultEventsConfig(),
		ResourceAttributes: metadata.DefaultResourceAttributesConfig(),
	}
}

// Check returns every fault, each with its key and the fix. It is not called
// Validate, or the Collector would report each fault twice: once for the embedding config.
func (c *Config) Check() error {
	_, zoneErr := c.Location()
	_, prefixErr := c.Prefix()
	_, rulesErr := rules.Load(c.Rules)
	if rulesErr != nil {
		rulesErr = fmt.Errorf("rules: %w", rulesErr)
	}
	return errors.Join(zoneErr, prefixErr, rulesErr, c.checkConditions(),
		zeroOrPositive("stats_interval", time.Duration(c.StatsInterval), "10s"),
		Positive("collection_interval", c.CollectionInterval, "10s"),
		OneOf("metric_timestamps", c.MetricTimestamps, TimestampsCollector, TimestampsLog),
		OneOf("temporality", c.Temporality, TemporalityCumulative, TemporalityDelta),
		OneOf("forward", c.Forward, ForwardNone, ForwardWarnings, ForwardAll),
		expect(c.Requests.Sample >= 0 && c.Requests.Sample <= 1, "requests.sample is %v: use a share from 0 to 1, such as 0.1", c.Requests.Sample),
		OneOf("requests.spans", cmp.Or(c.Requests.Spans, SpansAll), SpansAll, SpansExact),
		Positive("requests.timeout", c.Requests.Timeout, "15m"),
		expect(c.Requests.MaxOpen > 0, "requests.max_open is %d: use a number above zero, such as 10000", c.Requests.MaxOpen),
	)
}

func expect(holds bool, format string, args ...any) error {
	if holds {
		return nil
	}
	return fmt.Errorf(format, args...)
}

// Positive checks a duration. A bare number is read as nanoseconds, so one under a millisecond is a slip.
func Positive(key string, d time.Duration, example string) error {
	return expect(d >= time.Millisecond, "%s is %v: use a duration above zero with its unit, such as %s", key, d, example)
}

func zeroOrPositive(key string, d time.Duration, example string) error {
	if d == 0 {
		return nil
	}
	return Positive(key, d, example)
}

// OneOf checks an option that is one of two or more words.
func OneOf(key, value string, choices ...string) error {
	for _, choice := range choices {
		if value == choice {
			return nil
		}
	}
	return fmt.Errorf("%s is %q: use one of %q", key, value, choices)
}

// Location returns the zone that `timezone` names. For auto, that is the zone of a log that gives no evidence.
func (c *Config) Location() (*time.Location, error) {
	if c.Timezone == TimezoneAuto {
		return time.Local, nil
	}
	zone, err := time.LoadLocation(c.Timezone)
	if err != nil {
		return nil, fmt.Errorf("timezone is %q: use auto, Local, UTC or an IANA name such as Europe/Berlin", c.Timezone)
	}
	return zone, nil
}

// Prefix compiles `line_prefix`. It returns nil if there is none.
func (c *Config) Prefix() (*regexp.Regexp, error) {
	if c.LinePrefix == "" {
		return nil, nil
	}
	if _, err := regexp.Compile(c.LinePrefix); err != nil {
		return nil, fmt.Errorf(`line_prefix: %w: use RE2 syntax, such as '\[(?P<server>[\w-]+)\] '`, err)
	}
	return regexp.Compile(`^(?:` + c.LinePrefix + `)`)
}

// Interval is a duration, or zero for one that is learned from the log, which is written `auto`.
type Interval time.Duration

// UnmarshalText implements encoding.TextUnmarshaler.
func (i *Interval) UnmarshalText(text []byte) error {
	d, err := time.ParseDuration(string(text))
	if err != nil && string(text) != intervalAuto {
		return fmt.Errorf("%q is no interval: use auto, or vLLM's VLLM_LOG_STATS_INTERVAL with its unit, such as 10s", text)
	}
	*i = Interval(d)
	return nil
}

// MarshalText implements encoding.TextMarshaler.
func (i Interval) MarshalText() ([]byte, error) {
	if i == 0 {
		return []byte(intervalAuto), nil
	}
	return []byte(time.Duration(i).String()), nil
}
