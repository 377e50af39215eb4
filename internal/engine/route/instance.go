package route

import (
	"maps"
	"slices"
	"strconv"
	"time"

	"github.com/otelcol-vllm/otelcol-vllm/internal/engine/stream"
	"github.com/otelcol-vllm/otelcol-vllm/internal/identity"
	"github.com/otelcol-vllm/otelcol-vllm/internal/logline/record"
	"github.com/otelcol-vllm/otelcol-vllm/internal/vllm/tracker"
)

// A script can start several servers into one file. A new API server on another port, while the earlier run
// has not ended, is another server. The same port, or a start after an end, is a restart.

// mostProcesses bounds the pids that are remembered for a writer.
const mostProcesses = 4096

// instances are a writer's servers.
type instances struct {
	// Instances has at least one, and Latest is the index of the one that had the latest line.
	Instances []*instance
	Latest    int              `json:",omitzero"`
	Processes map[int]*process `json:",omitzero"`
	// Replaced holds the processes of runs that a later launch has taken the place of.
	Replaced []int   `json:",omitzero"`
	Holds    []*hold `json:",omitzero"`
	prefix   record.Prefix
}

// instance is a stream, and what tells its lines from those of the others.
type instance struct {
	stream.Stream
	// Suffix ends its id. It is empty for a writer's first.
	Suffix string `json:",omitzero"`
	// Port and Model are its API server's, and PID is that process. Each is zero until the log shows it.
	Port  int    `json:",omitzero"`
	Model string `json:",omitzero"`
	PID   int    `json:",omitzero"`
	// Speaker is the API server that was heard from last.
	Speaker int `json:",omitzero"`
	// Engines counts the engines that have been given to its run.
	Engines int `json:",omitzero"`
	// Claimed is set once its run has reported an end, and been given the lines that were held for one.
	Claimed bool               `json:",omitzero"`
	Job     identity.LoggedJob `json:",omitzero"`
	// Requeued is set if Slurm has said that the next run is the same job's.
	Requeued bool `json:",omitzero"`

	index int
}

// process is a pid of vLLM's.
type process struct {
	// Instance is an index.
	Instance int  `json:",omitzero"`
	API      bool `json:",omitzero"`
	// Reported is set once an API server whose start was not seen has printed a stats line.
	Reported bool `json:",omitzero"`
	// Configured is set once an engine has printed its configuration.
	Configured bool `json:",omitzero"`
	// Sure is set if an engine or a worker can be no other instance's.
	Sure bool `json:",omitzero"`
}

func (w *writer) latest() *instance { return w.Instances[w.Latest] }

func (w *writer) instanceOf(p *process) *instance { return w.Instances[p.Instance] }

func (in *instance) hasEnded() bool { return !in.IsServer() || in.Server.HasEnded() }

func (in *instance) isStarting() bool { return in.Server.Status == tracker.Starting }

func (in *instance) takesEngine() bool { return in.isStarting() && !in.hasEnded() }

// settle lets time pass for some servers. Whether a run has ended can hang on the time since its last line.
func (w *writer) settle(now time.Time, which func(*instance) bool) {
	for _, in := range w.Instances {
		if in.IsServer() && which(in) {
			in.Blocks.Expire(now, in)
			in.Server.Settle(now)
		}
	}
}

// isLaunching reports whether its API server is starting, which includes the lines of a logo before the version.
func (in *instance) isLaunching() bool {
	if in.PID == 0 {
		return false
	}
	return in.Server.Status == "" || in.isStarting()
}

func (w *writer) addInstance(suffix string) *instance {
	in := &instance{Suffix: suffix}
	w.Latest = len(w.Instances)
	w.Instances = append(w.Instances, in)
	w.attach(w.Latest, in)
	return in
}

func (w *writer) attach(index int, in *instance) {
	in.index = index
	in.Attach(w.router.log, w.identityOf(in))
	w.router.streams++
}

// instanceNamed returns the instance with a suffix, which it adds if need be. With no room for it, that is the first.
func (w *writer) instanceNamed(suffix string) *instance {
	if i := slices.IndexFunc(w.Instances, func(in *instance) bool { return in.Suffix == suffix }); i >= 0 {
		return w.Instances[i]
	}
	if !w.isVLLM() || !w.router.makeRoom() {
		return w.Instances[0]
	}
	return w.addInstance(suffix)
}

func (w *writer) remember(pid int, p *process) *process {
	if w.Processes == nil || len(w.Processes) >= mostProcesses {
		w.Processes = map[int]*process{}
	}
	w.Processes[pid] = p
	return p
}

// assign makes a process an instance's API server, and forgets the processes of its earlier run.
func (w *writer) assign(in *instance, pid int) {
	maps.DeleteFunc(w.Processes, func(_ int, p *process) bool { return p.Instance == in.index })
	w.remember(pid, &process{Instance: in.index, API: true})
	in.PID = pid
	in.Speaker = pid
	in.Engines = 0
	in.Claimed = false
}

// instanceOn returns the instance whose run a launch on this port is. The port is 0 if the log does not give it.
func (w *writer) instanceOn(port int) *instance {
	first := w.Instances[0]
	if port == 0 {
		return first
	}
	if i := slices.IndexFunc(w.Instances, func(in *instance) bool { return in.Port == port }); i >= 0 {
		return w.Instances[i]
	}
	portNeverSeen := first.Port == 0 && !first.isLaunching()
	allEnded := !slices.ContainsFunc(w.Instances, func(in *instance) bool { return !in.hasEnded() })
	if portNeverSeen || allEnded {
		return first
	}
	return w.instanceNamed(strconv.Itoa(port))
}

func (w *writer) instancesWhere(fits func(*instance) bool) (found []*instance) {
	for _, in := range w.Instances {
		if fits(in) {
			found = append(found, in)
		}
	}
	return found
}
