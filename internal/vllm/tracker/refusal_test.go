package tracker

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/otelcol-vllm/otelcol-vllm/internal/logline/record"
)

func requestError(at time.Duration, errorType, text string) *record.Block {
	frame := `File "/opt/venv/lib/python3.12/site-packages/vllm/entrypoints/openai/serving_engine.py", line 9, in _validate_input`
	return &record.Block{Time: epoch.Add(at), Chain: []record.Exception{{Type: errorType, Text: text, Frames: []string{frame}}}}
}

func TestARequestErrorIsDiagnosedAnewUntilItsEventIsSent(t *testing.T) {
	s := restored(t, "{}", testConfig(), nil)
	tooLong := func(at time.Duration, tokens int) *Cause {
		return s.Errors.requestCause(requestError(at, "ValueError", fmt.Sprintf("The request has %d input tokens.", tokens)))
	}
	first := tooLong(0, 5000)
	assert.Contains(t, tooLong(time.Second, 6000).Message, "6000")

	s.Errors.Sent = append(s.Errors.Sent, first.Key)
	again := tooLong(time.Minute, 7000)
	assert.Equal(t, first.Key, again.Key)
	assert.Equal(t, epoch.Add(time.Minute), again.At)
	assert.NotContains(t, again.Message, "7000")
	assert.NotEqual(t, first.Key, s.Errors.requestCause(requestError(0, "KeyError", "The request has 1 input tokens.")).Key)
}

func TestAnErrorThatCanKillKeepsItsOwnFigures(t *testing.T) {
	s := restored(t, "{}", testConfig(), nil)
	const oom = "CUDA out of memory. Tried to allocate %d.00 GiB."
	first := s.Errors.requestCause(requestError(0, "torch.OutOfMemoryError", fmt.Sprintf(oom, 2)))
	s.Errors.Sent = append(s.Errors.Sent, first.Key)
	assert.Contains(t, s.Errors.requestCause(requestError(0, "torch.OutOfMemoryError", fmt.Sprintf(oom, 3))).Message, "3.00 GiB")
}
