package stamp

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/otelcol-vllm/otelcol-vllm/internal/testutil/fakelog"
	"github.com/otelcol-vllm/otelcol-vllm/internal/text/scan"
)

func TestATimeInTheSameMinuteIsReadAsAnyOther(t *testing.T) {
	times := []string{"2026-03-14T09:26:53.120456789Z stdout", "2026-03-14T09:26:07.5+05:30 stdout", "2026-03-14T09:26:60Z"}
	var recent Recent
	for text := range fakelog.Damaged(times, 50_000) {
		rest, wantRest := scan.Text(text), scan.Text(text)
		got, ok := recent.ISO(&rest)
		want, wantOK := ISO(&wantRest)
		require.Equal(t, []any{want, wantOK, wantRest}, []any{got, ok, rest}, text)
	}
}
