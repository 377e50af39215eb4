package rules

import (
	"math"
	"slices"
	"strconv"

	"go.yaml.in/yaml/v3"
)

// Value is a figure that an entry works out from a fact. The steps are taken in the order of the fields.
type Value struct {
	// Of names the fact.
	Of    string
	Times float64
	Plus  float64
	// NextOf lists the only values that are allowed, in rising order. The first that is no smaller is taken.
	NextOf []float64 `yaml:"next_of"`
	// PowerOfTwoDividing names a fact. The largest power of two that divides it, and is no larger, is taken.
	PowerOfTwoDividing string `yaml:"power_of_two_dividing"`
	// Decimals is how many the result keeps. It is rounded down.
	Decimals int
}

// UnmarshalYAML refuses a misspelt step.
func (v *Value) UnmarshalYAML(node *yaml.Node) error {
	type fields Value
	return decodeStrictly(node, (*fields)(v))
}

func (v *Value) facts() []string {
	if v.PowerOfTwoDividing == "" {
		return []string{v.Of}
	}
	return []string{v.Of, v.PowerOfTwoDividing}
}

// compute returns "" if a fact is missing, or if the result is not above 0.
func (v *Value) compute(facts Facts) string {
	n, ok := number(facts.Get(v.Of))
	if !ok {
		return ""
	}
	if v.Times != 0 {
		n *= v.Times
	}
	n += v.Plus
	if v.NextOf != nil {
		n = nextOf(v.NextOf, n)
	}
	if v.PowerOfTwoDividing != "" {
		whole, _ := number(facts.Get(v.PowerOfTwoDividing))
		n = powerOfTwoDividing(whole, n)
	}
	n = roundDown(n, v.Decimals)
	if n > 0 && !math.IsInf(n, 0) {
		return strconv.FormatFloat(n, 'f', -1, 64)
	}
	return ""
}

func nextOf(allowed []float64, n float64) float64 {
	i := slices.IndexFunc(allowed, func(value float64) bool { return value >= n })
	if i < 0 {
		return 0
	}
	return allowed[i]
}

func powerOfTwoDividing(whole, most float64) float64 {
	found := 0.0
	for power := 1.0; power <= min(whole, most) && math.Mod(whole, power) == 0; power *= 2 {
		found = power
	}
	return found
}

func roundDown(n float64, decimals int) float64 {
	const slack = 1e-9 // 0.95 - 0.05 is a hair under 0.9
	scale := math.Pow10(decimals)
	return math.Floor(n*scale+slack) / scale
}
