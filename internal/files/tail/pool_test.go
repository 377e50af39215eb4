package tail

import (
	"fmt"
	"math/rand/v2"
	"os"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/otelcol-vllm/otelcol-vllm/internal/testutil/fakelog"
)

func TestMoreRotationsThanHandles(t *testing.T) {
	f := newRig(t, "", "a.log*")
	f.mostOpen = 3
	var want []string
	for n := 40; n > 0; n-- {
		name := fmt.Sprint("a.log.", n)
		f.write(name, name+"\n")
		want = append(want, name)
		if n > 20 {
			f.compress(name)
		}
	}
	f.write("a.log", "live\n")
	assert.Equal(t, append(want, "live"), f.read())
	assert.LessOrEqual(t, f.log.finder.pool.recent.Len(), f.mostOpen)

	f.write("a.log.1", "late\n")
	f.rename("a.log", "a.log.0")
	f.write("a.log", "next\n")
	assert.Equal(t, []string{"late", "next"}, f.read())
	f.log.Close()
	assert.Zero(t, f.log.finder.pool.recent.Len())
}

func TestAChangeInTheFolderKeepsThePlaceInAGzipFile(t *testing.T) {
	f := newRig(t, "", "a.log*")
	random := rand.New(rand.NewPCG(1, 1))
	var text []byte
	for len(text) < 5*chunkBytes {
		text = fmt.Appendln(text, random.Uint64())
	}
	f.write("a.log.1.gz", string(fakelog.Gzip(text)))
	f.oneRun = true
	f.open(&Position{})
	decompressors := map[*gunzipper]bool{}
	for n := 0; !f.log.Read(time.Unix(0, 0), f); n++ {
		decompressors[f.log.streams[0].Files[0].handle.unzipper] = true
		f.write(fmt.Sprint("other", n), "")
	}
	assert.Len(t, decompressors, 1)
}

func TestMaxAgeLeavesOutOldRotations(t *testing.T) {
	f := newRig(t, "", "a.log*")
	f.options.MaxAge = time.Hour
	f.tree("a.log.2", "a.log.1", "a.log")
	require.NoError(t, os.Chtimes(f.path("a.log.2"), time.Time{}, time.Now().Add(-2*time.Hour)))
	assert.Equal(t, []string{"a.log.1", "a.log"}, f.read())
}
