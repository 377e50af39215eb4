package route

import (
	"slices"
	"strings"

	"github.com/otelcol-vllm/otelcol-vllm/internal/identity"
	"github.com/otelcol-vllm/otelcol-vllm/internal/limit"
	"github.com/otelcol-vllm/otelcol-vllm/internal/logline/envelope"
	"github.com/otelcol-vllm/otelcol-vllm/internal/text/scan"
	"github.com/otelcol-vllm/otelcol-vllm/internal/vllm/syntax"
)

// The lines of the kernel, systemd, Compose, Slurm and Ray are about servers, and are given to those that they are about.

// mostStartedUnits covers the units that start while vLLM is still importing.
const mostStartedUnits = 64

func (r *Router) deliverManagerLine(line *envelope.Line) {
	unit := line.Labels.Unit
	if len(unit) == 0 {
		return
	}
	// In text, the only tie between a unit and its lines is the tag.
	byTag := line.Server.Contains(" ")
	starts := string(line.Text) == envelope.ManagerStarted
	if byTag && starts {
		r.noteStartedUnit(line.Server)
	}
	for _, w := range r.Writers {
		if !w.isVLLM() || !w.isSubjectOf(line, byTag) {
			continue
		}
		w.label(line.Labels)
		if !starts {
			w.giveToAll(line)
		}
	}
}

// giveToAll gives a host's line about the whole writer to each of its servers.
func (w *writer) giveToAll(line *envelope.Line) {
	w.releaseHolds()
	for _, in := range w.Instances {
		in.Blocks.Flush(in) // or the line could pass for the end of an exception's text
		in.Line(line)
	}
}

func (w *writer) isSubjectOf(line *envelope.Line, byTag bool) bool {
	if byTag { // several servers with one tag may be of different units
		return w.Name == string(line.Server) && len(w.Instances) == 1
	}
	// A user's manager speaks only for that user's units.
	if string(line.Server) != envelope.ManagerUnit && w.Name != string(line.Server) {
		return false
	}
	unit := string(line.Labels.Unit)
	return w.Labels.Unit == unit || w.fullName() == unit
}

func (r *Router) noteStartedUnit(server scan.Text) {
	name := server.Copy(limit.NameBytes)
	if slices.Contains(r.StartedUnits, name) {
		r.StartedUnits = remove(r.StartedUnits, name)
	}
	if len(r.StartedUnits) == mostStartedUnits {
		r.StartedUnits = slices.Delete(r.StartedUnits, 0, 1)
	}
	r.StartedUnits = append(r.StartedUnits, name)
}

// unitOf returns the unit that systemd has just started for a host and tag, if any.
func (r *Router) unitOf(server string) string {
	if !slices.Contains(r.StartedUnits, server) {
		return ""
	}
	_, tag, _ := strings.Cut(server, " ")
	return tag + ".service"
}

// deliverSlurmLine gives a job's id to all of its servers. A cancellation is for them all too, and any other line for one.
func (w *writer) deliverSlurmLine(line *envelope.Line, job string) {
	writers := []*writer{w}
	if !isNamed(line) { // srun labels a task's lines, and not the job's
		writers = w.router.Writers
	}
	cancels := syntax.IsSlurmCancel(line.Text)
	for _, each := range writers {
		if !each.isVLLM() {
			continue
		}
		each.releaseHolds()
		for _, in := range each.Instances {
			in.Job = identity.LoggedJob{ID: job, Run: in.Server.Run.Began}
			in.Requeued = syntax.IsSlurmRequeue(line.Text)
			in.Server.Host = each.identityOf(in)
			if cancels {
				in.Blocks.EndUnlogged(in)
				in.Line(new(line.Clone()))
			}
		}
	}
	if cancels {
		return
	}
	// A kill is the end of a server that is known to have died, if there is one.
	if i := slices.IndexFunc(w.Instances, (*instance).hasEnded); i >= 0 && !w.latest().hasEnded() {
		w.Latest = i
	}
	w.latest().Line(line)
}

// deliverReplicaLine keeps the exit of another Ray Serve replica from stopping the server.
func (w *writer) deliverReplicaLine(line *envelope.Line, process syntax.Process, pid int) {
	if pid != w.Replica && syntax.MayBeginOrEndReplica(line.Text) {
		rec, m := w.router.look(line)
		mayBeVLLM := w.Replica == 0 && process.NamesLLM()
		if m.Kind == syntax.EngineConfig {
			w.Replica = pid
		} else if syntax.IsReplicaExit(rec.Text) && !mayBeVLLM {
			return
		}
	}
	w.latest().Line(line)
}

// deliverKernelLine gives a kill or a GPU's fault to the server that has the process, or to the only one that lives.
// It reports whether the line is one.
func (r *Router) deliverKernelLine(from *writer, line *envelope.Line) bool {
	host, isKernel := strings.CutSuffix(from.Name, "kernel")
	if !isKernel && !from.isVLLM() {
		return false
	}
	end, ok := syntax.KernelEnd(line.Text)
	if !ok {
		return false
	}
	var owners, alive []*instance
	for _, w := range r.Writers {
		sharesHost := w == from || (isKernel && strings.HasPrefix(w.Name, host))
		if !w.isVLLM() || !sharesHost {
			continue
		}
		if p := w.Processes[end.PID]; p != nil {
			owners = append(owners, w.instanceOf(p))
		}
		alive = append(alive, w.instancesWhere(func(in *instance) bool { return in.Server.Alive() })...)
	}
	if len(owners) == 0 {
		owners = alive
	}
	if len(owners) == 1 {
		owners[0].Blocks.EndUnlogged(owners[0])
		owners[0].Line(line)
	}
	return true
}

// deliverComposeLine gives `vllm-1 exited with code 137` to that container's server, and reports whether the line is one.
func (r *Router) deliverComposeLine(line *envelope.Line) bool {
	name, rest := line.Text.Head(limit.TextBytes).CutWord()
	w := r.byWriter[string(name)]
	if w == nil || !w.isVLLM() || !rest.HasPrefix("exited with code ") {
		return false
	}
	w.giveToAll(&envelope.Line{Text: append(scan.Text(syntax.ComposePrefix), rest...), Position: line.Position})
	return true
}
