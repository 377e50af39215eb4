package emit

import "time"

// Collection says how to send a server's state with the Collector's timestamps.
type Collection struct {
	Now time.Time
	// Gauges is unset while they would describe the past.
	Gauges bool
	// History is set for the totals of a backlog, which must not look like a jump from zero.
	History bool
}

// Collect writes every series, quiet ones too: back ends drop what is not sent again.
// It reports whether a total had changed.
func (e *Emitter) Collect(c Collection) (changed bool) {
	if !e.Metrics || e.LogTime {
		return false
	}
	changed = e.totals.Dirty
	e.tally()
	// Prometheus sees an increase only between two points.
	before := c.Now.Add(-e.CollectionInterval / 2)
	for _, s := range e.totals.Series {
		if s.SentAt.IsZero() {
			s.Start = e.startOf(before)
			if !c.History {
				e.writeValue(s, s.Sent, before)
			}
		}
		e.write(s, after(s.SentAt, c.Now))
	}
	e.forgetChanges()
	if !c.Gauges {
		return changed
	}
	put := func(k key, value float64) { e.writeGauge(k, value, c.Now) }
	for _, engine := range e.server.Engines.List {
		if e.server.Alive() {
			e.engineGauges(engine, put)
		}
	}
	e.serverGauges(put)
	e.writeStart(c.Now)
	e.writeDiagnoses(c.Now)
	return changed
}

// after returns at, or if that is no later than last, the next instant that Prometheus can tell from last.
func after(last, at time.Time) time.Time {
	if next := last.Add(time.Millisecond); at.Before(next) {
		return next
	}
	return at
}
