package report

import (
	"cmp"
	"fmt"
	"time"

	"github.com/otelcol-vllm/otelcol-vllm/internal/vllm/rules"
	"github.com/otelcol-vllm/otelcol-vllm/internal/vllm/syntax"
	"github.com/otelcol-vllm/otelcol-vllm/internal/vllm/tracker"
)

// mostConditions bounds the times for which one run lists a condition.
const mostConditions = 200

// moment is when and where an event happened.
type moment struct {
	at    time.Time
	place Place
}

// Event implements tracker.Sink.
func (o *observer) Event(e *tracker.Event) {
	o.builder.Alarms.note(e)
	r := o.run()
	m := moment{at: o.local(e.At), place: o.builder.locate(e.Position)}
	switch what := e.What.(type) {
	case tracker.Launched:
		r.Begin = m.at
		r.Place = m.place
	case *tracker.StartTrace:
		o.addStart(r, what, e.Position)
	case tracker.CameUp:
		o.active().becomeReady(e.Server)
	case tracker.ShutDown:
		r.end(Stopped, m)
	case *tracker.Failure:
		o.fail(r, what, m)
	case tracker.RestartedInPlace:
		o.restartedInPlace(m)
	case *tracker.ConditionChange:
		o.changeCondition(r, what, m)
	case *tracker.Finding:
		r.Findings = append(r.Findings, &Finding{
			Name: what.Entry.Name, Level: Level(what.Entry.Level), Evidence: what.Evidence,
			Remedy: o.builder.remedy(what.Advice, what.Entry.Anchor()), Time: m.at, Place: m.place,
		})
	case *tracker.Exception:
		r.newest().count(what.Key, what.Count, func() *Message { return exceptionMessage(what, m) })
	case *tracker.Logged:
		if what.Traceback == nil { // the tracker tells a death from its echoes, and sends the rest as exceptions
			r.newest().countLogged(what, m)
		}
	case tracker.RunSummary:
		r.summarised = true
		r.silence = what.Silence
		if what.Status == "" {
			r.Outcome = cmp.Or(r.Outcome, Unknown)
		}
		r.sumUp(e.Server)
	}
}

func (b *Builder) remedy(advice, anchor string) Remedy {
	return Remedy{Advice: advice, RunbookURL: rules.RunbookURL(b.config.RunbookURL, anchor)}
}

func (r *run) becomeReady(server *tracker.Server) {
	r.Changes = server.Changes()
	for name, text := range server.Run.Start.Settings {
		value := syntax.SettingValue(name, text)
		if value == nil {
			continue
		}
		if r.Settings == nil {
			r.Settings = map[string]string{}
		}
		r.Settings[name] = fmt.Sprint(value)
	}
}

// argumentsOf writes each value as Settings does. It leaves out those that leave the choice to vLLM.
func argumentsOf(given map[string]string) map[string]string {
	arguments := map[string]string{}
	for name, text := range given {
		if value := syntax.SettingValue(name, text); value != nil {
			text = fmt.Sprint(value)
		}
		if text != "auto" {
			arguments[name] = text
		}
	}
	return arguments
}

func (r *run) end(outcome Outcome, m moment) {
	r.Outcome = outcome
	r.End = m.at
	r.EndPlace = m.place
}

func (o *observer) fail(r *run, f *tracker.Failure, m moment) {
	o.server.FailureCount++
	if f.OfLastRun {
		r = &run{Run: o.previous()}
		defer o.builder.judgeFailure(o.server, r.Run)
	} else if changes := o.tracked.Changes(); len(changes) > 0 {
		r.Changes = changes
	}
	r.end(Failed, m)
	r.Failure = o.builder.failureOf(f.Cause, f.Explanation)
	r.Failure.Phase = tracker.PhaseName(f.AtStart)
	r.Failure.StartupPhase = string(f.StartupPhase)
	r.Failure.Time = m.at
	r.Failure.Place = m.place
	r.Failure.Role = string(f.Role)
	r.Failure.Process = f.ProcessName
	if f.Rank.Known {
		r.Failure.Rank = new(f.Rank.Value)
	}
	if f.ExitCode.Known {
		r.Failure.ExitCode = new(f.ExitCode.Value)
	}
}

// failureOf takes a nil cause for a death with no error.
func (b *Builder) failureOf(cause *tracker.Cause, why tracker.Explanation) *Failure {
	f := &Failure{
		Type:        string(why.Family),
		Cause:       cmp.Or(why.Name, unknown),
		Action:      cmp.Or(string(why.Action), unknown),
		Fingerprint: why.Fingerprint,
		Fix:         why.Fix,
		Remedy:      b.remedy(why.Advice, why.Anchor),
	}
	if cause != nil {
		f.Error = errorText(cause)
		f.Stacktrace = frames(cause)
	}
	return f
}

// previous is the run before the present one. A server that has been restarted has one.
func (o *observer) previous() *Run { return o.server.Runs[max(0, len(o.server.Runs)-2)] }

func (o *observer) restartedInPlace(m moment) {
	r := o.previous()
	o.builder.groups.add(restarted, o.server, r, &Verdict{
		Kind: KindUnfinished, Level: Info, Name: restarted, Title: "The container was restarted once, after an orderly stop",
		What: r.Subject() + " shut down, and the same pod started it again unchanged.", Time: m.at, Place: m.place,
		Remedy: Remedy{Advice: "A reboot of the node looks like this, and so does a failed liveness probe. `kubectl describe pod` tells which."},
	})
}

// errorText is the type and the message, either of which may be missing.
func errorText(c *tracker.Cause) string {
	if c.Type == "" || c.Message == "" {
		return c.Type + c.Message
	}
	return c.Type + ": " + c.Message
}

// frames is the stack trace, if it says more than the error.
func frames(c *tracker.Cause) string {
	if c.Stack == errorText(c) {
		return ""
	}
	return c.Stack
}

func (o *observer) changeCondition(r *run, change *tracker.ConditionChange, m moment) {
	name := string(change.Name)
	if !change.Raised {
		if c := o.raised[name]; c != nil {
			c.Cleared = m.at
		}
		return
	}
	c := &Condition{Name: name, Level: conditionLevels[change.Level], Evidence: change.Evidence, Remedy: o.builder.remedy(change.Advice, name), Time: m.at, Place: m.place}
	o.raised[name] = c
	o.builder.judgeCondition(o.server, r.Run, c)
	if len(r.Conditions) < mostConditions {
		r.Conditions = append(r.Conditions, c)
	} else {
		r.MoreConditions++
	}
}
