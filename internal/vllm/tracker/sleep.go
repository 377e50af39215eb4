package tracker

import (
	"time"

	"github.com/otelcol-vllm/otelcol-vllm/internal/vllm/syntax"
)

// Sleep says what of a server has been put to sleep. It may keep its requests meanwhile.
type Sleep struct {
	Asleep bool
	// Since is when the run last fell asleep, and zero if it never has.
	Since time.Time
	// Scheduler is set by a call that only pauses, of which the access line is the only sign.
	Scheduler, Weights, KVCache bool
}

// change applies something that was done to a running server.
func (sleep *Sleep) change(s *Server, kind syntax.Kind, c *syntax.Change, at time.Time) {
	switch kind {
	case syntax.FellAsleep:
		sleep.Weights, sleep.KVCache = true, true
		sleep.update(s, at)
	case syntax.WokeUp:
		sleep.Weights = sleep.Weights && !c.Weights
		sleep.KVCache = sleep.KVCache && !c.KVCache
		sleep.Scheduler = false
		sleep.update(s, at)
	case syntax.AdapterLoaded:
		s.tell(at, AdapterChanged{Name: c.Adapter, Loaded: true})
	case syntax.AdapterRemoved:
		s.tell(at, AdapterChanged{Name: c.Adapter})
	}
}

// controlCall applies a call that succeeded.
func (sleep *Sleep) controlCall(s *Server, a *syntax.AccessLine, at time.Time) {
	if pauses, known := syntax.PausesScheduler(a); known {
		sleep.Scheduler = pauses
		sleep.update(s, at)
	}
}

// wakeIfWorking is told that tokens moved. The first report after falling asleep still has those from before.
func (sleep *Sleep) wakeIfWorking(s *Server, at time.Time) {
	if sleep.Asleep && elapsed(sleep.Since, at, time.Minute) {
		*sleep = Sleep{Asleep: true, Since: sleep.Since}
		sleep.update(s, at)
	}
}

func (sleep *Sleep) update(s *Server, at time.Time) {
	asleep := sleep.Scheduler || sleep.Weights || sleep.KVCache
	if asleep == sleep.Asleep {
		return
	}
	sleep.Asleep = asleep
	if asleep {
		sleep.Since = at
		s.Conditions.clear(Stalled, at, nil)
	}
	s.Engines.restartStallClocks(at)
	s.tell(at, SleepChanged{Asleep: asleep})
	s.sink.Changed(at)
}
