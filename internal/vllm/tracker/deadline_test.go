package tracker

import (
	"encoding/json"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/otelcol-vllm/otelcol-vllm/internal/logline/record"
	"github.com/otelcol-vllm/otelcol-vllm/internal/text/scan"
	"github.com/otelcol-vllm/otelcol-vllm/internal/vllm/syntax"
)

func prints(text string) func(*Server, time.Time) {
	return func(s *Server, at time.Time) {
		var m syntax.Message
		syntax.Parser{}.Parse(scan.Text(strings.TrimSpace(text)), false, &m)
		s.Handle(&m, &Origin{At: at, Stamp: at})
	}
}

// happenings start each of the things that wait for a time.
var happenings = []func(*Server, time.Time){
	prints(versionLine),
	prints("Application startup complete."),
	prints(stats(5, 4, 0, 9)),
	prints(idle(4)),
	prints(idle(0)),
	prints(arrives("a")),
	prints("Aborted request a."),
	prints("WorkerProc hit an exception."),
	prints("Shutdown initiated (timeout=0)"),
	prints("Shutting down"),
	func(s *Server, _ time.Time) { s.Restart() },
	func(s *Server, at time.Time) { s.Conditions.Stalled.noteHang(s, "workers", at, time.Minute) },
	func(s *Server, at time.Time) {
		s.End.observeEnd(&Text{Record: &record.Record{Text: scan.Text("Fatal Python error: Segmentation fault")}, Alone: true}, &Origin{At: at})
	},
	func(s *Server, at time.Time) {
		s.Traceback(&record.Block{Time: at, Own: true, Chain: []record.Exception{{Type: "KeyError", Text: "x"}}})
	},
}

func TestTimeChangesNothingBeforeTheDeadline(t *testing.T) {
	steps := []time.Duration{0, 300 * time.Millisecond, 2 * time.Second, 10 * time.Second, 5 * time.Minute, 15 * time.Minute, -time.Hour}
	random := rand.New(rand.NewPCG(1, 2))
	calm := 0
	for range 2000 {
		s := restored(t, "{}", testConfig(), &recorder{counts: map[string]float64{}})
		at := epoch
		for range 6 {
			happenings[random.IntN(len(happenings))](s, at)
			at = at.Add(steps[random.IntN(len(steps))])
			if s.Restarted || at.Before(s.Last) || deadline(at.Unix()) >= s.nextDeadline() {
				continue
			}
			calm++
			before := saved(t, s)
			s.Settle(at)
			s.Requests.expire(at)
			s.Conditions.onTime(at, nil)
			require.Equal(t, before, saved(t, s))
			require.False(t, s.Restarted)
		}
	}
	assert.Greater(t, calm, 1000)
}

func saved(t *testing.T, s *Server) string {
	text, err := json.Marshal(s)
	require.NoError(t, err)
	return string(text)
}
