// Package testneed stops a test that lacks an outside program: it skips, but under CI=true it fails.
package testneed

import (
	"os"
	"os/exec"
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

// Missing stops the test.
func Missing(t testing.TB, why string) {
	t.Helper()
	if os.Getenv("CI") == "true" {
		t.Fatal(why)
	}
	t.Skip(why)
}
