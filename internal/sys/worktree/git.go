package worktree

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/terraphim/tkg/internal/sys/project"
)

// Top returns the top of the git work tree that holds the absolute path dir.
func Top(dir string) (top string, inGit bool) {
	return project.Nearest(dir, func(dir string) bool {
		_, err := os.Lstat(filepath.Join(dir, ".git"))
		return err == nil
	})
}

// Git runs git with the environment intact and returns its output. Run it at the work tree's top:
// inside a hook, git may take the folder it starts in for the top. A failure wraps *exec.ExitError.
func Git(top string, stdin []byte, args ...string) ([]byte, error) {
	return gitWith(context.Background(), nil, top, stdin, args...)
}

func gitWith(ctx context.Context, env []string, top string, stdin []byte, args ...string) ([]byte, error) {
	cmd := exec.CommandContext(ctx, "git", args...)
	cmd.Dir = top
	cmd.Env = append(cmd.Environ(), env...)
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
	case err != nil:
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
