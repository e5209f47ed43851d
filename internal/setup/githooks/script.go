package githooks

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/terraphim/tkg/internal/sys/safefile"
	"github.com/terraphim/tkg/internal/sys/worktree"
)

// hook is one of git's hooks that tkg runs in.
type hook struct {
	name string
	// after names what has just finished, for `tkg refresh --after`. The hook before a commit has none.
	after string
	// unless is a shell command that succeeds when there is nothing to do.
	unless string
	// onlyReports marks a hook that runs amid a series of commits, which a changed file would stop.
	onlyReports bool
}

// git runs no pre-commit hook for a cherry-pick, a revert or a patch, so the last two say what those left.
var hooks = [...]hook{
	{name: "pre-commit"},
	{name: "post-merge", after: "merge"},
	{name: "post-rewrite", after: "rebase", unless: `[ "$1" != rebase ]`},
	{
		name: "post-commit", after: "commit", onlyReports: true,
		unless: `! git reflog -1 --format=%gs | grep -Eq '^(cherry-pick|revert)'`,
	},
	{name: "post-applypatch", after: "patch", onlyReports: true},
}

// findProgram sets $tkg. The path is in git's config and not in the hook, which may be tracked.
const findProgram = `tkg=$(git config ` + programKey + `) && [ -x "$tkg" ] || tkg=$(command -v tkg)`

// script returns the project's block for a hook. It leaves the hook's variables and input alone.
func (s *Setup) script(h hook) string {
	condition, after, onFailure := "", "", "exit"
	if h.unless != "" {
		condition = h.unless + " || "
	}
	if h.after != "" {
		after, onFailure = " --after "+h.after, "true"
	}
	return fmt.Sprintf(`%s(
  %s || { echo 'tkg is not installed, so the knowledge graph was not refreshed' >&2; exit 0; }
  exec "$tkg" refresh --staged --all-roles --quiet%s -- '%s' </dev/null
) || %s
`, condition, findProgram, after, strings.ReplaceAll(s.dir(), "'", `'\''`), onFailure)
}

// OnlyReports says whether the hook that runs after something must leave the work tree at top as it is. So
// must one after a fast-forward: the user made no commit, and a staged change would stop their next pull.
func OnlyReports(top, after string) bool {
	if after == "merge" {
		has := func(mark string) bool { return safefile.Exists(filepath.Join(worktree.GitDir(top), mark)) }
		return !has("MERGE_HEAD") && !has("SQUASH_MSG")
	}
	return hookAfter(after).onlyReports
}

func hookAfter(after string) hook {
	for _, h := range hooks {
		if h.after == after {
			return h
		}
	}
	return hooks[0]
}
