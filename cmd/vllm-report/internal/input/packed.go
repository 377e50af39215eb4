package input

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/otelcol-vllm/otelcol-vllm/cmd/vllm-report/internal/unpack"
	"github.com/otelcol-vllm/otelcol-vllm/internal/files/tail"
)

// Packed files are unpacked into a stage and read from there, so that rotations, pairs and pods are grouped as anywhere else.

const mostNesting = 4

var errNested = errors.New("it is packed inside too many other files, and was skipped")

// survey is the files that some paths lead to.
type survey struct {
	kinds map[string]unpack.Kind
	// archives and mirrored are in the order of reading. A folder is mirrored if it has a compressed file, which may be a rotation.
	archives, mirrored []string
	byFolder           map[string][]string
}

func surveyOf(paths []string, options tail.Options) *survey {
	s := &survey{kinds: map[string]unpack.Kind{}, byFolder: map[string][]string{}}
	options.Unreadable = func(string, error) {} // the reading will say so
	tail.ReadOnce(paths, options, func(log *tail.Whole) {
		for _, path := range log.Files() {
			s.add(path)
		}
	})
	return s
}

func (s *survey) add(path string) {
	folder := filepath.Dir(path)
	kind := kindOf(path)
	s.kinds[path] = kind
	if kind == unpack.Archive {
		s.archives = append(s.archives, path)
		return
	}
	s.byFolder[folder] = append(s.byFolder[folder], path)
	if kind == unpack.Compressed && !slices.Contains(s.mirrored, folder) {
		s.mirrored = append(s.mirrored, folder)
	}
}

func kindOf(path string) unpack.Kind {
	file, err := os.Open(path)
	if err != nil {
		return unpack.Plain
	}
	defer file.Close()
	return unpack.KindOf(file)
}

// readStored reads files and folders. The budget is that of the packed file that they come from, or nil.
func (r *Reader) readStored(paths []string, options tail.Options, budget *unpack.Budget) {
	s := surveyOf(paths, options)
	if len(s.mirrored) > 0 {
		r.dropMirrorsWithoutRoom(s)
	}
	for _, path := range s.archives {
		options.Exclude = append(slices.Clip(options.Exclude), tail.Escape(path))
	}
	tail.ReadOnce(paths, options, func(log *tail.Whole) {
		files := log.Files()
		if len(files) == 0 || !slices.Contains(s.mirrored, log.ID.Dir) {
			r.readLog(log, files)
		}
	})
	for _, folder := range s.mirrored {
		r.readMirror(folder, s, budget)
	}
	for _, path := range s.archives {
		r.readArchive(path, budget)
	}
}

// dropMirrorsWithoutRoom lets the plain files be read where they are, if there is no temporary folder.
func (r *Reader) dropMirrorsWithoutRoom(s *survey) {
	probe, err := os.MkdirTemp("", stagePrefix)
	if err == nil {
		_ = os.Remove(probe) // it is empty
		return
	}
	for _, folder := range s.mirrored {
		for _, path := range s.byFolder[folder] {
			if s.kinds[path] == unpack.Compressed {
				r.lost(path, errNoStage)
			}
		}
	}
	s.mirrored = nil
}

// readStage reads all that is in a stage.
func (r *Reader) readStage(s *stage, budget *unpack.Budget) {
	options := r.options(r.lost)
	options.Include = nil
	options.Exclude = nil
	r.readStored([]string{s.folder}, options, budget)
}

// newJob returns nil if the file cannot be unpacked. The caller closes the job's file.
func (r *Reader) newJob(path string, budget *unpack.Budget) *unpack.Job {
	if len(r.stages) > mostNesting {
		r.lost(path, errNested)
		return nil
	}
	info, err := os.Stat(path)
	if err != nil {
		r.lost(path, err)
		return nil
	}
	file, err := os.Open(path)
	if err != nil {
		r.lost(path, err)
		return nil
	}
	if budget == nil {
		budget = unpack.NewBudget(info.Size())
	}
	return &unpack.Job{
		File: file, Budget: budget, Modified: info.ModTime(),
		Excludes: func(name string) bool { return r.excludes(filepath.Join(r.original(path), name)) },
		Skipped:  func(name string, err error) { r.lost(filepath.Join(r.original(path), name), err) },
	}
}

func (r *Reader) excludes(path string) bool {
	here, _ := os.Getwd() // without it a relative glob matches nothing
	return slices.ContainsFunc(r.Files.Exclude, func(glob string) bool {
		if !filepath.IsAbs(glob) {
			glob = filepath.Join(tail.Escape(here), glob)
		}
		return doublestar.PathMatchUnvalidated(glob, path)
	})
}

func (r *Reader) readArchive(path string, budget *unpack.Budget) {
	r.withStage(path, "", func(s *stage) {
		job := r.newJob(path, budget)
		if job == nil {
			return
		}
		defer job.File.Close()
		err := job.Extract(r.ctx, s.folder)
		if err != nil {
			r.lost(path, err)
		}
		if !errors.Is(err, unpack.ErrTooLarge) {
			r.readStage(s, job.Budget)
		}
	})
}

// readMirror reads a folder's compressed files together with links to its plain ones.
func (r *Reader) readMirror(folder string, found *survey, budget *unpack.Budget) {
	podAndContainer := filepath.Join(filepath.Base(filepath.Dir(folder)), filepath.Base(folder))
	r.withStage(folder, podAndContainer, func(s *stage) {
		var compressed []string
		for _, path := range found.byFolder[folder] {
			if found.kinds[path] == unpack.Compressed {
				compressed = append(compressed, path)
			} else if err := os.Symlink(path, filepath.Join(s.folder, filepath.Base(path))); err != nil {
				r.lost(path, err)
			}
		}
		if budget == nil {
			budget = unpack.NewBudget(Size(compressed))
		}
		for _, path := range compressed {
			r.decompress(path, s, budget)
		}
		r.readStage(s, budget)
	})
}

func (r *Reader) decompress(path string, s *stage, budget *unpack.Budget) {
	job := r.newJob(path, budget)
	if job == nil {
		return
	}
	defer job.File.Close()
	target := plainName(s.folder, filepath.Base(path))
	s.renamed[target] = r.original(path)
	if err := job.Decompress(r.ctx, target); err != nil {
		r.lost(path, err)
	}
}

// plainName returns a free path for a compressed file's content, under which the tailer knows its place in a log.
func plainName(folder, name string) string {
	plain := name
	if extension := filepath.Ext(name); slices.Contains([]string{".xz", ".bz2", ".zst", ".zstd", ".gz"}, strings.ToLower(extension)) {
		plain = strings.TrimSuffix(name, extension)
	}
	for _, candidate := range []string{plain, plain + ".gz"} {
		path := filepath.Join(folder, candidate)
		if _, err := os.Lstat(path); err != nil {
			return path
		}
	}
	return filepath.Join(folder, name+".unpacked")
}

// readPackedStream stores a pipe's content, since a zip is read from its end.
func (r *Reader) readPackedStream(run tail.Run, stream io.Reader) {
	r.withStage(filepath.Dir(run.Path), "", func(s *stage) {
		file, err := os.Create(filepath.Join(s.folder, filepath.Base(run.Path)))
		if err == nil {
			_, err = io.Copy(file, stream)
			err = errors.Join(err, file.Close(), os.Chtimes(file.Name(), run.Written, run.Written))
		}
		if err != nil {
			r.lost(run.Path, err)
		}
		r.readStage(s, nil)
	})
}
