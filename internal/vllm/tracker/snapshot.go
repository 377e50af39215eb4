package tracker

import (
	"cmp"

	"github.com/otelcol-vllm/otelcol-vllm/internal/redact"
	"github.com/otelcol-vllm/otelcol-vllm/internal/state"
	"github.com/otelcol-vllm/otelcol-vllm/internal/text/scan"
	"github.com/otelcol-vllm/otelcol-vllm/internal/vllm/syntax"
)

// Snapshot returns the stored form of the server. It is valid until the next message.
func (s *Server) Snapshot() state.Server {
	return state.Server{
		Status: string(s.Status), Version: s.Version, Model: s.Model,
		First: s.First, Last: s.last, Now: s.Now, LastUntimed: s.lastUntimed,
		Preamble: s.preamble, Restarted: s.restarted,
		Run:        s.Run.snapshot(),
		Engines:    state.Each(s.Engines, (*Engine).snapshot),
		Requests:   s.requests.snapshot(),
		Redactor:   state.Redactor{Keys: state.Each(s.redactor.Snapshot(), func(k redact.Key) state.Secret { return state.Secret(k) })},
		Conditions: s.snapshotConditions(),
	}
}

// Restore returns a server that carries on from a snapshot, which may be empty.
func Restore(cfg *Config, saved *state.Server) *Server {
	s := &Server{
		View: View{
			Status: Status(saved.Status), Version: saved.Version, Model: cmp.Or(saved.Model, cfg.Model),
			First: saved.First, Now: saved.Now,
			Run:     restoreRun(&saved.Run),
			Engines: state.Each(saved.Engines, restoreEngine),
		},
		cfg: cfg, last: saved.Last, lastUntimed: saved.LastUntimed, preamble: saved.Preamble, restarted: saved.Restarted,
		requests: restoreRequests(&saved.Requests),
		redactor: redact.Restore(state.Each(saved.Redactor.Keys, func(k state.Secret) redact.Key { return redact.Key(k) })),
	}
	s.restoreConditions(saved.Conditions)
	return s
}

func (r *Run) snapshot() state.Run {
	return state.Run{
		Began: r.Began, Ready: r.Ready, Ended: r.ended, Heard: r.lastOwnRecord, Ordinal: r.Ordinal, Partial: r.Partial,
		InheritsClients: r.inheritsClients,
		Announced:       r.saw.version, HasArgs: r.saw.args, HasAPI: r.saw.api, Named: r.saw.servedName, Exited: r.saw.exit,
		Headless: r.Role == Headless, StatsClock: r.statsClock, MaxLogLen: r.maxLogLen, BlockSize: r.blockSize,
		LastEngine: r.lastEngine, Load: snapshotLoad(r.Load), Progress: r.progress, Drained: r.drained, StopUnconfirmed: r.stopUnconfirmed,
		LogsReceived: r.logsReceived, LogsSuccess: r.logsSuccess, LogsEveryEnd: r.logsEveryEnd,
		Unproven: state.Each(r.heldDurations, func(d Duration) state.Duration { return state.Duration(d) }),
		Start:    r.Start.snapshot(),
		Role:     string(r.Role),
		Topology: state.Topology{
			Supervised: r.topology.supervised, WorkersOnly: r.topology.workersOnly, EnginesLeft: r.topology.enginesLeft, BatchOpen: r.topology.batchOpen,
			ScriptWentOn: r.topology.scriptWentOn,
		},
		Sleep:  state.Sleep{Since: r.Sleep.Since, Scheduler: r.Sleep.scheduler, Weights: r.Sleep.weights, KVCache: r.Sleep.kvCache},
		Faults: r.faults.snapshot(),
	}
}

