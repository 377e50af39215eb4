package vllmconnector

import (
	"github.com/otelcol-vllm/otelcol-vllm/internal/config"
	"github.com/otelcol-vllm/otelcol-vllm/internal/metadata"
)

// The types of the options that the connector shares with the receiver.
type (
	// CommonConfig is the type of the field Config, which holds those options.
	CommonConfig = config.Config
	// Interval is a duration, or zero for one that is learned from the log.
	Interval = config.Interval
	// RequestsConfig bounds each server's table of open requests.
	RequestsConfig = config.RequestsConfig
	// ConditionsConfig holds each condition's settings.
	ConditionsConfig = config.ConditionsConfig
	// TimedConfig is a condition that is raised once its cause has held for a time.
	TimedConfig = config.TimedConfig
	// KVSaturatedConfig adds the share of the cache that counts as full.
	KVSaturatedConfig = config.KVSaturatedConfig
	// SlowdownConfig adds how many times as long a token must take.
	SlowdownConfig = config.SlowdownConfig
	// CrashLoopConfig says how many unclean ends in a row are a loop.
	CrashLoopConfig = config.CrashLoopConfig
	// FindingConfig switches one finding.
	FindingConfig = config.FindingConfig
	// MetricsConfig has a field for each metric. Set its Enabled.
	MetricsConfig = metadata.MetricsConfig
	// EventsConfig has a field for each event.
	EventsConfig = metadata.EventsConfig
	// EventConfig switches one event.
	EventConfig = metadata.EventConfig
	// ResourceAttributesConfig has a field for each resource attribute.
	ResourceAttributesConfig = metadata.ResourceAttributesConfig
	// ResourceAttributeConfig switches one resource attribute, and filters by its value.
	ResourceAttributeConfig = metadata.ResourceAttributeConfig
)

// The values of the options that are a choice.
const (
	TimezoneAuto = config.TimezoneAuto

	TimestampsCollector = config.TimestampsCollector
	TimestampsLog       = config.TimestampsLog

	TemporalityCumulative = config.TemporalityCumulative
	TemporalityDelta      = config.TemporalityDelta

	ForwardNone     = config.ForwardNone
	ForwardWarnings = config.ForwardWarnings
	ForwardAll      = config.ForwardAll

	SpansAll   = config.SpansAll
	SpansExact = config.SpansExact
)
