// Package input gives the engine the lines of files, folders, pipes and exports, one log after another.
package input

import (
	"bufio"
	"bytes"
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
	"github.com/otelcol-vllm/otelcol-vllm/internal/engine"
	"github.com/otelcol-vllm/otelcol-vllm/internal/files/origin"
	"github.com/otelcol-vllm/otelcol-vllm/internal/files/tail"
	"github.com/otelcol-vllm/otelcol-vllm/internal/otlp/emit"
)

// Stdin is the path that stands for standard input.
const Stdin = "-"

// Listener is told how the reading goes.
type Listener interface {
	// Progress follows each run of lines, with its size. False ends the reading.
	Progress(bytes int) bool
	// EndLog follows a log's last line, once the engine has concluded it.
	EndLog()
	// Lost says what of a file could not be read.
	Lost(path string, err error)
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
	stopped bool
}

// Read reads the logs at paths. Files are grouped and ordered as the receiver does.
func (r *Reader) Read(paths []string, stdin io.Reader) {
	r.names = newNames(paths)
	var stored []string
	for _, path := range paths {
		info, err := os.Stat(path)
		isPipe := err == nil && !info.IsDir() && !info.Mode().IsRegular()
		switch {
		case path == Stdin:
			r.readStream("stdin", r.identityOf("stdin"), stdin)
		case isPipe:
			r.readAlone(path, r.identityOf(path))
		default:
			stored = append(stored, path)
		}
	}
	tail.ReadOnce(stored, r.options(r.lost), r.readLog)
}

func (r *Reader) options(unreadable func(string, error)) tail.Options {
	options := r.Files
	options.Glance = origin.Glancer(r.Engine)
	options.MayLaunch = engine.MayLaunch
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
	for _, path := range paths {
		id, _ := tail.Identify(path)
		other, isPaired := id.Stderr()
		if !isPaired {
			other, isPaired = id.Stdout()
		}
		// A rotation's partner has the same suffix.
		partner := other.Path() + strings.TrimPrefix(filepath.Base(path), id.Base)
		if !isFile(partner) {
			partner = other.Path()
		}
		if isPaired && isFile(path) && isFile(partner) && !slices.Contains(all, partner) {
			all = append(all, partner)
		}
	}
	return all
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

func (r *Reader) identityOf(path string) emit.Identity {
	return emit.Identity{InstanceID: r.host + ":" + path, Host: r.host}
}

func (r *Reader) lost(path string, err error) {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	r.Listener.Lost(r.short(path), err)
}

func (r *Reader) readLog(log *tail.Whole) {
	if r.stopped {
		return
	}
	files := log.Files()
	if slices.ContainsFunc(files, isExport) {
		for _, path := range files {
			r.readAlone(path, r.identityOf(path))
		}
		return
	}
	f := r.newFeed(origin.Identity(log.ID, r.host), log.Modified, &log.Place)
	log.Read(f)
	f.end()
}

// isExport leaves a file that cannot be read to the tailer, which says why.
func isExport(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	_, format, _ := open(file)
	return format != nil
}

// open returns a stream's text, and its format if it is an export.
func open(stream io.Reader) (io.Reader, export.Format, error) {
	text, err := tail.Text(stream)
	if err != nil {
		return nil, nil, err
	}
	buffered := bufio.NewReaderSize(text, export.HeadBytes)
	head, _ := buffered.Peek(export.HeadBytes) // an error comes again once the head has been read
	return buffered, export.Detect(head), nil
}

func (r *Reader) readAlone(path string, identity emit.Identity) {
	file, err := os.Open(path)
	if err != nil {
		r.lost(path, err)
		return
	}
	defer file.Close()
	r.readStream(path, identity, file)
}

func (r *Reader) readStream(path string, identity emit.Identity, stream io.Reader) {
	run := tail.Run{Path: path, Written: writtenAt(stream)}
	text, format, err := open(stream)
	switch {
	case err != nil:
	case format != nil:
		err = r.readExport(format, text, run, identity)
	default:
		f := r.newFeed(identity, run.Written, &tail.Place{})
		err = tail.ReadText(text, run, r.Files.MaxLineBytes, f.place, f)
		f.end()
	}
	if errors.Is(err, io.ErrUnexpectedEOF) {
		err = fmt.Errorf("it is cut short: %w", err)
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

// readExport takes each of an export's writers for a log of its own.
func (r *Reader) readExport(format export.Format, text io.Reader, run tail.Run, file emit.Identity) error {
	var f *feed
	var writer export.Writer
	err := format.Read(text, r.Zone, func(e *export.Entry) {
		if f != nil && e.Writer != writer {
			f.end()
			f = nil
		}
		if f == nil {
			writer = e.Writer
			f = r.newFeed(identityOfWriter(file, writer), run.Written, &tail.Place{Path: run.Path})
			f.Begin(run)
		}
		f.entry(e)
	})
	if f != nil {
		f.end()
	}
	return err
}

func identityOfWriter(file emit.Identity, w export.Writer) emit.Identity {
	identity := emit.Identity{InstanceID: file.InstanceID, Namespace: capped(w.Namespace), Pod: capped(w.Pod), Container: capped(w.Container)}
	if w.Name != "" {
		identity.InstanceID += "#" + capped(w.Name)
	}
	return identity
}

// entry gives the engine each line of an export's entry.
func (f *feed) entry(e *export.Entry) {
	f.place.Line = e.Line
	f.at = e.Time
	f.bytes = len(e.Text)
	most := f.reader.Files.MaxLineBytes
	for line := range bytes.SplitSeq(bytes.TrimSuffix(e.Text, []byte("\n")), []byte("\n")) {
		f.Line(line[:min(len(line), most)], len(line) > most)
	}
	f.Pause()
}
