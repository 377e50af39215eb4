// Package harness drives the built Collector from outside: it runs the binary,
// is the OTLP endpoint that it sends to, and lays out what arrives as plain
// values. The replay command and the end-to-end suites share it.
package harness

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"sync"
	"time"
)

// What the Collector logs when it has started, and when the receiver has first
// read every file to its end.
const (
	Ready    = "Everything is ready"
	CaughtUp = "caught up"
)

// Process is a running program whose output is kept.
type Process struct {
	program string
	cmd     *exec.Cmd
	output  output
	exited  chan struct{}
	err     error // valid once exited is closed
}

// Start runs a program. It ignores SIGINT until it sets a handler, which Interrupt relies on.
func Start(program string, args ...string) (*Process, error) {
	shell := append([]string{"-c", `trap "" INT; exec "$0" "$@"`, program}, args...)
	p := &Process{program: program, cmd: exec.Command("sh", shell...), exited: make(chan struct{})}
	p.output.grown = make(chan struct{})
	p.cmd.Stdout, p.cmd.Stderr = &p.output, &p.output
	if err := p.cmd.Start(); err != nil {
		return nil, err
	}
	go func() {
		p.err = p.cmd.Wait()
		close(p.exited)
	}()
	return p, nil
}

// Pid is the process id.
func (p *Process) Pid() int { return p.cmd.Process.Pid }

// Output is all that the process has printed so far.
func (p *Process) Output() string {
	text, _ := p.output.read()
	return text
}

// Exited is closed when the process has ended.
func (p *Process) Exited() <-chan struct{} { return p.exited }

// Await blocks until the process has printed one of the texts.
func (p *Process) Await(ctx context.Context, texts ...string) error {
	for exited := false; ; {
		printed, grown := p.output.read()
		for _, text := range texts {
			if strings.Contains(printed, text) {
				return nil
			}
		}
		if exited {
			return p.failure(fmt.Errorf("ended (%s) before it printed %q", p.cmd.ProcessState, texts[0]))
		}
		select {
		case <-grown:
		case <-p.exited:
			exited = true
		case <-ctx.Done():
			return p.failure(fmt.Errorf("has not printed %q: %w", texts[0], ctx.Err()))
		}
	}
}

// Interrupt sends SIGINT until the process ends, and does not wait. The Collector treats it as it does SIGTERM,
// but sets its handler for both only after it has logged Ready, so that one SIGTERM can kill it.
func (p *Process) Interrupt() {
	go func() {
		for p.cmd.Process.Signal(os.Interrupt) == nil {
			time.Sleep(20 * time.Millisecond)
		}
	}()
}

// Wait blocks until the process has ended, and fails unless it ended well.
// It kills a process that outlasts ctx.
func (p *Process) Wait(ctx context.Context) error {
	select {
	case <-p.exited:
		if p.err != nil {
			return p.failure(p.err)
		}
		return nil
	case <-ctx.Done():
		p.Kill()
		return p.failure(errors.New("did not stop in time"))
	}
}

// Stop asks the process to shut down, and waits for it.
func (p *Process) Stop(ctx context.Context) error {
	p.Interrupt()
	return p.Wait(ctx)
}

// Kill sends SIGKILL, unless the process has ended, and waits.
func (p *Process) Kill() {
	_ = p.cmd.Process.Kill() // fails only if it has ended
	<-p.exited
}

// CPU is the user and system time of a process that has ended.
func (p *Process) CPU() time.Duration {
	<-p.exited
	return p.cmd.ProcessState.UserTime() + p.cmd.ProcessState.SystemTime()
}

func (p *Process) failure(err error) error {
	const tail = 2000
	printed := p.Output()
	return fmt.Errorf("%s: %w\n%s", p.program, err, printed[max(0, len(printed)-tail):])
}

// output collects what a process prints and wakes those who wait for more.
type output struct {
	mu    sync.Mutex
	text  bytes.Buffer
	grown chan struct{}
}

func (o *output) Write(b []byte) (int, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	close(o.grown)
	o.grown = make(chan struct{})
	return o.text.Write(b)
}

func (o *output) read() (text string, grown <-chan struct{}) {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.text.String(), o.grown
}
