package config

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"go.opentelemetry.io/collector/confmap"

	"github.com/otelcol-vllm/otelcol-vllm/internal/vllm/rules"
)

// ConditionsConfig holds each condition's settings.
type ConditionsConfig struct {
	KVSaturated    KVSaturatedConfig `mapstructure:"kv_saturated"`
	Stalled        TimedConfig       `mapstructure:"stalled"`
	LongGeneration TimedConfig       `mapstructure:"long_generation"`
	StartupStuck   TimedConfig       `mapstructure:"startup_stuck"`
	CrashLoop      CrashLoopConfig   `mapstructure:"crash_loop"`
	Queueing       TimedConfig       `mapstructure:"queueing"`
	Slowdown       SlowdownConfig    `mapstructure:"slowdown"`
	Refusing       TimedConfig       `mapstructure:"refusing"`
	DraftsRejected TimedConfig       `mapstructure:"drafts_rejected"`
	UnevenEngines  TimedConfig       `mapstructure:"uneven_engines"`
}

// TimedConfig is a condition that is raised once its cause has held for a time.
type TimedConfig struct {
	Enabled bool          `mapstructure:"enabled"`
	For     time.Duration `mapstructure:"for"`
}

// KVSaturatedConfig adds the share of the cache that counts as full.
type KVSaturatedConfig struct {
	Enabled   bool          `mapstructure:"enabled"`
	For       time.Duration `mapstructure:"for"`
	Threshold float64       `mapstructure:"threshold"`
}

// SlowdownConfig adds how many times as long a token must take.
type SlowdownConfig struct {
	Enabled bool          `mapstructure:"enabled"`
	For     time.Duration `mapstructure:"for"`
	Factor  float64       `mapstructure:"factor"`
}

// CrashLoopConfig says how many unclean ends in a row are a loop.
type CrashLoopConfig struct {
	Enabled bool `mapstructure:"enabled"`
	Runs    int  `mapstructure:"runs"`
}

// FindingConfig switches one finding.
type FindingConfig struct {
	Enabled bool `mapstructure:"enabled"`
}

// Unmarshal leaves a finding on unless `enabled` says otherwise.
func (f *FindingConfig) Unmarshal(conf *confmap.Conf) error {
	f.Enabled = true
	return conf.Unmarshal(f)
}

func defaultConditions() ConditionsConfig {
	return ConditionsConfig{
		KVSaturated:    KVSaturatedConfig{Enabled: true, For: 30 * time.Second, Threshold: 0.9},
		Stalled:        TimedConfig{Enabled: true, For: 5 * time.Minute},
		LongGeneration: TimedConfig{Enabled: true, For: 5 * time.Minute},
		StartupStuck:   TimedConfig{Enabled: true, For: 20 * time.Minute},
		CrashLoop:      CrashLoopConfig{Enabled: true, Runs: 3},
		Queueing:       TimedConfig{Enabled: true, For: 2 * time.Minute},
		Slowdown:       SlowdownConfig{Enabled: true, For: 5 * time.Minute, Factor: 3},
		Refusing:       TimedConfig{Enabled: true, For: 5 * time.Minute},
		DraftsRejected: TimedConfig{Enabled: true, For: 5 * time.Minute},
		UnevenEngines:  TimedConfig{Enabled: true, For: 2 * time.Minute},
	}
}

// checkConditions returns the faults of the options about conditions and findings.
func (c *Config) checkConditions() error {
	when := &c.Conditions
	threshold := when.KVSaturated.Threshold
	return errors.Join(
		expect(threshold > 0 && threshold <= 1, "conditions.kv_saturated.threshold is %v: use a share above 0 and up to 1, such as 0.9", threshold),
		zeroOrPositive("conditions.kv_saturated.for", when.KVSaturated.For, "30s"),
		Positive("conditions.stalled.for", when.Stalled.For, "5m"),
		Positive("conditions.long_generation.for", when.LongGeneration.For, "5m"),
		Positive("conditions.startup_stuck.for", when.StartupStuck.For, "20m"),
		expect(when.CrashLoop.Runs > 0, "conditions.crash_loop.runs is %d: use a number above zero, such as 3", when.CrashLoop.Runs),
		zeroOrPositive("conditions.queueing.for", when.Queueing.For, "2m"),
		zeroOrPositive("conditions.slowdown.for", when.Slowdown.For, "5m"),
		expect(when.Slowdown.Factor > 1 || !when.Slowdown.Enabled, "conditions.slowdown.factor is %v: use a number above 1, such as 3", when.Slowdown.Factor),
		zeroOrPositive("conditions.refusing.for", when.Refusing.For, "5m"),
		zeroOrPositive("conditions.drafts_rejected.for", when.DraftsRejected.For, "5m"),
		zeroOrPositive("conditions.uneven_engines.for", when.UnevenEngines.For, "2m"),
		c.checkFindings(),
	)
}

func (c *Config) checkFindings() error {
	if len(c.Findings) == 0 {
		return nil
	}
	catalogue, err := rules.Load(c.Rules)
	if err != nil {
		return nil //nolint:nilerr // the check of `rules` reports it
	}
	var errs []error
	for _, name := range slices.Sorted(maps.Keys(c.Findings)) {
		if catalogue.Finding(name) == nil {
			errs = append(errs, fmt.Errorf("findings.%s names no finding: use a name from the runbook or from a file in rules, such as eager_mode", name))
		}
	}
	return errors.Join(errs...)
}
