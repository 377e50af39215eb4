package words

// Latency is Seconds for a time that may be short, such as "80ms" or "18.7s".
func Latency(seconds float64) string {
	switch {
	case seconds > 0 && seconds < 1:
		return Number(1000*seconds) + "ms"
	case seconds < 60:
		return Number(seconds) + "s"
	}
	return Seconds(seconds)
}
