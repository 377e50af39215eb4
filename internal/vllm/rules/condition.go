package rules

import (
	"slices"
)

// ConditionEntry words a condition. The tracker decides when it holds.
type ConditionEntry struct {
	Name string
	// Summary is its line in the runbook's index, and Runbook its text there.
	Summary, Runbook string
	// Evidence says what decided it.
	Evidence, Advice Advice
}

// Condition returns the entry of that name, or nil.
func (c *Catalogue) Condition(name string) *ConditionEntry {
	for _, entry := range c.Conditions {
		if entry.Name == name {
			return entry
		}
	}
	return nil
}

// Wait is a kind of line that only reports a wait, and so shows no progress.
type Wait struct {
	Name string
	// For ends the sentence "It waits for".
	For string
	// Stalls is set if a server that prints it moves no token. The line comes every `seconds`, which is a group of the pattern, or within a minute.
	Stalls bool
	// Native is set for a line of PyTorch's, which has no header. Its advice is also for a server that is up.
	Native bool
	Match  []*Match
	// Advice is for a start that is stuck in this wait.
	Advice Advice
}

// WaitOf returns the wait that a line reports, or nil, and the match's named groups.
func (c *Catalogue) WaitOf(line string) (*Wait, map[string]string) {
	found := c.matchLine(line)
	return found.wait, found.waitGroups
}

// FirstWait returns the wait that says the most among those named, or nil.
func (c *Catalogue) FirstWait(names ...string) *Wait {
	for _, wait := range c.Waits {
		if slices.Contains(names, wait.Name) {
			return wait
		}
	}
	return nil
}
