package main

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestNumber(t *testing.T) {
	for v, want := range map[float64]string{0: "0", 999: "999", 1000: "1,000", -123: "-123", -1234567.25: "-1,234,567.25", 0.99649: "0.996"} {
		assert.Equal(t, want, number(v))
	}
}

func TestControlCharactersDoNotReachTheTerminal(t *testing.T) {
	assert.Equal(t, "id [2J x", printable("id\x1b[2J\u009bx"))
}
