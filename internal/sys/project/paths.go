// Package project knows where things are: the project, and the user's own folders.
package project

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/zeebo/xxh3"
)

// DirName is the folder that marks a project and holds its graph.
const DirName = ".terraphim"

// Find returns the nearest folder at or above the absolute path dir that holds DirName.
func Find(dir string) (root string, found bool) {
	return Nearest(dir, func(dir string) bool {
		info, err := os.Stat(filepath.Join(dir, DirName))
		return err == nil && info.IsDir()
	})
}

// Nearest returns the first of dir and its ancestors that is wanted.
func Nearest(dir string, wanted func(dir string) bool) (string, bool) {
	for !wanted(dir) {
		parent := filepath.Dir(dir)
		if parent == dir {
			return "", false
		}
		dir = parent
	}
	return dir, true
}

// CacheHome is the folder of all of tkg's caches. It may not exist or be writable.
func CacheHome() string {
	if dir := os.Getenv("TKG_CACHE_DIR"); dir != "" {
		if abs, err := filepath.Abs(dir); err == nil {
			return abs
		}
	}
	dir, err := os.UserCacheDir()
	if err != nil {
		return filepath.Join(os.DevNull, "tkg") // with no home, every cache write fails harmlessly
	}
	return filepath.Join(dir, "tkg")
}

// CacheDir is the folder for caches about the folder at the absolute path root.
func CacheDir(root string) string {
	return filepath.Join(CacheHome(), fmt.Sprintf("%016x", xxh3.HashString(root)))
}

// ConfigHome is $XDG_CONFIG_HOME or ~/.config, on every system, as Terraphim and the agents have it.
func ConfigHome() string { return xdgHome("XDG_CONFIG_HOME", ".config") }

// UserConfigDir holds the user's own tkg settings, which no repository can write.
func UserConfigDir() string { return filepath.Join(ConfigHome(), "tkg") }

// UserStateDir holds what tkg records for the user and cannot rebuild, such as trust and logs.
func UserStateDir() string {
	return filepath.Join(xdgHome("XDG_STATE_HOME", filepath.Join(".local", "state")), "tkg")
}

func xdgHome(variable, underHome string) string {
	if dir := os.Getenv(variable); filepath.IsAbs(dir) {
		return dir
	}
	home, err := os.UserHomeDir()
	if err != nil {
		home = os.DevNull // never a relative path, which a repository could fill
	}
	return filepath.Join(home, underHome)
}

// UserPath resolves a path as a person writes it: absolute, under ~/, or relative to base.
func UserPath(base, path string) string {
	if home, err := os.UserHomeDir(); err == nil && strings.HasPrefix(path, "~/") {
		return filepath.Join(home, path[2:])
	}
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(base, path)
}

// NeedsHome reports whether err comes from using one of the user's folders when there is no home.
func NeedsHome(err error) bool {
	failed, ok := errors.AsType[*fs.PathError](err)
	return ok && os.Getenv("HOME") == "" && strings.HasPrefix(failed.Path, os.DevNull)
}
