package syntax

import (
	"bytes"

	"github.com/otelcol-vllm/otelcol-vllm/internal/limit"
	"github.com/otelcol-vllm/otelcol-vllm/internal/text/scan"
)

// Phase is a part of a start, as `vllm.startup.phase` spells it.
type Phase string

// The phases that vLLM times.
const (
	Download     Phase = "download"
	Weights      Phase = "weights"
	ModelLoad    Phase = "model_load"
	Compile      Phase = "compile"
	GraphCapture Phase = "graph_capture"
	EngineInit   Phase = "engine_init"
)

// Startup holds any line of a start.
type Startup struct {
	Version string
	// Model is what was loaded, and ServedName what clients call it.
	Model, ServedName string
	Config            Config
	Launch            Launch
	// Engines is how many a headless node runs.
	Engines int
	// Head is the address that a headless node joins.
	Head Meeting
	// Prefills and Decodes are set for the two halves of a split deployment.
	Prefills, Decodes bool
	// CacheHit says whether compiled graphs came from the cache.
	CacheHit bool
	// Stop says what a line about a stop proves.
	Stop Stop
	Bar  Bar

	Phase       Phase
	Seconds     scan.Opt[float64]
	MemoryBytes scan.Opt[int64]
	// The KV cache's size is in Tokens, or on V0 in Blocks.
	Tokens, Blocks int
	Batch          BatchSpeed

	// fields is the list of settings in a line of arguments or an engine's config, until it is read.
	fields scan.Text
}

// Bar is the count of an offline run's progress bar.
type Bar struct{ Count, Total int }

// Processed prompts:  25%|██▌       | 16/64 [00:09<00:27,  1.75it/s]
func barOf(t scan.Text) (bar Bar) {
	t.SkipPast("%|")
	t.SkipPast("| ")
	bar.Count, _ = t.Int()
	t.Skip("/")
	bar.Total, _ = t.Int()
	return bar
}

// tellsOfWork knows the lines in which `vllm bench serve` and verl say that requests were answered.
//
//	Successful requests:                     50
//	step:12 - actor/entropy:0.18 - ...
func tellsOfWork(t scan.Text) bool {
	if !t.SkipAny("Successful requests: ", "step:") {
		return t.HasPrefix("Initial test run completed.")
	}
	t.Spaces()
	n, isCount := t.Int()
	return isCount && (t.HasPrefix(" - ") || (n > 0 && len(t) == 0))
}

func parseStartup(t scan.Text, m *Message) bool {
	m.Startup = Startup{}
	return parseIdentity(t, m) || parseLaunch(t, m) || parsePhase(t, m) || parseCapacity(t, m) || parseMilestone(t, m)
}

func parseIdentity(t scan.Text, m *Message) bool {
	s := &m.Startup
	isV1 := t.HasPrefix("Initializing a V1")
	switch {
	// vLLM API server version 0.10.2
	// vLLM server version 0.19.0, serving model acme/tiny-8b
	case t.SkipAny("vLLM API server version ", "vLLM server version "):
		s.Version = version(&t)
		if t.Skip(", serving model ") {
			s.Model = modelName(t)
		}
		return m.is(Version, s.Version != "")

	// non-default args: {'model_tag': 'acme/tiny-8b', 'port': 8001, 'served_model_name': ['tiny']}
	// args: Namespace(host=None, port=8000, model='acme/tiny-8b', ...)
	case t.HasAnyPrefix("non-default args: {", "args: Namespace(", "vLLM gRPC server args: Namespace("):
		if t.Skip("non-default args: {") && fieldOf(t, "model_tag") == nil {
			s.Launch = Script // unless a version line came before it
		}
		t.SkipAny("args: Namespace(", "vLLM gRPC server args: Namespace(")
		s.fields = t
		m.Whole = t.HasSuffix("}") || t.HasSuffix(")")
		return m.is(Args, true)

	// Initializing a V1 LLM engine (v0.10.2) with config: model='acme/tiny-8b', ...
	case t.SkipAny("Initializing a V1 LLM engine", "Initializing a V0 LLM engine", "Initializing an LLM engine"):
		if t.Skip(" (v") {
			s.Version = version(&t)
		} else if isV1 {
			s.Launch = Trainer
		}
		fits := t.SkipPast("with config: ")
		s.fields = t
		return m.is(EngineConfig, fits)

	// ▄▄ ▄█ █     █     █ ▀▄▀ █  version 0.19.0
	//  █▄█▀ █     █     █     █  model   acme/tiny-8b
	case isLogo(t):
		if t.SkipPast(" version ") {
			t.Spaces()
			s.Version = version(&t)
			return m.is(Version, s.Version != "")
		}
		if t.SkipPast(" model ") {
			t.Spaces()
			s.Model = modelName(t)
		}
		return m.is(Logo, true)
	}
	return false
}

// isLogo also knows the block characters after a trip through a Windows code page.
func isLogo(t scan.Text) bool {
	return t.SkipAny("█", "▄", "▀", "â–", "Γû", "?? ?", "???? ?") && !t.Contains("%")
}

func version(t *scan.Text) string {
	return t.While(func(c byte) bool { return scan.IsDotted(c) || c == '+' || c == '-' }).Copy(limit.NameBytes)
}

