package tracker

import "time"

// isCalm reports whether the passing of time up to now changes nothing, as between nearly any two lines of a busy server.
// Whatever waits for a time in Settle, expireRequests or a timed condition must show here.
func (s *Server) isCalm(now time.Time) bool {
	if s.Status != Ready || s.restarted || s.uncleanRuns > 0 || !s.Run.findings.Hang.Until.IsZero() {
		return false
	}
	return s.Run.faults.isCalm() && s.requestsAreCalm(now) && s.enginesAreCalm(now)
}

func (f *faults) isCalm() bool {
	return f.death == nil && f.crash == nil && !f.awaitsReason() && f.engineSignal.IsZero() && len(f.exceptions) == 0
}

func (s *Server) requestsAreCalm(now time.Time) bool {
	q := &s.requests
	if q.closing.oldest != nil || !q.bounded.IsZero() {
		return false
	}
	return q.open.oldest == nil || surelyWithin(q.open.oldest.Start, now, s.cfg.RequestTimeout)
}

func (s *Server) enginesAreCalm(now time.Time) bool {
	for _, e := range s.Engines {
		if e.window.held || (e.hasWork() && !surelyWithin(e.moved, now, s.cfg.Conditions.Stalled.For)) {
			return false
		}
	}
	return true
}

// surelyWithin goes by whole seconds, and so is false in the last of them.
func surelyWithin(since, now time.Time, d time.Duration) bool {
	return now.Unix()-since.Unix() < int64(d/time.Second)
}
