package rules

// PhaseRule tells the phase in which an error was raised from its frames.
type PhaseRule struct {
	Phase string
	Frame *Pattern
}

// phaseOf prefers the frames to the log's lines, which may be switched off or cut away.
// But a server that has been ready is serving, whatever code it runs.
func (c *Catalogue) phaseOf(frames, logged string) string {
	if logged == Serving {
		return Serving
	}
	for _, rule := range c.Phases {
		if rule.Frame.Matches(frames) {
			return rule.Phase
		}
	}
	return logged
}

// Phase is that of the start in which the error was raised, or Serving, or "" if nothing shows it.
func (d Diagnosis) Phase() string { return d.facts.Phase }
