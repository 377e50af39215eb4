// Package input gives the engine the lines of files, folders, pipes and exports, one log after another.
package input

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/otelcol-vllm/otelcol-vllm/cmd/vllm-report/internal/export"
	"github.com/otelcol-vllm/otelcol-vllm/cmd/vllm-report/internal/paste"
	"github.com/otelcol-vllm/otelcol-vllm/cmd/vllm-report/internal/unpack"
	"github.com/otelcol-vllm/otelcol-vllm/internal/engine"
	"github.com/otelcol-vllm/otelcol-vllm/internal/files/origin"
	"github.com/otelcol-vllm/otelcol-vllm/internal/files/tail"
	"github.com/otelcol-vllm/otelcol-vllm/internal/identity"
	"github.com/otelcol-vllm/otelcol-vllm/internal/vllm/syntax"
)

// Stdin is the path that stands for standard input.
const Stdin = "-"

// Listener is told how the reading goes.
type Listener interface {
	// Progress follows each run of lines, with its size. False ends the reading.
	Progress(bytes int) bool
	// EndLog follows a log's last line, once the engine has concluded it.
	EndLog(last *paste.Tail)
	// Lost says what of a file could not be read.
	Lost(path string, err error)
	// Skip names a log in which there was no vLLM record.
	Skip(skip Skip)
}

// Reader reads logs once. Its exported fields are set before that.
type Reader struct {
	Engine   *engine.Engine
	Listener Listener
	// Files has the globs to read beside the paths, those to leave out, and the limit on a line.
	Files tail.Options
	// Zone is that of an export's times, where it names none.
	Zone *time.Location

	names
	ctx     context.Context
	stages  []*stage
	stopped bool
	// found counts the logs that had a vLLM record.
	found int
	// warned holds the files that Lost was told of.
	warned map[string]bool
}

// Read reads the logs at paths. Files are grouped and ordered as the receiver does.
// When ctx ends, the log in hand is concluded as if it ended there.
func (r *Reader) Read(ctx context.Context, paths []string, stdin io.Reader) {
	r.begin(ctx, paths)
	var stored []string
	for _, path := range paths {
		switch {
		case path == Stdin:
			r.readStream("stdin", stdin)
		case isPipe(path):
			r.readAlone(path)
		default:
			stored = append(stored, path)
		}
	}
	r.readStored(stored, r.options(r.lost), nil)
}

func (r *Reader) begin(ctx context.Context, paths []string) {
	r.ctx = ctx
	r.warned = map[string]bool{}
	r.names = newNames(paths)
}

func (r *Reader) isStopped() bool { return r.stopped || r.ctx.Err() != nil }

func (r *Reader) options(unreadable func(string, error)) tail.Options {
	options := r.Files
	options.Glance = r.Engine.Glance
	options.MayLaunch = syntax.MayHoldLaunch
	options.Unreadable = unreadable
	return options
}

// Inputs returns the files that Read would read if nothing were excluded.
func (r *Reader) Inputs(paths []string, stdin io.Reader) (inputs []os.FileInfo) {
	if file, ok := stdin.(*os.File); ok && slices.Contains(paths, Stdin) {
		paths = append(slices.Clone(paths), file.Name())
	}
	options := r.options(func(string, error) {})
	options.Exclude = nil
	files := slices.Clone(paths)
	tail.ReadOnce(paths, options, func(log *tail.Whole) { files = append(files, log.Files()...) })
	for _, path := range files {
		if info, err := os.Stat(path); err == nil {
			inputs = append(inputs, info)
		}
	}
	return inputs
}

// WithPartners adds a job's .err to its .out, and the other way round. The cause of a death can be in either.
func WithPartners(paths []string) []string {
	all := slices.Clone(paths)
	listed := map[string]bool{}
	for _, path := range paths {
		listed[path] = true
	}
	for _, path := range paths {
		partner, isPaired := partnerOf(path)
		if isPaired && !listed[partner] && isFile(partner) && isFile(path) {
			listed[partner] = true
			all = append(all, partner)
		}
	}
	return all
}

