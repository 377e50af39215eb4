// Package render writes a report for people, as text, Markdown, CSV or a web page.
package render

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/otelcol-vllm/otelcol-vllm/cmd/vllm-report/internal/report"
	"github.com/otelcol-vllm/otelcol-vllm/cmd/vllm-report/internal/words"
	"github.com/otelcol-vllm/otelcol-vllm/internal/config"
)

// Options say how much to show.
type Options struct {
	// Brief leaves out the runs, and All lifts the bounds on lists and on the length of errors.
	Brief, All bool
	Colour     bool
	// Compare shows the runs side by side, in the order of Paths.
	Compare bool
	Paths   []string
	// Version is that of the command.
	Version string
}

// The bounds that All lifts.
const (
	shownRuns     = 8
	shownMessages = 8
	shownServers  = 4
	errorLength   = 700
	messageLength = 200
)

// fact is a labelled piece of text. All forms show the same facts.
type fact struct {
	Label, Text string
	// Quoted is set for the log's own words, Link for an address, and Command for something to type.
	Quoted, Link, Command bool
}

type facts []fact

func (f *facts) add(label, text string) {
	if text != "" {
		*f = append(*f, fact{Label: label, Text: text})
	}
}

// badge is the word for a level.
func badge(level report.Level) string {
	return map[report.Level]string{report.Error: "FAILED", report.Warn: "WARN", report.Info: "NOTE", report.OK: "OK"}[level]
}

// outcomeLevel gives the word for a run's outcome its colour.
func outcomeLevel(r *report.Run) report.Level {
	endedWell := r.Outcome == report.Ready || r.Outcome == report.Stopped
	if endedWell && r.Level() == report.Warn {
		return report.OK
	}
	return r.Level()
}

func (o Options) brief(text string, length int) string {
	if o.All {
		return text
	}
	return words.Brief(text, length)
}

// verdictFacts says what happened, why, and what to do.
func (o Options) verdictFacts(r *report.Report, v *report.Verdict) (list facts) {
	list.add("What", v.What)
	advice := v.Advice
	if f := v.Failure; f != nil {
		list = append(list, fact{Label: "Why", Text: o.brief(cmp.Or(f.Error, "The log gives no error."), errorLength), Quoted: f.Error != ""})
		advice = strings.TrimSpace(advice + " " + f.Outlook())
	}
	list.add("Do", advice)
	if f := v.Failure; f != nil && len(f.Fix) > 0 {
		list = append(list, fact{Label: "Try", Text: words.Shell(f.Fix), Command: true})
	}
	list.add("Changed", strings.Join(v.Changes, "; "))
	list.add("Seen", o.seen(r, v))
	list.add("Since", v.Since)
	where := v.Place.String()
	if !v.Time.IsZero() {
		where += ", at " + words.Time(v.Time)
	}
	list.add("Where", where)
	showsLink := o.All || v.Kind != report.KindFinding
	if v.RunbookURL != "" && showsLink {
		list = append(list, moreFact(v))
	}
	return list
}

// moreFact leads to the runbook's entry in this program, unless the user has a page of their own.
func moreFact(v *report.Verdict) fact {
	if name, ours := strings.CutPrefix(v.RunbookURL, config.Default().RunbookURL+"#"); ours {
		return fact{Label: "More", Text: "vllm-report --explain " + name, Command: true}
	}
	return fact{Label: "More", Text: v.RunbookURL, Link: true}
}

func (o Options) seen(r *report.Report, v *report.Verdict) string {
	var parts []string
	if v.Count > max(1, len(v.Servers)) {
		parts = append(parts, words.Count(v.Count, "time"))
	}
	if len(v.Servers) == len(r.Servers) && len(r.Servers) > 1 {
		parts = append(parts, "on all "+words.Count(len(r.Servers), "server"))
	} else if len(r.Servers) > 1 {
		parts = append(parts, "on "+o.some(v.Servers))
	}
	if v.Count > 1 {
		return strings.Join(parts, " ") + "; this is the latest"
	}
	return strings.Join(parts, " ")
}

func (o Options) some(names []string) string {
	if o.All || len(names) <= shownServers {
		return strings.Join(names, ", ")
	}
	shown := names[:shownServers-1]
	return fmt.Sprintf("%s and %d more", strings.Join(shown, ", "), len(names)-len(shown))
}

// runs leaves out the middle of a long list.
func (o Options) runs(s *report.Server) []*report.Run {
	const first = 2
	if o.All || len(s.Runs) <= shownRuns {
		return s.Runs
	}
	return slices.Concat(s.Runs[:first], s.Runs[len(s.Runs)-(shownRuns-first):])
}

// messages also returns how many of the run's warnings and errors they leave out.
func (o Options) messages(r *report.Run) (shown []*report.Message, more int) {
	shown = r.Messages
	if !o.All {
		shown = shown[:min(len(shown), shownMessages)]
	}
	more = r.MoreMessages
	for _, m := range r.Messages[len(shown):] {
		more += m.Count
	}
	return shown, more
}

// origin says where a message first stands, and which of vLLM's files logged it.
func origin(m *report.Message) string {
	if m.Source == "" {
		return m.Place.String()
	}
	return m.Place.String() + " [" + m.Source + "]"
}

// whereabouts lists what the log's place says of a server, beyond its name.
func whereabouts(s *report.Server) string {
	var parts []string
	for _, attribute := range []struct{ label, key string }{
		{"Slurm job", "slurm.job.id"}, {"unit", "systemd.unit.name"}, {"image", "container.image.name"},
	} {
		if value := s.Resource[attribute.key]; value != "" {
			parts = append(parts, attribute.label+" "+value)
		}
	}
	return strings.Join(parts, ", ")
}

