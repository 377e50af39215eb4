package tracker

import (
	"fmt"

	"github.com/cespare/xxhash/v2"

	"github.com/otelcol-vllm/otelcol-vllm/internal/text/scan"
	"github.com/otelcol-vllm/otelcol-vllm/internal/vllm/syntax"
)

// Group is a server's place among the nodes that run one model together. It is zero on a single node.
// It outlasts a run, until the next one's first lines say otherwise.
type Group struct {
	// ID is equal on all the nodes. It is a hash, so that no address leaves the node.
	ID string `json:",omitzero"`
	// Head is the host that a follower joins. It is empty on the first node.
	Head string `json:",omitzero"`
}

// FailureRole is the value of `vllm.failure.role`.
type FailureRole string

// The roles of a death.
const (
	AtFault FailureRole = "origin"
	Witness FailureRole = "witness"
)

// mostRanks bounds the workers whose ranks a run remembers.
const mostRanks = 256

// meet puts the server into the group that meets at an address, or into none.
func (g *Group) meet(s *Server, at syntax.Meeting, follows bool) {
	*g = Group{}
	if at.Host == "" {
		return
	}
	place := at.Host
	if at.Host == syntax.Loopback {
		place = "loopback of " + s.Host.Machine()
	}
	g.ID = fmt.Sprintf("%016x", xxhash.Sum64String(fmt.Sprintln(s.Host.Scope(), place, at.Port)))
	if follows {
		g.Head = at.Host
	}
}

// noteGroup applies a version or args line.
func (g *Group) noteGroup(s *Server, kind syntax.Kind, line *syntax.Startup) {
	switch {
	case line.Head.Host != "":
		g.meet(s, line.Head, true)
	case kind != syntax.Args || s.Run.Saw.Args:
	case s.Run.Topology.Supervised && line.Config.Layout.Meeting().Host == syntax.Loopback: // all its ranks are in this log
		*g = Group{}
	default:
		g.meet(s, line.Config.Layout.Meeting(), line.Config.Layout.Follows())
	}
}

// observeRanks reads what a start's workers say about their places.
func (g *Group) observeRanks(s *Server, t *Text, o *Origin) {
	if s.Status != Starting || !t.Alone {
		return
	}
	topology := &s.Run.Topology
	topology.SpansNodes = topology.SpansNodes || syntax.LeadsRemoteWorkers(t.Text)
	line, ok := syntax.ParseRank(t.Text)
	if !ok || line.WorldSize < 2 {
		return
	}
	if o.PID != 0 && len(topology.Ranks) < mostRanks {
		rank := scan.Some(line.Rank)
		if earlier, seen := topology.Ranks[o.PID]; seen && earlier != rank { // Ray brings the lines of several nodes
			rank = scan.Opt[int]{}
		}
		put(&topology.Ranks, o.PID, rank)
	}
	// No argument names the address under Ray, and an engine that spans nodes meets its workers at another than its API server.
	isNews := topology.SpansNodes || (line.IsRemote && g.ID == "")
	if isNews && line.Meeting.Host != "" {
		g.meet(s, line.Meeting, g.Head != "")
	}
}

// blame says whose death it is.
func (g *Group) blame(s *Server, f *Failure) {
	f.Role = AtFault
	// With its start in the log and no group, the peer that went is on this node too.
	mayHavePeers := g.ID != "" || s.Run.Began.IsZero() || s.Run.Partial
	if mayHavePeers && s.cfg.Rules.IsWitness(f.Name) {
		f.Role = Witness
	}
	process := f.process
	if f.Cause != nil && f.Cause.Process != (Process{}) {
		process = f.Cause.Process
	}
	name := syntax.Process(process.Name)
	if !name.IsOwnName() {
		return
	}
	f.ProcessName = process.Name
	f.Rank = s.Run.Topology.Ranks[process.PID]
	if !f.Rank.Known {
		pipeline, tensor := s.Run.numberFact("pipeline_parallel_size"), s.Run.numberFact("tensor_parallel_size")
		f.Rank = scan.Maybe(name.WorkerRank(int(pipeline), int(tensor)))
	}
}
