// Package sandbox gives a test a user and a repository of its own.
package sandbox

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// Home gives the test an empty home, with tkg's own folders outside it and no settings in the environment.
func Home(t testing.TB) string {
	for _, entry := range os.Environ() {
		name, _, _ := strings.Cut(entry, "=")
		family, _, _ := strings.Cut(name, "_")
		if slices.Contains([]string{"XDG", "TKG", "TERRAPHIM", "CLAUDE", "CODEX", "COPILOT", "GEMINI", "GIT"}, family) {
			t.Setenv(name, "") // which restores it afterwards
			Must(t, os.Unsetenv(name))
		}
	}
	for _, name := range []string{"HOME", "XDG_STATE_HOME", "XDG_DATA_HOME", "TKG_CACHE_DIR"} {
		t.Setenv(name, t.TempDir())
	}
	return os.Getenv("HOME")
}

// Repository calls Home, runs script in a new git repository, and returns its real path.
func Repository(t testing.TB, script string) string {
	t.Helper()
	Home(t)
	base, err := filepath.EvalSymlinks(t.TempDir())
	Must(t, err)
	root := filepath.Join(base, "above", "repo")
	Write(t, root, map[string]string{"first.txt": "first\n"})
	Shell(t, root, "git init -q -b main; git config user.name T; git config user.email t@example.invalid; "+script)
	return root
}

// Shell runs a script in dir, and stops the test if it fails.
func Shell(t testing.TB, dir, script string) string {
	t.Helper()
	cmd := exec.Command("sh", "-ec", script)
	cmd.Dir = dir
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", script, err, out)
	}
	return string(out)
}

// Write makes files under dir.
func Write(t testing.TB, dir string, files map[string]string) {
	t.Helper()
	for name, text := range files {
		path := filepath.Join(dir, name)
		Must(t, errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(text), 0o644)))
	}
}

// Must stops the test at an error.
func Must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
