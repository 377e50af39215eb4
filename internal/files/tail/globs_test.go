package tail

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestAPathMeetsEveryGlobThatCanMatchIt(t *testing.T) {
	patterns := []string{"/a/b.log", "/a/*.out", "/**/c.log", "/{a/x,w}/d.log", Escape("/a/e[1].log"), Escape("/f{2}") + "/**", Escape(`/g\h/i`), "x/*.log"}
	paths := []string{"/a/b.log", "/a/b.log/z", "/a/b.out", "/c.log", "/a/x/c.log", "/a/x/d.log", "/w/d.log", "/a/e[1].log", "/a/e1.log", "/f{2}/y/z", `/g\h/i`, "x/a.log"}
	for _, pattern := range patterns {
		g := globs{}
		g.add(pattern)
		for _, path := range paths {
			assert.Equal(t, matches([]string{pattern}, path), g.match(path), "%s on %s", pattern, path)
		}
	}
}