func restoreRun(r *state.Run) Run {
	role := Role(r.Role)
	if r.Headless { // all that the first release saved of a role
		role = Headless
	}
	return Run{
		Began: r.Began, Ready: r.Ready, ended: r.Ended, lastOwnRecord: r.Heard, Ordinal: r.Ordinal, Partial: r.Partial,
		inheritsClients: r.InheritsClients,
		saw:             seenLines{version: r.Announced, args: r.HasArgs, api: r.HasAPI, servedName: r.Named, exit: r.Exited},
		statsClock:      r.StatsClock, maxLogLen: r.MaxLogLen, blockSize: r.BlockSize,
		lastEngine: r.LastEngine, Load: restoreLoad(r.Load), progress: r.Progress, drained: r.Drained, stopUnconfirmed: r.StopUnconfirmed,
		logsReceived: r.LogsReceived, logsSuccess: r.LogsSuccess, logsEveryEnd: r.LogsEveryEnd,
		heldDurations: state.Each(r.Unproven, func(d state.Duration) Duration { return Duration(d) }),
		Start:         restoreStart(&r.Start),
		Role:          role,
		topology: topology{
			supervised: r.Topology.Supervised, workersOnly: r.Topology.WorkersOnly, enginesLeft: r.Topology.EnginesLeft, batchOpen: r.Topology.BatchOpen,
			scriptWentOn: r.Topology.ScriptWentOn,
		},
		Sleep:  Sleep{Since: r.Sleep.Since, scheduler: r.Sleep.Scheduler, weights: r.Sleep.Weights, kvCache: r.Sleep.KVCache},
		Asleep: r.Sleep.Scheduler || r.Sleep.Weights || r.Sleep.KVCache,
		faults: restoreFaults(&r.Faults),
	}
}

func (s *Start) snapshot() state.Start {
	return state.Start{
		Told: s.announced, Took: s.Took, Loading: s.Loading, Listening: s.listening, Phases: rekey[string](s.Phases),
		MemoryBytes: s.MemoryBytes, Settings: s.Settings, EngineProcess: s.engineProcess, CompileCacheHit: s.CompileCacheHit,
	}
}

func restoreStart(s *state.Start) Start {
	return Start{
		announced: s.Told, Took: s.Took, Loading: s.Loading, listening: s.Listening, Phases: rekey[syntax.Phase](s.Phases),
		MemoryBytes: s.MemoryBytes, Settings: s.Settings, engineProcess: s.EngineProcess, CompileCacheHit: s.CompileCacheHit,
	}
}

func (e *Engine) snapshot() state.Engine {
	r, w := &e.Report, &e.window
	return state.Engine{
		Index: e.Index, Reported: e.Reported, Capacity: e.Capacity, Basis: e.basis, Moved: e.moved,
		Preempted: e.preempted, Drafted: e.drafted, Accepted: e.accepted,
		Gauges: state.Each(e.Gauges, func(m syntax.Measure) state.Measure { return state.Measure(m) }),
		Report: state.Report{
			Engine: r.Engine, Ticker: uint8(r.Ticker), Rust: r.Rust, PromptRate: r.PromptRate, GenerationRate: r.GenerationRate,
			Running: r.Running, Waiting: r.Waiting, Swapped: r.Swapped, Deferred: r.Deferred, Preemptions: r.Preemptions,
			KV: r.KV, SwapKV: r.SwapKV, Hits: r.Hits,
		},
		Window:           state.Window{Gaps: w.gaps, Held: w.held, Guessed: w.guessed, Learned: w.learned, Precise: w.precise},
		EngineConditions: e.snapshotConditions(),
	}
}

func restoreEngine(s state.Engine) *Engine {
	r, w := &s.Report, &s.Window
	e := &Engine{
		Index: s.Index, Reported: s.Reported, Capacity: s.Capacity, basis: s.Basis, moved: s.Moved,
		preempted: s.Preempted, drafted: s.Drafted, accepted: s.Accepted,
		Gauges: state.Each(s.Gauges, func(m state.Measure) syntax.Measure { return syntax.Measure(m) }),
		Report: syntax.StatsLine{
			Engine: r.Engine, Ticker: syntax.Ticker(r.Ticker), Rust: r.Rust, PromptRate: r.PromptRate, GenerationRate: r.GenerationRate,
			Running: r.Running, Waiting: r.Waiting, Swapped: r.Swapped, Deferred: r.Deferred, Preemptions: r.Preemptions,
			KV: r.KV, SwapKV: r.SwapKV, Hits: r.Hits,
		},
		window: window{gaps: w.Gaps, held: w.Held, guessed: w.Guessed, learned: w.Learned, precise: w.Precise},
	}
	e.restoreConditions(s.EngineConditions)
	return e
}

func snapshotLoad(l scan.Opt[Load]) scan.Opt[state.Load] {
	return scan.Maybe(state.Load(l.Value), l.Known)
}

func restoreLoad(l scan.Opt[state.Load]) scan.Opt[Load] { return scan.Maybe(Load(l.Value), l.Known) }

// rekey copies a map to one with another type of key. An empty map becomes nil.
func rekey[To, From ~string, V any](from map[From]V) map[To]V {
	if len(from) == 0 {
		return nil
	}
	to := make(map[To]V, len(from))
	for key, value := range from {
		to[To(key)] = value
	}
	return to
}
