package tail

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

type placed struct {
	*rig
	log *Whole
}

func (placed) Ignores(text []byte) bool { return bytes.HasPrefix(text, []byte("skip")) }

func (p placed) Line(text []byte, _ bool) {
	p.lines = append(p.lines, fmt.Sprintf("%s %s:%d %s", p.log.ID.Base, filepath.Base(p.log.Place.Path), p.log.Place.Line, text))
}

func TestReadOnceGivesEachLineItsPlace(t *testing.T) {
	f := newRig(t, "[jobs]", "")
	f.tree("deep/a.log.1", "unasked.log")
	f.write("deep/a.log", "one\nskip\nskip\nlast")
	f.write("job.out", "listen\n\nstats")
	f.write("job.err", "ready\nexit")
	paths := []string{f.path("deep"), f.path("job.out"), f.path("job.err"), f.path("missing")}
	ReadOnce(paths, f.options, func(log *Whole) { log.Read(placed{f, log}) })
	assert.Equal(t, []string{
		"a.log a.log.1:1 deep/a.log.1", "a.log a.log:1 one", "a.log a.log:4 last",
		"job.out job.out:1 listen", "job.out job.err:1 ready", "job.out job.out:2 ", "job.out job.out:3 stats", "job.out job.err:2 exit",
	}, f.lines)
	assert.Equal(t, []string{"missing"}, f.unreadable)
}

// restless gives its file new content whenever a part of it has been read.
type restless struct {
	*rig
	rewrites *int
}

func (restless) Line([]byte, bool) {}

func (r restless) Pause() bool {
	*r.rewrites++
	line := fmt.Sprintf("%0999d\n", *r.rewrites)
	return os.WriteFile(r.path("a.log"), bytes.Repeat([]byte(line), 2*chunkBytes/len(line)), 0o600) == nil
}

func TestReadOnceNamesALogThatNeverSettles(t *testing.T) {
	f := newRig(t, "", "")
	sink := restless{f, new(int)}
	sink.Pause()
	ReadOnce([]string{f.path("a.log")}, f.options, func(log *Whole) { log.Read(sink) })
	assert.Equal(t, []string{"a.log"}, f.unreadable)
}

func TestCounterKnowsAFileThatWasRenamed(t *testing.T) {
	f := newRig(t, "", "a.log*")
	f.write("a.log", "one\n")
	whole := &Whole{}
	counter := NewCounter(placed{f, whole}, &whole.Place)
	f.open(&Position{})
	f.log.Read(time.Now(), counter)
	f.write("a.log", "two\n")
	require.NoError(t, os.Rename(f.path("a.log"), f.path("a.log.1")))
	f.write("a.log", "new\n")
	f.log.Read(time.Now(), counter)
	assert.Equal(t, []string{" a.log:1 one", " a.log.1:2 two", " a.log:1 new"}, f.lines)
}
