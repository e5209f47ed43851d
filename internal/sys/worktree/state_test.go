package worktree

import (
	"slices"
	"testing"
)

func TestStateWithin(t *testing.T) {
	files := []File{{"app.go", 1, 10}, {"app/a.go", 1, 20}, {"app/b.go", 1, 30}, {"lib/c.go", 1, 40}}
	want := []File{{"a.go", 1, 20}, {"b.go", 1, 30}}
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
