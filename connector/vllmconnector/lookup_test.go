package vllmconnector

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/collector/pdata/plog"
	"go.uber.org/zap"

	"github.com/otelcol-vllm/otelcol-vllm/internal/engine"
	"github.com/otelcol-vllm/otelcol-vllm/internal/limit"
)

func randomDescription(random *rand.Rand) description {
	d := description{origin: origin{Path: []string{"", "a.log"}[random.IntN(2)]}, attrs: map[string]string{}}
	for _, name := range []string{podName, podUID, podContainer, containerID, processID, hostName, "team"} {
		if value := random.IntN(3); value > 0 {
			d.attrs[name] = strconv.Itoa(value)
		}
	}
	return d
}

func TestTheLookupMissesNoWriter(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	l := lookup{}
	var all []*writer
	for range 300 {
		w := &writer{description: randomDescription(random)}
		candidates := l.candidates(w.description)
		for _, other := range all {
			if sameWriter(w.description, other.description) {
				require.True(t, slices.Contains(candidates, other), "%v and %v", w.description, other.description)
			}
		}
		l.add(w)
		all = append(all, w)
	}
	for _, w := range all {
		l.remove(w)
	}
	assert.Empty(t, l)
}

func TestTheLookupPassesOverOtherWriters(t *testing.T) {
	for _, name := range []string{podName, hostName, "log.stream"} {
		numbered := func(i int) description {
			return description{attrs: map[string]string{serviceName: "shop", name: fmt.Sprint(i)}}
		}
		l := lookup{}
		for i := range 100 {
			l.add(&writer{description: numbered(i)})
		}
		assert.Len(t, l.candidates(numbered(7)), 1, name)
		assert.Empty(t, l.candidates(numbered(100)), name)
	}
}

// BenchmarkManyWriters is one line from each pod in turn. Past maxWriters, each line is a new writer's.
func BenchmarkManyWriters(b *testing.B) {
	for _, pods := range []int{5000, 20_000, 100_000} {
		b.Run(strconv.Itoa(pods), func(b *testing.B) {
			cfg := createDefaultConfig().(*Config)
			eng, err := engine.New(&cfg.Config, engine.Settings{Metrics: true, MaxLineBytes: limit.DefaultLineBytes, Logger: zap.NewNop()})
			require.NoError(b, err)
			ws := newWriters(eng, nil, cfg)
			logs := plog.NewLogs()
			resource := logs.ResourceLogs().AppendEmpty()
			resource.ScopeLogs().AppendEmpty().LogRecords().AppendEmpty().Body().SetStr("hello")
			attrs := resource.Resource().Attributes()
			attrs.PutStr(podNamespace, "shop")
			attrs.PutStr(podContainer, "web")
			for i := 0; b.Loop(); i++ {
				attrs.PutStr(podName, "web-"+strconv.Itoa(i%pods))
				ws.consume(logs, time.Now())
			}
		})
	}
}
