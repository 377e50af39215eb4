// Package names holds the names and units of metadata.yaml. `make generate` writes them.
package names

// Kind is the type of a metric.
type Kind uint8

// The kinds.
const (
	IntGauge Kind = iota
	DoubleGauge
	Counter
	Histogram
)

// Labels are the values of a metric's attributes, in the order of metadata.yaml.
// The model, the engine, the HTTP status and the provider are not among them.
type Labels [6]string

// Metric describes a metric.
type Metric struct {
	Kind              Kind
	Unit, Description string
	// Labels are the names of those attributes.
	Labels []string
	// Bounds are those of a histogram's buckets.
	Bounds []float64
}
