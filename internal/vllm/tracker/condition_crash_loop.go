package tracker

import (
	"strconv"
	"time"

	"github.com/otelcol-vllm/otelcol-vllm/internal/config"
	"github.com/otelcol-vllm/otelcol-vllm/internal/logline/record"
	"github.com/otelcol-vllm/otelcol-vllm/internal/vllm/rules"
	"github.com/otelcol-vllm/otelcol-vllm/internal/vllm/syntax"
)

// CrashLoop is several runs in a row that end without a clean stop.
const CrashLoop Condition = "crash_loop"

// Stable is how long a server must be ready for its earlier crashes to be forgotten.
const Stable = 15 * time.Minute

type crashLoop struct {
	// Runs counts those in a row that ended without a clean stop, and First is the first failure among them.
	Runs  int
	First loopFailure `json:",omitzero"`
}

type loopFailure struct{ Cause, Family, Advice string }

func (*crashLoop) name() Condition                           { return CrashLoop }
func (*crashLoop) level() record.Level                       { return record.Error }
func (*crashLoop) enabled(cfg *config.ConditionsConfig) bool { return cfg.CrashLoop.Enabled }

func (c *crashLoop) deadline(*Server) deadline {
	if c.Runs == 0 {
		return never
	}
	return 0
}

func (c *crashLoop) onTime(s *Server, now time.Time, _ *syntax.Message) {
	c.forgetIfStable(s, now)
	if s.Status == Stopped && c.Runs > 0 && elapsed(s.End.At, now, restartWithin) {
		c.forget(s, s.End.At.Add(restartWithin))
	}
	c.check(s, now)
}

func (c *crashLoop) onRunEnd(s *Server, at time.Time, clean bool) {
	c.forgetIfStable(s, s.Last)
	if !clean {
		c.countRun(s, at)
	} else if !s.Restarts.mayRepeat(at) {
		c.forget(s, at)
	}
}

func (c *crashLoop) countRun(s *Server, at time.Time) {
	c.Runs++
	c.check(s, at)
}

func (c *crashLoop) check(s *Server, at time.Time) {
	if c.Runs > 0 && c.Runs >= s.cfg.Conditions.CrashLoop.Runs {
		s.Conditions.raise(c, ConditionChange{At: at, Runs: c.Runs})
	}
}

func (c *crashLoop) forgetIfStable(s *Server, now time.Time) {
	if c.Runs > 0 && s.Status == Ready && now.Sub(s.Run.Ready) >= Stable {
		c.forget(s, s.Run.Ready.Add(Stable))
	}
}

func (c *crashLoop) forget(s *Server, at time.Time) {
	c.Runs = 0
	c.First = loopFailure{}
	s.Conditions.clear(CrashLoop, at, nil)
}

// noteFailure is told of each death, before its run ends.
func (c *crashLoop) noteFailure(s *Server, f *Failure) {
	c.forgetIfStable(s, s.Last)
	if c.First.Family == "" {
		c.First = loopFailure{Cause: f.Name, Family: string(f.Family), Advice: f.Advice}
	}
}

func (c *crashLoop) facts(_ *Server, change *ConditionChange) map[string]string {
	first := c.First
	facts := map[string]string{"runs": strconv.Itoa(change.Runs), "first_family": first.Family}
	if first.Cause != rules.Unknown {
		facts["first_cause"] = first.Cause
		facts["first_advice"] = first.Advice
	}
	return facts
}
