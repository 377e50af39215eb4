package tail

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestStderrTakesItsPlaceInStdout(t *testing.T) {
	// Lines of stderr end in !.
	for name, want := range map[string]string{
		"an end comes last":                "09:00:00 start|09:01:00 listen|ready!|09:02:00 stats|traceback!|exit!",
		"a failed start":                   "09:00:00 start|09:00:30 loading|warning!|traceback!",
		"a time of its own":                "09:00:00 listen|ready!|09:01:00 stats|bar!|09:02:05 cancel!|09:02:05 death|exit!",
		"a later time":                     "09:00:00 stats|access|09:05:00 cancel!",
		"ready with no listen line":        "ready!|09:00:00 stats|09:01:00 cancel!|09:01:01 death",
		"a job that was queued again":      "09:00:00 start|listen|ready!|09:01:00 stats|exit!|09:30:00 start|listen|ready!|09:31:00 stats|exit!",
		"a second run that never starts":   "09:00:00 start|listen|ready!|09:30:00 start|traceback!",
		"an exit, then a failed start":     "09:00:00 start|listen|ready!|exit!|09:30:00 start|traceback!",
		"a failed start, then a good one":  "09:00:00 start|traceback!|09:01:00 start|listen|ready!|09:02:00 stats",
		"a failed start between good ones": "09:00:00 start|listen|ready!|exit!|09:01:00 start|traceback!|09:02:00 start|listen|ready!",
		"two lines that say it listens":    "09:00:00 start|listen|ready!|ready again!|listen|stats|exit!|09:30:00 start|listen|ready!",
		"runs with no listen line":         "09:00:00 start|ready!|stats|stats|exit!|09:01:00 start|ready!|stats|exit!",
		"imports come before the version":  "09:00:00 start|listen|ready!|exit!|09:00:50 import|09:01:00 start|listen|ready!",
		"the imports of a child":           "09:00:00 start|listen|ready!|exit!|09:01:00 start|09:01:09 import|09:01:10 engine|traceback!",
		"failed starts with pids": "09:00:00 start pid=1)|traceback pid=2)!|traceback pid=1)!|killed!|" +
			"09:01:00 start pid=3)|traceback pid=3)!|09:02:00 start pid=4)",
		"failed starts with no pids": "09:00:00 start|09:00:09 engine|09:00:20 error|traceback!|child!|traceback!|main!|cause 1!|" +
			"09:01:00 start|traceback!|main!|cause 2!|09:02:00 start|09:02:09 engine",
		"a death, then a run with no ready line":       "09:00:00 start|09:01:00 stats|09:01:09 error|traceback!|main!|09:02:00 start|09:03:00 stats",
		"a script that ends well, then one that fails": "09:00:00 start|09:00:09 engine|09:01:00 start|traceback!|main!",
		"an exit after a death, then a failed start":   "09:00:00 start|listen|ready!|09:01:00 error|exit!|09:02:00 start|traceback!|main!",
		"one traceback for each launch":                "09:00:00 start|traceback!|main!|09:00:50 import|09:01:00 start|09:01:00 start again|traceback!|main!",
		"a run that is ready in stdout": "09:00:00 start|09:00:30 listen|ready!|exit!|09:01:00 start|09:01:30 ready|09:01:40 error|traceback!|main!|" +
			"09:02:00 start|listen|ready!",
		"a pid that each run has": "09:00:00 start pid=1)|listen pid=1)|ready pid=1)!|stats pid=1)|exit pid=1)!|" +
			"09:01:00 start pid=1)|traceback pid=1)!|09:02:00 start pid=1)|listen pid=1)|ready pid=1)!",
		"a run that listens and is never ready": "09:00:00 start pid=1)|listen pid=1)|traceback pid=1)!|" +
			"09:01:00 start pid=2)|listen pid=2)|ready pid=2)!",
		"two servers at once":        "09:00:00 start pid=1)|listen pid=1)|ready pid=1)!|09:01:00 start pid=2)|stats pid=1)|traceback pid=1)!",
		"a ready line for each rank": "09:00:00 start pid=1)|09:00:07 start pid=2)|listen pid=1)|ready pid=1)!|listen pid=2)|ready pid=2)!|death",
	} {
		f := newRig(t, "", "job.*")
		for line := range strings.SplitSeq(want, "|") {
			if strings.HasSuffix(line, "!") {
				f.write("job.err", line+"\n")
			} else {
				f.write("job.out", line+"\n")
			}
		}
		assert.Equal(t, want, strings.Join(f.read(), "|"), name)
		assert.Equal(t, strings.Count(want, "!"), f.fromStderr, name)
	}
}

func TestTheMergeIsTheSameWhereverItIsStopped(t *testing.T) {
	f := newRig(t, "", "job.*")
	var want []string
	for second := range 60 {
		for _, file := range []string{"job.err", "job.out"} {
			line := fmt.Sprintf("09:00:%02d %s", second, file)
			filler := strings.Repeat(strings.Repeat("x", 999)+"\n", 20)
			f.write(file, line+"\n"+filler)
			want = append(want, line)
		}
	}
	f.oneRun = true
	f.open(&Position{})
	for !f.log.Read(time.Unix(0, 0), f) {
		f.whileDown(func() {})
	}
	var got []string
	for _, line := range f.lines {
		if line[0] != 'x' {
			got = append(got, line)
		}
	}
	assert.Equal(t, want, got)
	assert.Len(t, f.lines, 21*len(want))
}

func TestHalfWrittenLinesOfTheTwoStreamsNeverJoin(t *testing.T) {
	f := newRig(t, "", "job.*")
	f.write("job.out", "ou")
	f.write("job.err", "er")
	assert.Empty(t, f.readAt(time.Unix(0, 0)))
	f.whileDown(func() {
		f.write("job.err", "r\n")
		f.write("job.out", "t\n")
	})
	assert.Equal(t, []string{"out", "err"}, f.read())

	require.NoError(t, os.Remove(f.path("job.out")))
	f.write("job.err", "last\n")
	assert.Equal(t, []string{"last"}, f.read())
}

func TestOnlyIncludedFilesMakeAPair(t *testing.T) {
	f := newRig(t, "", "")
	f.tree("a.out", "a.err", "b.err", "c.stdout.log", "c.stderr.log", "d.out.31475920", "d.err.31475920", "out", "err")
	assert.Equal(t, []string{"a.out", "b.err", "c.stdout.log", "d.out.31475920", "err", "out"}, f.scan(f.finder("*")))
	assert.Equal(t, []string{"a.err", "b.err"}, f.scan(f.finder("*.err")))
	f.pattern = "a.out"
	assert.Equal(t, []string{"a.out"}, f.read())
}
