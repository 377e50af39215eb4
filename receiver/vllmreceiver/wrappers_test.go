package vllmreceiver

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"github.com/otelcol-vllm/otelcol-vllm/internal/config"
	"github.com/otelcol-vllm/otelcol-vllm/internal/testutil/fakelog"
	"github.com/otelcol-vllm/otelcol-vllm/internal/testutil/harness"
)

// randomRun is a start, traffic whose prompts imitate the log, and a death.
// Each line without a header follows one with the same time, so that wrappers with and without times agree.
func randomRun(random *rand.Rand) []fakelog.Line {
	l := fakelog.Log{Now: time.Now().UTC().Truncate(time.Hour).Add(-24 * time.Hour)}
	l.Start(model, time.Second)
	var open []string
	for second := 1; second <= 60; second++ {
		l.Wait(time.Second)
		if second%10 == 0 {
			l.Stats(fakelog.Load{Prompt: float64(1 + random.IntN(900)), Generation: 50, Running: 1 + len(open), Waiting: random.IntN(9), KV: 95})
		}
		forged := fakelog.Log{Now: l.Now}
		forged.Stats(fakelog.Load{Running: 999})
		forged.Access("GET", "/", 500)
		open = append(open, fmt.Sprint("chatcmpl-", second))
		l.Received(open[len(open)-1], `it's "模型" `+string(cri.Bytes(forged.Take())))
		switch id := open[0]; random.IntN(4) {
		case 0:
			l.Aborted(id)
			open = open[1:]
		case 1, 2:
			l.Generated(id, "a\nb")
			l.Access("POST", "/v1/chat/completions", 200)
			open = open[1:]
		}
	}
	l.Crash(fakelog.OutOfMemory)
	return l.Take()
}

func prefix(layout string) fakelog.Wrapper {
	return func(l fakelog.Line) string {
		return strings.NewReplacer("{iso}", l.Stamp(), "{syslog}", l.Time.Format(time.Stamp)).Replace(layout) + l.Text + "\n"
	}
}

func rewrite(pattern, replacement string) fakelog.Wrapper {
	re := regexp.MustCompile(pattern)
	return func(l fakelog.Line) string { return re.ReplaceAllString(l.Text, replacement) + "\n" }
}

func withAttrs(l fakelog.Line) string {
	return strings.ReplaceAll(fakelog.DockerJSON(900)(l), `,"time":`, `,"attrs":{"tag":"llm"},"time":`)
}

func powerShell(l fakelog.Line) string {
	text, _ := unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM).NewEncoder().String(strings.TrimSuffix(l.Text, "\r") + "\r\n")
	return text
}

