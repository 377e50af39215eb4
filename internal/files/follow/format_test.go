package follow

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/cespare/xxhash/v2"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/otelcol-vllm/otelcol-vllm/internal/files/checkpoint"
	"github.com/otelcol-vllm/otelcol-vllm/internal/otlp/deliver"
)

// The files in testdata/format* are never changed. Each KIND.NAME.state of format 1 is a value that its release
// stored after it had read a made-up log, and together they set every field. That of format 3 has a value of its own in each field.

// valuesIn lists those of a JSON document that are not zero, by the name of their field. A map's keys count too.
func valuesIn(t *testing.T, document []byte) map[string][]string {
	var root any
	decoder := json.NewDecoder(bytes.NewReader(document))
	decoder.UseNumber()
	require.NoError(t, decoder.Decode(&root))
	zeros := []any{nil, false, "", json.Number("0"), time.Time{}.Format(time.RFC3339)}
	found := map[string][]string{}
	var visit func(field string, node any)
	visit = func(field string, node any) {
		switch node := node.(type) {
		case map[string]any:
			for key, child := range node {
				found[key] = append(found[key], "key")
				visit(key, child)
			}
		case []any:
			for _, child := range node {
				visit(field, child)
			}
		default:
			if !slices.Contains(zeros, node) {
				found[fmt.Sprint(node)] = append(found[fmt.Sprint(node)], field)
			}
		}
	}
	visit("", root)
	return found
}

func TestEveryStoredValueSurvivesItsMigration(t *testing.T) {
	// These are worked out anew, or become the name of a stage or a hint. An access line is saved without its addresses.
	derived := []string{"key", "Name", "Precedence", "Proven", "Started", "Headless", "Interrupted", "Text", "Traceback"}
	paths, err := filepath.Glob("testdata/format*/*.state")
	require.NoError(t, err)
	require.Greater(t, len(paths), 30)
	for _, path := range paths {
		stored, err := os.ReadFile(path)
		require.NoError(t, err)
		var migrated json.RawMessage
		require.NoError(t, checkpoint.Decode(stored, &migrated), path)
		kind, _, _ := strings.Cut(filepath.Base(path), ".")
		value := map[string]any{"source": &Checkpoint{}, "index": &storedIndex{}, "unsent": &deliver.Unsent{}}[kind]
		decoder := json.NewDecoder(bytes.NewReader(migrated))
		decoder.DisallowUnknownFields()
		require.NoError(t, decoder.Decode(value), path)

		again, err := json.Marshal(value)
		require.NoError(t, err)
		_, body, _ := bytes.Cut(stored, []byte("\n"))
		kept := valuesIn(t, again)
		for value, fields := range valuesIn(t, body) {
			fields = slices.DeleteFunc(fields, func(field string) bool { return slices.Contains(derived, field) })
			assert.GreaterOrEqual(t, len(kept[value]), len(fields), "%s: %s in %s", path, value, fields)
		}
	}
}

func TestAStoredStreamOfSystemdsOwnLinesIsNoServer(t *testing.T) {
	for name, servers := range map[string]int{"init.scope": 0, "node-1 systemd": 0, "vllm.service": 1} {
		body := fmt.Sprintf(`{"State":{"Streams":[{"Name":%q,"Proven":true,"Started":true}]}}`, name)
		var saved Checkpoint
		require.NoError(t, checkpoint.Decode(fmt.Appendf(nil, "vllm-state 1 %016x\n%s", xxhash.Sum64String(body), body), &saved))
		assert.Equal(t, servers, saved.State.Servers(), name)
	}
}
