package guard

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/terraphim/tkg/internal/code/lang"
	"github.com/terraphim/tkg/internal/sys/safefile"
	"github.com/terraphim/tkg/internal/sys/worktree"
)

// maxGitCalls is how many paths of one command line are looked up in git.
const maxGitCalls = 100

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
	case (!inGit || !within(s.project, top)) && isBuild:
		return s.weight(Allow, "%s is build output")
	case !inGit || !within(s.project, top):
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
	case p.holdsPrecious(s, rel):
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

// holdsPrecious looks at the names of the spot and of what lies directly in it. Being ignored by
// git does not make a database or a key disposable.
func (p *places) holdsPrecious(s spot, rel string) bool {
	matches, _ := filepath.Glob(s.path) // a malformed glob matches nothing
	children, _ := filepath.Glob(s.path + "/*")
	isPrecious := func(path string) bool { return matchesAny(p.lists.Precious, filepath.Base(path)) }
	return anyComponent(p.lists.Precious, rel) || slices.ContainsFunc(append(matches, children...), isPrecious)
}

// weighPathspec tells `git checkout FILE` from `git checkout BRANCH`, as git does.
func (p *places) weighPathspec(path, whole string, remote bool) weight {
	if hasGlob(path) || strings.HasPrefix(path, ".") || strings.HasPrefix(path, ":") || strings.HasSuffix(path, "/") {
		return weight{ceiling: Block} // no branch has such a name
	}
	if remote || !safefile.Exists(whole) {
		return weight{}
	}
	whole = target(whole)
	top, inGit := worktree.Top(filepath.Dir(whole))
	if !inGit {
		return weight{}
	}
	files, err := p.git.list(top, whole, true, false)
	if err != nil {
		return weight{Ask, "git could not say whether " + display(path) + " is tracked"}
	}
	if len(files.tracked) == 0 {
		return weight{}
	}
	_, err = worktree.Git(top, nil, "rev-parse", "--quiet", "--verify", "--end-of-options", path+"^{commit}")
	return weightOf(err != nil)
}

// gitView asks git what a path holds, once for each path.
type gitView map[gitQuery]gitFiles

type gitQuery struct {
	path         string
	untrackedToo bool
}

// gitFiles are relative to the top of the work tree. Ignored files are in neither list.
type gitFiles struct{ tracked, untracked []string }

func (v gitView) list(top, path string, literal, untrackedToo bool) (gitFiles, error) {
	if files, known := v[gitQuery{path, untrackedToo}]; known {
		return files, nil
	}
	if len(v) >= maxGitCalls {
		return gitFiles{}, errors.New("too many paths")
	}
	// A repository's settings can name a program for git to run as its file monitor.
	args := []string{"-c", "core.fsmonitor=false", "--no-literal-pathspecs", "ls-files", "-z", "-t", "--cached"}
	if untrackedToo {
		args = append(args, "--others", "--exclude-standard")
	}
	rel, _ := filepath.Rel(top, path) // both are absolute
	args = append(args, "--", ":(literal,icase)"+rel)
	if !literal {
		args = append(args, ":(glob)"+rel, ":(glob)"+rel+"/**")
	}
	out, err := worktree.Git(top, nil, args...)
	var files gitFiles
	for _, entry := range worktree.SplitNUL(out) {
		if file, untracked := strings.CutPrefix(entry, "? "); untracked {
			files.untracked = append(files.untracked, file)
		} else {
			files.tracked = append(files.tracked, entry[2:])
		}
	}
	if err == nil {
		v[gitQuery{path, untrackedToo}] = files
	}
	return files, err
}
