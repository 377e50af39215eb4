package tail

import (
	"bytes"
	"time"

	"github.com/otelcol-vllm/otelcol-vllm/internal/files/pair"
)

// A network file system shows each file's growth in its own time. If .err shows a shutdown before .out shows the
// crash behind it, the crash would pass for a stop. So a line of .err that bears on a run's end waits for .out.

// DefaultLag is how long such a line waits.
const DefaultLag = 10 * time.Second

// lag is the state of that wait.
type lag struct {
	// isLive is set once the log has been read to its end. What was there before has had its time.
	isLive bool
	// off is set once nothing more will be read.
	off bool
	// since is when the first line that waits was seen, or zero.
	since time.Time
}

// StopWaiting lets the next Read give out all there is.
func (l *Log) StopWaiting() { l.lag.off = true }

// holdBackEnd limits the reading of stderr to the lines that need not wait, and returns for how long those have waited.
func (l *Log) holdBackEnd(now time.Time) (waited time.Duration) {
	stderr := l.streams[1]
	f := stderr.Files[len(stderr.Files)-1]
	since := l.lag.since
	l.lag.since = time.Time{}
	if f.handle == nil || !l.lag.isLive {
		return 0
	}
	if since.IsZero() {
		since = now
	}
	waited = now.Sub(since)
	if l.lag.off || waited >= l.finder.options.Lag {
		return waited
	}
	offset := f.Offset
	for line := range bytes.Lines(pair.UnreadText(f)) {
		if l.finder.options.Glance(line, now).MayEnd {
			f.until = offset
			l.lag.since = since
			break
		}
		offset += int64(len(line))
	}
	return waited
}
