// Package testneed stops a test that lacks an outside program: it skips, but under CI=true it fails.
package testneed

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// Program returns the path of the first of names that is on PATH.
func Program(t testing.TB, howToGet string, names ...string) string {
	t.Helper()
	for _, name := range names {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	Missing(t, names[0]+" is not on PATH: "+howToGet)
	return ""
}

// NodeProgram returns the path of a program that `npm ci` installs in the repository at top.
func NodeProgram(t testing.TB, top, name string) string {
	t.Helper()
	Program(t, "install Node.js 20 or later, and run `make test`", "node")
	path, err := filepath.Abs(filepath.Join(top, "node_modules", ".bin", name))
	if err != nil {
		t.Fatal(err)
	}
	return Program(t, "run `npm ci`", path)
}

// Missing stops the test.
func Missing(t testing.TB, why string) {
	t.Helper()
	if os.Getenv("CI") == "true" {
		t.Fatal(why)
	}
	t.Skip(why)
}
