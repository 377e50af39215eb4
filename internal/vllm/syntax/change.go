package syntax

import (
	"net/http"

	"github.com/otelcol-vllm/otelcol-vllm/internal/limit"
	"github.com/otelcol-vllm/otelcol-vllm/internal/text/scan"
)

// Change is something that was done to a running server.
type Change struct {
	// Weights and KVCache say what has woken up.
	Weights, KVCache bool
	// Adapter is a LoRA adapter's name.
	Adapter string
}

func parseChange(t scan.Text, m *Message) bool {
	m.Change = Change{}
	switch {
	// It took 2.418230 seconds to fall asleep.
	// It took 0.871204 seconds to wake up tags {'weights', 'kv_cache'}.
	case t.Skip("It took "):
		t.Float()
		if t.HasPrefix(" seconds to fall asleep") {
			return m.is(FellAsleep, true)
		}
		if !t.Skip(" seconds to wake up") {
			return false
		}
		all := !t.Contains("'")
		m.Change = Change{Weights: all || t.Contains("'weights'"), KVCache: all || t.Contains("'kv_cache'")}
		return m.is(WokeUp, true)

	// Loaded new LoRA adapter: name 'sql', path '/adapters/sql'
	case t.Skip("Loaded new LoRA adapter: name '"):
		return m.adapter(AdapterLoaded, t)
	// Removed LoRA adapter: name 'sql'
	case t.Skip("Removed LoRA adapter: name '"):
		return m.adapter(AdapterRemoved, t)
	}
	return false
}

// adapter reads a name that a client may have chosen, and that vLLM quotes without escaping.
func (m *Message) adapter(kind Kind, t scan.Text) bool {
	name := t.While(func(c byte) bool { return c != '\'' })
	m.Change.Adapter = name.Copy(limit.NameBytes)
	m.Request.OpenEnded = true
	return m.is(kind, true)
}

// PausesScheduler says whether a call pauses the scheduler or lets it go on, if it does either.
func PausesScheduler(a *AccessLine) (pauses, known bool) {
	if a.Status != http.StatusOK || a.Method != http.MethodPost {
		return false, false
	}
	switch a.Route {
	case "/sleep", "/pause":
		return true, true
	case "/wake_up", "/resume":
		return false, true
	}
	return false, false
}
