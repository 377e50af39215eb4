package stamp

import "time"

// Dating says how the lines of a log stand to the present. Its servers share one.
type Dating struct {
	// Zone is the one in which its times were printed, as far as is known.
	Zone *time.Location
	// Skew is how far the log's clock is ahead of the true time, because it was set before that was known.
	Skew time.Duration
	// Ahead is how far at least it is ahead beyond that, in a zone that is not known.
	Ahead time.Duration
	// Past is set while the lines are ones that an earlier run of the component may have sent.
	Past bool
}

// Instant returns the true time of one on the log's clock.
func (d *Dating) Instant(at time.Time) time.Time {
	if d.Skew == 0 {
		return at
	}
	return at.Add(-d.Skew)
}

// Local is Instant, in the log's zone.
func (d *Dating) Local(at time.Time) time.Time { return d.Instant(at).In(d.Zone) }