func runSubject(r *report.Run) string {
	if r.Role != "" {
		return r.Subject() + " (" + r.Role + ")"
	}
	return r.Subject()
}

func startText(r *report.Run) string {
	start := r.Startup
	switch {
	case start == nil:
		return "not in the log"
	case !start.Ready:
		return "never ready: ended " + start.Reached()
	case start.Partial:
		return "ready; the log lacks the beginning"
	}
	return "ready after " + words.Seconds(start.Seconds)
}

// runFacts are those that follow the start.
func runFacts(r *report.Run) (list facts) {
	list.add("Settings", settingsText(r.Settings))
	list.add("Changed", strings.Join(r.Changes, "; "))
	list.add("Traffic", trafficText(&r.Traffic))
	list.add("Latency", latencyText(r.Latency))
	list.add("Peak load", peakText(r.Peak))
	list = append(list, capacityFacts(r)...)
	list.add("Conditions", conditionsText(r))
	var findings []string
	for _, f := range r.Findings {
		findings = append(findings, f.Name)
	}
	list.add("Findings", strings.Join(findings, ", "))
	list.add("End", endText(r))
	return list
}

func endText(r *report.Run) string {
	if r.Outcome == report.Unknown {
		return "the log shows no start, traffic or end"
	}
	text := strings.TrimPrefix(strings.TrimPrefix(r.Standing(), "is "), "was ")
	return text + ", " + r.EndPlace.String()
}

// settingsText leaves out the values that say nothing.
func settingsText(settings map[string]string) string {
	var parts []string
	for _, name := range slices.Sorted(maps.Keys(settings)) {
		if value := settings[name]; !slices.Contains([]string{"1", "auto", "None", "false"}, value) {
			parts = append(parts, name+"="+value)
		}
	}
	return strings.Join(parts, " ")
}

func trafficText(t *report.Traffic) string {
	var parts []string
	if total, list := tally(t.Responses, "%s x %v"); total > 0 {
		parts = append(parts, fmt.Sprintf("%s (%s)", words.Count(total, "response"), list))
	}
	if total, list := tally(t.Requests, "%s %v"); total > 0 {
		parts = append(parts, fmt.Sprintf("%s (%s)", words.Count(total, "named request"), list))
	}
	if t.InputTokens+t.OutputTokens > 0 {
		parts = append(parts, tokensText(t))
	}
	if t.Preemptions > 0 {
		parts = append(parts, words.Count(t.Preemptions, "preemption"))
	}
	return strings.Join(parts, "; ")
}

// tally lists the most frequent first. The format takes a count and its key.
func tally[K cmp.Ordered](counts map[K]int, format string) (total int, list string) {
	var parts []string
	for _, key := range slices.SortedFunc(maps.Keys(counts), func(a, b K) int { return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b)) }) {
		total += counts[key]
		parts = append(parts, fmt.Sprintf(format, words.Number(float64(counts[key])), key))
	}
	return total, strings.Join(parts, ", ")
}

func peakText(peak *report.Load) string {
	if peak == nil {
		return ""
	}
	text := fmt.Sprintf("%s running, %s waiting", words.Number(float64(peak.Running)), words.Number(float64(peak.Waiting)))
	if peak.KVCache != nil {
		text += ", KV cache " + words.Percent(*peak.KVCache)
	}
	return text + ", " + words.Number(peak.OutputRate) + " tokens/s out"
}

// conditionsText names each condition once.
func conditionsText(r *report.Run) string {
	var order []string
	times := map[string][]*report.Condition{}
	for _, c := range r.Conditions {
		if times[c.Name] == nil {
			order = append(order, c.Name)
		}
		times[c.Name] = append(times[c.Name], c)
	}
	var parts []string
	for _, name := range order {
		parts = append(parts, name+" "+timesText(times[name], r.End))
	}
	if r.MoreConditions > 0 {
		parts = append(parts, words.Number(float64(r.MoreConditions))+" more were raised later")
	}
	return strings.Join(parts, "; ")
}

func timesText(times []*report.Condition, end time.Time) string {
	first := times[0]
	if len(times) == 1 && first.Cleared.IsZero() {
		return "from " + words.Time(first.Time) + " on"
	}
	if len(times) == 1 {
		return words.Period(first.Time, first.Cleared)
	}
	var total time.Duration
	for _, c := range times {
		total += max(0, clearedAt(c, end).Sub(c.Time))
	}
	return fmt.Sprintf("%s from %s, for %s in all", words.Count(len(times), "time"), words.Time(first.Time), words.Duration(total))
}

func clearedAt(c *report.Condition, end time.Time) time.Time {
	if c.Cleared.IsZero() {
		return end
	}
	return c.Cleared
}

// trouble names the latest death of a server, or else its conditions.
func trouble(s *report.Server) string {
	var conditions []string
	for _, r := range slices.Backward(s.Runs) {
		if r.Failure != nil && s.FailureCount > 1 {
			return fmt.Sprintf("%s (%s)", r.Failure.Name(), words.Count(s.FailureCount, "death"))
		}
		if r.Failure != nil {
			return r.Failure.Name()
		}
		for _, c := range r.Conditions {
			conditions = append(conditions, c.Name)
		}
	}
	slices.Sort(conditions)
	return strings.Join(slices.Compact(conditions), ", ")
}

// failures are the verdicts on deaths.
func failures(r *report.Report) []*report.Verdict {
	return slices.DeleteFunc(slices.Clone(r.Verdicts), func(v *report.Verdict) bool { return v.Failure == nil })
}
