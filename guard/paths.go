package guard

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/terraphim/tkg/internal/sys/safefile"
)

// maxPath is the longest path that the kernel accepts.
const maxPath = 4096

// absolute joins without cleaning, since ".." after a symlink is not the folder that it looks like.
func absolute(dir, path string) string {
	switch {
	case path == "":
		return dir
	case filepath.IsAbs(path), isUnknown(path[:min(len(unknown), len(path))]):
		return path
	}
	return dir + "/" + path
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

func hasGlob(path string) bool { return strings.ContainsAny(path, "*?[") }

// target is the path that deleting acts on: a symlink itself, unless a slash follows it.
func target(path string) string {
	at := strings.LastIndexByte(path, '/')
	return filepath.Join(safefile.Resolve(path[:at]+"/"), path[at+1:])
}

func components(path string) []string {
	return strings.FieldsFunc(path, func(r rune) bool { return r == '/' })
}

func globMatches(glob, name string) bool {
	matched, _ := doublestar.Match(glob, name) // a malformed glob matches nothing, as in the shell
	return matched || glob == name
}

// overlap compares a glob with a folder. It covers the folder if it can match it or one above,
// and it reaches the folder if it can match something inside.
func overlap(glob, dir string) (covers, reaches bool) {
	if dir == "" {
		return false, false
	}
	globs, names := components(glob), components(dir)
	for i, glob := range globs {
		switch {
		case i == len(names), glob == "**":
			return false, true
		case !globMatches(glob, names[i]):
			return false, false
		}
	}
	return true, true
}

// anyComponent reports whether a name in the path matches one of the globs.
func anyComponent(globs []string, path string) bool {
	return slices.ContainsFunc(components(path), func(name string) bool { return matchesAny(globs, name) })
}

func matchesAny(globs []string, name string) bool {
	return slices.ContainsFunc(globs, func(glob string) bool { return globMatches(glob, name) })
}
