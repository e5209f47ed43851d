package worktree

import (
	"slices"
	"testing"
)

func TestStateWithin(t *testing.T) {
	files := []File{{Path: "app.go", Size: 1, Stamp: 10}, {Path: "app/a.go", Size: 1, Stamp: 20}, {Path: "app/b.go", Size: 1, Stamp: 30}, {Path: "lib/c.go", Size: 1, Stamp: 40}}
	want := []File{{Path: "a.go", Size: 1, Stamp: 20}, {Path: "b.go", Size: 1, Stamp: 30}}
	state := StateWithin(t.TempDir(), "app", files, 0)
	if !slices.Equal(state.Files, want) || state.Fingerprint != Fingerprint(want) {
		t.Fatalf("got %v", state)
	}
	files[3].Stamp++
	if again := StateWithin(t.TempDir(), "app", files, state.Fingerprint); again.Files != nil {
		t.Errorf("a change outside the folder gave %v", again)
	}
	files[1].Stamp++
	if again := StateWithin(t.TempDir(), "app", files, state.Fingerprint); len(again.Files) != 2 {
		t.Errorf("a change inside the folder gave %v", again)
	}
}
