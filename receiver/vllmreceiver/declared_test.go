package vllmreceiver

import (
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.yaml.in/yaml/v3"

	"github.com/otelcol-vllm/otelcol-vllm/internal/config"
	"github.com/otelcol-vllm/otelcol-vllm/internal/testutil/fakelog"
	"github.com/otelcol-vllm/otelcol-vllm/internal/testutil/harness"
)

func TestWhatIsSentIsWhatIsDocumented(t *testing.T) {
	t.Parallel()
	type signals map[string]struct{ Attributes []string }
	var declared struct {
		Metrics, Events    signals
		Attributes         map[string]struct{ Enum []string }
		ResourceAttributes map[string]any `yaml:"resource_attributes"`
	}
	require.NoError(t, yaml.Unmarshal(read(t, "../../metadata.yaml"), &declared))

	r := newRig(t)
	r.cfg.MetricTimestamps, r.cfg.CaptureContent = config.TimestampsLog, true
	r.write(podLog, read(t, tour))
	r.write("newest.log", newestFeatures())
	r.cfg.Include = append(r.cfg.Include, "../../testdata/cases/**/*.{log,out,err}")
	got := r.readAll()
	sent := map[string]bool{}
	check := func(item harness.Item, attributes []string) {
		assert.Subset(t, slices.Collect(maps.Keys(declared.ResourceAttributes)), slices.Collect(maps.Keys(item.Resource)))
		for key := range item.Resource {
			sent[key] = true
		}
		for key, value := range item.Attrs {
			assert.Contains(t, attributes, key, item.Name)
			sent[item.Name+" "+key] = true
			if enum := declared.Attributes[key].Enum; enum != nil {
				assert.Contains(t, enum, value, key)
			}
		}
	}
	for _, p := range got.Points {
		sent[p.Name] = true
		check(p.Item, declared.Metrics[p.Name].Attributes)
	}
	for _, e := range got.Events {
		sent[e.Name] = true
		check(e.Item, declared.Events[e.Name].Attributes)
	}
	quoted := strings.Split(string(read(t, "../../docs/spans.md")), "`")
	for _, s := range got.Spans {
		check(s.Item, quoted)
	}
	maps.Copy(declared.Metrics, declared.Events)
	var unsent []string
	for name, signal := range declared.Metrics {
		unsent = append(unsent, name)
		for _, key := range signal.Attributes {
			unsent = append(unsent, name+" "+key)
		}
	}
	unsent = slices.AppendSeq(unsent, maps.Keys(declared.ResourceAttributes))
	assert.Empty(t, slices.DeleteFunc(unsent, func(name string) bool { return sent[name] }), "declared, and sent by no log")
}

// newestFeatures has the lines that the tour's version of vLLM does not print.
func newestFeatures() []byte {
	l := fakelog.Log{Now: time.Date(2026, time.March, 14, 9, 0, 0, 0, time.UTC), Newest: true}
	l.Start(model, time.Second)
	l.Stats(fakelog.Load{Generation: 5})
	for _, text := range []string{
		"Engine 000: MFU: 212.4 TF/s/GPU 1480.2 GB/s/GPU",
		"KV Transfer metrics: Num successful transfers=12, Avg xfer time (ms)=6.2, P90 xfer time (ms)=9.0, Throughput (MB/s)=15446.5",
		"Loaded new LoRA adapter: name 'sql', path '/adapters/sql'", "Removed LoRA adapter: name 'sql'",
		"It took 2.4 seconds to fall asleep.", "It took 0.8 seconds to wake up tags {'weights', 'kv_cache'}.",
	} {
		l.Wait(time.Second).Record(fakelog.API, "INFO", "main.py:1", text)
	}
	l.Record(fakelog.API, "INFO", "logger.py:63", "Received request chatcmpl-1: params: SamplingParams(n=1), "+
		"lora_request: LoRARequest(lora_name='sql', lora_int_id=1, lora_path='/adapters/sql').")
	return fakelog.Plain.Bytes(l.Take())
}
