package tail

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// CheckPattern returns an error for a glob that cannot be used.
func CheckPattern(pattern string) error {
	if pattern == "" || !doublestar.ValidatePathPattern(pattern) {
		return fmt.Errorf(`%q is not a glob: close each [ and {, or put a \ before it`, pattern)
	}
	return nil
}

// Correction says what to write in place of a valid glob that cannot match what was meant. It is empty for any other.
func Correction(pattern string) string {
	if strings.HasPrefix(pattern, "~") {
		user, rest, _ := strings.Cut(pattern, "/")
		home := "${env:HOME}"
		if user != "~" {
			home = "/home/" + user[1:]
		}
		return fmt.Sprintf("%q begins with ~, which only a shell expands: write the whole path, such as %s/%s", pattern, home, rest)
	}
	if strings.Contains(pattern, anyDepth) { // it leads into folders
		return ""
	}
	paths, _ := doublestar.FilepathGlob(filepath.Clean(pattern))
	if len(paths) == 0 || slices.ContainsFunc(paths, func(path string) bool { return !isFolder(path) }) {
		return ""
	}
	folder := strings.TrimRight(pattern, "/")
	return fmt.Sprintf("%q names a folder: write %s/*.log for the logs in it, or %s/**/*.log for those below it too", pattern, folder, folder)
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

var globSpecials = strings.NewReplacer("*", `\*`, "?", `\?`, "[", `\[`, "]", `\]`, "{", `\{`, "}", `\}`, `\`, `\\`)

// Escape returns the glob that matches only path.
func Escape(path string) string { return globSpecials.Replace(filepath.ToSlash(path)) }

// absolute takes relative globs from the working folder.
func absolute(patterns []string) []string {
	here, _ := os.Getwd() // without it a relative pattern stays relative
	out := make([]string, len(patterns))
	for i, pattern := range patterns {
		out[i] = filepath.Clean(pattern)
		if !filepath.IsAbs(pattern) {
			out[i] = filepath.Join(Escape(here), pattern)
		}
	}
	return out
}

func matches(patterns []string, path string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool { return doublestar.PathMatchUnvalidated(pattern, path) })
}

// route is the folders that a glob leads through.
type route struct {
	// root is the glob's fixed start, and realRoot the same with its symbolic links resolved.
	root, realRoot string
	// steps lead from there to the folders that hold the files.
	steps []step
}

// step is one folder's name in a glob.
type step struct {
	// glob is a plain name if literal is set.
	glob    string
	literal bool
}

const anyDepth = "**"

var escaped = regexp.MustCompile(`\\(.)`)

// splitPattern returns the folder with which a glob begins, and the rest. The library leaves an escaped backslash doubled.
func splitPattern(pattern string) (folder, rest string) {
	_, rest = doublestar.SplitPattern(pattern)
	folder = escaped.ReplaceAllString(strings.TrimSuffix(pattern, rest), "$1")
	return filepath.Clean(folder), rest
}

func routesOf(pattern string) []route {
	var routes []route
	for _, expanded := range expandFolders(filepath.ToSlash(pattern)) {
		root, rest := splitPattern(expanded)
		r := route{root: root}
		parts := strings.Split(rest, "/")
		if parts[len(parts)-1] != anyDepth {
			parts = parts[:len(parts)-1]
		}
		for _, part := range parts {
			if strings.ContainsAny(escaped.ReplaceAllString(part, ""), "*?[{") {
				r.steps = append(r.steps, step{glob: part})
			} else {
				r.steps = append(r.steps, step{glob: escaped.ReplaceAllString(part, "$1"), literal: true})
			}
		}
		routes = append(routes, r)
	}
	return routes
}

// expandFolders writes out the choices of each {a/b,c} that holds a slash, so that a glob can be split at its slashes.
func expandFolders(pattern string) []string {
	var depth, opened, choiceStart int
	var choices []string
	for i := 0; i < len(pattern); i++ {
		switch pattern[i] {
		case '\\':
			i++
		case '{':
			depth++
			if depth == 1 {
				opened = i
				choiceStart = i + 1
				choices = nil
			}
		case ',':
			if depth == 1 {
				choices = append(choices, pattern[choiceStart:i])
				choiceStart = i + 1
			}
		case '}':
			depth--
			if depth != 0 || !strings.Contains(pattern[opened:i], "/") {
				continue
			}
			var patterns []string
			for _, choice := range append(choices, pattern[choiceStart:i]) {
				patterns = append(patterns, expandFolders(pattern[:opened]+choice+pattern[i+1:])...)
			}
			return patterns
		}
	}
	return []string{pattern}
}
