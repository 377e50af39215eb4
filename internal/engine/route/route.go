// Package route gives each line of a log to its server, in two steps. The line's wrapper names a writer, such as a unit
// or a container. A writer is one server, unless its processes show it to be several.
package route

import (
	"slices"
	"time"

	"github.com/otelcol-vllm/otelcol-vllm/internal/engine/stream"
	"github.com/otelcol-vllm/otelcol-vllm/internal/identity"
	"github.com/otelcol-vllm/otelcol-vllm/internal/limit"
	"github.com/otelcol-vllm/otelcol-vllm/internal/logline/envelope"
	"github.com/otelcol-vllm/otelcol-vllm/internal/logline/record"
	"github.com/otelcol-vllm/otelcol-vllm/internal/vllm/syntax"
	"github.com/otelcol-vllm/otelcol-vllm/internal/vllm/trust"
)

// Router holds a log's writers.
type Router struct {
	// Writers are in the order in which they appeared.
	Writers []*writer
	// LastNamed is the latest vLLM server that a wrapper named.
	LastNamed string `json:",omitzero"`
	// StartedUnits holds the names under which the latest units that systemd started would write.
	StartedUnits []string `json:",omitzero"`

	log      *stream.Log
	host     identity.Identity
	byWriter map[string]*writer
	// current had the latest line.
	current *writer
	streams int
	// idTaken holds the wrapper's names whose id a server has.
	idTaken map[string]bool
	// key is scratch space for a writer's name.
	key []byte
}

// writer is all that a wrapper gives one name.
type writer struct {
	// Name and Member are the two parts of the name.
	Name, Member string `json:",omitzero"`
	// KeepsID is set for the first of a server's members, whose id is the one that it would have with no others.
	KeepsID bool `json:",omitzero"`
	// Unsplit is set for a stream that was stored before members were told apart.
	Unsplit bool `json:",omitzero"`
	// Ignored is set if the writer is only a part of a server that another file shows.
	Ignored bool   `json:",omitzero"`
	Labels  labels `json:",omitzero"`
	// Replica is the pid of the Ray Serve replica in which vLLM runs.
	Replica int `json:",omitzero"`
	instances

	router *Router
}

// labels say where a writer runs.
type labels struct {
	Unit, Container, ContainerID, Image, Tag string `json:",omitzero"`
}

// Attach makes a router ready for lines. It may be new, or hold saved state.
func (r *Router) Attach(log *stream.Log, host identity.Identity) {
	r.log = log
	r.host = host
	r.byWriter = map[string]*writer{}
	r.idTaken = map[string]bool{}
	for _, w := range r.Writers {
		w.router = r
		r.byWriter[w.fullName()] = w
		for i, in := range w.Instances {
			w.attach(i, in)
		}
		if w.isVLLM() && w.hasServersID() {
			r.idTaken[w.Name] = true
		}
	}
	if r.byWriter[r.LastNamed] == nil {
		r.LastNamed = ""
	}
}

// SetIdentity changes the resource of the telemetry that follows.
func (r *Router) SetIdentity(host identity.Identity) {
	r.host = host
	for _, w := range r.Writers {
		w.identify()
	}
}

// Streams yields all of the log's, vLLM's or not.
func (r *Router) Streams(yield func(*stream.Stream) bool) {
	for _, w := range r.Writers {
		for _, in := range w.Instances {
			if !yield(&in.Stream) {
				return
			}
		}
	}
}

// ExpireHolds lets time pass for the lines that wait for their server.
func (r *Router) ExpireHolds(now time.Time) {
	for _, w := range r.Writers {
		if len(w.Holds) > 0 {
			w.expireHolds(w.latest().Clock.At(now))
		}
	}
}

// ReleaseHolds gives those lines to their likeliest servers.
func (r *Router) ReleaseHolds() {
	for _, w := range r.Writers {
		w.releaseHolds()
	}
}

// ForgetProcesses is for a new container, which numbers its processes anew.
func (r *Router) ForgetProcesses() {
	for _, w := range r.Writers {
		clear(w.Processes)
	}
}

func (r *Router) look(line *envelope.Line) (*record.Record, *syntax.Message) {
	return r.log.Shared.Look(line)
}

func (w *writer) fullName() string {
	if w.Member == "" {
		return w.Name
	}
	return w.Name + " " + w.Member
}

// isVLLM reports whether the writer has printed something that only vLLM prints.
func (w *writer) isVLLM() bool { return w.Instances[0].IsServer() }

func isNamed(line *envelope.Line) bool { return len(line.Server) > 0 || len(line.Member) > 0 }

