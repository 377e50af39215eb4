package tail

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"github.com/otelcol-vllm/otelcol-vllm/internal/logline/glance"
	"github.com/otelcol-vllm/otelcol-vllm/internal/testutil/fakelog"
)

// rig is a log over real files, and the sink of its lines.
type rig struct {
	t          testing.TB
	dir        string
	pattern    string
	options    Options
	log        *Log
	lines      []string
	unreadable []string
	// stderr is the stream in hand, and fromStderr counts its lines.
	stderr     bool
	fromStderr int
	// oneRun ends each turn as early as can be.
	oneRun   bool
	mostOpen int
}

func newRig(t testing.TB, sub, pattern string) *rig {
	f := &rig{t: t, dir: filepath.Join(t.TempDir(), sub), pattern: pattern}
	require.NoError(t, os.MkdirAll(f.dir, 0o750))
	f.options = Options{MaxLineBytes: 4096, Glance: glanceAt, MayLaunch: hasStart, Unreadable: func(path string, _ error) { f.unreadable = append(f.unreadable, filepath.Base(path)) }}
	t.Cleanup(func() {
		if f.log != nil {
			f.log.Close()
		}
	})
	return f
}

func (*rig) Preview([]byte, time.Time) {}
func (*rig) Begin(Run)                 {}
func (*rig) Ignores([]byte) bool       { return false }
func (f *rig) Stream(stderr bool)      { f.stderr = stderr }
func (f *rig) Pause() bool             { return !f.oneRun }
func (f *rig) Restart()                { f.lines = append(f.lines, "(restart)") }
func (f *rig) Peek(text []byte)        { f.lines = append(f.lines, "(peek) "+string(text)) }

func (f *rig) Line(text []byte, cut bool) {
	if cut {
		text = fmt.Appendf(nil, "(cut at %d)", len(text))
	}
	f.lines = append(f.lines, string(text))
	if f.stderr {
		f.fromStderr++
	}
}

// glanceAt knows lines such as "09:00:10 start", whose time may be left out.
func glanceAt(line []byte, _ time.Time) glance.Line {
	first, _, _ := strings.Cut(strings.TrimSpace(string(line)), " ")
	at, _ := time.Parse(time.DateTime, "2026-03-14 "+first)
	has := func(word string) bool { return bytes.Contains(line, []byte(word)) }
	_, after, _ := strings.Cut(string(line), "pid=")
	digits, _, _ := strings.Cut(after, ")")
	pid, _ := strconv.Atoi(digits)
	return glance.Line{
		At: at, PID: pid, Imports: has("import"), Launches: has("start"), BeginsRun: has("start") || has("engine"),
		Listens: has("listen"), Ready: has("ready"), Serves: has("stats"), Exits: has("exit"),
		Fails: has("error"), BeginsTraceback: has("traceback"), InMain: has("main"),
	}
}

func hasStart(text []byte) bool { return bytes.Contains(text, []byte("start")) }

func (f *rig) path(name string) string { return filepath.Join(f.dir, name) }

