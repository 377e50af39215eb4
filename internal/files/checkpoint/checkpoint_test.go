package checkpoint

import (
	"bytes"
	"fmt"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

type value struct{ Offset int }

func TestDecode(t *testing.T) {
	stored, err := Encode(value{Offset: 4711})
	require.NoError(t, err)
	var got value
	require.NoError(t, Decode(stored, &got))
	assert.Equal(t, value{Offset: 4711}, got)

	compressed, err := EncodeCompressed(value{Offset: 815})
	require.NoError(t, err)
	require.NoError(t, Decode(compressed, &got))
	assert.Equal(t, value{Offset: 815}, got)

	for want, bad := range map[string][]byte{
		"from a newer release": bytes.Replace(stored, []byte("state 4 "), []byte("state 99 "), 1),
		"checksum is wrong":    bytes.Replace(stored, []byte(":4711"), []byte(":4712"), 1),
		"it is damaged":        stored[:len(stored)-1],
		"no header":            []byte(`{"Offset": 1}`),
	} {
		assert.ErrorContains(t, Decode(bad, new(value)), want)
	}
}

// Each retired.N.state is retired.json as format N compresses it. The files are never changed.
func TestEveryCompressedFormatOpens(t *testing.T) {
	want, err := os.ReadFile("testdata/retired.json")
	require.NoError(t, err)
	for version := 2; version <= Version; version++ {
		stored, err := os.ReadFile(fmt.Sprintf("testdata/retired.%d.state", version))
		require.NoError(t, err)
		_, body, _ := bytes.Cut(stored, []byte("\n"))
		got, err := decompress(body, version)
		require.NoError(t, err, version)
		assert.JSONEq(t, string(want), string(got), version)
	}
}
