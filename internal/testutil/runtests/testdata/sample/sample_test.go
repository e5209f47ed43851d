package sample

import (
	"os"
	"testing"
)

func TestPasses(t *testing.T)     { t.Log("nobody reads this") }
func TestNeedsGitea(t *testing.T) { t.Skip("install gitea") }
func TestNeedsItToo(t *testing.T) { t.Skip("install gitea") }
func TestFails(t *testing.T)      { t.Error("got 1, want 2") }

func TestEndsTheProcess(t *testing.T) {
	t.Log("last words")
	os.Exit(3)
}