var wrappers = map[string]fakelog.Wrapper{
	"CRI":                   fakelog.CRI(90),
	"Docker json-file":      fakelog.DockerJSON(90),
	"docker logs -t":        prefix("{iso} "),
	"compose":               prefix("llm-1  | "),
	"compose with times":    prefix("\x1b[36mllm-1  | \x1b[0m{iso} "),
	"kubectl":               prefix("[pod/llm-0/vllm] {iso} "),
	"journalctl":            prefix("{syslog} node-1 vllm[2210]: "),
	"journalctl -o json":    fakelog.Journal("_SYSTEMD_UNIT", "vllm.service"),
	"a user's unit":         fakelog.Journal("_SYSTEMD_UNIT", "user@1000.service", "_SYSTEMD_USER_UNIT", "vllm.service"),
	"Docker's journald":     fakelog.DockerJournal(900, "llm"),
	"Docker with attrs":     withAttrs,
	"aws logs tail":         fakelog.CloudWatch("ecs/vllm/628b49d9"),
	"aws with a short name": fakelog.CloudWatch("vllm-1"),
	"SageMaker LMI":         prefix("[INFO ] PyProcess - W-212-model-stdout: "),
	"trace context":         rewrite(`^(.*?\.py:\d+\] )`, "$1[trace_id=0 span_id=0 resource.service.name=llm trace_sampled=False] - "),
	"bare trace context":    rewrite(`^(.*?\.py:\d+\] )`, "${1}trace_id=0 span_id=0 "),
	"leading trace context": rewrite(`^(\(.*?\) )(\w+ \d\d-)`, "$1[trace_id=0 span_id=0] $2"),
	"syslog":                prefix("<30>1 {iso} node-1 vllm 2210 - - "),
	"Slurm":                 prefix(" 0: "),
	"Ray":                   rewrite(`^(.*?)(\r?)$`, "(ServeReplica:app:LLM pid=9, ip=192.0.2.5) $1 [repeated 2x across cluster]$2"),
	"stacked prefixes":      prefix(fakelog.API),
	"colour":                rewrite(`^(\(.*?\)) (INFO|ERROR)?`, "\x1b[1;36m$1\x1b[0;0m \x1b[32m$2\x1b[0m"),
	"line_prefix":           prefix("<<blue>>"),
	"CRLF":                  rewrite(`\r?$`, "\r"),
	"UTF-16":                powerShell,
	"collapsed spaces":      rewrite(`\s+`, " "),
	"after progress bars":   rewrite(`^(.*loggers.py)`, "\rProcessed prompts:  25%|██▌  | 1/4 [00:01<00:03,  1.10s/it]$1"),
}

func TestTheSameRunGivesTheSameTelemetryThroughEveryWrapper(t *testing.T) {
	t.Parallel()
	for seed := range uint64(3) {
		random := rand.New(rand.NewPCG(seed, 0))
		run := randomRun(random)
		r := newRig(t)
		r.cfg.MetricTimestamps, r.cfg.LinePrefix, r.cfg.PollInterval = config.TimestampsLog, `<<(?P<server>\w+)>>`, time.Millisecond
		r.write("plain.log", fakelog.Plain.Bytes(run))
		unwritten := map[string][]byte{}
		for name, wrap := range wrappers {
			unwritten[name+".log"] = wrap.Bytes(run)
			r.write(name+".log", nil)
		}
		r.write("UTF-16.log", []byte{0xff, 0xfe})
		r.start()
		for _, size := range randomSizes(random) {
			for name, rest := range unwritten {
				n := min(size, len(rest))
				r.write(name, rest[:n])
				unwritten[name] = rest[n:]
			}
			time.Sleep(r.cfg.PollInterval)
		}
		require.Empty(t, bytes.Join([][]byte{unwritten["UTF-16.log"], unwritten["Docker json-file.log"]}, nil), "the longest are written whole")
		r.await(func(c *assert.CollectT, got *harness.Store) {
			assert.Len(c, got.EventsOf("vllm.server.failed"), len(wrappers)+1)
		})

		got := r.stop()
		// Live, an access line in a file without times bears the time at which it was read.
		for i := range got.Events {
			if got.Events[i].Name == "vllm.http.request" {
				got.Events[i].Time = time.Time{}
			}
		}
		// A progress bar is one more record of no kind.
		got.Points = slices.DeleteFunc(got.Points, func(p harness.Point) bool { return p.Is("vllm.log.records", "vllm.record.kind", "other") })
		failures := got.EventsOf("vllm.server.failed")
		want := got.Facts(failures[0].Server())
		require.Contains(t, failures[0].Server(), "plain.log")
		require.Greater(t, len(want), 200)
		for _, failure := range failures[1:] {
			assert.Equal(t, want, got.Facts(failure.Server()), "seed %d, %s", seed, failure.Server())
		}
	}
}

// randomSizes cuts 400 kB into writes, from single bytes to many lines.
func randomSizes(random *rand.Rand) (sizes []int) {
	for total := 0; total < 400_000; total += sizes[len(sizes)-1] {
		sizes = append(sizes, 1+random.IntN(1<<random.IntN(14)))
	}
	return sizes
}
