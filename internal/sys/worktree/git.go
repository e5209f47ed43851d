package worktree

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/terraphim/tkg/internal/sys/project"
	"github.com/terraphim/tkg/internal/sys/safefile"
)

// Top returns the top of the git work tree that holds the absolute path dir.
func Top(dir string) (top string, inGit bool) {
	return project.Nearest(dir, func(dir string) bool { return safefile.Exists(filepath.Join(dir, ".git")) })
}

// GitDir returns the folder in which git keeps the index and HEAD of the work tree at top.
func GitDir(top string) string {
	dotGit := filepath.Join(top, ".git")
	link, err := safefile.Read(dotGit, 1<<16)
	if err != nil {
		return dotGit
	}
	return project.UserPath(top, strings.TrimSpace(strings.TrimPrefix(string(link), "gitdir:")))
}

// IsSparse reports, without running git, whether the work tree around dir may be a sparse checkout.
func IsSparse(dir string) bool {
	top, _, err := Prefix(dir)
	return err == nil && safefile.Exists(filepath.Join(GitDir(top), "info", "sparse-checkout"))
}

var operationMarks = []string{
	"index.lock", "MERGE_HEAD", "CHERRY_PICK_HEAD", "REVERT_HEAD", "BISECT_LOG", "rebase-merge", "rebase-apply",
}

// InOperation reports whether git is writing the index of the work tree around dir, or has stopped in
// the middle of a merge, rebase, cherry-pick, revert or bisection.
func InOperation(dir string) bool {
	top, inGit := Top(dir)
	return inGit && slices.ContainsFunc(operationMarks, func(mark string) bool {
		return safefile.Exists(filepath.Join(GitDir(top), mark))
	})
}

// SaidNo reports whether git exited 1, which is how its queries answer no.
func SaidNo(err error) bool {
	exit, ran := errors.AsType[*exec.ExitError](err)
	return ran && exit.ExitCode() == 1
}

// Git runs git with the environment intact and returns its output. Run it at the work tree's top:
// inside a hook, git may take the folder it starts in for the top. A failure wraps *exec.ExitError.
func Git(top string, stdin []byte, args ...string) ([]byte, error) {
	return gitWith(context.Background(), nil, top, stdin, args...)
}

// Query runs git in dir for an answer. It takes no lock that another git could trip over, starts no
// file monitor and fetches nothing.
func Query(ctx context.Context, dir string, stdin []byte, args ...string) ([]byte, error) {
	env := append(os.Environ(), "GIT_OPTIONAL_LOCKS=0", "GIT_NO_LAZY_FETCH=1")
	return gitWith(ctx, env, dir, stdin, append([]string{"-c", "core.fsmonitor=false"}, args...)...)
}

// gitWith takes the whole environment, or nil for the caller's.
func gitWith(ctx context.Context, env []string, top string, stdin []byte, args ...string) ([]byte, error) {
	cmd := exec.CommandContext(ctx, "git", args...)
	cmd.Dir, cmd.Env = top, env
	cmd.WaitDelay = time.Second // a filter that git started may hold its output open
	if stdin != nil {
		cmd.Stdin = bytes.NewReader(stdin)
	}
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	switch {
	case errors.Is(err, exec.ErrNotFound):
		return nil, fmt.Errorf("tkg needs git to read the repository at %s; put git on PATH", top)
	case ctx.Err() != nil:
		return nil, context.Cause(ctx)
	case err != nil && !errors.Is(err, exec.ErrWaitDelay):
		for len(args) > 2 && args[0] == "-c" {
			args = args[2:]
		}
		return out, fmt.Errorf("git %s: %w: %s", args[0], err, bytes.TrimSpace(stderr.Bytes()))
	}
	return out, nil
}

// SplitNUL splits the output of a git command run with -z.
func SplitNUL(out []byte) []string {
	if len(out) == 0 {
		return nil
	}
	return strings.Split(strings.TrimSuffix(string(out), "\x00"), "\x00")
}

// GitContext is Git, ending early with the context's error.
func GitContext(ctx context.Context, top string, stdin []byte, args ...string) ([]byte, error) {
	return gitWith(ctx, nil, top, stdin, args...)
}
