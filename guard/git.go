package guard

import (
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/terraphim/tkg/internal/sys/safefile"
	"github.com/terraphim/tkg/internal/sys/worktree"
)

// maxGitCalls is how many paths of one command line are looked up in git.
const maxGitCalls = 100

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

// weighHook tells whether a path or glob takes in a hook that git would run.
func weighHook(whole string, remote bool) weight {
	dir := filepath.Dir(whole)
	if name := filepath.Base(whole); name == "hooks" || name == ".husky" {
		dir, whole = filepath.Clean(whole), whole+"/*"
	}
	if remote || !strings.HasSuffix(dir, "/.git/hooks") && !strings.HasSuffix(dir, "/.husky") {
		return weight{}
	}
	return weightOf(slices.ContainsFunc(matching(whole), func(path string) bool {
		return isFile(path) && !strings.Contains(filepath.Base(path), ".") // as pre-commit.sample does
	}))
}
