package main

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestTheOutputNeverReplacesALog(t *testing.T) {
	folder, text := t.TempDir(), textOf(newServer())
	log := write(t, filepath.Join(folder, "jobs", "a.out"), text)
	partner := write(t, filepath.Join(folder, "jobs", "a.err"), text)
	link := filepath.Join(t.TempDir(), "link.txt")
	require.NoError(t, os.Link(log, link))
	for _, args := range [][]string{
		{"-o", log, folder},
		{"-o", link, folder},
		{"-o", partner, "-f", "otlp", log},
		{"-o", log, "--exclude", log, folder},
	} {
		got := command(args...)
		assert.Equal(t, exitUsage, got.status, args)
		assert.Contains(t, got.err, "would overwrite the log")
		assert.Equal(t, text, read(t, args[1]))
	}
}

func TestTheOutputReplacesAnEarlierReportAmongTheLogs(t *testing.T) {
	folder := t.TempDir()
	write(t, filepath.Join(folder, "a.log"), textOf(newServer()))
	for _, flags := range [][]string{{"-f", "text"}, {"--color", "always"}, {"-f", "html"}, {"-f", "markdown"}, {"-f", "csv"}, {"--compare"}, {"-f", "json"}, {"-f", "otlp"}, {"-f", "text"}} {
		got := command(append(flags, "-o", filepath.Join(folder, "report"), folder)...)
		assert.Equal(t, result{}, got, flags)
	}
}
