package syntax

import (
	"cmp"
	"net"
	"net/netip"
	"strconv"
	"strings"

	"github.com/otelcol-vllm/otelcol-vllm/internal/limit"
	"github.com/otelcol-vllm/otelcol-vllm/internal/text/pyrepr"
	"github.com/otelcol-vllm/otelcol-vllm/internal/text/scan"
)

// Loopback is the host of a meeting that no other machine can reach.
const Loopback = "localhost"

// Meeting is the address at which the nodes of one server meet. Every node spells it alike.
type Meeting struct {
	// Host is an IP address or a name's first label.
	Host string `json:",omitzero"`
	// Port is zero for vLLM's defaults, of which a node may print either.
	Port int `json:",omitzero"`
}

func meetingAt(host string, port int) Meeting {
	const masterPort, rpcPort = 29501, 29550
	if port == masterPort || port == rpcPort {
		port = 0
	}
	host = strings.ToLower(strings.Trim(host, "[]"))
	ip, err := netip.ParseAddr(host)
	switch {
	case host == "", ip.IsLoopback():
		host = Loopback
	case err != nil:
		host, _, _ = strings.Cut(host, ".")
	}
	return Meeting{Host: host, Port: port}
}

// parseMeeting reads tcp://10.0.4.1:29501, with or without the scheme. It is zero for anything else.
func parseMeeting(t scan.Text) Meeting {
	t.Skip("tcp://")
	address := strings.TrimSuffix(t.Word().Copy(limit.NameBytes), ".")
	host, digits, _ := net.SplitHostPort(address) // without a port, the next line fails
	port, err := strconv.Atoi(digits)
	if err != nil {
		return Meeting{}
	}
	return meetingAt(host, port)
}

// Layout is what the arguments say about a server's nodes.
type Layout struct {
	masterAddress, rpcAddress string
	nodes, nodeRank           int
	masterPort, rpcPort       int
	engines                   int
	localEngines, engineRank  scan.Opt[int]
}

func (l *Layout) read(key string, value scan.Text) {
	digits := value
	n, isNumber := digits.Int()
	switch key {
	case "master_addr":
		l.masterAddress = pyrepr.Unquote(value, limit.NameBytes)
	case "data_parallel_address":
		l.rpcAddress = pyrepr.Unquote(value, limit.NameBytes)
	case "nnodes":
		l.nodes = n
	case "node_rank":
		l.nodeRank = n
	case "master_port":
		l.masterPort = n
	case "data_parallel_rpc_port":
		l.rpcPort = n
	case "data_parallel_size":
		l.engines = n
	case "data_parallel_size_local":
		l.localEngines = scan.Maybe(n, isNumber)
	case "data_parallel_rank", "data_parallel_start_rank":
		l.engineRank = scan.Maybe(n, isNumber && (n > 0 || key == "data_parallel_rank"))
	}
}

// Meeting is zero for a server on one node.
func (l *Layout) Meeting() Meeting {
	hasRemoteEngines := l.engineRank.Known || (l.localEngines.Known && l.localEngines.Value < l.engines)
	switch {
	case l.nodes > max(1, l.engines): // an engine spans nodes
		return meetingAt(l.masterAddress, l.masterPort)
	case l.nodes > 1:
		return meetingAt(cmp.Or(l.rpcAddress, l.masterAddress), l.rpcPort)
	case l.engines > 1 && hasRemoteEngines:
		return meetingAt(l.rpcAddress, l.rpcPort)
	}
	return Meeting{}
}

// Follows reports whether the node is not the server's first.
func (l *Layout) Follows() bool { return l.nodeRank > 0 || l.engineRank.Value > 0 }

// RankLine is a worker's line about its place among all of a server's.
type RankLine struct {
	Rank, WorldSize int
	// Meeting is given only before the worker joins. IsRemote is set if lower ranks run on another node.
	Meeting  Meeting
	IsRemote bool
}

// ParseRank reads either of:
//
//	world_size=16 rank=11 local_rank=3 distributed_init_method=tcp://10.0.4.1:29501 backend=nccl
//	rank 11 in world size 16 is assigned as DP rank 0, PP rank 1, TP rank 3
func ParseRank(t scan.Text) (line RankLine, ok bool) {
	number := func(lead string) (n int) {
		ok = ok && t.Skip(lead)
		if ok {
			n, ok = t.Int()
		}
		return n
	}
	ok = true
	if t.HasPrefix("rank ") {
		line.Rank = number("rank ")
		line.WorldSize = number(" in world size ")
		return line, ok && t.HasPrefix(" is assigned as ")
	}
	line.WorldSize = number("world_size=")
	line.Rank = number(" rank=")
	local := number(" local_rank=")
	if !ok || !t.Skip(" distributed_init_method=") {
		return line, false
	}
	line.Meeting = parseMeeting(t)
	line.IsRemote = line.Rank != local && line.Meeting.Host != Loopback
	return line, true
}

// LeadsRemoteWorkers reports whether a line shows that this node's engine has workers on other nodes:
//
//	DP group leader: node_rank=0, ..., world_size=16, local_world_size=8
func LeadsRemoteWorkers(t scan.Text) bool {
	if !t.HasPrefix("DP group leader: ") || !t.SkipPast(" world_size=") {
		return false
	}
	all, _ := t.Int()
	t.Skip(", local_world_size=")
	local, ok := t.Int()
	return ok && local < all
}

// WorkerRank works out the global rank of Worker_DP1_PP1_TP3 from the parallel sizes, of which 0 is one that is not known.
func (p Process) WorkerRank(pipeline, tensor int) (rank int, ok bool) {
	name := scan.Text(p)
	if name.Skip("VllmWorker rank=") {
		return name.Int()
	}
	if !name.Skip("Worker") || !name.HasPrefix("_") {
		return 0, false
	}
	index := func(lead string) (n int) {
		if name.Skip(lead) {
			n, _ = name.Int()
		}
		return n
	}
	data := index("_DP")
	stage := index("_PP")
	shard := index("_TP")
	lacksSize := (data > 0 && pipeline == 0) || (data+stage > 0 && tensor == 0)
	return (data*pipeline+stage)*tensor + shard, !lacksSize && !name.HasPrefix("_PCP")
}

// IsOwnName reports whether vLLM or Ray gives a process such a name, so that it is no other program's text.
func (p Process) IsOwnName() bool {
	const longest = 48
	name := scan.Text(p)
	isKnown := name.HasAnyPrefix("APIServer", "ApiServer_", "EngineCore", "Worker", "VllmWorker", "RayWorker", "DPCoordinator")
	return isKnown && len(name) <= longest
}
