package report

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/otelcol-vllm/otelcol-vllm/internal/vllm/tracker"
)

func TestAFloodFromOneLineOfCodeHidesNoOtherMessage(t *testing.T) {
	const flood = 10 * mostKeysOfSource
	all := messages{}
	redacted := 0
	log := func(file string, key uint64, body string) {
		all.countLogged(&tracker.Logged{
			File:    file,
			Wording: func() uint64 { return key },
			Body:    func() string { redacted++; return body },
		}, moment{})
	}
	for key := range uint64(flood) {
		log("store.py", key, "Cannot find [redacted]")
	}
	log("store.py", 0, "Cannot find [redacted]")
	log("disk.py", flood, "The disk is full")

	var listed []string
	for _, m := range all.byWording {
		listed = append(listed, fmt.Sprint(m.Count, " ", m.Text))
	}
	assert.ElementsMatch(t, []string{"1001 Cannot find [redacted]", "1 The disk is full"}, listed)
	assert.Equal(t, flood-mostKeysOfSource, all.others.Count)
	assert.Equal(t, mostKeysOfSource+1, redacted)
}
