package emit

// Absorb adds the totals of another emitter of the same server, which has sent none of them.
func (e *Emitter) Absorb(other *Emitter) {
	other.tally()
	for _, from := range other.totals.Series {
		to := e.series(&from.key)
		if to == nil {
			continue
		}
		to.Total.Sum += from.Total.Sum
		for i, count := range from.Total.Buckets {
			to.Total.Buckets[i] += count
		}
		e.totals.Dirty = true
	}
}

// Reset makes the server count from zero.
func (e *Emitter) Reset() {
	*e.totals = Totals{UIDs: e.totals.UIDs}
	e.reindex()
}
