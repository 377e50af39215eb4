package rules

import (
	"slices"
	"strings"

	"github.com/otelcol-vllm/otelcol-vllm/internal/text/scan"
)

// release returns a version's three numbers, and reports false if it names no release.
func release(version string) (numbers [3]int, ok bool) {
	// A build from a checkout without tags calls itself 0.1.dev123 or 0.0.0, whatever its age.
	if strings.HasPrefix(version, "0.1.dev") || strings.HasPrefix(version, "0.0.") {
		return numbers, false
	}
	text := scan.Text(strings.TrimPrefix(version, "v"))
	for i := range numbers {
		numbers[i], ok = text.Int()
		if !ok {
			return numbers, i == 2 // a missing third number is 0
		}
		if !text.Skip(".") {
			return numbers, i > 0
		}
	}
	return numbers, true
}

// CompareVersions orders two versions of vLLM, and reports false if either names no release.
func CompareVersions(a, b string) (int, bool) {
	x, xOK := release(a)
	y, yOK := release(b)
	return slices.Compare(x[:], y[:]), xOK && yOK
}
