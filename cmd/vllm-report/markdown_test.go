package main

import (
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/renderer/html"
)

// rendered is Markdown as GitHub reads it, with any HTML let through.
func rendered(t *testing.T, markdown string) string {
	var page strings.Builder
	gfm := goldmark.New(goldmark.WithExtensions(extension.GFM), goldmark.WithRendererOptions(html.WithUnsafe()))
	require.NoError(t, gfm.Convert([]byte(markdown), &page))
	return page.String()
}

var codeElement = regexp.MustCompile(`(?s)<code.*?</code>`)

func TestTheLogsTextStaysTextInMarkdown(t *testing.T) {
	for _, text := range []string{
		"<img src=x>![a](b)", "[a](b) www.x.example a@x.example", "@here #12 $x$ *a* _b_ ~~c~~", "` <img> `` <img> ```", `\` + "`<img>",
		"a|<img>|b", `a\|<img>`, "(<img>),<img>.", "x\n```\n<img>\n````\n<img>",
	} {
		folder := t.TempDir()
		write(t, filepath.Join(folder, text), failedWith(text))
		write(t, filepath.Join(folder, "other.log"), textOf(newServer()))
		for _, flag := range []string{"--all", "--compare"} {
			page := rendered(t, command("--raw", "-f", "markdown", flag, folder).out)
			assert.Contains(t, page, "<table>", text)
			assert.NotRegexp(t, `<img|<a |<em>|<del>|[@#$|]`, codeElement.ReplaceAllString(page, ""), text)
		}
	}
}

func TestMarkdownShowsTheDeathAndFoldsTheRest(t *testing.T) {
	path := filepath.Join(t.TempDir(), "ticket.md")
	command("-o", path, sampleLog)
	open, folded, _ := strings.Cut(rendered(t, string(read(t, path))), "<details>")
	assert.Contains(t, open, "<h3>FAILED: Died while serving: out of memory (<code>oom_while_serving</code>)</h3>")
	assert.Contains(t, open, "<code>--gpu-memory-utilization</code>")
	for _, detail := range []string{"Traceback (most recent call last)", "The KV cache was full", "Run 2"} {
		assert.Contains(t, folded, detail)
	}
}

func TestEveryFormSaysThatItIsRaw(t *testing.T) {
	for _, format := range []string{formatText, formatHTML, formatMarkdown, formatCSV} {
		for _, flag := range []string{"--brief", "--compare"} {
			assert.Contains(t, command("--raw", "-f", format, flag, failedJob).out, "not redacted", format)
		}
	}
}