func (f *rig) write(name, text string) {
	file, err := os.OpenFile(f.path(name), os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
	require.NoError(f.t, err)
	_, err = file.WriteString(text)
	require.NoError(f.t, err)
	require.NoError(f.t, file.Close())
}

func (f *rig) content(name string) string {
	text, err := os.ReadFile(f.path(name))
	require.NoError(f.t, err)
	return string(text)
}

func (f *rig) rename(from, to string) { require.NoError(f.t, os.Rename(f.path(from), f.path(to))) }
func (f *rig) truncate()              { require.NoError(f.t, os.Truncate(f.path("a.log"), 0)) }

func (f *rig) compress(name string) {
	f.write(name+".gz", string(fakelog.Gzip([]byte(f.content(name)))))
	require.NoError(f.t, os.Remove(f.path(name)))
}

func (f *rig) open(position *Position) {
	f.options.Include = []string{f.path(f.pattern)}
	finder := NewFinder(f.options)
	finder.pool.most = cmp.Or(f.mostOpen, mostOpen)
	ids, err := finder.Scan()
	require.NoError(f.t, err)
	require.Len(f.t, ids, 1)
	f.log = finder.NewLog(ids[0])
	f.log.Restore(position)
}

// whileDown does something between a stop and a start from the stored position.
func (f *rig) whileDown(do func()) {
	stored, err := json.Marshal(f.log.Position())
	require.NoError(f.t, err)
	f.log.Close()
	do()
	var position Position
	require.NoError(f.t, json.Unmarshal(stored, &position))
	f.open(&position)
}

// read returns the new lines.
func (f *rig) read() []string { return f.readAt(time.Now()) }

func (f *rig) readAt(now time.Time) []string {
	if f.log == nil {
		f.open(&Position{})
	}
	f.lines = nil
	for turns := 0; !f.log.Read(now, f); turns++ {
		require.Less(f.t, turns, 100, "the log never reaches its end")
	}
	return f.lines
}

func TestRotationLosesAndRepeatsNothing(t *testing.T) {
	// Each leaves "two" unread in the old file, and "three" in the new one.
	rotations := map[string]func(*rig){
		"rename":       func(f *rig) { f.rename("a.log", "a.log.1") },
		"dated":        func(f *rig) { f.rename("a.log", "a.log-20260314") },
		"compressed":   func(f *rig) { f.rename("a.log", "a.log.1"); f.compress("a.log.1") },
		"copytruncate": func(f *rig) { f.write("a.log.1", f.content("a.log")); f.truncate() },
		"copytruncate and compress": func(f *rig) {
			f.write("a.log.1", f.content("a.log"))
			f.truncate()
			f.compress("a.log.1")
		},
	}
	for name, rotate := range rotations {
		for _, pattern := range []string{"a.log*", "a.log"} {
			for _, when := range []string{"while open", "while closed", "while down"} {
				t.Run(fmt.Sprint(name, "/", pattern, "/", when), func(t *testing.T) {
					f := newRig(t, "", pattern)
					f.write("a.log", "one\ntw")
					require.Equal(t, []string{"one"}, f.read())
					change := func() {
						f.write("a.log", "o\n")
						rotate(f)
						f.write("a.log", "three, which is longer than the old file\n")
					}
					if when == "while closed" {
						f.log.finder.pool.leastNeeded().close()
					}
					if when == "while down" {
						f.whileDown(change)
					} else {
						change()
					}
					assert.Equal(t, []string{"two", "three, which is longer than the old file"}, f.read())
					assert.Empty(t, f.read())
				})
			}
		}
	}
}

func TestACopyThatIsNotYetTruncatedIsNotReadAgain(t *testing.T) {
	for _, down := range []bool{false, true} {
		f := newRig(t, "", "a.log*")
		f.write("a.log", "one\n")
		f.read()
		f.write("a.log", "two\n")
		f.write("a.log.1", "one\ntwo\n")
		if down {
			f.whileDown(func() {})
		}
		assert.Equal(t, []string{"two"}, f.read())
		f.truncate()
		f.write("a.log", "three\n")
		assert.Equal(t, []string{"three"}, f.read())
	}
}

func TestAFileThatIsWrittenAnewWithTheSameBannerIsReadAgain(t *testing.T) {
	banner := strings.Repeat("=", 2*printBytes)
	f := newRig(t, "", "a.log")
	f.write("a.log", banner+"\none\n")
	f.read()
	f.truncate()
	f.write("a.log", banner+"\ntwo, longer\n")
	assert.Equal(t, []string{banner, "two, longer"}, f.read())
}

func TestAPodsFilesAreReadOldestFirst(t *testing.T) {
	f := newRig(t, "ml_llm-0_5f0c6c1e/vllm", "*.log*")
	for name, text := range map[string]string{
		"10.log": "e", "9.log": "d", "9.log.20260314-092653": "c", "9.log.20260313-235959": "b", "2.log": "a", "9.log.20260314-092653.tmp": "x",
	} {
		f.write(name, text+"\n")
	}
	f.compress("9.log.20260313-235959")
	assert.Equal(t, []string{"a", "(restart)", "b", "c", "d", "(restart)", "e"}, f.read())
	pod, _ := f.log.ID.Pod()
	assert.Equal(t, Pod{Namespace: "ml", Name: "llm-0", UID: "5f0c6c1e", Container: "vllm"}, pod)

	assert.False(t, f.log.Gone(time.Now().Add(time.Hour)))
	f.write("10.log", "last\n")
	require.NoError(t, os.RemoveAll(f.dir))
	assert.Equal(t, []string{"last"}, f.read(), "an open file is read to its end")
	assert.True(t, f.log.Gone(time.Now().Add(time.Hour)))
}

func TestALastLineWithoutANewlineIsOfferedOnceAndComesAgain(t *testing.T) {
	f := newRig(t, "", "a.log")
	f.write("a.log", "ha")
	later := time.Now().Add(time.Minute)
	assert.Equal(t, []string{"(peek) ha"}, f.readAt(later))
	assert.Empty(t, f.readAt(later))
	f.write("a.log", "lf\n")
	assert.Equal(t, []string{"half"}, f.readAt(later))
}

func TestTheRestOfALongLineIsNoLine(t *testing.T) {
	f := newRig(t, "", "a.log")
	f.write("a.log", strings.Repeat("x", 3*chunkBytes))
	assert.Equal(t, []string{"(cut at 4096)"}, f.read())
	f.whileDown(func() { f.write("a.log", "forged\nnext\n") })
	assert.Equal(t, []string{"next"}, f.read())
}

func TestSkipToEndLeavesOutAHalfWrittenLine(t *testing.T) {
	f := newRig(t, "", "a.log")
	f.write("a.log", "old\nha")
	f.open(&Position{})
	require.True(t, f.log.Look(time.Now()))
	f.log.SkipToEnd()
	f.write("a.log", "lf\nnew\n")
	assert.Equal(t, []string{"new"}, f.read())
}

func TestEncodingsSurviveWritesOfOneByte(t *testing.T) {
	const text = "one é\n模 🙂\n"
	utf16 := func(order unicode.Endianness) string {
		encoded, err := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(text)
		require.NoError(t, err)
		return encoded
	}
	for name, raw := range map[string]string{
		"UTF-8": text, "a NUL hole": strings.Repeat("\x00", 50) + text,
		"UTF-16LE": utf16(unicode.LittleEndian), "UTF-16BE": utf16(unicode.BigEndian),
	} {
		f := newRig(t, "", "a.log")
		var got []string
		for i := range len(raw) {
			f.write("a.log", raw[i:i+1])
			got = append(got, f.readAt(time.Unix(0, 0))...)
		}
		assert.Equal(t, text, strings.TrimPrefix(strings.Join(got, "\n")+"\n", "\uFEFF"), name)
	}
}

func TestCarriageReturnsEndLinesOnlyInAFileWithoutNewlines(t *testing.T) {
	for text, want := range map[string][]string{"one\rtwo\rthr": {"one", "two"}, "one\rtwo\r\n": {"one\rtwo\r"}} {
		f := newRig(t, "", "a.log")
		f.write("a.log", text)
		assert.Equal(t, want, f.readAt(time.Unix(0, 0)))
	}
}

func TestADamagedArchiveDoesNotStopTheLiveFile(t *testing.T) {
	f := newRig(t, "", "a.log*")
	f.write("a.log.1.gz", "\x1f\x8b this is not gzip")
	f.write("a.log", "live\n")
	assert.Equal(t, []string{"live"}, f.read())
	assert.Equal(t, []string{"a.log.1.gz"}, f.unreadable)
}

// However the bytes are cut into reads, the lines are the same.
func FuzzSplit(f *testing.F) {
	f.Add([]byte("one\ntwo, and more than sixteen bytes\nthree"), uint8(3))
	f.Add([]byte("\xff\xfeo\x00\n\x00=\xd8B\xde"), uint8(0))
	f.Fuzz(func(t *testing.T, raw []byte, size uint8) {
		lines := func(size int) []string {
			var in file
			var sink rig
			for rest := bytes.Clone(raw); len(rest) > 0; rest = rest[min(size, len(rest)):] {
				in.Splitter.split(in.Decoder.decode(rest[:min(size, len(rest))]), 16, &sink)
			}
			in.Splitter.flush(&sink)
			return strings.FieldsFunc(strings.Join(sink.lines, "\n"), func(r rune) bool { return r == '\n' })
		}
		whole, pieces := lines(len(raw)), lines(int(size)+1)
		// A hole and a carriage return end a line only where one read shows enough of what is around them.
		if bytes.Count(raw, []byte{0}) < 8 && !bytes.Contains(raw, []byte("\r")) {
			require.Equal(t, whole, pieces)
		}
	})
}

type discard struct{ rig }

func (*discard) Line([]byte, bool) {}

func BenchmarkRead(b *testing.B) {
	text := strings.Repeat(strings.Repeat("x", 349)+"\n", 40_000)
	f := newRig(b, "", "a.log")
	f.write("a.log", text)
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		f.open(&Position{})
		require.True(b, f.log.Read(time.Now(), &discard{}))
		f.log.Close()
	}
}
