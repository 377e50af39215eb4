package tracker

import (
	"strconv"

	"github.com/otelcol-vllm/otelcol-vllm/internal/config"
	"github.com/otelcol-vllm/otelcol-vllm/internal/logline/record"
	"github.com/otelcol-vllm/otelcol-vllm/internal/vllm/syntax"
)

// UnevenEngines is a data-parallel engine that holds a queue while others have little to do.
const UnevenEngines Condition = "uneven_engines"

type unevenEngines struct{}

func (unevenEngines) name() Condition                           { return UnevenEngines }
func (unevenEngines) level() record.Level                       { return record.Warning }
func (unevenEngines) enabled(cfg *config.ConditionsConfig) bool { return cfg.UnevenEngines.Enabled }

func (c unevenEngines) onReport(s *Server, e *Engine) {
	s.Conditions.followReports(c, e, holdsQueueAlone(s, e), s.cfg.Conditions.UnevenEngines.For)
}

func (unevenEngines) facts(s *Server, change *ConditionChange) map[string]string {
	light, others := lightSiblings(s, change.Engine)
	return map[string]string{"light": strconv.Itoa(light), "others": strconv.Itoa(others), "engine": strconv.Itoa(change.Engine.Index)}
}

// holdsQueueAlone reports whether requests wait for an engine while half of the others could take them.
func holdsQueueAlone(s *Server, e *Engine) bool {
	waiting := e.Report.Waiting - e.Report.Deferred.Value
	if waiting <= 0 || e.Index == syntax.AllEngines || s.Run.Sleep.Asleep {
		return false
	}
	light, others := lightSiblings(s, e)
	return light > 0 && 2*light >= others
}

// lightSiblings counts the other engines, and those of them that have no queue and at most half of e's batch and cache.
func lightSiblings(s *Server, e *Engine) (light, others int) {
	for _, other := range s.Engines.List {
		// An engine prints no report until it has had work. A supervised one reports through an API server of its own.
		unheard := other.Reported.IsZero() && s.Run.Topology.Supervised
		if other == e || other.Index == syntax.AllEngines || unheard {
			continue
		}
		others++
		r := &other.Report
		if r.Waiting == 0 && 2*r.Running <= e.Report.Running && 2*r.KV.Value <= e.Report.KV.Value {
			light++
		}
	}
	return light, others
}
