//go:build integration

package integration

import (
	"crypto/sha256"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestReleaseChartNamesItsImage(t *testing.T) {
	name := "otelcol-vllm-" + version(t) + ".tgz"
	packaged := checkout(t, "dist/"+name)
	assert.Contains(t, read(t, checkout(t, "dist/checksums.txt")), fmt.Sprintf("%x  %s\n", sha256.Sum256([]byte(read(t, packaged))), name))
	manifest := output(t, helm(t, "template", "test", packaged, withPrometheus))
	assert.Equal(t, "registry.example.com/otelcol-vllm:"+version(t), dig(podOf(t, manifest), "containers", 0, "image"))
	assert.NotEmpty(t, dig(object(t, manifest, "PrometheusRule"), "spec", "groups"))
}

func TestReleaseNotesAreThoseOfTheTag(t *testing.T) {
	notes := func(changelog, tag string) *exec.Cmd {
		path := filepath.Join(t.TempDir(), "CHANGELOG.md")
		require.NoError(t, os.WriteFile(path, []byte(changelog), 0o600))
		return exec.Command(checkout(t, "scripts/release-notes.sh"), path, tag)
	}
	const released = "## 1.1.0\n### Added\n- New\n## 1.0.0\n- Old\n"
	assert.Equal(t, "### Added\n- New\n", output(t, notes("# Changelog\n"+released, "v1.1.0")))
	require.Error(t, notes(released, "v1.0.0").Run())
	require.Error(t, notes("## Unreleased\n"+released, "v1.1.0").Run())
}
