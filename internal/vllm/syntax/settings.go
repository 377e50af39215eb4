package syntax

import (
	"math"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/otelcol-vllm/otelcol-vllm/internal/limit"
	"github.com/otelcol-vllm/otelcol-vllm/internal/text/pyrepr"
	"github.com/otelcol-vllm/otelcol-vllm/internal/text/scan"
)

// Config is the allow-list of what is taken from the args and engine lines. The rest can hold keys.
type Config struct {
	// Settings holds the Python text of each of the Settings that was printed.
	Settings map[string]string
	// Facts holds what findings and conditions need beside those. None is exported as it is.
	Facts map[string]string
	// Secrets are the values of keys and tokens, for redaction elsewhere.
	Secrets               []string
	BlockSize, MaxLogLen  scan.Opt[int64]
	LogsOutputs, Headless bool
	Layout                Layout
	// ListsDefaults is set for a line that has all arguments, and not only those that differ from their defaults.
	ListsDefaults bool
}

// SettingType is how a setting is exported.
type SettingType uint8

// The types.
const (
	IntSetting SettingType = iota
	FloatSetting
	BoolSetting
	StringSetting
)

// Settings lists what the ready event carries, by vLLM's own name.
var Settings = map[string]SettingType{
	"tensor_parallel_size":   IntSetting,
	"pipeline_parallel_size": IntSetting,
	"data_parallel_size":     IntSetting,
	"max_model_len":          IntSetting,
	"max_num_seqs":           IntSetting,
	"gpu_memory_utilization": FloatSetting,
	"enforce_eager":          BoolSetting,
	"enable_prefix_caching":  BoolSetting,
	"dtype":                  StringSetting,
	"kv_cache_dtype":         StringSetting,
	"quantization":           StringSetting,
}

// ReadSettings fills in the model and the config, from a list in either form:
//
//	model='acme/tiny-8b', dtype=torch.bfloat16, max_seq_len=8192, served_model_name=tiny, ...
//	'model_tag': 'acme/tiny-8b', 'api_key': ['...'], 'served_model_name': ['tiny']}
func (s *Startup) ReadSettings() {
	t := s.fields
	s.fields = nil
	c := &s.Config
	c.Settings = map[string]string{}
	c.Facts = map[string]string{}
	c.ListsDefaults = len(t) > 0 && scan.IsWord(t[0]) // a Namespace's keys have no quotes, and a dict's have
	tag := ""
	for key, value, ok := pyrepr.Field(&t); ok; key, value, ok = pyrepr.Field(&t) {
		if string(value) == "None" {
			continue
		}
		name := string(key)
		c.readFact(name, value)
		c.Layout.read(name, value)
		switch name {
		case "kv_transfer_config":
			s.readKVRole(value)
		case "model":
			s.Model = modelName(value)
		case "model_tag":
			tag = modelName(value)
		case "served_model_name":
			if names := items(value); len(names) > 0 {
				s.ServedName = modelName(names[0])
			}
		case "api_key", "hf_token":
			for _, item := range items(value) {
				c.Secrets = append(c.Secrets, pyrepr.Unquote(item, limit.TextBytes))
			}
		case "block_size":
			c.BlockSize = integer(value)
		case "max_log_len":
			c.MaxLogLen = integer(value)
		case "enable_log_outputs":
			c.LogsOutputs = string(value) == "True"
		case "headless":
			c.Headless = string(value) == "True"
		case "max_seq_len":
			c.Settings["max_model_len"] = value.Copy(limit.NameBytes)
		default:
			if _, wanted := Settings[name]; wanted {
				c.Settings[name] = strings.TrimPrefix(pyrepr.Unquote(value, limit.NameBytes), "torch.")
			}
		}
	}
	// `vllm serve MODEL` leaves the default in `model` up to 0.8.
	if tag != "" {
		s.Model = tag
	}
	if s.Model != "" {
		c.Facts["model_on_hub"] = pythonBool(isHubName(s.Model))
	}
}

