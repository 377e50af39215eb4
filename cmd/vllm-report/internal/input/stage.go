package input

import (
	"errors"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
)

const stagePrefix = "vllm-report-"

var errNoStage = errors.New("there is no temporary folder to unpack it in: set TMPDIR")

// stage is a temporary folder that stands for an archive, or for another folder.
type stage struct {
	folder, original string
	// renamed has the original paths of the files whose names differ here.
	renamed map[string]string
}

// withStage makes a stage whose path ends in tail, and removes it after use. A log can hold prompts, so only its owner can enter it.
func (r *Reader) withStage(path, tail string, use func(*stage)) {
	if r.isStopped() {
		return
	}
	// A reader that leaves, such as head, must not end the process before the stage is gone.
	brokenPipe := make(chan os.Signal, 1)
	signal.Notify(brokenPipe, syscall.SIGPIPE)
	defer signal.Stop(brokenPipe)

	root, err := os.MkdirTemp("", stagePrefix)
	if err == nil {
		defer os.RemoveAll(root)
		root, err = filepath.Abs(filepath.Join(root, tail))
	}
	if err == nil {
		err = os.MkdirAll(root, 0o700)
	}
	if err != nil {
		r.lost(path, errNoStage)
		return
	}
	s := &stage{folder: root, original: r.original(path), renamed: map[string]string{}}
	r.stages = append(r.stages, s)
	use(s)
	r.stages = r.stages[:len(r.stages)-1]
}

// original returns the path that one in a stage stands for. A member of an archive has the archive for its folder.
func (r *Reader) original(path string) string {
	for _, s := range slices.Backward(r.stages) {
		if original, found := s.renamed[path]; found {
			return original
		}
	}
	return r.unstaged(path)
}

// unstaged is original for the path of a log, which has no ending for a compression.
func (r *Reader) unstaged(path string) string {
	for _, s := range r.stages {
		if isBelow(path, s.folder) {
			return filepath.Join(s.original, strings.TrimPrefix(path, s.folder))
		}
	}
	return path
}