// Deliver gives a line to its server, or holds it until that is known.
func (r *Router) Deliver(line *envelope.Line) {
	if line.Manager {
		r.deliverManagerLine(line)
		return
	}
	if r.LastNamed != "" && !isNamed(line) && r.deliverComposeLine(line) {
		return
	}
	w := r.writerOf(line)
	if w == nil || w.Ignored {
		return
	}
	wasVLLM := w.isVLLM()
	if !wasVLLM {
		if r.deliverKernelLine(w, line) {
			return
		}
		w = r.introduce(w, line)
	}
	if line.Labels != nil {
		w.label(line.Labels)
	}
	named := isNamed(line)
	w.deliver(line)
	if !w.isVLLM() {
		return
	}
	if !wasVLLM && w.hasServersID() {
		r.idTaken[w.Name] = true
	}
	if named {
		r.LastNamed = w.fullName()
	}
}

// writerOf returns a line's writer, or nil if there is no room for another.
func (r *Router) writerOf(line *envelope.Line) *writer {
	if w := r.current; w != nil && w.Name == string(line.Server) && w.Member == string(line.Member) {
		if w.isVLLM() || r.LastNamed == "" {
			return w
		}
	}
	r.current = r.findWriter(line)
	if r.current != nil {
		return r.current
	}
	w := &writer{router: r, Name: line.Server.Copy(limit.NameBytes), Member: line.Member.Copy(limit.NameBytes)}
	r.current = r.byWriter[w.fullName()] // the name may have been cut
	if r.current == nil && r.makeRoom() {
		w.Labels.Unit = r.unitOf(w.Name)
		w.addInstance("")
		r.addWriter(w)
		r.current = w
	}
	return r.current
}

// findWriter gives a line that has lost its wrapper to the latest named server, unless the file has a server of its own.
func (r *Router) findWriter(line *envelope.Line) *writer {
	if !isNamed(line) {
		if own := r.byWriter[""]; own != nil && own.isVLLM() {
			return own
		}
		return r.byWriter[r.LastNamed]
	}
	r.key = append(r.key[:0], line.Server.Head(limit.NameBytes)...)
	if len(line.Member) > 0 {
		r.key = append(r.key, ' ')
		r.key = append(r.key, line.Member.Head(limit.NameBytes)...)
	}
	return r.byWriter[string(r.key)]
}

func (r *Router) addWriter(w *writer) {
	r.Writers = append(r.Writers, w)
	r.byWriter[w.fullName()] = w
}

// makeRoom reports whether there can be another stream. At the limit it forgets the oldest writer that is not vLLM.
func (r *Router) makeRoom() bool {
	if r.streams < limit.MaxServersInFile {
		return true
	}
	i := slices.IndexFunc(r.Writers, func(w *writer) bool { return w.Instances[0].IsUnknown() })
	if i < 0 {
		r.log.Shared.Emit.Skipped(limit.Servers)
		return false
	}
	r.forget(r.Writers[i])
	return true
}

// forget removes a writer, and writes nothing.
func (r *Router) forget(w *writer) {
	delete(r.byWriter, w.fullName())
	r.Writers = remove(r.Writers, w)
	for _, in := range w.Instances {
		if in.IsServer() {
			r.log.Shared.Servers.Add(-1)
		}
		r.streams--
	}
}

func remove[T comparable](list []T, item T) []T {
	i := slices.Index(list, item)
	return slices.Delete(list, i, i+1)
}

// introduce comes before each line of a writer that is not yet known to be vLLM. It returns the writer that takes the line.
func (r *Router) introduce(w *writer, line *envelope.Line) *writer {
	w.Ignored = syntax.IsRayWorkerFile(line.Text)
	if w.Member == "" {
		return w
	}
	if old := r.byWriter[w.Name]; old != nil && old.Unsplit && trust.ProvesVLLM(r.look(line)) {
		return r.split(old, w, line)
	}
	if free := !r.idTaken[w.Name]; free != w.KeepsID {
		w.KeepsID = free
		w.identify()
	}
	return w
}

// Peek is Deliver for a line that may still grow.
func (r *Router) Peek(line *envelope.Line) {
	if line.Manager {
		return
	}
	w := r.writerOf(line)
	if w == nil || w.Ignored {
		return
	}
	// A member's first line decides its id, which must not be guessed from a part of the line.
	if w.Member != "" && !w.isVLLM() {
		return
	}
	if in := w.peekedInstance(line); in != nil {
		in.Peek(line)
	}
}
