//go:build soak

package footprint

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/otelcol-vllm/otelcol-vllm/internal/testutil/fakelog"
	"github.com/otelcol-vllm/otelcol-vllm/internal/testutil/harness"
)

const (
	maxPeakMiB = 150
	// maxGrowth is what counts as flat, given that the garbage collector's timing moves the peak.
	maxGrowth = 1.15
	// maxRequest is the smallest limit among common back ends, New Relic's.
	maxRequest = 1_000_000
)

// census counts what arrives, to show that a low peak was not had by dropping the log.
type census struct {
	spans, accessEvents int
	servers             map[string]bool
}

func (c *census) Point(p harness.Point) { c.servers[p.Server()] = true }

func (c *census) Span(s harness.Span) {
	if s.Attrs["gen_ai.response.id"] != "" {
		c.spans++
	}
}

func (c *census) Event(e harness.Event) {
	if e.Name == "vllm.http.request" {
		c.accessEvents++
	}
}

// peak reads the files with default options and storage, sends all three signals, and checks the bounds.
func peak(t *testing.T, pattern string) (peakMiB float64, got *census) {
	got = &census{servers: map[string]bool{}}
	sink := listen(t, got)
	config := harness.ReceiverConfig(harness.SendAll(harness.Map{"include": []string{pattern}}), sink.Address()).WithStorage(t.TempDir())
	peakMiB = stopForPeak(t, launch(t, config))
	t.Logf("peak %.0f MiB; %d request spans of %d servers; largest request %d bytes", peakMiB, got.spans, len(got.servers), sink.Largest())
	assert.Less(t, peakMiB, float64(maxPeakMiB))
	assert.LessOrEqual(t, sink.Largest(), maxRequest)
	return peakMiB, got
}

func startedLog(t *testing.T, wrap fakelog.Wrapper, age time.Duration) *logFile {
	f := newLogFile(t, filepath.Join(t.TempDir(), "vllm.log"), wrap, age)
	f.Start(model, time.Second)
	return f
}

func TestMemoryWithA64MiBLine(t *testing.T) {
	for _, format := range []struct {
		name string
		wrap fakelog.Wrapper
	}{{"plain", fakelog.Plain}, {"CRI", cri}, {"Docker JSON", fakelog.DockerJSON(fakelog.RuntimePiece)}} {
		t.Run(format.name, func(t *testing.T) {
			f := startedLog(t, format.wrap, 2*time.Minute)
			f.Received("chatcmpl-long", strings.Repeat("long ", 64*mib/5))
			f.Generated("chatcmpl-long", "short")
			f.serve(100)
			f.close()
			_, got := peak(t, f.path)
			assert.Equal(t, 101, got.spans)
			assert.Equal(t, 100, got.accessEvents)
		})
	}
}

func TestMemoryWithAMillionRequestsThatNeverEnd(t *testing.T) {
	const requests, maxOpen = 1_000_000, 10_000
	f := startedLog(t, fakelog.Plain, 10*time.Minute)
	for i := range requests {
		// All within requests.timeout, so that only requests.max_open bounds them.
		f.Wait(500*time.Microsecond).Received(fmt.Sprintf("chatcmpl-%032x", i), "hello")
		f.spill()
	}
	f.close()
	_, got := peak(t, f.path)
	assert.Equal(t, requests-maxOpen, got.spans, "all but those that are saved as open")
}

func TestMemoryWith500Servers(t *testing.T) {
	const servers, requests, open = 500, 200, 20
	root := t.TempDir()
	for n := range servers {
		f := newLogFile(t, podPath(root, n), cri, 80*time.Second)
		f.Start(model, time.Second)
		f.serve(requests)
		for i := range open {
			f.Received(fmt.Sprint("chatcmpl-", i), "hello")
		}
		f.close()
	}
	_, got := peak(t, podPattern(root))
	assert.Len(t, got.servers, servers)
	assert.Equal(t, servers*requests, got.spans)
}

func TestMemoryIsFlatFrom200MBTo2GB(t *testing.T) {
	f := startedLog(t, fakelog.Plain, 48*time.Hour)
	defer f.close()
	var peaks []float64
	requests := 0
	for _, size := range []int{200e6, 2e9} {
		for ; f.size < size; requests += 100 {
			f.serve(100)
		}
		f.flush()
		peakMiB, got := peak(t, f.path)
		assert.Equal(t, requests, got.spans)
		peaks = append(peaks, peakMiB)
	}
	assert.Less(t, peaks[1], maxGrowth*peaks[0])
}
