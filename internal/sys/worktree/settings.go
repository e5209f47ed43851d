package worktree

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"strings"

	"github.com/terraphim/tkg/internal/sys/project"
)

// rules names the files outside the work tree's folders that decide what git lists: the index,
// the ignore files, and every file of settings that git reads, or would read if it were there.
func (r repository) rules() []string {
	ctx, top := context.Background(), r.top
	gitHome := filepath.Join(project.ConfigHome(), "git")
	rules := []string{
		cmp.Or(os.Getenv("GIT_CONFIG_GLOBAL"), "~/.gitconfig"),
		cmp.Or(os.Getenv("GIT_CONFIG_SYSTEM"), "/etc/gitconfig"),
		filepath.Join(gitHome, "config"), filepath.Join(gitHome, "ignore"),
		filepath.Join(GitDir(top), "config.worktree"),
	}
	// These fail only if ls-files has too.
	own, _ := r.git(ctx, nil, "rev-parse", "--git-path", "index", "--git-path", "info/exclude", "--git-path", "config")
	rules = append(rules, strings.Split(strings.TrimSuffix(string(own), "\n"), "\n")...)
	out, _ := r.git(ctx, nil, "config", "-z", "--show-origin", "--path", "--get-regexp",
		`^(core\.excludesfile|include\.path|includeif\..*\.path)$`)
	// A record is "file:<origin>\0<key>\n<value>".
	for records := SplitNUL(out); len(records) >= 2; records = records[2:] {
		origin := project.UserPath(top, strings.TrimPrefix(records[0], "file:"))
		key, value, _ := strings.Cut(records[1], "\n")
		if key != "core.excludesfile" {
			value = project.UserPath(filepath.Dir(origin), value)
		}
		rules = append(rules, origin, value)
		if strings.HasPrefix(key, "includeif.onbranch:") {
			rules = append(rules, filepath.Join(GitDir(top), "HEAD"))
		}
	}
	for i, rule := range rules {
		rules[i] = project.UserPath(top, rule)
	}
	return rules
}
