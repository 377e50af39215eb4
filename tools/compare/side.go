package main

import (
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/otelcol-vllm/otelcol-vllm/internal/testutil/harness"
)

var (
	//go:embed stock.yaml
	stockConfig string
	//go:embed stock-cri.yaml
	stockCRIConfig string
)

const (
	// patience only ends a run that would hang.
	patience = 10 * time.Minute
	// idleTime is how long a program is left with the empty log.
	idleTime     = 500 * time.Millisecond
	pollInterval = 50 * time.Millisecond
)

// side is one of the things that are compared.
type side struct {
	name    string
	measure func(context.Context) (cost, error)
	// floor is set for one of ours that cannot go under another side.
	floor *side
	costs []cost
}

// cost is that of one run. The memory is its peak in MiB, or zero if that is not known.
type cost struct {
	seconds, memory float64
}

func (s *side) run(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	c, err := s.measure(ctx)
	s.costs = append(s.costs, c)
	return err
}

// sides lists stock first.
func (o *options) sides(w workload, in *input) []*side {
	sides := []*side{{name: "stock, metrics", measure: o.stockReader(w, in).measure}}
	floors := []*side{floorSide("read and count lines", "lines", in.pattern, nil)}
	if in.files == 1 {
		floors = append(floors, &side{name: "floor: bare fileconsumer", measure: o.bareReader(in).measure})
	}
	for _, v := range w.variants {
		ours := &side{name: "ours, " + v.name, measure: o.ourReader(v, in).measure}
		if v.allSignals {
			ours.floor = floorSide("pdata of "+v.name, "pdata", in.pattern, v.options)
			floors = append(floors, ours.floor)
		}
		sides = append(sides, ours)
	}
	return append(sides, floors...)
}

// floorSide runs this program as a floor, which prints its own CPU time.
func floorSide(name, floor, pattern string, options harness.Map) *side {
	return &side{name: "floor: " + name, measure: func(ctx context.Context) (cost, error) {
		self, selfErr := os.Executable()
		text, textErr := json.Marshal(options)
		if err := errors.Join(selfErr, textErr); err != nil {
			return cost{}, err
		}
		cmd := exec.CommandContext(ctx, self, "-floor", floor, pattern, string(text))
		cmd.Stderr = os.Stderr
		output, err := cmd.Output()
		if err != nil {
			return cost{}, err
		}
		seconds, err := strconv.ParseFloat(strings.TrimSpace(string(output)), 64)
		return cost{seconds: seconds}, err
	}}
}

// reader is a program that follows files until it is stopped.
type reader struct {
	in    *input
	start func(pattern string) (*harness.Process, error)
	// ready is what it prints once it has started, if anything.
	ready string
	// done returns once it has read everything.
	done func(context.Context, *harness.Process) error
	// responses are the counts that it must have exported, if any.
	responses map[int]int
}

func (in *input) output() string { return filepath.Join(in.dir, "metrics.json") }

func caughtUp(ctx context.Context, p *harness.Process) error { return p.Await(ctx, harness.CaughtUp) }

func (o *options) stockReader(w workload, in *input) reader {
	configs := []string{stockConfig}
	if w.cri {
		configs = append(configs, stockCRIConfig)
	}
	start := func(pattern string) (*harness.Process, error) {
		var args []string
		for i, config := range configs {
			path := filepath.Join(in.dir, "stock-"+strconv.Itoa(i)+".yaml")
			if err := os.WriteFile(path, []byte(config), 0o600); err != nil {
				return nil, err
			}
			args = append(args, "--config", path)
		}
		if err := errors.Join(os.Setenv("COMPARE_LOGS", pattern), os.Setenv("COMPARE_OUT", in.output())); err != nil {
			return nil, err
		}
		return harness.Start(o.stock, args...)
	}
	// It cannot tell vLLM from other programs, and so counts their responses too.
	return reader{in: in, start: start, ready: harness.Ready, done: in.awaitLastLines, responses: in.allResponses}
}

func (o *options) ourReader(v variant, in *input) reader {
	start := func(pattern string) (*harness.Process, error) {
		options := harness.Map{"include": []string{pattern}}
		maps.Copy(options, v.options)
		config := harness.Config{
			Receivers: harness.Map{"vllm": harness.SendAll(options)},
			Exporters: harness.Map{"file": harness.Map{"path": in.output()}, "nop": nil},
			Pipelines: harness.Map{"metrics": harness.Pipeline("vllm", "file")},
		}
		if v.allSignals {
			config.Pipelines["traces"] = harness.Pipeline("vllm", "nop")
			config.Pipelines["logs"] = harness.Pipeline("vllm", "nop")
		}
		return config.Start(o.ours)
	}
	return reader{in: in, start: start, ready: harness.Ready, done: caughtUp, responses: in.vllmResponses}
}

func (o *options) bareReader(in *input) reader {
	start := func(path string) (*harness.Process, error) {
		return harness.Start(o.bare, path, strconv.Itoa(in.bytes))
	}
	return reader{in: in, start: start, done: caughtUp}
}

func (r reader) measure(ctx context.Context) (cost, error) {
	idle, err := r.runUntil(ctx, r.in.empty, func(ctx context.Context, p *harness.Process) error {
		defer time.Sleep(idleTime)
		return p.Await(ctx, r.ready)
	})
	if err != nil {
		return cost{}, err
	}
	busy, err := r.runUntil(ctx, r.in.pattern, r.done)
	if err != nil {
		return cost{}, err
	}
	busy.seconds -= idle.seconds
	if r.responses == nil {
		return busy, nil
	}
	return busy, checkResponses(r.in.output(), r.responses)
}

func (r reader) runUntil(ctx context.Context, pattern string, done func(context.Context, *harness.Process) error) (cost, error) {
	if err := os.WriteFile(r.in.output(), nil, 0o600); err != nil {
		return cost{}, err
	}
	process, err := r.start(pattern)
	if err != nil {
		return cost{}, err
	}
	defer process.Kill()
	if err := done(ctx, process); err != nil {
		return cost{}, err
	}
	memory := peakMemory(process.Pid())
	if err := process.Stop(ctx); err != nil {
		return cost{}, err
	}
	return cost{seconds: process.CPU().Seconds(), memory: memory}, nil
}

// peakMemory asks Linux. The figure in a child's resource usage would begin at its parent's.
func peakMemory(pid int) float64 {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid)) // other systems give no figure
	_, rest, _ := strings.Cut(string(status), "VmHWM:")
	var kibibytes float64
	_, _ = fmt.Sscan(rest, &kibibytes)
	return kibibytes / 1024
}