func partnerOf(path string) (partner string, isPaired bool) {
	id, _ := tail.Identify(path)
	other, isPaired := id.Stderr()
	if !isPaired {
		other, isPaired = id.Stdout()
	}
	// A rotation's partner has the same suffix.
	partner = other.Path() + strings.TrimPrefix(filepath.Base(path), id.Base)
	if !isFile(partner) {
		partner = other.Path()
	}
	return partner, isPaired
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

func (r *Reader) identityOf(path string) identity.Identity {
	return identity.Identity{InstanceID: r.host + ":" + r.unstaged(path), Host: r.host}
}

func (r *Reader) lost(path string, err error) {
	if r.ctx.Err() != nil { // all that is being read is cut short then
		return
	}
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	if errors.Is(err, io.ErrUnexpectedEOF) {
		err = fmt.Errorf("it is cut short: %w", err)
	}
	r.warned[r.original(path)] = true
	r.Listener.Lost(r.short(r.original(path)), err)
}

// noteSkip follows the reading of a log. It names the log if that gave neither a record nor a warning.
func (r *Reader) noteSkip(path string, head []byte, foundBefore int) {
	path = r.original(path)
	if r.found == foundBefore && !r.warned[path] && !r.isStopped() {
		r.Listener.Skip(Skip{Path: r.short(path), Hint: hintFor(head)})
	}
}

func (r *Reader) readLog(log *tail.Whole, files []string) {
	if r.isStopped() {
		return
	}
	var head []byte
	for _, path := range files {
		head = headOf(path)
		if export.Detect(head) != nil {
			r.readEach(files)
			return
		}
	}
	if len(files) > 0 {
		defer r.noteSkip(files[len(files)-1], head, r.found)
	}
	identity := origin.Identity(log.ID, r.host)
	if len(r.stages) > 0 && identity.Pod == "" {
		identity.InstanceID = r.identityOf(log.ID.Path()).InstanceID
	}
	f := r.newFeed(identity, log.Modified, &log.Place)
	f.interruptible = true
	log.Read(f)
	f.end()
}

func (r *Reader) readEach(files []string) {
	for _, path := range files {
		r.readAlone(path)
	}
}

// headOf returns the start of a file's text. It leaves a file that cannot be read to the tailer, which says why.
func headOf(path string) []byte {
	file, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer file.Close()
	text, err := tail.Text(file)
	if err != nil {
		return nil
	}
	_, head := peek(text)
	return head
}

// peek returns a stream's first bytes, and a reader of all of it.
func peek(stream io.Reader) (all io.Reader, head []byte) {
	buffered := bufio.NewReaderSize(stream, export.HeadBytes)
	head, _ = buffered.Peek(export.HeadBytes) // an error comes again once the head has been read
	return buffered, bytes.Clone(head)
}

func (r *Reader) readAlone(path string) {
	file, err := os.Open(path)
	if err != nil {
		r.lost(path, err)
		return
	}
	defer file.Close()
	r.readStream(path, file)
}

func (r *Reader) readStream(path string, stream io.Reader) {
	run := tail.Run{Path: path, Written: writtenAt(stream)}
	interruptible := untilDone(r.ctx, stream)
	defer interruptible.Close()
	raw, head := peek(interruptible)
	if unpack.KindOf(bytes.NewReader(head)) != unpack.Plain {
		r.readPackedStream(run, raw)
		return
	}
	text, err := tail.Text(raw)
	if err != nil {
		r.lost(path, err)
		return
	}
	text, head = peek(text)
	defer r.noteSkip(path, head, r.found)
	if format := export.Detect(head); format != nil {
		err = r.readExport(format, text, run, r.identityOf(path))
	} else {
		f := r.newFeed(r.identityOf(path), run.Written, &tail.Place{})
		err = tail.ReadText(text, run, r.Files.MaxLineBytes, f.place, f)
		f.end()
	}
	if err != nil {
		r.lost(path, err)
	}
}

// writtenAt is the latest time at which a stream can have been written. It gives vLLM's times their year.
func writtenAt(stream io.Reader) time.Time {
	if file, ok := stream.(*os.File); ok {
		if info, err := file.Stat(); err == nil && info.Mode().IsRegular() {
			return info.ModTime()
		}
	}
	return time.Now()
}
