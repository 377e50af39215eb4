package tail

import (
	"path/filepath"
	"strings"
)

// globs holds patterns by their fixed starts. A path then meets only those that can match it, even among thousands.
type globs map[string][]string

func (g globs) add(pattern string) {
	start, rest := splitPattern(filepath.ToSlash(pattern))
	if !strings.ContainsAny(rest, `*?[{\`) {
		start = filepath.Join(start, rest)
	}
	g[start] = append(g[start], pattern)
}

func (g globs) match(path string) bool {
	for start := path; !matches(g[start], path); start = filepath.Dir(start) {
		if start == filepath.Dir(start) {
			return false
		}
	}
	return true
}
