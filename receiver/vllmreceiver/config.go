package vllmreceiver

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"go.opentelemetry.io/collector/component"

	"github.com/otelcol-vllm/otelcol-vllm/internal/config"
	"github.com/otelcol-vllm/otelcol-vllm/internal/files/follow"
	"github.com/otelcol-vllm/otelcol-vllm/internal/files/tail"
	"github.com/otelcol-vllm/otelcol-vllm/internal/limit"
	"github.com/otelcol-vllm/otelcol-vllm/internal/otlp/deliver"
)

// Config is the receiver's configuration. The file options have file_log's names and meanings.
type Config struct {
	// Include holds the globs of the files to read. It is the only required option.
	Include []string `mapstructure:"include"`
	// Exclude holds the globs of the files to leave out.
	Exclude []string `mapstructure:"exclude"`
	// ExcludeOlderThan leaves out the files that were last written longer ago, unless it is zero.
	ExcludeOlderThan time.Duration `mapstructure:"exclude_older_than"`
	// StartAt is where the files that are there at the first start are read from: beginning or end.
	// Unset, it is the beginning, except that a receiver with no storage takes only the servers' state from those lines.
	StartAt string `mapstructure:"start_at"`
	// StorageID names the storage extension that keeps offsets and state across restarts.
	StorageID *component.ID `mapstructure:"storage"`
	// PollInterval is the time between two looks at a file.
	PollInterval time.Duration `mapstructure:"poll_interval"`
	// MaxLogSize is the length at which a line is cut.
	MaxLogSize ByteSize `mapstructure:"max_log_size"`
	// RetryOnFailure says what happens to data that the next consumer refuses for now.
	RetryOnFailure RetryConfig `mapstructure:"retry_on_failure"`

	config.Config `mapstructure:",squash"`

	_ struct{} // keeps literals keyed, so that options can be added
}

// RetryConfig has the options of file_log's retry_on_failure. By default it never gives up.
type RetryConfig struct {
	// Enabled is unset to drop what is refused.
	Enabled bool `mapstructure:"enabled"`
	// InitialInterval is the first wait. It doubles up to MaxInterval.
	InitialInterval time.Duration `mapstructure:"initial_interval"`
	// MaxInterval is the longest wait.
	MaxInterval time.Duration `mapstructure:"max_interval"`
	// MaxElapsedTime is how long what is refused is tried again. Zero is for ever.
	MaxElapsedTime time.Duration `mapstructure:"max_elapsed_time"`
}

func createDefaultConfig() component.Config { return NewDefaultConfig() }

// NewDefaultConfig returns the defaults. Include must still be set.
func NewDefaultConfig() *Config {
	return &Config{
		PollInterval:   200 * time.Millisecond,
		MaxLogSize:     limit.DefaultLineBytes,
		RetryOnFailure: RetryConfig(deliver.DefaultRetry()),
		Config:         config.Default(),
	}
}

// Validate returns every fault, each with its key and the fix.
func (c *Config) Validate() error {
	const smallestLine = 1024
	errs := []error{
		config.OneOf("start_at", cmp.Or(c.StartAt, StartAtBeginning), StartAtBeginning, StartAtEnd),
		config.Positive("poll_interval", c.PollInterval, "200ms"),
		checkPatterns("include", c.Include),
		checkPatterns("exclude", c.Exclude),
		zeroOrPositive("exclude_older_than", c.ExcludeOlderThan, "168h"),
		config.Positive("retry_on_failure.initial_interval", c.RetryOnFailure.InitialInterval, "100ms"),
		config.Positive("retry_on_failure.max_interval", c.RetryOnFailure.MaxInterval, "5s"),
		zeroOrPositive("retry_on_failure.max_elapsed_time", c.RetryOnFailure.MaxElapsedTime, "5m"),
		c.Check(),
	}
	if len(c.Include) == 0 {
		errs = append(errs, errors.New("include is empty: list the files to read, such as [/var/log/pods/*/*/*.log*]"))
	}
	if c.MaxLogSize < smallestLine {
		errs = append(errs, fmt.Errorf("max_log_size is %d bytes: use 1KiB or more, such as 24MiB", c.MaxLogSize))
	}
	return errors.Join(errs...)
}

// start says what to do with the lines that are there at the first start.
func (c *Config) start() follow.Start {
	sendsOnce := c.StorageID != nil
	isBackfill := c.MetricTimestamps == TimestampsLog
	switch {
	case c.StartAt == StartAtEnd:
		return follow.Skip
	case c.StartAt == StartAtBeginning, sendsOnce, isBackfill:
		return follow.Send
	}
	return follow.Learn
}

func zeroOrPositive(key string, d time.Duration, example string) error {
	if d == 0 {
		return nil
	}
	return config.Positive(key, d, example)
}

func checkPatterns(key string, patterns []string) error {
	var errs []error
	for _, pattern := range patterns {
		if err := tail.CheckPattern(pattern); err != nil {
			errs = append(errs, fmt.Errorf("%s: %w", key, err))
		}
	}
	return errors.Join(errs...)
}

// ByteSize is a number of bytes, written plain or as 512KiB or 24MB.
type ByteSize int

var byteUnits = map[string]float64{"": 1, "b": 1, "kb": 1e3, "mb": 1e6, "gb": 1e9, "kib": 1 << 10, "mib": 1 << 20, "gib": 1 << 30}

// UnmarshalText implements encoding.TextUnmarshaler.
func (b *ByteSize) UnmarshalText(text []byte) error {
	size := strings.ToLower(string(text))
	unit := strings.TrimLeft(size, "0123456789.")
	n, err := strconv.ParseFloat(strings.TrimSuffix(size, unit), 64)
	factor, known := byteUnits[strings.TrimSpace(unit)]
	if err != nil || !known || n*factor > 1<<30 {
		return fmt.Errorf("%q is not a size of up to 1GiB: write it as 512KiB or 24MiB", text)
	}
	*b = ByteSize(n * factor)
	return nil
}