const (
	gibibyte = 1 << 30
	// longest is the most seconds that are believed of a phase.
	longest = 1e6
)

func parsePhase(t scan.Text, m *Message) bool {
	s := &m.Startup
	switch {
	// Time spent downloading weights for acme/tiny-8b: 31.204 seconds
	case t.SkipAny("Time spent downloading weights for ", "Time took to download weights for "):
		s.Phase = Download
		t.SkipPast(": ")
	// Loading weights took 11.42 seconds
	case t.Skip("Loading weights took "):
		s.Phase = Weights
	// Model loading took 14.9888 GiB and 12.104233 seconds
	// Loading model weights took 14.9888 GB (up to 0.7: a size alone, and in GiB despite the unit)
	case t.SkipAny("Model loading took ", "Loading model weights took "):
		size, ok := t.Float()
		if t.HasPrefix(" seconds") { // some back ends give the time in place of the size
			s.Phase, s.Seconds = ModelLoad, scan.Maybe(size, ok && size < longest)
			return m.is(PhaseDone, s.Seconds.Known)
		}
		s.Phase, s.MemoryBytes = ModelLoad, scan.Maybe(int64(min(size, 1<<20)*gibibyte), ok && t.HasPrefix(" G"))
		if !t.SkipPast(" and ") {
			return m.is(PhaseDone, s.MemoryBytes.Known)
		}
	// torch.compile takes 23.50 s in total
	case t.SkipAny("torch.compile takes ", "torch.compile took ", "torch.compile and initial profiling/warmup run together took "):
		s.Phase = Compile
	// Graph capturing finished in 14 secs, took 0.52 GiB
	case t.Skip("Graph capturing finished in "):
		s.Phase = GraphCapture
	// init engine (profile, create kv cache, warmup model) took 41.27 seconds
	case t.Skip("init engine ("):
		s.Phase = EngineInit
		t.SkipPast(") took ")
	default:
		return false
	}
	seconds, ok := t.Float()
	s.Seconds = scan.Maybe(seconds, ok && seconds < longest && t.HasPrefix(" s"))
	m.Whole = s.Seconds.Known
	return m.is(PhaseDone, s.Seconds.Known)
}

// GPU KV cache size: 428,512 tokens
// # GPU blocks: 19200, # CPU blocks: 2048
func parseCapacity(t scan.Text, m *Message) bool {
	var ok bool
	blocks := t.Skip("# ")
	t.While(scan.IsLetter) // the device
	switch {
	case blocks && t.Skip(" blocks: "):
		m.Startup.Blocks, ok = t.Int()
		m.Whole = ok && t.HasPrefix(",")
		if ok && len(t) == 0 { // a back end with no swap space
			return m.is(Capacity, true)
		}
	case t.Skip(" KV cache size: "):
		m.Startup.Tokens, ok = t.Grouped()
		m.Whole = ok && t.HasPrefix(" tokens")
	default:
		return false
	}
	return m.is(Capacity, m.Whole)
}

// milestones are the lines that are known by how they begin, and hold nothing that is wanted.
var milestones = []struct {
	kind   Kind
	starts []string
}{
	{Preamble, []string{"Automatically detected platform ", "Available plugins for group ", "Platform plugin ", "Defaulting api_server_count to "}},
	{LoadBegins, []string{"Loading model from scratch"}},
	{WorkerReady, []string{"Kernel JIT monitor activated"}},
	{StatsClock, []string{"Supported_tasks: ", "Supported tasks: "}},
	{Listening, []string{"Starting vLLM API server ", "Starting vLLM server ", "Available routes are:", "Started server process ["}},
	{Ready, []string{
		"Application startup complete.", "Uvicorn running on ", "OpenAI server is ready to accept requests",
		"vLLM gRPC server started on ", "Started DPSupervisor on ",
	}},
	{BatchDone, []string{"Processed prompts: 100%", "Running batch: 100%"}},
	{BatchRunning, []string{"Processed prompts: ", "Running batch: "}},
}

func parseMilestone(t scan.Text, m *Message) bool {
	kind := milestoneOf(t, &m.Startup)
	if kind == BatchRunning {
		m.Startup.Bar = barOf(t)
	}
	if kind == BatchDone {
		m.Startup.Batch = batchSpeed(t)
	}
	// A progress bar is overwritten in place, and a model's name may have been cut.
	m.Whole = kind != Other && kind != BatchRunning && kind != LoadBegins
	return kind != Other && m.is(kind, true)
}

func milestoneOf(t scan.Text, s *Startup) Kind {
	switch {
	case tellsOfWork(t):
		return WorkTold
	// Starting to load model acme/tiny-8b...
	case t.Skip("Starting to load model "):
		if name, whole := bytes.CutSuffix(t, []byte("...")); whole {
			s.Model = modelName(name)
		}
		return LoadBegins
	case t.HasAnyPrefix("Directly load the compiled graph", "Directly load AOT compilation"):
		s.CacheHit = true
		return Compiled
	case t.HasPrefix("Compiling a graph for "):
		return Compiled
	case t.HasPrefix("Engine ") && t.Contains(": vllm cache_config_info with initialization"):
		return StatsClock
	}
	for _, milestone := range milestones {
		if t.HasAnyPrefix(milestone.starts...) {
			return milestone.kind
		}
	}
	return Other
}