func (c *Config) readFact(key string, value scan.Text) {
	switch key {
	case "device_config", "trust_remote_code", "disable_log_stats", "cpu_offload_gb", "kv_cache_memory_bytes",
		"enable_lora", "max_loras", "max_num_batched_tokens":
		c.Facts[key] = pyrepr.Unquote(value, limit.NameBytes)
	case "load_format":
		c.Facts[key] = strings.ToLower(strings.TrimPrefix(pyrepr.Unquote(value, limit.NameBytes), "LoadFormat."))
	case "revision", "code_revision":
		if pyrepr.Unquote(value, limit.NameBytes) != "main" {
			c.Facts["revision_pinned"] = "True"
		}
	case "kv_transfer_config":
		c.Facts["kv_connector"] = "True"
	case "data_parallel_size_local", "data_parallel_rank":
		c.Facts[key] = value.Copy(limit.NameBytes)
	case "host":
		if slices.Contains([]string{"127.0.0.1", "localhost", "::1"}, pyrepr.Unquote(value, limit.NameBytes)) {
			c.Facts["on_loopback"] = "True"
		}
	case "pooler_config":
		c.Facts["pooling"] = "True"
	case "runner", "task":
		if slices.Contains([]string{"pooling", "embed", "embedding", "classify", "score", "reward"}, pyrepr.Unquote(value, limit.NameBytes)) {
			c.Facts["pooling"] = "True"
		}
	case "enable_sleep_mode", "worker_extension_cls", "weight_transfer_config":
		if text := pyrepr.Unquote(value, limit.NameBytes); text != "" && text != "False" {
			c.Facts["takes_weights"] = "True"
		}
	case "api_key", "hf_token":
		if slices.ContainsFunc(items(value), showsSecret) {
			c.Facts[key+"_logged"] = "True"
		}
	}
}

// showsSecret reports whether a value is a string that has not been masked. EMPTY is what vLLM's examples write for no key.
func showsSecret(value scan.Text) bool {
	isString := len(value) > 0 && pyrepr.IsQuote(value[0])
	text := pyrepr.Unquote(value, limit.NameBytes)
	return isString && strings.Trim(text, "*") != "" && text != "EMPTY"
}

// isHubName reports whether a model's name has the form owner/name, and so is no path or URL.
func isHubName(model string) bool {
	return strings.Count(model, "/") == 1 && scan.IsWord(model[0])
}

func pythonBool(b bool) string {
	if b {
		return "True"
	}
	return "False"
}

// items returns a list's items, or any other value alone.
func items(value scan.Text) []scan.Text {
	const most = 64
	if !value.Skip("[") {
		return []scan.Text{value}
	}
	var list []scan.Text
	for len(value) > 0 && pyrepr.IsQuote(value[0]) && len(list) < most {
		end := pyrepr.Close(value[1:], value[0]) + 2
		list, value = append(list, value[:end]), value[end:]
		value.Skip(", ")
	}
	return list
}

// modelName drops what a URL can hold beside its place: credentials and a signature.
func modelName(value scan.Text) string {
	name := pyrepr.Unquote(value, limit.TextBytes)
	if !strings.Contains(name, "//") {
		return scan.Cap(name, limit.NameBytes)
	}
	if u, err := url.Parse(name); err == nil && u.Host != "" {
		name = u.Scheme + "://" + u.Host + u.Path
	}
	return scan.Cap(name, limit.NameBytes)
}

// SettingValue returns one of Settings as a number, a bool or a string. It is nil if the text is none.
func SettingValue(name, text string) any {
	switch Settings[name] {
	case IntSetting:
		if n, err := strconv.ParseInt(text, 10, 64); err == nil {
			return n
		}
	case FloatSetting:
		if f, err := strconv.ParseFloat(text, 64); err == nil && !math.IsNaN(f) && !math.IsInf(f, 0) {
			return f
		}
	case BoolSetting:
		return text == "True"
	case StringSetting:
		return text
	}
	return nil
}
