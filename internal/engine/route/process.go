package route

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/otelcol-vllm/otelcol-vllm/internal/logline/envelope"
	"github.com/otelcol-vllm/otelcol-vllm/internal/logline/record"
	"github.com/otelcol-vllm/otelcol-vllm/internal/vllm/syntax"
)

// A line finds its instance by the process that its prefix names: an API server, an engine or a worker.

// deliver gives a line to one of the writer's instances, or holds it until that is known.
func (w *writer) deliver(line *envelope.Line) {
	// What may be the rest of a prompt must not choose its server.
	if w.latest().Guard.InPrompt() {
		w.latest().Line(line)
		return
	}
	name, pid := w.prefix.Of(line.Text)
	if len(w.Holds) > 0 {
		w.expireHolds(w.latest().Clock.Last)
		w.noteWriting(pid)
	}
	if line.StderrFile && w.isLate(line, pid) {
		return
	}
	switch process := syntax.Process(name); {
	case pid == 0:
		w.deliverUnprefixed(line)
	case process.IsWholeServer():
		w.deliverAPILine(line, pid)
	case process.IsEngine(), process.IsWorker():
		w.deliverChildLine(line, pid, process.IsEngine())
	case process.IsReplica():
		w.deliverReplicaLine(line, process, pid)
	default:
		w.latest().Line(line)
	}
}

// peekedInstance returns the instance that deliver will give a line to, or nil if that depends on the rest of the line.
func (w *writer) peekedInstance(line *envelope.Line) *instance {
	name, pid := w.prefix.Of(line.Text)
	if len(w.Holds) > 0 {
		return nil
	}
	p := w.Processes[pid]
	if p != nil && pid == w.instanceOf(p).PID {
		return w.instanceOf(p)
	}
	if len(w.Instances) > 1 {
		return nil
	}
	if _, m := w.router.look(line); !m.Kind.Launches() || !syntax.Process(name).IsWholeServer() {
		return w.latest()
	}
	if !w.latest().hasEnded() {
		return nil
	}
	w.assign(w.latest(), pid)
	return w.latest()
}

func (w *writer) give(in *instance, line *envelope.Line) {
	w.Latest = in.index
	in.Line(line)
}

func (w *writer) deliverUnprefixed(line *envelope.Line) {
	if job := syntax.SlurmJob(line.Text); len(job) > 0 && w.isVLLM() {
		w.deliverSlurmLine(line, string(job))
		return
	}
	if len(w.Instances) > 1 && w.router.deliverKernelLine(w, line) {
		return
	}
	if syntax.IsTritonStop(line.Text) {
		w.latest().Blocks.EndUnlogged(w.latest())
	}
	if len(w.Instances) > 1 {
		rec, m := w.router.look(line)
		pid := cmp.Or(syntax.ServerPID(rec.Text), syntax.ShellPID(line.Text))
		if p := w.Processes[pid]; p != nil {
			w.Latest = p.Instance
		} else if w.withholdsUnprefixed(line, rec, m) {
			return
		}
	}
	w.latest().Line(line)
}

func (w *writer) deliverAPILine(line *envelope.Line, pid int) {
	p := w.Processes[pid]
	if p == nil || pid != w.instanceOf(p).PID {
		w.deliverNewAPILine(line, pid)
		return
	}
	in := w.instanceOf(p)
	in.Speaker = pid
	if in.isStarting() || len(w.Holds) > 0 {
		rec, m := w.router.look(line)
		in.noteLaunch(rec, m)
		w.offerHolds(in, rec, m)
		if m.Kind == syntax.Listening {
			w.noteListening(in)
		}
	}
	w.give(in, line)
}

// noteLaunch takes the port and the model from a start's lines.
func (in *instance) noteLaunch(rec *record.Record, m *syntax.Message) {
	if !in.isStarting() {
		return
	}
	if port := syntax.Port(rec.Text, m); port != 0 {
		in.Port = port
	}
	if m.Kind == syntax.Args {
		m.Startup.ReadSettings()
		in.Model = m.Startup.Model
		in.Engines = 0
		in.Claimed = false
	}
}

// deliverNewAPILine takes a line of an API server that no instance has yet.
func (w *writer) deliverNewAPILine(line *envelope.Line, pid int) {
	rec, m := w.router.look(line)
	if m.Kind.Launches() || w.holdOf(pid, true) != nil {
		w.deliverLaunchLine(line, pid, rec, m)
		return
	}
	// Its start is not in the log. It is taken for the first instance's, until the two are seen to report in turns.
	first := w.Instances[0]
	p := w.Processes[pid]
	if p == nil || !p.API {
		p = w.remember(pid, &process{Instance: first.index, API: true})
	}
	switch {
	case m.Kind == syntax.Stats && p.Reported && first.Speaker != pid:
		w.assign(w.instanceNamed("pid-"+strconv.Itoa(pid)), pid)
	case m.Kind == syntax.Ready, first.PID == 0 && m.Kind.IsFrequent():
		w.assign(first, pid)
	case m.Kind == syntax.Stats:
		p.Reported = true
		first.Speaker = pid
	}
	w.give(w.instanceOf(w.Processes[pid]), line)
}

// deliverChildLine takes a line of an engine or a worker. No line says whose it is, so with several instances that is a guess.
func (w *writer) deliverChildLine(line *envelope.Line, pid int, isEngine bool) {
	p := w.Processes[pid]
	if p == nil && w.isOrphan(pid) {
		return
	}
	if p == nil || p.API {
		w.releaseLaunchesWithoutPort()
		p = w.remember(pid, &process{Instance: w.nearestParent(pid).index, Sure: len(w.Instances) == 1})
	}
	if isEngine && !p.Configured {
		w.placeEngine(p, line)
	}
	if len(w.Instances) > 1 && !p.Sure && !w.instanceOf(p).Claimed && w.withholds(line, pid) {
		return
	}
	if p.Sure && len(w.Holds) > 0 {
		rec, m := w.router.look(line)
		w.offerHolds(w.instanceOf(p), rec, m)
	}
	w.give(w.instanceOf(p), line)
}

// nearestParent returns the instance of the process that was started last before this one.
func (w *writer) nearestParent(pid int) *instance {
	if len(w.Instances) == 1 {
		return w.latest()
	}
	nearest := 0
	for other := range w.Processes {
		if other < pid {
			nearest = max(nearest, other)
		}
	}
	if nearest == 0 {
		return w.latest()
	}
	return w.instanceOf(w.Processes[nearest])
}

// placeEngine gives an engine to the starting instance of its model that has the fewest.
func (w *writer) placeEngine(p *process, line *envelope.Line) {
	rec, m := w.router.look(line)
	if m.Kind != syntax.EngineConfig {
		p.Configured = !w.instanceOf(p).isStarting() && len(w.Instances) == 1
		return
	}
	p.Configured = true
	if len(w.Instances) > 1 {
		m.Startup.ReadSettings()
		w.settle(w.latest().TimeOf(line, rec), (*instance).isStarting)
	}
	candidates := w.instancesWhere((*instance).takesEngine)
	sameModel := w.instancesWhere(func(in *instance) bool { return in.takesEngine() && in.Model == m.Startup.Model })
	if len(sameModel) > 0 {
		candidates = sameModel
	}
	if len(candidates) > 0 {
		p.Instance = slices.MinFunc(candidates, func(a, b *instance) int { return a.Engines - b.Engines }).index
		p.Sure = len(candidates) == 1
	}
	w.instanceOf(p).Engines++
}
