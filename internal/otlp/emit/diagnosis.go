package emit

import (
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/otelcol-vllm/otelcol-vllm/internal/metadata/names"
	"github.com/otelcol-vllm/otelcol-vllm/internal/text/scan"
	"github.com/otelcol-vllm/otelcol-vllm/internal/vllm/rules"
	"github.com/otelcol-vllm/otelcol-vllm/internal/vllm/tracker"
)

// An alert can quote only metrics. These gauges bring it what the events say.

// diagnosis is that of the latest failure, or of a condition that is raised.
type diagnosis struct {
	At         time.Time
	Attributes map[string]string
}

// ofFailure is the key of the latest failure's diagnosis. A condition's is its name.
const ofFailure = ""

func (e *Emitter) diagnoseFailure(f *tracker.Failure) {
	rank := ""
	if f.Rank.Known {
		rank = strconv.Itoa(f.Rank.Value)
	}
	e.diagnose(ofFailure, f.At, map[string]string{
		names.AttrErrorType:     string(f.Family),
		names.AttrFailureCause:  f.Name,
		names.AttrFailureAction: string(f.Action),
		names.AttrFailureRole:   string(f.Role),
		names.AttrProcessName:   f.ProcessName,
		names.AttrRank:          rank,
		names.AttrAdvice:        f.Advice,
		names.AttrRunbookURL:    rules.RunbookURL(e.RunbookURL, f.Anchor),
		names.AttrChangesText:   scan.Cap(strings.Join(e.server.Changes(), "; "), rules.AdviceLength),
		names.AttrSlurmJobID:    e.server.Host.JobOf(e.server.Run.Began),
	})
}

func (e *Emitter) diagnoseCondition(c *tracker.ConditionChange) {
	if !c.Raised {
		delete(e.totals.Diagnoses, string(c.Name))
		return
	}
	e.diagnose(string(c.Name), c.At, map[string]string{
		names.AttrConditionName: string(c.Name),
		names.AttrAdvice:        c.Advice,
		names.AttrRunbookURL:    rules.RunbookURL(e.RunbookURL, string(c.Name)),
	})
}

func (e *Emitter) diagnose(name string, at time.Time, attributes map[string]string) {
	if !e.Metrics {
		return
	}
	attributes[names.AttrGenAIRequestModel] = e.server.Model
	attributes[names.AttrGroupID] = e.server.Group.ID
	maps.DeleteFunc(attributes, func(_, value string) bool { return value == "" })
	d := diagnosis{At: e.alertTime(at), Attributes: attributes}
	if e.LogTime {
		e.writeDiagnosis(d, at)
		return
	}
	if e.totals.Diagnoses == nil {
		e.totals.Diagnoses = map[string]diagnosis{}
	}
	e.totals.Diagnoses[name] = d
}

// writeDiagnoses is for the Collector's timestamps. With the log's, each is written once, as it happens.
func (e *Emitter) writeDiagnoses(now time.Time) {
	for _, name := range slices.Sorted(maps.Keys(e.totals.Diagnoses)) {
		e.writeDiagnosis(e.totals.Diagnoses[name], now)
	}
}

func (e *Emitter) writeDiagnosis(d diagnosis, at time.Time) {
	if !e.wants(names.MetricServerDiagnosisTime) {
		return
	}
	point := e.metric(names.MetricServerDiagnosisTime, 3*rules.AdviceLength).Gauge().DataPoints().AppendEmpty()
	point.SetTimestamp(e.pointTime(at))
	point.SetIntValue(d.At.Unix())
	attrs := point.Attributes()
	for _, name := range slices.Sorted(maps.Keys(d.Attributes)) {
		attrs.PutStr(name, d.Attributes[name])
	}
	if rank, err := strconv.ParseInt(d.Attributes[names.AttrRank], 10, 64); err == nil {
		attrs.PutInt(names.AttrRank, rank)
	}
}

// sampleStart is for the log's timestamps, and comes as a start ends.
func (e *Emitter) sampleStart(at time.Time) {
	if e.Metrics && e.LogTime {
		e.writeStart(at)
	}
}

// writeStart gives a back end what it needs to compare the starts of pods that different Collectors read.
func (e *Emitter) writeStart(at time.Time) {
	run := &e.server.Run
	if run.Began.IsZero() || run.Partial {
		return
	}
	began := e.server.Dating.Instant(run.Began)
	if !e.LogTime {
		began = began.Add(-e.server.Dating.Ahead)
	}
	e.writeGauge(key{Metric: names.MetricServerStartTime}, float64(began.Unix()), at)
	settings := map[string]string{"version": e.server.Version}
	maps.Copy(settings, run.Arguments.Settings)
	for _, name := range slices.Sorted(maps.Keys(settings)) {
		if value := settings[name]; value != "" {
			e.writeGauge(key{Metric: names.MetricServerSetting, Labels: names.Labels{name, value}}, oneIf(!run.Ready.IsZero()), at)
		}
	}
}
