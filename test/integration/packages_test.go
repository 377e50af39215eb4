//go:build integration

package integration

import (
	"crypto/sha256"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/otelcol-vllm/otelcol-vllm/internal/testutil/fakelog"
	"github.com/otelcol-vllm/otelcol-vllm/tools/demo/fleet"
)

func TestArchiveWorksAsItIs(t *testing.T) {
	name := fmt.Sprintf("otelcol-vllm_%s_%s_%s", version(t), runtime.GOOS, runtime.GOARCH)
	archive, dir := checkout(t, "dist/"+name+".tar.gz"), t.TempDir()
	assert.Contains(t, read(t, checkout(t, "dist/checksums.txt")), fmt.Sprintf("%x  %s.tar.gz\n", sha256.Sum256([]byte(read(t, archive))), name))
	output(t, exec.Command("tar", "-xzf", archive, "-C", dir))
	dir = filepath.Join(dir, name)
	binary := filepath.Join(dir, "otelcol-vllm")
	assert.Equal(t, "otelcol-vllm version "+version(t)+"\n", output(t, exec.Command(binary, "--version")))
	assert.Equal(t, "vllm-report "+version(t)+"\n", output(t, exec.Command(filepath.Join(dir, "vllm-report"), "--version")))
	report := exec.Command(filepath.Join(dir, "vllm-report"), "examples/failed-start.log")
	report.Dir = dir
	explained, _ := report.Output() // its status tells of the failure
	assert.Contains(t, string(explained), "--max-model-len")

	log := fakelog.Log{Now: time.Now().Add(-time.Minute)}
	log.Start("Qwen/Qwen3-8B", time.Second)
	log.Wait(10 * time.Second).Stats(fakelog.Load{Generation: 50, Running: 7})
	require.NoError(t, os.WriteFile(filepath.Join(dir, "vllm.log"), fakelog.Plain.Bytes(log.Take()), 0o600))

	port := freePorts(t, 1)[0]
	cmd := exec.Command(binary, "--config=config.yaml", noTelemetry)
	cmd.Dir = dir
	collector := collect(t, withEnv(cmd, "METRICS_PORT="+port))
	require.EventuallyWithT(t, func(c *assert.CollectT) {
		assert.Regexp(c, `(?m)^vllm_request_running\{.*Qwen3-8B.*\} 7$`, get(c, "http://localhost:"+port+"/metrics"))
		assert.Contains(c, collector.Log(), "vllm.server.ready")
		assert.Contains(c, collector.Log(), "vllm startup")
	}, patience, tick)
	assert.NoError(t, collector.Stop())
}

func TestOwnCollector(t *testing.T) {
	const module = "github.com/otelcol-vllm/otelcol-vllm"
	manifest := read(t, checkout(t, "examples/ocb/manifest.yaml"))
	pathLine := regexp.MustCompile(`(?m)^ +path: .*\n`)

	t.Run("by path", func(t *testing.T) {
		dir := t.TempDir()
		require.NoError(t, os.Symlink(checkout(t, "."), filepath.Join(dir, "otelcol-vllm")))
		buildAndRun(t, filepath.Join(dir, "mine"), manifest)
	})

	// This builds the last commit, not the working tree.
	t.Run("from a git URL", func(t *testing.T) {
		remote := filepath.Join(t.TempDir(), "remote.git")
		output(t, exec.Command("git", "clone", "--quiet", "--bare", checkout(t, "."), remote))
		// A checkout in CI may be on no branch, and Go looks for a commit only under branches and tags.
		output(t, exec.Command("git", "-C", remote, "update-ref", "refs/heads/under-test", "HEAD"))
		commit := strings.TrimSpace(output(t, exec.Command("git", "-C", remote, "rev-parse", "HEAD")))
		pinned := strings.Replace(pathLine.ReplaceAllString(manifest, ""), module+" v"+version(t), module+" "+commit, 1)
		buildAndRun(t, t.TempDir(), pinned, "GOPRIVATE="+module, "GIT_ALLOW_PROTOCOL=file", "GIT_CONFIG_COUNT=1",
			"GIT_CONFIG_KEY_0=url.file://"+remote+".insteadOf", "GIT_CONFIG_VALUE_0=https://"+module)
	})
}

func buildAndRun(t *testing.T, dir, manifest string, env ...string) {
	t.Helper()
	require.NoError(t, os.MkdirAll(dir, 0o755))
	require.NoError(t, os.WriteFile(filepath.Join(dir, "manifest.yaml"), []byte(manifest), 0o600))
	build := exec.Command(checkout(t, "bin/tools/builder"), "--config=manifest.yaml")
	build.Dir = dir
	output(t, withEnv(build, env...))

	s := newSink(t)
	f, logs := history(t, t.TempDir(), fleet.Recovered)
	collector := collect(t, exec.Command(filepath.Join(dir, "my-collector", "my-collector"), noTelemetry, fmt.Sprintf(`--config=yaml:
receivers: {vllm: {include: [%q], start_at: beginning, collection_interval: 1s}}
exporters: {otlp_http: {endpoint: %q}}
service:
  pipelines:
    metrics: {receivers: [vllm], exporters: [otlp_http]}
    traces: {receivers: [vllm], exporters: [otlp_http]}
    logs: {receivers: [vllm], exporters: [otlp_http]}
`, logs, s.URL)))
	s.awaitAll(t, f)
	assert.NoError(t, collector.Stop())
}
