package tracker

import (
	"github.com/otelcol-vllm/otelcol-vllm/internal/state"
	"github.com/otelcol-vllm/otelcol-vllm/internal/vllm/rules"
)

func (f *faults) snapshot() state.Faults {
	saved := state.Faults{
		Suspect: f.suspect.snapshot(), Interrupted: f.interrupted, EngineSignal: f.engineSignal, Seen: f.seen,
		Accelerator: f.accelerator, Figures: f.figures, ServerPID: f.serverPID, Shutdown: f.shutdown, ExitCode: f.exitCode,
		Clues: state.Each(f.clues, func(c clue) state.Clue { return state.Clue{At: c.at, Key: c.key, Line: c.line} }),
	}
	for _, e := range f.exceptions {
		saved.Exceptions = append(saved.Exceptions, state.Exception{
			Cause: *e.snapshot(), Count: e.Count, OneRequest: e.OneRequest, Incidental: e.incidental,
		})
	}
	if d := f.death; d != nil {
		saved.Death = &state.Death{
			At: d.at, ExitedAt: d.exitedAt, Certain: d.certain, Firsthand: d.firsthand, AtStart: d.atStart,
			Cause: d.cause.snapshot(), Hearsay: d.reportedCause.snapshot(),
		}
	}
	if c := f.crash; c != nil {
		saved.Crash = &state.Crash{Cause: *c.cause.snapshot(), Outlived: c.outlived, Frames: c.frames, InDump: c.inDump}
	}
	return saved
}

func restoreFaults(s *state.Faults) faults {
	f := faults{suspect: restoreCause(s.Suspect), interrupted: s.Interrupted, engineSignal: s.EngineSignal, shutdown: s.Shutdown, seen: s.Seen, exitCode: s.ExitCode}
	f.evidence = evidence{
		accelerator: s.Accelerator, figures: s.Figures, serverPID: s.ServerPID,
		clues: state.Each(s.Clues, func(c state.Clue) clue { return clue{at: c.At, key: c.Key, line: c.Line} }),
	}
	for _, e := range s.Exceptions {
		f.exceptions = append(f.exceptions, &Exception{
			Cause: *restoreCause(&e.Cause), Count: e.Count, OneRequest: e.OneRequest, incidental: e.Incidental,
		})
	}
	if d := s.Death; d != nil {
		f.death = &death{
			at: d.At, exitedAt: d.ExitedAt, certain: d.Certain, firsthand: d.Firsthand, atStart: d.AtStart,
			cause: restoreCause(d.Cause), reportedCause: restoreCause(d.Hearsay),
		}
	}
	if c := s.Crash; c != nil {
		f.crash = &crash{cause: restoreCause(&c.Cause), outlived: c.Outlived, frames: c.Frames, inDump: c.InDump}
	}
	return f
}

func (c *Cause) snapshot() *state.Cause {
	if c == nil {
		return nil
	}
	return &state.Cause{
		At: c.At, Type: c.Type, Message: c.Message, Stack: c.Stack, Key: c.Key, Precedence: int(c.precedence), InLoader: c.inLoader,
		Name: c.Name, Class: string(c.Family), Action: string(c.Action), Advice: c.Advice, Anchor: c.Anchor, Fingerprint: c.Fingerprint,
	}
}

func restoreCause(c *state.Cause) *Cause {
	if c == nil {
		return nil
	}
	return &Cause{
		At: c.At, Type: c.Type, Message: c.Message, Stack: c.Stack, Key: c.Key, precedence: rules.Precedence(c.Precedence), inLoader: c.InLoader,
		Explanation: Explanation{
			Name: c.Name, Family: rules.Family(c.Class), Action: rules.Action(c.Action),
			Advice: c.Advice, Anchor: c.Anchor, Fingerprint: c.Fingerprint,
		},
	}
}
