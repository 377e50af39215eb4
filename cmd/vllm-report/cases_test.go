package main

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/collector/pdata/plog"
	"go.opentelemetry.io/collector/pdata/pmetric"
	"go.opentelemetry.io/collector/pdata/ptrace"
	"go.yaml.in/yaml/v3"

	"github.com/otelcol-vllm/otelcol-vllm/cmd/vllm-report/internal/report"
	"github.com/otelcol-vllm/otelcol-vllm/internal/testutil/harness"
)

// testdata/cases/README.md says what a case is.
func TestCases(t *testing.T) {
	logs, err := filepath.Glob("../../testdata/cases/*/*")
	require.NoError(t, err)
	logs = slices.DeleteFunc(logs, func(path string) bool { return !slices.Contains([]string{".log", ".d"}, filepath.Ext(path)) })
	require.NotEmpty(t, logs)
	for _, log := range logs {
		name := strings.TrimSuffix(log, filepath.Ext(log))
		t.Run(strings.TrimPrefix(name, "../../testdata/cases/"), func(t *testing.T) {
			t.Parallel()
			args := argumentsOf(t, log, name+".yaml")
			got := summaryOfReport(t, command(append(args, "--format", "json")...)) +
				summaryOfTelemetry(telemetryOf(t, command(append(args, "--format", "otlp")...).out), writtenAt(t, log))
			if *update {
				write(t, name+".golden", []byte(got))
			}
			assert.Equal(t, string(read(t, name+".golden")), got, "if the change is meant, run make goldens")
		})
	}
}

func argumentsOf(t *testing.T, log, optionsFile string) []string {
	text, err := os.ReadFile(optionsFile)
	if os.IsNotExist(err) {
		return []string{"--timezone", "UTC", log}
	}
	var options struct{ Include []string }
	require.NoError(t, yaml.Unmarshal(text, &options))
	args := []string{"--timezone", "UTC", "--config", optionsFile}
	if options.Include == nil {
		return append(args, log)
	}
	paths, err := filepath.Glob(filepath.Join(log, options.Include[0]))
	require.NoError(t, err)
	return append(args, paths...)
}

// lines gathers a golden file's text.
type lines struct{ strings.Builder }

func (l *lines) add(format string, args ...any) { fmt.Fprintf(l, format+"\n", args...) }

// field adds the first line of a value, unless it is empty.
func (l *lines) field(name, value string) {
	const longest = 420
	value, _, _ = strings.Cut(value, "\n")
	if value != "" {
		l.add("  %s: %s", name, strings.ToValidUTF8(value[:min(len(value), longest)], ""))
	}
}

func summaryOfReport(t *testing.T, got result) string {
	var out lines
	out.add("exit status %d", got.status)
	if got.out == "" {
		return out.String()
	}
	r := got.report(t)
	out.add("%s: %s", r.Level, r.Headline)
	for _, v := range r.Verdicts {
		out.add("%s %s %s, %d times, at %s:%d", v.Level, v.Kind, v.Name, v.Count, filepath.Base(v.Place.File), v.Place.Line)
		if v.Failure != nil {
			out.field("error", v.Failure.Error)
		}
		if v.Level != report.Info {
			out.field("advice", v.Advice)
			out.field("changes", strings.Join(v.Changes, "; "))
		}
	}
	for _, s := range r.Servers {
		out.add("server %s", s.Name)
		for _, run := range s.Runs {
			out.add("  %s: %s after %v", run.Subject(), run.Outcome, run.End.Sub(run.Begin))
		}
	}
	return out.String()
}

func telemetryOf(t *testing.T, otlp string) *harness.Store {
	var got harness.Store
	for line := range strings.Lines(otlp) {
		metrics, err := new(pmetric.JSONUnmarshaler).UnmarshalMetrics([]byte(line))
		require.NoError(t, err)
		traces, err := new(ptrace.JSONUnmarshaler).UnmarshalTraces([]byte(line))
		require.NoError(t, err)
		logs, err := new(plog.JSONUnmarshaler).UnmarshalLogs([]byte(line))
		require.NoError(t, err)
		got.Add([]pmetric.Metrics{metrics}, []ptrace.Traces{traces}, []plog.Logs{logs})
	}
	return &got
}

// countedBy names the counters that a golden file has, each with the attribute that it is split by.
var countedBy = map[string]string{
	"vllm.http.requests": "http.response.status_code",
	"vllm.log.records":   "vllm.record.kind",
	"vllm.request.count": "vllm.request.outcome",
	"vllm.token.usage":   "gen_ai.token.type",
}

// toldBy are the attributes of a server's events that a golden file has.
var toldBy = []string{
	"error.type", "vllm.server.phase", "vllm.failure.action", "process.exit.code", "vllm.condition.name",
	"vllm.failure.fix", "vllm.failure.role", "vllm.process.name", "vllm.rank", "vllm.group.id",
}

func writtenAt(t *testing.T, log string) time.Time {
	info, err := os.Stat(log)
	require.NoError(t, err)
	return info.ModTime()
}

// clockTime hides the time that a log without any gets from its file.
func clockTime(at, written time.Time) string {
	if at.Sub(written).Abs() < time.Second {
		return "untimed"
	}
	return at.UTC().Format("15:04:05")
}

func summaryOfTelemetry(got *harness.Store, written time.Time) string {
	var out lines
	counts := map[string]map[string]int{"events": {}, "spans": {}}
	for _, e := range got.Events {
		if !strings.HasPrefix(e.Name, "vllm.server.") && !strings.HasPrefix(e.Name, "vllm.condition.") {
			counts["events"][strings.TrimPrefix(e.Name, "vllm.")]++
			continue
		}
		words := []string{clockTime(e.Time, written), e.Name}
		for _, key := range toldBy {
			words = append(words, e.Attrs[key])
		}
		out.add("%s", strings.Join(strings.Fields(strings.Join(words, " ")), " "))
	}
	for _, span := range got.Spans {
		counts["spans"][span.Attrs["vllm.request.timing"]+span.Attrs["vllm.startup.phase"]]++
	}
	for _, p := range got.Values() {
		key, counted := countedBy[p.Name]
		if !counted || p.Value == 0 {
			continue
		}
		if counts[p.Name] == nil {
			counts[p.Name] = map[string]int{}
		}
		counts[p.Name][p.Attrs[key]] += int(p.Value)
	}
	for _, name := range slices.Sorted(maps.Keys(counts)) {
		if len(counts[name]) > 0 {
			out.add("%s %s", name, strings.TrimPrefix(fmt.Sprint(counts[name]), "map"))
		}
	}
	return out.String()
}
