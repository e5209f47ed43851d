package guard

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/terraphim/tkg/internal/code/lang"
	"github.com/terraphim/tkg/internal/sys/safefile"
	"github.com/terraphim/tkg/internal/sys/worktree"
)

// weighInProject says what deleting a spot inside the project would cost.
func (p *places) weighInProject(s spot, fileIsCheap bool) weight {
	rel, _ := filepath.Rel(s.project, s.path) // both are absolute
	isBuild := anyComponent(p.lists.Build, rel)
	info, err := os.Lstat(s.path)
	literal := err == nil || !hasGlob(rel)
	if _, inside, found := strings.Cut("/"+rel+"/", "/.git/"); found && !isBuild {
		return weighGitData(s, inside)
	}
	for dir := s.path; dir != s.project && !isBuild; dir = filepath.Dir(dir) {
		if p.filled[dir] {
			return s.weight(Ask, "this command line first moves or links something to %s")
		}
	}
	base, _ := doublestar.SplitPattern(s.path)
	if literal {
		base = filepath.Dir(s.path)
	}
	top, inGit := worktree.Top(base)
	switch {
	case (!inGit || !safefile.Within(s.project, top)) && isBuild:
		return s.weight(Allow, "%s is build output")
	case !inGit || !safefile.Within(s.project, top):
		return s.weight(Block, "%s is not in git, so nothing could bring it back")
	case literal && err != nil:
		return s.weight(Allow, "%s does not exist")
	}

	plainFile := literal && !info.IsDir()
	files, err := p.git.list(top, s.path, literal, !isBuild)
	switch {
	case err != nil:
		return s.weight(Ask, "git could not say whether %s is tracked")
	case len(files.tracked) > 0 && plainFile && fileIsCheap:
		return s.weight(Ask, "%s is a tracked file")
	case len(files.tracked) > 0:
		return s.weight(Block, "%s holds tracked files")
	case isBuild:
		return p.weighLinks(s, s.weight(Allow, "%s is untracked build output"))
	case strings.Contains(rel, "**") && (filepath.Base(rel) == "*" || lang.LanguageOf(rel).Class != lang.Other):
		return s.weight(Block, "%s sweeps the project for files that people write")
	case strings.Contains(rel, "**"):
		return s.weight(Ask, "%s sweeps the project for files that are not known to be build output")
	case p.holdsPrecious(s.path, rel):
		return s.weight(Ask, "%s is untracked, but looks like data, secrets or a repository")
	case plainFile && fileIsCheap:
		return s.weight(Allow, "%s is one untracked file")
	case slices.ContainsFunc(files.untracked, func(file string) bool { return !anyComponent(p.lists.Build, file) }):
		return s.weight(Ask, "%s holds files that git has no copy of, and is not ignored")
	}
	return p.weighLinks(s, s.weight(Allow, "%s holds only files that git ignores, or build output"))
}

func weighGitData(s spot, inside string) weight {
	first, _, _ := strings.Cut(inside, "/")
	switch {
	case strings.HasSuffix(inside, ".lock/"):
		return s.weight(Allow, "%s is a lock file")
	case first == "" || first == "objects" || first == "refs" || hasGlob(first):
		return s.weight(Block, "%s holds the repository's history")
	}
	return s.weight(Ask, "%s is part of the repository's own data")
}
