package main

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/spf13/pflag"
	"go.opentelemetry.io/collector/confmap"
	"go.yaml.in/yaml/v3"

	"github.com/otelcol-vllm/otelcol-vllm/receiver/vllmreceiver"
)

// receiverFlags gathers the flags that are options of the receiver. They win over the file.
type receiverFlags struct {
	file string
	// values are by the option's path, as confmap writes it.
	values         map[string]any
	rules, exclude []string
}

func (r *receiverFlags) register(flags *pflag.FlagSet) {
	r.values = map[string]any{}
	flags.StringVar(&r.file, "config", "", "")
	flags.Func("set", "", r.set)
	for _, name := range []string{"timezone", "model", "line-prefix"} {
		flags.Func(name, "", func(value string) error {
			r.values[strings.ReplaceAll(name, "-", "_")] = value
			return nil
		})
	}
	flags.StringArrayVar(&r.rules, "rules", nil, "")
	flags.StringArrayVar(&r.exclude, "exclude", nil, "")
}

// textOptions take their value as it is. A regular expression or a model's name may look like YAML.
var textOptions = []string{"line_prefix", "model"}

// set takes key=value as the Collector's --set does. A key with dots of its own is written with :: between its levels.
func (r *receiverFlags) set(pair string) error {
	key, text, found := strings.Cut(pair, "=")
	if !found {
		return errors.New("it is not of the form key=value")
	}
	if !strings.Contains(key, confmap.KeyDelimiter) {
		key = strings.ReplaceAll(key, ".", confmap.KeyDelimiter)
	}
	var value any
	if slices.Contains(textOptions, key) || yaml.Unmarshal([]byte(text), &value) != nil {
		value = text
	}
	r.values[key] = value
	return nil
}

func (r *receiverFlags) load() (*vllmreceiver.Config, error) {
	conf, err := readConfig(r.file)
	if err != nil {
		return nil, fmt.Errorf("--config %s: %w", r.file, err)
	}
	if err := conf.Merge(confmap.NewFromStringMap(r.values)); err != nil {
		return nil, err
	}
	cfg := vllmreceiver.NewDefaultConfig()
	if err := conf.Unmarshal(cfg); err != nil {
		return nil, fmt.Errorf("the receiver's options: %w", err)
	}
	cfg.Rules = append(cfg.Rules, r.rules...)
	cfg.Exclude = append(cfg.Exclude, r.exclude...)
	cfg.MetricTimestamps = vllmreceiver.TimestampsLog

	checked := *cfg
	checked.Include = append([]string{"*"}, cfg.Include...) // the command's paths stand in for `include`
	return cfg, checked.Validate()
}

// readConfig takes a file of the receiver's options, or a Collector's config with one vllm receiver.
func readConfig(path string) (*confmap.Conf, error) {
	if path == "" {
		return confmap.New(), nil
	}
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, errors.Unwrap(err) // without the path again
	}
	var options map[string]any
	if err := yaml.Unmarshal(text, &options); err != nil {
		return nil, err
	}
	conf := confmap.NewFromStringMap(options)
	receivers, isCollectors := options["receivers"].(map[string]any)
	if !isCollectors {
		return conf, nil
	}
	ids := slices.DeleteFunc(slices.Collect(maps.Keys(receivers)), func(id string) bool { return id != "vllm" && !strings.HasPrefix(id, "vllm/") })
	if len(ids) != 1 {
		return nil, fmt.Errorf("it has %d vllm receivers: give a file with one, or with only that receiver's options", len(ids))
	}
	return conf.Sub("receivers" + confmap.KeyDelimiter + ids[0])
}
