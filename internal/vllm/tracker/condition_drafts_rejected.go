package tracker

import (
	"fmt"
	"strconv"

	"github.com/otelcol-vllm/otelcol-vllm/internal/config"
	"github.com/otelcol-vllm/otelcol-vllm/internal/logline/record"
)

// DraftsRejected is speculative decoding of which next to no token is accepted.
const DraftsRejected Condition = "drafts_rejected"

type draftsRejected struct {
	// Engines holds each engine's, by its index.
	Engines map[int]*drafts
}

// drafts has the tokens of the rejections that go on, and those of the rest of the run.
type drafts struct {
	Drafted, Accepted           int
	OtherDrafted, OtherAccepted int
}

func (*draftsRejected) name() Condition                           { return DraftsRejected }
func (*draftsRejected) level() record.Level                       { return record.Warning }
func (*draftsRejected) enabled(cfg *config.ConditionsConfig) bool { return cfg.DraftsRejected.Enabled }

// onDrafts is given the tokens of an engine's last window.
func (c *draftsRejected) onDrafts(s *Server, e *Engine, drafted, accepted int) {
	const lowestPercent, enoughToJudge = 1, 1000
	if drafted == 0 || e.Reported.IsZero() {
		return
	}
	d := c.Engines[e.Index]
	if d == nil {
		d = &drafts{}
		put(&c.Engines, e.Index, d)
	}
	if accepted*100 < drafted*lowestPercent {
		d.Drafted += drafted
		d.Accepted += accepted
	} else {
		*d = drafts{OtherDrafted: d.OtherDrafted + drafted, OtherAccepted: d.OtherAccepted + accepted}
	}
	s.Conditions.followReports(c, e, d.Drafted >= enoughToJudge, s.cfg.Conditions.DraftsRejected.For)
}

func (c *draftsRejected) facts(_ *Server, change *ConditionChange) map[string]string {
	d := c.Engines[change.Engine.Index]
	facts := map[string]string{"drafted": strconv.Itoa(d.Drafted), "accepted": strconv.Itoa(d.Accepted)}
	if d.OtherDrafted > 0 {
		facts["usual_percent"] = fmt.Sprintf("%.0f", 100*float64(d.OtherAccepted)/float64(d.OtherDrafted))
	}
	return facts
}
