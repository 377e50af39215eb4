package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/otelcol-vllm/otelcol-vllm/cmd/vllm-report/internal/input"
	"github.com/otelcol-vllm/otelcol-vllm/cmd/vllm-report/internal/render"
)

// followingNote comes once all that was there has been read.
const followingNote = "following; Ctrl-C prints the report"

// screen is what --follow shows while it reads.
type screen struct {
	job    *job
	ticker *render.Ticker
	// terminal shows the status line. It is nil if there is none.
	terminal  io.Writer
	status    string
	following bool
	// warned counts the warnings that have been shown.
	warned int
	err    error
}

// followLogs shows the news until ctx or the last pipe ends.
func (j *job) followLogs(ctx context.Context) error {
	// A report for a program must not have the news in it.
	out := j.std.out
	if j.out.path == "" && j.format != formatText {
		out = j.std.err
	}
	o := render.Options{All: j.all, Colour: wantsColour(j.colour, isTerminal(out))}
	s := &screen{job: j, ticker: render.NewTicker(out, j.notice(), o), terminal: j.progress.out}
	j.progress.out = nil // the status line takes the place of the bar
	for _, path := range j.paths {
		if _, err := os.Stat(path); err != nil && path != input.Stdin {
			complain(j.std.err, path+" is not there yet, and will be read when it is")
		}
	}
	err := j.reader.Follow(ctx, j.paths, j.std.in, j.receiver, s.update)
	s.showStatus("")
	s.tell()
	if out == j.std.out && j.out.path == "" {
		s.err = errors.Join(s.err, s.ticker.End())
	}
	return errors.Join(err, s.err)
}

// update follows each look at the logs. False ends the reading.
func (s *screen) update(caughtUp bool) bool {
	if !caughtUp {
		s.showStatus("reading what is there")
		return true
	}
	s.tell()
	if !s.following {
		s.following = true
		s.showStatus("")
		complain(s.job.std.err, followingNote)
	}
	s.showStatus(render.Status(s.job.live.Standings()))
	return s.err == nil
}

func (s *screen) tell() {
	news := s.job.live.Take(!s.following)
	warnings := s.job.warnings.list()[s.warned:]
	if len(news)+len(warnings) == 0 {
		return
	}
	s.showStatus("")
	s.err = errors.Join(s.err, s.ticker.Write(news, len(s.job.live.Standings())))
	for _, warning := range warnings {
		complain(s.job.std.err, warning)
	}
	s.warned += len(warnings)
}

func (s *screen) showStatus(status string) {
	// Without wrapping, a line that is too long for the terminal can still be erased.
	const noWrap, wrap = "\x1b[?7l", "\x1b[?7h"
	if s.terminal != nil && status != s.status {
		fmt.Fprint(s.terminal, eraseLine+noWrap+status+wrap)
		s.status = status
	}
}
