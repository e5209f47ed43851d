package learnings

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/terraphim/tkg/internal/sys/project"
)

func TestActiveHasThoseWithAJournalOrAUse(t *testing.T) {
	s := newStore(t)
	record(t, s, "make", "no makefile found", "cd src")
	used := record(t, s, "frob", "frob: command not found", "bin/frob")
	offeredOnce := record(t, s, "git push", "the branch has no upstream branch", "git push -u")
	_, err := s.Apply(used.ID, "claude", true)
	check(t, err)
	new(runState).note(offeredOnce.ID, offered)

	active, total, _ := s.Active()
	equal(t, "total", total, 3)
	var commands []string
	for _, l := range active {
		commands = append(commands, l.Command)
	}
	equal(t, "the newest first", strings.Join(commands, ", "), "git push, frob")
}

func TestForgettingLeavesAnIndexOfTheRest(t *testing.T) {
	s := newStore(t)
	kept := record(t, s, "make", "no makefile found", "cd src")
	gone := record(t, s, "frob", "frob: command not found", "bin/frob")
	s.roots[0].byWord()
	_, err := s.Forget(Entry{Learning: gone.Learning})
	check(t, err)

	dir, cached := project.CacheDir(s.Dir()), ""
	names, err := fs.Glob(os.DirFS(dir), "*")
	check(t, err)
	for _, name := range names {
		cached += read(t, filepath.Join(dir, name))
	}
	equal(t, "holds the one that stays", strings.Contains(cached, kept.ID), true)
	equal(t, "holds the forgotten one", strings.Contains(cached, gone.ID), false)
}

func TestForgettingACaptureFindsTheLearningThatItJoined(t *testing.T) {
	s := newStore(t)
	first := record(t, s, "frob build", "frob: command not found", "bin/frob build")
	later, err := s.Capture(Failure{Command: "frob check", Output: "sh: frob: command not found", ExitCode: 127})
	check(t, err)
	_, err = s.Share("claude", nil, later)
	check(t, err)
	equal(t, "variants before", len(only(t, s).Variants), 1)

	done, err := s.Forget(Entry{Capture: later})
	check(t, err)
	equal(t, "changed", strings.Join(done.Changed, " "), first.ID)
	equal(t, "variants after", len(only(t, s).Variants), 0)
}
