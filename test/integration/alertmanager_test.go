//go:build integration

package integration

import (
	"bytes"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/otelcol-vllm/otelcol-vllm/tools/demo/stack"
)

// notification is what Alertmanager posts to a webhook.
type notification struct {
	Receiver, Status string
	Alerts           []alert
}

// alertmanager runs $ALERTMANAGER with the config that we ship, and is its webhook.
type alertmanager struct {
	address string
	mu      sync.Mutex
	got     []notification
}

// groupInterval is the config's, in a test. The other waits are cut too.
const groupInterval = 2 * time.Second

func startAlertmanager(t *testing.T) *alertmanager {
	t.Helper()
	a := &alertmanager{address: "127.0.0.1:" + freePorts(t, 1)[0]}
	webhook := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		var n notification
		assert.NoError(t, json.NewDecoder(r.Body).Decode(&n))
		a.mu.Lock()
		defer a.mu.Unlock()
		a.got = append(a.got, n)
	}))
	t.Cleanup(webhook.Close)
	config := strings.NewReplacer(
		"https://hooks.example.com", webhook.URL,
		"group_wait: 1m", "group_wait: 8s", "group_wait: 9m", "group_wait: 40s", "group_interval: 5m", "group_interval: "+groupInterval.String(),
	).Replace(read(t, checkout(t, "deploy/alertmanager/alertmanager.yml")))
	require.Equal(t, strings.Count(config, "url: "), strings.Count(config, "url: "+webhook.URL), "every receiver must be the test's")
	dir := t.TempDir()
	path := filepath.Join(dir, "alertmanager.yml")
	require.NoError(t, os.WriteFile(path, []byte(config), 0o600))
	cmd := exec.Command(program(t, "ALERTMANAGER"), "--config.file="+path, "--storage.path="+dir, "--web.listen-address="+a.address, "--cluster.listen-address=")
	require.NoError(t, serve(t, cmd).Await(t.Context(), func() bool {
		return stack.GetJSON("http://"+a.address+"/api/v2/status", &struct{}{}) == nil
	}))
	return a
}

func (a *alertmanager) notifications() []notification {
	a.mu.Lock()
	defer a.mu.Unlock()
	return slices.Clone(a.got)
}

// The alerts come as from several Prometheus servers, whose rules do not see each other's.
func TestAlertmanagerHoldsBackWhatAnotherAlertExplains(t *testing.T) {
	a := startAlertmanager(t)
	var alerts []map[string]any
	var heard []string
	for name, tc := range map[string]struct {
		alert, severity, workload, group, role string
		isHeard                                bool
	}{
		"origin":                      {"VLLMServerFailed", "warning", "big", "a", "origin", true},
		"its witness":                 {"VLLMServerFailed", "warning", "big", "a", "witness", false},
		"its witness that stays down": {"VLLMServerDown", "critical", "big", "a", "witness", true},
		"another group's witness":     {"VLLMServerFailed", "warning", "big", "b", "witness", true},
		"bad node":                    {"VLLMNodeFault", "critical", "", "", "", true},
		"loop":                        {"VLLMCrashLoop", "critical", "chat", "c", "origin", true},
		"its failure":                 {"VLLMServerFailed", "warning", "chat", "", "origin", false},
		"its looping witness":         {"VLLMCrashLoop", "critical", "chat", "c", "witness", false},
		"its queue":                   {"VLLMQueueing", "warning", "chat", "", "", false},
		"another workload's queue":    {"VLLMQueueing", "warning", "code", "", "", true},
	} {
		alerts = append(alerts, map[string]any{"labels": map[string]string{
			"alertname": tc.alert, "severity": tc.severity, "vllm_workload_name": tc.workload, "vllm_group_id": tc.group, "vllm_failure_role": tc.role, "case": name,
		}})
		if tc.isHeard {
			heard = append(heard, name)
		}
	}
	body, err := json.Marshal(alerts)
	require.NoError(t, err)
	response, err := http.Post("http://"+a.address+"/api/v2/alerts", "application/json", bytes.NewReader(body))
	require.NoError(t, err)
	require.NoError(t, response.Body.Close())
	require.EventuallyWithT(t, func(c *assert.CollectT) {
		var active []alert
		require.NoError(c, stack.GetJSON("http://"+a.address+"/api/v2/alerts?inhibited=false", &active))
		var names []string
		for _, one := range active {
			names = append(names, one.Labels["case"])
		}
		assert.ElementsMatch(c, heard, names)
	}, patience, tick)
}
